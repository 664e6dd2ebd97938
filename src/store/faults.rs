//! What SQLite's failures mean for the user.

use rusqlite::ErrorCode;

use crate::error::{Error, Fault};
use crate::model::BattleId;

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        let (message, hint) = match cause.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return not_a_database(),
            Some(ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => return read_only(),
            Some(ErrorCode::OperationInterrupted) => return Error::interrupted(),
            Some(ErrorCode::DiskFull) => (
                "the disk is full".into(),
                "free some space and go on; all that was committed is safe",
            ),
            Some(ErrorCode::SystemIoFailure) => (
                "the disk refused a read or a write".into(),
                "it may be full, or at a quota or size limit; all that was committed is safe",
            ),
            Some(ErrorCode::CannotOpen) => (
                "the file cannot be opened".into(),
                "check that its folder exists, and that you may read and write there",
            ),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => (
                "another program holds the whole file".into(),
                "close that program and try again",
            ),
            _ => (
                format!("the record is damaged ({cause})"),
                "`tourney verify --all` shows where; a backup can replace the file",
            ),
        };
        Self::new(Fault::Database, message).hint(hint)
    }
}

pub fn not_a_database() -> Error {
    Error::new(Fault::Database, "this file is not a database")
        .hint("give --db another path; a roster is read with `tourney import`")
}

pub fn read_only() -> Error {
    Error::new(Fault::Database, "the file or its folder is read-only")
        .hint("make both writable, or work on a copy; reading works as it is")
}

impl super::Store {
    /// For rows that cannot have come from their battle.
    pub fn damaged(battle: BattleId) -> Error {
        Error::new(
            Fault::Database,
            format!("the record of battle {battle} is damaged"),
        )
        .hint(format!("`tourney verify {battle}` shows where"))
    }
}
