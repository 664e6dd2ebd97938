//! The output formats, one in each file. Each takes its rows from an iterator, so that a query's result streams.

mod csv;
mod excerpt;
pub mod html;
mod json;
mod markdown;
pub mod raster;
pub mod story;
pub mod svg;
mod text;
mod text_charts;
pub mod text_ring;
mod text_tournament;
pub mod trf;

use std::io::Write;

use itertools::Itertools;

use self::excerpt::Extent;
use crate::error::{Error, Result};
use crate::message::{MessageRenderer, Setting};
use crate::model::words::{percent, printable};
use crate::model::{Cell, named_enum};
use crate::report::{Audience, Report, Section};

named_enum! {
    /// A format in which reports and tables are printed.
    Format { Table = "table", Markdown = "markdown", Csv = "csv", Json = "json", Html = "html" }
}

impl Format {
    pub const EXTENSIONS: [(&str, Self); 7] = [
        ("txt", Self::Table),
        ("md", Self::Markdown),
        ("markdown", Self::Markdown),
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("html", Self::Html),
        ("htm", Self::Html),
    ];

    pub fn is_for_people(self) -> bool {
        !matches!(self, Self::Csv | Self::Json)
    }
}

/// Rows that are read one at a time.
pub type RowStream<'a> = &'a mut dyn Iterator<Item = Result<Vec<Cell>>>;

/// A writer of reports and tables in one format.
pub struct Printer<'a> {
    pub out: &'a mut dyn Write,
    pub format: Format,
    /// The width in characters that text must fit, if any.
    pub width: Option<usize>,
    /// Leaves text in CSV exactly as it is.
    pub is_raw: bool,
    pub is_terminal: bool,
    pub renderer: &'a dyn MessageRenderer,
}

impl Printer<'_> {
    /// A bare table. `spare` ranks the columns that a narrow page may drop.
    fn rows(&mut self, columns: &[String], spare: &[Option<usize>], rows: RowStream) -> Result<()> {
        match self.format {
            Format::Table => text::table(self.out, columns, rows, self.width),
            Format::Markdown => markdown::table(self.out, columns, rows),
            Format::Csv => csv::table(self.out, columns, rows, self.is_raw, self.is_terminal),
            Format::Json => {
                json::table(self.out, columns, rows, "").and_then(|()| Ok(writeln!(self.out)?))
            }
            Format::Html => html::table_page(self.out, columns, spare, rows),
        }
    }

    /// Prints the results of a user's statements, one after another.
    pub fn results(&mut self) -> impl FnMut(&[String], RowStream) -> Result<()> {
        let mut is_first = true;
        move |columns, rows| {
            match (std::mem::take(&mut is_first), self.format) {
                (true, _) | (false, Format::Json) => {}
                (false, Format::Table | Format::Markdown | Format::Csv) => writeln!(self.out)?,
                (false, Format::Html) => {
                    return Err(
                        Error::usage("a page holds one result, and this is a second").hint(
                            message!("keep one SELECT, or choose another {}", Setting::Format),
                        ),
                    );
                }
            }
            // A report leaves a missing value blank, but here it has to be told from an empty text.
            let is_spelt_out = matches!(self.format, Format::Table | Format::Markdown);
            let spell_out = |row: &mut Vec<Cell>| {
                let missing = row
                    .iter_mut()
                    .filter(|cell| is_spelt_out && **cell == Cell::Null);
                missing.for_each(|cell| *cell = "NULL".into());
            };
            let mut rows = rows.update(|row| row.iter_mut().for_each(spell_out));
            self.rows(columns, &[], &mut rows)?;
            // Flushed now, since the next statement may be slow.
            Ok(self.out.flush()?)
        }
    }

    /// The table of a section, without its title.
    pub fn section(&mut self, section: &Section) -> Result<()> {
        let (columns, mut rows) = contents(section, self.format.is_for_people());
        self.rows(&columns, &section.spare_ranks(), &mut rows)
    }

    /// Hides the last columns of a list, if a terminal has no room for them. Returns their titles.
    pub fn trim(&self, section: &mut Section) -> Vec<String> {
        /// Fewer columns say too little about a row.
        const FEWEST: usize = 4;
        let is_on_screen = self.is_terminal && self.format == Format::Table;
        let Some(width) = self.width.filter(|_| is_on_screen) else {
            return Vec::new();
        };
        let (mut columns, rows) = contents(section, true);
        let first = rows.take(1000).flatten().collect_vec();
        let kept = text::columns_that_fit(&columns, &first, width).max(FEWEST);
        let left_out = columns.split_off(kept.min(columns.len()));
        section.hidden.extend(left_out.clone());
        left_out
    }

    pub fn report(&mut self, report: &Report) -> Result<()> {
        let extent = match self.is_terminal {
            true => Extent::Screenful,
            false => Extent::Whole,
        };
        match self.format {
            Format::Table => text::report(self.out, report, self.width, extent, self.renderer),
            Format::Markdown => markdown::report(self.out, report, extent, self.renderer),
            Format::Csv => report
                .sections
                .iter()
                .filter(|section| section.key == report.main)
                .try_for_each(|section| self.section(section)),
            Format::Json => json::report(self.out, report),
            Format::Html => html::report(self.out, report, self.renderer),
        }
    }
}

