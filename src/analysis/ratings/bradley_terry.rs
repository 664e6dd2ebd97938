//! The strengths under which the duels on record are likeliest, where a lead of θ wins with chance σ(θ).
//!
//! A tie is half a win for each. Everyone also has one made-up tie against a strength of 0, which keeps
//! the unbeaten finite. The likelihood is then strictly concave, and Newton's method climbs to its top.

use itertools::{Itertools, izip};
use nalgebra::{Cholesky, DMatrix, DVector};

use super::{AVERAGE, POINTS_A_LOGIT, chance};
use crate::error::{Error, Result};
use crate::model::Tally;
use crate::model::statistics::{Estimate, Z, mean};

/// Exact errors take the cube of the number of fighters.
pub const MOST_FOR_EXACT_ERRORS: usize = 1000;
const MOST_NEWTON_STEPS: usize = 500;
const MOST_GRADIENT_STEPS: usize = 1000;
/// In logits. It is a fifty-thousandth of a point.
const PRECISION: f64 = 1e-7;

/// How often each pair has met, which is all that the fit needs besides each fighter's record.
#[derive(Default)]
pub struct Meetings {
    pairs: Vec<Pair>,
    /// How many there were when the repeats were last summed.
    distinct: usize,
}

#[derive(Clone, Copy)]
struct Pair {
    sides: [u32; 2],
    duels: u32,
}

pub struct Fit {
    /// In logits, by fighter.
    pub strengths: Vec<f64>,
    centre: f64,
    pairs: Vec<Pair>,
    shape: Shape,
}

/// The slope and the curvature of the log-likelihood at one point.
#[derive(Default)]
struct Shape {
    gradient: Vec<f64>,
    diagonal: Vec<f64>,
    /// The rest of the negated Hessian, as each pair's weight.
    links: Vec<([u32; 2], f32)>,
}

impl Meetings {
    pub fn add(&mut self, [a, b]: [u32; 2]) {
        self.pairs.push(Pair {
            sides: [a.min(b), a.max(b)],
            duels: 1,
        });
        // So memory grows with the pairs, and not with the duels.
        if self.pairs.len() > 2 * self.distinct + 100_000 {
            self.sum_repeats();
        }
    }

    fn sum_repeats(&mut self) {
        self.pairs.sort_unstable_by_key(|pair| pair.sides);
        self.pairs.dedup_by(|repeat, first| {
            let is_repeat = repeat.sides == first.sides;
            first.duels += if is_repeat { repeat.duels } else { 0 };
            is_repeat
        });
        self.distinct = self.pairs.len();
    }

    pub fn fit<'a>(mut self, records: impl Iterator<Item = &'a Tally>) -> Result<Fit> {
        self.sum_repeats();
        let points = records
            .map(|tally| tally.wins as f64 + (tally.ties + 1) as f64 / 2.0)
            .collect_vec();
        let (pairs, mut strengths, mut shape) =
            (self.pairs, vec![0.0; points.len()], Shape::default());
        shape.measure(&pairs, &points, &strengths);
        for _ in 0..MOST_NEWTON_STEPS {
            let mut step = shape.newton_step();
            if longest(&step) < PRECISION {
                return Ok(Fit {
                    centre: mean(&strengths),
                    strengths,
                    pairs,
                    shape,
                });
            }
            strengths = loop {
                let tried = izip!(&strengths, &step)
                    .map(|(from, by)| from + by)
                    .collect_vec();
                shape.measure(&pairs, &points, &tried);
                // Either proves a gain: over so short a step the curvature changes too little to undo it.
                if longest(&step) <= 0.5 || dot(&shape.gradient, &step) >= 0.0 {
                    break tried;
                }
                step.iter_mut().for_each(|part| *part /= 2.0);
            };
        }
        Err(Error::failed("the ratings do not settle")
            .hint("rate fewer battles, or give --method elo"))
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    izip!(a, b).map(|(a, b)| a * b).sum()
}

fn longest(step: &[f64]) -> f64 {
    step.iter()
        .fold(0.0, |longest, part| part.abs().max(longest))
}

