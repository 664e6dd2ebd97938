//! Plays every pair of a cast, on all cores, and records nothing.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::error::Result;
use crate::kinds::royale::rows::combat_offset;
use crate::model::statistics::Estimate;
use crate::model::{Seat, Seed, Side, Tally};
use crate::rng::Key;
use crate::rules::{Cast, Referee};

/// Is told of duels as they are played. Its error stops them.
pub type DuelProgress<'a> = &'a (dyn Fn(u64) -> Result<()> + Sync);

/// How the pairs are played. Each duel has dice of its own, so threads cannot change a result.
#[derive(Clone, Copy)]
pub struct Play<'a> {
    pub trials: u32,
    pub seed: Seed,
    pub progress: DuelProgress<'a>,
}

/// How each fighter did against each other.
pub struct Scores {
    pub size: usize,
    pub trials: u32,
    /// The wins and the losses, by fighter and then by foe.
    cells: Vec<[u32; 2]>,
}

/// Some duels of a fighter or a group, and how much chance has to do with their sum.
#[derive(Clone, Copy, Default)]
pub struct WinRecord {
    pub tally: Tally,
    /// Of its points, as the trials of each pair show it.
    variance: f64,
}

impl Scores {
    pub fn of(cast: &Arc<Cast>, play: Play) -> Result<Self> {
        let size = cast.size();
        let mut scores = Self::fill(cast, size, play, |own| {
            (Seat::from_index(own), own + 1..size)
        })?;
        for [a, b] in (0..size).array_combinations() {
            let [wins, losses] = scores.cells[a * size + b];
            scores.cells[b * size + a] = [losses, wins];
        }
        Ok(scores)
    }

    /// The second half of the cast are changed copies of the first. Each meets the others of the first
    /// half, on the dice that its original would have.
    pub fn of_copies(cast: &Arc<Cast>, play: Play) -> Result<Self> {
        let size = cast.size() / 2;
        Self::fill(cast, size, play, |own| {
            (Seat::from_index(size + own), 0..size)
        })
    }

    /// `row` gives the seat that plays for a fighter, and its foes.
    fn fill(
        cast: &Arc<Cast>,
        size: usize,
        play: Play,
        row: impl Fn(usize) -> (Seat, Range<usize>) + Sync,
    ) -> Result<Self> {
        let referee = Referee::new(cast.clone(), cast.pairs() * u64::from(play.trials));
        let mut cells = vec![[0; 2]; size * size];
        let rows = cells.par_chunks_mut(size).enumerate();
        let played = rows.map_init(
            || referee.clone(),
            |referee, (own, cells)| {
                let (seat, foes) = row(own);
                play_row(
                    referee,
                    own,
                    seat,
                    foes.filter(|foe| *foe != own),
                    play,
                    cells,
                )
            },
        );
        // In order, so that the fault that is told is always the same.
        played
            .collect::<Vec<_>>()
            .into_iter()
            .collect::<Result<()>>()?;
        Ok(Self {
            size,
            trials: play.trials,
            cells,
        })
    }

    pub fn tally(&self, own: usize, foe: usize) -> Tally {
        let [wins, losses] = self.cells[own * self.size + foe].map(u64::from);
        Tally {
            wins,
            losses,
            ties: u64::from(self.trials) - wins - losses,
        }
    }

    /// Its wins less its losses. That is 0 against itself.
    pub fn lead(&self, own: usize, foe: usize) -> i32 {
        let [wins, losses] = self.cells[own * self.size + foe];
        wins as i32 - losses as i32
    }

    pub fn total_lead(&self, own: usize) -> i64 {
        (0..self.size)
            .map(|foe| i64::from(self.lead(own, foe)))
            .sum()
    }

    pub fn rate(&self, own: usize, foe: usize) -> f64 {
        0.5 + f64::from(self.lead(own, foe)) / f64::from(2 * self.trials)
    }

    pub fn record(&self, own: usize, foe: usize) -> WinRecord {
        let (tally, trials) = (self.tally(own, foe), f64::from(self.trials));
        let variance = match self.trials {
            // One duel shows no spread, so this is the most that it can have.
            1 => 0.25,
            _ => {
                let spread = (tally.wins + tally.losses) as f64
                    - f64::from(self.lead(own, foe)).powi(2) / trials;
                spread / 4.0 * trials / (trials - 1.0)
            }
        };
        WinRecord { tally, variance }
    }

    /// Against all the others.
    pub fn overall(&self, own: usize) -> WinRecord {
        let mut record = WinRecord::default();
        (0..self.size)
            .filter(|foe| *foe != own)
            .for_each(|foe| record.add(self.record(own, foe)));
        record
    }
}

/// As in a royale, the earlier of two is side a, and the first trial has that royale's dice.
fn play_row(
    referee: &mut Referee,
    own: usize,
    seat: Seat,
    foes: impl Iterator<Item = usize>,
    play: Play,
    cells: &mut [[u32; 2]],
) -> Result<()> {
    let size = cells.len();
    let mut duels = foes.flat_map(|foe| (1..=play.trials).map(move |trial| (foe, trial)));
    let key = |(foe, trial): (usize, u32)| {
        let combat = combat_offset(Seat::from_index(own.min(foe)), size) + own.max(foe) as i64 + 1;
        Key::of_duel(play.seed, combat as u64, trial.into())
    };
    let pair = |&(foe, _): &(usize, u32)| match Seat::from_index(foe) {
        later if own < foe => [seat, later],
        earlier => [earlier, seat],
    };
    loop {
        let block = duels.by_ref().take(referee.block()).collect_vec();
        if block.is_empty() {
            return Ok(());
        }
        (play.progress)(block.len() as u64)?;
        let luck = |at: usize, most| Referee::roll_by(key(block[at]), most);
        referee.duels(
            &block.iter().map(pair).collect_vec(),
            |at| key(block[at]),
            luck,
            |duel, _| {
                let (foe, side) = if duel.a == seat {
                    (duel.b, Side::A)
                } else {
                    (duel.a, Side::B)
                };
                if let Some((winner, _)) = duel.decision {
                    cells[foe.index()][usize::from(winner != side)] += 1;
                }
            },
        )?;
    }
}

impl WinRecord {
    pub fn add(&mut self, other: Self) {
        self.tally += other.tally;
        self.variance += other.variance;
    }

    pub fn rate(self) -> f64 {
        self.tally.win_rate().unwrap_or(0.5)
    }

    /// The standard error of the rate.
    pub fn error(self) -> f64 {
        self.variance.sqrt() / self.tally.duels().max(1) as f64
    }

    /// Wilson's interval, for as many coin flips as would leave the same doubt.
    pub fn estimate(self) -> Estimate {
        let (rate, duels) = (self.rate(), self.tally.duels().max(1));
        let flips = match self.variance > 0.0 && rate > 0.0 && rate < 1.0 {
            true => ((rate * (1.0 - rate) / self.error().powi(2)) as u64).max(1),
            false => duels,
        };
        Estimate {
            value: rate,
            ..Estimate::wilson(rate * flips as f64, flips)
        }
    }
}
