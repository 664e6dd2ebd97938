//! A table of text, whatever format it came from, and the limits on its size.

use std::ops::RangeInclusive;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::input::RowFault;
use crate::model::words::{thousands, trimmed};

pub(super) const MAX_ROWS: usize = 10_000_000;
pub(super) const MAX_COLUMNS: usize = 2_000;
const MAX_CELL_BYTES: usize = 4 << 20;
const MAX_CELLS: usize = 250_000_000;

/// A table of text cells, trimmed and in Unicode NFC, in one shared buffer. Blank rows are not kept.
#[derive(Default)]
pub struct Grid {
    text: String,
    cell_ends: Vec<u32>,
    rows: Vec<RowExtent>,
    /// The sorted indexes of the cells that the file itself stores as numbers with a fraction.
    fractions: Vec<u32>,
    /// Records that could not be split into cells.
    pub faults: Vec<RowFault>,
    /// The field separator of a text file. Other formats leave out a row's empty last cells.
    pub delimiter: Option<u8>,
    /// The header, when it is not a row: JSON names its columns in every record.
    pub keys: Option<Vec<String>>,
    pub merges: Vec<Merge>,
}

/// A rectangle of merged cells in a sheet.
#[derive(Clone)]
pub struct Merge {
    pub lines: RangeInclusive<u32>,
    pub columns: RangeInclusive<usize>,
}

#[derive(Clone, Copy)]
struct RowExtent {
    line: u32,
    first_cell: u32,
    width: u32,
}

/// A view of one row of a [`Grid`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    grid: &'a Grid,
    index: usize,
    extent: RowExtent,
}

/// A cell of a format that tells numbers from text.
#[derive(Clone, Default)]
pub(super) struct TypedCell {
    pub text: String,
    /// Whether the file stores a number with a fraction, so that the point in `1.125` needs no guessing.
    pub is_fraction: bool,
}

impl Grid {
    pub(super) fn push_typed(&mut self, line: usize, cells: &[TypedCell]) -> Result<()> {
        let first_cell = self.cell_ends.len();
        for at in cells.iter().positions(|cell| cell.is_fraction) {
            self.fractions.push((first_cell + at) as u32);
        }
        self.push(line, cells.iter().map(|cell| &cell.text))
    }

    pub fn push<S: AsRef<str>>(
        &mut self,
        line: usize,
        cells: impl IntoIterator<Item = S>,
    ) -> Result<()> {
        let (first_cell, first_byte) = (self.cell_ends.len(), self.text.len());
        for (column, cell) in cells.into_iter().enumerate() {
            let cell = trim(cell.as_ref());
            if cell.len() > MAX_CELL_BYTES {
                return Err(beyond(line, "a cell is larger than 4 MB"));
            }
            if column >= MAX_COLUMNS {
                if cell.is_empty() {
                    continue;
                }
                return Err(too_wide(line));
            }
            if cell.is_ascii() {
                self.text.push_str(cell);
            } else {
                // Text copied from the web has no-break spaces, which nobody types in a name.
                self.text
                    .extend(cell.nfc().map(|c| if c == '\u{a0}' { ' ' } else { c }));
            }
            let end = u32::try_from(self.text.len())
                .map_err(|_| beyond(line, "the cells hold more than 4 GB"))?;
            self.cell_ends.push(end);
        }
        if self.text.len() == first_byte {
            self.cell_ends.truncate(first_cell);
            return Ok(());
        }
        if self.rows.len() > MAX_ROWS || self.cell_ends.len() > MAX_CELLS {
            return Err(too_long(line));
        }
        let width = (self.cell_ends.len() - first_cell) as u32;
        self.rows.push(RowExtent {
            line: line as u32,
            first_cell: first_cell as u32,
            width,
        });
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether the cells, put end to end, contain this text.
    pub(super) fn mentions(&self, text: &str) -> bool {
        memchr::memmem::find(self.text.as_bytes(), text.as_bytes()).is_some()
    }

    /// The memory that the cells take, the empty ones too.
    pub(super) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.cell_ends[..])
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row {
            grid: self,
            index,
            extent: self.rows[index],
        }
    }

    pub fn rows_from(&self, first: usize) -> impl Iterator<Item = Row<'_>> + Clone {
        (first..self.len()).map(|index| self.row(index))
    }
}

impl<'a> Row<'a> {
    pub fn index(self) -> usize {
        self.index
    }

    pub fn line(self) -> u32 {
        self.extent.line
    }

    pub fn width(self) -> usize {
        self.extent.width as usize
    }

    /// The width without empty cells at the end.
    pub fn used_width(self) -> usize {
        (0..self.width())
            .rfind(|&column| !self.cell(column).is_empty())
            .map_or(0, |last| last + 1)
    }

    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Empty beyond the end of the row.
    #[inline]
    pub fn cell(self, column: usize) -> &'a str {
        if column >= self.width() {
            return "";
        }
        let at = self.extent.first_cell as usize + column;
        let start = at
            .checked_sub(1)
            .map_or(0, |before| self.grid.cell_ends[before]);
        &self.grid.text[start as usize..self.grid.cell_ends[at] as usize]
    }

    pub fn is_fraction(self, column: usize) -> bool {
        let at = self.extent.first_cell + column as u32;
        column < self.width() && self.grid.fractions.binary_search(&at).is_ok()
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> {
        (0..self.width()).map(move |column| self.cell(column))
    }
}

fn trim(cell: &str) -> &str {
    match cell.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => cell,
        _ => trimmed(cell),
    }
}

pub(super) fn too_long(line: usize) -> Error {
    let (rows, cells) = (thousands(MAX_ROWS), thousands(MAX_CELLS));
    let limit = format!("there are more than {rows} rows or {cells} cells");
    beyond(line, &limit)
}

pub(super) fn too_wide(line: usize) -> Error {
    let columns = thousands(MAX_COLUMNS);
    beyond(line, &format!("there are more than {columns} columns"))
}

fn beyond(line: usize, limit: &str) -> Error {
    Error::failed(format!("line {line}: {limit}"))
        .hint("that is the limit for a roster; keep what the rules need, or split the file")
}
