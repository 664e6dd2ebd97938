//! Stores pasted names or an uploaded file as a roster.

use std::path::Path;

use crate::actions::import::{self, ImportRequest, UserFile};
use crate::error::{Error, Result};
use crate::input::table::NO_DELIMITER;
use crate::input::{ImportOptions, parse_delimiter, parse_encoding};
use crate::message::Setting;
use crate::web::form::WebForm;
use crate::web::visit::Visit;

/// Each pasting is its next version, so that a name keeps its career from one evening to the next.
const PASTED: &str = "pasted-names";

/// The name of the roster that the form means, if it means any.
pub fn chosen(visit: &Visit) -> Result<Option<String>> {
    let form = &visit.form;
    let names = form.typed("names").find(|text| !text.trim().is_empty());
    let mut options = reading_options(form)?;
    let (source, stem, bytes) = match (names, &form.upload, form.given(Setting::Roster)) {
        (None, None, stored) => return Ok(stored.map(str::to_owned)),
        (Some(names), None, None) => {
            if !is_a_table(names) {
                // So that `Lee, Ann` is one name.
                options.delimiter.get_or_insert(NO_DELIMITER);
                options.has_header.get_or_insert(false);
            }
            (
                "the list of names".to_owned(),
                PASTED.to_owned(),
                names.as_bytes().to_vec(),
            )
        }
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
    let request = ImportRequest {
        options,
        skips_bad: form.given(Setting::SkipBad).is_some(),
        forgets_options: names.is_some(),
        ..ImportRequest::default()
    };
    let file = UserFile {
        source,
        stem,
        bytes,
        input: None,
    };
    let stored = import::roster::import(visit, &request, &mut std::iter::once(Ok(file)))?;
    Ok(stored.into_iter().next().map(|(read, ..)| read.name))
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
