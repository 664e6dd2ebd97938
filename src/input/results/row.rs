//! Reads the result in one row of a results file.

use itertools::Itertools;

use super::columns::{ResultColumns, ResultField};
use super::dates::{DateReader, time_in};
use crate::input::table::cells::{self, DecimalMark};
use crate::input::table::grid::Row;
use crate::message::{Message, Setting};
use crate::model::spreadsheet::unguarded;
use crate::model::words::{excerpt, fold, is_typed_alike};
use crate::model::{
    Claim, FighterRef, FullScore, MatchId, MatchRef, ReportedResult, ScheduledMatch, Side, Winner,
    read_halves,
};

const A_WON: StatedResult = StatedResult::Won(Winner::Side(Side::A));
const B_WON: StatedResult = StatedResult::Won(Winner::Side(Side::B));

/// A match with such a status has no result, even if its scores are 0.
const UNPLAYED: [&str; 10] = [
    "bye",
    "absent",
    "scheduled",
    "timed",
    "postponed",
    "cancelled",
    "canceled",
    "suspended",
    "abandoned",
    "void",
];
const WALKOVER: [&str; 3] = ["walkover", "w/o", "awarded"];

/// What a cell says of who won.
#[derive(PartialEq)]
enum StatedResult {
    Won(Winner),
    /// In a forfeit, this means that neither side came.
    Tie,
}

/// What the cells of a row have said so far. They all have to agree.
#[derive(Default)]
struct RowFacts {
    scores: Vec<FullScore>,
    verdicts: Vec<StatedResult>,
    is_forfeit: bool,
}

/// One row of a results file, with the meanings of its columns.
pub struct RowReader<'a> {
    columns: &'a ResultColumns,
    row: Row<'a>,
    /// Whether the file has only a winner and a loser, who then stand for side a and side b.
    is_by_winner: bool,
}

impl<'a> RowReader<'a> {
    pub fn new(columns: &'a ResultColumns, row: Row<'a>) -> Self {
        let is_by_winner = !columns.has(&[ResultField::A, ResultField::B])
            && columns.has(&[ResultField::Winner, ResultField::Loser]);
        Self {
            columns,
            row,
            is_by_winner,
        }
    }

    /// `None` for a match that has no result yet. An error says what is wrong with the row.
    pub fn reported(&self, date_reader: &DateReader) -> Result<Option<ReportedResult>, Message> {
        if self.row.used_width() > self.columns.titles.len() {
            return Err("it has more cells than there are titles".into());
        }
        let (names, status) = (self.names(), self.text(ResultField::Status).map(fold));
        let status = status.as_deref().unwrap_or_default();
        if UNPLAYED.contains(&status) {
            return Ok(None);
        }
        let mut facts = self.facts()?;
        if facts.is_forfeit || status == "forfeit" || WALKOVER.contains(&status) {
            facts.forfeit();
        }
        // In tourney's own list of matches, only this status marks a tie without a score.
        if status == "entered" && facts.is_empty() && self.columns.has(&[ResultField::Winner]) {
            facts.verdicts.push(StatedResult::Tie);
        }
        // That list also has forfeits with one name, which follow from the other results.
        let takes_none = facts.is_forfeit && names.iter().flatten().count() == 1;
        if takes_none || facts.is_empty() {
            return Ok(None);
        }
        if WALKOVER.contains(&status) && facts.verdicts.is_empty() {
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
        Ok(Some(ReportedResult {
            number,
            claim: facts.claim(sides.as_ref())?,
            sides,
            played_on: self
                .date()
                .map_or(Ok(None), |cell| date_reader.read(cell))?,
        }))
    }

    /// For a row without a result: the day on which it is to be played, if it has one that can be read and still holds.
    pub fn scheduled(&self, date_reader: &DateReader) -> Option<ScheduledMatch> {
        let status = self.text(ResultField::Status).map(fold);
        let is_off =
            |status: &str| UNPLAYED.contains(&status) && !["scheduled", "timed"].contains(&status);
        let day = self.scheduled_date().or(self.date());
        let day = day.filter(|_| !status.as_deref().is_some_and(is_off))?;
        let [a, b] = self.names().map(|name| fighter(name?).ok());
        Some(ScheduledMatch {
            number: self.match_number().ok()?,
            sides: a.zip(b).map(Into::into),
            day: date_reader.read(day).ok()??,
        })
    }

    pub fn scheduled_date(&self) -> Option<&'a str> {
        self.present(ResultField::ScheduledOn)
    }

    fn match_number(&self) -> Result<Option<MatchRef>, Message> {
        Ok(self
            .number(ResultField::Match)?
            .map(MatchId)
            .map(MatchRef::Number))
    }

    /// Whether the row cannot be a header. Two words alone prove nothing, though they may be a winner and a loser.
    pub fn is_surely_a_match(&self) -> bool {
        use ResultField::{Date, Score, WinnerScore};
        let mut cells = [Date, Score, WinnerScore]
            .into_iter()
            .filter_map(|field| self.text(field));
        let has_figures = cells.any(|cell| cell.starts_with(char::is_numeric));
        has_figures || !self.is_by_winner && matches!(self.reported(&DateReader::None), Ok(Some(_)))
    }

