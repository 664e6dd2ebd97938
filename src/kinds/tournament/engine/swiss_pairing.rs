//! Chooses how a round of a Swiss is paired, tells the Dutch system what it needs to know, and checks a stored round.

use std::cmp::Reverse;

use itertools::Itertools;

use super::amendment::Amendment;
use super::dutch::{DutchField, DutchPairing, DutchPlayer};
use super::least_cost::LeastCostPairer;
use super::scoreboard::{Match, Status};
use super::state::Tournament;
use crate::model::{Seat, Side, named_enum};

/// Two seats that are paired, side a first, or one seat and `None` for the bye.
pub type Pair = (Seat, Option<Seat>);

named_enum! {
    /// How a match of a Swiss came about. `Given` is by an imported file, and `Hand` by a swap.
    PairedBy { Dutch = "dutch", LeastCost = "least-cost", Given = "given", Hand = "hand" }
}

/// The pairs of one round by board, with the bye last.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundPairs {
    pub pairs: Vec<Pair>,
    pub paired_by: PairedBy,
}

impl Tournament {
    /// Those who are to be paired in a round.
    pub fn present(&self, round: u32) -> Vec<Seat> {
        let absent = self.absences(round);
        self.playing()
            .filter(|seat| !absent.contains_key(seat))
            .collect()
    }

    pub fn least_cost_pairer(&self, round: u32) -> LeastCostPairer {
        LeastCostPairer::new(self, self.present(round))
    }

    /// By the Dutch system, or where that allows no pairing by least cost. `progress` is told how many are paired.
    pub fn pair_round(&self, round: u32, progress: &dyn Fn(usize)) -> RoundPairs {
        let by_least_cost = || RoundPairs {
            pairs: self.least_cost_pairer(round).best_pairs(),
            paired_by: PairedBy::LeastCost,
        };
        if self.settings.is_of_release_2() {
            return by_least_cost();
        }
        let (seats, field) = self.dutch_field(round);
        match field.pair(progress) {
            Some(pairing) => RoundPairs {
                pairs: seated(&seats, pairing),
                paired_by: PairedBy::Dutch,
            },
            None => RoundPairs {
                pairs: with_dutch_sides(&seats, &field, &by_least_cost().pairs),
                paired_by: PairedBy::LeastCost,
            },
        }
    }

    pub fn pairs_everyone_once(&self, round: u32, pairs: &[Pair]) -> bool {
        let mut seats = pairs
            .iter()
            .flat_map(|&(a, b)| [Some(a), b])
            .flatten()
            .collect_vec();
        seats.sort_unstable();
        let byes = pairs.iter().filter(|(_, b)| b.is_none()).count();
        seats == self.present(round) && byes == seats.len() % 2
    }

    /// Whether stored pairs, which hold everyone once, are what their method gives. This takes as long as pairing anew.
    pub fn is_rightly_paired(&self, round: u32, stored: &RoundPairs) -> bool {
        let is_old = self.settings.is_of_release_2();
        match stored.paired_by {
            PairedBy::Dutch => *stored == self.pair_round(round, &drop),
            PairedBy::Given => round <= self.settings.given_rounds,
            PairedBy::Hand => false,
            // Several pairings may cost the least, and another version of the solver may find another.
            PairedBy::LeastCost => {
                let pairer = self.least_cost_pairer(round);
                let in_order = match is_old {
                    true => pairer.normalise(&stored.pairs),
                    false => {
                        let (seats, field) = self.dutch_field(round);
                        field
                            .pair(&drop)
                            .is_none()
                            .then(|| with_dutch_sides(&seats, &field, &stored.pairs))
                    }
                };
                in_order.as_ref() == Some(&stored.pairs) && pairer.is_best(&stored.pairs)
            }
        }
    }

