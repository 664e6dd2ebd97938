//! The Bradley-Terry fit: the likeliest strengths given the duels, where a lead of θ wins with logistic chance σ(θ).
//!
//! A tie is half a win for each. A prior keeps the unbeaten finite. The likelihood is then strictly
//! concave, and Newton's method finds its maximum.

use itertools::izip;

use super::chance;
use super::hessian::{Hessian, dot};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::Tally;

const MOST_NEWTON_STEPS: usize = 500;
/// The step size at which the fit stops, in logits. It is a fifty-thousandth of a rating point.
const PRECISION: f64 = 1e-7;

/// A count of how often each pair has met, built up as the duels are read.
#[derive(Default)]
pub struct Meetings {
    pairs: Vec<PairCount>,
    /// How many pairs there were when the repeats were last summed.
    distinct: usize,
}

#[derive(Clone, Copy)]
struct PairCount {
    sides: [u32; 2],
    duels: u32,
}

/// The sufficient statistics for fitting a group of fighters who have met nobody outside it.
#[derive(Default)]
pub struct Evidence {
    /// The members' positions in the history. Within the group they are numbered by this list.
    pub members: Vec<usize>,
    /// Each member's wins, plus half of its ties.
    points: Vec<f64>,
    pairs: Vec<PairCount>,
    pub ties: f64,
}

/// The prior distribution of a strength.
#[derive(Clone, Copy)]
pub enum Prior {
    /// As if the fighter had tied once against a strength of 0.
    OneTie,
    /// Normal around 0, with this standard deviation.
    Normal(f64),
}

/// The fitted strengths of a group, and the curvature at them.
pub struct Fit {
    /// In logits.
    pub strengths: Vec<f64>,
    pub hessian: Hessian,
}

impl Meetings {
    pub fn add(&mut self, [a, b]: [u32; 2]) {
        self.pairs.push(PairCount {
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

    /// Splits the fighters into groups, numbered from 0. Each comes with its record and its group, which its foes share.
    pub fn split<'a>(
        mut self,
        fighters: impl Iterator<Item = (&'a Tally, usize)>,
    ) -> Vec<Evidence> {
        self.sum_repeats();
        let (mut groups, mut places) = (Vec::<Evidence>::new(), Vec::new());
        for (position, (record, number)) in fighters.enumerate() {
            groups.resize_with(groups.len().max(number + 1), Evidence::default);
            let group = &mut groups[number];
            places.push((number, group.members.len() as u32));
            group.members.push(position);
            let half_ties = record.ties as f64 / 2.0;
            group.points.push(record.wins as f64 + half_ties);
            group.ties += half_ties;
        }
        // Group 0 usually has most of the pairs, so its pairs stay where they are.
        self.pairs.retain_mut(|pair| {
            let [(number, a), (_, b)] = pair.sides.map(|side| places[side as usize]);
            pair.sides = [a, b];
            groups[number].pairs.extend((number > 0).then_some(*pair));
            number == 0
        });
        if let Some(first) = groups.first_mut() {
            first.pairs = self.pairs;
        }
        groups
    }
}

impl Prior {
    /// The first derivative of the log prior, and the negated second.
    fn shape(self, strength: f64) -> (f64, f64) {
        match self {
            Self::OneTie => (0.5 - chance(strength), chance(strength) * chance(-strength)),
            Self::Normal(spread) => (-strength / spread.powi(2), spread.powi(-2)),
        }
    }
}

fn longest(step: &[f64]) -> f64 {
    step.iter()
        .fold(0.0, |longest, part| part.abs().max(longest))
}

impl Evidence {
    pub fn size(&self) -> usize {
        self.members.len()
    }

    pub fn pairs(&self) -> usize {
        self.pairs.len()
    }

    /// Newton's method with step halving, starting from these strengths.
    pub fn fit(&self, prior: Prior, mut strengths: Vec<f64>) -> Result<Fit> {
        let mut hessian = Hessian::default();
        let mut gradient = self.measure(prior, &strengths, &mut hessian);
        for _ in 0..MOST_NEWTON_STEPS {
            // A rough solution will do, since the next step corrects it.
            let (Ok(mut step) | Err(mut step)) = hessian.solve(gradient, 1e-6);
            if longest(&step) < PRECISION {
                return Ok(Fit { strengths, hessian });
            }
            strengths = loop {
                let tried = Vec::from_iter(izip!(&strengths, &step).map(|(from, by)| from + by));
                gradient = self.measure(prior, &tried, &mut hessian);
                // Either condition proves a gain: over so short a step the curvature changes too little to undo it.
                if longest(&step) <= 0.5 || dot(&gradient, &step) >= 0.0 {
                    break tried;
                }
                step.iter_mut().for_each(|part| *part /= 2.0);
            };
        }
        Err(Error::failed("the ratings do not settle").hint(message!(
            "rate fewer battles, or give {}",
            Setting::Method.with("elo")
        )))
    }

    /// The gradient of the log posterior. The curvature goes to `hessian`, whose memory is reused.
    fn measure(&self, prior: Prior, strengths: &[f64], hessian: &mut Hessian) -> Vec<f64> {
        /// Rules without luck leave most pairs so far apart that they add no curvature.
        const NEGLIGIBLE: f64 = 1e-10;
        let mut gradient: Vec<f64>;
        (gradient, hessian.diagonal) = strengths.iter().map(|own| prior.shape(*own)).unzip();
        izip!(&mut gradient, &self.points).for_each(|(slope, points)| *slope += points);
        hessian.links.clear();
        for &PairCount { sides, duels } in &self.pairs {
            let ([a, b], duels) = (sides.map(|side| side as usize), f64::from(duels));
            let of_a = chance(strengths[a] - strengths[b]);
            gradient[a] -= duels * of_a;
            gradient[b] -= duels * (1.0 - of_a);
            // The diagonal takes the rounded weight too, or a large pool's level would be lost in the difference.
            let weight = (duels * of_a * (1.0 - of_a)) as f32;
            hessian.diagonal[a] += f64::from(weight);
            hessian.diagonal[b] += f64::from(weight);
            if f64::from(weight) > NEGLIGIBLE {
                hessian.links.push((sides, weight));
            }
        }
        gradient
    }

    /// The sum over all duels of a function of the two strengths.
    fn sum_over_duels(&self, strengths: &[f64], figure: impl Fn(f64, f64) -> f64) -> f64 {
        let of_pair = |pair: &PairCount| {
            let [a, b] = pair.sides.map(|side| strengths[side as usize]);
            f64::from(pair.duels) * figure(a, b)
        };
        self.pairs.iter().map(of_pair).sum()
    }

    /// The log-likelihood, without a prior.
    pub fn ln_likelihood(&self, strengths: &[f64]) -> f64 {
        let ln_sum_of_exponentials = |a: f64, b: f64| a.max(b) + (-(a - b).abs()).exp().ln_1p();
        dot(&self.points, strengths) - self.sum_over_duels(strengths, ln_sum_of_exponentials)
    }

    /// How many of the duels could have been ties, if the weaker side had all its points from those.
    pub fn most_ties(&self, strengths: &[f64]) -> f64 {
        self.sum_over_duels(strengths, |a, b| 2.0 * chance(-(a - b).abs()))
    }
}
