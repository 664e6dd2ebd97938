//! The Nash equilibrium of the symmetric zero-sum game in which both players pick at once.

use itertools::Itertools;
use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOutcome};
use ndarray::Array2;

use crate::sorting::Ordered;

/// The linear programme is dense, and its time grows faster than the cube of this.
pub const MOST_IN_PLAY: usize = 300;
/// A smaller gain or share is only rounding.
const NOTHING: f64 = 1e-8;

/// A Nash equilibrium: the mixed strategy that no single pick beats.
pub struct Equilibrium {
    /// By pick. They add up to 1.
    pub shares: Vec<f64>,
    pub may_have_others: bool,
}

/// `gain` is twice a pick's win rate against another, less 1. `None` if too many picks are in play.
///
/// Few picks usually get a share, so this is the double oracle method: start from `first`, and add the picks
/// that beat the mix so far, until none does.
pub fn solve(size: usize, first: usize, gain: impl Fn(usize, usize) -> f64) -> Option<Equilibrium> {
    let mut in_play = vec![first];
    loop {
        let count = in_play.len();
        let payoff = |(own, foe): (usize, usize)| gain(in_play[own], in_play[foe]);
        let mix = best_mix(&Array2::from_shape_fn((count, count), payoff))?;
        let against_mix = |pick: usize| {
            let foes = in_play.iter().zip(&mix);
            foes.map(|(&foe, share)| share * gain(pick, foe)).sum()
        };
        let gains: Vec<f64> = (0..size).map(against_mix).collect();
        let beating = (0..size).filter(|pick| gains[*pick] > NOTHING && !in_play.contains(pick));
        let beating = beating
            .ordered_by(|&a, &b| gains[b].total_cmp(&gains[a]))
            .collect_vec();
        if beating.is_empty() {
            let mut shares = vec![0.0; size];
            for (&pick, share) in in_play.iter().zip(mix) {
                shares[pick] = share;
            }
            // The simplex method ends at a vertex of the set of equilibria. There is another only if an unused pick breaks even.
            let may_have_others =
                (0..size).any(|pick| shares[pick] == 0.0 && gains[pick] > -NOTHING);
            let is_sound = gains.iter().all(|gain| *gain < 100.0 * NOTHING);
            return is_sound.then_some(Equilibrium {
                shares,
                may_have_others,
            });
        }
        let room = MOST_IN_PLAY.checked_sub(in_play.len() + 1)? + 1;
        in_play.extend(beating.into_iter().take((4 + in_play.len() / 2).min(room)));
    }
}

/// The minimax mix: it minimises the best gain of any pick against it, which comes to 0.
fn best_mix(gains: &Array2<f64>) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let shares = (0..gains.nrows())
        .map(|_| problem.add_var(0.0, (0.0, f64::INFINITY)))
        .collect_vec();
    let most = problem.add_var(1.0, (0.0, f64::INFINITY));
    let total = shares.iter().map(|share| (*share, 1.0));
    problem.add_constraint(total, ComparisonOp::Eq, 1.0);
    for row in gains.rows() {
        let terms = shares.iter().copied().zip(row.iter().copied());
        let terms = terms.filter(|(_, gain)| *gain != 0.0);
        problem.add_constraint(terms.chain([(most, -1.0)]), ComparisonOp::Le, 0.0);
    }
    let SolveOutcome::Solution(solution) = problem.solve().ok()? else {
        return None;
    };
    let mix = shares
        .iter()
        .map(|share| solution[*share])
        .map(|share| if share > NOTHING / 100.0 { share } else { 0.0 })
        .collect_vec();
    let total: f64 = mix.iter().sum();
    Some(mix.into_iter().map(|share| share / total).collect())
}
