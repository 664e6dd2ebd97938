//! Picks the winner of an exchange from its two attacks and two guards.

use std::cmp::Ordering;

use crate::model::{Blows, Side, Tally, named_enum};

named_enum! {
    /// How attacks and guards decide a duel: by margin, by damage dealt, or by a fight of several turns.
    Verdict { Margin = "margin", Damage = "damage", Attrition = "attrition" }
}

impl Verdict {
    pub fn winner(self, blows: Blows) -> Option<Side> {
        let of_a = self.score(blows.a_attack - blows.b_guard);
        let of_b = self.score(blows.b_attack - blows.a_guard);
        match of_a.cmp(&of_b) {
            Ordering::Greater => Some(Side::A),
            Ordering::Less => Some(Side::B),
            Ordering::Equal => None,
        }
    }

    /// Side a's tally over every roll of luck in one exchange, when each attack gains `0..=luck`.
    pub fn outcomes(self, blows: Blows, luck: i64) -> Tally {
        let faces = luck + 1;
        let b_excess = blows.b_attack - blows.a_guard;
        let rolls_of_b_below = |score: i64| match self {
            Self::Damage | Self::Attrition if score <= 0 => 0,
            _ => (score - b_excess).clamp(0, faces) as u64,
        };
        let of_roll = |roll| {
            let score = self.score(blows.a_attack + roll - blows.b_guard);
            let (below, up_to) = (rolls_of_b_below(score), rolls_of_b_below(score + 1));
            Tally {
                wins: below,
                ties: up_to - below,
                losses: faces as u64 - up_to,
            }
        };
        (0..faces).map(of_roll).sum()
    }

    /// What an attack that exceeds the foe's guard by `excess` is worth.
    fn score(self, excess: i64) -> i64 {
        match self {
            Self::Margin => excess,
            Self::Damage | Self::Attrition => excess.max(0),
        }
    }
}
