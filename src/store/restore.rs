//! Restores a database from a backup.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, ErrorCode};

use super::Store;
use super::open::beside;
use crate::error::{DatabaseFault, Error, Result};

impl Store {
    /// Makes the database at `path` a copy of this one, whole or not at all.
    ///
    /// Uses SQLite's backup API, not a rename, so that a WAL left by a killed process is not replayed onto the copy.
    pub fn restore_to(&self, path: &Path) -> Result<()> {
        let mut target = Connection::open(std::path::absolute(path)?)?;
        target.busy_timeout(Duration::from_secs(1))?;
        // Locks exclusively, or a running battle would go on in a record that is no longer its own.
        let locked = target.execute_batch(
            "PRAGMA fullfsync = ON; PRAGMA journal_mode = WAL; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK",
        );
        let in_use = || Error::database(DatabaseFault::Locked, "another program has the file open");
        locked.map_err(|cause| match cause.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => in_use(),
            _ => cause.into(),
        })?;
        // In WAL mode the page size is fixed, and the backup's may differ.
        let page_size = |file: &Connection| {
            file.pragma_query_value(None, "page_size", |row| row.get::<_, u32>(0))
        };
        if page_size(&target)? != page_size(&self.connection)? {
            target.execute_batch("PRAGMA journal_mode = DELETE")?;
        }
        let copy = Backup::new(&self.connection, &mut target)?;
        // Copying the last page commits, so first check that the source did not change while the others were copied.
        copy.step(0)?;
        copy.step(copy.progress().remaining - 1)?;
        self.check_is_unchanged()?;
        if copy.step(-1)? != StepResult::Done {
            return Err(in_use());
        }
        drop(copy);
        Ok(target.execute_batch("PRAGMA journal_mode = WAL")?)
    }

    /// Renames a file that SQLite cannot open, and its logs with it. Returns the new name.
    pub fn set_aside(path: &Path) -> Result<PathBuf> {
        let mut aside = beside(path, ".damaged");
        while aside.exists() {
            aside = beside(&aside, "~");
        }
        // The logs go first, since a file without them is safe to replace.
        for suffix in ["-wal", "-journal", "-shm", ""] {
            let file = beside(path, suffix);
            if file.exists() {
                let renamed = fs::rename(&file, beside(&aside, suffix));
                renamed.map_err(|cause| Error::file("rename", &file, &cause))?;
            }
        }
        Ok(aside)
    }
}
