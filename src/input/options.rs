//! The user's choices about how to read a file. What is left open is guessed.

use encoding_rs::Encoding;
use itertools::{Itertools, chain};
use serde::{Deserialize, Serialize};

use super::results::DateFormat;
use super::table::NO_DELIMITER;
use super::table::cells::{DecimalMark, DeclaredType};
use crate::message::{Message, Setting};
use crate::model::RosterKind;
use crate::model::definition::Override;
use crate::model::words::fold;

/// The options for reading a file.
///
/// A roster stores them as JSON, so the field names are part of the database format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportOptions {
    pub kind: Option<RosterKind>,
    /// The columns that identify a fighter from one version of a roster to the next.
    pub key: Vec<String>,
    /// Mappings from a field (the key) to the column that holds it (the value).
    pub maps: Vec<Override>,
    /// Columns whose type the user has declared.
    pub types: Vec<(String, DeclaredType)>,
    pub has_header: Option<bool>,
    pub delimiter: Option<u8>,
    pub encoding: Option<&'static Encoding>,
    pub decimal: Option<DecimalMark>,
    pub sheet: Option<String>,
    pub skip_rows: Option<usize>,
    #[serde(skip)]
    pub date_format: Option<DateFormat>,
    /// The classes of the default rules, in the spelling that participants are given.
    #[serde(skip)]
    pub known_classes: Vec<String>,
}

impl ImportOptions {
    /// These options, with `earlier` filling in whatever they leave open.
    pub fn or(self, mut earlier: Self) -> Self {
        let is_remapped = |key: &str| self.maps.iter().any(|new| fold(&new.key) == fold(key));
        let is_retyped = |column: &str| self.types.iter().any(|(new, _)| fold(new) == fold(column));
        earlier.maps.retain(|old| !is_remapped(&old.key));
        earlier.types.retain(|(old, _)| !is_retyped(old));
        Self {
            kind: self.kind.or(earlier.kind),
            key: if self.key.is_empty() {
                earlier.key
            } else {
                self.key
            },
            maps: [earlier.maps, self.maps].concat(),
            types: [earlier.types, self.types].concat(),
            has_header: self.has_header.or(earlier.has_header),
            delimiter: self.delimiter.or(earlier.delimiter),
            encoding: self.encoding.or(earlier.encoding),
            decimal: self.decimal.or(earlier.decimal),
            sheet: self.sheet.or(earlier.sheet),
            skip_rows: self.skip_rows.or(earlier.skip_rows),
            ..self
        }
    }

    /// The options that a roster remembers, as the user would give them.
    pub fn settings(&self) -> Vec<Message> {
        let delimiter = |byte| match byte {
            b'\t' => "tab".to_owned(),
            NO_DELIMITER => "none".to_owned(),
            _ => char::from(byte).to_string(),
        };
        let header = |has_one| match has_one {
            true => Setting::Header,
            false => Setting::NoHeader,
        };
        chain!(
            self.kind.map(|kind| Setting::As.with(kind)),
            (!self.key.is_empty()).then(|| Setting::Key.with(self.key.iter().format(","))),
            self.decimal.map(|mark| Setting::Decimal.with(mark)),
            self.types
                .iter()
                .map(|(column, it)| Setting::Type.with(format!("{column}={it}"))),
            self.maps.iter().map(|map| Setting::Map.with(map)),
            self.delimiter
                .map(|byte| Setting::Delimiter.with(delimiter(byte))),
            self.encoding.map(|it| Setting::Encoding.with(it.name())),
            self.sheet.as_ref().map(|sheet| Setting::Sheet.with(sheet)),
            self.skip_rows.map(|rows| Setting::SkipRows.with(rows)),
            self.has_header.map(|has_one| header(has_one).into()),
        )
        .collect()
    }

    pub fn skipped_rows(&self) -> usize {
        self.skip_rows.unwrap_or(0)
    }
}

pub fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match (text, text.as_bytes()) {
        ("tab" | "\\t", _) => Ok(b'\t'),
        ("none", _) => Ok(NO_DELIMITER),
        ("comma", _) => Ok(b','),
        ("semicolon", _) => Ok(b';'),
        ("pipe", _) => Ok(b'|'),
        (_, [byte]) if !b"\"\n\r".contains(byte) => Ok(*byte),
        _ => Err("give one ASCII character other than a quote, or the word tab or none"),
    }
}

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or(
        "that encoding is unknown; try utf-8, utf-16le, windows-1252, macintosh or shift_jis",
    )
}
