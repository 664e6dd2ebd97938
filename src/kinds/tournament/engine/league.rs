//! Who meets whom in a league.

use super::scoreboard::{Match, Round, Status};
use crate::circle::Circle;
use crate::kinds::duels::swapped_if;
use crate::model::Seat;

pub fn fixtures(size: usize, legs: u32) -> Vec<Match> {
    let first_leg = one_leg(size);
    let rounds = (0..legs).flat_map(|leg| first_leg.iter().map(move |pairs| (leg, pairs)));
    let mut matches = Vec::new();
    for ((leg, pairs), number) in rounds.zip(1..) {
        matches.extend(pairs.iter().map(|&pair| {
            let sides = swapped_if(leg % 2 == 1, pair);
            Match::undecided(Round::main(number), sides.map(Some), Status::Ready)
        }));
    }
    matches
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