    pub fn date(&self) -> Option<&'a str> {
        self.present(ResultField::Date)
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
        let is_known = "wldtWLDT".contains(letter);
        let names_a_side = self.side_called(letter).is_some() || self.names() == [None, None];
        Some((letter, is_known || names_a_side))
    }

    /// Whether the row has a winner, a loser and a score such as `6-4 2-1 RET`, which is ignored.
    pub fn has_unread_score(&self) -> bool {
        let is_unread = |cell: &str| match cell.parse::<FullScore>() {
            // Sets that the winner has not won are those of a match that was given up.
            Ok(score) => !score.sets.is_empty() && score.winner() != Some(Side::A),
            Err(_) => !WALKOVER.contains(&&*fold(cell)),
        };
        self.is_by_winner && self.present(ResultField::Score).is_some_and(is_unread)
    }

    fn names(&self) -> [Option<&'a str>; 2] {
        let fields = if self.is_by_winner {
            [ResultField::Winner, ResultField::Loser]
        } else {
            [ResultField::A, ResultField::B]
        };
        fields.map(|field| self.text(field))
    }

    fn text(&self, field: ResultField) -> Option<&'a str> {
        Some(self.row.cell(self.columns.position(field)?)).filter(|cell| !cell.is_empty())
    }

    /// The field's text, unless it marks a missing value. A fighter's name never does, even if it is `Nan`.
    fn present(&self, field: ResultField) -> Option<&'a str> {
        let is_said = |cell: &&str| {
            self.names().contains(&Some(cell)) || !cells::is_missing(cell) && *cell != "*"
        };
        self.text(field).filter(is_said)
    }

    fn number(&self, field: ResultField) -> Result<Option<u32>, Message> {
        let Some(cell) = self.present(field) else {
            return Ok(None);
        };
        let is_whole =
            |number: &f64| number.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(number);
        match cells::any_number(cell, DecimalMark::Point).filter(is_whole) {
            Some(number) => Ok(Some(number as u32)),
            None => Err(format!(
                "{field} is {}, and not a whole number from 0",
                excerpt(cell)
            )
            .into()),
        }
    }

    /// One side's score, in halves.
    fn halves(&self, field: ResultField) -> Result<Option<u64>, Message> {
        match self.present(field).and_then(read_halves) {
            Some(halves) => Ok(Some(halves)),
            None => Ok(self.number(field)?.map(|whole| 2 * u64::from(whole))),
        }
    }

    fn score(&self, [a, b]: [ResultField; 2]) -> Result<Option<FullScore>, Message> {
        match [self.halves(a)?, self.halves(b)?] {
            [Some(a), Some(b)] => Ok(crate::model::Score::from_halves([a, b]).map(Into::into)),
            [None, None] => Ok(None),
            _ => Err("it has only one of its two scores".into()),
        }
    }

    fn facts(&self) -> Result<RowFacts, Message> {
        use ResultField::*;
        let mut facts = RowFacts::default();
        facts.scores.extend(self.score([AScore, BScore])?);
        for field in [Winner, Loser, Score, Result] {
            if let Some(cell) = self.present(field)
                && (field != Score || !self.has_unread_score())
            {
                self.read_outcome(field, cell, &mut facts)?;
            }
        }
        if let Some(score) = self.score([WinnerScore, LoserScore])? {
            let b_has_won = facts.verdicts.contains(&B_WON);
            facts.scores.push(score.swapped_if(b_has_won));
        }
        Ok(facts)
    }

    /// A score in two columns under one merged title, so that the second column is untitled.
    fn merged_score(&self, field: ResultField) -> Option<[u32; 2]> {
        let first = self.columns.position(field)?;
        let later = self.columns.titles[first + 1..].iter();
        let untitled = later.take_while(|title| title.is_empty()).count();
        let cells = (first..=first + untitled).map(|column| self.row.cell(column));
        cells.filter_map(|cell| cell.parse().ok()).collect_array()
    }

    fn read_outcome(
        &self,
        field: ResultField,
        cell: &str,
        facts: &mut RowFacts,
    ) -> Result<(), Message> {
        use ResultField::{Loser, Result, Score};
        if let (Score | Result, Some(score)) = (field, self.merged_score(field)) {
            facts.scores.push(score.into());
            return Ok(());
        }
        let has_said_more = !facts.is_empty();
        let mut verdict = |verdict| facts.verdicts.push(verdict);
        let word = fold(&unguarded(cell)).replace('–', "-").replace(' ', "");
        match (
            field,
            self.side_called(cell),
            &*word,
            cell.parse::<FullScore>(),
        ) {
            (ResultField::Winner | Loser, ..) if self.is_by_winner => verdict(A_WON),
            (Loser, Some(side), ..) => verdict(if side == A_WON { B_WON } else { A_WON }),
            (_, Some(side), ..) => verdict(side),
            (_, _, "tie" | "draw", _) => verdict(StatedResult::Tie),
            // Beside a score, 1-0 and ½-½ say only who won.
            (.., Ok(score)) if is_one_game(&score) && !facts.scores.is_empty() => {
                verdict(stated_by(&score))
            }
            (ResultField::Winner | Loser, _, "½-½" | "1/2-1/2" | "0.5-0.5", _) => {
                verdict(StatedResult::Tie)
            }
            (ResultField::Winner, ..) if self.names() == [None, None] => {
                verdict(StatedResult::Won(Winner::Named(fighter(cell)?)))
            }
            (ResultField::Winner | Loser, ..) => {
                return Err(message!(
                    "{field} is {}, who is not one of its fighters",
                    excerpt(cell)
                ));
            }
            (Score | Result, _, word, _) if WALKOVER.contains(&word) && has_said_more => {
                facts.is_forfeit = true
            }
            (Result, _, "win" | "won" | "w", _) => verdict(A_WON),
            (Result, _, "loss" | "lost" | "l", _) => verdict(B_WON),
            (Result, _, "d" | "t", _) => verdict(StatedResult::Tie),
            (_, _, "+/-" | "-/+" | "-/-", _) => {
                verdict(match &*word {
                    "+/-" => A_WON,
                    "-/+" => B_WON,
                    _ => StatedResult::Tie,
                });
                facts.is_forfeit = true;
            }
            // That is a tie, and no level score for a shoot-out to follow.
            (.., Ok(score)) if score == crate::model::Score::HALF_EACH.into() => {
                verdict(StatedResult::Tie);
                facts.scores.push(score);
            }
            (.., Ok(score)) if self.is_by_winner => facts.scores.push(score.won_by(Side::A)),
            (.., Ok(score)) => facts.scores.push(score),
            _ => verdict(match cells::any_number(cell, DecimalMark::Point) {
                _ if read_halves(cell) == Some(1) => StatedResult::Tie,
                Some(0.5) => StatedResult::Tie,
                Some(1.0) => A_WON,
                Some(0.0) => B_WON,
                None if self.names() == [None, None] => {
                    StatedResult::Won(Winner::Named(fighter(cell)?))
                }
                _ => {
                    return Err(message!(
                        "{field} is {}, which is no score, no tie and not one of its fighters",
                        excerpt(cell)
                    ));
                }
            }),
        }
        Ok(())
    }

    /// A win for the side that the cell names: by fighter, else by column title, else as `H` or `A` for home or away.
    fn side_called(&self, cell: &str) -> Option<StatedResult> {
        let title = |side| self.columns.title(side);
        let initial = |side| {
            let title = title(side)?.get(..4)?;
            let is_venue = title.eq_ignore_ascii_case("home") || title.eq_ignore_ascii_case("away");
            is_venue.then(|| &title[..1])
        };
        let is_cell = |word: Option<&str>| word.is_some_and(|word| is_typed_alike(word, cell));
        let sides = [ResultField::A, ResultField::B];
        let spellings = [self.names(), sides.map(title), sides.map(initial)];
        spellings.iter().find_map(|words| match words.map(is_cell) {
            [true, false] => Some(A_WON),
            [false, true] => Some(B_WON),
            _ => None,
        })
    }
}

