//! A Swiss as FIDE's Tournament Report File (TRF) has it.

use chrono::NaiveDate;

use super::{Points, Side};

/// What a player's line says besides its name and its rounds: the attribute that holds it, and its first and last columns.
pub const TRF_FACTS: [(&str, [usize; 2]); 6] = [
    ("sex", [10, 10]),
    ("title", [11, 13]),
    ("rating", [49, 52]),
    ("federation", [54, 56]),
    ("fide_id", [58, 68]),
    ("birth_date", [70, 79]),
];

pub const TRF_NAME_LENGTH: usize = 33;

/// A tournament in a TRF. Players are named by their index, and points are in hundredths.
#[derive(Clone, Debug, Default)]
pub struct TrfEvent {
    pub title: String,
    /// In the order of their start numbers.
    pub players: Vec<TrfPlayer>,
    pub rounds: Option<u32>,
    /// By round.
    pub days: Vec<Option<NaiveDate>>,
    pub first_side: Option<Side>,
    pub points: Points,
    /// Whether the file says what they are.
    pub states_points: bool,
    pub avoided: Vec<[usize; 2]>,
}

/// One line `001` of a TRF.
#[derive(Clone, Debug, Default)]
pub struct TrfPlayer {
    pub line: u32,
    pub name: String,
    /// In the order of [`TRF_FACTS`].
    pub facts: [String; 6],
    /// As the line states them.
    pub points: Option<i64>,
    pub place: Option<u32>,
    /// It may have fewer than others, and more if it is to be absent.
    pub rounds: Vec<TrfRound>,
}

/// What a player did in one round of a TRF.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrfRound {
    /// It has no result while it is being played.
    Game {
        foe: usize,
        side: Side,
        result: Option<TrfResult>,
    },
    /// The one that the pairing gave.
    Bye,
    /// For the points of a win, a tie or nothing.
    Absent(TrfResult),
    Blank,
}

/// How a game went for one player.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TrfResult {
    Win,
    Tie,
    Loss,
    ForfeitWin,
    ForfeitLoss,
}

impl TrfPlayer {
    /// From 0.
    pub fn round(&self, index: usize) -> TrfRound {
        self.rounds.get(index).copied().unwrap_or(TrfRound::Blank)
    }
}

impl TrfRound {
    pub fn is_paired(self) -> bool {
        matches!(self, Self::Game { .. } | Self::Bye)
    }

    pub fn points(self, worth: Points) -> i64 {
        match self {
            Self::Bye => worth.bye,
            Self::Blank | Self::Game { result: None, .. } | Self::Absent(TrfResult::Loss) => 0,
            Self::Absent(result)
            | Self::Game {
                result: Some(result),
                ..
            } => match result {
                TrfResult::Win | TrfResult::ForfeitWin => worth.win,
                TrfResult::Tie => worth.tie,
                TrfResult::Loss => worth.loss,
                TrfResult::ForfeitLoss => 0,
            },
        }
    }
}

impl TrfEvent {
    /// The last round that has a game.
    pub fn rounds_paired(&self) -> usize {
        let is_a_game = |round: &TrfRound| matches!(round, TrfRound::Game { .. });
        let last = |player: &TrfPlayer| player.rounds.iter().rposition(is_a_game);
        self.players
            .iter()
            .filter_map(last)
            .max()
            .map_or(0, |last| last + 1)
    }
}
