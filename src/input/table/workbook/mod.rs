//! Excel and OpenDocument workbooks: opening one within bounds, and choosing its sheet.

mod hidden;
mod ods;
mod sheet;
mod xlsx;

use std::fmt::Display;
use std::io::{Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions};
use itertools::Itertools;
use quick_xml::events::BytesStart;
use rustc_hash::FxHashMap;

use self::xlsx::Archive;
use super::grid::Grid;
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::message::{Message, Setting};
use crate::model::words::same_name;

const ZIP: &[u8] = b"PK\x03\x04";

/// Memory per cell, one copy included. Of an `.xls` or `.ods`, calamine holds every cell up to the farthest used one.
const BYTES_A_CELL: u64 = 64;

struct Workbook<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    /// The most bytes that the workbook, or the cells of a sheet, may unpack to.
    allowance: u64,
    /// `None` for an `.xls`, which is not a zip archive.
    archive: Option<Archive<'a>>,
    /// Whether the XML mentions merged or hidden cells. If not, an `.xlsx` need not be read a second time for them.
    mentions_merges: bool,
    mentions_hidden: bool,
    /// By the name of the sheet.
    ods_outlines: FxHashMap<String, ods::SheetOutline>,
}

struct Worksheet {
    name: String,
    is_hidden: bool,
    grid: Grid,
    notes: Vec<Message>,
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

pub(super) fn read(
    bytes: &[u8],
    options: &ImportOptions,
    notes: &mut Vec<Message>,
) -> Result<(Grid, String)> {
    let mut workbook = Workbook::open(bytes)?;
    let all = workbook.sheets.sheets_metadata().to_vec();
    let sheet = match (&options.sheet, &all[..]) {
        (Some(wanted), _) => {
            let numbered = || all.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
            let named = all.iter().find(|sheet| same_name(&sheet.name, wanted));
            let sheet = named.or_else(numbered).ok_or_else(|| {
                let names = all.iter().map(|sheet| &sheet.name);
                Error::failed(format!("there is no sheet `{wanted}`")).suggest(wanted, names)
            })?;
            workbook.sheet(sheet, options.skipped_rows())?
        }
        (None, [only]) => workbook.sheet(only, options.skipped_rows())?,
        (None, _) => {
            let sheet = workbook.only_table(&all, options.skipped_rows())?;
            let name = &sheet.name;
            notes.push(message!(
                "only the sheet `{name}` shows a table; {} chooses another",
                Setting::Sheet
            ));
            sheet
        }
    };
    notes.extend(sheet.notes);
    Ok((sheet.grid, format!("workbook, sheet `{}`", sheet.name)))
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        // Real workbooks unpack to some 10 or 20 times their size.
        let allowance = (32 << 20) + 100 * bytes.len() as u64;
        let for_cells = (96 << 20) + 1000 * bytes.len() as u64;
        let (mut mentions, mut ods_outlines) = ([true; 3], FxHashMap::default());
        let archive = bytes
            .starts_with(ZIP)
            .then(|| Archive::new(Cursor::new(bytes)));
        let mut archive = archive.transpose().map_err(unreadable)?;
        let sheets = if let Some(archive) = &mut archive {
            let words = ["mergeCell", "hidden=\"1", "hidden=\"true"];
            mentions = scan_members(archive, words, allowance)?;
            // calamine ignores the case of a member's name.
            let is_content = |name: &str| name.eq_ignore_ascii_case("content.xml");
            for index in 0..archive.len() {
                let member = archive.by_index(index).map_err(unreadable)?;
                if member.name().is_ok_and(|name| is_content(&name)) {
                    ods_outlines = ods::survey(member, for_cells)?;
                }
            }
            calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?
        } else {
            let mut options = XlsOptions::default();
            options.max_cells = (for_cells / BYTES_A_CELL) as usize;
            match Xls::new_with_options(Cursor::new(bytes), options) {
                Err(XlsError::CellLimitExceeded { .. }) => return Err(too_sparse()),
                opened => Sheets::Xls(opened.map_err(unreadable)?),
            }
        };
        Ok(Self {
            sheets,
            allowance,
            archive,
            mentions_merges: mentions[0],
            mentions_hidden: mentions[1] || mentions[2],
            ods_outlines,
        })
    }

    fn only_table(&mut self, all: &[calamine::Sheet], skip_rows: usize) -> Result<Worksheet> {
        let mut tables = Vec::new();
        for sheet in all.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            match self.sheet(sheet, skip_rows) {
                Ok(table) if table.grid.len() > 0 => tables.push(table),
                // This sheet may be the one that is meant, so no other is taken in its place.
                Err(error) if sheet.visible == SheetVisible::Visible => {
                    let error = error.at(format!("sheet `{}`", sheet.name));
                    return Err(error.hint(message!(
                        "if the roster is on another sheet, name that with {}",
                        Setting::Sheet
                    )));
                }
                _ => {}
            }
        }
        let has_columns = |sheet: &Worksheet| {
            let mut rows = sheet.grid.rows_from(0).filter(|row| row.filled() > 1);
            rows.nth(1).is_some()
        };
        let likeliest = tables
            .into_iter()
            .max_set_by_key(|sheet| (has_columns(sheet), !sheet.is_hidden));
        likeliest.into_iter().exactly_one().map_err(|rivals| {
            let names = rivals.map(|sheet| sheet.name).collect_vec();
            let Some(first) = names.first() else {
                return Error::failed("every sheet is empty")
                    .hint("a roster has a row for each fighter");
            };
            let names = names.join(", ");
            Error::failed(format!("the roster could be on any of the sheets {names}"))
                .hint(message!("choose one, as in {}", Setting::Sheet.with(first)))
        })
    }
}

/// Unpacks every member to enforce `allowance`, since declared sizes may be false. Returns which `words` occur.
fn scan_members<const N: usize>(
    archive: &mut Archive,
    words: [&str; N],
    mut allowance: u64,
) -> Result<[bool; N]> {
    let longest = words.iter().map(|word| word.len()).max().unwrap_or(0);
    let (mut window, mut found) = (Vec::new(), [false; N]);
    for index in 0..archive.len() {
        let mut member = archive.by_index(index).map_err(unreadable)?;
        loop {
            window.drain(..window.len().saturating_sub(longest));
            let chunk = member.by_ref().take(1 << 16).read_to_end(&mut window);
            match chunk.map_err(unreadable)? as u64 {
                0 => break,
                size => allowance = allowance.checked_sub(size).ok_or_else(too_large)?,
            }
            for (word, is_found) in words.iter().zip(&mut found) {
                *is_found |= memchr::memmem::find(&window, word.as_bytes()).is_some();
            }
        }
    }
    Ok(found)
}

fn attribute(tag: &BytesStart, key: &str) -> Option<String> {
    let attribute = tag.try_get_attribute(key).ok()??;
    let text = quick_xml::escape::unescape(&attribute.value).ok()?;
    Some(text.into_owned())
}

fn unreadable(cause: impl Display) -> Error {
    let cause = format!("this is an archive or a damaged workbook ({cause})");
    Error::failed(cause).hint("unpack it, or save it again without a password, as .xlsx or CSV")
}

fn too_large() -> Error {
    Error::failed("the workbook unpacks to more than 100 times its size")
        .hint("save the roster's sheet as CSV")
}

fn too_sparse() -> Error {
    Error::failed("a sheet reaches over millions of cells, far beyond any table in so small a file")
        .hint("delete the stray cell that Ctrl-End goes to, or save the roster's sheet as CSV")
}
