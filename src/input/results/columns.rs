//! Which column of a results file holds what.

use itertools::{Itertools, chain};

use super::titles::SideWords;
use crate::model::{Bracketed, Named, SideOrder, named_enum};

named_enum! {
    /// A meaning that a column of a results file can have.
    ResultField {
        Match = "match", Date = "date", Time = "time", ScheduledOn = "scheduled_on",
        A = "a", B = "b",
        AScore = "a_score", BScore = "b_score", Score = "score", Result = "result",
        Winner = "winner", Loser = "loser", WinnerScore = "winner_score", LoserScore = "loser_score",
        AExtraTime = "a_extra_time", BExtraTime = "b_extra_time", ExtraTime = "extra_time",
        AShootout = "a_shootout", BShootout = "b_shootout", Shootout = "shootout",
        Tie = "tie", Played = "played", Status = "status",
    }
}

/// Where a score stands: in one cell, or in one for each side.
#[derive(Clone, Copy, PartialEq)]
pub enum ScoreCells {
    One(usize),
    Two([usize; 2]),
}

/// The fields of one score: those of its sides, and that of both together.
pub type ScoreFields = ([ResultField; 2], ResultField);

pub const FULL_TIME: ScoreFields = (
    [ResultField::AScore, ResultField::BScore],
    ResultField::Score,
);
pub const EXTRA_TIME: ScoreFields = (
    [ResultField::AExtraTime, ResultField::BExtraTime],
    ResultField::ExtraTime,
);
pub const SHOOTOUT: ScoreFields = (
    [ResultField::AShootout, ResultField::BShootout],
    ResultField::Shootout,
);

/// The header of a results file, the column of each field, and what holds for all its rows.
#[derive(Clone)]
pub struct ResultColumns {
    pub titles: Vec<String>,
    /// The column of each field, indexed by `ResultField`.
    positions: Vec<Option<usize>>,
    pub sets: Vec<ScoreCells>,
    /// The words by which the titles tell the sides apart, and whether side a has the second of them.
    pub side_words: Option<(SideWords, bool)>,
    /// Whether the user has said which is side a, or which is side b.
    pub are_sides_named: bool,
    /// The columns for a third fighter or a partner, which a match cannot have.
    pub extra_fighters: Vec<usize>,
    pub conventions: Conventions,
}

/// How a file writes its scores, which no single row can tell.
#[derive(Clone, Copy)]
pub struct Conventions {
    pub bracketed: Bracketed,
    /// Whether a score such as `3-1` starts with the away side's.
    pub is_away_first: bool,
    /// Whether it starts with the winner's.
    pub is_winner_first: bool,
    /// Whether extra time has only its own goals, which are to be added to a level score.
    pub adds_extra_time: bool,
    /// Whether a winner and a loser with level scores have tied, and had no shoot-out.
    pub is_level_a_tie: bool,
    /// Whether the 3 of `Ann (3)` is a rank or a count, and no part of the name.
    pub has_ranks: bool,
    /// Whether scores are written `3/1`, so that `1/2` is no half.
    pub has_slashes: bool,
    /// Whether the last set is a tie-break, which counts only after level sets.
    pub has_decider: bool,
}

impl ScoreCells {
    pub fn columns(&self) -> &[usize] {
        match self {
            Self::One(column) => std::slice::from_ref(column),
            Self::Two(columns) => columns,
        }
    }
}

impl ResultColumns {
    /// With no field yet.
    pub fn new(titles: Vec<String>) -> Self {
        Self {
            titles,
            positions: vec![None; ResultField::ALL.len()],
            sets: Vec::new(),
            side_words: None,
            are_sides_named: false,
            extra_fighters: Vec::new(),
            conventions: Conventions {
                bracketed: Bracketed::Shootout,
                is_away_first: false,
                is_winner_first: false,
                adds_extra_time: false,
                is_level_a_tie: false,
                has_ranks: false,
                has_slashes: false,
                has_decider: false,
            },
        }
    }

    pub fn position(&self, field: ResultField) -> Option<usize> {
        self.positions[field as usize]
    }

    pub fn set(&mut self, field: ResultField, column: Option<usize>) {
        self.positions[field as usize] = column;
    }

    pub fn has(&self, fields: &[ResultField]) -> bool {
        fields.iter().all(|field| self.position(*field).is_some())
    }

    pub fn title(&self, field: ResultField) -> Option<&str> {
        Some(&self.titles[self.position(field)?])
    }

    pub fn score_cells(&self, ([a, b], both): ScoreFields) -> Option<ScoreCells> {
        let two = self
            .position(a)
            .zip(self.position(b))
            .map(|pair| ScoreCells::Two(pair.into()));
        two.or(self.position(both).map(ScoreCells::One))
    }

    pub fn set_score_cells(&mut self, (sides, both): ScoreFields, cells: ScoreCells) {
        match cells {
            ScoreCells::One(column) => self.set(both, Some(column)),
            ScoreCells::Two(columns) => sides
                .into_iter()
                .zip(columns)
                .for_each(|(field, column)| self.set(field, Some(column))),
        }
    }

    /// Each column that is read, with what it is read as, in the order of the file.
    pub fn meanings(&self) -> Vec<(usize, String)> {
        let fields = ResultField::ALL
            .iter()
            .filter_map(|field| Some((self.position(*field)?, field.to_string())));
        let sets = self.sets.iter().zip(1..).flat_map(|(cells, number)| {
            cells
                .columns()
                .iter()
                .map(move |at| (*at, format!("set {number}")))
        });
        chain(fields, sets).sorted().collect()
    }

    pub fn is_unused(&self, column: usize) -> bool {
        !self.positions.contains(&Some(column))
            && self
                .sets
                .iter()
                .all(|cells| !cells.columns().contains(&column))
    }

    pub fn unused(&self) -> impl Iterator<Item = usize> {
        (0..self.titles.len()).filter(|at| self.is_unused(*at))
    }

    /// Whether there are only a winner and a loser, who then stand for side a and side b.
    pub fn is_by_winner(&self) -> bool {
        !self.has(&[ResultField::A, ResultField::B])
            && self.has(&[ResultField::Winner, ResultField::Loser])
    }

    pub fn sides(&self) -> [ResultField; 2] {
        match self.is_by_winner() {
            true => [ResultField::Winner, ResultField::Loser],
            false => [ResultField::A, ResultField::B],
        }
    }

    pub fn says_who(&self) -> bool {
        self.has(&self.sides()) || self.has(&[ResultField::Match])
    }

    pub fn has_scores(&self) -> bool {
        self.score_cells(FULL_TIME).is_some()
            || self.has(&[ResultField::WinnerScore, ResultField::LoserScore])
            || !self.sets.is_empty()
    }

    pub fn says_how(&self) -> bool {
        self.has_scores() || self.has(&[ResultField::Result]) || self.has(&[ResultField::Winner])
    }

    pub fn side_order(&self) -> SideOrder {
        match self.side_words {
            _ if !self.has(&[ResultField::A, ResultField::B]) => SideOrder::Free,
            Some((SideWords::Venue | SideWords::Colours, _)) => SideOrder::Fixed,
            Some((SideWords::Own, _)) => SideOrder::Free,
            _ => SideOrder::Usual,
        }
    }

    /// Whether rows list a fighter and its opponent, with the result from the first one's side.
    pub fn has_opponents(&self) -> bool {
        matches!(self.side_words, Some((SideWords::Own, _)))
    }
}
