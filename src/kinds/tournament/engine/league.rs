//! Who meets whom in a league.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::scoreboard::{Match, Round, Scoreboard, Status};
use crate::circle::Circle;
use crate::kinds::duels::swapped_if;
use crate::model::Seat;

pub fn fixtures(size: usize, legs: u32) -> Vec<Match> {
    let first_leg = one_leg(size);
    let rounds = (0..legs).flat_map(|leg| first_leg.iter().map(move |pairs| (leg, pairs)));
    let mut matches = Vec::new();
    for ((leg, pairs), number) in rounds.zip(1..) {
        matches.extend(
            pairs
                .iter()
                .zip(1..)
                .map(|(&pair, board)| fixture(number, board, swapped_if(leg % 2 == 1, pair))),
        );
    }
    matches
}

/// A latecomer's matches, each in the earliest round in which both are free. In an odd field, those are the rounds sat out.
pub fn late_fixtures(
    scoreboard: &Scoreboard,
    newcomer: Seat,
    foes: &[Seat],
    legs: u32,
) -> Vec<Match> {
    // By round: how many matches it has, and by seat who plays in them.
    let mut rounds = Vec::<(u32, FixedBitSet)>::new();
    let empty_round = || (0, FixedBitSet::with_capacity(scoreboard.size()));
    for one in scoreboard.matches() {
        rounds.resize_with(rounds.len().max(one.round.number as usize), empty_round);
        let (boards, playing) = &mut rounds[one.round.number as usize - 1];
        *boards += 1;
        playing.extend(one.seats().map(Seat::index));
    }
    let mut open = Vec::from_iter(0..rounds.len());
    let (mut matches, mut last_round) = (Vec::new(), rounds.len() as u32);
    for (leg, (turn, &foe)) in (0..legs as usize).cartesian_product(foes.iter().enumerate()) {
        let sides = swapped_if((leg + turn) % 2 == 1, [foe, newcomer]);
        let free = open
            .iter()
            .position(|round| !rounds[*round].1.contains(foe.index()));
        matches.push(match free.map(|at| open.remove(at)) {
            Some(round) => fixture(round as u32 + 1, rounds[round].0 + 1, sides),
            None => {
                last_round += 1;
                fixture(last_round, 1, sides)
            }
        });
    }
    matches.sort_by_key(|one| one.round);
    matches
}

fn fixture(round: u32, board: u32, sides: [Seat; 2]) -> Match {
    Match::unseated(Round::main(round), Some(board)).undecided(sides.map(Some), Status::Ready)
}

/// The circle method: an odd number of fighters stand in a circle, which turns by one each round. Those equally far
/// from its head meet. The head meets the fighter who stands aside, or sits out if there is none.
fn one_leg(size: usize) -> Vec<Vec<[Seat; 2]>> {
    let aside = size.is_multiple_of(2).then_some(Seat(size as u32));
    let mut circle = Circle::new();
    let in_circle = Seat::all(size).filter(|seat| Some(*seat) != aside);
    let heads: Vec<_> = in_circle.map(|seat| circle.push_back(seat)).collect();

    // Every other pair is turned round, so that a fighter's side changes from one round to the next.
    let sides = |turn: usize, a, b| swapped_if(turn % 2 == 1, [a, b]);
    let round = |(turn, &head)| {
        let mut pairs = Vec::from_iter(aside.map(|aside| sides(turn, circle[head], aside)));
        let (mut ahead, mut behind) = (head, head);
        for distance in 0..circle.len() / 2 {
            (ahead, behind) = (circle.clockwise(ahead), circle.counter_clockwise(behind));
            pairs.push(sides(distance, circle[ahead], circle[behind]));
        }
        pairs
    };
    heads.iter().enumerate().map(round).collect()
}
