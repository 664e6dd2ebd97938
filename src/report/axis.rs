//! A scale that starts and ends at round numbers.

use itertools::Itertools;

/// A chart's scale, which starts and ends at round numbers.
pub struct Axis {
    /// Evenly spaced, the least first. There are at least two.
    pub ticks: Vec<f64>,
    decimals: usize,
}

impl Axis {
    pub fn of(ticks: Vec<f64>) -> Self {
        Self { ticks, decimals: 0 }
    }

    /// An axis that covers the values, with at most five intervals between its ticks.
    pub fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (least, most) = match finite.minmax().into_option() {
            Some((least, most)) if most - least > 1e-9 * most.abs().max(1.0) => (least, most),
            Some((only, _)) => (
                only - only.abs().max(1e6) * 1e-6,
                only + only.abs().max(1e6) * 1e-6,
            ),
            None => (0.0, 1.0),
        };
        let power = 10f64.powf(((most - least) / 5.0).log10().floor());
        let spaces = |space: &f64| (most / space).ceil() - (least / space).floor();
        let round = [1.0, 2.0, 5.0, 10.0].map(|factor| factor * power);
        let space = round
            .into_iter()
            .find(|space| spaces(space) <= 5.0)
            .unwrap_or(20.0 * power);
        let first = (least / space).floor();
        Self {
            ticks: (0..=spaces(&space) as u8)
                .map(|tick| (first + f64::from(tick)) * space)
                .collect(),
            decimals: (-space.log10() - 1e-9).ceil().max(0.0) as usize,
        }
    }

    /// Where a value lies, from 0 at the first tick to 1 at the last.
    pub fn share(&self, value: f64) -> f64 {
        let (first, last) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        (value - first) / (last - first)
    }

    pub fn labels(&self) -> impl DoubleEndedIterator<Item = String> {
        // Adding 0 turns -0 into 0.
        self.ticks
            .iter()
            .map(|tick| format!("{:.*}", self.decimals, tick + 0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_take_in_every_value() {
        let labels = |values: &[f64]| Axis::spanning(values.iter().copied()).labels().join(" ");
        assert_eq!(labels(&[1783.0, 2096.9]), "1700 1800 1900 2000 2100");
        assert_eq!(labels(&[-0.03, 0.12]), "-0.05 0.00 0.05 0.10 0.15");
        assert_eq!(labels(&[0.0, 51.0]), "0 20 40 60");
        assert_eq!(labels(&[1500.0]), "1499.0 1499.5 1500.0 1500.5 1501.0");
    }
}
