//! Randomness that is a pure function of seed, purpose and step.
//!
//! Only `next_u64` comes from `rand`, whose ranges and shuffles change between releases.

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use rustc_hash::FxHashMap;

use crate::model::Seed;

/// What a random draw is for. Each purpose has its own stream, so a changed rule shifts no other draw.
/// Stored battles depend on these numbers.
#[derive(Clone, Copy)]
pub enum Purpose {
    Cast = 1,
    Pairing = 2,
    Luck = 3,
    Coin = 4,
    Scatter = 5,
    Behaviour = 6,
    Heading = 7,
    Trial = 8,
    Seeding = 9,
    Throw = 10,
    Event = 11,
    Heredity = 12,
    Narration = 13,
}

impl Seed {
    /// The seed of one of many trials that are played from this one.
    pub fn of_trial(self, trial: u64) -> Self {
        Self(Dice::new(self, Purpose::Trial, trial).below(i64::MAX as u64) as i64)
    }
}

/// A ChaCha8 random stream, keyed by seed, purpose and step.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: Seed, purpose: Purpose, step: u64) -> Self {
        Self::for_subject(seed, purpose, step, 0)
    }

    /// A stream for one of several agents or species within a step.
    pub fn for_subject(seed: Seed, purpose: Purpose, step: u64, subject: u64) -> Self {
        let mut key = [0; 32];
        let words = [seed.0 as u64, purpose as u64, step, subject];
        for (bytes, word) in key.chunks_exact_mut(8).zip(words) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Uniform in `0..bound`, where `bound` is positive.
    pub fn below(&mut self, bound: u64) -> u64 {
        // The high half of the product is the draw. Rejecting a few low halves removes its bias.
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low) as u64 + 1) as i64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        Key(self.0.next_u64()).chance(probability)
    }

    /// `count` different numbers from `0..len`, in the order drawn.
    pub fn sample(&mut self, len: usize, count: usize) -> Vec<usize> {
        // A sparse Fisher-Yates shuffle: it stores only what it has moved, so a small draw from a large roster is cheap.
        let mut moved = FxHashMap::default();
        let draw = |drawn: usize| {
            let chosen = drawn + self.index(len - drawn);
            let displaced = moved.remove(&drawn).unwrap_or(drawn);
            if chosen == drawn {
                displaced
            } else {
                moved.insert(chosen, displaced).unwrap_or(chosen)
            }
        };
        (0..count).map(draw).collect()
    }
}

/// Counter-based randomness for the many throws of a fight: a SplitMix64 hash of where the throw happens.
/// No throw depends on any other, as it would in a stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Key(u64);

impl Key {
    pub const NONE: Self = Self(0);

    /// `step` and `game` tell the duels of a battle apart.
    pub fn of_duel(seed: Seed, step: u64, game: u64) -> Self {
        Self(seed.0 as u64)
            .with(Purpose::Throw as u64)
            .with(step)
            .with(game)
    }

    pub fn of_text(text: &str) -> Self {
        text.bytes()
            .fold(Self::default(), |key, byte| key.with(byte.into()))
    }

    #[inline(always)]
    pub fn with(self, part: u64) -> Self {
        let increment = part.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let state = self.0.wrapping_add(increment);
        let state = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ state >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(state ^ state >> 31)
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        self.with(other.0)
    }

    /// In `0..bound`. No number is likelier than another by more than `bound` in 2^64.
    #[inline(always)]
    pub fn below(self, bound: u64) -> u64 {
        ((u128::from(self.0) * u128::from(bound)) >> 64) as u64
    }

    #[inline(always)]
    pub fn chance(self, probability: f64) -> bool {
        ((self.0 >> 11) as f64) < probability * (1u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_ordered_sample_is_about_equally_likely() {
        let draw = |step| Dice::new(Seed(1), Purpose::Cast, step).sample(4, 3);
        let counts = (0..24_000).map(draw).counts();
        assert_eq!(counts.len(), 24);
        let is_even = counts.values().all(|count| (880..1120).contains(count));
        assert!(is_even, "{counts:?}");
    }
}
