//! From the bytes of a file to a [`Grid`] of text, and what its titles and cells may mean.

pub mod cells;
mod decode;
mod delimited;
pub mod grid;
pub mod header;
mod json;
mod pgn;
pub mod titles;
mod workbook;

pub use self::decode::decode;
pub use self::delimited::NO_DELIMITER;
use self::grid::Grid;
use super::ImportOptions;
use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::model::words::count;

/// Reads a file of any format. Returns its grid and the name of the format.
pub fn read_grid(
    bytes: Vec<u8>,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
    progress: &dyn Fn(f64),
) -> Result<(Grid, String)> {
    let (grid, format) = read_format(bytes, options, notes, progress)?;
    notes.extend(note_errors(&grid).map(Message::from));
    Ok((grid, format))
}

fn note_errors(grid: &Grid) -> Option<String> {
    let mut errors = grid.rows_from(0).flat_map(|row| {
        let errors = row.cells().filter(|cell| cells::is_error(cell));
        errors.map(move |cell| (row.line(), cell))
    });
    // Most files are spared the search.
    let (line, first) = (grid.mentions("#") || grid.mentions("Err:")).then(|| errors.next())??;
    let cells = count(1 + errors.count(), "cell");
    Some(format!(
        "read {cells} with a spreadsheet error as missing; the first is `{first}` on line {line}"
    ))
}

fn read_format(
    bytes: Vec<u8>,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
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
    let rest = after_lines(&text, options.skipped_rows());
    let (grid, format) = if options.delimiter.is_none() && json::is_json(rest) {
        json::read(rest, options, notes)?
    } else if options.delimiter.is_none() && pgn::is_pgn(rest) {
        pgn::read(rest, options.skipped_rows() + 1)?
    } else {
        if options.delimiter.is_none() {
            json::check_for_comments(rest, options.skipped_rows() + 1)?;
        }
        if options.sheet.is_some() {
            return Err(Error::usage("a text table has no sheets")
                .hint(message!("leave out {}", Setting::Sheet)));
        }
        delimited::read(&text, options, progress)?
    };
    Ok((grid, format!("{format}, {}", encoding.name())))
}

fn after_lines(text: &str, lines: usize) -> &str {
    &text[text.split_inclusive('\n').take(lines).map(str::len).sum()..]
}
