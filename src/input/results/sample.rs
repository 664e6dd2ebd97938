//! What the cells of a column look like, judged on some rows from all through the file.

use itertools::Itertools;

use super::columns::ResultColumns;
use super::dates::{looks_like_a_date, time_in};
use super::row::RowReader;
use crate::input::table::cells::{self, DecimalMark};
use crate::input::table::grid::{Grid, Row};
use crate::input::table::header;
use crate::model::{WrittenScore, read_side};

const SAMPLED: usize = 200;

/// Some rows below a header.
pub struct Sample<'a>(Vec<Row<'a>>);

/// The rows from this one on that may be matches. A long table repeats its titles.
pub fn match_rows<'a>(
    grid: &'a Grid,
    first: usize,
    titles: &'a [String],
) -> impl Iterator<Item = Row<'a>> + Clone {
    grid.rows_from(first)
        .filter(|row| may_be_a_match(*row, titles))
}

fn may_be_a_match(row: Row, titles: &[String]) -> bool {
    let is_remark = header::is_comment(row) && row.filled() == 1;
    // A heading, such as a month, that was merged across the table.
    let is_heading = row.width() > 2 && row.cells().all_equal();
    let mut filled = row.cells().filter(|cell| !cell.is_empty());
    let is_a_sum = |first: &str| {
        ["total", "totals", "sum"]
            .iter()
            .any(|word| first.trim_end_matches(':').eq_ignore_ascii_case(word))
    };
    let is_totals = filled.next().is_some_and(is_a_sum) && filled.all(is_number);
    !is_remark
        && !is_totals
        && !is_heading
        && !titles
            .iter()
            .enumerate()
            .all(|(at, title)| row.cell(at) == title)
}

pub fn is_number(cell: &str) -> bool {
    read_side(cell).is_some() || cells::any_number(cell, DecimalMark::Point).is_some()
}

pub fn is_score(cell: &str) -> bool {
    cell.parse::<WrittenScore>().is_ok()
}

/// A score that could be nothing else, as the time `19:45` and the season `2019-20` could.
pub fn is_surely_a_score(cell: &str) -> bool {
    const LARGEST: u32 = 999;
    let is_a_time = cell
        .rsplit_once(':')
        .is_some_and(|(_, minutes)| minutes.len() == 2)
        && time_in(cell).is_some();
    let score = cell
        .parse::<WrittenScore>()
        .ok()
        .and_then(|written| written.score);
    !is_a_time
        && score.is_some_and(|score| score.total.wholes.iter().all(|number| *number <= LARGEST))
}

pub fn is_name(cell: &str) -> bool {
    cell.contains(char::is_alphabetic)
        && !cell.contains("://")
        && !is_surely_a_score(cell)
        && !looks_like_a_date(cell)
}

impl<'a> Sample<'a> {
    pub fn below(grid: &'a Grid, first: usize, titles: &[String]) -> Self {
        // The first rows too, since a season that has just begun has its results only there.
        let stride = ((grid.len() - first) / SAMPLED).max(1) | 1;
        let indexes = (first..grid.len())
            .take(SAMPLED / 4)
            .merge((first..grid.len()).step_by(stride))
            .dedup();
        Self(
            indexes
                .map(|index| grid.row(index))
                .filter(|row| may_be_a_match(*row, titles))
                .collect(),
        )
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.0.iter().copied()
    }

    pub fn readers<'b>(
        &'b self,
        columns: &'b ResultColumns,
    ) -> impl Iterator<Item = RowReader<'b>> {
        self.0.iter().map(|row| RowReader::new(columns, *row))
    }

    /// Those that are not missing.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + Clone {
        self.rows()
            .map(move |row| row.cell(column))
            .filter(|cell| !cells::is_missing(cell) && *cell != "*")
    }

    /// Whether more than half of a column's cells are such. `None` if it has none.
    pub fn holds(&self, column: usize, is_such: fn(&str) -> bool) -> Option<bool> {
        most(self.cells(column).map(is_such))
    }

    /// Whether two columns draw on the same names, and hardly ever have the same in one row.
    pub fn are_opponents(&self, [a, b]: [usize; 2]) -> bool {
        let names = self.cells(a).collect::<rustc_hash::FxHashSet<_>>();
        let differ = self
            .rows()
            .filter(|row| !row.cell(a).is_empty())
            .map(|row| row.cell(a) != row.cell(b));
        self.cells(b).any(|name| names.contains(name))
            && differ.clone().filter(|differs| !differs).count() * 20 <= differ.count()
    }
}

/// Whether more than half are true. `None` of none.
pub fn most(answers: impl Iterator<Item = bool>) -> Option<bool> {
    let (yes, all) = answers.fold((0, 0), |(yes, all), answer| {
        (yes + usize::from(answer), all + 1)
    });
    (all > 0).then_some(2 * yes > all)
}
