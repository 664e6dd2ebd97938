//! Where the header is, where the fighters start, and which rows have the wrong shape.

use itertools::Itertools;

use super::Options;
use super::cells::{self, Decimal};
use super::fields::{self, CLASS, NAME};
use super::grid::{Grid, Row};
use crate::error::{Error, Result};
use crate::model::words::{count, excerpt, same_name};
use crate::model::{HERO_STATS, RosterKind};

/// How far down a header is looked for, and how many rows show the usual width.
const FIRST_ROWS: usize = 100;

pub struct Layout {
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

pub fn find(grid: &Grid, options: &Options, notes: &mut Vec<String>) -> Result<Layout> {
    if grid.len() == 0 {
        return Err(Error::failed("there are no rows to read").hint("a roster has a row for each fighter"));
    }
    let top = grid.rows_from(0).take(FIRST_ROWS).collect_vec();
    let start = grid.keys.clone().map_or_else(|| find_start(&top, options, notes), Start::Keys);
    let (header, first_row, title_rows) = match start {
        Start::Keys(keys) => (keys, 0, 0),
        Start::Numbered(first) => {
            (vec![String::new(); commonest(top[first..].iter().map(|row| row.used_width()))], first, first)
        }
        Start::Header(at) => {
            // Columns to the right of the last title count if every row has them.
            let width = grid.rows_from(at + 1).take(FIRST_ROWS).map(Row::used_width).max().unwrap_or(0);
            let width = if grid.delimiter.is_some() { width.min(top[at].width()) } else { width };
            ((0..width.max(top[at].used_width())).map(|column| top[at].cell(column).to_owned()).collect(), at + 1, at)
        }
        Start::Participants => {
            let first = top.iter().position(|row| row.filled() > 1 && !is_comment(*row)).unwrap_or(0);
            // With no header, only a comment or a blank line tells a title from a fighter that lacks its class.
            let is_set_apart = |at: &usize| is_comment(top[at - 1]) || top[*at].line() > top[at - 1].line() + 1;
            let first = (1..=first).rfind(is_set_apart).unwrap_or(0);
            (bare_header(&top[first..], options)?, first, first)
        }
    };
    if title_rows > 0 {
        notes.push(format!(
            "skipped {} above line {}",
            count(title_rows, "title or comment row"),
            top[title_rows].line()
        ));
    }
    if first_row == grid.len() {
        return Err(Error::failed(format!("line {} is a header, and no fighters follow it", top[title_rows].line()))
            .hint("add a row for each fighter below it"));
    }
    let rows = grid.rows_from(first_row);
    let last = header.len().saturating_sub(1);
    Ok(Layout {
        usual_width: commonest(rows.clone().take(FIRST_ROWS).map(Row::width)),
        last_cell_may_be_empty: rows.into_iter().any(|row| row.width() == header.len() && row.cell(last).is_empty()),
        is_delimited: grid.delimiter.is_some(),
        has_header: grid.keys.is_some() || first_row > title_rows,
        header,
        first_row,
    })
}

impl Layout {
    pub fn misshapen(&self, row: Row) -> Option<String> {
        let expected = self.header.len();
        let is_suspect =
            self.is_delimited && self.last_cell_may_be_empty && row.width() > self.usual_width.max(expected);
        if row.used_width() > expected || is_suspect {
            let found = row.used_width().max(if is_suspect { row.width() } else { 0 });
            Some(format!(
                "{found} cells where {expected} are expected; put quotes around a cell that holds the separator"
            ))
        } else if self.is_delimited && row.width() < expected {
            Some(format!("{} where {expected} are expected; add what is missing", count(row.width(), "cell")))
        } else if self.header.iter().zip(row.cells()).all(|(title, cell)| title.eq_ignore_ascii_case(cell))
            && expected > 1
        {
            Some("the header is repeated here; delete this row".into())
        } else {
            None
        }
    }
}

fn commonest(widths: impl Iterator<Item = usize>) -> usize {
    widths.counts().into_iter().max_by_key(|&(width, rows)| (rows, width)).map_or(0, |(width, _)| width)
}

fn is_comment(row: Row) -> bool {
    // A fighter may be called #1 Fan.
    let is_number = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    row.cell(0).strip_prefix('#').is_some_and(|rest| !is_number(rest)) || row.cell(0).starts_with("//")
}

fn is_known_class(cell: &str, options: &Options) -> bool {
    options.known_classes.iter().any(|class| same_name(class, cell))
}

/// The row that names the name column.
fn titled_row(top: &[Row], options: &Options) -> Option<usize> {
    let width = commonest(top.iter().map(|row| row.used_width()));
    let mapped_title = mapped(options, NAME).filter(|column| column.parse::<usize>().is_err());
    let names = |row: Row, field: &str| row.cells().any(|cell| fields::likeness(cell, field).is_some());
    let is_participant = |row: Row| !is_comment(row) && class_column(&[row], options).is_some();
    let is_header = |&at: &usize| {
        let (row, above) = (top[at], &top[..at]);
        let has_name = match mapped_title {
            Some(title) => row.cells().any(|cell| fields::is_called(cell, title)),
            None => names(row, NAME),
        };
        // A fighter may be a Hero whose best stat is Speed, so below full rows a header has to be beyond doubt.
        let is_below_titles = above.iter().all(|above| is_comment(*above) || above.filled() < row.filled());
        let is_evident = names(row, CLASS) || HERO_STATS.iter().filter(|stat| names(row, stat)).count() >= 4;
        let is_a_fighter = is_participant(row) && !is_evident;
        has_name
            && (row.filled() > 1 || width == 1)
            && (is_below_titles && !is_a_fighter || is_evident && !above.iter().copied().any(is_participant))
    };
    let candidates = (0..top.len()).filter(is_header).collect_vec();
    candidates.iter().find(|&&at| top[at].used_width() >= width).or(candidates.first()).copied()
}

fn mapped<'a>(options: &'a Options, field: &str) -> Option<&'a str> {
    options.maps.iter().find(|map| same_name(&map.key, field)).map(|map| map.value.as_str())
}

