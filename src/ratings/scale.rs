//! Bradley-Terry strengths as ratings. Each pool is fitted and centred by itself, so no other can move it.

use itertools::Itertools;
use rayon::prelude::*;

use super::bradley_terry::{Evidence, Fit, Meetings, Prior};
use super::history::DuelHistory;
use super::{AVERAGE, POINTS_A_LOGIT};
use crate::error::Result;
use crate::model::statistics::{Estimate, Z, mean};

/// The largest pool whose standard errors are all found at once, which takes cubic time and quadratic memory.
pub const MOST_FOR_ALL_ERRORS: usize = 4000;
/// Up to this size, finding all of a pool's errors is no slower than finding one.
const SMALL_POOL: usize = 300;

/// The Bradley-Terry ratings of all the fighters of a history.
pub struct Ratings {
    /// By position in the history.
    pub values: Vec<f64>,
    /// By position too: each fighter's pool, and its number within the pool.
    places: Vec<(usize, usize)>,
    fits: Vec<Fit>,
}

/// A rating with its 95% interval.
pub fn interval(value: f64, error: f64) -> Estimate {
    Estimate {
        value,
        low: value - Z * error,
        high: value + Z * error,
    }
}

impl Ratings {
    pub fn of_history(meetings: Meetings, history: &DuelHistory) -> Result<Self> {
        let pools = history.pools.iter().map(|pool| pool - 1);
        Self::of_pools(meetings.split(history.records.values().zip(pools)))
    }

    pub fn of_pools(pools: Vec<Evidence>) -> Result<Self> {
        let size = pools.iter().map(Evidence::size).sum();
        let mut ratings = Self {
            values: vec![AVERAGE; size],
            places: vec![(0, 0); size],
            fits: Vec::new(),
        };
        for (number, pool) in pools.into_iter().enumerate() {
            let fit = pool.fit(Prior::OneTie, vec![0.0; pool.size()])?;
            let centre = mean(&fit.strengths);
            for (member, &position) in pool.members.iter().enumerate() {
                ratings.values[position] += POINTS_A_LOGIT * (fit.strengths[member] - centre);
                ratings.places[position] = (number, member);
            }
            ratings.fits.push(fit);
        }
        Ok(ratings)
    }

    /// The standard errors of these fighters, who come pool by pool.
    ///
    /// In a pool too large to invert, only the first `most_solved` of these fighters get one.
    pub fn errors(&self, positions: &[usize], most_solved: usize) -> Vec<Option<f64>> {
        let of_pool = |wanted: &[usize]| {
            let hessian = &self.fits[self.places[wanted[0]].0].hessian;
            let most = match wanted.len() {
                1 => SMALL_POOL,
                _ => MOST_FOR_ALL_ERRORS,
            };
            let is_affordable = hessian.size() <= most;
            let all = is_affordable.then(|| hessian.variances()).flatten();
            let error = |(number, &position): (usize, &usize)| {
                let (_, member) = self.places[position];
                let variance = match &all {
                    Some(all) => all[member],
                    None if number < most_solved => hessian.variance(member)?,
                    None => return None,
                };
                Some(POINTS_A_LOGIT * variance.sqrt())
            };
            match all {
                Some(_) => wanted.iter().enumerate().map(error).collect_vec(),
                None => wanted.par_iter().enumerate().map(error).collect(),
            }
        };
        let pools = positions.chunk_by(|a, b| self.places[*a].0 == self.places[*b].0);
        pools.flat_map(of_pool).collect()
    }
}
