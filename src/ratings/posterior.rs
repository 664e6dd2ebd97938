//! Draws sets of strengths from their posterior distribution, given some duels.
//!
//! Strengths are taken to be normal, with a spread that is not known either. Each of a dozen spreads is weighed by
//! how well it explains the duels, and strengths are drawn around its fit, by Laplace's approximation.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::bradley_terry::{Evidence, Fit, Prior};
use super::chance;
use super::hessian::dot;
use crate::error::Result;
use crate::model::{Seat, Seed};
use crate::rng::Key;

const SPREADS: i32 = 12;
/// In logits.
const LEAST_SPREAD: f64 = 0.1;
const MOST_SPREAD: f64 = 4.0;
/// The standard deviation of the prior on the logarithm of the spread, whose mean is 0.
const DOUBT_OF_SPREAD: f64 = 0.7;

/// One set of strengths for the fighters of a tournament.
pub struct Strengths {
    /// In logits.
    pub by_seat: Vec<f64>,
    /// The share of a weaker side's points that comes from ties.
    pub tie_share: f64,
}

impl Strengths {
    /// The chance that `a` wins a match which must have a winner.
    pub fn chance(&self, a: Seat, b: Seat) -> f64 {
        chance(self.by_seat[a.index()] - self.by_seat[b.index()])
    }

    /// The chance of a tie, where one is allowed. Each side's chance to win is then less by half of it.
    pub fn chance_of_a_tie(&self, a: Seat, b: Seat) -> f64 {
        self.tie_share * 2.0 * self.chance(a, b).min(self.chance(b, a))
    }
}

/// About `count` sets. `seats` has each fighter's number in the evidence, if it has fought.
pub fn draw(
    evidence: &Evidence,
    seats: &[Option<usize>],
    count: usize,
    seed: Seed,
) -> Result<Vec<Strengths>> {
    let spreads = weigh_spreads(evidence)?;
    // The sets come in antithetic pairs, which cancels much of the noise of their mean.
    let pairs = count.div_ceil(2);
    let (mut sets, mut weight_so_far) = (Vec::new(), 0.0);
    for (spread, strengths, weight) in spreads {
        weight_so_far += weight;
        let numbers = sets.len() / 2..(weight_so_far * pairs as f64).round() as usize;
        if numbers.is_empty() {
            continue;
        }
        let fit = evidence.fit(Prior::Normal(spread), strengths)?;
        let pair = |number: usize| {
            let key = Key::of_duel(seed, number as u64, 0);
            let deviations = deviations(&fit, spread, key);
            [1.0, -1.0].map(|sign| {
                let drawn = izip!(&fit.strengths, &deviations)
                    .map(|(fitted, off)| fitted + sign * off)
                    .collect_vec();
                let strength = |(member, seat): (&Option<usize>, u64)| match *member {
                    Some(member) => drawn[member],
                    None => sign * spread * normal(key.with(2).with(seat)),
                };
                Strengths {
                    by_seat: seats.iter().zip(0..).map(strength).collect(),
                    // One made-up duel that was no tie, so that a first tie does not make all others likely.
                    tie_share: (evidence.ties / (evidence.most_ties(&drawn) + 1.0)).min(1.0),
                }
            })
        };
        sets.par_extend(numbers.into_par_iter().flat_map_iter(pair));
    }
    Ok(sets)
}

/// Each candidate spread, with the strengths fitted under it and its posterior weight.
fn weigh_spreads(evidence: &Evidence) -> Result<Vec<(f64, Vec<f64>, f64)>> {
    let ratio = (MOST_SPREAD / LEAST_SPREAD).powf(1.0 / f64::from(SPREADS - 1));
    let (mut spreads, mut start) = (Vec::new(), vec![0.0; evidence.size()]);
    for spread in (0..SPREADS).map(|step| LEAST_SPREAD * ratio.powi(step)) {
        let Fit { strengths, hessian } = evidence.fit(Prior::Normal(spread), start)?;
        let of_strengths = -dot(&strengths, &strengths) / (2.0 * spread.powi(2))
            - evidence.size() as f64 * spread.ln();
        let of_spread = -(spread.ln() / DOUBT_OF_SPREAD).powi(2) / 2.0;
        let ln_weight = evidence.ln_likelihood(&strengths) + of_strengths
            - hessian.ln_determinant() / 2.0
            + of_spread;
        start = strengths.clone();
        spreads.push((spread, strengths, ln_weight));
    }
    let ln_weights = || spreads.iter().map(|(.., ln_weight)| *ln_weight);
    let most = ln_weights().fold(f64::MIN, f64::max);
    let total: f64 = ln_weights().map(|own| (own - most).exp()).sum();
    for (.., weight) in &mut spreads {
        *weight = (*weight - most).exp() / total;
    }
    Ok(spreads)
}

/// A normal vector whose covariance is the inverse of the Hessian H. That is H⁻¹ times a noise whose covariance
/// is H, and such a noise is a sum over the prior and the pairs, as H itself is. So no matrix is factored.
fn deviations(Fit { hessian, .. }: &Fit, spread: f64, key: Key) -> Vec<f64> {
    let of_prior = |member: usize| normal(key.with(0).with(member as u64)) / spread;
    let mut noise = (0..hessian.size()).map(of_prior).collect_vec();
    for (&([a, b], weight), number) in hessian.links.iter().zip(0..) {
        let shove = f64::from(weight).sqrt() * normal(key.with(1).with(number));
        noise[a as usize] += shove;
        noise[b as usize] -= shove;
    }
    let (Ok(deviations) | Err(deviations)) = hessian.solve(noise, 1e-6);
    deviations
}

/// A standard normal number, by the Box-Muller transform.
pub fn normal(key: Key) -> f64 {
    const STEPS: u64 = 1 << 32;
    let [radius, turn] =
        [0, 1].map(|part| (key.with(part).below(STEPS) as f64 + 0.5) / STEPS as f64);
    (-2.0 * radius.ln()).sqrt() * (std::f64::consts::TAU * turn).cos()
}
