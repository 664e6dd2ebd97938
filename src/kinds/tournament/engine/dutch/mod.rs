//! Pairs a round of a Swiss by FIDE's Dutch system (Handbook C.04.3). `docs/swiss.md` explains the method.

mod bracket;
mod colours;
mod costs;
mod criteria;
mod order;
#[cfg(test)]
mod tests;
mod thinning;
mod transposition;
mod wide;

use std::cmp::Reverse;

use self::bracket::{Horizon, ScoreBracket};
pub use self::colours::{ColourHistory, Preference, Strength};
use crate::model::Side;

/// What the Dutch system knows of a player.
#[derive(Clone, Debug, Default)]
pub struct DutchPlayer {
    pub points: i64,
    /// Its place among the seeds of those who have been paired, from 1.
    pub number: usize,
    pub colours: ColourHistory,
    /// In the last round, and in the one before.
    pub floats: [Option<Float>; 2],
    /// False after a bye, or a win's points without playing (C2).
    pub may_have_bye: bool,
    pub unplayed_rounds: usize,
    pub is_top_scorer: bool,
}

/// A round in which a player met a foe with other points, or got points without playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    Down,
    Up,
}

/// The players of a round. They are named by their rank, which is their index.
pub struct DutchField {
    /// By points, the most first, and then by seed.
    pub players: Vec<DutchPlayer>,
    /// By the upper rank and then the lower: whether two have played, or are to be kept apart (C1).
    pub is_barred: Vec<Vec<bool>>,
    /// The top seed's side in round 1.
    pub first_side: Side,
}

/// The ranks of side a and side b on each board, and that of the bye.
#[derive(Debug, PartialEq, Eq)]
pub struct DutchPairing {
    pub boards: Vec<[usize; 2]>,
    pub bye: Option<usize>,
}

impl Float {
    /// That of a player who meets a foe with these points.
    pub fn between(points: i64, foes_points: i64) -> Option<Self> {
        (points != foes_points).then_some(if points > foes_points {
            Self::Down
        } else {
            Self::Up
        })
    }
}

impl DutchPlayer {
    /// Call this before the game's points are added. `foes_points` are those before it too.
    pub fn note_game(&mut self, side: Side, foes_points: i64) {
        self.colours.push(side);
        self.floats = [Float::between(self.points, foes_points), self.floats[0]];
    }

    /// For a bye, an absence or a forfeit.
    pub fn note_unplayed(&mut self, is_more_than_a_loss: bool, is_like_a_bye: bool) {
        self.floats = [is_more_than_a_loss.then_some(Float::Down), self.floats[0]];
        self.may_have_bye &= !is_like_a_bye;
        self.unplayed_rounds += 1;
    }
}

impl DutchField {
    /// `None` if the absolute criteria allow no pairing. `progress` is told how many players are paired.
    pub fn pair(&self, progress: &dyn Fn(usize)) -> Option<DutchPairing> {
        let bye_points = bracket::least_points_for_the_bye(self)?;
        let (mut pairs, mut movers, mut first) = (Vec::new(), Vec::new(), 0);
        while first < self.players.len() {
            let bracket = ScoreBracket::new(self, movers, first, bye_points);
            let mut horizons = [Horizon::Bracket, Horizon::NextGroup, Horizon::Field].into_iter();
            let candidate = horizons.find_map(|horizon| bracket.best_candidate(horizon))?;
            pairs.extend(candidate.pairs);
            (movers, first) = (candidate.floaters, bracket.residents.end);
            progress(2 * pairs.len());
        }
        Some(self.onto_boards(pairs, movers.pop()))
    }

    /// C1 and C3.
    pub fn may_meet(&self, upper: usize, lower: usize) -> bool {
        let [a, b] = [upper, lower].map(|rank| &self.players[rank]);
        let must_have = |player: &DutchPlayer| player.colours.absolute_preference();
        let colours_clash = must_have(a).is_some() && must_have(a) == must_have(b);
        !self.is_barred[upper][lower] && (!colours_clash || a.is_top_scorer || b.is_top_scorer)
    }

    /// The side of the upper of two who meet.
    pub fn side_of_upper(&self, upper: usize, lower: usize) -> Side {
        let by_number = match self.players[upper].number % 2 {
            1 => self.first_side,
            _ => self.first_side.other(),
        };
        let [upper, lower] = [upper, lower].map(|rank| &self.players[rank].colours);
        upper.side_against(lower).unwrap_or(by_number)
    }

    /// Boards go by the upper's points, then by the sum of both, and then by the upper's rank.
    pub fn onto_boards(&self, mut pairs: Vec<[usize; 2]>, bye: Option<usize>) -> DutchPairing {
        pairs.sort_by_key(|pair| (Reverse(pair.map(|rank| self.players[rank].points)), pair[0]));
        let board = |[upper, lower]: [usize; 2]| match self.side_of_upper(upper, lower) {
            Side::A => [upper, lower],
            Side::B => [lower, upper],
        };
        let boards = pairs.into_iter().map(board).collect();
        DutchPairing { boards, bye }
    }
}
