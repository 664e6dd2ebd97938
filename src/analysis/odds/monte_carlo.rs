//! Odds by playing many battles. Each trial has its own dice, so threads cannot change the answer.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::{RingQuestion, TrialProgress};
use crate::error::{Error, Result};
use crate::model::{Seat, Seed, Side};
use crate::rng::{Dice, Key, Purpose};
use crate::rules::Referee;

/// How many of the trials each seat of the cast wins.
pub fn sample(
    question: &RingQuestion,
    trials: u64,
    seed: Seed,
    progress: TrialProgress,
) -> Result<Vec<u64>> {
    const BLOCK: u64 = 64;
    let titles: Vec<AtomicU64> = (0..question.cast.size())
        .map(|_| AtomicU64::new(0))
        .collect();
    let next_block = AtomicU64::new(0);
    let duels = trials.saturating_mul(question.drawn as u64);
    let referee = Referee::new(question.cast.clone(), duels);
    // One task for each thread, so that the referee is copied no more than it must be.
    (0..rayon::current_num_threads())
        .into_par_iter()
        .try_for_each(|_| {
            let mut referee = referee.clone();
            loop {
                let first = next_block.fetch_add(BLOCK, Ordering::Relaxed);
                if first >= trials {
                    return Ok::<(), Error>(());
                }
                let end = trials.min(first + BLOCK);
                for trial in first..end {
                    let champion = play(question, &mut referee, seed, trial)?;
                    titles[champion.index()].fetch_add(1, Ordering::Relaxed);
                }
                progress(end - first, trials)?;
            }
        })?;
    Ok(titles.into_iter().map(AtomicU64::into_inner).collect())
}

/// In a ring every pair is equally likely to meet, so the order of the fighters need not be kept.
fn play(question: &RingQuestion, referee: &mut Referee, seed: Seed, trial: u64) -> Result<Seat> {
    let dice = &mut Dice::new(seed, Purpose::Trial, trial);
    let mut left = dice.sample(question.candidates.len(), question.drawn);
    while left.len() > 1 {
        let a = dice.index(left.len());
        let b = (a + 1 + dice.index(left.len() - 1)) % left.len();
        let (duel, _) = referee.duel(
            [a, b].map(|at| question.candidates[left[at]]),
            Key::of_duel(seed, trial, left.len() as u64),
            |most| Referee::roll(dice, most),
        )?;
        let a_wins = duel
            .decision
            .map_or_else(|| dice.below(2) == 0, |(side, _)| side == Side::A);
        left.swap_remove(if a_wins { b } else { a });
    }
    Ok(question.candidates[left[0]])
}
