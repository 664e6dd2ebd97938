//! Exact odds, by dynamic programming over every state that the ring can be in.
//!
//! Every pair is equally likely to meet, so a state is only how many of each group are left.
//! With a group for each class, states are class counts; with one for each fighter, they are subsets.

use itertools::Itertools;

use crate::error::Result;
use crate::model::Seat;
use crate::rules::Referee;

const MAX_STATES: usize = 5_300_000;

pub fn is_feasible(groups: &[Vec<Seat>], drawn: usize) -> bool {
    groups.iter().fold(1usize, |states, group| {
        states.saturating_mul(group.len().min(drawn) + 1)
    }) <= MAX_STATES
}

/// The chance of each seat of the cast, when `drawn` of the groups' members fight.
pub fn solve(referee: &mut Referee, groups: &[Vec<Seat>], drawn: usize) -> Result<Vec<f64>> {
    let losing = chances_to_lose(referee, groups)?;
    let most = groups
        .iter()
        .map(|group| group.len().min(drawn))
        .collect_vec();
    // A state's index is its counts in mixed radix, so an elimination always leads to a lower index.
    let next = |stride: &mut usize, most| Some(std::mem::replace(stride, *stride * (most + 1)));
    let strides = most.iter().copied().scan(1, next).collect_vec();
    let states = most.iter().map(|most| most + 1).product();
    let draws = DrawOdds::new(groups, drawn);

    let mut mass = vec![0.0; states];
    let mut counts = most.clone();
    let mut present = Vec::new();
    for state in (1..states).rev() {
        let size: usize = counts.iter().sum();
        if size == drawn {
            mass[state] = draws.chance_of(&counts);
        }
        if size > 1 && mass[state] > 0.0 {
            present.clear();
            let left = counts.iter().enumerate().filter(|(_, count)| **count > 0);
            present.extend(left.map(|(group, count)| (group, *count as f64)));
            let for_each_pair = mass[state] / (size * (size - 1) / 2) as f64;
            for &(group, count) in &present {
                // The sum counts a fighter as its own foe, at even chances.
                let threats = present.iter().map(|&(foe, many)| many * losing[group][foe]);
                let threat = threats.sum::<f64>() - 0.5;
                mass[state - strides[group]] += for_each_pair * count * threat;
            }
        }
        count_down(&mut counts, &most);
    }

    let mut chances = vec![0.0; referee.cast().size()];
    for (group, stride) in groups.iter().zip(strides) {
        group
            .iter()
            .for_each(|seat| chances[seat.index()] = mass[stride] / group.len() as f64);
    }
    Ok(chances)
}

/// By group, then by the foe's group.
fn chances_to_lose(referee: &mut Referee, groups: &[Vec<Seat>]) -> Result<Vec<Vec<f64>>> {
    let mut losing = vec![vec![0.5; groups.len()]; groups.len()];
    for a in 0..groups.len() {
        for b in 0..a {
            let chance_of_a = referee.chance(groups[a][0], groups[b][0])?;
            (losing[a][b], losing[b][a]) = (1.0 - chance_of_a, chance_of_a);
        }
    }
    Ok(losing)
}

fn count_down(counts: &mut [usize], most: &[usize]) {
    for (count, most) in counts.iter_mut().zip(most) {
        if *count > 0 {
            *count -= 1;
            return;
        }
        *count = *most;
    }
}

/// The multivariate hypergeometric distribution of a draw. In logarithms, since binomial coefficients overflow.
struct DrawOdds {
    /// By group, then by how many are taken from it.
    ways: Vec<Vec<f64>>,
    all_ways: f64,
    takes_everyone: bool,
}

impl DrawOdds {
    fn new(groups: &[Vec<Seat>], drawn: usize) -> Self {
        let log_ways = |size: usize| {
            let mut ways = vec![0.0];
            for taken in 0..size.min(drawn) {
                ways.push(ways[taken] + ((size - taken) as f64 / (taken + 1) as f64).ln());
            }
            ways
        };
        let candidates = groups.iter().map(Vec::len).sum();
        Self {
            ways: groups.iter().map(|group| log_ways(group.len())).collect(),
            all_ways: log_ways(candidates)[drawn],
            takes_everyone: drawn == candidates,
        }
    }

    fn chance_of(&self, counts: &[usize]) -> f64 {
        if self.takes_everyone {
            return 1.0;
        }
        let ways = self.ways.iter().zip(counts);
        (ways.map(|(ways, count)| ways[*count]).sum::<f64>() - self.all_ways).exp()
    }
}
