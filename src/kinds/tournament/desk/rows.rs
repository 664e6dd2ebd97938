//! The rows of a file: which match each is for, and entering them all or none.

use itertools::Itertools;

use super::{Desk, ResultsFile};
use crate::error::{Error, Fault, Result};
use crate::kinds::tournament::engine::board::{Match, Status};
use crate::kinds::tournament::engine::log::Entry;
use crate::kinds::tournament::terms::Format;
use crate::model::words::{count, shortlist};
use crate::model::{MatchId, Seat, Slip};

/// Looking for what a misspelt name may mean is slow, so a file is given up after so many.
const MOST_UNKNOWN: usize = 20;

const BY_NUMBER: &str = "a column `match` says which match a row is for";

/// How the day of a row compares with that of a match which is decided.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Day {
    Same,
    Unknown,
    Other,
}

/// A row that was passed over for having the result of an earlier match, with no day to prove it.
struct Repeat {
    line: u32,
    id: MatchId,
    sides: [Seat; 2],
}

impl Desk<'_> {
    /// A row whose match is not ready is tried again once others are in.
    pub(super) fn take_file(&mut self, file: &ResultsFile) -> Result<()> {
        let matches = self.director.tournament.board.matches().len();
        (0..matches).for_each(|index| self.index_pair(MatchId::from_index(index)));
        // Only in a league do a pair's matches differ by their sides.
        let goes_by_sides = file.has_fixed_sides && self.is_a_league();
        let playable = self.wording().playable();
        let (mut left, mut repeats) = (file.rows.iter().collect_vec(), Vec::new());
        if left.iter().all(|(_, slip)| slip.played_on.is_some()) {
            left.sort_by_key(|(_, slip)| slip.played_on);
        }
        let refused = loop {
            let (entered, mut unknown, mut refused) = (self.receipt.entered, 0, Vec::new());
            for row in left {
                match self.take_row(row, goes_by_sides) {
                    Ok(repeat) => repeats.extend(repeat),
                    Err(error) => {
                        unknown += usize::from(error.fault == Fault::Missing);
                        refused.push((row, error));
                    }
                }
                if unknown == MOST_UNKNOWN {
                    break;
                }
            }
            if refused.is_empty() {
                break self.doubts(&repeats, goes_by_sides);
            }
            if self.receipt.entered == entered || unknown == MOST_UNKNOWN {
                break refused
                    .into_iter()
                    .map(|((line, _), error)| (*line, error))
                    .collect();
            }
            left = refused.into_iter().map(|(row, _)| row).collect();
        };
        if refused.is_empty() {
            return Ok(());
        }
        let lines = refused
            .iter()
            .map(|(line, error)| format!("line {line}: {}", error.cause));
        let hints = refused.iter().flat_map(|(_, error)| error.hints.first());
        let rows = count(refused.len(), "row");
        let error = Error::failed(format!("{rows} cannot be entered, so none was"))
            .details(shortlist(lines, refused.len()))
            .details(playable);
        Err(hints.unique().take(5).fold(error, Error::hint))
    }

    fn is_a_league(&self) -> bool {
        self.director.tournament.terms.format() == Format::League
    }

    fn take_row(
        &mut self,
        (line, slip): &(u32, Slip),
        goes_by_sides: bool,
    ) -> Result<Option<Repeat>> {
        let (None, Some([a, b])) = (slip.number, &slip.sides) else {
            return self.take(slip).map(|()| None);
        };
        let sides = [self.seat(a)?, self.seat(b)?];
        let id = self.match_of_pair(sides, slip, goes_by_sides)?;
        let repeated = self.receipt.repeated;
        self.take_for(id, slip)?;
        let is_unproven = self.receipt.repeated > repeated
            && self
                .matched(id)
                .is_some_and(|one| self.day(one, slip) == Day::Unknown);
        Ok(is_unproven.then_some(Repeat {
            line: *line,
            id,
            sides,
        }))
    }

    pub(super) fn entry_of(&self, one: &Match) -> Option<&Entry> {
        self.director.log.at_step(one.step?)
    }

    fn day(&self, one: &Match, slip: &Slip) -> Day {
        let Some((row, entry)) = slip.played_on.zip(self.entry_of(one)) else {
            return Day::Unknown;
        };
        match entry.given_day() {
            Some(given) if given == row => Day::Same,
            Some(_) => Day::Other,
            // No result is entered before it is played.
            None if entry.day().is_some_and(|entered| entered < row) => Day::Other,
            None => Day::Unknown,
        }
    }

    /// The match that has this row's result already, or else the earliest that is ready and has its sides.
    fn match_of_pair(
        &self,
        [a, b]: [Seat; 2],
        slip: &Slip,
        goes_by_sides: bool,
    ) -> Result<MatchId> {
        type Numbered<'a> = (MatchId, &'a Match);
        let theirs = self.matches_of([a, b]);
        if let Ok((only, _)) = theirs.clone().exactly_one() {
            return Ok(only);
        }
        let has_its_sides = |(_, one): &Numbered| {
            let as_entered = self.entry_of(one).map(|entry| entry.action.sides());
            !goes_by_sides || [Some(one.sides), as_entered].contains(&Some([Some(a), Some(b)]))
        };
        let repeats = |(id, one): &Numbered| {
            self.decision(*id, slip)
                .is_ok_and(|(_, new)| new.repeats(one))
        };
        let day = |(_, one): &Numbered| self.day(one, slip);
        let is_ready = |(_, one): &Numbered| one.status == Status::Ready;
        let is_open = |(id, _): &Numbered| !self.claimed.contains(id);
        let suiting = theirs.clone().filter(has_its_sides);
        let decided = suiting
            .clone()
            .filter(|one| one.1.is_decided() && day(one) != Day::Other);
        let open = decided.clone().filter(is_open);

        // In a bracket or a Swiss a pair may well meet twice in a day.
        let is_that_days = |one: &Numbered| self.is_a_league() && day(one) == Day::Same;
        if let Some((id, _)) =
            (open.clone().filter(repeats).min_by_key(day)).or(open.clone().find(is_that_days))
        {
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
        let may_correct = open
            .clone()
            .next()
            .filter(|_| self.may_replace && self.is_a_league());
        match (suiting.clone().find(is_ready), may_correct) {
            (Some((ready, _)), Some((earlier, _))) => return in_doubt([earlier, ready]),
            (Some((ready, _)), None) => return Ok(ready),
            (None, _) => {}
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

    /// Those repeats that could as well be the result of their pair's next match, each with its line.
    fn doubts(&self, repeats: &[Repeat], goes_by_sides: bool) -> Vec<(u32, Error)> {
        let doubt = |&Repeat { line, id, sides }: &Repeat| {
            let (next, one) = self
                .matches_of(sides)
                .find(|(_, one)| one.status == Status::Ready)?;
            let cause =
                format!("it has the result of match {id}, and could be that or match {next}");
            let error = Error::failed(cause).hint(format!("{BY_NUMBER}, and so does its date"));
            (!goes_by_sides || one.pair() == Some(sides)).then_some((line, error))
        };
        let doubts = repeats.iter().filter_map(doubt).collect_vec();
        // A file that has every earlier result, and more than those in doubt, is one that has grown.
        let mut matches = self.director.tournament.board.numbered();
        let has_grown = self.receipt.entered + self.receipt.repeated > doubts.len()
            && matches.all(|(id, one)| one.status != Status::Entered || self.claimed.contains(&id));
        if has_grown { Vec::new() } else { doubts }
    }
}
