//! Rows and columns that a sheet hides. They are read like any other, and the user is told.

use std::ops::Range;

use itertools::Itertools;

use crate::input::table::grid::{Grid, MAX_COLUMNS};
use crate::model::words::count;

/// The hidden rows and columns of a sheet, as sorted ranges that count from 0.
#[derive(Default)]
pub struct HiddenRanges {
    pub rows: Vec<Range<u64>>,
    pub columns: Vec<Range<u64>>,
}

impl HiddenRanges {
    /// A note that counts the hidden rows and columns that are not empty.
    pub fn note(&self, grid: &Grid) -> Option<String> {
        let hides = |ranges: &[Range<u64>], at: u64| {
            let first = ranges.partition_point(|range| range.end <= at);
            ranges.get(first).is_some_and(|range| range.contains(&at))
        };
        let all_rows = || grid.rows_from(0);
        let rows = all_rows().filter(|row| hides(&self.rows, u64::from(row.line()) - 1));
        let width = all_rows().map(|row| row.width()).max()?.min(MAX_COLUMNS);
        let is_filled = |column| all_rows().any(|row| !row.cell(column).is_empty());
        let columns = (0..width).filter(|&at| hides(&self.columns, at as u64) && is_filled(at));
        let counted = |number, noun| (number > 0).then(|| count(number, noun));
        let rows = counted(rows.count(), "hidden row");
        let columns = counted(columns.count(), "hidden column");
        let both = rows.into_iter().chain(columns).join(" and ");
        (!both.is_empty())
            .then(|| format!("read {both} like any other; delete what is not to be imported"))
    }
}
