//! What a battle is made from, and what is known of it as a whole.

use std::fmt::{self, Display};

use super::{BattleId, ClassId, ExperimentId, RosterId, Seat, Seed, Segments};

/// All that a battle's history depends on, apart from its fighters.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub kind: String,
    pub engine_version: u32,
    pub seed: Seed,
    /// The name that the rules or the scenario give themselves.
    pub title: String,
    /// The rules or the scenario as TOML, with every default written out.
    pub definition: String,
    pub roster: Option<RosterId>,
    /// A checksum of the seated fighters, so that a swapped or edited one is noticed.
    pub cast_checksum: Option<u32>,
    pub planned_steps: u64,
    pub frames_every: Option<u64>,
    /// Whether every strike of its fights is stored.
    pub keeps_strikes: bool,
}

/// The part of a setup that a fork may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Inputs {
    pub seed: Seed,
    pub definition: String,
}

/// The point at which a battle branched from its parent. The fork's own setup has the latest inputs.
#[derive(Clone, Debug)]
pub struct Fork {
    /// It may have been deleted since.
    pub parent: BattleId,
    pub step: u64,
    /// The inputs of earlier segments, each with its last step, in rising order.
    pub earlier: Vec<(u64, Inputs)>,
}

/// A battle as it is stored, whatever its kind.
#[derive(Clone, Debug)]
pub struct BattleRow {
    pub id: BattleId,
    pub name: Option<String>,
    /// The name that it shares with other battles.
    pub event: Option<String>,
    pub setup: Setup,
    pub roster_name: Option<String>,
    /// Whether it is a tournament that people play, so that its rules and its seed decide nothing.
    pub is_manual: bool,
    pub steps: u64,
    pub winner: Option<Seat>,
    pub winner_name: Option<String>,
    pub experiment: Option<ExperimentId>,
    pub fork: Option<Fork>,
    pub started_at: String,
    pub finished_at: Option<String>,
}

impl BattleRow {
    pub fn earlier_inputs(&self) -> &[(u64, Inputs)] {
        self.fork.as_ref().map_or(&[], |fork| &fork.earlier)
    }

    pub fn inputs(&self) -> Segments<Inputs> {
        Segments {
            earlier: self.earlier_inputs().to_vec(),
            last: Inputs {
                seed: self.setup.seed,
                definition: self.setup.definition.clone(),
            },
        }
    }

    pub fn is_finished(&self) -> bool {
        self.finished_at.is_some()
    }

    pub fn status(&self) -> &'static str {
        match self.is_finished() {
            true => "finished",
            false => "unfinished",
        }
    }
}

impl Display for BattleRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{} ({name})", self.id),
            None => self.id.fmt(f),
        }
    }
}

/// A class's name and its parent class.
#[derive(Clone, Debug, PartialEq)]
pub struct ClassEntry {
    pub name: String,
    pub parent: Option<ClassId>,
}
