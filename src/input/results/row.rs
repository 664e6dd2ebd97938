//! Reads one row of a results file: who played, when, and whether it has a result.

use itertools::Itertools;

use super::columns::{ResultColumns, ResultField};
use super::dates::{DateReader, in_the_future, time_in};
use super::facts::StatedResult;
use super::outcome::fighter;
use crate::input::table::cells::{self, DecimalMark};
use crate::input::table::grid::Row;
use crate::message::{Message, Setting};
use crate::model::time::today;
use crate::model::words::{excerpt, fold};
use crate::model::{Claim, MatchId, MatchRef, ReportedResult, ScheduledMatch};

/// A match with such a status has no result, even if its scores are 0.
const CALLED_OFF: &str = "bye absent postponed ppd pst pp cancelled canceled canc suspended abandoned abd void noresult nr nc ncnc nocontest notplayed unplayed";
const TO_COME: &str =
    "scheduled timed notstarted ns upcoming pending fixture tbd tba live inplay inprogress paused";
const WALKOVER: &str = "walkover wo awarded awd";

/// Whether a status, or a cell in place of a result, is one of these words.
fn is_among(lists: &[&str], cell: &str) -> bool {
    let word = fold(&cell.replace(|c: char| !c.is_alphanumeric(), ""));
    let word = ["match", "game", "status"]
        .iter()
        .find_map(|start| word.strip_prefix(start))
        .unwrap_or(&word);
    lists.iter().any(|list| list.split(' ').contains(word))
}

pub(super) fn says_unplayed(cell: &str) -> bool {
    !cell.starts_with(|c: char| c.is_ascii_digit())
        && is_among(&[CALLED_OFF, TO_COME, "v vs"], cell)
}

/// One row of a results file, with the meanings of its columns.
pub struct RowReader<'a> {
    pub(super) columns: &'a ResultColumns,
    pub(super) row: Row<'a>,
}

impl<'a> RowReader<'a> {
    pub fn new(columns: &'a ResultColumns, row: Row<'a>) -> Self {
        Self { columns, row }
    }

    /// Whether the status is one of these words.
    pub(super) fn has_status(&self, lists: &[&str]) -> bool {
        self.text(ResultField::Status)
            .is_some_and(|status| is_among(lists, status))
    }

    /// The cell of a column of yes and no.
    pub(super) fn flag(&self, field: ResultField) -> Option<bool> {
        Some(is_among(&["true yes y 1"], self.present(field)?))
    }

    /// `None` for a match that has no result yet. An error says what is wrong with the row.
    pub fn reported(&self, date_reader: &DateReader) -> Result<Option<ReportedResult>, Message> {
        if self.row.used_width() > self.columns.titles.len() {
            return Err("it has more cells than there are titles".into());
        }
        let (names, is_walkover) = (self.names(), self.has_status(&[WALKOVER]));
        if self.has_status(&[CALLED_OFF, TO_COME]) || self.flag(ResultField::Played) == Some(false)
        {
            return Ok(None);
        }
        let mut facts = self.facts()?;
        if facts.is_called_off {
            return Ok(None);
        }
        if facts.is_forfeit || is_walkover || self.has_status(&["forfeit"]) {
            facts.forfeit();
        }
        // In tourney's own list of matches, only this status marks a tie without a score.
        let is_tie = self.has_status(&["tie tied draw drawn"])
            || self.has_status(&["entered"]) && self.columns.has(&[ResultField::Winner]);
        if is_tie && facts.is_empty() {
            facts.verdicts.push(StatedResult::Tie);
        }
        // That list also has forfeits with one name, which follow from the other results.
        let takes_none = facts.is_forfeit && names.iter().flatten().count() == 1;
        if takes_none || facts.is_empty() {
            return Ok(None);
        }
        if (is_walkover || facts.is_walkover) && facts.verdicts.is_empty() {
            return Err("it is a walkover, but does not say who won; the status forfeit means that neither came".into());
        }
        if let Some(error) = names.iter().flatten().find(|name| cells::is_error(name)) {
            return Err(message!("a name is the spreadsheet's error {error}"));
        }
        let is_taken = |column: &&usize| !cells::is_missing(self.row.cell(**column));
        if let Some(column) = self.columns.extra_fighters.iter().find(is_taken) {
            let title = excerpt(&self.columns.titles[*column]);
            return Err(message!(
                "it has one more fighter under {title}, and a match has two sides; if those are teams, {} {} names them",
                Setting::Map.with("a=COLUMN"),
                Setting::Map.with("b=COLUMN")
            ));
        }
        let number = self.match_number()?;
        let sides = match (names, number) {
            ([Some(a), Some(b)], _) => Some([fighter(a)?, fighter(b)?]),
            ([None, None], Some(_)) => None,
            _ => return Err("it has a result, but not both of its fighters".into()),
        };
        let claim = facts.claim(sides.as_ref())?;
        let played_on = self
            .date()
            .map_or(Ok(None), |cell| date_reader.read(cell))?;
        // Some sites give the matches to come a score of 0-0.
        let is_blank = matches!(&claim, Claim::Sides { score: Some(score), winner: None } if score.total.in_halves() == [0; 2]);
        if is_blank && played_on > today().succ_opt() {
            return Ok(None);
        }
        Ok(Some(ReportedResult {
            number,
            sides,
            claim,
            played_on,
        }))
    }

