//! The cells of one sheet, as text.

use calamine::{Data, DataRef, DataType, Dimensions, Reader, SheetVisible, Sheets};
use rustc_hash::FxHashMap;

use super::hidden::HiddenRanges;
use super::{Workbook, Worksheet, too_large, unreadable, xlsx};
use crate::error::{Error, Result};
use crate::input::table::grid::{Grid, MAX_COLUMNS, Merge, TypedCell};
use crate::message::Message;
use crate::model::words::thousands;

/// A row and a column, each from 0.
type CellAddress = (u32, u32);

impl Workbook<'_> {
    pub fn sheet(&mut self, sheet: &calamine::Sheet, skip_rows: usize) -> Result<Worksheet> {
        let name = &sheet.name;
        let mut rows = RowBuilder::new(self.merges(name)?, skip_rows, self.allowance);
        let (has_only_placeholders, mut uncalculated) = (self.has_only_placeholders(name)?, None);
        // Streamed where calamine can, since a range holds every empty cell up to the farthest used one.
        match &mut self.sheets {
            Sheets::Xlsx(workbook) => {
                let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
                while let Some(cell) = cells
                    .next_cell_with_formula_metadata()
                    .map_err(unreadable)?
                {
                    if cell.formula.is_some()
                        && (has_only_placeholders || cell.value == DataRef::Empty)
                    {
                        uncalculated.get_or_insert(cell.pos);
                        continue;
                    }
                    rows.add(cell.pos, &cell.value.into())?;
                }
            }
            Sheets::Xlsb(workbook) => {
                let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
                while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                    rows.add(cell.get_position(), &cell.get_value().clone().into())?;
                }
            }
            workbook => {
                let range = workbook.worksheet_range(name).map_err(unreadable)?;
                for (position, value) in used_cells(&range) {
                    rows.add(position, value)?;
                }
                let formulas = workbook.worksheet_formula(name).map_err(unreadable)?;
                uncalculated = used_cells(&formulas)
                    .map(|(position, _)| position)
                    .find(|position| range.get_value(*position).is_none_or(Data::is_empty));
            }
        }
        rows.end_row()?;
        let filled = rows.first_filled.map(address);
        let filled = filled
            .map(|at| format!("a merged cell, as at {at}, gives its value to each of its rows"));
        let uncalculated = uncalculated.map(|position| {
            format!(
                "a formula, as in {}, has no saved value and counts as missing; open the workbook \
                 in a spreadsheet program and save it again",
                address(position)
            )
        });
        let hidden = self.hidden(name)?.note(&rows.grid);
        let notes = [filled, uncalculated, hidden].into_iter().flatten();
        Ok(Worksheet {
            name: name.clone(),
            is_hidden: sheet.visible != SheetVisible::Visible,
            grid: rows.grid,
            notes: notes.map(Message::from).collect(),
        })
    }

    /// Whether every formula's saved value is a placeholder.
    /// A program that cannot evaluate formulas saves 0 for each, and asks for a recalculation.
    fn has_only_placeholders(&mut self, name: &str) -> Result<bool> {
        let (Sheets::Xlsx(workbook), Some(archive)) = (&mut self.sheets, &mut self.archive) else {
            return Ok(false);
        };
        if !xlsx::asks_to_be_calculated(archive)? {
            return Ok(false);
        }
        let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = cells
            .next_cell_with_formula_metadata()
            .map_err(unreadable)?
        {
            let is_zero = |value: Data| match value {
                Data::DateTime(days) => days.as_f64() == 0.0,
                _ => value.is_empty() || value.as_f64() == Some(0.0),
            };
            if cell.formula.is_some() && !is_zero(cell.value.into()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn hidden(&mut self, name: &str) -> Result<HiddenRanges> {
        match (&self.sheets, &mut self.archive) {
            (Sheets::Xlsx(_), Some(archive)) if self.mentions_hidden => {
                xlsx::hidden_in(archive, name)
            }
            _ => Ok(self.ods_outlines.remove(name).unwrap_or_default().hidden),
        }
    }

    fn merges(&mut self, name: &str) -> Result<Vec<Merge>> {
        let areas = match &mut self.sheets {
            Sheets::Ods(_) => {
                let outline = self.ods_outlines.get(name);
                return Ok(outline.map_or(Vec::new(), |outline| outline.merges.clone()));
            }
            Sheets::Xlsx(_) if !self.mentions_merges => Vec::new(),
            Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name).map_err(unreadable)?,
            Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name).map_err(unreadable)?,
            Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).map_err(unreadable)?,
        };
        let merge = |Dimensions { start, end }| Merge {
            lines: start.0.saturating_add(1)..=end.0.saturating_add(1),
            columns: start.1 as usize..=end.1 as usize,
        };
        Ok(areas.into_iter().map(merge).collect())
    }
}

fn used_cells<T: calamine::CellType>(
    range: &calamine::Range<T>,
) -> impl Iterator<Item = (CellAddress, &T)> {
    let (top, left) = range.start().unwrap_or_default();
    let cells = range.used_cells();
    cells.map(move |(row, column, value)| ((top + row as u32, left + column as u32), value))
}

