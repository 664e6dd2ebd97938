//! Imports rosters, past results, and a Swiss from another program. Several files are stored all or not at all.

pub mod results;
pub mod roster;
pub mod roster_file;
pub mod trf;

use super::FrontEnd;
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::kinds::Scoring;
use crate::store::{Access, InputFile, Store};

/// A file that the user has given.
pub struct UserFile {
    /// What it is called in messages.
    pub source: String,
    /// The name that it gives to a roster or a battle.
    pub stem: String,
    pub bytes: Vec<u8>,
    /// Where it lies, unless it came through a pipe.
    pub input: Option<InputFile>,
}

/// Read one at a time, so that only one is held as bytes.
pub type UserFiles<'a> = &'a mut dyn ExactSizeIterator<Item = Result<UserFile>>;

/// All that the user has said of an import.
#[derive(Default)]
pub struct ImportRequest<'a> {
    pub roster: Option<&'a str>,
    pub options: ImportOptions,
    pub skips_bad: bool,
    pub is_dry_run: bool,
    /// For a roster: whether the options of its last import are left out.
    pub forgets_options: bool,
    /// For results: the name of their battle, and whether they may take the place of those that have it.
    pub name: Option<&'a str>,
    pub may_replace: bool,
    pub scoring: Scoring,
}

impl ImportRequest<'_> {
    /// The database as it is, or an empty stand-in.
    fn existing(&self, front: &dyn FrontEnd) -> Result<Store> {
        front.open(if self.is_dry_run {
            Access::Inspect
        } else {
            Access::Read
        })
    }

    /// An import is also tried first where there is no database yet, so that a refused one creates none.
    fn needs_trial_run(&self, existing: &Store) -> bool {
        self.is_dry_run || existing.path().is_none()
    }
}

fn none_stored(files: usize) -> impl Fn(Error) -> Error + Copy {
    move |error| error.details((files > 1).then(|| format!("none of the {files} files was stored")))
}
