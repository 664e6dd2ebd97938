//! Imports rosters. A file becomes a new version, unless nothing has changed.

use std::path::Path;

use itertools::Itertools;

use super::{ImportRequest, UserFile, UserFiles, none_stored};
use crate::actions::FrontEnd;
use crate::error::{Error, Result};
use crate::input::roster::{self, RosterReading, Succession};
use crate::input::{ImportOptions, RowFault};
use crate::message::{Message, Setting};
use crate::model::words::{count, fold};
use crate::model::{Roster, RosterDraft, RosterKind};
use crate::rules::Rules;
use crate::store::{Access, Store, Writer};

/// A roster's file that has been read.
pub struct ReadRoster {
    /// Without its bytes.
    pub file: UserFile,
    pub name: String,
    pub reading: RosterReading,
    key: Vec<String>,
    to_remember: ImportOptions,
}

/// Each file with its version of the roster, and how that differs from the one before. A dry run stores none.
pub fn import(
    front: &dyn FrontEnd,
    request: &ImportRequest,
    files: UserFiles,
) -> Result<Vec<(ReadRoster, u32, Succession)>> {
    if request.roster.is_some() && files.len() > 1 {
        let cause = message!(
            "{} names one roster, and there are several files",
            Setting::Roster
        );
        return Err(Error::usage(cause).hint("import them one at a time"));
    }
    let (none_stored, existing) = (none_stored(files.len()), request.existing(front)?);
    let files: Result<Vec<_>> = files
        .map(|file| read(front, request, file?, &existing))
        .collect();
    let files = files.map_err(none_stored)?;
    if let Some(ReadRoster { name, .. }) = files.iter().duplicates_by(|one| fold(&one.name)).next()
    {
        let cause = format!("two of the files would both be the roster `{name}`");
        return Err(Error::usage(cause).hint(message!(
            "import them one at a time, with {}",
            Setting::Roster
        )));
    }
    let mut versions = Vec::new();
    if request.needs_trial_run(&existing) {
        let compare = |one: &ReadRoster| {
            let (current, succession) = one.import().compare(&existing)?;
            let version = current.map_or(0, |current| current.version);
            Ok((
                version + u32::from(version == 0 || !succession.is_identical),
                succession,
            ))
        };
        versions = existing
            .in_snapshot(|| files.iter().map(compare).collect())
            .map_err(none_stored)?;
    }
    drop(existing);
    if !request.is_dry_run {
        let store = front.open(Access::Create)?;
        let stored =
            store.write(|writer| files.iter().map(|one| one.store(front, writer)).collect());
        versions = stored.map_err(none_stored)?;
    }
    Ok(files
        .into_iter()
        .zip(versions)
        .map(|(one, (version, change))| (one, version, change))
        .collect())
}

/// Reads a file with the options that its roster remembers, as far as they fit.
fn read(
    front: &dyn FrontEnd,
    request: &ImportRequest,
    mut file: UserFile,
    store: &Store,
) -> Result<ReadRoster> {
    let (given, bytes) = (&request.options, std::mem::take(&mut file.bytes));
    let name = request.roster.unwrap_or(&file.stem);
    let (name, mut earlier) = store.in_snapshot(|| match store.roster_called(name)? {
        Some(current) if request.forgets_options => Ok((current.name, ImportOptions::default())),
        Some(current) => Ok((current.name, store.import_options(current.id)?)),
        None => Ok((name.to_owned(), ImportOptions::default())),
    })?;
    // A legacy encoding takes any bytes, and would garble a file that has since been saved as UTF-8.
    earlier
        .encoding
        .take_if(|_| !bytes.is_ascii() && str::from_utf8(&bytes).is_ok());
    let to_remember = given.clone().or(earlier);
    let remembered = Vec::from_iter(
        to_remember
            .settings()
            .into_iter()
            .filter(|one| !given.settings().contains(one)),
    );
    let read_with = |options: &ImportOptions, bytes| {
        let progress = front.progress(&format!("Reading {}", file.source), 100);
        let reading = read_roster(bytes, options, &|share| progress((share * 100.0) as u64));
        Ok((
            reading.map_err(|error| error.at(&file.source))?,
            options.key.clone(),
        ))
    };
    let (reading, key) = if remembered.is_empty() {
        read_with(given, bytes)?
    } else {
        let (forget, remembered) = (Setting::ForgetFlags, Message::joined(remembered, " "));
        front.note(message!(
            "Using the options that the roster {name} remembers, unless you give {}: {}",
            forget,
            remembered
        ));
        read_with(&to_remember, bytes.clone()).or_else(|misfit: Error| {
            let unaided = read_with(given, bytes).map_err(|_| misfit.clone())?;
            front.warn(
                &Error::failed(&misfit.cause).at("those options do not fit, and are left out"),
            );
            Ok::<_, Error>(unaided)
        })?
    };
    check_faults(front, &reading, &file.source, request.skips_bad)?;
    Ok(ReadRoster {
        file,
        name,
        reading,
        key,
        to_remember,
    })
}

