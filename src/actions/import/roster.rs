//! Stores a draft as a new version of a roster, unless nothing has changed.

use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::roster::{self, Succession};
use crate::model::{Roster, RosterDraft, RosterKind};
use crate::rules::Rules;
use crate::store::{Store, Writer};

pub struct RosterImport<'a> {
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

/// The classes that participants are expected to have.
pub fn known_classes() -> Result<Vec<String>> {
    let rules = RosterKind::Participants
        .default_rules()
        .map(|name| Rules::load(Rules::built_in(name)?, &[]))
        .transpose()?;
    Ok(rules
        .iter()
        .flat_map(Rules::class_entries)
        .map(|class| class.name)
        .collect())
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
