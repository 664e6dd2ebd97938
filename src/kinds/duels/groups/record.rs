//! A win rate, and how certain it is.

use std::iter::Sum;

use crate::model::statistics::Estimate;
use crate::model::{Cell, Tally, row};
use crate::sorting::Ordered;

/// The duels of a fighter or a group, with the variance that chance gives their result.
#[derive(Clone, Copy, Default)]
pub struct WinRecord {
    pub tally: Tally,
    /// Of its points, as repeated trials of each pair show it. 0 where pairs met only once.
    pub variance: f64,
}

impl Sum for WinRecord {
    fn sum<I: Iterator<Item = Self>>(records: I) -> Self {
        let mut total = Self::default();
        for record in records {
            total.tally += record.tally;
            total.variance += record.variance;
        }
        total
    }
}

impl WinRecord {
    pub fn rate(self) -> f64 {
        self.tally.win_rate().unwrap_or(0.5)
    }

    /// The standard error of the rate.
    pub fn error(self) -> f64 {
        self.variance.sqrt() / self.tally.duels().max(1) as f64
    }

    /// Wilson's interval, for the effective sample size: as many coin flips as have the same standard error.
    pub fn estimate(self) -> Estimate {
        let (value, duels) = (self.rate(), self.tally.duels().max(1));
        // Where no pair's trials differed, about three duels might have gone otherwise: the rule of three.
        const UNSEEN_VARIANCE: f64 = 2.25;
        let flips_with =
            |variance: f64| (value * (1.0 - value) * (duels as f64).powi(2) / variance) as u64;
        let flips = match self.variance > 0.0 {
            _ if value == 0.0 || value == 1.0 => duels,
            true => ((value * (1.0 - value) / self.error().powi(2)) as u64).max(1),
            false => flips_with(UNSEEN_VARIANCE).max(duels),
        };
        let interval = Estimate::wilson(value * flips as f64, flips);
        Estimate { value, ..interval }
    }

    /// The rate for a chart. Without chance it has no interval.
    pub fn bar(self, has_chance: bool) -> Estimate {
        match has_chance {
            true => self.estimate(),
            false => Estimate::exact(self.rate()),
        }
    }

    pub fn rate_cell(self) -> Cell {
        self.tally.win_rate().map(Cell::Share).into()
    }

    /// `win_rate low high`. Without chance there is no interval.
    pub fn interval_cells(self, has_chance: bool) -> Vec<Cell> {
        let interval = (has_chance && self.tally.duels() > 0).then(|| self.estimate());
        let ends = interval.map(|ends| (Cell::Share(ends.low), Cell::Share(ends.high)));
        let (low, high) = ends.unzip();
        row![self.rate_cell(), low, high]
    }
}

/// The positions of the records, by win rate. Equals stay in their order.
pub fn strongest_first(records: &[WinRecord]) -> Vec<usize> {
    (0..records.len())
        .ordered_by(|&a, &b| records[b].rate().total_cmp(&records[a].rate()))
        .collect()
}
