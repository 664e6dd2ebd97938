//! Where the fighters start, and which rows have the wrong shape.

use std::ops::Range;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::table::grid::{Grid, Merge, Row};
use crate::input::table::header::{self, TableStart, commonest, is_comment};
use crate::input::table::titles::NAME;
use crate::message::Message;
use crate::model::words::count;

/// How far down a header is looked for, and how many rows show the usual width.
const FIRST_ROWS: usize = 100;

/// The header of a roster's table, its first fighter's row, and the shape that rows should have.
pub struct RosterLayout {
    pub header: Vec<String>,
    /// False where the file starts with a fighter.
    pub has_header: bool,
    pub first_row: usize,
    /// The width of most rows, trailing separators included.
    usual_width: usize,
    /// If so, a row with a stray separator can look like one with a trailing separator.
    last_cell_may_be_empty: bool,
    is_delimited: bool,
}

pub fn find(
    grid: &Grid,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
) -> Result<RosterLayout> {
    if grid.len() == 0 {
        let error = Error::failed("there are no rows to read");
        return Err(error.hint("a roster has a row for each fighter"));
    }
    let top = grid.rows_from(0).take(FIRST_ROWS).collect_vec();
    let start = grid.keys.clone().map_or_else(
        || header::find(&top, options, notes),
        |keys| Ok(TableStart::Keys(keys)),
    )?;
    let (header, first_row, title_rows) = match start {
        TableStart::Keys(keys) => (keys, 0, 0),
        TableStart::Names(first) => (vec![NAME.to_owned()], first, first),
        TableStart::Numbered(first) => {
            let width = commonest(top[first..].iter().map(|row| row.used_width()));
            (vec![String::new(); width], first, first)
        }
        TableStart::Header(at) => {
            let rows = header_rows(&top, at, &grid.merges);
            // Columns to the right of the last title count if every row has them.
            let below = grid.rows_from(rows.end).take(FIRST_ROWS);
            let mut width = below.map(Row::used_width).max().unwrap_or(0);
            if grid.delimiter.is_some() {
                width = width.min(top[at].width());
            }
            let titles = titles_of(&top[rows.clone()], width, &grid.merges);
            (titles, rows.end, rows.start)
        }
        TableStart::Participants => {
            let is_fighter = |row: &Row| row.filled() > 1 && !is_comment(*row);
            let first = top.iter().position(is_fighter).unwrap_or(0);
            // With no header, only a comment or a blank line tells a title from a fighter that lacks its class.
            let is_set_apart =
                |at: &usize| is_comment(top[at - 1]) || top[*at].line() > top[at - 1].line() + 1;
            let first = (1..=first).rfind(is_set_apart).unwrap_or(0);
            let titles = header::of_participants(&top[first..], options, notes)?;
            (titles, first, first)
        }
    };
    if title_rows > 0 {
        notes.push(message!(
            "skipped {} above line {}",
            count(title_rows, "title or comment row"),
            top[title_rows].line()
        ));
    }
    if first_row == grid.len() {
        let line = top[title_rows].line();
        let cause = format!("line {line} is a header, and no fighters follow it");
        return Err(Error::failed(cause).hint("add a row for each fighter below it"));
    }
    let rows = grid.rows_from(first_row);
    let last = header.len().saturating_sub(1);
    Ok(RosterLayout {
        usual_width: commonest(rows.clone().take(FIRST_ROWS).map(Row::width)),
        last_cell_may_be_empty: rows
            .into_iter()
            .any(|row| row.width() == header.len() && row.cell(last).is_empty()),
        is_delimited: grid.delimiter.is_some(),
        has_header: grid.keys.is_some() || first_row > title_rows,
        header,
        first_row,
    })
}

/// The rows of the header: several if a cell is merged down through row `at`, beside titles that are grouped.
fn header_rows(top: &[Row], at: usize, merges: &[Merge]) -> Range<usize> {
    let highest = merges
        .iter()
        .map(|merge| &merge.lines)
        .filter(|lines| lines.contains(&top[at].line()))
        .max_by_key(|lines| lines.end().saturating_sub(*lines.start()));
    let Some(lines) = highest else {
        return at..at + 1;
    };
    let first = top.partition_point(|row| row.line() < *lines.start());
    let end = top.partition_point(|row| row.line() <= *lines.end());
    let groups =
        |merge: &Merge| *merge.lines.start() == *lines.start() && merge.lines.end() < lines.end();
    let has_groups = merges.iter().any(groups);
    if has_groups { first..end } else { at..at + 1 }
}

/// Each column's title: its lowest text in the header, after its group's title if another column has the same.
fn titles_of(rows: &[Row], least_width: usize, merges: &[Merge]) -> Vec<String> {
    let widths = rows.iter().map(|row| row.used_width());
    let width = widths.fold(least_width, usize::max);
    let lowest = |column| {
        let mut cells = rows.iter().rev().map(|row| row.cell(column));
        cells.find(|cell| !cell.is_empty()).unwrap_or_default()
    };
    let bearers = (0..width).map(lowest).counts();
    let is_group = |merge: &&Merge| *merge.lines.start() == rows[0].line();
    let groups = merges.iter().filter(is_group).take(width).collect_vec();
    let title = |column| {
        let group = groups.iter().find(|merge| merge.columns.contains(&column));
        let above = rows[0].cell(group.map_or(column, |merge| *merge.columns.start()));
        match lowest(column) {
            own if rows.len() > 1 && bearers[own] > 1 && own != above => format!("{above} {own}"),
            own => own.to_owned(),
        }
    };
    (0..width).map(title).collect()
}

impl RosterLayout {
    /// Whether this may be a list of names, split because some hold a separator. `has_classes` speaks against that.
    pub fn may_be_of_names(&self, grid: &Grid, has_classes: bool) -> bool {
        let widths = || grid.rows_from(self.first_row).map(Row::width);
        let has_no_columns = self.header.len() == 1 || !self.has_header && !has_classes;
        self.is_delimited && has_no_columns && widths().contains(&1) && !widths().all_equal()
    }

    pub fn misshapen(&self, row: Row) -> Option<String> {
        let expected = self.header.len();
        let is_suspect = self.is_delimited
            && self.last_cell_may_be_empty
            && row.width() > self.usual_width.max(expected);
        let mut titled_cells = self.header.iter().zip(row.cells());
        let starts_with = |mark| row.cell(0).starts_with(mark);
        if row.used_width() > expected || is_suspect {
            let found = row
                .used_width()
                .max(if is_suspect { row.width() } else { 0 });
            Some(format!(
                "{found} cells where {expected} are expected; put quotes around a cell that holds the separator"
            ))
        } else if self.is_delimited && row.width() < expected {
            Some(format!(
                "{} where {expected} are expected; add what is missing",
                count(row.width(), "cell")
            ))
        } else if self.is_delimited && (starts_with("# ") || starts_with("//")) {
            Some("this looks like a comment; delete it, or move it above the header".into())
        } else if titled_cells.all(|(title, cell)| title.eq_ignore_ascii_case(cell)) && expected > 1
        {
            Some("the header is repeated here; delete this row".into())
        } else {
            None
        }
    }
}
