//! `tourney fork`.

use std::rc::Rc;
use std::str::FromStr;

use self::start::battle_name;
use crate::actions::find::{self, BattleRef};
use crate::actions::fork::{self, Changes};
use crate::actions::{resume, start};
use crate::cli::args::flags;
use crate::cli::context::Context;
use crate::cli::ui::play::{self, PlayOptions};
use crate::cli::ui::{signals, stage, terminal};
use crate::error::Result;
use crate::model::Seed;
use crate::model::definition::Override;
use crate::scenario::Intervention;
use crate::store::Access;

/// Ask "what if": copy a battle up to a step, and play on from there with changes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney fork 1 --at 5 --set luck=20
  tourney fork 2 --at 50 --cull hawk=0.5 --ticks 300
  tourney fork cup --at 4 --steps 0")]
pub struct ForkArgs {
    /// The battle, by id or name
    battle: BattleRef,
    /// The last round, combat, step or tick that stays as it was
    #[arg(long, value_name = "STEP")]
    at: u64,
    /// Change one value of the rules, of a fighter or of a species
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// The seed of the later steps [default: as it was]
    #[arg(long, value_name = "N", value_parser = flags::seed(), allow_negative_numbers = true)]
    seed: Option<Seed>,
    /// A name to find the fork by
    #[arg(long, value_name = "TEXT", value_parser = battle_name)]
    name: Option<String>,
    /// Pause after this many more steps
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Show a ring's linked list or a landscape as an animation; Space holds it, and q stops
    #[arg(long)]
    watch: bool,
    /// Milliseconds for a link or a tick of --watch [default: an easy pace at a terminal, else 0]
    #[arg(long, value_name = "MS", requires = "watch")]
    delay: Option<u64>,
    /// Ask nothing
    #[arg(long)]
    auto: bool,
    /// Print only the fork and its result
    #[arg(short, long, conflicts_with = "watch")]
    quiet: bool,
    /// Go ahead even if it will write more than 1 GB, or take over five minutes
    #[arg(short, long)]
    yes: bool,

    /// Release so many more of a species
    #[arg(long, value_name = "SPECIES=N", value_parser = of_species::<i64>, help_heading = "Landscape")]
    add: Vec<(String, i64)>,
    /// Take this share of a species, from 0 to 1
    #[arg(long, value_name = "SPECIES=SHARE", value_parser = of_species::<f64>, help_heading = "Landscape")]
    cull: Vec<(String, f64)>,
    /// The last tick [default: as it was]
    #[arg(long, value_name = "N", value_parser = flags::ticks(), help_heading = "Landscape")]
    ticks: Option<u64>,
}

fn of_species<T: FromStr>(text: &str) -> Result<(String, T), &'static str> {
    let parts = text.rsplit_once('=');
    parts
        .and_then(|(name, number)| Some((name.trim().to_owned(), number.trim().parse().ok()?)))
        .ok_or("write a species, `=` and a number, as in --add fox=10 or --cull rabbit=0.5")
}

pub fn run(args: &ForkArgs, context: &Context) -> Result<()> {
    let mut store = context.open_existing(Access::Change)?;
    let parent = store.in_snapshot(|| find::battle(&store, &args.battle))?;
    context.refuse_foreign(parent.kind)?;
    let name = args.name.as_deref();
    let planned = fork::prepare(context, &store, parent.id, args.at, &args.changes(), name)?;

    signals::catch_to_pause(context.command("battle --resume"));
    let bar = (!args.quiet).then(|| terminal::progress("Copying", args.at));
    let battle = planned.store(&mut store, name, play::until_a_signal(bar))?;
    match resume::restore(&store, battle.id)? {
        Some(ready) => play::play(&args.play_options(), &mut store, ready, context)?,
        None => {
            stage::announce(&battle)?;
            store.in_snapshot(|| stage::conclude(&store, &battle, None, &Rc::default()))?;
        }
    }
    if args.quiet {
        return Ok(());
    }
    let compare = context.command("report compare").operand(parent.id);
    terminal::say_command("Compare them with:", compare.operand(battle.id))
}

impl ForkArgs {
    fn changes(&self) -> Changes {
        Changes {
            seed: self.seed,
            intervention: Intervention {
                set: self.set.clone(),
                cull: self.cull.clone(),
                add: self.add.clone(),
            },
            last_step: self.ticks,
        }
    }

    fn play_options(&self) -> PlayOptions {
        PlayOptions {
            // After Ctrl-C in the shared steps, it only says how to resume.
            steps: signals::caught().map(|_| 0).or(self.steps),
            asks_nothing: self.auto,
            is_quiet: self.quiet,
            is_watched: self.watch,
            delay: self.delay,
            ..PlayOptions::default()
        }
    }
}
