//! A new version of a roster that comes from a tournament's amendments, and not from a file.

use itertools::Itertools;

use super::{Store, Writer};
use crate::error::Result;
use crate::model::{
    CareerId, DraftFighter, Fighter, FighterId, PackedValues, Roster, RosterDraft, Value,
};

/// The next version of a roster, planned with no lock held. Its fighters' ids are known beforehand, so that entries can name them.
pub struct RosterRevision {
    /// The version that it follows.
    pub roster: Roster,
    /// Those who were there keep their present ids here.
    pub fighters: Vec<Fighter>,
    pub is_changed: bool,
    first_id: FighterId,
}

impl Store {
    /// Starts from the current version of the roster that this is a version of.
    pub fn revise(&self, version: &Roster) -> Result<RosterRevision> {
        let roster = self
            .roster_called(&version.name)?
            .unwrap_or_else(|| version.clone());
        Ok(RosterRevision {
            fighters: self.fighters(roster.id)?,
            roster,
            is_changed: false,
            first_id: self.next_fighter_id()?,
        })
    }
}

impl RosterRevision {
    /// Adds a fighter without values, who carries on a career or starts one.
    pub fn add(&mut self, name: &str, career: Option<CareerId>) -> Fighter {
        let id = self.id_at(self.fighters.len());
        self.fighters.push(Fighter {
            id,
            career: career.unwrap_or(CareerId(id.0)),
            name: String::new(),
            values: PackedValues::pack(self.roster.attributes.iter().map(|_| Value::Null)),
        });
        self.rename(self.fighters.len() - 1, name)
    }

    /// Returns the fighter as the new version will have it.
    pub fn rename(&mut self, index: usize, name: &str) -> Fighter {
        (self.fighters[index].name, self.is_changed) = (name.to_owned(), true);
        Fighter {
            id: self.id_at(index),
            ..self.fighters[index].clone()
        }
    }

    /// This changes the ids of those after it, so it is the only change of its revision.
    pub fn remove(&mut self, index: usize) -> Fighter {
        self.is_changed = true;
        self.fighters.remove(index)
    }

    pub fn position(&self, career: CareerId) -> Option<usize> {
        self.fighters
            .iter()
            .position(|fighter| fighter.career == career)
    }

    fn id_at(&self, index: usize) -> FighterId {
        FighterId(self.first_id.0 + index as i64)
    }
}

impl Writer<'_> {
    /// Stores it, unless any roster has got a new version since it was planned. Returns whether it was stored.
    pub fn add_revision(&self, revision: &RosterRevision) -> Result<bool> {
        if self.next_fighter_id()? != revision.first_id {
            return Ok(false);
        }
        let (earlier, fighters) = (&revision.roster, revision.fighters.iter());
        let draft_of = |fighter: &Fighter| DraftFighter {
            name: fighter.name.clone(),
            values: fighter.values.clone(),
        };
        let draft = RosterDraft {
            kind: earlier.kind,
            attributes: earlier.attributes.clone(),
            entrants: fighters.clone().map(draft_of).collect(),
            exported_careers: Vec::new(),
        };
        let careers = fighters.map(|fighter| Some(fighter.career)).collect_vec();
        let id = self.add_roster(
            &earlier.name,
            &self.source_of(earlier.id)?,
            &draft,
            &careers,
            &|_| (),
        )?;
        for carry_over in [
            "UPDATE _rosters SET (options, is_sample) = (SELECT options, is_sample FROM _rosters WHERE roster_id = ?2) WHERE roster_id = ?1",
            "INSERT INTO _files SELECT ?1, NULL, path, checksum FROM _files WHERE roster_id = ?2 ORDER BY rowid",
        ] {
            self.connection.execute(carry_over, [id, earlier.id])?;
        }
        Ok(true)
    }
}
