//! Sets up a new battle. Nothing is written until all of it has been checked.

use itertools::Itertools;

use super::BattleArgs;
use crate::actions::FrontEnd;
use crate::actions::cast::SampleUse;
use crate::actions::find;
use crate::actions::start::{self, Ready, estimated_bytes};
use crate::cli::args::cast::{choose_pool, usual_challengers, warn_about};
use crate::cli::args::files;
use crate::cli::context::Context;
use crate::cli::ui::{prompt, signals};
use crate::error::{Error, Result};
use crate::kinds::duels::Contestants;
use crate::kinds::tournament::seeding::{NewTournament, SeedBy};
use crate::kinds::tournament::settings::TournamentFormat;
use crate::kinds::tournament::{self, qualifying};
use crate::kinds::{Battle, Plan, Recipe, Turnout, landscape, ring};
use crate::model::{FighterRef, Roster, RosterKind, Seed};
use crate::ratings::{Origins, Seeding};
use crate::rules::{Cast, Rules, Selection};
use crate::scenario::{Scenario, Schedule};
use crate::store::{Access, Store};

/// The sizes of ring that a person is offered.
const FEWEST_OFFERED: usize = 4;
const MOST_OFFERED: usize = 19;

pub fn start(args: &BattleArgs, context: &Context) -> Result<(Store, Ready)> {
    let kind = args.kind.unwrap_or(match args.scenario {
        Some(_) => &landscape::KIND,
        None => &ring::KIND,
    });
    args.refuse_flags_foreign_to(kind)?;
    let seed = args
        .seed
        .unwrap_or_else(|| Seed(rand::random::<u32>().into()));
    let plan = match kind.recipe {
        Recipe::Duels {
            usual_roster,
            turnout,
            plan,
        } => plan(contestants(args, usual_roster, turnout, seed, context)?),
        Recipe::Tournament(format) => tournament(args, format, seed, context)?,
        Recipe::World { plan } => plan(scenario(args)?.into(), schedule(args)),
        Recipe::Imported => {
            let import = context.command("import FILE --as results");
            return Err(Error::usage("results are imported, and not played")
                .hint(format!("use `{import}`")));
        }
    };
    context.confirm_size(estimated_bytes(&*plan)?)?;
    context.confirm_duels(plan.time_of_duels())?;
    start::start(plan, seed, args.name.as_deref(), &files::inputs(), || {
        context.open(Access::Create).inspect(|_| signals::catch())
    })
}

fn scenario(args: &BattleArgs) -> Result<Scenario> {
    let name_or_file = args.scenario.as_deref().unwrap_or("broccoli");
    Scenario::load(
        files::read_source(name_or_file, Scenario::built_in)?,
        &args.set,
    )
}

fn schedule(args: &BattleArgs) -> Schedule {
    Schedule {
        ticks: args.ticks.unwrap_or(Schedule::USUAL_TICKS),
        frames_every: args.frames_every.unwrap_or(1),
    }
}

/// For reading what a new battle is made from.
fn open(args: &BattleArgs, context: &Context) -> Result<Store> {
    let store = context.open(Access::Change)?;
    if let Some(name) = &args.name {
        start::check_name_is_free(&store, name)?;
    }
    Ok(store)
}

fn contestants(
    args: &BattleArgs,
    usual_roster: RosterKind,
    turnout: Turnout,
    seed: Seed,
    context: &Context,
) -> Result<Contestants> {
    let store = open(args, context)?;
    let choose = |eligible: &Cast| {
        let chosen = args.selection.chosen(&store)?;
        warn_about(
            eligible,
            chosen.as_ref().unwrap_or(&Selection::Everyone),
            context,
        );
        Ok(match (chosen, turnout) {
            (Some(selection), _) => selection,
            (None, Turnout::SomeDrawn) if args.play_options().may_ask() => {
                Selection::Drawn(ask_for_size(eligible)?)
            }
            (None, Turnout::SomeDrawn) => Selection::Drawn(usual_challengers(eligible)),
            (None, Turnout::Everyone) => Selection::Everyone,
        })
    };
    let casting = args
        .field
        .casting(&args.set, usual_roster, args.selection.sample_use())?;
    let pool = choose_pool(&store, &casting, context)?;
    let create = || context.open(Access::Create);
    casting.plan(pool, seed, create, choose, |cast, roster| {
        match args.strikes {
            false => Ok(Contestants::new(cast, roster)),
            true if cast.rules.has_fights() => Ok(Contestants::new(cast, roster).keeping_strikes()),
            true => Err(Error::usage(format!(
                "--strikes is for fights, and a duel under `{}` is one exchange",
                cast.rules.name()
            ))
            .hint("leave it out, or give rules such as --rules arena")),
        }
    })
}

