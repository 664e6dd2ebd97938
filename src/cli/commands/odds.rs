//! `tourney odds`.

use std::sync::Arc;
use std::time::Duration;

use crate::actions::cast::{self, SampleUse, choose_pool, select, usual_challengers, warn_about};
use crate::actions::find::{self, BattleRef};
use crate::actions::{FrontEnd, LONG, on_all_cores, resume};
use crate::analysis::odds::{self, RingQuestion, Sampling};
use crate::cli::args::cast::{FIELD_FLAGS, FieldArgs, SELECTION_FLAGS, SelectionArgs};
use crate::cli::args::flags;
use crate::cli::args::printing::SectionArgs;
use crate::cli::context::{Context, wrong_kind};
use crate::cli::ui::terminal;
use crate::error::{Error, Result};
use crate::kinds::duels::sitting_out;
use crate::kinds::tournament::engine::Tournament;
use crate::kinds::{Engine, Remainder};
use crate::message::Action;
use crate::model::definition::Override;
use crate::model::words::count;
use crate::model::{Roster, RosterKind, Seat, Seed};
use crate::ratings::{Form, Origins};
use crate::rules::{Cast, Selection};
use crate::store::Store;

const UNEXPECTED_WAIT: Duration = Duration::from_secs(30);

/// Work out each fighter's and each class's chance to win a ring battle or a tournament
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney odds --challengers 8
  tourney odds --rules heroes --pick Thor Loki Athena --set luck=20
  tourney odds --battle 3")]
pub struct OddsArgs {
    /// From where this unfinished ring battle or tournament stands
    #[arg(long)]
    battle: Option<BattleRef>,
    #[command(flatten)]
    field: FieldArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Change one value of the rules, or of a fighter, as in Ogre.hp=40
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
    /// For a manual tournament: go by simulated duels, even if its roster has real results
    #[arg(long, requires = "battle")]
    simulated: bool,
    /// Keep only the N likeliest fighters
    #[arg(long, value_name = "N", value_parser = flags::positive())]
    top: Option<usize>,
    /// Go ahead even if it may take more than half a minute
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    output: SectionArgs,
}

enum OddsSubject {
    /// With its roster, unless it is a stored one.
    Ring(RingQuestion, Option<Roster>),
    /// One that people play goes by their ratings.
    Tournament(Box<Tournament>, Arc<Cast>, Option<Box<Form>>),
}

pub fn run(args: &OddsArgs, context: &Context) -> Result<()> {
    let output = args.output.prepare(context)?;
    let (title, subject) = match &args.battle {
        Some(named) => context.read_existing(|store| of_battle(args, named, store, context))?,
        None => context.read(|store| of_cast(args, store, context))?,
    };
    let sampling = Sampling {
        trials: args.trials,
        seed: args.seed,
        is_forced: args.simulate,
    };
    let time = on_all_cores(match &subject {
        OddsSubject::Ring(question, _) => question.duration(sampling),
        OddsSubject::Tournament(tournament, cast, _) => {
            odds::tournament::duration(tournament, cast, sampling)
        }
    });
    // One who has asked for so many trials expects to wait.
    let most = args.trials.map_or(UNEXPECTED_WAIT, |_| LONG);
    let job = "plays the battle many times";
    context.confirm_time(job, time, most, "give fewer --trials")?;

    let bar = terminal::progress("Working out the odds", 1);
    bar.tick();
    let progress = |done, trials| {
        bar.set_length(trials);
        bar.inc(done);
        Ok(())
    };
    let report = match subject {
        OddsSubject::Ring(question, roster) => {
            let odds = question.answer(sampling, &progress)?;
            let report = odds::report::report(title, &question.cast, &odds, args.top);
            match roster {
                Some(roster) => sitting_out::add_to_cast(report, &question.cast, &roster)?,
                None => report,
            }
        }
        OddsSubject::Tournament(tournament, cast, None) => {
            let forecast = odds::tournament::forecast(&tournament, &cast, sampling, &progress)?;
            odds::report::of_tournament(title, &cast, &forecast, args.top)
        }
        OddsSubject::Tournament(tournament, cast, Some(form)) => {
            let forecast = odds::manual::forecast(&tournament, &form, sampling, &progress)?;
            let report = odds::report::of_tournament(title, &cast, &forecast, args.top);
            odds::report::resting_on(*form, report)
        }
    };
    drop(bar);
    output.report(report)
}

fn of_cast(args: &OddsArgs, store: &Store, context: &Context) -> Result<(String, OddsSubject)> {
    let chosen = cast::up_to_date(store, args.selection.selection()?)?;
    let sample_use = SampleUse::for_selection(chosen.as_ref());
    let mut cast_options =
        args.field
            .cast_options(&args.set, RosterKind::Participants, sample_use)?;
    cast_options.allows_luck = true;
    let pool = choose_pool(store, &cast_options, context)?;
    let roster = pool.roster.clone();
    let eligible = cast_options.cast(pool)?;
    let selection = chosen.unwrap_or(Selection::Drawn(usual_challengers(&eligible)));
    warn_about(&eligible, &selection, context);
    let (cast, drawn) = match selection {
        Selection::Drawn(drawn) => eligible
            .check_size(drawn)
            .and_then(|()| eligible.try_dice())
            .map(|()| (eligible, Some(drawn)))?,
        fixed => (select(eligible, &fixed, args.seed, &roster)?, None),
    };
    let who = match drawn {
        Some(drawn) => format!("{drawn} drawn from {}", count(cast.size(), "fighter")),
        None => count(cast.size(), "fighter"),
    };
    let (name, rules) = (&roster.name, cast.rules.name());
    let title = format!("Odds for a ring of {who}: roster {name}, rules {rules}");
    let everyone = Seat::all(cast.size()).collect();
    let mut question = RingQuestion::among(&cast.into(), everyone);
    question.drawn = drawn.unwrap_or(question.drawn);
    Ok((title, OddsSubject::Ring(question, Some(roster))))
}

fn of_battle(
    args: &OddsArgs,
    named: &BattleRef,
    store: &Store,
    context: &Context,
) -> Result<(String, OddsSubject)> {
    let of_a_cast = [FIELD_FLAGS, SELECTION_FLAGS, "--set"];
    context.refuse(&of_a_cast, "--battle, which has its cast")?;
    let battle = find::battle(store, named)?;
    if !battle.kind.has_odds {
        return Err(wrong_kind(&battle, "ring or a tournament"));
    }
    let engine = resume::restore(store, battle.id)?.map(|ready| ready.engine);
    let Some(remainder) = engine.as_deref().and_then(Engine::remainder) else {
        let hint = message!("`{}` shows who won", Action::Report(battle.id.0));
        return Err(Error::failed(format!("battle {battle} is finished")).hint(hint));
    };
    let mut subject = match remainder {
        Remainder::Survivors(cast, survivors) => {
            OddsSubject::Ring(RingQuestion::among(cast, survivors), None)
        }
        Remainder::Matches(cast, tournament) => {
            OddsSubject::Tournament(tournament.clone().into(), cast.clone(), None)
        }
    };
    if let OddsSubject::Tournament(tournament, cast, form) = &mut subject
        && tournament.settings.is_manual
    {
        let roster = battle.roster_name.as_deref().unwrap_or_default();
        let origins = Origins::only_simulated_if(args.simulated);
        *form = Some(Form::of(store, roster, &cast.fighters, origins)?.into());
    } else {
        context.refuse(&["--simulated"], "a battle that its rules decide")?;
    }
    let title = format!("Odds in battle {battle}, after {}", battle.progress());
    Ok((title, subject))
}
