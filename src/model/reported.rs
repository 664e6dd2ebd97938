//! The result of a match as a person gives it, before it is held against a tournament.

use chrono::NaiveDate;
use itertools::Itertools;

use super::{FighterRef, MatchId, Side};

#[derive(Clone, Debug, PartialEq)]
pub struct ReportedResult {
    pub number: Option<MatchId>,
    /// Without them, the sides are those of the match.
    pub sides: Option<[FighterRef; 2]>,
    pub claim: Claim,
    pub played_on: Option<NaiveDate>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// The winner has the higher score, whichever way round it is written.
    Win {
        winner: FighterRef,
        score: Option<[u32; 2]>,
    },
    /// Side a's score comes first. With no winner and no higher score, it is a tie.
    Sides {
        score: Option<[u32; 2]>,
        winner: Option<Winner>,
    },
    /// Whoever came has the higher of an awarded score.
    Forfeit {
        absent: Vec<FighterRef>,
        score: Option<[u32; 2]>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Winner {
    Side(Side),
    Named(FighterRef),
}

/// What the order of the two names in a file's rows means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SideOrder {
    /// Home and away, or White and Black.
    Fixed,
    /// Side a and side b, which people may or may not keep to.
    Usual,
    /// Nothing: a winner and a loser, or a fighter and its opponent.
    Free,
}

impl Claim {
    pub const TIE: Self = Self::Sides {
        score: None,
        winner: None,
    };

    pub fn has_score(&self) -> bool {
        let (Self::Win { score, .. } | Self::Sides { score, .. } | Self::Forfeit { score, .. }) =
            self;
        score.is_some()
    }

    /// Those whom it names.
    pub fn fighters(&self) -> &[FighterRef] {
        match self {
            Self::Win { winner, .. }
            | Self::Sides {
                winner: Some(Winner::Named(winner)),
                ..
            } => std::slice::from_ref(winner),
            Self::Sides { .. } => &[],
            Self::Forfeit { absent, .. } => absent,
        }
    }
}

/// `2-1`, `2:1` or `2–1`.
pub fn parse_score(text: &str) -> Result<[u32; 2], &'static str> {
    let numbers = text.split(['-', '–', ':']);
    match numbers.map(|it| it.trim().parse().ok()).collect_array() {
        Some([Some(a), Some(b)]) => Ok([a, b]),
        _ => Err("a score is two whole numbers from 0, as in 2-1"),
    }
}
