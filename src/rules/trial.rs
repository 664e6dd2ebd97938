//! Tries rules on the pairs of a cast, and records nothing.

use std::sync::Arc;

use itertools::Itertools;

use super::{Cast, Referee};
use crate::error::Result;
use crate::model::{Fight, Lengths, Seat, Seed};
use crate::rng::Key;

/// Exchanges, or turns if every fight ran out of them.
const MOST_WORK: u64 = 50_000_000;
/// Looking closer at a pair is slow, so only so many are.
const MOST_SUSPECTS: usize = 1000;
/// With dice, a pair is harmless if so many turns hurt neither.
const TURNS_OF_PROOF: u32 = 1000;

/// The throws are those of a royale with this seed.
const SEED: Seed = Seed(1);

#[derive(Default)]
pub struct Trial {
    /// How many foes each fighter was tried against, if there are too many pairs to try all.
    pub foes_each: Option<usize>,
    pub lengths: Lengths,
    /// The first of the pairs whose fight hurt neither.
    suspects: Vec<[Seat; 2]>,
}

fn hurts_neither(fight: &Fight) -> bool {
    fight.healths == fight.full_healths
}

impl Trial {
    /// Fails with the first pair for which a formula has no result. `progress` is told of each fighter.
    pub fn of(cast: &Arc<Cast>, progress: impl Fn()) -> Result<Self> {
        let (size, rules) = (cast.size(), &cast.rules);
        let most_pairs = MOST_WORK
            / if rules.has_fights() {
                rules.max_turns().into()
            } else {
                1
            };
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
                referee.duels(
                    &block,
                    key,
                    |_, _| [0, 0],
                    |duel, fight| {
                        fight
                            .into_iter()
                            .for_each(|fight| trial.note([duel.a, duel.b], &fight));
                    },
                )?;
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
        let again = if cast.rules.has_chance() {
            TURNS_OF_PROOF / cast.rules.max_turns()
        } else {
            0
        };
        let mut pairs = self.suspects.clone();
        let mut referee = Referee::new(cast.clone(), pairs.len() as u64 * u64::from(again));
        for game in 0..u64::from(again) {
            let key = |at: usize| Key::of_duel(SEED, at as u64, game + 2);
            referee.duels(
                &std::mem::take(&mut pairs),
                key,
                |_, _| [0, 0],
                |duel, fight| {
                    pairs.extend(fight.filter(hurts_neither).map(|_| [duel.a, duel.b]));
                },
            )?;
        }
        Ok((pairs, self.suspects.len() == MOST_SUSPECTS))
    }

    /// Two different fighters, for a sample.
    pub fn any_pair(cast: &Cast, key: Key) -> [Seat; 2] {
        let size = cast.size() as u64;
        let a = key.with(0).below(size);
        [a, (a + 1 + key.with(1).below(size - 1)) % size]
            .map(|index| Seat::from_index(index as usize))
    }

    /// About how many strikes a duel has, from a few of them. One that fails counts for nothing.
    pub fn strikes_a_duel(cast: &Arc<Cast>) -> u64 {
        const SAMPLE: u64 = 200;
        let pair = |number| Self::any_pair(cast, Key::of_duel(SEED, number, 0));
        let mut turns = 0;
        let pairs = (0..SAMPLE).map(pair).collect_vec();
        let key = |at: usize| Key::of_duel(SEED, at as u64, 1);
        _ = Referee::new(cast.clone(), SAMPLE).duels(
            &pairs,
            key,
            |_, _| [0, 0],
            |_, fight| turns += fight.map_or(0, |fight| u64::from(fight.turns)),
        );
        (2 * turns).div_ceil(SAMPLE)
    }
}
