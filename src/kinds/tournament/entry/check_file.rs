//! Checks a file of results: finds the match of each row, and enters all the rows or none.

use itertools::Itertools;

use super::{EntryChecker, ResultsFile};
use crate::error::{Error, Reason, Result};
use crate::kinds::tournament::engine::log::Entry;
use crate::kinds::tournament::engine::scoreboard::{Match, Status};
use crate::kinds::tournament::settings::TournamentFormat;
use crate::model::words::{count, shortlist};
use crate::model::{MatchId, MatchRef, ReportedResult, Seat, SideOrder};

/// Suggesting a name for a misspelt one is slow, so a file is given up after this many unknown names.
const MOST_UNKNOWN: usize = 20;

const BY_NUMBER: &str = "a column `match` says which match a row is for";

/// How the day of a row compares with that of a match which is decided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DayComparison {
    Same,
    Unknown,
    Other,
}

/// A row that was passed over for having the result of an earlier match, with no day to prove it.
struct Repeat {
    line: u32,
    id: MatchId,
    sides: [Seat; 2],
    is_dated: bool,
}

/// What holds for all rows of a file.
#[derive(Clone, Copy)]
struct FileContext {
    side_order: SideOrder,
    /// Whether the file repeats results that were entered before, and so also has each pair's earlier matches.
    is_cumulative: bool,
}

