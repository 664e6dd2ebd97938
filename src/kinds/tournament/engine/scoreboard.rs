//! The matches of a tournament, and what they add up to for each fighter.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use itertools::Itertools;

use super::swiss_pairing::PairedBy;
use crate::kinds::tournament::settings::{MOST_STATIONS, Stations};
use crate::model::{MatchId, Points, Score, Seat, Tally, named_enum};

named_enum! {
    /// The part of a tournament that a round belongs to.
    Stage { Main = "main", Losers = "losers", GrandFinal = "grand_final", ThirdPlace = "third_place" }
}

named_enum! {
    /// Whether a match can be played yet, or how it was decided.
    Status {
        Waiting = "waiting",
        Ready = "ready",
        Played = "played",
        Entered = "entered",
        Forfeit = "forfeit",
        Bye = "bye", Absent = "absent",
    }
}

/// A round of a tournament: a stage and a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Round {
    pub stage: Stage,
    /// From 1, within its stage.
    pub number: u32,
}

/// One pairing of a tournament, with its status and its outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub round: Round,
    /// Its position in its round, from 1. A bye of a Swiss and an absence have none.
    pub board: Option<u32>,
    /// `None` for a fighter who is not known yet, or who will never come.
    pub sides: [Option<Seat>; 2],
    pub status: Status,
    pub outcome: Outcome,
    /// The step that decided it.
    pub step: Option<u64>,
    /// Only a match of a Swiss has this.
    pub paired_by: Option<PairedBy>,
    /// Where it is being played.
    pub station: Option<u32>,
    pub scheduled_on: Option<NaiveDate>,
    /// What an absence is worth, in hundredths.
    pub absence_points: i64,
    /// Whether it is a forfeit that nobody entered. This is not stored, so only a replay knows.
    pub is_by_withdrawal: bool,
}

/// The score and the winner of a match, as far as it has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub score: Option<Score>,
    pub winner: Option<Seat>,
}

/// A match as it was before it was changed, or `None` if it was not there.
pub type MatchBefore = (MatchId, Option<Match>);

/// What one fighter's matches add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SeatTotals {
    /// Its matches that have a station.
    pub at_stations: i64,
    pub tally: Tally,
    /// In hundredths.
    pub points: i64,
    /// In halves, as is the next.
    pub score_for: i64,
    pub score_against: i64,
    pub byes: i64,
    pub forfeit_wins: i64,
    pub forfeit_losses: i64,
    pub absences: i64,
    /// In hundredths.
    pub absence_points: i64,
}

/// All the matches of a tournament, with each fighter's totals kept up to date.
#[derive(Clone)]
pub struct Scoreboard {
    matches: Vec<Match>,
    /// By seat.
    accounts: Vec<SeatTotals>,
    points: Points,
    /// The index of the first undecided match.
    settled: usize,
    /// The index of the first match that is out of the order of rounds, as a latecomer's in a league are.
    first_late: Option<usize>,
    /// Those from there on that are ready.
    late_and_ready: BTreeSet<(Round, MatchId)>,
    ready_count: usize,
    at_stations: BTreeSet<MatchId>,
    /// By station, how many matches have it. While an undo moves them, that may be two.
    occupants: [i8; MOST_STATIONS as usize + 1],
    changes: Vec<MatchBefore>,
}

impl Outcome {
    /// Its score, unless that is ½-½, which says no more than a tie does. Release 2 stored none for it.
    pub fn telling_score(self) -> Option<Score> {
        self.score.filter(|score| *score != Score::HALF_EACH)
    }
}

impl Round {
    pub fn main(number: u32) -> Self {
        Self {
            stage: Stage::Main,
            number,
        }
    }
}

impl Match {
    /// A match whose fighters are not known yet.
    pub fn unseated(round: Round, board: Option<u32>) -> Self {
        Self {
            round,
            board,
            sides: [None; 2],
            status: Status::Waiting,
            outcome: Outcome::default(),
            step: None,
            paired_by: None,
            station: None,
            scheduled_on: None,
            absence_points: 0,
            is_by_withdrawal: false,
        }
    }

    /// This match with these sides, and with no result or station.
    pub fn undecided(self, sides: [Option<Seat>; 2], status: Status) -> Self {
        Self {
            sides,
            status,
            paired_by: self.paired_by,
            scheduled_on: self.scheduled_on,
            ..Self::unseated(self.round, self.board)
        }
    }

    pub fn is_decided(&self) -> bool {
        self.step.is_some()
    }

    pub fn has_result(&self) -> bool {
        self.is_decided() && !matches!(self.status, Status::Bye | Status::Absent)
    }

