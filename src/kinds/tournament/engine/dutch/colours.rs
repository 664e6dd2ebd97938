//! Which colour a player should have next, and who of two gets theirs. Side a is White.

use std::cmp::Ordering;

use crate::model::Side;

/// The sides that a player has had in the games that it really played.
#[derive(Clone, Debug, Default)]
pub struct ColourHistory {
    sides: Vec<Side>,
    /// Games on side a, less those on side b.
    difference: i32,
}

/// The side that a player should have next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preference {
    pub side: Side,
    pub strength: Strength,
}

/// How much a preference counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    Mild,
    Strong,
    Absolute,
}

fn step(side: Side) -> i32 {
    side.of([1, -1])
}

impl ColourHistory {
    pub fn push(&mut self, side: Side) {
        self.sides.push(side);
        self.difference += step(side);
    }

    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    #[inline]
    pub fn preference(&self) -> Option<Preference> {
        let last = *self.sides.last()?;
        let rarer = if self.difference > 0 {
            Side::B
        } else {
            Side::A
        };
        let (side, strength) = match self.difference.abs() {
            2.. => (rarer, Strength::Absolute),
            _ if self.would_be_the_third(last) => (last.other(), Strength::Absolute),
            1 => (rarer, Strength::Strong),
            _ => (last.other(), Strength::Mild),
        };
        Some(Preference { side, strength })
    }

    #[inline]
    pub fn absolute_preference(&self) -> Option<Side> {
        let preference = self.preference()?;
        (preference.strength == Strength::Absolute).then_some(preference.side)
    }

    /// Whether a game on this side would take the difference beyond two.
    pub fn would_be_lopsided(&self, side: Side) -> bool {
        (self.difference + step(side)).abs() > 2
    }

    /// Whether a game on this side would be the third there in a row.
    #[inline]
    pub fn would_be_the_third(&self, side: Side) -> bool {
        self.sides.ends_with(&[side, side])
    }

    /// Its side against a lower-ranked foe, by the first rule that decides. `None` if neither has played.
    pub fn side_against(&self, lower: &Self) -> Option<Side> {
        let (own, foes) = match (self.preference(), lower.preference()) {
            (Some(own), Some(foes)) if own.side == foes.side => (own, foes),
            (Some(own), _) => return Some(own.side),
            (None, foes) => return Some(foes?.side.other()),
        };
        let width = |history: &Self| {
            (own.strength == Strength::Absolute).then_some(history.difference.abs())
        };
        Some(
            match own
                .strength
                .cmp(&foes.strength)
                .then(width(self).cmp(&width(lower)))
            {
                Ordering::Greater => own.side,
                Ordering::Less => own.side.other(),
                Ordering::Equal => {
                    let mut games = self.sides.iter().rev().zip(lower.sides.iter().rev());
                    games
                        .find(|(own, foes)| own != foes)
                        .map_or(own.side, |(_, foes)| *foes)
                }
            },
        )
    }
}
