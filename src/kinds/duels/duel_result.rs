//! A duel as ratings see it, whatever the kind of its battle.

use chrono::NaiveDate;

use crate::error::Result;
use crate::model::{BattleId, Duel, Seat, Side};
use crate::store::Store;

#[derive(Clone, Copy)]
pub struct DuelResult {
    /// Its round, its combat or its match.
    pub step: u64,
    pub sides: [Seat; 2],
    pub winner: Option<Side>,
    pub is_entered: bool,
    /// If it has a day of its own, apart from its battle's.
    pub played_on: Option<NaiveDate>,
}

/// Shows each duel of a battle, in the order of their steps.
pub type ScanDuels = fn(&Store, BattleId, &mut dyn FnMut(DuelResult)) -> Result<()>;

impl DuelResult {
    pub fn simulated(step: u64, duel: &Duel) -> Self {
        Self {
            step,
            sides: [duel.a, duel.b],
            winner: duel.decision.map(|(side, _)| side),
            is_entered: false,
            played_on: None,
        }
    }
}
