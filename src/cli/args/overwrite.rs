//! Which files are too precious to be replaced without `--force`.

use std::path::Path;

use itertools::Itertools;
use memchr::memmem;

use super::files::{self, worth_keeping};
use crate::actions::import::roster_file;
use crate::cli::context::Context;
use crate::error::Result;
use crate::input::ImportOptions;
use crate::input::results::{Destination, MAX_RESULTS_BYTES, read_results};
use crate::kinds::ResultsFile;
use crate::kinds::tournament::entry;
use crate::store::{SUFFIXES, Store, StoredFile};

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Overwrite {
    /// Replace a file even if it is a database, an input, or has scores that are not entered
    #[arg(long, global = true, display_order = 803)]
    pub force: bool,
}

/// What is about to be written. Fighters and fixtures may replace the file that they were read from.
#[derive(Clone, Copy, PartialEq)]
pub enum Content<'a> {
    /// The fighters of the roster with this name, in a format that can be imported.
    Fighters(&'a str),
    Fixtures,
    Other,
}

/// `path` is that of a plain file which exists.
pub fn check(path: &Path, content: Content, context: &Context) -> Result<()> {
    files::reserve_for_output(path)?;
    if is_part_of_a_database(path) {
        return Err(worth_keeping(path, "is a database"));
    }
    let real_path = path.canonicalize().ok();
    context.read(|store| {
        let mut readings = store.stored_files()?;
        readings.retain(|file| {
            file.path.file_name() == real_path.as_ref().and_then(|path| path.file_name())
                && file.path.canonicalize().ok() == real_path
        });
        let is_of_a_roster = readings.iter().any(|file| file.roster.is_some());
        let reason = match has_open_scores(store, path, content, &readings)? {
            Some(true) if !is_of_a_roster => Some("has scores that are not entered".to_owned()),
            Some(false) if !is_of_a_roster => None,
            _ => origin(store, content, &readings)?,
        };
        reason.map_or(Ok(()), |reason| Err(worth_keeping(path, &reason)))
    })
}

fn is_part_of_a_database(path: &Path) -> bool {
    let path = path.to_string_lossy();
    let mut files = SUFFIXES
        .iter()
        .filter_map(|suffix| path.strip_suffix(suffix));
    files.any(|file| files::start_of(Path::new(file)).starts_with(b"SQLite format 3\0"))
}

/// Whether a file of fixtures has scores that are not entered. `None` for any other file.
fn has_open_scores(
    store: &Store,
    path: &Path,
    content: Content,
    readings: &[StoredFile],
) -> Result<Option<bool>> {
    const QUICKLY_READ: u64 = 1 << 20;
    let start = files::start_of(path);
    let mentions = |title: &str| memmem::find(&start, title.as_bytes()).is_some();
    // Our own lists of matches, rounds and entries have this column, and fixtures do not.
    if mentions("winner_seat") {
        return Ok(None);
    }
    let limit = if mentions("a_score") {
        MAX_RESULTS_BYTES
    } else {
        QUICKLY_READ
    };
    let Ok(bytes) = files::read_untracked(path, limit) else {
        return Ok(None);
    };
    let checksum = Some(crc32fast::hash(&bytes));
    let results = read_results(bytes, &ImportOptions::default(), Destination::Tournament);
    let Some(results) = results
        .ok()
        .filter(|results| results.has_numbers || content == Content::Fixtures)
    else {
        return Ok(None);
    };
    let file = ResultsFile {
        rows: results.rows,
        scheduled: results.scheduled,
        side_order: results.side_order,
        input: None,
    };
    let has_read = |battle| {
        let mut readings = readings.iter();
        readings.any(|file| file.battle == Some(battle) && file.checksum == checksum)
    };
    let is_entered = results.faults.is_empty()
        && (file.rows.is_empty() && file.scheduled.is_empty()
            || entry::has_entered(store, &file, has_read)?);
    Ok(Some(!is_entered))
}

/// Why a file that a roster or a battle came from must be kept. `None` if all of it is about to be written again.
fn origin(store: &Store, content: Content, readings: &[StoredFile]) -> Result<Option<String>> {
    let owner = |file: &StoredFile| match (&file.roster, file.battle) {
        (Some((_, name)), _) => format!("the roster `{name}`"),
        (None, battle) => format!("battle {}", battle.iter().join("")),
    };
    let Some(last) = readings.last() else {
        return Ok(None);
    };
    if let Content::Fighters(name) = content
        && let Some(roster) = store.roster_called(name)?
        && last
            .roster
            .as_ref()
            .is_some_and(|(_, own)| *own == roster.name)
    {
        let is_whole = roster_file::is_imported_whole(store, &roster, last)?;
        return Ok((!is_whole).then(|| "has rows or changes that are not imported".to_owned()));
    }
    Ok(Some(format!("is the file that {} came from", owner(last))))
}
