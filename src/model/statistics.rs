//! Figures with 95% intervals, and quantiles.

const Z: f64 = 1.959_963_984_540_054;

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
        let n = trials as f64;
        let value = successes / n;
        let centre = (successes + Z * Z / 2.0) / (n + Z * Z);
        let spread = Z / (n + Z * Z) * (successes * (1.0 - value) + Z * Z / 4.0).sqrt();
        Self {
            value,
            low: (centre - spread).clamp(0.0, value),
            high: (centre + spread).clamp(value, 1.0),
        }
    }

    /// A mean with Student's interval. `None` for fewer than two samples.
    pub fn of_mean(samples: &[f64]) -> Option<Self> {
        const T: [f64; 10] = [
            12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228,
        ];
        let freedom = samples.len().checked_sub(2)? + 1;
        // Beyond the table, the series for Student's t is right to three places.
        let series = |v: f64| {
            Z + (Z.powi(3) + Z) / (4.0 * v)
                + (5.0 * Z.powi(5) + 16.0 * Z.powi(3) + 3.0 * Z) / (96.0 * v * v)
        };
        let t = T
            .get(freedom - 1)
            .copied()
            .unwrap_or_else(|| series(freedom as f64));
        let value = mean(samples);
        let variance = samples
            .iter()
            .map(|sample| (sample - value).powi(2))
            .sum::<f64>()
            / freedom as f64;
        let spread = t * (variance / samples.len() as f64).sqrt();
        Some(Self {
            value,
            low: value - spread,
            high: value + spread,
        })
    }
}

pub fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

/// The least, the quartiles and the greatest, interpolated as spreadsheets do. `None` for no values.
pub fn five_numbers(values: &mut [f64]) -> Option<[f64; 5]> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    Some([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| {
        let position = share * last as f64;
        let (below, above) = (
            values[position.floor() as usize],
            values[position.ceil() as usize],
        );
        below + (above - below) * position.fract()
    }))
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
        assert_eq!(
            Estimate::of_mean(&[1.0, 2.0, 3.0]).map(ends).unwrap(),
            "-0.484 4.484"
        );
        assert_eq!(Estimate::of_mean(&[5.0]), None);
    }

    #[test]
    fn quartiles_are_interpolated() {
        assert_eq!(
            five_numbers(&mut [4.0, 1.0, 3.0, 2.0]),
            Some([1.0, 1.75, 2.5, 3.25, 4.0])
        );
    }
}
