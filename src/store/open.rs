//! Opening, recognising, creating and migrating a database.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use itertools::Itertools;
use rusqlite::{Connection, ErrorCode, MAIN_DB, OpenFlags};

use super::faults::{not_a_database, read_only};
use super::formats::FORMAT;
use super::{Listener, Notice, Store};
use crate::error::{DatabaseFault, Error, Result};

/// For the rare moments in which a reader has to wait. Writers queue instead.
pub const READER_TIMEOUT: Duration = Duration::from_secs(30);

/// What the caller will do with a database, from the least demanding to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    /// Reads it in whatever format it has. A database that does not exist reads as an empty one.
    AsItIs,
    /// Like `AsItIs`, but an older format is read through an upgraded copy.
    Inspect,
    /// Like `Inspect`, but an older format is upgraded in place, if the file can be written.
    Read,
    /// Like `Read`, but an existing database must be writable.
    Change,
    Create,
}

impl Store {
    pub fn open(path: &Path, access: Access, listener: Listener) -> Result<Self> {
        // An absolute path cannot be taken for `:memory:` or a URI, and every link to a file shares its lock.
        let path = path
            .canonicalize()
            .or_else(|_| std::path::absolute(path))
            .map_err(|cause| Error::database(DatabaseFault::CannotOpen, cause))?;
        match path.metadata() {
            Ok(found) if found.is_dir() => {
                return Err(Error::database(DatabaseFault::Folder, "this is a folder"));
            }
            // SQLite would take a file shorter than its header for an empty database, and overwrite it.
            Ok(found) if !found.is_file() || (1..100).contains(&found.len()) => {
                return Err(not_a_database());
            }
            Err(cause)
                if cause.kind() == std::io::ErrorKind::NotFound && access != Access::Create =>
            {
                return Self::in_memory();
            }
            _ => {}
        }
        let (connection, frozen_as) = connect(&path, access)?;
        let mut store = Self {
            connection,
            frozen_as,
            path: Some(path),
            listener,
        };
        let format = store.format()?;
        if format == 0 && access != Access::Create {
            return Self::in_memory();
        }
        let may_write = access >= Access::Change;
        let is_read_only = store.connection.is_readonly(MAIN_DB)?;
        if may_write && is_read_only {
            return Err(read_only());
        }
        // On macOS only a full flush reaches the disk.
        let sql = "PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON";
        store.connection.execute_batch(sql)?;
        if format < FORMAT && access != Access::AsItIs {
            if access == Access::Inspect || is_read_only {
                store = store.upgraded_copy()?;
            } else if let from @ 1..FORMAT = store.migrate()? {
                listener(Notice::Upgraded { from, to: FORMAT })?;
            }
        }
        let connection = &store.connection;
        let sql = "PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864";
        connection.execute_batch(sql)?;
        connection.pragma_update(None, "query_only", !may_write)?;
        connection.set_prepared_statement_cache_capacity(64);
        Ok(store)
    }

    pub fn in_memory() -> Result<Self> {
        Self::unnamed(Connection::open_in_memory()?)
    }

    /// A database that no other process knows of, brought to the present format.
    pub(super) fn unnamed(connection: Connection) -> Result<Self> {
        let store = Self {
            connection,
            path: None,
            frozen_as: None,
            listener: |_| Ok(()),
        };
        store.migrate()?;
        Ok(store)
    }

    /// Fails if a file opened as immutable has changed. Such a reader takes no locks, so nothing stops the file's owner.
    pub fn check_is_unchanged(&self) -> Result<()> {
        match (&self.path, self.frozen_as) {
            (Some(path), Some(then)) if FileStamp::of(path) != then => Err(Error::database(
                DatabaseFault::Changed,
                "the data changed while it was read, so the answer cannot be trusted",
            )),
            _ => Ok(()),
        }
    }

    /// A second connection to the same file, for another thread.
    pub fn reopener(&self) -> impl Fn() -> Result<Self> + Sync + use<> {
        let (path, listener) = (self.path.clone().unwrap_or_default(), self.listener);
        move || Self::open(&path, Access::Change, listener)
    }
}

/// A file's size, and when it was last written.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct FileStamp(Option<(u64, SystemTime)>);

impl FileStamp {
    fn of(path: &Path) -> Self {
        let file = path.metadata().ok();
        Self(file.and_then(|file| Some((file.len(), file.modified().ok()?))))
    }
}

/// Returns a stamp too if the file had to be opened as immutable.
fn connect(path: &Path, access: Access) -> Result<(Connection, Option<FileStamp>)> {
    let stamp = FileStamp::of(path);
    // Readers ask for write access too, since only such a connection clears the log files away when it closes.
    let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    flags.set(OpenFlags::SQLITE_OPEN_CREATE, access == Access::Create);
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(READER_TIMEOUT)?;
    let cannot_make_log = || {
        let probe = connection.query_row("PRAGMA user_version", [], |_| Ok(()));
        let code = probe.err().and_then(|cause| cause.sqlite_error_code());
        matches!(code, Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen))
    };
    // With no write-ahead log beside it, nobody has the file open and it is complete by itself.
    if beside(path, "-wal").exists() || !(connection.is_readonly(MAIN_DB)? || cannot_make_log()) {
        return Ok((connection, None));
    }
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped = bytes.iter().map(|byte| format!("%{byte:02x}")).join("");
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let frozen = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    Ok((frozen, Some(stamp)))
}

/// The suffixes that give the names of all a database's files.
pub const SUFFIXES: [&str; 6] = ["", "-wal", "-shm", "-journal", ".lock", ".links"];

pub fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(database);
    name.push(suffix);
    name.into()
}
