//! Plain text, for a terminal or a `.txt` file.

use std::io::Write;
use std::ops::Range;

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle};
use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;

use super::excerpt::{Excerpt, Extent};
use super::{RowStream, shown, some_contents, text_charts};
use crate::error::Result;
use crate::message::MessageRenderer;
use crate::model::Cell;
use crate::model::words::printable;
use crate::report::{Audience, Report, Section};

/// comfy-table holds its rows in memory, so a long result comes as several tables.
const ROWS_A_TABLE: usize = 10_000;
const GAP: usize = 2;
/// Text that is no wider is never wrapped.
const NARROW: usize = 12;

/// Wider text would pad every other row to its width, and takes quadratic time to wrap.
const ENDLESS: usize = 5000;

pub fn report(
    out: &mut dyn Write,
    report: &Report,
    width: Option<usize>,
    extent: Extent,
    renderer: &dyn MessageRenderer,
) -> Result<()> {
    let paragraph = |out: &mut dyn Write, text: &String| {
        writeln!(out, "{}", textwrap::fill(&printable(text), wrapping(width)))
    };
    std::iter::once(report.title.clone())
        .chain(report.sentences().map(|text| text.render(renderer)))
        .try_for_each(|text| paragraph(out, &text))?;
    for section in shown(report, Audience::Everyone) {
        writeln!(out)?;
        paragraph(out, &section.title_with_order())?;
        let Excerpt {
            rows: kept,
            mut notes,
        } = extent.of(section, renderer);
        if !kept.is_empty() && !section.is_only_drawn {
            writeln!(out)?;
            let (mut columns, rows) = some_contents(section, true, kept.clone());
            let dropped = width.map_or(Ok(Vec::new()), |width| {
                to_drop(section, kept.clone(), width)
            })?;
            if !dropped.is_empty() {
                let titles = dropped.iter().sorted().map(|at| &columns[*at]).join(", ");
                notes.push(format!("Left out for lack of room: {titles}."));
            }
            remove(&mut columns, &dropped);
            let mut rows = rows.update(|row| row.iter_mut().for_each(|row| remove(row, &dropped)));
            table(out, &columns, &mut rows, width)?;
        }
        let draw = |chart| text_charts::draw(chart, width, kept.len());
        for lines in section.charts.iter().map(draw).chain([notes]) {
            if !lines.is_empty() {
                writeln!(out)?;
            }
            lines.iter().try_for_each(|line| paragraph(out, line))?;
        }
    }
    Ok(())
}

/// The fewest spare columns without which standings or a pairing sheet fit. None if they would still not.
fn to_drop(section: &Section, rows: Range<usize>, width: usize) -> Result<Vec<usize>> {
    if section.poster.is_none() && section.by_hand.is_none() && !section.stays_a_table {
        return Ok(Vec::new());
    }
    let (columns, rows) = some_contents(section, true, rows.take(ROWS_A_TABLE));
    let rows: Vec<Vec<Cell>> = rows.try_collect()?;
    let widths = ColumnWidth::of_all(&columns, &rows, &texts_of(&rows));
    let mut needed: usize = widths.iter().map(|column| column.least + GAP).sum();
    let ranks = section.spare_ranks().into_iter().enumerate();
    let mut spare = ranks.filter_map(|(at, rank)| Some((rank?, at))).sorted();
    let mut dropped = Vec::new();
    while needed > width + GAP {
        let Some((_, at)) = spare.next() else {
            return Ok(Vec::new());
        };
        needed -= widths[at].least + GAP;
        dropped.push(at);
    }
    Ok(dropped)
}

fn remove<T>(row: &mut Vec<T>, positions: &[usize]) {
    let mut at = 0..;
    row.retain(|_| at.next().is_some_and(|at| !positions.contains(&at)));
}

/// Names and flags have hyphens, and stay whole.
fn wrapping(width: Option<usize>) -> textwrap::Options<'static> {
    textwrap::Options::new(width.unwrap_or(usize::MAX))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
}