    /// The seats by rank, and the field.
    fn dutch_field(&self, round: u32) -> (Vec<Seat>, DutchField) {
        let (seats, players): (Vec<_>, _) = self
            .dutch_players(round, &self.present(round))
            .into_iter()
            .unzip();
        let mut ranks = vec![None; self.entrants.len()];
        seats
            .iter()
            .enumerate()
            .for_each(|(rank, seat)| ranks[seat.index()] = Some(rank));
        let mut is_barred = vec![vec![false; seats.len()]; seats.len()];
        let met = self
            .scoreboard
            .matches()
            .iter()
            .filter_map(Match::duellists);
        for pair in met.chain(self.avoided()) {
            if let [Some(a), Some(b)] = pair.map(|seat| ranks[seat.index()]) {
                is_barred[a.min(b)][a.max(b)] = true;
            }
        }
        let first_side = self.settings.first_side;
        (
            seats,
            DutchField {
                players,
                is_barred,
                first_side,
            },
        )
    }

    /// Those who are present, by rank, as they stand before a round. The tournament has no match of that round yet.
    pub fn dutch_players(&self, round: u32, present: &[Seat]) -> Vec<(Seat, DutchPlayer)> {
        let (size, worth) = (self.entrants.len(), self.settings.points);
        let mut by_round = vec![vec![None; size]; round as usize - 1];
        let mut is_numbered = vec![false; size];
        present
            .iter()
            .for_each(|seat| is_numbered[seat.index()] = true);
        for one in self.scoreboard.matches() {
            if let Some(own_round) = by_round.get_mut((one.round.number as usize).wrapping_sub(1)) {
                one.seats()
                    .for_each(|seat| own_round[seat.index()] = Some(one));
                one.seats()
                    .for_each(|seat| is_numbered[seat.index()] |= one.status != Status::Absent);
            }
        }

        let mut players = vec![
            DutchPlayer {
                may_have_bye: true,
                ..DutchPlayer::default()
            };
            size
        ];
        for (rounds_before, matches) in (0..).zip(by_round) {
            for standing in self
                .amendments
                .iter()
                .filter(|standing| standing.round == rounds_before)
            {
                if let Amendment::Adjust { seat, points, .. } = standing.amendment {
                    players[seat.index()].points += points;
                }
            }
            let before = players.iter().map(|player| player.points).collect_vec();
            for ((seat, player), one) in Seat::all(size).zip(&mut players).zip(matches) {
                let points = one.map_or(0, |one| one.points_for(seat, worth));
                let is_bye = one.is_some_and(|one| one.status == Status::Bye);
                match one.and_then(Match::duellists) {
                    Some([a, b]) if a == seat => player.note_game(Side::A, before[b.index()]),
                    Some([a, _]) => player.note_game(Side::B, before[a.index()]),
                    None => player.note_unplayed(
                        is_bye || points > worth.loss,
                        is_bye || points >= worth.win,
                    ),
                }
                player.points += points;
            }
        }

        let numbered = self
            .by_seed()
            .into_iter()
            .filter(|seat| is_numbered[seat.index()]);
        numbered
            .zip(1..)
            .for_each(|(seat, number)| players[seat.index()].number = number);
        let is_last_round = self.swiss_rounds() == Some(round);
        let with_history = |&seat: &Seat| {
            let points = self.points(seat);
            let is_top_scorer = is_last_round && 2 * points > i64::from(round - 1) * worth.win;
            (
                seat,
                DutchPlayer {
                    points,
                    is_top_scorer,
                    ..std::mem::take(&mut players[seat.index()])
                },
            )
        };
        let mut ranked = present.iter().map(with_history).collect_vec();
        ranked.sort_by_key(|(_, player)| (Reverse(player.points), player.number));
        ranked
    }
}

fn seated(seats: &[Seat], DutchPairing { boards, bye }: DutchPairing) -> Vec<Pair> {
    let pairs = boards.into_iter().map(|[a, b]| (seats[a], Some(seats[b])));
    pairs.chain(bye.map(|rank| (seats[rank], None))).collect()
}

/// The same pairs, with the sides and the boards that the Dutch system would give them.
fn with_dutch_sides(seats: &[Seat], field: &DutchField, pairs: &[Pair]) -> Vec<Pair> {
    let rank = |seat: Seat| seats.iter().position(|own| *own == seat);
    let ranks = |&(a, b): &Pair| rank(a).zip(rank(b?)).map(|(a, b)| [a.min(b), a.max(b)]);
    let bye = pairs
        .iter()
        .find(|(_, b)| b.is_none())
        .and_then(|(a, _)| rank(*a));
    seated(
        seats,
        field.onto_boards(pairs.iter().filter_map(ranks).collect(), bye),
    )
}
