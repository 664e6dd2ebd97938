//! The score of a match.

use std::cmp::Ordering;
use std::fmt::{self, Display};

use itertools::Itertools;

use super::{Cell, Side};

/// What two sides scored, in whole and half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub wholes: [u32; 2],
    pub has_halves: [bool; 2],
}

/// A score with the sets that it counts, or with the shoot-out that followed it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FullScore {
    pub total: Score,
    pub sets: Box<[[u32; 2]]>,
    pub shootout: Option<[u32; 2]>,
}

impl Score {
    /// A drawn game of chess.
    pub const HALF_EACH: Self = Self {
        wholes: [0; 2],
        has_halves: [true; 2],
    };

    pub fn from_halves([a, b]: [u64; 2]) -> Option<Self> {
        Some(Self {
            wholes: [(a / 2).try_into().ok()?, (b / 2).try_into().ok()?],
            has_halves: [a % 2 == 1, b % 2 == 1],
        })
    }

    pub fn in_halves(self) -> [u64; 2] {
        [0, 1].map(|side| 2 * u64::from(self.wholes[side]) + u64::from(self.has_halves[side]))
    }

    /// The side with the higher number, unless they are level.
    pub fn leader(self) -> Option<Side> {
        let [a, b] = self.in_halves();
        match a.cmp(&b) {
            Ordering::Greater => Some(Side::A),
            Ordering::Less => Some(Side::B),
            Ordering::Equal => None,
        }
    }

    /// Whether it is 1-0, 0-1 or ½-½, which say no more than who won.
    pub fn is_of_one_game(self) -> bool {
        self.in_halves().iter().sum::<u64>() == 2
    }

    pub fn is_level(self) -> bool {
        self.leader().is_none()
    }

    pub fn swapped_if(mut self, is_swapped: bool) -> Self {
        if is_swapped {
            self.wholes.reverse();
            self.has_halves.reverse();
        }
        self
    }

    pub fn higher_first(self) -> Self {
        self.swapped_if(self.leader() == Some(Side::B))
    }

    /// One side's number: `2`, `½` or `2½`.
    pub fn of_side(self, side: usize) -> String {
        match (self.wholes[side], self.has_halves[side]) {
            (0, true) => "½".to_owned(),
            (whole, true) => format!("{whole}½"),
            (whole, false) => whole.to_string(),
        }
    }

    /// The cells `a_score b_score`.
    pub fn cells(score: Option<Self>) -> Vec<Cell> {
        let cell = |side: usize| score.map(|score| halves_cell(score.in_halves()[side] as i64));
        vec![cell(0).into(), cell(1).into()]
    }
}

/// A number of halves as a cell, which is an integer where it can be.
pub fn halves_cell(halves: i64) -> Cell {
    match halves % 2 {
        0 => Cell::Integer(halves / 2),
        _ => Cell::Real(halves as f64 / 2.0),
    }
}

impl From<[u32; 2]> for Score {
    fn from(wholes: [u32; 2]) -> Self {
        Self {
            wholes,
            has_halves: [false; 2],
        }
    }
}

impl Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.of_side(0), self.of_side(1))
    }
}

impl FullScore {
    pub fn of_sets(sets: Vec<[u32; 2]>) -> Self {
        let won_by = |side| sets.iter().filter(|set| set[side] > set[1 - side]).count() as u32;
        Self {
            total: [won_by(0), won_by(1)].into(),
            sets: sets.into(),
            shootout: None,
        }
    }

    /// The side that has the higher total, or else has won the shoot-out.
    pub fn winner(&self) -> Option<Side> {
        let by_shootout = || Score::from(self.shootout?).leader();
        self.total.leader().or_else(by_shootout)
    }

    pub fn swapped_if(mut self, is_swapped: bool) -> Self {
        if is_swapped {
            self.total = self.total.swapped_if(true);
            let pairs = self.sets.iter_mut().chain(&mut self.shootout);
            pairs.for_each(|pair| pair.reverse());
        }
        self
    }

    /// Turned round if need be, so that this side is not the loser.
    pub fn won_by(self, side: Side) -> Self {
        let is_turned = self.winner().is_some_and(|winner| winner != side);
        self.swapped_if(is_turned)
    }

    /// Its sets or its shoot-out, if it has any: `11-9, 9-11, 11-5`.
    pub fn detail(&self) -> Option<String> {
        let pairs = self.sets.iter().chain(&self.shootout);
        let text = pairs.map(|[a, b]| format!("{a}-{b}")).join(", ");
        (!text.is_empty()).then_some(text)
    }

    /// Whether a match of at most so many games can end like this. A tied game is half a point for each.
    pub fn ends_best_of(&self, games: u32) -> bool {
        let ([high, low], games) = (self.total.higher_first().in_halves(), u64::from(games));
        let is_just_won = high > games && high <= games + 2;
        let is_played_out = high == games && low == games;
        // Play stops once the match is won, so the last set is the winner's.
        let last_set = self.sets.last().map(|set| Score::from(*set).leader());
        (is_just_won || is_played_out)
            && (high + low).is_multiple_of(2)
            && high + low <= 2 * games
            && last_set.is_none_or(|winner| winner == self.total.leader())
    }
}

impl<T: Into<Score>> From<T> for FullScore {
    fn from(total: T) -> Self {
        Self {
            total: total.into(),
            ..Self::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_ends_a_match_only_if_some_games_lead_to_it() {
        for games in [3u64, 5, 7] {
            // In halves. Play goes on until one side has more than half of all points, or no game is left.
            let (mut open, mut endings) = (vec![[0, 0]], Vec::new());
            while let Some([a, b]) = open.pop() {
                match a.max(b) > games || a + b == 2 * games {
                    true => endings.push([a, b]),
                    false => open.extend([[a + 2, b], [a + 1, b + 1], [a, b + 2]]),
                }
            }
            for (a, b) in (0..20).cartesian_product(0..20) {
                let score = FullScore::from(Score::from_halves([a, b]).unwrap());
                let expected = endings.contains(&[a, b]);
                assert_eq!(score.ends_best_of(games as u32), expected, "{score:?}");
            }
        }
        let ends = |text: &str| text.parse::<FullScore>().unwrap().ends_best_of(3);
        assert!(ends("11-9,9-11,11-5") && !ends("11-9,11-9,9-11") && !ends("11-9,9-11"));
    }
}