    /// For a row without a result: the day on which it is to be played, if it has one that can be read and still holds.
    pub fn scheduled(&self, date_reader: &DateReader) -> Option<ScheduledMatch> {
        let cell = self
            .scheduled_date()
            .or(self.date())
            .filter(|_| !self.has_status(&[CALLED_OFF]))?;
        let [a, b] = self.names().map(|name| fighter(name?).ok());
        Some(ScheduledMatch {
            number: self.match_number().ok()?,
            sides: a.zip(b).map(Into::into),
            day: in_the_future(date_reader.read(cell).ok()??, cell)?,
        })
    }

    pub fn scheduled_date(&self) -> Option<&'a str> {
        self.present(ResultField::ScheduledOn)
    }

    fn match_number(&self) -> Result<Option<MatchRef>, Message> {
        let number = self
            .present(ResultField::Match)
            .map(|cell| whole_number(&ResultField::Match, cell));
        Ok(number.transpose()?.map(MatchId).map(MatchRef::Number))
    }

    /// Whether the row cannot be a header. Two words alone prove nothing, though they may be a winner and a loser.
    pub fn is_surely_a_match(&self) -> bool {
        use ResultField::{Date, Score, WinnerScore};
        let mut cells = [Date, Score, WinnerScore]
            .into_iter()
            .filter_map(|field| self.text(field));
        let has_figures = cells.any(|cell| cell.starts_with(char::is_numeric));
        has_figures
            || !self.columns.is_by_winner()
                && matches!(self.reported(&DateReader::None), Ok(Some(_)))
    }

    pub fn date(&self) -> Option<&'a str> {
        // PGN writes what is not known of a date as `??`.
        self.present(ResultField::Date)
            .filter(|cell| !cell.contains("??"))
    }

    /// The time of day in seconds, from the date's cell or from a column of its own.
    pub fn time(&self) -> Option<i64> {
        let own_column = || time_in(self.present(ResultField::Time)?);
        self.date().and_then(time_in).or_else(own_column)
    }

    /// The result if it is a single letter, and whether that letter is understood.
    pub fn letter(&self) -> Option<(&'a str, bool)> {
        let is_a_letter = |cell: &&str| cell.chars().exactly_one().is_ok_and(char::is_alphabetic);
        let letter = self.present(ResultField::Result).filter(is_a_letter)?;
        let is_known = "wldtxWLDTX".contains(letter);
        let names_a_side = self.side_called(letter).is_some() || self.names() == [None, None];
        Some((letter, is_known || names_a_side))
    }

    pub fn has_text_for_a_score(&self) -> bool {
        self.present(ResultField::Score).is_some() || self.has_status(&["retired ret"])
    }

    pub(super) fn names(&self) -> [Option<&'a str>; 2] {
        self.columns
            .sides()
            .map(|field| Some(self.name_in(self.text(field)?)))
    }

    pub(super) fn name_in<'c>(&self, cell: &'c str) -> &'c str {
        if self.columns.conventions.has_ranks {
            without_rank(cell)
        } else {
            cell
        }
    }

    fn text(&self, field: ResultField) -> Option<&'a str> {
        Some(self.row.cell(self.columns.position(field)?)).filter(|cell| !cell.is_empty())
    }

    /// The field's text, unless it marks a missing value. A fighter's name never does, even if it is `Nan`.
    pub(super) fn present(&self, field: ResultField) -> Option<&'a str> {
        let is_said = |cell: &&str| {
            self.names().contains(&Some(cell)) || !cells::is_missing(cell) && *cell != "*"
        };
        self.text(field).filter(is_said)
    }
}

/// `Ann` of `Ann (3)` or `(3) Ann`.
pub(super) fn without_rank(name: &str) -> &str {
    let after = || name.strip_suffix(')')?.rsplit_once(" (");
    let before = || {
        name.strip_prefix('(')?
            .split_once(") ")
            .map(|(rank, name)| (name, rank))
    };
    let ranked = after()
        .or_else(before)
        .filter(|(_, rank)| rank.parse::<u16>().is_ok());
    ranked.map_or(name, |(name, _)| name.trim())
}

/// `what` is the field that the cell stands for.
pub(super) fn whole_number(what: &dyn std::fmt::Display, cell: &str) -> Result<u32, Message> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
    let number = cells::any_number(cell, DecimalMark::Point).filter(is_whole);
    number
        .map(|number| number as u32)
        .ok_or_else(|| format!("{what} is {}, and not a whole number from 0", excerpt(cell)).into())
}
