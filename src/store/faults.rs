//! What SQLite's failures mean for the user.

use rusqlite::ErrorCode;

use crate::error::{Error, Trouble};
use crate::model::BattleId;

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        let (trouble, message) = match cause.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return not_a_database(),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => return read_only(),
            Some(ErrorCode::OperationInterrupted) => return Error::interrupted(),
            Some(ErrorCode::DiskFull) => (Trouble::DiskFull, "the disk is full"),
            Some(ErrorCode::OutOfMemory) => (Trouble::Memory, "there is not enough memory"),
            Some(ErrorCode::SystemIoFailure | ErrorCode::NoLargeFileSupport) => {
                (Trouble::Io, "the disk refused a read or a write")
            }
            Some(ErrorCode::CannotOpen) => (Trouble::CannotOpen, "the file cannot be opened"),
            Some(
                ErrorCode::DatabaseBusy
                | ErrorCode::DatabaseLocked
                | ErrorCode::FileLockingProtocolFailed,
            ) => return locked(),
            _ => (
                Trouble::Damaged(None),
                &*format!("the record is damaged ({cause})"),
            ),
        };
        Self::database(trouble, message)
    }
}

pub fn not_a_database() -> Error {
    Error::database(Trouble::NotADatabase, "this file is not a database")
}

pub fn read_only() -> Error {
    Error::database(Trouble::ReadOnly, "the file or its folder is read-only")
}

pub fn locked() -> Error {
    Error::database(Trouble::Locked, "another program holds the whole file")
}

impl super::Store {
    /// For rows that cannot have come from their battle.
    pub fn damaged(battle: BattleId) -> Error {
        let cause = format!("the record of battle {battle} is damaged");
        Error::database(Trouble::Damaged(Some(battle.0)), cause)
    }
}