fn tournament(
    args: &BattleArgs,
    format: TournamentFormat,
    seed: Seed,
    context: &Context,
) -> Result<Box<dyn Plan>> {
    let (store, flags) = (open(args, context)?, &args.tournament);
    let is_by_history = matches!(flags.seed_by, Some(SeedBy::History));
    let for_ratings = [("--simulated", flags.simulated && !is_by_history)];
    crate::cli::args::flags::refuse(&for_ratings, "seeds that are not --seed-by history")?;
    let earlier = flags
        .from_battle
        .iter()
        .map(|named| find::battle(&store, named));
    let earlier: Vec<Battle> = earlier.try_collect()?;
    let qualifiers =
        store.in_snapshot(|| qualifying::qualifiers(&store, &earlier, flags.advance))?;

    let mut casting =
        args.field
            .casting(&args.set, RosterKind::Participants, SampleUse::UnderRules)?;
    casting.roster = casting.roster.or(earlier
        .first()
        .and_then(|first| first.roster_name.as_deref()));
    let mut options = flags.options();
    if casting.rules.is_none() {
        options.is_manual |= qualifying::are_manual(&store, &earlier)?;
        casting.rules = match options.is_manual {
            true => Some(Rules::names_only()),
            false => qualifying::shared_rules(&earlier)?,
        };
    }
    if options.is_manual {
        casting.usual = RosterKind::Results;
    }
    let choose = |eligible: &Cast| {
        let selection = match &qualifiers[..] {
            [] => args
                .selection
                .chosen(&store)?
                .unwrap_or(Selection::Everyone),
            some => Selection::Picked(some.iter().map(|one| FighterRef::Id(one.fighter)).collect()),
        };
        warn_about(eligible, &selection, context);
        Ok(selection)
    };
    let setup = NewTournament {
        format,
        options,
        seed_by: flags.seed_by.as_ref(),
        qualifiers: &qualifiers,
    };
    let settle = |mut cast: Cast, roster: &Roster| {
        let origins = Origins::only_simulated_if(flags.simulated);
        let rate = || Seeding::of(&store, &roster.name, &cast.fighters, origins);
        let seeding = is_by_history.then(|| store.in_snapshot(rate)).transpose();
        let (ratings, basis, mut warnings) =
            match seeding.map_err(|error| error.at("--seed-by history"))? {
                Some(Seeding {
                    ratings,
                    basis,
                    warnings,
                }) => (ratings, Some(basis), warnings),
                None => Default::default(),
            };
        let settings =
            setup.settle(&mut cast, &roster.attributes, &ratings, seed, &mut warnings)?;
        Ok((
            tournament::plan(Contestants::new(cast, roster), settings),
            basis,
            warnings,
        ))
    };
    let pool = choose_pool(&store, &casting, context)?;
    let (plan, basis, warnings) =
        casting.plan(pool, seed, || context.open(Access::Create), choose, settle)?;
    if let Some(basis) = basis {
        context.note(message!("Seeded by the ratings from {}", basis));
    }
    warnings.iter().for_each(|warning| context.warn(warning));
    Ok(plan)
}

fn ask_for_size(eligible: &Cast) -> Result<usize> {
    let (usual, most) = (
        usual_challengers(eligible),
        MOST_OFFERED.min(eligible.size()),
    );
    if most < FEWEST_OFFERED {
        return Ok(usual);
    }
    let understand = |answer: &str| match answer {
        "" => Some(usual),
        _ => answer
            .parse()
            .ok()
            .filter(|size| (FEWEST_OFFERED..=most).contains(size)),
    };
    let question = format!("How many challengers, {FEWEST_OFFERED} to {most}? [{usual}]");
    let answer = prompt::choose(
        &question,
        &format!("Give a whole number from {FEWEST_OFFERED} to {most}."),
        understand,
    )?;
    answer.ok_or_else(|| {
        Error::usage("the input ended before the number of challengers; nothing was started")
            .hint("give it with --challengers N")
    })
}