impl RowFacts {
    fn is_empty(&self) -> bool {
        self.scores.is_empty() && self.verdicts.is_empty() && !self.is_forfeit
    }

    /// Marks a forfeit. An awarded score also says who came, unless it is level.
    fn forfeit(&mut self) {
        self.is_forfeit = true;
        self.scores.retain(|score| !score.total.is_level());
        self.verdicts.extend(self.scores.iter().map(stated_by));
    }

    fn claim(mut self, sides: Option<&[FighterRef; 2]>) -> Result<Claim, Message> {
        let is_level = self.scores.iter().all(|score| score.winner().is_none());
        let is_at_odds = self.verdicts.contains(&StatedResult::Tie) && !is_level;
        let mut totals = self.scores.iter().map(|score| score.total);
        if is_at_odds || !totals.all_equal() || !self.verdicts.iter().all_equal() {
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
        let absent = match (self.is_forfeit, sides, winner) {
            (false, _, winner) => return Ok(Claim::Sides { score, winner }),
            (true, Some(both), Some(Winner::Side(Side::A))) => both[1..].to_vec(),
            (true, Some(both), Some(Winner::Side(Side::B))) => both[..1].to_vec(),
            (true, Some(both), None) => both.to_vec(),
            (true, ..) => return Err("a forfeit needs the names of both fighters".into()),
        };
        Ok(Claim::Forfeit { absent, score })
    }
}

fn is_one_game(score: &FullScore) -> bool {
    score.total.in_halves().iter().sum::<u64>() == 2
}

fn stated_by(score: &FullScore) -> StatedResult {
    let won = |side| StatedResult::Won(Winner::Side(side));
    score.winner().map_or(StatedResult::Tie, won)
}

/// Parses a name, less the `'` that tourney's own CSV puts before text that looks like a formula.
fn fighter(cell: &str) -> Result<FighterRef, Message> {
    Ok(unguarded(cell).parse()?)
}
