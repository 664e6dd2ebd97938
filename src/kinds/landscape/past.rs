//! Reads what happened in a stored landscape.

use super::rows::{Census, Placement, Position, SpeciesName};
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{AgentId, BattleId};
use crate::scenario::{Frame, Scenario, Schedule};
use crate::store::{Record, Store};

/// How the dead of one species died.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fates {
    /// In the order of [`super::rows::Cause`].
    pub by_cause: [u64; 4],
    pub ticks_lived: u64,
}

pub fn scenario(battle: &Battle) -> Result<Scenario> {
    Scenario::load(battle.definition(), &[])
}

/// For each species, its census at each tick from 0 to the battle's last.
pub fn censuses(store: &Store, battle: &Battle, species: usize) -> Result<Vec<Vec<Census>>> {
    let mut by_species = vec![Vec::new(); species];
    let fits = |census: &Census| census.species.index() < species;
    store.scan(battle.id, 0..=battle.steps, fits, |census| {
        by_species[census.species.index()].push(census)
    })?;
    if by_species
        .iter()
        .any(|ticks| ticks.len() as u64 != battle.steps + 1)
    {
        return Err(Store::damaged(battle.id));
    }
    Ok(by_species)
}

/// By species.
pub fn fates(store: &Store, battle: BattleId, species: usize) -> Result<Vec<Fates>> {
    let sql = "SELECT b.species_id, d.cause, count(*), sum(d.tick - b.tick)
               FROM _deaths d CROSS JOIN _births b USING (battle_id, agent_id) WHERE battle_id = ? GROUP BY 1, 2";
    let groups: Vec<(usize, usize, u64, u64)> = store.all(sql, [battle], |row| row.try_into())?;
    let mut all = vec![Fates::default(); species];
    for (species, cause, deaths, ticks_lived) in groups {
        let damaged = || Store::damaged(battle);
        let fates = all.get_mut(species).ok_or_else(damaged)?;
        *fates.by_cause.get_mut(cause).ok_or_else(damaged)? = deaths;
        fates.ticks_lived += ticks_lived;
    }
    Ok(all)
}

pub fn frame(store: &Store, battle: BattleId, tick: u64) -> Result<Frame> {
    let species = store.count_rows(battle, SpeciesName::LAYOUT)?;
    let is_known = |position: &Position| position.agent.species.index() < species;
    let positions = store.collect(battle, tick..=tick, is_known)?;
    let placements: Vec<Placement> = store.collect(battle, tick..=tick, |_| true)?;
    let censuses: Vec<Census> = store.collect(battle, tick..=tick, |_| true)?;
    let population: u64 = censuses.iter().map(|census| census.population).sum();
    if positions.len() as u64 != population || censuses.len() != species {
        return Err(Store::damaged(battle));
    }
    Ok(Frame {
        tick,
        agents: positions.iter().map(|position| position.agent).collect(),
        obstacle_centres: placements.iter().map(|placed| placed.centre).collect(),
    })
}

/// The id that the first agent born after this tick gets.
pub fn next_agent_id(store: &Store, battle: BattleId, tick: u64) -> Result<AgentId> {
    let sql = "SELECT ifnull((SELECT agent_id FROM _births WHERE battle_id = ? AND tick <= ? ORDER BY agent_id DESC), 0) + 1";
    store.value(sql, (battle, tick))
}

/// Fails unless the ticks that the battle claims are there, so that a damaged number sizes no list and no loop.
pub fn check_length(store: &Store, battle: &Battle) -> Result<()> {
    let sql = "SELECT count(*) FROM _ticks WHERE battle_id = ? AND tick = ?";
    match store.value(sql, (battle.id, battle.steps))? {
        0 => Err(Store::damaged(battle.id)),
        _ => Ok(()),
    }
}

/// The ticks that have a frame.
pub fn frame_ticks(store: &Store, battle: &Battle) -> Result<Vec<u64>> {
    check_length(store, battle)?;
    let every = Schedule::of(&battle.setup).frames_every;
    let has_extra = battle.is_finished() && !battle.steps.is_multiple_of(every);
    let regular = (0..=battle.steps).step_by(every as usize);
    Ok(regular.chain(has_extra.then_some(battle.steps)).collect())
}
