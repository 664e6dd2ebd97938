//! Whether the file that a roster came from still says what the roster does.

use super::files;
use super::table_flags::TableFlags;
use crate::error::Result;
use crate::import::Import;
use crate::model::Roster;
use crate::roster::{self, MAX_FILE_BYTES};
use crate::store::{Store, StoredFile};

/// Whether importing it again would change the roster, or fail. One that is gone has not changed.
pub fn has_changed(store: &Store, roster: &Roster, file: &StoredFile) -> Result<bool> {
    let bytes = file
        .path
        .is_file()
        .then(|| files::look_into(&file.path, MAX_FILE_BYTES));
    let Some(Ok(bytes)) = bytes else {
        return Ok(false);
    };
    if file.checksum == Some(crc32fast::hash(&bytes)) {
        return Ok(false);
    }
    // Other bytes may hold the same fighters, as after `list fighters` or a new saving.
    for flags in [store.flags_of(roster.id)?, String::new()] {
        let options = TableFlags::parse_text(&flags)?.options()?;
        if let Ok(reading) = roster::read(bytes.clone(), &options, &|_| ()) {
            let import = Import {
                name: &roster.name,
                source: "",
                draft: &reading.draft,
                key: &[],
            };
            let (_, succession) = import.compare(store)?;
            return Ok(!succession.is_identical);
        }
    }
    Ok(true)
}