/// Refuses a file with faulty rows, unless those may be skipped. Otherwise tells what was guessed and skipped.
fn check_faults(
    front: &dyn FrontEnd,
    reading: &RosterReading,
    source: &str,
    skips_bad: bool,
) -> Result<()> {
    let faults = reading
        .faults
        .iter()
        .map(|RowFault { line, problem }| message!("line {line}: {}", problem));
    let (faulty, good) = (reading.faults.len(), reading.draft.entrants.len());
    let rows = count(faulty, "faulty row");
    if faulty > 0 && (!skips_bad || good == 0) {
        let hint = if reading.looks_like_results {
            roster::advice_for_results()
        } else if reading.looks_like_names {
            message!(
                "if each line is one name, give {}; else mend them",
                Setting::Delimiter.with("none")
            )
        } else if good >= (faulty / 2).max(1) {
            message!(
                "mend them, or give {} to store the other rows",
                Setting::SkipBad
            )
        } else {
            message!(
                "mend them, or check {}, {} and {}",
                Setting::Delimiter,
                Setting::Header,
                Setting::SkipRows
            )
        };
        let error = Error::failed(format!("{source} has {rows}, so nothing was imported"));
        return Err(error.details(faults).hint(hint));
    }
    let skipped = (faulty > 0).then(|| Error::failed(format!("skipped {rows}")).details(faults));
    let short_name = Path::new(source).file_name().unwrap_or_default();
    for warning in reading.notes.iter().map(Error::failed).chain(skipped) {
        front.warn(&warning.at(short_name.display()));
    }
    Ok(())
}

impl ReadRoster {
    fn import(&self) -> RosterImport<'_> {
        RosterImport {
            name: &self.name,
            source: &self.file.source,
            draft: &self.reading.draft,
            key: &self.key,
        }
    }

    fn store(&self, front: &dyn FrontEnd, writer: &Writer) -> Result<(u32, Succession)> {
        let size = self.reading.draft.entrants.len() as u64;
        let progress = front.progress(&format!("Storing {}", self.name), size);
        let (roster, succession) = self
            .import()
            .store(writer, &|stored| progress(stored as u64))?;
        if let Some(input) = &self.file.input {
            writer.add_roster_file(roster.id, input)?;
        }
        writer.remember_options(roster.id, &self.to_remember)?;
        Ok((roster.version, succession))
    }
}

/// A draft that is to become the next version of a roster.
pub(super) struct RosterImport<'a> {
    pub name: &'a str,
    pub source: &'a str,
    pub draft: &'a RosterDraft,
    /// The columns that identify a fighter from one version to the next.
    pub key: &'a [String],
}

impl RosterImport<'_> {
    /// The current version, if there is one, and how the draft differs from it.
    pub fn compare(&self, store: &Store) -> Result<(Option<Roster>, Succession)> {
        let with_fighters =
            |roster: Roster| store.fighters(roster.id).map(|fighters| (roster, fighters));
        let current = store
            .roster_called(self.name)?
            .map(with_fighters)
            .transpose()?;
        let succession = roster::succession(current.as_ref(), self.draft, self.key)?;
        Ok((current.map(|(roster, _)| roster), succession))
    }

    /// The version that is current afterwards. `progress` is told how many fighters are stored.
    pub fn store(&self, writer: &Writer, progress: &dyn Fn(usize)) -> Result<(Roster, Succession)> {
        match self.compare(writer)? {
            (Some(current), succession) if succession.is_identical => Ok((current, succession)),
            (_, succession) => {
                let id = writer.add_roster(
                    self.name,
                    self.source,
                    self.draft,
                    &succession.careers,
                    progress,
                )?;
                Ok((writer.roster(id)?, succession))
            }
        }
    }
}

/// Participants' classes are spelt as their default rules have them.
pub(super) fn read_roster(
    bytes: Vec<u8>,
    options: &ImportOptions,
    progress: &dyn Fn(f64),
) -> Result<RosterReading> {
    let load = |name| Rules::load(Rules::built_in(name)?, &[]);
    let rules = RosterKind::Participants
        .default_rules()
        .map(load)
        .transpose()?;
    let classes = rules.iter().flat_map(Rules::class_entries);
    let options = ImportOptions {
        known_classes: classes.map(|class| class.name).collect(),
        ..options.clone()
    };
    roster::read(bytes, &options, progress)
}

/// Stores the embedded roster with this name, unless a roster has that name already.
pub fn store_sample(store: &Store, name: &str) -> Result<Roster> {
    store.write(|writer| {
        if let Some(namesake) = writer.roster_called(name)? {
            return Ok(namesake);
        }
        let sample = roster::SAMPLES.iter().find(|(sample, ..)| *sample == name);
        let (_, kind, text) =
            sample.ok_or_else(|| Error::failed(format!("there is no sample `{name}`")))?;
        let options = ImportOptions {
            kind: Some(*kind),
            ..ImportOptions::default()
        };
        let draft = roster::read(text.as_bytes().to_vec(), &options, &|_| ())?.draft;
        let import = RosterImport {
            name,
            source: "built in",
            draft: &draft,
            key: &[],
        };
        let (roster, _) = import.store(writer, &|_| ())?;
        writer.mark_as_sample(roster.id)?;
        writer.roster(roster.id)
    })
}
