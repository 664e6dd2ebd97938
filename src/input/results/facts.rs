//! What the cells of one row state of its result, and the one claim that they come to. They all have to agree.

use itertools::Itertools;

use crate::message::Message;
use crate::model::{Claim, FighterRef, FullScore, Side, Winner};

/// What a cell says of who won.
#[derive(PartialEq)]
pub enum StatedResult {
    Won(Winner),
    /// In a forfeit, this means that neither side came.
    Tie,
}

/// What the cells of a row have said so far.
#[derive(Default)]
pub struct RowFacts {
    pub scores: Vec<FullScore>,
    pub verdicts: Vec<StatedResult>,
    pub is_forfeit: bool,
    /// A forfeit that somebody has won.
    pub is_walkover: bool,
    pub is_called_off: bool,
    /// A retirement or a shoot-out, whose score does not say who won.
    pub needs_winner: bool,
}

impl RowFacts {
    pub fn is_empty(&self) -> bool {
        self.scores.is_empty() && self.verdicts.is_empty() && !self.is_forfeit && !self.needs_winner
    }

    /// Marks a forfeit. An awarded score also says who came, unless it is level.
    pub fn forfeit(&mut self) {
        self.is_forfeit = true;
        self.scores.retain(|score| !score.total.is_level());
        self.verdicts.extend(self.scores.iter().map(stated_by));
    }

    pub fn disagree(&self) -> bool {
        let is_level = self.scores.iter().all(|score| score.total.is_level());
        let mut totals = self.scores.iter().map(|score| score.total);
        self.verdicts.contains(&StatedResult::Tie) && !is_level
            || !totals.all_equal()
            || !self.verdicts.iter().all_equal()
    }

    pub fn claim(mut self, sides: Option<&[FighterRef; 2]>) -> Result<Claim, Message> {
        if self.disagree() {
            return Err("its cells disagree about the result".into());
        }
        let winner = match self.verdicts.pop() {
            Some(StatedResult::Won(winner)) => Some(winner),
            Some(StatedResult::Tie) | None => None,
        };
        let score = self
            .scores
            .into_iter()
            .max_by_key(|score| score.detail().is_some());
        if self.needs_winner
            && winner.is_none()
            && score.as_ref().and_then(FullScore::winner).is_none()
        {
            return Err("it ended in a retirement or a shoot-out, but does not say who won; add a column `winner`".into());
        }
        let absent = match (self.is_forfeit, sides, winner) {
            (false, _, winner) => return Ok(Claim::Sides { score, winner }),
            (true, Some(both), Some(Winner::Side(Side::A))) => both[1..].to_vec(),
            (true, Some(both), Some(Winner::Side(Side::B))) => both[..1].to_vec(),
            (true, Some(both), None) => both.to_vec(),
            (true, None, Some(winner)) => return Ok(Claim::Walkover { winner, score }),
            (true, ..) => return Err("a forfeit needs the names of both fighters".into()),
        };
        Ok(Claim::Forfeit { absent, score })
    }
}

pub fn stated_by(score: &FullScore) -> StatedResult {
    let won = |side| StatedResult::Won(Winner::Side(side));
    score.winner().map_or(StatedResult::Tie, won)
}
