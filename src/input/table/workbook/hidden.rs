//! Rows and columns that a sheet hides. They are read like any other, and the user is told.

use std::ops::Range;

use itertools::Itertools;

use crate::input::table::grid::{Grid, MAX_COLUMNS};
use crate::model::words::count;

/// Each from 0, and in order.
#[derive(Default)]
pub struct Hidden {
    pub rows: Vec<Range<u64>>,
    pub columns: Vec<Range<u64>>,
}

impl Hidden {
    /// Counts those that hold something.
    pub fn note(&self, grid: &Grid) -> Option<String> {
        let hides = |ranges: &[Range<u64>], at: u64| {
            let first = ranges.partition_point(|range| range.end <= at);
            ranges.get(first).is_some_and(|range| range.contains(&at))
        };
        let rows = grid
            .rows_from(0)
            .filter(|row| hides(&self.rows, u64::from(row.line()) - 1));
        let width = grid
            .rows_from(0)
            .map(|row| row.width())
            .max()?
            .min(MAX_COLUMNS);
        let columns = (0..width).filter(|&column| {
            hides(&self.columns, column as u64)
                && grid.rows_from(0).any(|row| !row.cell(column).is_empty())
        });
        let counts = [
            (rows.count(), "hidden row"),
            (columns.count(), "hidden column"),
        ];
        let counts = counts.into_iter().filter(|(number, _)| *number > 0);
        let both = counts
            .map(|(number, noun)| count(number, noun))
            .join(" and ");
        (!both.is_empty())
            .then(|| format!("read {both} like any other; delete what is not to be imported"))
    }
}