    pub fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        self.sides.into_iter().flatten()
    }

    pub fn pair(&self) -> Option<[Seat; 2]> {
        self.seats().collect_array()
    }

    /// Whether these two meet in it, on either side.
    pub fn is_between(&self, [a, b]: [Seat; 2]) -> bool {
        self.pair() == Some([a, b]) || self.pair() == Some([b, a])
    }

    /// The two who fought it. A bye or a forfeit is no duel.
    pub fn duellists(&self) -> Option<[Seat; 2]> {
        self.pair()
            .filter(|_| matches!(self.status, Status::Played | Status::Entered))
    }

    pub fn foe_of(&self, seat: Seat) -> Option<Seat> {
        self.seats().find(|other| *other != seat)
    }

    pub fn loser(&self) -> Option<Seat> {
        self.foe_of(self.outcome.winner?)
    }

    /// The win, loss or tie that a fighter has from this match. A forfeit is a win for one side, but no loss.
    pub fn result_for(&self, seat: Seat) -> Tally {
        let is_duel = self.duellists().is_some();
        let winner = self.outcome.winner;
        Tally {
            wins: u64::from(winner == Some(seat)),
            losses: u64::from(is_duel && winner.is_some_and(|winner| winner != seat)),
            ties: u64::from(is_duel && winner.is_none()),
        }
    }

    pub fn points_for(&self, seat: Seat, points: Points) -> i64 {
        let Tally { wins, losses, ties } = self.result_for(seat);
        match self.status {
            Status::Bye => points.bye,
            Status::Absent => self.absence_points,
            _ => wins as i64 * points.win + ties as i64 * points.tie + losses as i64 * points.loss,
        }
    }

    /// The score, with this fighter's number first.
    pub fn score_for(&self, seat: Seat) -> Option<Score> {
        let is_side_b = self.sides[0] != Some(seat);
        Some(self.outcome.score?.swapped_if(is_side_b))
    }
}

impl Scoreboard {
    pub fn new(size: usize, points: Points, matches: Vec<Match>) -> Self {
        let mut scoreboard = Self {
            matches: Vec::new(),
            accounts: vec![SeatTotals::default(); size],
            points,
            settled: matches.iter().take_while(|one| one.is_decided()).count(),
            first_late: matches
                .iter()
                .tuple_windows()
                .position(|(a, b)| is_late(a, b))
                .map(|at| at + 1),
            late_and_ready: BTreeSet::new(),
            ready_count: 0,
            at_stations: BTreeSet::new(),
            occupants: [0; _],
            changes: Vec::new(),
        };
        for (index, one) in matches.iter().enumerate() {
            scoreboard.add_to_totals(MatchId::from_index(index), one, 1);
        }
        Self {
            matches,
            ..scoreboard
        }
    }

    pub fn size(&self) -> usize {
        self.accounts.len()
    }

    pub fn add_seat(&mut self) {
        self.accounts.push(SeatTotals::default());
    }

    pub fn matches(&self) -> &[Match] {
        &self.matches
    }

    pub fn numbered(&self) -> impl DoubleEndedIterator<Item = (MatchId, &Match)> + Clone {
        let all = self.matches.iter().enumerate();
        all.map(|(index, one)| (MatchId::from_index(index), one))
    }

    pub fn get(&self, id: MatchId) -> Option<&Match> {
        self.matches.get((id.0 as usize).checked_sub(1)?)
    }

    pub fn account(&self, seat: Seat) -> &SeatTotals {
        &self.accounts[seat.index()]
    }

    /// Whether every match is decided.
    pub fn is_settled(&self) -> bool {
        self.settled == self.matches.len()
    }

    /// The first match in the order of play that is undecided. All that it depends on come before it, so it is ready.
    pub fn next(&self) -> Option<(MatchId, &Match)> {
        match self.first_late {
            None => Some((
                MatchId::from_index(self.settled),
                self.matches.get(self.settled)?,
            )),
            Some(_) => self.ready().next(),
        }
    }

    /// In the order of play: by round, and then by number.
    pub fn ready(&self) -> impl Iterator<Item = (MatchId, &Match)> + Clone {
        self.ready_where(|_| true)
    }

    /// Quicker than a filter on [`Self::ready`], since those that are passed over are not merged.
    pub fn ready_where(
        &self,
        is_wanted: impl Fn(&Match) -> bool + Copy,
    ) -> impl Iterator<Item = (MatchId, &Match)> + Clone {
        let in_order = &self.matches[..self.first_late.unwrap_or(self.matches.len())];
        let in_order = in_order.iter().enumerate().skip(self.settled);
        let late = self.late_and_ready.iter();
        let late = late.map(|(_, id)| (*id, &self.matches[id.index()]));
        in_order
            .filter(move |(_, one)| is_wanted(one) && one.status == Status::Ready)
            .map(|(index, one)| (MatchId::from_index(index), one))
            .merge_by(late.filter(move |(_, one)| is_wanted(one)), |a, b| {
                a.1.round <= b.1.round
            })
    }

