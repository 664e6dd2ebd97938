//! A database to try a start on, so that one which is refused leaves the user's rosters as they were.

use tempfile::TempDir;

use crate::actions::FrontEnd;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::store::{Access, Store};
use crate::web::visit::Visit;

/// A front end with an empty database of its own, which tells nothing.
pub struct Rehearsal<'a> {
    folder: TempDir,
    visit: &'a Visit,
}

impl<'a> Rehearsal<'a> {
    pub fn of(visit: &'a Visit) -> Result<Self> {
        Ok(Self {
            folder: TempDir::new()?,
            visit,
        })
    }
}

impl FrontEnd for Rehearsal<'_> {
    fn open(&self, access: Access) -> Result<Store> {
        Store::open(&self.folder.path().join("rehearsal.db"), access, |_| Ok(()))
    }

    fn note(&self, _: Message) {}

    fn warn(&self, _: &Error) {}

    fn confirm(&self, question: Error) -> Result<()> {
        self.visit.confirm(question)
    }
}
