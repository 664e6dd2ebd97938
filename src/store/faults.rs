//! What SQLite's failures mean for the user.

use rusqlite::ErrorCode;

use crate::error::{DatabaseFault, Error};
use crate::model::BattleId;

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        let (fault, message) = match cause.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return not_a_database(),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => return read_only(),
            Some(ErrorCode::OperationInterrupted) => return Error::interrupted(),
            Some(ErrorCode::DiskFull) => (DatabaseFault::DiskFull, "the disk is full"),
            Some(ErrorCode::OutOfMemory) => (DatabaseFault::Memory, "there is not enough memory"),
            Some(ErrorCode::SystemIoFailure | ErrorCode::NoLargeFileSupport) => {
                (DatabaseFault::Io, "the disk refused a read or a write")
            }
            Some(ErrorCode::CannotOpen) => (DatabaseFault::CannotOpen, "the file cannot be opened"),
            Some(
                ErrorCode::DatabaseBusy
                | ErrorCode::DatabaseLocked
                | ErrorCode::FileLockingProtocolFailed,
            ) => return locked(),
            _ => (
                DatabaseFault::Damaged(None),
                &*format!("the record is damaged ({cause})"),
            ),
        };
        Self::database(fault, message)
    }
}

pub fn not_a_database() -> Error {
    Error::database(DatabaseFault::NotADatabase, "this file is not a database")
}

pub fn read_only() -> Error {
    let cause = "the file or its folder is read-only";
    Error::database(DatabaseFault::ReadOnly, cause)
}

pub fn locked() -> Error {
    let cause = "another program holds the whole file";
    Error::database(DatabaseFault::Locked, cause)
}

impl super::Store {
    /// The error for stored rows that their battle cannot have produced.
    pub fn damaged(battle: BattleId) -> Error {
        let cause = format!("the record of battle {battle} is damaged");
        Error::database(DatabaseFault::Damaged(Some(battle.0)), cause)
    }
}
