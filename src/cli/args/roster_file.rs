//! Whether the file that a roster came from still says what the roster does.

use super::files;
use super::table_flags::TableFlags;
use crate::actions::import::roster::RosterImport;
use crate::error::Result;
use crate::input::roster::{self, MAX_FILE_BYTES, RosterReading};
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
    file.path
        .is_file()
        .then(|| files::look_into(&file.path, MAX_FILE_BYTES).ok())?
}

/// The reading, if it gives the roster's very fighters.
fn read_as_the_same(
    store: &Store,
    roster: &Roster,
    bytes: Vec<u8>,
) -> Result<Option<RosterReading>> {
    for flags in [store.flags_of(roster.id)?, String::new()] {
        let options = TableFlags::parse_text(&flags)?.options()?;
        if let Ok(reading) = roster::read(bytes.clone(), &options, &|_| ()) {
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
