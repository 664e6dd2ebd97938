//! Excel and OpenDocument workbooks.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, DataType, Reader, Sheets};
use itertools::Itertools;

use super::Options;
use super::grid::{Grid, MAX_COLUMNS, TypedCell, too_wide};
use crate::error::{Error, Result};
use crate::model::words::same_name;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

const ZIP: &[u8] = b"PK\x03\x04";

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub fn read(bytes: &[u8], options: &Options, notes: &mut Vec<String>) -> Result<(Grid, String)> {
    // Real workbooks unpack to some 10 or 20 times their size.
    let allowance = (32 << 20) + 100 * bytes.len() as u64;
    if bytes.starts_with(ZIP) {
        check_unpacked_size(bytes, allowance)?;
    }
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let names = workbook.sheet_names();
    let mut read = |name: &String| read_sheet(&mut workbook, name, options.skip_rows, allowance);
    let (name, grid) = match (&options.sheet, &names[..]) {
        (Some(wanted), _) => {
            let numbered = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let name = names
                .iter()
                .find(|name| same_name(name, wanted))
                .or_else(numbered);
            let name = name.ok_or_else(|| {
                Error::failed(format!("there is no sheet `{wanted}`")).suggest(wanted, &names)
            })?;
            (name, read(name)?)
        }
        (None, [only]) => (only, read(only)?),
        (None, _) => {
            let sheets = names
                .iter()
                .filter_map(|name| Some((name, read(name).ok()?)));
            let mut rosters = sheets.filter(|(_, grid)| grid.len() > 0).collect_vec();
            if rosters.len() > 1 {
                rosters.retain(|(_, grid)| {
                    grid.rows_from(0)
                        .filter(|row| row.filled() > 1)
                        .nth(1)
                        .is_some()
                });
            }
            let (name, grid) = rosters.into_iter().exactly_one().map_err(|_| {
                Error::failed(format!(
                    "the roster could be on any of the sheets {}",
                    names.iter().join(", ")
                ))
                .hint("choose one with --sheet NAME")
            })?;
            notes.push(format!(
                "only the sheet `{name}` holds a table; --sheet chooses another"
            ));
            (name, grid)
        }
    };
    Ok((grid, format!("workbook, sheet `{name}`")))
}

fn unreadable(cause: impl Display) -> Error {
    Error::failed(format!(
        "this is an archive or a damaged workbook ({cause})"
    ))
    .hint("unpack it, or save it again without a password, as .xlsx or CSV")
}

fn too_large() -> Error {
    Error::failed("the workbook unpacks to more than 100 times its size")
        .hint("save the roster's sheet as CSV")
}

/// Unpacks for real, because the sizes that an archive declares may be false.
fn check_unpacked_size(bytes: &[u8], mut allowance: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(unreadable)?;
        let size =
            io::copy(&mut member.take(allowance + 1), &mut io::sink()).map_err(unreadable)?;
        allowance = allowance.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}

fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    skip_rows: usize,
    allowance: u64,
) -> Result<Grid> {
    let mut rows = RowBuilder {
        grid: Grid::default(),
        row: 0,
        cells: Vec::new(),
        skip_rows,
        allowance,
    };
    // Streamed where calamine can, since a range holds every empty cell up to the farthest used one.
    match workbook {
        Sheets::Xlsx(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                rows.add(cell.get_position(), &cell.get_value().clone().into())?;
            }
        }
        Sheets::Xlsb(workbook) => {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
            while let Some(cell) = cells.next_cell().map_err(unreadable)? {
                rows.add(cell.get_position(), &cell.get_value().clone().into())?;
            }
        }
        _ => {
            let range = workbook.worksheet_range(name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                rows.add((top + row as u32, left + column as u32), value)?;
            }
        }
    }
    rows.end_row()?;
    Ok(rows.grid)
}

struct RowBuilder {
    grid: Grid,
    row: usize,
    cells: Vec<TypedCell>,
    skip_rows: usize,
    allowance: u64,
}

impl RowBuilder {
    fn add(&mut self, (row, column): (u32, u32), value: &Data) -> Result<()> {
        let (row, column) = (row as usize, column as usize);
        if value.is_empty() || row < self.skip_rows {
            return Ok(());
        }
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        if column >= MAX_COLUMNS {
            return Err(too_wide(row + 1));
        }
        self.cells
            .resize(self.cells.len().max(column + 1), TypedCell::default());
        let text = match (value, value.as_datetime()) {
            (Data::DateTime(days), _)
                if days.is_duration() || (0.0..1.0).contains(&days.as_f64()) =>
            {
                let seconds = (days.as_f64() * 86_400.0).round() as u64;
                format!(
                    "{}:{:02}:{:02}",
                    seconds / 3600,
                    seconds / 60 % 60,
                    seconds % 60
                )
            }
            (Data::DateTime(_), Some(time)) => {
                time.to_string().trim_end_matches(" 00:00:00").to_owned()
            }
            _ => value.to_string(),
        };
        self.cells[column] = TypedCell {
            is_fraction: value.is_float() && text.contains('.'),
            text,
        };
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        self.grid.push_typed(self.row + 1, &self.cells)?;
        self.cells.clear();
        // One shared string can fill any number of cells.
        if self.grid.text_bytes() as u64 > self.allowance {
            Err(too_large())
        } else {
            Ok(())
        }
    }
}
