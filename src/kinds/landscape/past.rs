//! Reads what happened in a stored landscape.

use std::collections::BTreeMap;

use super::engine::Checkpoint;
use super::engine::individual::{Individual, TRAIT_VALUES};
use super::rows::{Cause, Census, Placement, Position, SpeciesName};
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{AgentId, BattleId, Named, SpeciesId};
use crate::scenario::{Frame, Scenario, Schedule, Trait, in_units};
use crate::store::{Record, Store};

/// How the dead of one species died.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeathCounts {
    /// In the order of [`Cause`].
    pub by_cause: [u64; Cause::ALL.len()],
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
    let is_whole = |ticks: &Vec<_>| ticks.len() as u64 == battle.steps + 1;
    if !by_species.iter().all(is_whole) {
        return Err(Store::damaged(battle.id));
    }
    Ok(by_species)
}

/// By species.
pub fn fates(store: &Store, battle: BattleId, species: usize) -> Result<Vec<DeathCounts>> {
    let sql = "SELECT b.species_id, d.cause, count(*), sum(d.tick - b.tick)
               FROM _deaths d CROSS JOIN _births b USING (battle_id, agent_id) WHERE battle_id = ? GROUP BY 1, 2";
    let groups: Vec<(usize, usize, u64, u64)> = store.all(sql, [battle], |row| row.try_into())?;
    let mut all = vec![DeathCounts::default(); species];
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

pub(super) fn checkpoint(
    store: &Store,
    battle: BattleId,
    scenario: &Scenario,
    tick: u64,
) -> Result<Checkpoint> {
    Ok(Checkpoint {
        frame: frame(store, battle, tick)?,
        individuals: match scenario.has_individuals() {
            true => individuals(store, battle, tick)?,
            false => BTreeMap::new(),
        },
        next_id: next_agent_id(store, battle, tick)?,
    })
}

/// The births and traits of the agents in a frame.
fn individuals(
    store: &Store,
    battle: BattleId,
    tick: u64,
) -> Result<BTreeMap<AgentId, Individual>> {
    let sql = "SELECT p.agent_id, b.tick, t.trait, t.value FROM _positions p
               CROSS JOIN _births b USING (battle_id, agent_id)
               LEFT JOIN _traits t USING (battle_id, agent_id)
               WHERE p.battle_id = ? AND p.tick = ?";
    let rows: Vec<(AgentId, u64, Option<usize>, Option<i64>)> =
        store.all(sql, (battle, tick), |row| row.try_into())?;
    let mut all = BTreeMap::new();
    for (id, born, of, value) in rows {
        let own = all.entry(id).or_insert(Individual {
            born,
            ..Individual::default()
        });
        if let Some((of, value)) = of.zip(value) {
            let is_in_range = TRAIT_VALUES.contains(&value);
            let slot = own.traits.get_mut(of).filter(|_| is_in_range);
            *slot.ok_or_else(|| Store::damaged(battle))? = value;
        }
    }
    Ok(all)
}

/// By tick, the mean and the standard deviation of a trait among the living, if there are any.
pub fn trait_over_time(
    store: &Store,
    battle: &Battle,
    species: SpeciesId,
    of: Trait,
) -> Result<Vec<Option<[f64; 2]>>> {
    let sql = "SELECT t.value, t.tick, d.tick FROM _traits t
               CROSS JOIN _births b USING (battle_id, agent_id)
               LEFT JOIN _deaths d USING (battle_id, agent_id)
               WHERE t.battle_id = ? AND t.trait = ? AND b.species_id = ?";
    let lives: Vec<(i32, usize, Option<usize>)> =
        store.all(sql, (battle.id, of as i64, species.0), |row| row.try_into())?;
    // What each tick adds to the count, the sum and the sum of squares; their prefix sums give the figures.
    let mut changes = vec![[0i128; 3]; battle.steps as usize + 1];
    for (value, born, died) in lives {
        for (tick, sign) in [(Some(born), 1), (died, -1)] {
            if let Some(change) = tick.and_then(|tick| changes.get_mut(tick)) {
                (0..3)
                    .for_each(|power| change[power] += sign * i128::from(value).pow(power as u32));
            }
        }
    }
    let mut sums = [0; 3];
    let figures = |change: [i128; 3]| {
        (0..3).for_each(|power| sums[power] += change[power]);
        let [count, sum, squares] = sums;
        let spread = ((count * squares - sum * sum) as f64).sqrt();
        (count > 0).then(|| [sum as f64, spread].map(|total| total / count as f64 * in_units(1)))
    };
    Ok(changes.into_iter().map(figures).collect())
}

/// The id that the first agent born after this tick gets.
fn next_agent_id(store: &Store, battle: BattleId, tick: u64) -> Result<AgentId> {
    let sql = "SELECT ifnull((SELECT agent_id FROM _births WHERE battle_id = ? AND tick <= ? ORDER BY agent_id DESC), 0) + 1";
    store.value(sql, (battle, tick))
}

/// Fails unless the battle's last tick is stored, so that a damaged step count cannot size a list or a loop.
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
