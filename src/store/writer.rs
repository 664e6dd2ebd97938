//! Write transactions, and the queue in which writers wait for one.

use std::fs::{File, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::Path;
use std::time::{Duration, Instant};

use rusqlite::{ErrorCode, Transaction, TransactionBehavior};

use super::Store;
use super::open::{READER_TIMEOUT, beside};
use crate::error::Result;

/// A callback for what the user should be told. Returning an error ends a wait.
pub type Listener = fn(Notice) -> Result<()>;

/// An event in the store that the user should be told of.
pub enum Notice<'a> {
    /// Sent repeatedly while a writer waits, with the time so far.
    Waiting(Duration),
    /// The lock file cannot be used. It only makes waiting fair, so writing goes on without it.
    NoQueue(&'a Path, io::Error),
    Upgraded {
        from: usize,
        to: usize,
    },
}

/// A store inside a write transaction. Whatever changes the database is a method of this.
pub struct Writer<'a>(&'a Store);

impl Deref for Writer<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.0
    }
}

impl Store {
    /// Commits all that `change` does, or nothing. It is on the disk when this returns.
    pub fn write<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.commit("FULL", change)
    }

    /// Like [`Self::write`], for what can be computed again. It waits for no flush, so a power cut may undo it.
    pub fn write_unflushed<T>(&self, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.commit("NORMAL", change)
    }

    fn commit<T>(&self, synchronous: &str, change: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        self.connection
            .pragma_update(None, "synchronous", synchronous)?;
        let transaction = self.retry_in_queue(|| {
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)
        })?;
        let result = change(&Writer(self))?;
        transaction.commit()?;
        Ok(result)
    }

    /// Waits for the lock file, which stays locked until the returned file is dropped.
    fn queue_up(&self, wait: impl Fn() -> Result<()>) -> Result<Option<File>> {
        let Some(path) = self.path.as_ref().map(|path| beside(path, ".lock")) else {
            return Ok(None);
        };
        let do_without = |cause| (self.listener)(Notice::NoQueue(&path, cause)).map(|()| None);
        // Windows locks no file that is open only for appending. Another user's may be open only for reading.
        let opened = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .or_else(|cause| match cause.kind() {
                io::ErrorKind::PermissionDenied => File::open(&path),
                _ => Err(cause),
            });
        let file = match opened {
            Ok(file) => file,
            Err(cause) => return do_without(cause),
        };
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(file)),
                Err(TryLockError::WouldBlock) => wait()?,
                Err(TryLockError::Error(cause)) => return do_without(cause),
            }
        }
    }

    /// Tries until the database is not busy.
    ///
    /// SQLite's own waiting lets a writer that has just committed cut in again, and starves the rest.
    /// Here only the holder of a lock file may try, so that writer goes to the back.
    pub(super) fn retry_in_queue<T>(&self, attempt: impl Fn() -> rusqlite::Result<T>) -> Result<T> {
        let started = Instant::now();
        let wait = || {
            std::thread::sleep(Duration::from_millis(1));
            (self.listener)(Notice::Waiting(started.elapsed()))
        };
        let _queue_lock = self.queue_up(wait)?;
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
