//! When a round of a Swiss is paired, who is in it, and how it is taken back.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::amendment::Amendment;
use super::scoreboard::{Match, Round, Status};
use super::state::Tournament;
use super::swiss_pairing::RoundPairs;
use crate::kinds::tournament::settings::FormatSettings;
use crate::model::{MatchId, Seat};

impl Tournament {
    /// The number of rounds, as last amended. `None` unless it is a Swiss.
    pub fn swiss_rounds(&self) -> Option<u32> {
        let FormatSettings::Swiss { rounds } = self.settings.shape else {
            return None;
        };
        let amended = self.amendments().rev().find_map(|one| match one {
            Amendment::Rounds(rounds) => Some(*rounds),
            _ => None,
        });
        Some(amended.unwrap_or(rounds))
    }

    /// Of a Swiss, whose last match is always of its latest round: a latecomer's absences are added in order.
    pub fn rounds_paired(&self) -> u32 {
        let last = self.scoreboard.matches().last();
        last.map_or(0, |last| last.round.number)
    }

    pub fn rounds_to_pair(&self) -> u32 {
        let rounds = self.swiss_rounds().unwrap_or(0);
        rounds.saturating_sub(self.rounds_paired())
    }

    /// The round of a Swiss that has to be paired before play goes on.
    pub fn waiting_round(&self) -> Option<u32> {
        let is_due = self.scoreboard.is_settled()
            && self.rounds_to_pair() > 0
            && self.playing().nth(1).is_some();
        is_due.then(|| self.rounds_paired() + 1)
    }

    /// Adds the matches of a round, and a row for each of those who play on and are not in it.
    pub fn add_round(&mut self, number: u32, RoundPairs { pairs, paired_by }: &RoundPairs) {
        let absences = self.absences(number);
        for (&(a, b), board) in pairs.iter().zip(1..) {
            let unseated = Match {
                paired_by: Some(*paired_by),
                ..Match::unseated(Round::main(number), b.and(Some(board)))
            };
            self.scoreboard.push(self.seated(unseated, [Some(a), b]));
        }
        for (seat, points) in absences {
            self.add_absence(seat, number, points);
        }
    }

    pub(super) fn add_absence(&mut self, seat: Seat, round: u32, points: i64) {
        self.scoreboard.push(Match {
            sides: [Some(seat), None],
            status: Status::Absent,
            step: Some(self.step),
            absence_points: points,
            ..Match::unseated(Round::main(round), None)
        });
    }

    /// Who has asked to be left out of a round, and for how many points. A round needs two, or else it has everyone.
    pub fn absences(&self, round: u32) -> BTreeMap<Seat, i64> {
        let mut absent = BTreeMap::new();
        for amendment in self.amendments() {
            match *amendment {
                Amendment::Absent {
                    seat,
                    round: own,
                    points,
                } if own == round => _ = absent.insert(seat, points),
                Amendment::Rejoin(seat) => _ = absent.remove(&seat),
                _ => {}
            }
        }
        absent.retain(|seat, _| self.is_playing(*seat));
        if !absent.is_empty() && self.playing().count() < absent.len() + 2 {
            absent.clear();
        }
        absent
    }

    /// The pairs who are not to meet.
    pub fn avoided(&self) -> impl Iterator<Item = [Seat; 2]> {
        self.amendments().filter_map(|amendment| match amendment {
            Amendment::Avoid(pair) => Some(*pair),
            _ => None,
        })
    }

    pub fn is_avoided(&self, [a, b]: [Seat; 2]) -> bool {
        self.avoided().any(|pair| pair == [a, b] || pair == [b, a])
    }

    /// The matches of the round of a Swiss that was paired last, from its end.
    pub fn last_round(&self) -> impl Iterator<Item = (MatchId, &Match)> + Clone {
        let last = self.rounds_paired();
        let is_swiss = matches!(self.settings.shape, FormatSettings::Swiss { .. });
        // A latecomer's absences from earlier rounds stand among them.
        let latest = self.scoreboard.numbered().rev();
        latest
            .take_while(move |(_, one)| {
                is_swiss && (one.round.number == last || one.status == Status::Absent)
            })
            .filter(move |(_, one)| one.round.number == last)
    }

    /// Whether this is a Swiss whose last round has no result, but for the forfeits of those who have withdrawn.
    pub fn can_pair_anew(&self) -> bool {
        let has_withdrawn = |seat| self.entrant(seat).has_withdrawn();
        let is_open = |(_, one): (_, &Match)| {
            !one.has_result() || one.status == Status::Forfeit && one.seats().any(has_withdrawn)
        };
        self.last_round().next().is_some()
            && self.last_round().all(is_open)
            && self.playing().nth(1).is_some()
    }

    /// The first round that an amendment can still change the pairs of.
    pub fn first_open_round(&self) -> u32 {
        self.rounds_paired() + u32::from(!self.can_pair_anew())
    }

    pub fn unpair_last_round(&mut self) {
        let (Some((first, _)), last) = (self.last_round().last(), self.rounds_paired()) else {
            return;
        };
        let later = self.scoreboard.matches()[first.index()..].iter().copied();
        let (count, kept) = (
            later.len(),
            later.filter(|one| one.round.number != last).collect_vec(),
        );
        (0..count).for_each(|_| self.scoreboard.pop());
        kept.into_iter().for_each(|one| self.scoreboard.push(one));
    }
}