/// The titles of a section's columns, and its rows.
fn contents(
    section: &Section,
    for_people: bool,
) -> (Vec<String>, impl Iterator<Item = Result<Vec<Cell>>>) {
    some_contents(section, for_people, 0..section.row_count())
}

fn some_contents(
    section: &Section,
    for_people: bool,
    positions: impl Iterator<Item = usize>,
) -> (Vec<String>, impl Iterator<Item = Result<Vec<Cell>>>) {
    let kept = if for_people {
        section.visible_columns()
    } else {
        (0..section.table.columns.len()).collect()
    };
    let title = |&at: &usize| {
        let name = section.table.columns[at].as_str();
        let mut titles = section.titles.iter().rev();
        let short = titles.find(|(own, _)| for_people && *own == name);
        short.map_or(name, |(_, title)| title).to_owned()
    };
    let columns = kept.iter().map(title).collect();
    let cells = move |at: usize| {
        let row = section.row(at);
        Ok(kept.iter().map(|&column| row[column].clone()).collect())
    };
    (columns, positions.map(cells))
}

/// The sections that people are shown. An empty one is left out, unless it is the only one or asks to be shown.
fn shown(report: &Report, audience: Audience) -> impl Iterator<Item = &Section> {
    let is_telling = move |section: &Section| {
        audience == Audience::Pages && section.is_centrepiece()
            || section.row_count() > 0
            || report.sections.len() == 1
            || section.is_shown_empty
    };
    report
        .sections
        .iter()
        .filter(move |section| section.audience >= audience && is_telling(section))
}

impl Cell {
    /// The cell as people read it, safe for a terminal.
    fn display(&self) -> String {
        match self {
            Self::Null => String::new(),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.to_owned(),
            Self::Integer(number) => number.to_string(),
            Self::Real(number) => format!("{number:?}"),
            Self::Rounded(number, decimals) => format!("{number:.decimals$}"),
            Self::Share(share) => percent(*share),
            Self::Ranged(cells) => {
                let [value, low, high] = cells.each_ref().map(Self::display);
                let [low, high] = [&low, &high].map(|end| end.trim_end_matches('%'));
                format!("{value} ({low}–{high})")
            }
            Self::Text(text) => printable(text).into_owned(),
        }
    }

    /// The unrounded value of a cell that holds a real number.
    fn real(&self) -> Option<f64> {
        match self {
            Self::Real(number) | Self::Rounded(number, _) | Self::Share(number) => Some(*number),
            Self::Ranged(cells) => cells[0].real(),
            _ => None,
        }
    }

    fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_)) || self.real().is_some()
    }
}
