//! Dry runs: tries rules on the pairs of a cast, and records nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Cast, Referee};
use crate::error::Result;
use crate::model::{Fight, FightLengths, Seat, Seed};
use crate::rng::Key;

const MOST_EXCHANGES: u64 = 50_000_000;
/// In formula nodes and dice, if every fight ran to its turn limit.
const MOST_WORK: u64 = 10_000_000_000;
/// Replaying a pair that seems harmless is slow, so at most this many are kept.
const MOST_SUSPECTS: usize = 1000;
/// With dice, a pair is harmless if so many turns hurt neither.
const TURNS_OF_PROOF: u32 = 1000;

/// The throws are those of a royale with this seed.
const SEED: Seed = Seed(1);

/// What a dry run of the rules over the pairs of a cast found.
#[derive(Default)]
pub struct DryRun {
    /// How many foes each fighter was tried against, if there are too many pairs to try all.
    pub foes_each: Option<usize>,
    pub lengths: FightLengths,
    /// The first pairs whose fight hurt neither fighter.
    suspects: Vec<[Seat; 2]>,
}

fn hurts_neither(fight: &Fight) -> bool {
    fight.healths == fight.full_healths
}

fn no_luck(_pair: usize, _most: i64) -> [i64; 2] {
    [0, 0]
}

impl DryRun {
    /// Fails with the first pair for which a formula has no result. `progress` is called once for each fighter.
    pub fn of(cast: &Arc<Cast>, progress: impl Fn()) -> Result<Self> {
        let (size, rules) = (cast.size(), &cast.rules);
        let turns = rules.max_duel_turns();
        let most_pairs = (MOST_EXCHANGES / turns).min(MOST_WORK / rules.max_duel_work());
        let foes_each = (cast.pairs() > most_pairs).then(|| (most_pairs as usize / size).max(1));
        let mut trial = Self {
            foes_each,
            ..Self::default()
        };
        let mut referee = Referee::new(cast.clone(), cast.pairs().min(most_pairs));
        let (mut block, mut tried) = (Vec::new(), 0);
        for a in Seat::all(size) {
            let foes = (a.index() + 1..size).take(foes_each.unwrap_or(size));
            block.extend(foes.map(|b| [a, Seat::from_index(b)]));
            if block.len() >= referee.block() || a.index() + 1 == size {
                let key = |at: usize| Key::of_duel(SEED, (tried + at + 1) as u64, 1);
                referee.duels(&block, key, no_luck, |duel, fight| {
                    if let Some(fight) = fight {
                        trial.note([duel.a, duel.b], &fight);
                    }
                })?;
                tried += block.len();
                block.clear();
            }
            progress();
        }
        Ok(trial)
    }

    fn note(&mut self, pair: [Seat; 2], fight: &Fight) {
        self.lengths.count(fight);
        if hurts_neither(fight) && self.suspects.len() < MOST_SUSPECTS {
            self.suspects.push(pair);
        }
    }

    /// The pairs who never hurt each other, and whether there may be more.
    pub fn harmless(&self, cast: &Arc<Cast>) -> Result<(Vec<[Seat; 2]>, bool)> {
        let again = match cast.rules.has_chance() {
            true => TURNS_OF_PROOF / cast.rules.max_turns(),
            false => 0,
        };
        let mut pairs = self.suspects.clone();
        let mut referee = Referee::new(cast.clone(), pairs.len() as u64 * u64::from(again));
        for game in 0..u64::from(again) {
            let key = |at: usize| Key::of_duel(SEED, at as u64, game + 2);
            referee.duels(&std::mem::take(&mut pairs), key, no_luck, |duel, fight| {
                pairs.extend(fight.filter(hurts_neither).map(|_| [duel.a, duel.b]));
            })?;
        }
        Ok((pairs, self.suspects.len() == MOST_SUSPECTS))
    }

    /// Two different fighters, for a sample.
    pub fn any_pair(cast: &Cast, key: Key) -> [Seat; 2] {
        let size = cast.size() as u64;
        let a = key.with(0).below(size);
        let b = (a + 1 + key.with(1).below(size - 1)) % size;
        [a, b].map(|index| Seat::from_index(index as usize))
    }

    /// Estimates the strikes of a duel from a sample. A duel that fails counts as none.
    pub fn strikes_per_duel(cast: &Arc<Cast>) -> u64 {
        const SAMPLE_WORK: u64 = 40_000_000;
        let sample = (SAMPLE_WORK / cast.rules.max_duel_work()).clamp(1, 200);
        let pair = |number| Self::any_pair(cast, Key::of_duel(SEED, number, 0));
        let mut turns = 0;
        let pairs = (0..sample).map(pair).collect_vec();
        let key = |at: usize| Key::of_duel(SEED, at as u64, 1);
        _ = Referee::new(cast.clone(), sample).duels(&pairs, key, no_luck, |_, fight| {
            turns += fight.map_or(0, |fight| u64::from(fight.turns));
        });
        (2 * turns).div_ceil(sample)
    }

    /// Estimates the time of so many duels on one core from a sample. Zero if it is sure to be seconds at most.
    pub fn duration(cast: &Arc<Cast>, duels: u64) -> Duration {
        const SAMPLE: Duration = Duration::from_millis(20);
        const SURELY_SHORT: u64 = 1_000_000_000;
        if duels.saturating_mul(cast.rules.max_duel_work()) <= SURELY_SHORT {
            return Duration::ZERO;
        }
        let mut referee = Referee::new(cast.clone(), duels);
        let (started, mut played) = (Instant::now(), 0);
        while started.elapsed() < SAMPLE {
            // Blocks grow gradually: a full one is faster for each duel, but may itself take long.
            let block = (4 * played as usize).clamp(1, referee.block());
            let key = |at: usize| Key::of_duel(Seed(0), played + at as u64, 0);
            let pairs = Vec::from_iter((0..block).map(|at| Self::any_pair(cast, key(at))));
            // An error is reported when the real job meets it.
            _ = referee.duels(&pairs, key, no_luck, |_, _| ());
            played += block as u64;
        }
        let seconds = started.elapsed().as_secs_f64() * duels as f64 / played.max(1) as f64;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}
