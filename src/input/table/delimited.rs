//! Text with commas, semicolons, tabs or pipes between its cells.

use std::borrow::Cow;

use itertools::Itertools;
use memchr::{memchr, memchr_iter};

use super::after_lines;
use super::grid::Grid;
use super::titles::EXPORT_TITLES;
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::message::Setting;
use crate::model::spreadsheet::unguarded;

/// NUL, which decoded text never holds, so each line is one cell.
pub const NO_DELIMITER: u8 = 0;

const DELIMITERS: [(u8, &str); 4] = [
    (b',', "comma"),
    (b';', "semicolon"),
    (b'|', "pipe"),
    (b'\t', "tab"),
];

pub(super) fn read(
    text: &str,
    options: &ImportOptions,
    progress: &dyn Fn(f64),
) -> Result<(Grid, String)> {
    let first_line = text.lines().next().map(|line| line.trim_matches('"'));
    let declared = match first_line.map(str::as_bytes) {
        Some([name @ .., b'=', delimiter]) if name.eq_ignore_ascii_case(b"sep") => Some(*delimiter),
        _ => None,
    };
    let skipped = options.skipped_rows().max(declared.is_some().into());
    let text = after_lines(text, skipped);
    let chosen = options.delimiter.or(declared);
    let delimiter = chosen.map_or_else(|| sniff(text), Ok)?;
    let text = mend_quotes(text, delimiter, skipped + 1)?;

    let is_export = text.starts_with(&EXPORT_TITLES.join(&char::from(delimiter).to_string()));
    let mut grid = Grid::default();
    grid.delimiter = Some(delimiter);
    let mut reader = reader(text.as_bytes(), delimiter);
    let mut record = csv::StringRecord::new();
    // The csv crate's own line numbers are off after blank lines, so they are counted from its offsets.
    let (mut line, mut counted) = (skipped.saturating_add(1), 0);
    while reader.read_record(&mut record).map_err(Error::failed)? {
        let offset = record.position().map_or(counted, |at| at.byte() as usize);
        let offset = text.len() - text[offset..].trim_start_matches('\n').len();
        line += memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count();
        counted = offset;
        let cells = record.iter().map(|cell| match is_export {
            true => unguarded(cell),
            false => cell.into(),
        });
        grid.push(line, cells)?;
        if grid.len().is_multiple_of(10_000) {
            progress(offset as f64 / text.len() as f64);
        }
    }
    let format = match delimiter {
        NO_DELIMITER => "text with one cell on each line".to_owned(),
        _ => format!("{}-separated text", name_of(delimiter)),
    };
    Ok((grid, format))
}

fn reader(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text)
}

fn name_of(delimiter: u8) -> String {
    let known = DELIMITERS.iter().find(|(known, _)| *known == delimiter);
    known.map_or_else(
        || format!("`{}`", char::from(delimiter)),
        |(_, name)| (*name).to_owned(),
    )
}

/// The delimiter that splits the most of the first rows into equally many cells.
fn sniff(text: &str) -> Result<u8> {
    let sample = &text.as_bytes()[..text.len().min(1 << 20)];
    let score = |delimiter: u8| {
        let records = reader(sample, delimiter).into_byte_records().flatten();
        let widths = records.take(200).map(|record| record.len());
        let widths = widths.filter(|width| *width > 1).counts();
        widths.into_iter().map(|(width, rows)| (rows, width)).max()
    };
    let scored = DELIMITERS
        .iter()
        .filter_map(|(delimiter, _)| Some((score(*delimiter)?, *delimiter)));
    match scored.max_set_by_key(|(score, _)| *score)[..] {
        [] => Ok(b','),
        // Nobody types a tab inside a name.
        [(_, only)] | [.., (_, only @ b'\t')] => Ok(only),
        [(_, first), (_, second), ..] => Err(Error::failed(format!(
            "the rows split equally well at each {} and each {}",
            name_of(first),
            name_of(second)
        ))
        .hint(message!(
            "say which separates the cells, as in {} '{}'",
            Setting::Delimiter,
            char::from(second)
        ))),
    }
}

/// Handles what the csv crate silently misreads: padding before an opening quote is
/// removed, `"Big" Joe` keeps its quotes, and a quote that is never closed is refused.
fn mend_quotes(text: &str, delimiter: u8, first_line: usize) -> Result<Cow<'_, str>> {
    let bytes = text.as_bytes();
    let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != delimiter;
    let is_boundary = |byte: &u8| *byte == delimiter || *byte == b'\n';
    let (mut mended, mut copied, mut scanned) = (String::new(), 0, 0);
    while let Some(open) = memchr(b'"', &bytes[scanned..]).map(|ahead| scanned + ahead) {
        let start = open - bytes[..open].iter().rev().take_while(is_padding).count();
        scanned = open + 1;
        if !bytes[..start].last().is_none_or(is_boundary) {
            continue;
        }
        let line_of = |offset: usize| first_line + memchr_iter(b'\n', &bytes[..offset]).count();
        let unclosed = || {
            let line = line_of(open);
            Error::failed(format!(
                "line {line}: a quote opens here and is never closed"
            ))
            .hint("add the closing quote; inside a quoted cell, write a quote twice")
        };
        let close = closing_quote(bytes, open).ok_or_else(unclosed)?;
        let after = close + 1 + bytes[close + 1..].iter().take_while(is_padding).count();
        if bytes.get(after).is_none_or(is_boundary) {
            scanned = after;
            if start < open {
                mended.push_str(&text[copied..start]);
                copied = open;
            }
        } else if bytes[open..close].iter().any(is_boundary) {
            return Err(unclosed());
        } else {
            let boundary = bytes[close..].iter().position(is_boundary);
            scanned = boundary.map_or(bytes.len(), |ahead| close + ahead);
            let escaped = text[open..scanned].replace('"', "\"\"");
            mended.extend([&text[copied..start], "\"", &escaped, "\""]);
            copied = scanned;
        }
    }
    Ok(match copied {
        0 => text.into(),
        _ => (mended + &text[copied..]).into(),
    })
}

fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let quote = from + memchr(b'"', &bytes[from..])?;
        if bytes.get(quote + 1) != Some(&b'"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
