//! The result of a match as a person gives it, before it is checked against a tournament.

use chrono::NaiveDate;

use super::{FighterRef, FullScore, MatchId, ScoreRemark, Seat, Side, WrittenScore, named_enum};

/// An unchecked result, with what identifies its match.
#[derive(Clone, Debug, PartialEq)]
pub struct ReportedResult {
    pub number: Option<MatchRef>,
    /// If `None`, the sides are those of the match.
    pub sides: Option<[FighterRef; 2]>,
    pub claim: Claim,
    pub played_on: Option<NaiveDate>,
}

/// An unchecked result from a form, which knows the seats that its match had when the form was drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct SeatedResult {
    pub id: MatchId,
    /// Sides a and b, as the score and the ending mean them.
    pub seats: [Seat; 2],
    pub score: Option<FullScore>,
    /// By default as the score has it.
    pub ending: Option<MatchEnding>,
    /// The step of the result that it corrects. It takes the place of no other.
    pub replaces: Option<u64>,
}

named_enum! {
    /// How a match ended, in terms of its sides.
    MatchEnding {
        AWins = "a-wins", BWins = "b-wins", Tie = "tie",
        AForfeits = "a-forfeits", BForfeits = "b-forfeits", BothForfeit = "both-forfeit",
    }
}

/// A match as a user names one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatchRef {
    Number(MatchId),
    /// Of this round, or else of the round in play.
    Board {
        board: u32,
        round: Option<u32>,
    },
}

/// The day on which a match is to be played, with what identifies that match.
#[derive(Clone, Debug, PartialEq)]
pub struct ScheduledMatch {
    pub number: Option<MatchRef>,
    pub sides: Option<[FighterRef; 2]>,
    pub day: NaiveDate,
}

/// What a reported result says of how its match ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// The winner has the higher score, whichever way round it is written.
    Win {
        winner: FighterRef,
        score: Option<FullScore>,
    },
    /// Side a's score comes first. With no winner and no higher score, it is a tie.
    Sides {
        score: Option<FullScore>,
        winner: Option<Winner>,
    },
    /// A forfeit that is told by who came.
    Walkover {
        winner: Winner,
        score: Option<FullScore>,
    },
    /// If a score was awarded, the side that came has the higher number.
    Forfeit {
        absent: Vec<FighterRef>,
        score: Option<FullScore>,
    },
}

/// A winner, given by side or by name.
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

    /// What a score says by itself, or with the winner who is named beside it.
    pub fn of_score(
        WrittenScore { score, remark }: WrittenScore,
        named: Option<FighterRef>,
    ) -> Result<Self, &'static str> {
        let ahead = score.as_ref().and_then(FullScore::winner).map(Winner::Side);
        match (remark, named) {
            (Some(ScoreRemark::Walkover), named) => {
                let winner = named.map(Winner::Named).or(ahead);
                Ok(Self::Walkover {
                    winner: winner.ok_or("a walkover needs its winner")?,
                    score,
                })
            }
            (_, Some(winner)) => Ok(Self::Win { winner, score }),
            (None, None) => Ok(Self::Sides {
                score,
                winner: None,
            }),
            (Some(_), None) => Err("that score does not say who won"),
        }
    }

    pub fn score(&self) -> Option<&FullScore> {
        let (Self::Win { score, .. }
        | Self::Sides { score, .. }
        | Self::Walkover { score, .. }
        | Self::Forfeit { score, .. }) = self;
        score.as_ref()
    }

    pub fn is_forfeit(&self) -> bool {
        matches!(self, Self::Walkover { .. } | Self::Forfeit { .. })
    }

    /// The fighters whom the claim names.
    pub fn fighters(&self) -> &[FighterRef] {
        match self {
            Self::Win { winner, .. }
            | Self::Sides {
                winner: Some(Winner::Named(winner)),
                ..
            }
            | Self::Walkover {
                winner: Winner::Named(winner),
                ..
            } => std::slice::from_ref(winner),
            Self::Sides { .. } | Self::Walkover { .. } => &[],
            Self::Forfeit { absent, .. } => absent,
        }
    }
}
