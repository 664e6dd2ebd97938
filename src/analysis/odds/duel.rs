//! How one duel between two fighters may end.

use std::sync::Arc;

use super::{OddsMethod, Sampling, TrialProgress};
use crate::error::Result;
use crate::model::statistics::Estimate;
use crate::model::{FightLengths, Seat, Tally};
use crate::rng::{Dice, Key, Purpose};
use crate::rules::{Cast, Referee, Ruling};

const USUAL_TRIALS: u64 = 100_000;

/// The chances of a win, a tie and a loss in one duel.
pub struct DuelOdds {
    pub pair: [Seat; 2],
    pub method: OddsMethod,
    /// Side a's results over all possible outcomes, or over the trials.
    pub tally: Tally,
    /// The lengths of the trials' fights.
    pub lengths: FightLengths,
}

impl DuelOdds {
    pub fn of(
        cast: &Arc<Cast>,
        pair: [Seat; 2],
        sampling: Sampling,
        progress: TrialProgress,
    ) -> Result<Self> {
        let trials = sampling.trials.unwrap_or(USUAL_TRIALS);
        let mut referee = Referee::new(cast.clone(), trials);
        let mut odds = Self {
            pair,
            method: OddsMethod::MonteCarlo,
            tally: Tally::default(),
            lengths: FightLengths::default(),
        };
        if is_exact(&referee, pair) && !sampling.is_forced {
            return Ok(Self {
                method: OddsMethod::Exact,
                tally: referee.outcomes(pair)?,
                ..odds
            });
        }
        for first in (0..trials).step_by(referee.block()) {
            let pairs = vec![pair; referee.block().min((trials - first) as usize)];
            let key = |at: usize| Key::of_duel(sampling.seed, first + at as u64, 0);
            let roll_luck = |at: usize, most| {
                Referee::roll(
                    &mut Dice::new(sampling.seed, Purpose::Luck, first + at as u64),
                    most,
                )
            };
            referee.duels(&pairs, key, roll_luck, |duel, fight| {
                odds.tally += duel.tallies().0;
                fight
                    .into_iter()
                    .for_each(|fight| odds.lengths.count(&fight));
            })?;
            progress(pairs.len() as u64, trials)?;
        }
        Ok(odds)
    }

    /// The chances of a win for side a, a tie and a loss.
    pub fn chances(&self) -> [Estimate; 3] {
        let Tally { wins, losses, ties } = self.tally;
        [wins, ties, losses].map(|count| match self.method {
            OddsMethod::Exact => Estimate::exact(count as f64 / self.tally.duels() as f64),
            OddsMethod::MonteCarlo => Estimate::wilson(count as f64, self.tally.duels()),
        })
    }
}

/// Whether the chances of a duel can be worked out.
fn is_exact(referee: &Referee, [a, b]: [Seat; 2]) -> bool {
    let cast = referee.cast();
    cast.rules.has_exact_chances()
        || referee.ruling(cast.class(a), cast.class(b)) != Ruling::Formulas
}
