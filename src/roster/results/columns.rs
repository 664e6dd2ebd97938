//! Which column of a results file holds what.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::words::{excerpt, fold, same_name};
use crate::model::{Named, named_enum};
use crate::roster::titles::{is_called, squash};

named_enum! {
    Field {
        Match = "match",
        A = "a",
        B = "b",
        AScore = "a_score",
        BScore = "b_score",
        Score = "score",
        Result = "result",
        Winner = "winner",
        Loser = "loser",
        WinnerScore = "winner_score",
        LoserScore = "loser_score",
        Status = "status",
    }
}

impl Field {
    /// Squashed, the best first.
    fn titles(self) -> &'static str {
        match self {
            Self::Match => "match matchno matchnumber",
            Self::A => {
                "a aname hometeam home player1 playera team1 teama fighter1 fightera p1 white"
            }
            Self::B => {
                "b bname awayteam away visitor player2 playerb team2 teamb fighter2 fighterb p2 black"
            }
            Self::AScore => {
                "ascore scorea homescore homegoals score1 player1score team1score p1score"
            }
            Self::BScore => {
                "bscore scoreb awayscore awaygoals score2 player2score team2score p2score"
            }
            Self::Score => "score",
            Self::Result => "result outcome",
            Self::Winner => "winner winnername",
            Self::Loser => "loser losername",
            Self::WinnerScore => "winnerscore",
            Self::LoserScore => "loserscore",
            Self::Status => "status",
        }
    }
}

pub struct Columns {
    pub titles: Vec<String>,
    /// By field.
    positions: Vec<Option<usize>>,
}

/// The first of these rows whose titles say who played and how it ended, with the row after it.
pub fn find(headers: Vec<(Vec<String>, usize)>, maps: &[Override]) -> Result<(Columns, usize)> {
    let names = || Field::ALL.iter().map(|field| field.name());
    if let Some(map) = maps
        .iter()
        .find(|map| Field::from_name(&fold(&map.key)).is_none())
    {
        return Err(
            Error::usage(format!("--map: a result has no field `{}`", map.key))
                .suggest(&map.key, names()),
        );
    }
    let widest = headers.iter().rev().max_by_key(|(titles, _)| titles.len());
    let seen = widest.map(|(titles, _)| {
        format!(
            "its columns are {}",
            titles
                .iter()
                .take(30)
                .map(|title| excerpt(title))
                .join(", ")
        )
    });
    let mut candidates = headers
        .into_iter()
        .filter_map(|(titles, next)| Some((Columns::new(titles, maps)?, next)));
    let (columns, next) = candidates.find(|(columns, _)| columns.suffice()).ok_or_else(|| {
        Error::failed("no row of titles says who played and how it ended")
            .details(seen)
            .hint("a results file has `a` and `b` or `match`, with `a_score` and `b_score` or `result`; or `winner` and `loser`")
            .hint("--map names a column for a field, as in --map a=Red") })?;
    Ok((columns.check_titles(maps)?, next))
}

impl Columns {
    /// `None` unless every column that `maps` names is there.
    fn new(titles: Vec<String>, maps: &[Override]) -> Option<Self> {
        let mapped = |map: &Override| {
            let by_number = map
                .value
                .parse::<usize>()
                .ok()
                .filter(|number| (1..=titles.len()).contains(number));
            titles
                .iter()
                .position(|title| is_called(title, &map.value))
                .or(by_number.map(|number| number - 1))
        };
        let taken: Vec<usize> = maps.iter().map(mapped).collect::<Option<_>>()?;
        let scores = titles
            .iter()
            .positions(|title| squash(title) == "score")
            .filter(|column| !taken.contains(column));
        let scores: Option<[usize; 2]> = scores.collect_array();
        let position = |field: &Field| {
            let called = |word| titles.iter().position(|title| squash(title) == word);
            match (
                maps.iter()
                    .position(|map| same_name(&map.key, field.name())),
                field,
                scores,
            ) {
                (Some(at), ..) => Some(taken[at]),
                (None, Field::AScore, Some([first, _])) => Some(first),
                (None, Field::BScore, Some([_, second])) => Some(second),
                (None, Field::Score, Some(_)) => None,
                _ => field
                    .titles()
                    .split(' ')
                    .filter_map(called)
                    .find(|column| !taken.contains(column)),
            }
        };
        Some(Self {
            positions: Field::ALL.iter().map(position).collect(),
            titles,
        })
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.positions[field as usize]
    }

    pub fn has(&self, fields: &[Field]) -> bool {
        fields.iter().all(|field| self.position(*field).is_some())
    }

    fn suffice(&self) -> bool {
        use Field::*;
        let says_who = self.has(&[A, B]) || self.has(&[Match]);
        let says_how = self.has(&[AScore, BScore])
            || [Score, Result, Winner]
                .iter()
                .any(|field| self.has(&[*field]));
        says_who && says_how || self.has(&[Winner, Loser])
    }

    /// Of two columns with one title, nothing says which is meant.
    fn check_titles(self, maps: &[Override]) -> Result<Self> {
        let is_mapped = |field: &&Field| maps.iter().any(|map| same_name(&map.key, field.name()));
        for (field, column) in Field::ALL
            .iter()
            .filter(|field| !is_mapped(field))
            .filter_map(|field| Some((field, self.position(*field)?)))
        {
            let is_twin = |other: &usize| {
                !self.positions.contains(&Some(*other))
                    && squash(&self.titles[*other]) == squash(&self.titles[column])
            };
            if let Some(twin) = (0..self.titles.len()).find(is_twin) {
                return Err(Error::failed(format!(
                    "columns {} and {} could both be `{field}`",
                    column + 1,
                    twin + 1
                ))
                .hint(format!(
                    "choose one by its number, as in --map {field}={}",
                    column + 1
                )));
            }
        }
        Ok(self)
    }
}
