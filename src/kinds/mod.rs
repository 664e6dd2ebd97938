//! The three kinds of battle. Each turns steps into rows, with no I/O and no clock.
//!
//! Where a batch ends never changes a row.

pub mod duels;
pub mod landscape;
pub mod narration;
pub mod ring;
pub mod royale;

use std::sync::Arc;

use itertools::Itertools;

use self::landscape::engine::Landscape;
pub use self::ring::engine::Elimination;
pub use self::royale::engine::{Royale, ranking};
use crate::error::Result;
use crate::model::{BattleKind, RosterId, Seed, Setup};
use crate::rules::Cast;
use crate::scenario::{Scenario, Schedule};
use crate::store::{Batch, Layout};

pub enum Engine {
    Ring(Elimination),
    Royale(Royale),
    Landscape(Box<Landscape>),
}

/// Raise a kind's version with any change that alters its rows, and keep the old behaviour for stored battles.
pub fn version(kind: BattleKind) -> u32 {
    match kind {
        BattleKind::Ring | BattleKind::Royale | BattleKind::Landscape => 1,
    }
}

/// A battle that is ready to start.
pub enum Plan {
    Ring(Arc<Cast>, RosterId),
    Royale(Arc<Cast>, RosterId),
    Landscape(Arc<Scenario>, Schedule),
}

impl Plan {
    pub fn setup(&self, seed: Seed) -> Result<Setup> {
        let (kind, title, definition) = match self {
            Self::Ring(cast, _) => (
                BattleKind::Ring,
                cast.rules.name(),
                cast.rules.definition()?,
            ),
            Self::Royale(cast, _) => (
                BattleKind::Royale,
                cast.rules.name(),
                cast.rules.definition()?,
            ),
            Self::Landscape(scenario, _) => (
                BattleKind::Landscape,
                &*scenario.name,
                scenario.definition.clone(),
            ),
        };
        let (roster, cast_checksum, frames_every) = match self {
            Self::Ring(cast, roster) | Self::Royale(cast, roster) => {
                (Some(*roster), Some(cast.checksum()), None)
            }
            Self::Landscape(_, schedule) => (None, None, Some(schedule.frames_every)),
        };
        let (engine_version, title, planned_steps) =
            (version(kind), title.to_owned(), self.steps());
        Ok(Setup {
            kind,
            engine_version,
            seed,
            title,
            definition,
            roster,
            cast_checksum,
            planned_steps,
            frames_every,
        })
    }

    fn steps(&self) -> u64 {
        match self {
            Self::Ring(cast, _) => cast.size() as u64 - 1,
            Self::Royale(cast, _) => cast.pairs(),
            Self::Landscape(_, schedule) => schedule.ticks,
        }
    }

    /// Roughly what the steps after the first `done` add to the database.
    pub fn estimated_bytes(&self, done: u64) -> u64 {
        const BYTES_A_ROW: u64 = 28;
        let steps = self.steps().saturating_sub(done);
        let rows = match self {
            Self::Ring(..) => 3 * steps,
            Self::Royale(..) => steps,
            Self::Landscape(scenario, schedule) => {
                let frame =
                    (scenario.likely_agents(schedule.ticks) + scenario.obstacles.len()) as u64;
                let births_and_deaths = frame / 25;
                (steps / schedule.frames_every + 1) * frame
                    + steps * (scenario.species.len() as u64 + births_and_deaths)
            }
        };
        rows.saturating_mul(BYTES_A_ROW)
    }

    pub fn start(&self, seed: Seed) -> Result<(Engine, Batch)> {
        Ok(match self {
            Self::Ring(cast, _) => (
                Engine::Ring(Elimination::start(cast.clone(), seed)?),
                duels::rows::opening(cast),
            ),
            Self::Royale(cast, _) => {
                let royale = Royale::start(cast.clone(), seed)?;
                let opening = duels::rows::opening(cast).with(royale.standings().to_vec());
                (Engine::Royale(royale), opening)
            }
            Self::Landscape(scenario, schedule) => {
                let (landscape, opening) = Landscape::start(scenario.clone(), seed, *schedule)?;
                (Engine::Landscape(Box::new(landscape)), opening)
            }
        })
    }
}

impl Engine {
    /// Plays up to `max_steps`, and fewer if the batch fills up or the battle ends.
    ///
    /// A step that fails ends the batch before it, and is reported when it is the first.
    pub fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        match self {
            Self::Ring(ring) => ring.advance(max_steps),
            Self::Royale(royale) => royale.advance(max_steps),
            Self::Landscape(landscape) => Ok(landscape.advance(max_steps)),
        }
    }
}

/// The tables of all kinds, each once.
pub fn all_tables() -> Vec<&'static Layout> {
    let tables = [
        ring::rows::TABLES,
        royale::rows::TABLES,
        landscape::rows::TABLES,
    ]
    .concat();
    tables
        .into_iter()
        .unique_by(|layout| layout.table)
        .collect()
}
