//! The flags that say how a table is read from a file.

use encoding_rs::Encoding;

use crate::input::results::DateFormat;
use crate::input::{ImportOptions, parse_delimiter, parse_encoding};
use crate::model::definition::Override;

#[derive(clap::Args, Clone)]
pub struct ReadingArgs {
    /// Take a field from this column, by title or number; A+B joins two
    #[arg(long, value_name = "FIELD=COLUMN")]
    map: Vec<Override>,

    /// What separates the cells, such as ';', tab or none [default: detected]
    #[arg(long, value_name = "C", value_parser = parse_delimiter)]
    delimiter: Option<u8>,

    /// The encoding, such as windows-1252 [default: detected]
    #[arg(long, value_name = "E", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,

    /// The sheet of a workbook, by name or number, or the key of a list in JSON
    #[arg(long, value_name = "S")]
    sheet: Option<String>,

    /// The table starts with its titles [default: detected]
    #[arg(long, overrides_with = "no_header")]
    header: bool,
    /// It has no titles
    #[arg(long, overrides_with = "header")]
    no_header: bool,

    /// Pass over this many lines at the top
    #[arg(long, value_name = "N")]
    skip_rows: Option<u32>,
    /// How the dates of results are written: dmy, mdy, ymd, %d/%m/%Y, or none to leave them out
    #[arg(long, value_name = "FORMAT")]
    pub date_format: Option<DateFormat>,
}

impl ReadingArgs {
    pub fn options(&self) -> ImportOptions {
        ImportOptions {
            maps: self.map.clone(),
            has_header: (self.header || self.no_header).then_some(self.header),
            delimiter: self.delimiter,
            encoding: self.encoding,
            sheet: self.sheet.clone(),
            skip_rows: self.skip_rows.map(|rows| rows as usize),
            date_format: self.date_format.clone(),
            ..ImportOptions::default()
        }
    }
}
