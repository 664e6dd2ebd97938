//! A duel as ratings see it, whatever the kind of its battle.

use chrono::NaiveDate;

use crate::error::Result;
use crate::model::{BattleId, Duel, Seat, Side};
use crate::store::Store;

/// Who met and who won in one duel, which is all that ratings need.
#[derive(Clone, Copy)]
pub struct DuelResult {
    /// Of the round, the combat or the match.
    pub number: u64,
    /// The step that decided it. Matches are not decided in the order of their numbers, and not by every step.
    pub step: u64,
    pub sides: [Seat; 2],
    pub winner: Option<Side>,
    pub is_entered: bool,
    /// The duel's own date, if it has one apart from its battle's.
    pub played_on: Option<NaiveDate>,
}

/// A function that passes each duel of a battle to a callback, in the order of their numbers.
pub type ScanDuels = fn(&Store, BattleId, &mut dyn FnMut(DuelResult)) -> Result<()>;

impl DuelResult {
    pub fn simulated(step: u64, duel: &Duel) -> Self {
        Self {
            number: step,
            step,
            sides: [duel.a, duel.b],
            winner: duel.decision.map(|(side, _)| side),
            is_entered: false,
            played_on: None,
        }
    }
}
