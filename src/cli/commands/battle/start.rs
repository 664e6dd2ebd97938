//! Sets up a new battle. Nothing is written until all of it has been checked.

use super::Args;
use super::play::Ready;
use crate::battle::cast::Pool;
use crate::cli::args::cast::{usual_challengers, warn_about};
use crate::cli::args::database::Database;
use crate::cli::args::files;
use crate::cli::ui::{prompt, signals};
use crate::error::{Error, Result};
use crate::kinds::Plan;
use crate::model::{BattleKind, RosterKind, Seed};
use crate::rules::{Cast, Selection};
use crate::scenario::{Scenario, Schedule};
use crate::store::{Access, NewBattle};

/// The sizes of ring that a person is offered.
const FEWEST_OFFERED: usize = 4;
const MOST_OFFERED: usize = 19;

pub fn start(args: &Args, database: &Database) -> Result<Ready> {
    let kind = args.kind.unwrap_or(if args.scenario.is_some() {
        BattleKind::Landscape
    } else {
        BattleKind::Ring
    });
    args.refuse_flags_foreign_to(kind)?;
    let seed = args
        .seed
        .unwrap_or_else(|| Seed(rand::random::<u32>().into()));
    let plan = if kind == BattleKind::Landscape {
        plan_landscape(args)?
    } else {
        plan_duels(args, kind, seed, database)?
    };
    prompt::confirm_size(plan.estimated_bytes(0), args.yes)?;
    let (setup, (engine, opening)) = (plan.setup(seed)?, plan.start(seed)?);

    let store = database.open(Access::Create)?;
    signals::catch();
    let battle = store.write(|writer| {
        writer.add_battle(NewBattle {
            name: args.name.as_deref(),
            setup: &setup,
            opening: &opening,
            experiment: None,
        })
    })?;
    Ok(Ready {
        store,
        battle,
        plan,
        engine,
    })
}

fn plan_landscape(args: &Args) -> Result<Plan> {
    let source = files::read_source(
        args.scenario.as_deref().unwrap_or("broccoli"),
        Scenario::built_in,
    )?;
    let schedule = Schedule {
        ticks: args.ticks.unwrap_or(Schedule::USUAL_TICKS),
        frames_every: args.frames_every.unwrap_or(1),
    };
    Ok(Plan::Landscape(
        Scenario::load(source, &args.set)?.into(),
        schedule,
    ))
}

fn plan_duels(args: &Args, kind: BattleKind, seed: Seed, database: &Database) -> Result<Plan> {
    let store = database.open(Access::Change)?;
    args.name
        .as_ref()
        .map(|name| store.check_name_is_free(name))
        .transpose()?;
    let is_ring = kind == BattleKind::Ring;
    let casting = args.field.casting(
        &args.set,
        if is_ring {
            RosterKind::Participants
        } else {
            RosterKind::Heroes
        },
    )?;
    let pool = casting.pool(&store)?;
    let (mut roster, is_stored) = (pool.roster.clone(), pool.is_stored);
    let eligible = casting.cast(pool)?;
    warn_about(&eligible);
    let selection = match args.selection.chosen(&store)? {
        Some(selection) => selection,
        None if is_ring && args.may_ask() => Selection::Drawn(ask_for_size(&eligible)?),
        None if is_ring => Selection::Drawn(usual_challengers(&eligible)),
        None => Selection::Everyone,
    };
    let mut cast = eligible.select(&selection, seed)?;
    if !is_stored {
        // Only now, after every check, is a sample stored.
        let pool = Pool::store(&database.open(Access::Create)?, &roster.name)?;
        roster = pool.roster.clone();
        cast = casting.cast(pool)?.select(&selection, seed)?;
    }
    Ok(if is_ring {
        Plan::Ring(cast.into(), roster.id)
    } else {
        Plan::Royale(cast.into(), roster.id)
    })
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