impl Shape {
    fn measure(&mut self, pairs: &[Pair], points: &[f64], strengths: &[f64]) {
        /// Rules without luck leave most pairs so far apart that they bend nothing.
        const NEGLIGIBLE: f64 = 1e-10;
        let against_zero = izip!(points, strengths).map(|(points, &strength)| {
            (
                points - chance(strength),
                chance(strength) * chance(-strength),
            )
        });
        (self.gradient, self.diagonal) = against_zero.unzip();
        self.links.clear();
        for &Pair { sides, duels } in pairs {
            let ([a, b], duels) = (sides.map(|side| side as usize), f64::from(duels));
            let of_a = chance(strengths[a] - strengths[b]);
            self.gradient[a] -= duels * of_a;
            self.gradient[b] -= duels * (1.0 - of_a);
            // The diagonal takes the rounded weight too, or a large pool's level would be lost in the difference.
            let weight = (duels * of_a * (1.0 - of_a)) as f32;
            self.diagonal[a] += f64::from(weight);
            self.diagonal[b] += f64::from(weight);
            if f64::from(weight) > NEGLIGIBLE {
                self.links.push((sides, weight));
            }
        }
    }

    /// The negated Hessian times a vector.
    fn bend(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = izip!(&self.diagonal, vector)
            .map(|(own, part)| own * part)
            .collect_vec();
        for &([a, b], weight) in &self.links {
            product[a as usize] -= f64::from(weight) * vector[b as usize];
            product[b as usize] -= f64::from(weight) * vector[a as usize];
        }
        product
    }

    /// By conjugate gradients, scaled by the diagonal. It need only be near, since the next step corrects it.
    fn newton_step(&self) -> Vec<f64> {
        let scaled = |residual: &[f64]| {
            izip!(residual, &self.diagonal)
                .map(|(part, own)| part / own)
                .collect_vec()
        };
        let (mut step, mut residual) = (vec![0.0; self.gradient.len()], self.gradient.clone());
        let mut direction = scaled(&residual);
        let mut left = dot(&residual, &direction);
        let enough = left * 1e-6;
        for _ in 0..MOST_GRADIENT_STEPS {
            let bent = self.bend(&direction);
            let length = left / dot(&direction, &bent);
            if !(length > 0.0 && length.is_finite()) {
                break;
            }
            izip!(&mut step, &direction).for_each(|(part, by)| *part += length * by);
            izip!(&mut residual, &bent).for_each(|(part, by)| *part -= length * by);
            let steepest = scaled(&residual);
            let before = std::mem::replace(&mut left, dot(&residual, &steepest));
            if left <= enough {
                break;
            }
            izip!(&mut direction, steepest)
                .for_each(|(part, new)| *part = new + left / before * *part);
        }
        step
    }
}

impl Fit {
    pub fn rating(&self, fighter: usize) -> f64 {
        AVERAGE + POINTS_A_LOGIT * (self.strengths[fighter] - self.centre)
    }

    /// A function that gives a fighter's rating with its interval, and its standard error.
    pub fn estimator(&self) -> impl Fn(usize) -> (Estimate, f64) {
        let size = self.strengths.len();
        let root = (size <= MOST_FOR_EXACT_ERRORS)
            .then(|| Cholesky::new(self.hessian()))
            .flatten();
        let root = root.map(Cholesky::unpack);
        move |fighter| {
            // With H = LLᵀ, the variance of c·θ is |L⁻¹c|². Here c·θ is a strength less the mean.
            let exact = root.as_ref().and_then(|root| {
                let centred = |at, _| f64::from(at == fighter) - 1.0 / size as f64;
                Some(
                    root.solve_lower_triangular(&DVector::from_fn(size, centred))?
                        .norm(),
                )
            });
            let error =
                POINTS_A_LOGIT * exact.unwrap_or(self.shape.diagonal[fighter].sqrt().recip());
            let value = self.rating(fighter);
            (
                Estimate {
                    value,
                    low: value - Z * error,
                    high: value + Z * error,
                },
                error,
            )
        }
    }

    /// Negated, and only its lower half.
    fn hessian(&self) -> DMatrix<f64> {
        let mut hessian = DMatrix::from_diagonal(&DVector::from_column_slice(&self.shape.diagonal));
        for &([a, b], weight) in &self.shape.links {
            hessian[(b as usize, a as usize)] -= f64::from(weight);
        }
        hessian
    }

    /// How many of the duels could have been ties, if the weaker side had all its points from those.
    pub fn most_ties(&self) -> f64 {
        let of_pair = |&Pair {
                           sides: [a, b],
                           duels,
                       }: &Pair| {
            let gap = (self.strengths[a as usize] - self.strengths[b as usize]).abs();
            f64::from(duels) * 2.0 * chance(-gap)
        };
        self.pairs.iter().map(of_pair).sum()
    }
}
