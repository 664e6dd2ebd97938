//! The tie-breaks that go by the strength of one's foes: Buchholz and Sonneborn-Berger.

use super::ranking::PARTS_OF_ONE;
use super::scoreboard::{Match, Status};
use super::state::Tournament;
use crate::model::{Points, Seat};

/// What one entrant's rounds add up to, each in [`PARTS_OF_ONE`].
#[derive(Clone, Copy, Default)]
pub struct FoeSums {
    pub buchholz: i64,
    pub sonneborn_berger: i64,
    /// The round that Cut-1 drops: the least of those that it chose to miss, or else the least of all.
    least: Option<(bool, i64)>,
}

impl FoeSums {
    pub fn buchholz_cut_1(&self) -> i64 {
        self.buchholz - self.least.map_or(0, |(_, strength)| strength)
    }

    /// `strength` is the foe's points, and `weight` what was scored against it, both in hundredths.
    fn add(&mut self, strength: i64, weight: i64, is_missed: bool) {
        let in_parts = strength * (PARTS_OF_ONE / 100);
        self.buchholz += in_parts;
        self.sonneborn_berger += strength * weight;
        let round = (!is_missed, in_parts);
        self.least = Some(self.least.map_or(round, |least| least.min(round)));
    }
}

impl Tournament {
    /// By seat.
    pub fn foe_sums(&self) -> Vec<FoeSums> {
        let is_by_fide = self.swiss_rounds().is_some() && !self.settings.is_of_release_2();
        let (worth, rounds) = (
            self.settings.points,
            i64::from(self.swiss_rounds().map_or(0, |_| self.rounds_paired())),
        );
        let mut unpaired = vec![rounds; self.entrants.len()];
        if rounds > 0 {
            self.scoreboard
                .matches()
                .iter()
                .flat_map(Match::seats)
                .for_each(|seat| unpaired[seat.index()] -= 1);
        }
        let as_foe = match is_by_fide {
            true => self.points_with_last_absences_as_ties(),
            false => Seat::all(unpaired.len())
                .map(|seat| self.points(seat) + worth.tie * unpaired[seat.index()])
                .collect(),
        };
        // For a round without a foe.
        let stand_in = |seat: Seat| self.points(seat).min(worth.tie * rounds);

        let mut sums = vec![FoeSums::default(); unpaired.len()];
        for one in self
            .scoreboard
            .matches()
            .iter()
            .filter(|one| one.is_decided())
        {
            for seat in one.seats() {
                let strength = match one.foe_of(seat) {
                    Some(foe) if is_by_fide && one.status == Status::Forfeit => {
                        as_foe[foe.index()].min(self.points(seat))
                    }
                    Some(foe) => as_foe[foe.index()],
                    None => stand_in(seat),
                };
                let weight = if is_by_fide {
                    one.points_for(seat, worth)
                } else {
                    50 * self.halves_of_a_win(one, seat)
                };
                sums[seat.index()].add(strength, weight, is_missed_by(one, seat, worth));
            }
        }
        // The rounds after a withdrawal are absences too.
        for seat in self.seats().filter(|_| is_by_fide) {
            (0..unpaired[seat.index()])
                .for_each(|_| sums[seat.index()].add(stand_in(seat), 0, true));
        }
        sums
    }

    /// By seat: FIDE's C.07 has each absence after the last round that a foe was there for count as a tie.
    fn points_with_last_absences_as_ties(&self) -> Vec<i64> {
        let (worth, matches) = (self.settings.points, self.scoreboard.matches());
        let mut last_there = vec![0; self.entrants.len()];
        for one in matches {
            for seat in one.seats().filter(|seat| !is_missed_by(one, *seat, worth)) {
                last_there[seat.index()] = last_there[seat.index()].max(one.round.number);
            }
        }
        let rounds_after = |seat: Seat| {
            i64::from(
                self.rounds_paired()
                    .saturating_sub(last_there[seat.index()]),
            )
        };
        let mut points = Vec::from_iter(
            Seat::all(last_there.len())
                .map(|seat| self.points(seat) + worth.tie * rounds_after(seat)),
        );
        for one in matches {
            for seat in one
                .seats()
                .filter(|seat| one.round.number > last_there[seat.index()])
            {
                // A round that was lost by forfeit stays lost.
                points[seat.index()] -= if one.status == Status::Absent {
                    one.absence_points
                } else {
                    worth.tie
                };
            }
        }
        points
    }

    /// 2 for a win, 1 for a tie and 0 for a loss. A bye or an absence is the best of those that its points reach.
    fn halves_of_a_win(&self, one: &Match, seat: Seat) -> i64 {
        let (result, worth) = (one.result_for(seat), self.settings.points);
        match (one.status, one.points_for(seat, worth)) {
            (Status::Bye | Status::Absent, points) if points >= worth.win => 2,
            (Status::Bye | Status::Absent, points) => i64::from(points > 0 && points >= worth.tie),
            _ => (2 * result.wins + result.ties) as i64,
        }
    }
}

/// FIDE's "voluntary unplayed round", which an absence for a win's points is not.
fn is_missed_by(one: &Match, seat: Seat, worth: Points) -> bool {
    match one.status {
        Status::Absent => one.absence_points < worth.win,
        Status::Forfeit => one.outcome.winner != Some(seat),
        _ => false,
    }
}