/// An address as a spreadsheet shows it, such as `XFD1`.
fn address((row, column): CellAddress) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let letters = Vec::from_iter(places.map(|place| char::from(b'A' + (place % 26) as u8)));
    String::from_iter(letters.iter().rev()) + &(u64::from(row) + 1).to_string()
}

#[derive(Default)]
struct RowBuilder {
    grid: Grid,
    row: u32,
    cells: Vec<TypedCell>,
    skip_rows: usize,
    allowance: u64,
    /// The last row of each cell that is merged downwards.
    merge_ends: FxHashMap<CellAddress, u32>,
    /// The merged cells that may reach down to this row, by column, each with its first and its last row.
    hanging: FxHashMap<u32, ([u32; 2], TypedCell)>,
    first_filled: Option<CellAddress>,
}

impl RowBuilder {
    fn new(merges: Vec<Merge>, skip_rows: usize, allowance: u64) -> Self {
        let ends = merges.iter().filter_map(|Merge { lines, columns }| {
            let (first, last, column) = (*lines.start(), *lines.end(), *columns.start() as u32);
            (first < last).then(|| ((first - 1, column), last - 1))
        });
        let mut rows = Self {
            merge_ends: ends.collect(),
            skip_rows,
            allowance,
            ..Self::default()
        };
        rows.grid.merges = merges;
        rows
    }

    fn add(&mut self, position @ (row, column): CellAddress, value: &Data) -> Result<()> {
        if value.is_empty() || (row as usize) < self.skip_rows {
            return Ok(());
        }
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        if column as usize >= MAX_COLUMNS {
            let (cell, limit) = (address(position), thousands(MAX_COLUMNS));
            let cause =
                format!("cell {cell} lies beyond the {limit} columns that a table may have");
            return Err(Error::failed(cause).hint("delete it, if it is a stray one"));
        }
        let text = text_of(value);
        let cell = TypedCell {
            is_fraction: value.is_float() && text.contains('.'),
            text,
        };
        if let Some(last) = self.merge_ends.get(&position) {
            self.hanging.insert(column, ([row, *last], cell.clone()));
        }
        *cell_at(&mut self.cells, column) = cell;
        Ok(())
    }

    /// A row with nothing of its own never gets here, so a fighter merged over two rows stays one.
    fn end_row(&mut self) -> Result<()> {
        self.hanging.retain(|_, ([_, last], _)| *last >= self.row);
        for (&column, ([first, _], cell)) in &self.hanging {
            let own = cell_at(&mut self.cells, column);
            if own.text.is_empty() {
                own.clone_from(cell);
                let position = (*first, column);
                self.first_filled = Some(self.first_filled.map_or(position, |it| it.min(position)));
            }
        }
        self.grid.push_typed(self.row as usize + 1, &self.cells)?;
        self.cells.clear();
        // One shared string can fill any number of cells, and one far cell brings all those before it.
        match self.grid.bytes() as u64 > self.allowance {
            true => Err(too_large()),
            false => Ok(()),
        }
    }
}

fn cell_at(cells: &mut Vec<TypedCell>, column: u32) -> &mut TypedCell {
    let column = column as usize;
    cells.resize(cells.len().max(column + 1), TypedCell::default());
    &mut cells[column]
}

fn text_of(value: &Data) -> String {
    match (value, value.as_datetime()) {
        (Data::DateTime(days), _) if days.is_duration() || days.as_f64() < 1.0 => {
            clock(days.as_f64() * 86_400.0)
        }
        (Data::DateTime(_), Some(time)) => {
            time.to_string().trim_end_matches(" 00:00:00").to_owned()
        }
        (Data::DurationIso(text), _) => seconds_of(text).map_or_else(|| text.clone(), clock),
        _ => value.to_string(),
    }
}

/// `36:05:00`, `-0:30:00`.
fn clock(seconds: f64) -> String {
    let sign = if seconds.round() < 0.0 { "-" } else { "" };
    let whole = seconds.abs().round() as u64;
    let (hours, minutes, seconds) = (whole / 3600, whole / 60 % 60, whole % 60);
    format!("{sign}{hours}:{minutes:02}:{seconds:02}")
}

/// Parses an ISO 8601 duration such as `-PT36H05M00S`. calamine reads only those that are a time of day.
fn seconds_of(duration: &str) -> Option<f64> {
    let (sign, rest) = duration.split_once('P')?;
    let seconds = |part: &str| {
        let number = part
            .trim_start_matches('T')
            .trim_end_matches(char::is_alphabetic);
        let units = [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)];
        let (_, length) = units.into_iter().find(|(unit, _)| part.ends_with(*unit))?;
        Some(number.parse::<f64>().ok()? * length)
    };
    let parts = rest.split_inclusive(['D', 'H', 'M', 'S']);
    let total: f64 = parts.map(seconds).sum::<Option<_>>()?;
    Some(if sign == "-" { -total } else { total })
}
