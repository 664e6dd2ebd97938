//! What a battle is made from, and what is known of it as a whole.

use std::fmt::{self, Display};

use super::words::count;
use super::{BattleId, ClassId, ExperimentId, RosterId, Seed, named_enum};

named_enum! {
    BattleKind { Ring = "ring", Royale = "royale", Landscape = "landscape" }
}

impl BattleKind {
    pub fn step_noun(self) -> &'static str {
        match self {
            Self::Ring => "round",
            Self::Royale => "combat",
            Self::Landscape => "tick",
        }
    }

    /// `11 rounds`, `100 ticks`.
    pub fn count_steps(self, steps: u64) -> String {
        count(steps, self.step_noun())
    }
}

/// With its fighters, all that a battle's history depends on.
#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub kind: BattleKind,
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
}

#[derive(Clone, Debug)]
pub struct Battle {
    pub id: BattleId,
    pub name: Option<String>,
    pub setup: Setup,
    pub roster_name: Option<String>,
    pub steps: u64,
    pub winner: Option<super::Seat>,
    pub winner_name: Option<String>,
    pub experiment: Option<ExperimentId>,
    pub finished_at: Option<String>,
}

impl Battle {
    pub fn kind(&self) -> BattleKind {
        self.setup.kind
    }

    pub fn is_finished(&self) -> bool {
        self.finished_at.is_some()
    }

    pub fn status(&self) -> &'static str {
        if self.is_finished() {
            "finished"
        } else {
            "unfinished"
        }
    }

    /// `ring, roster participants, rules classic, seed 7`.
    pub fn ingredients(&self) -> String {
        let Setup {
            kind, title, seed, ..
        } = &self.setup;
        match &self.roster_name {
            Some(roster) => format!("{kind}, roster {roster}, rules {title}, seed {seed}"),
            None => format!("{kind}, scenario {title}, seed {seed}"),
        }
    }

    /// `3 of 11 rounds`.
    pub fn progress(&self) -> String {
        format!(
            "{} of {}",
            super::words::thousands(self.steps),
            self.kind().count_steps(self.setup.planned_steps)
        )
    }
}

impl Display for Battle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{} ({name})", self.id),
            None => self.id.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClassEntry {
    pub name: String,
    pub parent: Option<ClassId>,
}
