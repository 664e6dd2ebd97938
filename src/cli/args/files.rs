//! Reading the user's files, within a limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use indicatif::HumanBytes;

use crate::error::{Error, Result};
use crate::model::definition::{MAX_BYTES, Source};

/// `-` is standard input.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = || {
        Error::failed(format!(
            "{} is larger than {}",
            path.display(),
            HumanBytes(limit)
        ))
        .hint("that is the limit for such a file; make it smaller")
    };
    let unreadable = |cause| Error::file("read", path, &cause);
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        if size > limit {
            return Err(too_large());
        }
        bytes.reserve(size as usize + 1);
        Box::new(file)
    };
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(unreadable)?;
    if bytes.len() as u64 > limit {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// Rules, a scenario, a query or a list of names: UTF-8, or UTF-16 as PowerShell's `>` writes it.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    match encoding_rs::UTF_8.decode(&read(path, limit)?) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(
            Error::failed(format!("{} is not UTF-8 text", path.display())).hint("save it as UTF-8"),
        ),
    }
}

pub fn is_path(name_or_file: &str) -> bool {
    name_or_file.contains(std::path::is_separator) || name_or_file.to_lowercase().ends_with(".toml")
}

pub fn read_source(name_or_file: &str, built_in: fn(&str) -> Result<Source>) -> Result<Source> {
    if is_path(name_or_file) {
        Ok(Source::new(
            name_or_file,
            read_text(Path::new(name_or_file), MAX_BYTES)?,
        ))
    } else {
        let file = format!("{name_or_file}.toml");
        let is_meant = Path::new(&file).exists();
        built_in(name_or_file).map_err(|error| {
            if is_meant {
                error.hint(format!("did you mean {file}?"))
            } else {
                error
            }
        })
    }
}
