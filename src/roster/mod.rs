//! From the bytes of a file to fighters.
//!
//! Each format is read into a [`Grid`] of text. The layout finds the header in it, the fields give
//! each column a meaning, and the last pass types and packs the cells. Every guess leaves a note.

mod careers;
mod cells;
mod decode;
mod delimited;
mod entrants;
mod fields;
mod grid;
mod header;
mod json;
mod layout;
mod results;
#[cfg(test)]
mod tests;
mod titles;
mod typing;
mod workbook;

use indexmap::IndexMap;
use itertools::Itertools;

pub use self::careers::{Succession, succession};
pub use self::cells::{Decimal, Declared};
pub use self::delimited::NO_DELIMITER;
use self::grid::Grid;
pub use self::results::{DateFormat, Destination, MAX_RESULTS_BYTES, Results, read_results};
use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::words::{count, first_few, thousands};
use crate::model::{Draft, RosterKind};

pub const MAX_FILE_BYTES: u64 = 2 << 30;
pub const AS_RESULTS: &str = "it looks like the results of matches; for those, give --as results";

/// The embedded rosters: name, kind and text.
pub const SAMPLES: [(&str, RosterKind, &str); 2] = [
    (
        "sample-participants",
        RosterKind::Participants,
        include_str!("../../data/samples/participants.txt"),
    ),
    (
        "sample-heroes",
        RosterKind::Heroes,
        include_str!("../../data/samples/heroes.csv"),
    ),
];

/// What the user has settled, so that it need not be guessed.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub kind: Option<RosterKind>,
    /// `FIELD=COLUMN`.
    pub maps: Vec<Override>,
    /// Each with its column.
    pub types: Vec<(String, Declared)>,
    pub has_header: Option<bool>,
    pub delimiter: Option<u8>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    pub decimal: Option<Decimal>,
    pub sheet: Option<String>,
    pub skip_rows: usize,
    pub date_format: Option<DateFormat>,
    /// The classes of the default rules, in the spelling that participants are given.
    pub known_classes: Vec<String>,
}

/// The good rows of a file, and what is wrong with the others.
#[derive(Debug)]
pub struct Reading {
    pub draft: Draft,
    pub faults: Vec<RowFault>,
    /// `comma-separated text, UTF-8`.
    pub format: String,
    pub notes: Vec<String>,
    /// Whether the default rules of its kind can play it.
    pub suits_default_rules: bool,
    /// How many fighters lack each of the file's attributes, where any do.
    pub missing: Vec<(String, usize)>,
    /// Whether it has the titles of results, and was not said to be a roster.
    pub looks_like_results: bool,
    /// Whether its faults are those of a list of names, some of which hold a separator.
    pub looks_like_names: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RowFault {
    pub line: u32,
    pub problem: String,
}

impl RowFault {
    /// The first few problems, each once, with its lines.
    pub fn summary(faults: &[Self]) -> Vec<String> {
        const LISTED: usize = 30;
        let mut lines = IndexMap::<&str, Vec<u32>>::new();
        for Self { line, problem } in faults.iter().sorted_by_key(|fault| fault.line) {
            lines.entry(problem).or_default().push(*line);
        }
        let listed = lines
            .iter()
            .take(LISTED)
            .map(|(problem, lines)| match lines[..] {
                [line] => format!("line {line}: {problem}"),
                _ => format!("lines {}: {problem}", first_few(lines, 6)),
            });
        let unlisted: usize = lines.values().skip(LISTED).map(Vec::len).sum();
        let rest = (unlisted > 0).then(|| format!("and {} more", thousands(unlisted)));
        listed.chain(rest).collect()
    }
}

/// `progress` is told what share of a text file has been split into cells.
pub fn read(bytes: Vec<u8>, options: &Options, progress: &dyn Fn(f64)) -> Result<Reading> {
    let mut notes = Vec::new();
    let (grid, format) = read_grid(bytes, options, &mut notes, progress)?;
    let looks_like_results = options.kind.is_none() && results::looks_like_results(&grid);
    match fighters_in(&grid, options, format, notes) {
        Ok(reading) => Ok(Reading {
            looks_like_results,
            ..reading
        }),
        Err(mut error) if looks_like_results => {
            error.hints.insert(0, AS_RESULTS.to_owned());
            Err(error)
        }
        Err(error) => Err(error),
    }
}

fn fighters_in(
    grid: &Grid,
    options: &Options,
    mut format: String,
    mut notes: Vec<String>,
) -> Result<Reading> {
    let layout = layout::find(grid, options, &mut notes)?;
    if !layout.has_header {
        format += &match &layout.header[..] {
            [first, second, ..] if !first.is_empty() => {
                format!("; no header, so read as {first} and {second}")
            }
            _ => "; no header".to_owned(),
        };
    }
    let fields = fields::assign(grid, &layout, options, &mut notes)?;
    entrants::read(grid, &layout, &fields, options, format, notes)
}

/// With the name of its format.
fn read_grid(
    bytes: Vec<u8>,
    options: &Options,
    notes: &mut Vec<String>,
    progress: &dyn Fn(f64),
) -> Result<(Grid, String)> {
    let (grid, format) = read_format(bytes, options, notes, progress)?;
    notes.extend(note_errors(&grid));
    Ok((grid, format))
}

fn note_errors(grid: &Grid) -> Option<String> {
    let rows = grid.rows_from(0);
    let mut errors = rows.flat_map(|row| {
        row.cells()
            .filter(|cell| cells::is_error(cell))
            .map(move |cell| (row.line(), cell))
    });
    // Most files are spared the search.
    let (line, first) = (grid.mentions("#") || grid.mentions("Err:")).then(|| errors.next())??;
    let cells = count(1 + errors.count(), "cell");
    Some(format!(
        "took {cells} with a spreadsheet's error for missing, the first `{first}` on line {line}"
    ))
}

fn read_format(
    bytes: Vec<u8>,
    options: &Options,
    notes: &mut Vec<String>,
    progress: &dyn Fn(f64),
) -> Result<(Grid, String)> {
    if workbook::is_workbook(&bytes) {
        return workbook::read(&bytes, options, notes);
    }
    let (text, encoding) = decode::decode(bytes, options.encoding, notes)?;
    if text.trim().is_empty() {
        return Err(Error::failed("the file is empty")
            .hint("a roster has a line for each fighter, such as: Merlin,Mage"));
    }
    let rest = after_lines(&text, options.skip_rows);
    let (grid, format) = if options.delimiter.is_none() && json::is_json(rest) {
        json::read(rest, options, notes)?
    } else {
        if options.delimiter.is_none() {
            json::check_for_comments(rest, options.skip_rows + 1)?;
        }
        if options.sheet.is_some() {
            return Err(Error::usage("a text table has no sheets").hint("leave out --sheet"));
        }
        delimited::read(&text, options, progress)?
    };
    Ok((grid, format!("{format}, {}", encoding.name())))
}

fn after_lines(text: &str, lines: usize) -> &str {
    &text[text.split_inclusive('\n').take(lines).map(str::len).sum()..]
}