pub fn table(
    out: &mut dyn Write,
    columns: &[String],
    rows: RowStream,
    width: Option<usize>,
) -> Result<()> {
    let mut rows = rows.peekable();
    loop {
        let page: Vec<Vec<Cell>> = rows.by_ref().take(ROWS_A_TABLE).try_collect()?;
        writeln!(out, "{}", page_of(columns, &page, width))?;
        if rows.peek().is_none() {
            return Ok(());
        }
        writeln!(out)?;
    }
}

/// How many of the first columns fit side by side, if long texts are wrapped.
pub fn columns_that_fit(columns: &[String], rows: &[Vec<Cell>], width: usize) -> usize {
    let needed = |(at, title): (usize, &String)| {
        let widest = rows
            .iter()
            .map(|row| measure_text_width(&row[at].display()))
            .max();
        widest
            .unwrap_or(0)
            .min(2 * NARROW)
            .max(measure_text_width(title))
            + GAP
    };
    let ends = columns.iter().enumerate().map(needed).scan(0, |end, own| {
        *end += own;
        Some(*end)
    });
    ends.take_while(|end| *end <= width + GAP).count()
}

/// How wide a column is in full, and how narrow it can be with its text wrapped.
struct ColumnWidth {
    full: usize,
    least: usize,
    is_numeric: bool,
}

impl ColumnWidth {
    fn of_all(titles: &[String], rows: &[Vec<Cell>], texts: &[Vec<String>]) -> Vec<Self> {
        let column = |(at, title): (usize, &String)| {
            let of_title = measure_text_width(&printable(title));
            let full = texts
                .iter()
                .map(|row| measure_text_width(&row[at]))
                .fold(of_title, usize::max);
            let is_numeric = rows.iter().any(|row| row[at].is_number());
            let least = if is_numeric {
                full
            } else {
                full.min(NARROW.max(of_title))
            };
            Self {
                full,
                least,
                is_numeric,
            }
        };
        titles.iter().enumerate().map(column).collect()
    }
}

fn texts_of(rows: &[Vec<Cell>]) -> Vec<Vec<String>> {
    rows.iter()
        .map(|row| row.iter().map(Cell::display).collect())
        .collect()
}

fn page_of(columns: &[String], rows: &[Vec<Cell>], width: Option<usize>) -> String {
    let header = columns
        .iter()
        .map(|name| printable(name).into_owned())
        .collect_vec();
    let texts = texts_of(rows);
    let widths = ColumnWidth::of_all(columns, rows, &texts);
    let least_width: usize = widths.iter().map(|column| column.least + GAP).sum();
    let is_too_wide = width.is_some_and(|width| least_width > width + GAP)
        || widths.iter().any(|column| column.full > ENDLESS);
    if is_too_wide && rows.is_empty() {
        return textwrap::fill(&header.join("  "), wrapping(width));
    } else if is_too_wide {
        return records(&header, &texts, width);
    }

    let mut table = comfy_table::Table::new();
    table
        .load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')))
        .set_header(&header);
    if let Some(width) = width.filter(|_| !rows.is_empty()) {
        table
            .set_content_arrangement(ContentArrangement::Dynamic)
            .set_width(width.try_into().unwrap_or(u16::MAX));
    }
    table.add_rows(&texts);
    for (at, column) in table.column_iter_mut().enumerate() {
        let is_last = at + 1 == header.len();
        column.set_padding((0, if is_last { 0 } else { GAP as u16 }));
        if widths[at].is_numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if widths[at].least == widths[at].full {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt()
}

/// Too many columns for the terminal: each row becomes a list of its values.
fn records(header: &[String], rows: &[Vec<String>], width: Option<usize>) -> String {
    const MOST_INDENT: usize = 60;
    let widest = header.iter().map(|name| measure_text_width(name)).max();
    let indent = widest
        .unwrap_or(0)
        .min(width.map_or(MOST_INDENT, |width| width / 2));
    let hanging = " ".repeat(indent + GAP);
    let wrapping = wrapping(width)
        .subsequent_indent(&hanging)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    let line = |(name, value): (&String, &String)| {
        let name = pad_str(name, indent, Alignment::Right, None);
        let line = format!("{name}  {value}");
        match value.len() > ENDLESS {
            true => line,
            false => textwrap::fill(line.trim_end(), &wrapping),
        }
    };
    rows.iter()
        .map(|row| header.iter().zip(row).map(line).join("\n"))
        .join("\n\n")
}
