//! CSV, guarded against formula injection in spreadsheets.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::Write;

use super::RowStream;
use crate::error::{Error, Result};
use crate::model::Cell;
use crate::model::spreadsheet::guarded;
use crate::model::words::is_unprintable;

pub fn table(
    out: &mut dyn Write,
    columns: &[String],
    rows: RowStream,
    is_raw: bool,
    is_terminal: bool,
) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer
        .write_record(
            columns
                .iter()
                .map(|name| text(name, is_raw, is_terminal).into_owned()),
        )
        .map_err(failure)?;
    let mut figure = String::new();
    for row in rows {
        for cell in &row? {
            figure.clear();
            // Writing to a string cannot fail.
            _ = match (cell, cell.real()) {
                (Cell::Text(content), _) => figure.write_str(&text(content, is_raw, is_terminal)),
                (Cell::Integer(number), _) => write!(figure, "{number}"),
                (Cell::Flag(flag), _) => write!(figure, "{flag}"),
                (_, Some(number)) => write!(figure, "{number:?}"),
                (_, None) => Ok(()),
            };
            writer.write_field(&figure).map_err(failure)?;
        }
        writer.write_record(None::<&[u8]>).map_err(failure)?;
    }
    Ok(writer.flush()?)
}

fn text(content: &str, is_raw: bool, is_terminal: bool) -> Cow<'_, str> {
    let is_harmful = |c: char| is_unprintable(c) && c != '\n' && c != '\t';
    let mut text = Cow::from(content);
    if (is_terminal || !is_raw) && content.contains(is_harmful) {
        text = content.replace(is_harmful, "\u{fffd}").into();
    }
    if !is_raw && let Cow::Owned(safe) = guarded(&text) {
        text = safe.into();
    }
    text
}

/// Keeps the kind of an I/O error, so that a closed pipe is still recognised.
fn failure(cause: csv::Error) -> Error {
    match cause.into_kind() {
        csv::ErrorKind::Io(cause) => cause.into(),
        other => Error::failed(format!("cannot write CSV: {other:?}")),
    }
}
