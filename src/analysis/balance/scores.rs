//! Plays every pair of a cast, on all cores, and records nothing.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::error::Result;
use crate::kinds::duels::groups::{By, Groups, WinRecord};
use crate::kinds::royale::rows::combat_offset;
use crate::model::{Seat, Seed, Side, Tally};
use crate::rng::Key;
use crate::rules::{Cast, Referee};

/// A callback that is told how many duels were just played. Its error stops the play.
pub type DuelProgress<'a> = &'a (dyn Fn(u64) -> Result<()> + Sync);

/// The settings for playing every pair. Each duel has its own dice, so threads cannot change a result.
#[derive(Clone, Copy)]
pub struct PlaySettings<'a> {
    pub trials: u32,
    pub seed: Seed,
    pub progress: DuelProgress<'a>,
}

/// The matrix of each fighter's wins and losses against each other.
pub struct Scores {
    pub size: usize,
    pub trials: u32,
    /// The wins and the losses, by fighter and then by foe.
    cells: Vec<[u32; 2]>,
}

impl Scores {
    pub fn of(cast: &Arc<Cast>, play: PlaySettings) -> Result<Self> {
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
    pub fn of_copies(cast: &Arc<Cast>, play: PlaySettings) -> Result<Self> {
        let size = cast.size() / 2;
        Self::fill(cast, size, play, |own| {
            (Seat::from_index(size + own), 0..size)
        })
    }

    /// `row` gives the seat that plays for a fighter, and its foes.
    fn fill(
        cast: &Arc<Cast>,
        size: usize,
        play: PlaySettings,
        row: impl Fn(usize) -> (Seat, Range<usize>) + Sync,
    ) -> Result<Self> {
        let referee = Referee::new(cast.clone(), cast.pairs() * u64::from(play.trials));
        let mut cells = vec![[0; 2]; size * size];
        let rows = cells.par_chunks_mut(size).enumerate();
        let played = rows.map_init(
            || referee.clone(),
            |referee, (own, cells)| {
                let (seat, foes) = row(own);
                let foes = foes.filter(|foe| *foe != own);
                play_row(referee, own, seat, foes, play, cells)
            },
        );
        // Collected in order, so that the same error is always reported.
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

    /// Wins less losses, which is 0 for a fighter against itself.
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

    #[inline]
    pub fn record(&self, own: usize, foe: usize) -> WinRecord {
        let (tally, trials) = (self.tally(own, foe), f64::from(self.trials));
        let variance = match self.trials {
            // One duel gives no estimate of variance, so take the largest possible.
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
        let foes = (0..self.size).filter(|foe| *foe != own);
        foes.map(|foe| self.record(own, foe)).sum()
    }

    /// Each group against everyone outside it.
    pub fn of_groups(&self, groups: &Groups) -> Vec<WinRecord> {
        let record = |members: &Vec<usize>| {
            let mut is_foe = vec![true; self.size];
            members.iter().for_each(|&member| is_foe[member] = false);
            self.between(
                members,
                &(0..self.size).filter(|&foe| is_foe[foe]).collect_vec(),
            )
        };
        groups.members.iter().map(record).collect()
    }

    /// By group, then by the foes' group. Empty if every fighter is a group.
    pub fn matchups(&self, groups: &Groups) -> Vec<Vec<WinRecord>> {
        let all = || groups.members.iter().filter(|_| groups.by != By::Each);
        let row = |own: &Vec<usize>| all().map(|foes| self.between(own, foes)).collect();
        all().map(row).collect()
    }

    fn between(&self, members: &[usize], foes: &[usize]) -> WinRecord {
        let pairs = members.iter().cartesian_product(foes);
        let pairs = pairs.filter(|(own, foe)| own != foe);
        pairs.map(|(&own, &foe)| self.record(own, foe)).sum()
    }
}

/// As in a royale, the earlier of two is side a, and the first trial has that royale's dice.
fn play_row(
    referee: &mut Referee,
    own: usize,
    seat: Seat,
    foes: impl Iterator<Item = usize>,
    play: PlaySettings,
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
        let luck = |at: usize, most| Referee::luck_from_key(key(block[at]), most);
        let pairs = block.iter().map(pair).collect_vec();
        let key_at = |at: usize| key(block[at]);
        referee.duels(&pairs, key_at, luck, |duel, _| {
            let (foe, side) = match duel.a == seat {
                true => (duel.b, Side::A),
                false => (duel.a, Side::B),
            };
            if let Some((winner, _)) = duel.decision {
                cells[foe.index()][usize::from(winner != side)] += 1;
            }
        })?;
    }
}
