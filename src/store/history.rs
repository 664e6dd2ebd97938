//! Reading what happened in one battle.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rusqlite::params;

use super::Store;
use super::records::{Readable, Record};
use crate::error::Result;
use crate::model::*;

const EVERY: RangeInclusive<u64> = 0..=u64::MAX;

/// How the dead of one species died.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fates {
    /// In the order of [`Cause`].
    pub by_cause: [u64; 4],
    pub ticks_lived: u64,
}

impl Store {
    pub fn lineup(&self, battle: &Battle) -> Result<Lineup> {
        let sql = "SELECT name, parent_id FROM _classes WHERE battle_id = ? ORDER BY class_id";
        let classes = self.all(sql, [battle.id], |row| {
            Ok(ClassEntry {
                name: row.get(0)?,
                parent: row.get(1)?,
            })
        })?;
        let sql = "SELECT fighter_id, career_id, name, class_id FROM _seats CROSS JOIN _fighters USING (fighter_id)
                   WHERE battle_id = ? ORDER BY seat";
        let read = |row: &rusqlite::Row| {
            row.try_into()
                .map(|(fighter, career, name, class)| Contender {
                    fighter,
                    career,
                    name,
                    class,
                })
        };
        let contenders = self.all(sql, [battle.id], read)?;
        let bounds = self.bounds(battle.id)?;
        let mut class_ids = contenders
            .iter()
            .map(|contender| contender.class)
            .chain(classes.iter().filter_map(|class| class.parent));
        let is_whole = !bounds.has_seat(Seat::from_index(contenders.len()))
            && class_ids.all(|class| class.index() < classes.len());
        if is_whole && battle.winner.is_none_or(|seat| bounds.has_seat(seat)) {
            Ok(Lineup {
                classes,
                contenders,
            })
        } else {
            Err(Self::damaged(battle.id))
        }
    }

    /// Without reading the whole lineup, which may be a million strong.
    pub fn name_and_class(&self, battle: BattleId, seat: Seat) -> Result<(String, String)> {
        let sql = "SELECT name, class FROM _cast WHERE battle_id = ? AND seat = ?";
        Ok(self
            .connection
            .query_row(sql, params![battle, seat], |row| row.try_into())?)
    }

    pub fn rounds(&self, battle: BattleId) -> Result<Vec<Round>> {
        self.collect(battle, EVERY)
    }

    pub fn combats(&self, battle: BattleId, numbers: RangeInclusive<u64>) -> Result<Vec<Combat>> {
        self.collect(battle, numbers)
    }

    pub fn each_combat(&self, battle: BattleId, each: impl FnMut(Combat)) -> Result<()> {
        self.scan(battle, EVERY, each)
    }

    /// In seat order, one for each seat.
    pub fn standings(&self, battle: BattleId) -> Result<Vec<Standing>> {
        let sql = format!(
            "SELECT {} FROM _all_standings WHERE battle_id = ? ORDER BY seat",
            Standing::LAYOUT.columns
        );
        let standings = self.all(&sql, [battle], Standing::read)?;
        let bounds = self.bounds(battle)?;
        let in_order = standings
            .iter()
            .zip(1..)
            .all(|(standing, seat)| standing.seat.0 == seat && standing.fits(&bounds));
        if in_order && !bounds.has_seat(Seat::from_index(standings.len())) {
            Ok(standings)
        } else {
            Err(Self::damaged(battle))
        }
    }

    pub fn matchups(&self, battle: BattleId) -> Result<Vec<Matchup>> {
        self.collect(battle, EVERY)
    }

    /// For each species, its census at each tick from 0 to the battle's last.
    pub fn censuses(&self, battle: &Battle, species: usize) -> Result<Vec<Vec<Census>>> {
        let mut all = self
            .collect::<Census>(battle.id, 0..=battle.steps)?
            .into_iter()
            .into_group_map_by(|census| census.species.index());
        let of_species = |index| {
            all.remove(&index)
                .filter(|ticks| ticks.len() as u64 == battle.steps + 1)
        };
        (0..species)
            .map(of_species)
            .collect::<Option<_>>()
            .ok_or_else(|| Self::damaged(battle.id))
    }

    /// By species.
    pub fn fates(&self, battle: BattleId, species: usize) -> Result<Vec<Fates>> {
        let sql = "SELECT b.species_id, d.cause, count(*), sum(d.tick - b.tick)
                   FROM _deaths d CROSS JOIN _births b USING (battle_id, agent_id) WHERE battle_id = ? GROUP BY 1, 2";
        let mut fates = vec![Fates::default(); species];
        for (species, cause, deaths, ticks_lived) in self.all(sql, [battle], |row| {
            <(usize, usize, u64, u64)>::try_from(row)
        })? {
            let fates = fates
                .get_mut(species)
                .filter(|fates| cause < fates.by_cause.len())
                .ok_or_else(|| Self::damaged(battle))?;
            fates.by_cause[cause] = deaths;
            fates.ticks_lived += ticks_lived;
        }
        Ok(fates)
    }

    pub fn frame(&self, battle: BattleId, tick: u64) -> Result<Frame> {
        let agents = self
            .collect::<Position>(battle, tick..=tick)?
            .into_iter()
            .map(|position| position.agent)
            .collect_vec();
        let centres = self
            .collect::<Placement>(battle, tick..=tick)?
            .into_iter()
            .map(|placement| placement.centre);
        let population: u64 = self
            .collect::<Census>(battle, tick..=tick)?
            .iter()
            .map(|census| census.population)
            .sum();
        if agents.len() as u64 != population {
            return Err(Self::damaged(battle));
        }
        Ok(Frame {
            tick,
            agents,
            obstacle_centres: centres.collect(),
        })
    }

    /// The id that the first agent born after this tick gets.
    pub fn next_agent_id(&self, battle: BattleId, tick: u64) -> Result<AgentId> {
        let sql = "SELECT ifnull((SELECT agent_id FROM _births WHERE battle_id = ? AND tick <= ? ORDER BY agent_id DESC), 0) + 1";
        self.value(sql, params![battle, tick])
    }
}
