//! Whether the file that a roster came from still says what the roster does.

use std::fs::Metadata;

use super::roster::{RosterImport, read_roster};
use crate::error::Result;
use crate::input::ImportOptions;
use crate::input::roster::{MAX_FILE_BYTES, RosterReading};
use crate::model::Roster;
use crate::store::{Store, StoredFile};

/// Whether importing it again would change the roster, or fail. One that is gone has not changed.
pub fn has_changed(store: &Store, roster: &Roster, file: &StoredFile) -> Result<bool> {
    match bytes_of(file).filter(|bytes| file.checksum != Some(crc32fast::hash(bytes))) {
        // Other bytes may hold the same fighters, as after `list fighters` or a new saving.
        Some(bytes) => Ok(read_as_the_same(store, roster, bytes)?.is_none()),
        None => Ok(false),
    }
}

/// Whether the roster has all that the file does, faulty rows too.
pub fn is_imported_whole(store: &Store, roster: &Roster, file: &StoredFile) -> Result<bool> {
    let reading = bytes_of(file).map(|bytes| read_as_the_same(store, roster, bytes));
    Ok(reading
        .transpose()?
        .flatten()
        .is_some_and(|reading| reading.faults.is_empty()))
}

fn bytes_of(file: &StoredFile) -> Option<Vec<u8>> {
    let is_readable = |found: Metadata| found.is_file() && found.len() <= MAX_FILE_BYTES;
    let path = &file.path;
    path.metadata()
        .is_ok_and(is_readable)
        .then(|| std::fs::read(path).ok())?
}

/// The reading, if it gives the roster's very fighters.
fn read_as_the_same(
    store: &Store,
    roster: &Roster,
    bytes: Vec<u8>,
) -> Result<Option<RosterReading>> {
    for options in [store.import_options(roster.id)?, ImportOptions::default()] {
        if let Ok(reading) = read_roster(bytes.clone(), &options, &|_| ()) {
            let import = RosterImport {
                name: &roster.name,
                source: "",
                draft: &reading.draft,
                key: &[],
            };
            if import.compare(store)?.1.is_identical {
                return Ok(Some(reading));
            }
        }
    }
    Ok(None)
}
