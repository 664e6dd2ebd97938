//! Reading the user's files, within a limit, and keeping a command from writing over what it reads.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::HumanBytes;

use crate::error::{Error, Result};
use crate::model::definition::{MAX_BYTES, Source};
use crate::store::InputFile;

/// The files that this command has read, and those that it means to replace. Either may be known first.
struct Uses {
    inputs: Vec<InputFile>,
    outputs: Vec<PathBuf>,
}

fn uses() -> MutexGuard<'static, Uses> {
    static USES: Mutex<Uses> = Mutex::new(Uses {
        inputs: Vec::new(),
        outputs: Vec::new(),
    });
    USES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The files that this command has read so far.
pub fn inputs() -> Vec<InputFile> {
    uses().inputs.clone()
}

/// One of those, unless it was no plain file.
pub fn input(path: &Path) -> Option<InputFile> {
    let path = real_path(path)?;
    inputs().into_iter().find(|input| input.path == path)
}

/// Fails if this command has read the file, and makes it fail if it goes on to.
pub fn reserve_for_output(path: &Path) -> Result<()> {
    if input(path).is_some() {
        return Err(read_and_written(path));
    }
    uses().outputs.extend(real_path(path));
    Ok(())
}

/// For a file that is not replaced unasked. `what` follows its name.
pub fn worth_keeping(path: &Path, what: &str) -> Error {
    Error::usage(format!("{} {what}", path.display()))
        .hint("write to another file, or give --force to replace it")
}

fn read_and_written(path: &Path) -> Error {
    worth_keeping(path, "is read by this command, and would be written over")
}

fn real_path(path: &Path) -> Option<PathBuf> {
    let path = if path == Path::new("-") {
        Path::new("/dev/stdin")
    } else {
        path
    };
    path.canonicalize().ok().filter(|path| path.is_file())
}

/// An input of this command. `-` is standard input.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let real = real_path(path);
    if let Some(real) = real.as_ref().filter(|real| uses().outputs.contains(real)) {
        return Err(read_and_written(if path == Path::new("-") {
            real
        } else {
            path
        }));
    }
    let bytes = read_untracked(path, limit)?;
    let checksum = crc32fast::hash(&bytes);
    uses()
        .inputs
        .extend(real.map(|path| InputFile { path, checksum }));
    Ok(bytes)
}

/// A file that is no input of this command.
pub fn read_untracked(path: &Path, limit: u64) -> Result<Vec<u8>> {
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

/// The first few thousand bytes, by which the kind of a file is told. One that cannot be read has none.
pub fn start_of(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    _ = File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start));
    start
}
