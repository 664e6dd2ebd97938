//! From matches to places.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;

use super::amendment::Amendment;
use super::bracket::Bracket;
use super::entrants::EntrantStatus;
use super::foe_tiebreaks::FoeSums;
use super::scoreboard::{Match, Round, Scoreboard, SeatTotals, Stage, Status};
use super::state::Tournament;
use crate::circle::Circle;
use crate::kinds::tournament::settings::{Tiebreak, TournamentFormat};
use crate::model::{MatchId, Seat};

/// Tie-breaks are in ten-thousandths, since a product of two numbers of points has to be exact.
pub const PARTS_OF_ONE: i64 = 10_000;

/// A fighter's line in the table of a Swiss or a league.
pub struct TableLine {
    pub seat: Seat,
    pub place: u32,
    /// In hundredths.
    pub points: i64,
    /// In the order of the settings, and in [`PARTS_OF_ONE`].
    pub tiebreaks: Vec<i64>,
}

/// How far a fighter got. Only a bracket puts anyone out.
#[derive(Clone, Copy, Default)]
pub struct Finish {
    /// Known once the fighter's last round, and all before it, are decided.
    pub place: Option<u32>,
    /// The round of the match that put it out.
    pub out_in: Option<Round>,
}

impl Tournament {
    /// By seat. A Swiss or a league has no places before its end.
    pub fn finishes(&self) -> Vec<Finish> {
        let mut finishes = vec![Finish::default(); self.scoreboard.size()];
        match &self.bracket {
            Some(bracket) => {
                self.eliminate(bracket, &mut finishes);
                self.settle_by_hand(
                    finishes
                        .iter_mut()
                        .map(|finish| &mut finish.place)
                        .collect(),
                );
            }
            None if self.is_over() => {
                for TableLine { seat, place, .. } in self.table() {
                    finishes[seat.index()].place = Some(place);
                }
            }
            None => {}
        }
        finishes
    }

    /// All who have this entrant's place, itself included.
    pub fn sharing_with(&self, seat: Seat) -> Vec<Seat> {
        let finishes = self.finishes();
        let place = finishes[seat.index()].place;
        let sharing = finishes
            .iter()
            .positions(|finish| place.is_some() && finish.place == place);
        sharing.map(Seat::from_index).collect()
    }

    /// The amendments, less the orders that have lapsed.
    pub fn amendments_in_force(&self) -> Vec<&Amendment> {
        let is_order = |one: &Amendment| matches!(one, Amendment::Order(_));
        let mut in_force = self.amendments().filter(|one| !is_order(one)).collect_vec();
        if in_force.len() < self.amendments.len() {
            let mut unordered = self.clone();
            unordered.amendments.retain(|one| !is_order(&one.amendment));
            let mut finishes = unordered.finishes();
            in_force.extend(
                self.settle_by_hand(
                    finishes
                        .iter_mut()
                        .map(|finish| &mut finish.place)
                        .collect(),
                ),
            );
        }
        in_force
    }

    /// Splits the shared places that were put in order by hand, and returns those orders. `places` are by seat.
    fn settle_by_hand(&self, mut places: Vec<&mut Option<u32>>) -> Vec<&Amendment> {
        let mut followed = Vec::new();
        for standing in &self.amendments {
            let Amendment::Order(first) = &standing.amendment else {
                continue;
            };
            let Some(shared) = *places[first[0].index()] else {
                continue;
            };
            let sharing = places.iter().positions(|place| **place == Some(shared));
            let sharing = sharing.map(Seat::from_index).collect_vec();
            if sharing == standing.sharers {
                followed.push(&standing.amendment);
                for seat in sharing {
                    let ahead = first.iter().take_while(|other| **other != seat).count();
                    *places[seat.index()] = Some(shared + ahead as u32);
                }
            }
        }
        followed
    }

