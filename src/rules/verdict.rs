//! From four numbers to a winner.

use std::cmp::Ordering;

use crate::model::{Blows, Side, named_enum};

named_enum! {
    Verdict { Margin = "margin", Damage = "damage" }
}

impl Verdict {
    pub fn winner(self, blows: Blows) -> Option<Side> {
        match self
            .score(blows.a_attack - blows.b_guard)
            .cmp(&self.score(blows.b_attack - blows.a_guard))
        {
            Ordering::Greater => Some(Side::A),
            Ordering::Less => Some(Side::B),
            Ordering::Equal => None,
        }
    }

    /// The chance that `a` wins when each attack gains `0..=luck` and a tie goes to a fair coin.
    pub fn chance_of_a(self, blows: Blows, luck: i64) -> f64 {
        let faces = luck + 1;
        let b_excess = blows.b_attack - blows.a_guard;
        let rolls_of_b_below = |score: i64| match self {
            Self::Damage if score <= 0 => 0,
            _ => (score - b_excess).clamp(0, faces),
        };
        // A roll of b that scores less is counted in both terms, and one that ties in one.
        let half_wins: i64 = (0..faces)
            .map(|roll| self.score(blows.a_attack + roll - blows.b_guard))
            .map(|score| rolls_of_b_below(score) + rolls_of_b_below(score + 1))
            .sum();
        half_wins as f64 / (2 * faces * faces) as f64
    }

    /// What an attack that exceeds the foe's guard by `excess` is worth.
    fn score(self, excess: i64) -> i64 {
        match self {
            Self::Margin => excess,
            Self::Damage => excess.max(0),
        }
    }
}
