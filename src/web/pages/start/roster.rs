//! Stores pasted names or an uploaded file as a roster.

use std::path::Path;

use crate::actions::FrontEnd;
use crate::actions::import::{self, ImportRequest, UserFile};
use crate::error::{Error, Result};
use crate::input::table::NO_DELIMITER;
use crate::input::{ImportOptions, parse_delimiter, parse_encoding};
use crate::message::Setting;
use crate::model::words::first_few;
use crate::web::form::WebForm;

/// Each pasting is its next version, so that a name keeps its career from one evening to the next.
const PASTED: &str = "pasted-names";

/// Names or a file that are yet to be stored.
pub struct NewRoster {
    source: String,
    stem: String,
    bytes: Vec<u8>,
    request: ImportRequest<'static>,
}

impl NewRoster {
    /// `None` if the form has neither.
    pub fn of(form: &WebForm) -> Result<Option<Self>> {
        let names = form.typed("names").find(|text| !text.trim().is_empty());
        let mut options = reading_options(form)?;
        let (source, stem, bytes) = match (names, &form.upload, form.given(Setting::Roster)) {
            (None, None, _) => return Ok(None),
            (Some(names), None, None) => (
                "the list of names".to_owned(),
                PASTED.to_owned(),
                pasted(names, &mut options).into_bytes(),
            ),
            (None, Some((name, bytes)), None) => {
                let stem = Path::new(name).file_stem().unwrap_or_default();
                (name.clone(), stem.display().to_string(), bytes.clone())
            }
            _ => {
                return Err(
                    Error::usage("there is more than one list of who takes part")
                        .hint("give names, or a file, or a roster"),
                );
            }
        };
        let skips_bad = form.given(Setting::SkipBad).is_some();
        let request = ImportRequest {
            options,
            skips_bad,
            forgets_options: names.is_some(),
            ..ImportRequest::default()
        };
        Ok(Some(Self {
            source,
            stem,
            bytes,
            request,
        }))
    }

    /// Returns the roster's name.
    pub fn store(&self, front: &dyn FrontEnd) -> Result<String> {
        let file = UserFile {
            source: self.source.clone(),
            stem: self.stem.clone(),
            bytes: self.bytes.clone(),
            input: None,
        };
        let stored = import::roster::import(front, &self.request, &mut std::iter::once(Ok(file)))?;
        for (read, ..) in &stored {
            if let repeated @ [_, ..] = &read.reading.draft.repeated_names()[..] {
                let names = first_few(repeated.iter().map(|(name, _)| name), 5);
                front.note(message!("More than one fighter is called {names}. If that is a slip, withdraw or rename one under Manage."));
            }
        }
        Ok(stored.into_iter().map(|(read, ..)| read.name).collect())
    }
}

/// The text to import, with the options that it needs.
fn pasted(text: &str, options: &mut ImportOptions) -> String {
    let first = text
        .lines()
        .find(|line| !line.trim().is_empty())
        .unwrap_or_default();
    let is_a_number = |cell: &str| cell.trim().parse::<f64>().is_ok();
    if !is_a_table(text) {
        // So that `Lee, Ann` is one name.
        options.delimiter.get_or_insert(NO_DELIMITER);
        options.has_header.get_or_insert(false);
        // As in `1. Ann`.
        let unnumbered = |line| {
            Some(
                str::trim(line)
                    .split_once(['.', ')'])
                    .filter(|(number, _)| is_a_number(number))?
                    .1,
            )
        };
        let names: Option<Vec<&str>> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .map(unnumbered)
            .collect();
        return names.map_or_else(|| text.to_owned(), |names| names.join("\n"));
    }
    if options.maps.is_empty() && first.split('\t').any(is_a_number) {
        // Cells without their titles, of which the first that is no number has the name.
        let column = first
            .split('\t')
            .position(|cell| !is_a_number(cell))
            .unwrap_or(0)
            + 1;
        options.maps.extend(format!("name={column}").parse());
        options.has_header.get_or_insert(false);
    }
    text.to_owned()
}

/// Cells from a spreadsheet have tabs between them, and any other table has to start with the title `name`.
fn is_a_table(text: &str) -> bool {
    let first_cell = text.trim_start().split([',', ';', '\r', '\n']).next();
    text.contains('\t') || first_cell.is_some_and(|cell| cell.trim().eq_ignore_ascii_case("name"))
}

fn reading_options(form: &WebForm) -> Result<ImportOptions> {
    let maps = form.read_with(Setting::Map, |text| {
        text.split(',')
            .map(str::parse)
            .collect::<Result<_, String>>()
    })?;
    Ok(ImportOptions {
        maps: maps.unwrap_or_default(),
        has_header: form.given(Setting::Header).map(|answer| answer == "yes"),
        delimiter: form.read_with(Setting::Delimiter, parse_delimiter)?,
        encoding: form.read_with(Setting::Encoding, parse_encoding)?,
        sheet: form.given(Setting::Sheet).map(str::to_owned),
        skip_rows: form
            .number::<u32>(Setting::SkipRows)?
            .map(|rows| rows as usize),
        ..ImportOptions::default()
    })
}
