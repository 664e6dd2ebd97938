//! Plans one step of the search, as if each variable's effect were linear.

use itertools::Itertools;
use ndarray::{Array1, Array2, Axis};

use super::variables::Variable;
use crate::sorting::Ordered;

/// Win rates are handled as logits, in which effects are nearly linear even close to 0 and 100%.
pub fn logit(rate: f64) -> f64 {
    const FLOOR: f64 = 0.005;
    libm::log((rate + FLOOR) / (1.0 - rate + FLOOR))
}

/// For each group, the interval in which the logit of its win rate should lie.
pub struct LogitTargets(pub Vec<[f64; 2]>);

impl LogitTargets {
    /// How far each group's logit is outside its interval.
    pub fn excess(&self, logits: &Array1<f64>) -> Array1<f64> {
        logits - clamped(logits, &self.0)
    }

    pub fn miss(&self, logits: &Array1<f64>) -> f64 {
        self.excess(logits).pow2().sum()
    }
}

/// A linear approximation of the groups' logits around one setting.
pub struct LinearModel<'a> {
    pub variables: &'a [Variable],
    pub values: &'a [f64],
    pub logits: &'a Array1<f64>,
    /// By group, then by variable: what the whole length of its range would change.
    pub slopes: &'a Array2<f64>,
}

impl LinearModel<'_> {
    /// New values, none further than `reach` of its range, and the miss that they promise.
    pub fn step(&self, aim: &LogitTargets, reach: f64) -> (Vec<f64>, f64) {
        let from = self
            .variables
            .iter()
            .zip(self.values)
            .map(|(variable, value)| variable.position(*value))
            .collect_vec();
        let mut bounds = from
            .iter()
            .map(|from| [(-reach).max(-from).min(0.0), reach.min(1.0 - from).max(0.0)])
            .collect_vec();
        let back = self
            .variables
            .iter()
            .zip(&from)
            .map(|(variable, from)| variable.position(variable.first_value()) - from);
        let back = Array1::from_iter(back);
        let mut values = self.values.to_vec();
        let mut moves = Array1::zeros(from.len());
        // Whole numbers are rounded first, so that the finer variables can make up for that.
        for batch in coarsest_first(self.variables) {
            moves = self.solve(aim, &bounds, &back);
            for at in batch {
                let variable = &self.variables[at];
                values[at] = if moves[at] == 0.0 {
                    values[at]
                } else {
                    variable.value(from[at] + moves[at])
                };
                moves[at] = variable.position(values[at]) - from[at];
                bounds[at] = [moves[at]; 2];
            }
        }
        (values, aim.miss(&(self.logits + self.slopes.dot(&moves))))
    }

    /// The least miss within the bounds, by projected gradients with momentum. A slight pull
    /// towards the moves that lead `back` to the start keeps the whole change small.
    fn solve(&self, aim: &LogitTargets, bounds: &[[f64; 2]], back: &Array1<f64>) -> Array1<f64> {
        let sizes = self.slopes.abs();
        // An upper bound on the Lipschitz constant of the gradient, so its inverse is a safe step size.
        let largest_sum = |axis| {
            sizes
                .sum_axis(Axis(axis))
                .fold(0.0, |most, sum| sum.max(most))
        };
        let steepest = (largest_sum(0) * largest_sum(1)).max(1e-12);
        let mut moves = clamped(&Array1::zeros(bounds.len()), bounds);
        let mut ahead = moves.clone();
        for round in 0..(50_000_000 / self.slopes.len().max(1)).clamp(50, 2000) {
            let excess = aim.excess(&(self.logits + self.slopes.dot(&ahead)));
            // Row by row, which is the order of the slopes in memory.
            let mut gradient = Array1::zeros(bounds.len());
            for (row, excess) in self.slopes.rows().into_iter().zip(excess) {
                gradient.scaled_add(excess, &row);
            }
            let next = clamped(
                &(ahead * (1.0 - 1e-4) + back * 1e-4 - gradient / steepest),
                bounds,
            );
            ahead = &next + (&next - &moves) * (round as f64 / (round as f64 + 3.0));
            moves = next;
        }
        moves
    }
}

/// The positions of the variables, in batches from the coarsest to the finest.
fn coarsest_first(variables: &[Variable]) -> Vec<Vec<usize>> {
    let grade = |at: &usize| {
        [0.1, 0.03, 0.0]
            .iter()
            .filter(|least| variables[*at].coarseness() <= **least)
            .count()
    };
    let graded = (0..variables.len()).ordered_by_key(grade).chunk_by(grade);
    graded
        .into_iter()
        .map(|(_, batch)| batch.collect())
        .collect()
}

fn clamped(values: &Array1<f64>, bounds: &[[f64; 2]]) -> Array1<f64> {
    let within = |(value, [low, high]): (&f64, &[f64; 2])| value.clamp(*low, *high);
    values.iter().zip(bounds).map(within).collect()
}