impl EntryChecker<'_> {
    /// A row whose match is not ready is tried again once others are in.
    pub(super) fn enter_file(&mut self, file: &ResultsFile) -> Result<()> {
        let matches = self.engine.tournament.scoreboard.matches().len();
        (0..matches).for_each(|index| self.index_pair(MatchId::from_index(index)));
        // Only in a league do a pair's matches differ by their sides.
        let side_order = if self.is_a_league() {
            file.side_order
        } else {
            SideOrder::Free
        };
        let playable = self.wording().playable();
        let (mut left, mut repeats) = (file.rows.iter().collect_vec(), Vec::new());
        if left.iter().all(|(_, row)| row.played_on.is_some()) {
            left.sort_by_key(|(_, reported)| reported.played_on);
        }
        // Rows that are there already come first, so that no other takes their matches.
        let (old, new): (Vec<_>, Vec<_>) = left
            .into_iter()
            .partition(|(_, reported)| self.has_already(reported, side_order));
        let context = FileContext {
            side_order,
            is_cumulative: !old.is_empty(),
        };
        left = [old, new].concat();
        let refused = loop {
            let (entered, mut unknown, mut refused) = (self.summary.entered, 0, Vec::new());
            for row in left {
                match self.enter_row(row, context) {
                    Ok(repeat) => repeats.extend(repeat),
                    Err(error) => {
                        unknown += usize::from(error.reason == Reason::Missing);
                        refused.push((row, error));
                    }
                }
                if unknown == MOST_UNKNOWN {
                    break;
                }
            }
            if refused.is_empty() {
                break self.ambiguous_repeats(&repeats, side_order);
            }
            if self.summary.entered == entered || unknown == MOST_UNKNOWN {
                let refused = refused.into_iter();
                break refused.map(|((line, _), error)| (*line, error)).collect();
            }
            left = refused.into_iter().map(|(row, _)| row).collect();
        };
        if refused.is_empty() {
            return self.schedule_all(file, side_order);
        }
        let lines = refused
            .iter()
            .map(|(line, error)| message!("line {line}: {}", error.cause));
        let hints = refused.iter().flat_map(|(_, error)| error.hints.first());
        let rows = count(refused.len(), "row");
        let error = Error::failed(format!("{rows} cannot be entered, so none was"))
            .details(shortlist(lines, refused.len()))
            .details(playable);
        Err(hints.unique().take(5).fold(error, Error::hint))
    }

    /// Keeps the days of the rows that have no result yet. A row that fits no open match is passed over, as it was not played.
    fn schedule_all(&mut self, file: &ResultsFile, side_order: SideOrder) -> Result<()> {
        for row in &file.scheduled {
            let seats = |[a, b]: &[_; 2]| Some([self.only_seat(a)?, self.only_seat(b)?]);
            let is_open =
                |(id, one): &(MatchId, &Match)| !one.is_decided() && !self.claimed.contains(id);
            let found = match (row.number, row.sides.as_ref().map(seats)) {
                (Some(MatchRef::Number(id)), sides) => {
                    let is_theirs =
                        |one: &&Match| sides.flatten().is_none_or(|sides| one.is_between(sides));
                    self.match_by_id(id)
                        .filter(is_theirs)
                        .map(|one| (id, one))
                        .filter(is_open)
                }
                (_, Some(Some(sides))) => {
                    let open = self.matches_of(sides).filter(is_open);
                    open.min_by_key(|(_, one)| !self.has_sides(one, sides, side_order))
                }
                _ => None,
            };
            if let Some((id, known)) = found.map(|(id, one)| (id, one.scheduled_on)) {
                self.claimed.insert(id);
                self.schedule(id, row.day, known)?;
            }
        }
        Ok(())
    }

    fn is_a_league(&self) -> bool {
        self.engine.tournament.settings.format() == TournamentFormat::League
    }

    /// Whether a decided match has this row's fighters and result, and no other day.
    fn has_already(&self, reported: &ReportedResult, side_order: SideOrder) -> bool {
        let seats = |[a, b]: &[_; 2]| self.only_seat(a).zip(self.only_seat(b));
        let Some((a, b)) = reported.sides.as_ref().and_then(seats) else {
            return false;
        };
        self.matches_of([a, b]).any(|(id, one)| {
            self.has_sides(one, [a, b], side_order)
                && self.day(one, reported) != DayComparison::Other
                && self.repeats(id, one, reported)
        })
    }

    fn has_sides(&self, one: &Match, sides: [Seat; 2], side_order: SideOrder) -> bool {
        let as_entered = self.entry_of(one).map(|entry| entry.action.sides());
        side_order == SideOrder::Free
            || [Some(one.sides), as_entered].contains(&Some(sides.map(Some)))
    }

    fn repeats(&self, id: MatchId, one: &Match, reported: &ReportedResult) -> bool {
        one.has_result()
            && matches!(self.check_result(id, reported), Ok((_, new)) if new.repeats(one))
    }

    fn enter_row(
        &mut self,
        (line, reported): &(u32, ReportedResult),
        context: FileContext,
    ) -> Result<Option<Repeat>> {
        let (None, Some([a, b])) = (reported.number, &reported.sides) else {
            return self.enter_result(reported).map(|()| None);
        };
        let sides = [self.seat(a)?, self.seat(b)?];
        let id = self.match_of_pair(sides, reported, context)?;
        let repeated = self.summary.repeated;
        self.enter_result_of(id, reported)?;
        // In a bracket or a Swiss a pair may well meet twice in a day.
        let is_proof =
            |one: &Match| self.is_a_league() && self.day(one, reported) == DayComparison::Same;
        let is_unproven =
            self.summary.repeated > repeated && !self.match_by_id(id).is_some_and(is_proof);
        Ok(is_unproven.then_some(Repeat {
            line: *line,
            id,
            sides,
            is_dated: reported.played_on.is_some(),
        }))
    }

    pub(super) fn entry_of(&self, one: &Match) -> Option<&Entry> {
        self.engine.log.at_step(one.step?)
    }

    fn day(&self, one: &Match, reported: &ReportedResult) -> DayComparison {
        let Some((row, entry)) = reported.played_on.zip(self.entry_of(one)) else {
            return DayComparison::Unknown;
        };
        match entry.given_day() {
            Some(given) if given == row => DayComparison::Same,
            Some(_) => DayComparison::Other,
            // No result is entered before it is played.
            None if entry.day().is_some_and(|entered| entered < row) => DayComparison::Other,
            None => DayComparison::Unknown,
        }
    }

    /// The match that has this row's result already, or else the earliest that is ready and has its sides.
    fn match_of_pair(
        &self,
        [a, b]: [Seat; 2],
        reported: &ReportedResult,
        context: FileContext,
    ) -> Result<MatchId> {
        type NumberedMatch<'a> = (MatchId, &'a Match);
        let theirs = self.matches_of([a, b]);
        if let Ok((only, _)) = theirs.clone().exactly_one() {
            return Ok(only);
        }
        let has_its_sides =
            |(_, one): &NumberedMatch| self.has_sides(one, [a, b], context.side_order);
        let repeats = |(id, one): &NumberedMatch| self.repeats(*id, one, reported);
        let day = |(_, one): &NumberedMatch| self.day(one, reported);
        let is_ready = |(_, one): &NumberedMatch| one.status == Status::Ready;
        let is_open = |(id, _): &NumberedMatch| !self.claimed.contains(id);
        let suiting = theirs.clone().filter(has_its_sides);
        let may_be_it =
            |one: &NumberedMatch| one.1.is_decided() && day(one) != DayComparison::Other;
        let decided = suiting.clone().filter(may_be_it);
        let open = decided.clone().filter(is_open);

        // If so, the row corrects that match or conflicts with it.
        let is_meant = |one: &NumberedMatch| {
            context.is_cumulative || self.is_a_league() && day(one) == DayComparison::Same
        };
        let repeated = open.clone().filter(repeats).min_by_key(day);
        if let Some((id, _)) = repeated.or(open.clone().find(is_meant)) {
            return Ok(id);
        }
        let [a, b] = [a, b].map(|seat| self.wording().label(seat));
        let in_doubt = |[earlier, later]: [MatchId; 2]| {
            Err(Error::failed(format!(
                "{a} v {b} could be match {earlier}, which is decided, or match {later}"
            ))
            .hint(BY_NUMBER))
        };
        let correctable = open.clone().exactly_one().ok().filter(|_| self.may_replace);
        let first_open = open.clone().next();
        let may_correct = first_open.filter(|_| self.may_replace && self.is_a_league());
        match (suiting.clone().find(is_ready), may_correct) {
            (Some((ready, _)), Some((earlier, _))) => return in_doubt([earlier, ready]),
            (Some((ready, _)), None) => return Ok(ready),
            (None, _) => {}
        }
        if let Some((turned, _)) = theirs.clone().find(is_ready)
            && context.side_order == SideOrder::Usual
            && first_open.is_none()
        {
            return Ok(turned);
        }
        if let Some((id, _)) = correctable.or(decided.clone().find(repeats)) {
            return Ok(id);
        }
        match (suiting.clone().last(), theirs.clone().find(is_ready)) {
            (Some((earlier, _)), Some((turned, _))) => in_doubt([earlier, turned]),
            (Some((only, _)), None) if suiting.count() == 1 => Ok(only),
            _ => Err(Error::failed(format!("{a} v {b} is no match that is ready")).hint(BY_NUMBER)),
        }
    }

    /// An error, with its line, for each repeated result that could as well belong to its pair's next match.
    fn ambiguous_repeats(&self, repeats: &[Repeat], side_order: SideOrder) -> Vec<(u32, Error)> {
        let doubt = |repeat: &Repeat| {
            let (id, sides) = (repeat.id, repeat.sides);
            let theirs = self.matches_of(sides);
            let ready = theirs.filter(|(_, one)| one.status == Status::Ready);
            // An undated row could be the next leg only. A dated row could be any later one.
            let mut next = ready.take(if repeat.is_dated { usize::MAX } else { 1 });
            let (next, _) = next.find(|(_, one)| self.has_sides(one, sides, side_order))?;
            let cause = format!(
                "this row could be a repeat of the result of match {id}, or a new result for match {next}"
            );
            Some((repeat.line, Error::failed(cause).hint(BY_NUMBER)))
        };
        let ambiguous_repeats = repeats.iter().filter_map(doubt).collect_vec();
        // A file with every earlier result, and more rows than the ambiguous ones, has simply grown.
        let mut matches = self.engine.tournament.scoreboard.numbered();
        let has_grown = self.summary.entered + self.summary.repeated > ambiguous_repeats.len()
            && matches.all(|(id, one)| one.status != Status::Entered || self.claimed.contains(&id));
        if has_grown {
            Vec::new()
        } else {
            ambiguous_repeats
        }
    }
}
