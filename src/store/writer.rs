//! Write transactions, and the queue in which writers wait for one.

use std::fs::{File, TryLockError};
use std::ops::Deref;
use std::time::{Duration, Instant};

use rusqlite::{ErrorCode, Transaction, TransactionBehavior};

use super::Store;
use super::open::{READER_TIMEOUT, beside};
use crate::error::Result;

/// Told again and again how long a writer has waited. An error ends the wait.
pub type Patience = fn(Duration) -> Result<()>;

/// A store inside a write transaction. Whatever changes the database is a method of this.
pub struct Writer<'a>(&'a Store);

impl Deref for Writer<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.0
    }
}

impl Store {
    /// Commits all that `change` does, or nothing.
    pub fn write<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        let transaction = self.in_turn(|| {
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)
        })?;
        let result = change(&Writer(self))?;
        transaction.commit()?;
        Ok(result)
    }

    /// Tries until the database is not busy.
    ///
    /// SQLite's own waiting lets a writer that has just committed cut in again, and starves the rest.
    /// Here only the holder of a lock file may try, so that writer goes to the back.
    pub(super) fn in_turn<T>(&self, attempt: impl Fn() -> rusqlite::Result<T>) -> Result<T> {
        let started = Instant::now();
        let wait = || {
            std::thread::sleep(Duration::from_millis(1));
            (self.patience)(started.elapsed())
        };
        // The lock only makes waiting fair, so where there can be none, writing goes on without it.
        let turnstile = self.path.as_ref().and_then(|path| {
            File::options()
                .create(true)
                .append(true)
                .open(beside(path, ".lock"))
                .ok()
        });
        while let Some(Err(TryLockError::WouldBlock)) = turnstile.as_ref().map(File::try_lock) {
            wait()?;
        }
        loop {
            self.connection.busy_timeout(Duration::ZERO)?;
            let result = attempt();
            self.connection.busy_timeout(READER_TIMEOUT)?;
            match result {
                Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => wait()?,
                result => return Ok(result?),
            }
        }
    }
}
