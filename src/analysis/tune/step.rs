//! Plans one step of the search, as if each variable's effect were linear.

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::variables::Variable;

/// Win rates are handled as logits, in which effects are nearly linear even close to 0 and 100%.
pub fn logit(rate: f64) -> f64 {
    const FLOOR: f64 = 0.005;
    libm::log((rate + FLOOR) / (1.0 - rate + FLOOR))
}

/// For each group, the interval in which the logit of its win rate should lie.
pub struct LogitTargets(pub Vec<[f64; 2]>);

impl LogitTargets {
    /// How far each group's logit is outside its interval.
    pub fn excess(&self, logits: &DVector<f64>) -> DVector<f64> {
        logits.map_with_location(|group, _, logit| {
            logit - logit.clamp(self.0[group][0], self.0[group][1])
        })
    }

    pub fn miss(&self, logits: &DVector<f64>) -> f64 {
        self.excess(logits).norm_squared()
    }
}

/// A linear approximation of the groups' logits around one setting.
pub struct LinearModel<'a> {
    pub variables: &'a [Variable],
    pub values: &'a [f64],
    pub logits: &'a DVector<f64>,
    /// By group, then by variable: what the whole length of its range would change.
    pub slopes: &'a DMatrix<f64>,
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
        let back = DVector::from_iterator(from.len(), back);
        let mut values = self.values.to_vec();
        let mut moves = DVector::zeros(from.len());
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
        (values, aim.miss(&(self.logits + self.slopes * moves)))
    }

    /// The least miss within the bounds, by projected gradients with momentum. A slight pull
    /// towards the moves that lead `back` to the start keeps the whole change small.
    fn solve(&self, aim: &LogitTargets, bounds: &[[f64; 2]], back: &DVector<f64>) -> DVector<f64> {
        let sizes = self.slopes.abs();
        // An upper bound on the Lipschitz constant of the gradient, so its inverse is a safe step size.
        let steepest = (sizes.row_sum().max() * sizes.column_sum().max()).max(1e-12);
        let within = |moves: DVector<f64>| {
            moves.map_with_location(|at, _, by| by.clamp(bounds[at][0], bounds[at][1]))
        };
        let mut moves = within(DVector::zeros(bounds.len()));
        let mut ahead = moves.clone();
        for round in 0..(50_000_000 / self.slopes.len().max(1)).clamp(50, 2000) {
            let gradient = self
                .slopes
                .tr_mul(&aim.excess(&(self.logits + self.slopes * &ahead)));
            let next = within(ahead.lerp(back, 1e-4) - gradient / steepest);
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
    let graded = (0..variables.len()).sorted_by_key(grade).chunk_by(grade);
    graded
        .into_iter()
        .map(|(_, batch)| batch.collect())
        .collect()
}
