//! Reading the user's files within a limit, and writing files whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::HumanBytes;
use tempfile::NamedTempFile;

use super::database::Database;
use crate::cli::ui::signals;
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

/// Rules, a scenario or a query: UTF-8, or UTF-16 as PowerShell's `>` writes it.
pub fn read_text(path: &Path) -> Result<String> {
    match encoding_rs::UTF_8.decode(&read(path, MAX_BYTES)?) {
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
            read_text(Path::new(name_or_file))?,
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

/// A file to be written. It is tried before the long job, so that a bad path is found at once.
pub struct Target {
    path: PathBuf,
    /// A device or a pipe cannot be replaced, only written to.
    is_stream: bool,
}

impl Target {
    pub fn new(path: &Path, database: &Database) -> Result<Self> {
        let unwritable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::failed(format!("the folder of {} does not exist", path.display()))
                    .hint("create it first")
            }
            // Only the kind, since the cause names the draft.
            kind => Error::file("write", path, &kind.into()),
        };
        match path.metadata() {
            Ok(found) if found.is_dir() => {
                return Err(unwritable(io::ErrorKind::IsADirectory.into()));
            }
            Ok(found) if !found.is_file() => {
                return Ok(Self {
                    path: path.to_owned(),
                    is_stream: true,
                });
            }
            _ => {}
        }
        let path = path
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .map_err(unwritable)?;
        let is_database = |own: PathBuf| {
            ["", "-wal", "-shm", ".lock"]
                .iter()
                .any(|suffix| path.to_string_lossy() == own.to_string_lossy() + *suffix)
        };
        if database.path().canonicalize().is_ok_and(is_database) {
            return Err(
                Error::usage(format!("{} is the database itself", path.display()))
                    .hint("write to another file"),
            );
        }
        draft_of(&path).map_err(unwritable)?;
        Ok(Self {
            path,
            is_stream: false,
        })
    }

    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let path = self.path.clone();
        self.make(|draft| {
            let mut out = BufWriter::new(
                File::create(draft).map_err(|cause| Error::file("write", &path, &cause))?,
            );
            fill(&mut out)?;
            Ok(out.flush()?)
        })
    }

    /// Has `fill` write to another path, and then puts that file in place.
    pub fn make(self, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        if self.is_stream {
            return fill(&self.path);
        }
        // A signal that ended the process now would leave the draft behind.
        signals::catch();
        let draft =
            draft_of(&self.path).map_err(|cause| Error::file("write", &self.path, &cause))?;
        fill(draft.path())?;
        draft
            .persist(&self.path)
            .map(drop)
            .map_err(|failure| Error::file("write", &self.path, &failure.error))
    }
}

fn draft_of(path: &Path) -> io::Result<NamedTempFile> {
    // Made like any other file, because a temporary one is private to its owner.
    let create = |draft: &Path| File::options().write(true).create_new(true).open(draft);
    tempfile::Builder::new()
        .prefix(".tourney-")
        .make_in(path.parent().unwrap_or(path), create)
}
