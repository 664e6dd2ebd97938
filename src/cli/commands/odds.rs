//! `tourney odds`.

use crate::analysis::odds::{self, Question, Sampling};
use crate::battle::find::{self, BattleRef};
use crate::battle::recall;
use crate::cli::args::cast::{FieldArgs, SelectionArgs, usual_challengers, warn_about};
use crate::cli::args::database::{Database, choose_battle};
use crate::cli::args::flags;
use crate::cli::args::printing::ReportArgs;
use crate::cli::ui::terminal;
use crate::command::command;
use crate::error::{Error, Result};
use crate::kinds::ring;
use crate::model::definition::Override;
use crate::model::words::count;
use crate::model::{RosterKind, Seat, Seed};
use crate::rules::Selection;
use crate::store::Store;

/// Work out each fighter's and each class's chance to win a ring battle
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney odds --challengers 8
  tourney odds --rules heroes --pick Thor Loki Athena --set luck=20
  tourney odds --battle 3")]
pub struct Args {
    /// From where this unfinished ring battle stands
    #[arg(long)]
    battle: Option<BattleRef>,
    #[command(flatten)]
    field: FieldArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Change one value of the rules
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// How many battles to simulate, where the odds cannot be exact [default: up to 100000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    trials: Option<u64>,
    /// The seed of those battles
    #[arg(long, value_name = "N", value_parser = flags::seed(), default_value_t = Sampling::default().seed)]
    seed: Seed,
    /// Simulate even where the odds could be exact
    #[arg(long)]
    simulate: bool,
    /// Keep only the N likeliest fighters
    #[arg(long, value_name = "N", value_parser = flags::positive())]
    top: Option<usize>,
    #[command(flatten)]
    output: ReportArgs,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    let output = args.output.prepare(database)?;
    let (title, question) = match &args.battle {
        Some(named) => database.read_existing(|store| of_battle(args, named, store))?,
        None => database.read(|store| of_cast(args, store))?,
    };
    let bar = terminal::progress("Working out the odds", 1);
    bar.tick();
    let progress = |done, trials| {
        bar.set_length(trials);
        bar.inc(done);
        Ok(())
    };
    let odds = question.answer(
        Sampling {
            trials: args.trials,
            seed: args.seed,
            is_forced: args.simulate,
        },
        &progress,
    )?;
    drop(bar);
    output.report(odds::report::report(title, &question.cast, &odds, args.top))
}

fn of_cast(args: &Args, store: &Store) -> Result<(String, Question)> {
    let casting = args.field.casting(&args.set, RosterKind::Participants)?;
    let pool = casting.pool(store)?;
    let roster = pool.roster.name.clone();
    let eligible = casting.cast(pool)?;
    warn_about(&eligible);
    let (cast, drawn) = match args
        .selection
        .chosen(store)?
        .unwrap_or(Selection::Drawn(usual_challengers(&eligible)))
    {
        Selection::Drawn(drawn) => eligible
            .check_size(drawn)
            .map(|()| (eligible, Some(drawn)))?,
        fixed => (eligible.select(&fixed, args.seed)?, None),
    };
    let who = match drawn {
        Some(drawn) => format!("{drawn} drawn from {}", count(cast.size(), "fighter")),
        None => count(cast.size(), "fighter"),
    };
    let title = format!(
        "Odds for a ring of {who}: roster {roster}, rules {}",
        cast.rules.name()
    );
    Ok((
        title,
        Question {
            candidates: Seat::all(cast.size()).collect(),
            drawn: drawn.unwrap_or(cast.size()),
            cast: cast.into(),
        },
    ))
}

fn of_battle(args: &Args, named: &BattleRef, store: &Store) -> Result<(String, Question)> {
    flags::refuse(
        &[
            &args.field.given()[..],
            &args.selection.given(),
            &[("--set", !args.set.is_empty())],
        ]
        .concat(),
        "--battle, which has its cast",
    )?;
    let id = choose_battle(store, Some(named), Some(&ring::KIND))?.id;
    let ready = recall::resume(store, id)?;
    let asked = ready.and_then(|ready| Some((Question::of(&*ready.engine)?, ready.battle)));
    let Some((question, battle)) = asked else {
        return Err(
            Error::failed(format!("battle {} is finished", find::by_id(store, id)?))
                .hint(format!("`{}` shows who won", command("report").operand(id))),
        );
    };
    Ok((
        format!("Odds in battle {battle}, after {}", battle.progress()),
        question,
    ))
}
