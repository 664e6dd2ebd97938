//! `tourney battle`.

mod resume;
mod start;

use crate::actions::find::{self, BattleRef};
use crate::actions::start::{LoadedBattle, battle_name};
use crate::analysis::event;
use crate::cli::args::cast::{FieldArgs, SelectionArgs};
use crate::cli::args::flags;
use crate::cli::args::printing::OutputArgs;
use crate::cli::args::telling::NarrationArgs;
use crate::cli::args::tournament::TournamentArgs;
use crate::cli::context::Context;
use crate::cli::ui::play::{self, PlayOptions};
use crate::cli::ui::{signals, terminal};
use crate::error::Result;
use crate::kinds::{Kind, Request};
use crate::model::definition::Override;
use crate::model::{BattleId, Seed};
use crate::output::Format;
use crate::store::Store;

/// Run a ring battle, a royale, a landscape or a tournament, or resume one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney battle --watch
  tourney battle royale --rules plain --name first-try
  tourney battle landscape --set fiend.speed=2 --watch
  tourney battle knockout --challengers 8 --third-place
  tourney battle --narration fairground
  tourney battle swiss --manual --roster club
  tourney battle --resume")]
pub struct BattleArgs {
    /// The kind of battle [default: ring, or landscape with --scenario]
    #[arg(value_parser = flags::kind_to_play())]
    kind: Option<&'static Kind>,
    /// Carry on a battle, by id or name [default: the unfinished one]
    #[arg(long, value_name = "BATTLE")]
    resume: Option<Option<BattleRef>>,
    /// Fixes every random draw [default: a new one, which is printed]
    #[arg(long, value_name = "N", value_parser = flags::seed(), allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// A name to find the battle by
    #[arg(long, value_name = "TEXT", value_parser = battle_name)]
    name: Option<String>,
    /// A name that it shares with other battles, such as the nights of a season
    #[arg(long, value_name = "NAME", value_parser = event_name)]
    event: Option<String>,
    /// Change one value of the rules or the scenario, or of a fighter, as in Ogre.hp=40
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Show a ring's linked list or a landscape as an animation; Space holds it, and q stops
    #[arg(long)]
    watch: bool,
    /// Milliseconds for a link or a tick of --watch [default: an easy pace at a terminal, else 0]
    #[arg(long, value_name = "MS", requires = "watch")]
    delay: Option<u64>,
    /// Pause after this many more rounds, combats, matches or ticks
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Ask between steps, even if the answers are piped in
    #[arg(long, conflicts_with = "auto")]
    ask: bool,
    /// Ask nothing
    #[arg(long)]
    auto: bool,
    #[command(flatten)]
    narration: NarrationArgs,
    /// Print only the battle and its result
    #[arg(short, long, conflicts_with_all = ["odds", "watch"])]
    quiet: bool,
    /// With json, ask and tell nothing, and print the battle's report when it ends or pauses
    #[arg(long, value_enum, default_value_t = OutputKind::Text)]
    format: OutputKind,
    /// Go ahead even if it will write more than 1 GB, or take over five minutes
    #[arg(short, long)]
    yes: bool,

    #[command(flatten, next_help_heading = "Fighters")]
    field: FieldArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    /// In a ring, show the odds after each round
    #[arg(long)]
    odds: bool,

    /// In a royale of fights, store every strike too
    #[arg(long)]
    strikes: bool,

    /// Pause at the end of the round
    #[arg(long, conflicts_with = "steps", help_heading = "Tournaments")]
    next_round: bool,

    #[command(flatten, next_help_heading = "Tournaments")]
    tournament: TournamentArgs,

    /// The scenario [default: broccoli]
    #[arg(long, value_name = "NAME|FILE", help_heading = "Landscape")]
    scenario: Option<String>,
    /// The last tick; with --resume, lengthen the run to it [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = flags::ticks(), help_heading = "Landscape")]
    ticks: Option<u64>,
    /// Store everyone's position only every N ticks [default: 1]
    #[arg(long, value_name = "N", value_parser = flags::ticks(), help_heading = "Landscape")]
    frames_every: Option<u64>,
}

/// Whether a command talks to a person or to a program.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum OutputKind {
    #[value(alias = "table")]
    Text,
    Json,
}

/// What there is to do with the battle that was asked for.
enum Started {
    /// Several are the groups of an event.
    Play(Box<(Store, Vec<LoadedBattle>)>),
    Finished(BattleId),
}

pub fn run(args: &BattleArgs, context: &Context) -> Result<()> {
    if args.format == OutputKind::Json {
        context.refuse(&["--ask --odds --watch --narration"], "--format json")?;
        terminal::keep_stdout_for_data();
    }
    let narration = args.narration.load()?;
    let outset = match &args.resume {
        Some(named) => self::resume::resume(args, named.as_ref(), context)?,
        None => Started::Play(start::start(args, context)?.into()),
    };
    let ids = match outset {
        Started::Finished(id) => vec![id],
        Started::Play(both) => {
            let (mut store, all) = *both;
            let ids = Vec::from_iter(all.iter().map(|ready| ready.battle.id));
            let options = PlayOptions {
                narration,
                ..args.play_options()
            };
            play_all(args, &options, &mut store, all, context).map(|()| ids)?
        }
    };
    match args.format {
        OutputKind::Text => Ok(()),
        // After a signal there may be no time for it.
        OutputKind::Json => signals::check().and_then(|()| print_report(&ids, context)),
    }
}

fn event_name(text: &str) -> Result<String, &'static str> {
    let name = Some(text.trim()).filter(|name| !name.is_empty());
    name.map(str::to_owned).ok_or("a name cannot be blank")
}

fn play_all(
    args: &BattleArgs,
    options: &PlayOptions,
    store: &mut Store,
    all: Vec<LoadedBattle>,
    context: &Context,
) -> Result<()> {
    let event = all.get(1).and_then(|second| second.battle.event.clone());
    for (index, ready) in all.into_iter().enumerate() {
        match index {
            0 => args.narration.warn_of_stray_classes(
                &options.narration,
                store,
                &ready.battle,
                context,
            )?,
            _ if options.is_quiet => signals::check()?,
            _ => signals::check().and_then(|()| terminal::say(""))?,
        }
        play::play(options, store, ready, context)?;
    }
    let Some(event) = event.filter(|_| !options.is_quiet) else {
        return Ok(());
    };
    terminal::say("")?;
    terminal::say_command(
        "See all groups with:",
        context.command("report").flag("--event", event),
    )
}

fn print_report(ids: &[BattleId], context: &Context) -> Result<()> {
    let report = context.read_existing(|store| {
        let battles: Result<Vec<_>> = ids.iter().map(|id| find::by_id(store, *id)).collect();
        match &battles?[..] {
            [battle] => (battle.kind.report)(store, battle, &Request::default()),
            groups => event::report(store, groups, &[], None),
        }
    })?;
    OutputArgs::in_format(Format::Json)
        .prepare(context)?
        .report(report)
}

impl BattleArgs {
    fn play_options(&self) -> PlayOptions {
        PlayOptions {
            steps: self.steps,
            ends_with_round: self.next_round,
            asks: self.ask,
            // Groups play side by side, so one is not asked about to its end before the next is shown.
            asks_nothing: self.auto || self.tournament.groups.is_some(),
            is_quiet: self.quiet || self.format == OutputKind::Json,
            shows_odds: self.odds,
            is_watched: self.watch,
            delay: self.delay,
            ..PlayOptions::default()
        }
    }
}