enum Start {
    /// JSON names its columns in every record.
    Keys(Vec<String>),
    Header(usize),
    /// No header: names and classes.
    Participants,
    /// No header: fighters from this row on, whose columns `--map` gives by number.
    Numbered(usize),
}

fn find_start(top: &[Row], options: &Options, notes: &mut Vec<String>) -> Start {
    if let Some(at) = titled_row(top, options) {
        return Start::Header(at);
    }
    let width = commonest(top.iter().map(|row| row.used_width()));
    let first = top.iter().position(|row| row.used_width() >= width).unwrap_or(0);
    let name = mapped(options, NAME);
    let is_numbered = name.is_some_and(|column| column.parse::<usize>().is_ok());
    let is_pair = width <= 2 && (name.is_none() || mapped(options, CLASS).is_some() || options.kind.is_some());
    if (name.is_none() || is_numbered)
        && (is_pair || class_column(&top[first..=first], options).is_some())
        && options.kind.is_none_or(|kind| kind == RosterKind::Participants)
    {
        return Start::Participants;
    }
    if is_numbered && top[first].cells().any(|cell| cells::number(cell, Decimal::Point).is_some()) {
        return Start::Numbered(first);
    }
    if is_numbered {
        notes
            .push(format!("took line {} for the header; if it is a fighter, add a header above it", top[first].line()));
    }
    Start::Header(first)
}

/// The column, if it is one of the first two, in which most of these rows have a known class.
fn class_column(rows: &[Row], options: &Options) -> Option<usize> {
    [1, 0]
        .into_iter()
        .find(|&column| rows.iter().filter(|row| is_known_class(row.cell(column), options)).count() * 2 > rows.len())
}

/// The header of a file that has none. Columns after the first two stay untitled.
fn bare_header(rows: &[Row], options: &Options) -> Result<Vec<String>> {
    let mut header = vec![NAME.to_owned(), CLASS.to_owned()];
    if class_column(rows, options) == Some(0) {
        header.reverse();
    } else {
        check_participants(rows, options)?;
    }
    header.resize(commonest(rows.iter().map(|row| row.used_width())).max(2), String::new());
    Ok(header)
}

/// Refuses a file without a header unless it plainly holds names and classes.
fn check_participants(rows: &[Row], options: &Options) -> Result<()> {
    let classes = rows.iter().map(|row| row.cell(1)).filter(|cell| !cells::is_missing(cell)).collect_vec();
    let is_number = |cell: &&&str| cells::number(cell, Decimal::Point).is_some();
    let add_header = "add a first line that names the columns, such as: name,power";
    if classes.is_empty() {
        return Err(Error::failed("there is one column and no header")
            .hint("write participants as in Merlin,Mage; --delimiter names an unusual separator"));
    }
    if classes.iter().filter(is_number).count() * 2 > classes.len() {
        return Err(Error::failed("column 2 holds numbers, not classes, and there is no header").hint(add_header));
    }
    if options.kind.is_some() {
        return Ok(());
    }

    let first = rows[0];
    let is_a_class =
        |cell| is_known_class(cell, options) || classes.iter().filter(|class| same_name(class, cell)).count() > 1;
    if first.filled() == 2
        && !is_a_class(first.cell(1))
        && !classes[1..].is_empty()
        && classes[1..].iter().all(|class| is_a_class(class))
    {
        let (name, class) = (first.cell(0), first.cell(1));
        return Err(Error::failed(format!(
            "line {}: {} may be a header or a fighter",
            first.line(),
            excerpt(&format!("{name},{class}"))
        ))
        .hint("give --skip-rows to pass over it, or --as participants to keep it"));
    }
    Ok(())
}