    /// The tournament as points and tie-breaks see it: without the matches of a void entrant, and without a
    /// round of a Swiss, with its bye and its absences, until that has a result.
    pub fn as_counted(&self) -> Cow<'_, Self> {
        let is_void = |seat| self.entrant(seat).status == EntrantStatus::Void;
        let mut last_round = self.last_round().map(|(_, one)| one).peekable();
        let unbegun = last_round.peek().map(|one| one.round);
        let unbegun = unbegun
            .filter(|_| !self.settings.is_of_release_2() && !last_round.any(Match::has_result));
        if unbegun.is_none() && !self.seats().any(is_void) {
            return Cow::Borrowed(self);
        }
        let matches = self.scoreboard.matches().iter().copied();
        let counted = matches.filter(|one| Some(one.round) != unbegun && !one.seats().any(is_void));
        Cow::Owned(self.with_matches(counted.collect()))
    }

    /// The tournament without the results and the adjustments of later rounds.
    pub fn after_round(&self, round: u32) -> Self {
        let is_later = |one: &Match| self.main_round_of(one.round) > round;
        let matches = self.scoreboard.matches().iter();
        let is_whole = !matches.clone().any(is_later);
        // A bracket's places are worked out from all its matches.
        let so_far = matches.filter_map(|one| match is_later(one) {
            true => self
                .bracket
                .as_ref()
                .map(|_| one.undecided(one.sides, Status::Waiting)),
            false => Some(*one),
        });
        let mut earlier = self.with_matches(so_far.collect());
        earlier
            .amendments
            .retain(|standing| match standing.amendment {
                Amendment::Adjust { seat, points, .. } if standing.round > round => {
                    earlier.entrants[seat.index()].adjustment -= points;
                    false
                }
                Amendment::Order(_) => is_whole,
                _ => true,
            });
        earlier
    }

    fn with_matches(&self, matches: Vec<Match>) -> Self {
        Self {
            settings: self.settings.clone(),
            entrants: self.entrants.clone(),
            bracket: self.bracket.clone(),
            scoreboard: Scoreboard::new(self.entrants.len(), self.settings.points, matches),
            step: self.step,
            amendments: self.amendments.clone(),
            changes: Vec::new(),
        }
    }

    /// The sole holder of first place, once the tournament is over.
    pub fn champion(&self) -> Option<Seat> {
        if self.bracket.is_some() {
            let last = self.scoreboard.matches().last()?;
            return last.outcome.winner.filter(|_| self.is_over());
        }
        let finishes = self.finishes();
        let firsts = finishes.iter().positions(|finish| finish.place == Some(1));
        firsts.exactly_one().ok().map(Seat::from_index)
    }

    /// The round of a knockout in which a fighter lost its chance of the title.
    pub fn eliminated_round(&self, finish: Finish) -> Option<u64> {
        let is_knockout = self.settings.format() == TournamentFormat::Knockout;
        let round = finish.out_in.filter(|_| is_knockout)?;
        Some(u64::from(match round.stage {
            Stage::ThirdPlace => self.main_rounds() - 1,
            Stage::Main | Stage::Losers | Stage::GrandFinal => round.number,
        }))
    }

    /// The fighters whom a decided match of a bracket eliminates.
    fn put_out_by(&self, bracket: &Bracket, id: MatchId) -> impl Iterator<Item = Seat> {
        let one = &self.scoreboard.matches()[id.index()];
        let next = bracket.fixture(id).loser_goes_to;
        let loser_goes_on = next.is_some_and(|next| self.scoreboard.get(next).is_some());
        let stay = [one.outcome.winner, one.loser().filter(|_| loser_goes_on)];
        one.seats()
            .filter(move |seat| one.is_decided() && !stay.contains(&Some(*seat)))
    }

    /// Removes the beaten from the field round by round, and places each behind all who are still in.
    fn eliminate(&self, bracket: &Bracket, finishes: &mut [Finish]) {
        let mut field = Circle::new();
        let mut nodes = Seat::all(finishes.len())
            .map(|seat| self.has_entrant(seat).then(|| field.push_back(seat)))
            .collect_vec();
        let mut is_settled = true;
        for (round, matches) in &self.scoreboard.numbered().chunk_by(|(_, one)| one.round) {
            let (mut beaten, mut third) = (Vec::new(), None);
            for (id, one) in matches {
                is_settled &= one.is_decided();
                beaten.extend(self.put_out_by(bracket, id));
                let is_for_third = round.stage == Stage::ThirdPlace;
                third = one.outcome.winner.filter(|_| is_for_third);
            }
            for leavers in [beaten, Vec::from_iter(third)] {
                for node in leavers.iter().filter_map(|seat| nodes[seat.index()].take()) {
                    field.remove(node);
                }
                // The title and third place have to be won, so those who all forfeit them come just behind.
                let is_unwon = match round.stage {
                    _ if self.settings.is_of_release_2() => false,
                    Stage::ThirdPlace => third.is_none(),
                    Stage::Main | Stage::Losers | Stage::GrandFinal => field.len() == 0,
                };
                let place = is_settled.then_some(field.len() as u32 + 1 + u32::from(is_unwon));
                let out_in = Some(round);
                for seat in leavers {
                    finishes[seat.index()] = Finish { place, out_in };
                }
            }
        }
        if let Some(champion) = self.champion() {
            finishes[champion.index()].place = Some(1);
        }
    }

    /// The current table of a Swiss or a league, the best first.
    pub fn table(&self) -> Vec<TableLine> {
        let counted = self.as_counted();
        // By seat: the points, and each tie-break so far.
        let mut keys = Seat::all(self.scoreboard.size())
            .map(|seat| vec![counted.points(seat)])
            .collect_vec();
        for tiebreak in &self.settings.tiebreaks {
            let values = counted.values_of(*tiebreak, &keys);
            keys.iter_mut()
                .zip(values)
                .for_each(|(key, value)| key.push(value));
        }
        let key = |seat: &Seat| &keys[seat.index()];
        let mut order = self.by_seed();
        order.retain(|seat| self.entrant(*seat).status != EntrantStatus::Void);
        order.sort_by_key(|seat| Reverse(key(seat)));
        let (mut places, mut ahead) = (vec![None; keys.len()], 0);
        for level in order.chunk_by(|a, b| key(a) == key(b)) {
            level
                .iter()
                .for_each(|seat| places[seat.index()] = Some(ahead + 1));
            ahead += level.len() as u32;
        }
        if self.is_over() {
            self.settle_by_hand(places.iter_mut().collect());
        }
        let line = |seat: Seat| {
            Some(TableLine {
                seat,
                place: places[seat.index()]?,
                points: key(&seat)[0],
                tiebreaks: key(&seat)[1..].to_vec(),
            })
        };
        order.sort_by_key(|seat| places[seat.index()]);
        order.into_iter().filter_map(line).collect()
    }

    /// One tie-break's value for each seat. Seats with equal `keys` are level so far.
    fn values_of(&self, tiebreak: Tiebreak, keys: &[Vec<i64>]) -> Vec<i64> {
        // `value` is in halves.
        let of_accounts = |value: fn(&SeatTotals) -> i64| {
            Seat::all(keys.len())
                .map(|seat| PARTS_OF_ONE / 2 * value(self.scoreboard.account(seat)))
                .collect()
        };
        let of_foes = |value: fn(&FoeSums) -> i64| self.foe_sums().iter().map(value).collect();
        match tiebreak {
            Tiebreak::Wins => of_accounts(|account| 2 * account.tally.wins as i64),
            Tiebreak::ScoreFor => of_accounts(|account| account.score_for),
            Tiebreak::ScoreDifference => {
                of_accounts(|account| account.score_for - account.score_against)
            }
            Tiebreak::ScoreRatio => Seat::all(keys.len())
                .map(|seat| score_ratio(self.scoreboard.account(seat)))
                .collect(),
            Tiebreak::Buchholz => of_foes(|sums| sums.buchholz),
            Tiebreak::BuchholzCut1 => of_foes(FoeSums::buchholz_cut_1),
            Tiebreak::SonnebornBerger => of_foes(|sums| sums.sonneborn_berger),
            Tiebreak::HeadToHead => self.sum_over_matches(|one, seat| {
                let is_level = |foe: Seat| keys[foe.index()] == keys[seat.index()];
                let points = one.points_for(seat, self.settings.points);
                let is_counted = one.foe_of(seat).is_some_and(is_level);
                if is_counted {
                    PARTS_OF_ONE / 100 * points
                } else {
                    0
                }
            }),
        }
    }

    /// For each seat, the sum of `value` over its decided matches.
    fn sum_over_matches(&self, value: impl Fn(&Match, Seat) -> i64) -> Vec<i64> {
        let mut sums = vec![0; self.scoreboard.size()];
        for one in self
            .scoreboard
            .matches()
            .iter()
            .filter(|one| one.is_decided())
        {
            one.seats()
                .for_each(|seat| sums[seat.index()] += value(one, seat));
        }
        sums
    }
}

/// Rounded, in [`PARTS_OF_ONE`]. It is the highest for one who has scored and let nothing in.
fn score_ratio(account: &SeatTotals) -> i64 {
    const HIGHEST: f64 = 9999.0;
    match account.score_for {
        0 => 0,
        scored => ((scored as f64 / account.score_against as f64).min(HIGHEST)
            * PARTS_OF_ONE as f64)
            .round() as i64,
    }
}
