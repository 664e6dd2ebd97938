//! Plain text, for a terminal or a `.txt` file.

use std::io::Write;

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, TableStyle};
use console::{Alignment, measure_text_width, pad_str};
use itertools::Itertools;

use super::excerpt::{Excerpt, Extent};
use super::{RowStream, shown, some_contents, text_charts};
use crate::error::Result;
use crate::message::MessageRenderer;
use crate::model::Cell;
use crate::model::words::printable;
use crate::report::{Audience, Report};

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
        let Excerpt { rows: kept, notes } = extent.of(section, renderer);
        if !kept.is_empty() && !section.is_only_drawn {
            writeln!(out)?;
            let (columns, mut rows) = some_contents(section, true, kept.clone());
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

fn page_of(columns: &[String], rows: &[Vec<Cell>], width: Option<usize>) -> String {
    let header = columns
        .iter()
        .map(|name| printable(name).into_owned())
        .collect_vec();
    let texts = rows
        .iter()
        .map(|row| row.iter().map(Cell::display).collect_vec())
        .collect_vec();
    let is_numeric = |at: usize| rows.iter().any(|row| row[at].is_number());
    let widest = |at: usize| {
        let column = texts.iter().chain([&header]).map(|row| &row[at]);
        column
            .map(|text| measure_text_width(text))
            .fold(0, usize::max)
    };
    let widths = (0..header.len()).map(widest).collect_vec();
    let least = |at: usize| {
        if is_numeric(at) {
            widths[at]
        } else {
            widths[at].min(NARROW.max(measure_text_width(&header[at])))
        }
    };
    let least_width = (0..header.len()).map(|at| least(at) + GAP).sum::<usize>();
    let is_too_wide = width.is_some_and(|width| least_width > width + GAP)
        || widths.iter().any(|width| *width > ENDLESS);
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
        if is_numeric(at) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if least(at) == widths[at] {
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
