//! What a kind is given to plan a new battle, and what it may ask for in return.

use super::Plan;
use super::tournament::settings::TournamentOptions;
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source};
use crate::model::{FighterRef, Roster, RosterKind, Seed};
use crate::rules::Cast;

/// The user's options for a new battle, apart from who fights. Each kind reads only its own.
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
    /// How many fighters advance from each earlier battle.
    pub advance: Option<usize>,
    /// How many more advance, of those just below that cut.
    pub best: Option<usize>,
    /// Into how many battles the fighters are dealt.
    pub groups: Option<usize>,
}

/// A kind's answer to its options: a plan, or a request for fighters to plan with.
pub enum Preparation<'a> {
    Planned(Box<dyn Plan>),
    NeedsField(FieldDefaults, PlanWithField<'a>),
}

/// Gives one plan, or one for each group.
type PlanWithField<'a> = Box<dyn Fn(ChosenField) -> Result<Vec<Box<dyn Plan>>> + 'a>;

/// The roster, rules and selection of fighters to use where the user has chosen none.
pub struct FieldDefaults {
    pub roster_kind: RosterKind,
    pub roster: Option<String>,
    pub rules: Option<Source>,
    pub turnout: Turnout,
    /// Whether plain names fight by luck, and a sample stands in for an import that does not suit the default rules.
    pub needs_no_set_up: bool,
}

/// Which of a roster's fighters take part by default.
pub enum Turnout {
    SomeDrawn,
    Everyone,
    /// Exactly these, regardless of what the user has selected.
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