    pub fn ready_count(&self) -> usize {
        self.ready_count
    }

    pub fn at_stations(&self) -> impl ExactSizeIterator<Item = (MatchId, &Match)> + Clone {
        self.at_stations
            .iter()
            .map(|&id| (id, &self.matches[id.index()]))
    }

    /// The lowest first.
    pub fn free_stations(&self, Stations { first, count }: Stations) -> impl Iterator<Item = u32> {
        let own = self
            .occupants
            .iter()
            .take((first + count) as usize)
            .skip(first as usize);
        own.positions(|occupants| *occupants == 0)
            .map(move |at| first + at as u32)
    }

    /// The ready matches of the earliest round that has any.
    pub fn ready_in_round(&self) -> impl Iterator<Item = (MatchId, &Match)> + Clone {
        let round = self.next().map(|(_, next)| next.round);
        self.ready()
            .take_while(move |(_, one)| Some(one.round) == round)
    }

    pub fn push(&mut self, new: Match) {
        self.set(MatchId::from_index(self.matches.len()), Some(new));
    }

    pub fn pop(&mut self) {
        self.set(MatchId(self.matches.len() as u32), None);
    }

    /// Changes a match, adds one after the last, or takes the last away.
    pub fn set(&mut self, id: MatchId, new: Option<Match>) {
        let old = self.get(id).copied();
        match (old, new) {
            (Some(_), Some(new)) => self.matches[id.index()] = new,
            (None, Some(new)) => {
                if self.matches.last().is_some_and(|last| is_late(last, &new)) {
                    self.first_late.get_or_insert(id.index());
                }
                self.matches.push(new);
            }
            (_, None) => {
                self.first_late.take_if(|first| *first >= id.index());
                self.matches.truncate(id.index());
            }
        }
        old.iter().for_each(|old| self.add_to_totals(id, old, -1));
        new.iter().for_each(|new| self.add_to_totals(id, new, 1));
        self.changes.push((id, old));

        if !new.is_some_and(|new| new.is_decided()) {
            self.settled = self.settled.min(id.index());
        }
        let unsettled = self.matches[self.settled..].iter();
        self.settled += unsettled.take_while(|one| one.is_decided()).count();
    }

    /// Drains the log of changes. Passing them to [`Self::set`] in reverse undoes them.
    pub fn take_changes(&mut self) -> Vec<MatchBefore> {
        std::mem::take(&mut self.changes)
    }

    /// Adds a match to its fighters' totals, or with a `sign` of -1 subtracts it.
    fn add_to_totals(&mut self, id: MatchId, one: &Match, sign: i64) {
        if let Some(station) = one.station {
            if let Some(occupants) = self.occupants.get_mut(station as usize) {
                *occupants = occupants.wrapping_add(sign as i8);
            }
            one.seats()
                .for_each(|seat| self.accounts[seat.index()].at_stations += sign);
            match sign {
                1 => self.at_stations.insert(id),
                _ => self.at_stations.remove(&id),
            };
        }
        if one.status == Status::Ready {
            self.ready_count = self.ready_count.saturating_add_signed(sign as isize);
            match sign == 1 && self.first_late.is_some_and(|first| first <= id.index()) {
                true => self.late_and_ready.insert((one.round, id)),
                false => self.late_and_ready.remove(&(one.round, id)),
            };
            return;
        }
        for seat in one.seats() {
            let account = &mut self.accounts[seat.index()];
            let [own, foes] = one.score_for(seat).unwrap_or_default().in_halves();
            account.points += sign * one.points_for(seat, self.points);
            account.score_for += sign * own as i64;
            account.score_against += sign * foes as i64;
            match one.status {
                Status::Waiting | Status::Ready => {}
                Status::Played | Status::Entered if one.pair().is_none() => {}
                Status::Played | Status::Entered if sign == 1 => {
                    account.tally += one.result_for(seat)
                }
                Status::Played | Status::Entered => account.tally -= one.result_for(seat),
                Status::Forfeit if one.outcome.winner == Some(seat) => account.forfeit_wins += sign,
                Status::Forfeit => account.forfeit_losses += sign,
                Status::Bye => account.byes += sign,
                Status::Absent => {
                    account.absences += sign;
                    account.absence_points += sign * one.absence_points;
                }
            }
        }
    }
}

/// Whether a match to be played is of an earlier round than the one that it follows.
fn is_late(before: &Match, one: &Match) -> bool {
    before.round.stage == one.round.stage
        && before.round > one.round
        && one.status != Status::Absent
}
