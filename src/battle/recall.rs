//! From a stored battle back to its plan, and to its engine as it stood.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::kinds::duels::Standing;
use crate::kinds::landscape::engine::Landscape;
use crate::kinds::landscape::past;
use crate::kinds::ring::rows::Round;
use crate::kinds::royale::rows::Matchup;
use crate::kinds::{self, Elimination, Engine, Plan, Royale};
use crate::model::definition::{Override, Source};
use crate::model::{Battle, BattleKind};
use crate::rules::{Cast, Rules};
use crate::scenario::{MAX_TICKS, Scenario, Schedule};
use crate::store::{EVERY, Store};

fn source(battle: &Battle) -> Source {
    Source::new(
        format!("the definition of battle {}", battle.id),
        &battle.setup.definition,
    )
}

pub fn scenario(battle: &Battle) -> Result<Scenario> {
    Scenario::load(source(battle), &[])
}

/// The definition with these values set again. For those of its sweep, that changes nothing.
pub fn definition_with(battle: &Battle, values: &[Override]) -> Result<String> {
    match battle.kind() {
        BattleKind::Landscape => Ok(Scenario::load(source(battle), values)?.definition),
        BattleKind::Ring | BattleKind::Royale => Rules::load(source(battle), values)?.definition(),
    }
}

pub fn check_version(battle: &Battle) -> Result<()> {
    if battle.setup.engine_version > kinds::version(battle.kind()) {
        return Err(
            Error::failed(format!("battle {battle} was played by a newer tourney"))
                .hint("upgrade tourney to resume or verify it"),
        );
    }
    Ok(())
}

pub fn plan(store: &Store, battle: &Battle) -> Result<Plan> {
    check_version(battle)?;
    let damaged = || Store::damaged(battle.id);
    let Some(roster) = battle.setup.roster else {
        let schedule = Some(Schedule::of(&battle.setup))
            .filter(|schedule| (battle.steps..=MAX_TICKS).contains(&schedule.ticks));
        return Ok(Plan::Landscape(
            scenario(battle)?.into(),
            schedule.ok_or_else(damaged)?,
        ));
    };
    let rules = Rules::load(source(battle), &[])?;
    let cast = Cast::new(
        rules,
        &store.roster(roster)?.attributes,
        store.seated_fighters(battle.id)?,
        None,
    )?;
    if cast.size() < 2 || Some(cast.checksum()) != battle.setup.cast_checksum {
        return Err(damaged().details(["its fighters are not those that it started with".into()]));
    }
    Ok(if battle.kind() == BattleKind::Ring {
        Plan::Ring(cast.into(), roster)
    } else {
        Plan::Royale(cast.into(), roster)
    })
}

/// The engine of an unfinished battle. Call this within the snapshot in which `battle` was read.
pub fn engine(store: &Store, battle: &Battle, plan: &Plan) -> Result<Engine> {
    let (id, seed) = (battle.id, battle.setup.seed);
    let restored = match plan {
        Plan::Ring(cast, _) => {
            let rounds = Round::all(store, id, EVERY)?;
            let ring = Elimination::start(Arc::clone(cast), seed)?.restore(&rounds);
            ring.filter(|_| rounds.len() as u64 == battle.steps)
                .map(Engine::Ring)
        }
        Plan::Royale(cast, _) => Royale::start(Arc::clone(cast), seed)?
            .restore(
                battle.steps,
                Standing::all(store, id)?,
                &Matchup::all(store, id)?,
            )
            .map(Engine::Royale),
        Plan::Landscape(scenario, schedule) => {
            let tick = schedule.last_regular_frame(battle.steps);
            let (frame, next_id) = (
                past::frame(store, id, tick)?,
                past::next_agent_id(store, id, tick)?,
            );
            let landscape = Landscape::restore(
                Arc::clone(scenario),
                seed,
                *schedule,
                &frame,
                next_id,
                battle.steps,
            );
            landscape.map(Box::new).map(Engine::Landscape)
        }
    };
    restored.ok_or_else(|| Store::damaged(id))
}
