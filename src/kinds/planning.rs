//! What a kind is given to plan a new battle, and what it may ask for in return.

use super::Plan;
use super::tournament::seeding::SeedBy;
use super::tournament::settings::TournamentOptions;
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source};
use crate::model::{FighterRef, Roster, RosterKind, Seed};
use crate::rules::Cast;

/// What the user has said of a new battle, apart from who fights. A kind reads only what it takes.
#[derive(Clone, Default)]
pub struct BattleOptions {
    pub rules: Option<Source>,
    pub scenario: Option<Source>,
    /// Changes to the rules or the scenario.
    pub overrides: Vec<Override>,
    pub keeps_strikes: bool,
    pub ticks: Option<u64>,
    pub frames_every: Option<u64>,
    pub tournament: TournamentOptions,
    pub seed_by: Option<SeedBy>,
    /// How many go on from each earlier battle.
    pub advance: Option<usize>,
}

/// How far a kind can plan a battle from its options alone.
pub enum Preparation<'a> {
    Planned(Box<dyn Plan>),
    NeedsField(FieldDefaults, PlanWithField<'a>),
}

type PlanWithField<'a> = Box<dyn Fn(ChosenField) -> Result<Box<dyn Plan>> + 'a>;

/// Who fights and under which rules, as far as the user has not said.
pub struct FieldDefaults {
    pub roster_kind: RosterKind,
    pub roster: Option<String>,
    pub rules: Option<Source>,
    pub turnout: Turnout,
    /// Whether a sample may stand in for an import that does not suit the default rules.
    pub takes_a_sample: bool,
}

/// Who of a roster fights.
pub enum Turnout {
    SomeDrawn,
    Everyone,
    /// Whatever the user has selected.
    Only(Vec<FighterRef>),
}

/// The fighters of a new battle.
pub struct ChosenField<'a> {
    pub cast: Cast,
    pub roster: &'a Roster,
    pub seed: Seed,
    /// By seat. Empty, unless they are to be seeded by history.
    pub ratings: &'a [Option<f64>],
    /// The kind adds what the user should know.
    pub warnings: &'a mut Vec<Error>,
}
