//! Figures with 95% intervals, and quantiles.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// A 95% interval is this many standard errors to either side.
pub const Z: f64 = 1.959_963_984_540_054;

/// A value with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(probability: f64) -> Self {
        let value = probability.clamp(0.0, 1.0);
        Self {
            value,
            low: value,
            high: value,
        }
    }

    /// A proportion with Wilson's interval, which stays sound near 0 and 1.
    pub fn wilson(successes: f64, trials: u64) -> Self {
        Self::within_errors(successes / trials as f64, trials as f64, Z)
    }

    /// Wilson's interval for a share of `n` trials, with `z` standard errors to either side.
    pub fn within_errors(value: f64, n: f64, z: f64) -> Self {
        let centre = (n * value + z * z / 2.0) / (n + z * z);
        let spread = z / (n + z * z) * (n * value * (1.0 - value) + z * z / 4.0).sqrt();
        Self {
            value,
            low: (centre - spread).clamp(0.0, value),
            high: (centre + spread).clamp(value, 1.0),
        }
    }

    /// The mean of equally large samples of a share, which have `trials` between them. `None` for fewer than two.
    ///
    /// Student's interval would shrink to nothing where a few samples happen to agree. This is Wilson's,
    /// for the effective sample size that gives the same variance, and at least that of one trial that went otherwise.
    pub fn of_shares(shares: &[f64], trials: u64) -> Option<Self> {
        let (value, trials) = (mean(shares), trials as f64);
        let doubt = (variance(shares)? / shares.len() as f64).max(trials.powi(-2));
        Some(match value * (1.0 - value) / doubt {
            0.0 => Self::within_errors(value, trials, Z),
            size => Self::within_errors(value, size, student(shares)?),
        })
    }

    /// A mean with Student's interval. `None` for fewer than two samples.
    pub fn of_mean(samples: &[f64]) -> Option<Self> {
        let (value, t) = (mean(samples), student(samples)?);
        let spread = t * (variance(samples)? / samples.len() as f64).sqrt();
        Some(Self {
            value,
            low: value - spread,
            high: value + spread,
        })
    }
}

/// The straight line that fits some points best, by least squares.
#[derive(Clone, Copy)]
pub struct Trend {
    centre: [f64; 2],
    slope: f64,
}

impl Trend {
    /// `None` unless the points differ in x.
    pub fn of(points: &[[f64; 2]]) -> Option<Self> {
        let centre = [0, 1]
            .map(|axis| points.iter().map(|point| point[axis]).sum::<f64>() / points.len() as f64);
        let moment = |axis: usize| {
            points
                .iter()
                .map(|point| (point[0] - centre[0]) * (point[axis] - centre[axis]))
                .sum::<f64>()
        };
        let varies = points.iter().any(|[x, _]| *x != points[0][0]);
        varies.then(|| Self {
            centre,
            slope: moment(1) / moment(0),
        })
    }

    pub fn at(self, x: f64) -> f64 {
        self.centre[1] + self.slope * (x - self.centre[0])
    }
}

/// Student's t for a 95% interval around the mean of the samples.
fn student(samples: &[f64]) -> Option<f64> {
    let freedom = samples.len().checked_sub(1)? as f64;
    Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975))
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// The sample variance. `None` for fewer than two samples.
pub fn variance(samples: &[f64]) -> Option<f64> {
    let freedom = (samples.len() > 1).then(|| samples.len() - 1)?;
    let centre = mean(samples);
    let squares = samples.iter().map(|sample| (sample - centre).powi(2));
    Some(squares.sum::<f64>() / freedom as f64)
}

/// The least, the quartiles and the greatest, interpolated as spreadsheets do. `None` for no values.
pub fn five_numbers(values: &mut [f64]) -> Option<[f64; 5]> {
    values.sort_by(f64::total_cmp);
    let shares = [0.0, 0.25, 0.5, 0.75, 1.0];
    (!values.is_empty()).then(|| shares.map(|share| quantile(values, share)))
}

/// The interpolated quantile of sorted values, of which there must be at least one.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = share * (sorted.len() - 1) as f64;
    let [below, above] = [position.floor(), position.ceil()].map(|at| sorted[at as usize]);
    below + (above - below) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(estimate: Estimate) -> String {
        format!("{:.3} {:.3}", estimate.low, estimate.high)
    }

    #[test]
    fn intervals_match_their_textbook_values() {
        assert_eq!(ends(Estimate::wilson(81.0, 263)), "0.255 0.366");
        assert_eq!(ends(Estimate::wilson(0.0, 20)), "0.000 0.161");
        let of_three = Estimate::of_mean(&[1.0, 2.0, 3.0]).unwrap();
        assert_eq!(ends(of_three), "-0.484 4.484");
        assert_eq!(Estimate::of_mean(&[5.0]), None);
    }

    #[test]
    fn a_mean_has_the_t_of_the_printed_tables() {
        for (freedom, printed) in [
            (1, "12.7062"),
            (11, "2.2010"),
            (19, "2.0930"),
            (999, "1.9623"),
        ] {
            // The standard error of these samples is 1.
            let samples: Vec<f64> = (0..=freedom)
                .map(|at| if at % 2 == 0 { 1.0 } else { -1.0 } * f64::from(freedom).sqrt())
                .collect();
            let high = Estimate::of_mean(&samples).unwrap().high;
            assert_eq!(format!("{high:.4}"), printed);
        }
    }

    #[test]
    fn an_interval_over_seeds_holds_the_true_share_however_few_the_duels() {
        use crate::rng::Key;
        for (truth, duels, seeds) in [
            (0.86, 1, 3),
            (0.86, 1, 10),
            (0.97, 2, 20),
            (0.5, 2, 3),
            (0.3, 500, 5),
        ] {
            let is_covered = |sweep: &u64| {
                let wins = |seed| {
                    let key = Key::default().with(*sweep).with(seed);
                    (0..duels).filter(|&at| key.with(at).chance(truth)).count()
                };
                let shares =
                    Vec::from_iter((0..seeds).map(|seed| wins(seed) as f64 / duels as f64));
                let estimate = Estimate::of_shares(&shares, duels * seeds).unwrap();
                (estimate.low..=estimate.high).contains(&truth)
            };
            let covered = (0..1000).filter(is_covered).count();
            assert!(covered >= 920, "{truth} {duels} {seeds}: {covered}");
        }
    }

    #[test]
    fn an_interval_over_seeds_is_no_wider_where_they_agree() {
        let width = |first: f64| {
            let mut shares = [2.0 / 7.0; 10];
            shares[0] = first / 7.0;
            let estimate = Estimate::of_shares(&shares, 70).unwrap();
            estimate.high - estimate.low
        };
        // Student's t for ten is 2.262, and one duel in 70 is the least error.
        assert!((width(2.0) - 2.0 * 2.262 / 70.0).abs() < 0.001);
        assert!(width(2.0) < width(4.0));
    }

    #[test]
    fn quartiles_are_interpolated() {
        let numbers = five_numbers(&mut [4.0, 1.0, 3.0, 2.0]);
        assert_eq!(numbers, Some([1.0, 1.75, 2.5, 3.25, 4.0]));
    }
}
