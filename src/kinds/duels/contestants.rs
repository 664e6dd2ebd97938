//! The fighters of a battle under its rules: what a kind with fighters plans with.

use std::sync::Arc;

use crate::error::Result;
use crate::kinds::{Battle, Kind};
use crate::model::{Roster, RosterId, Seed, Setup};
use crate::rules::{Cast, Referee, Rules};
use crate::store::{Batch, Store};

pub struct Contestants {
    pub cast: Arc<Cast>,
    pub roster: RosterId,
}

impl Contestants {
    pub fn new(cast: Cast, roster: &Roster) -> Self {
        Self {
            cast: cast.into(),
            roster: roster.id,
        }
    }
    pub fn recall(store: &Store, battle: &Battle) -> Result<Self> {
        let roster = roster(store, battle)?;
        let rules = Rules::load(battle.definition(), &[])?;
        let fighters = store.seated_fighters(battle.id)?;
        let cast = Cast::new(rules, &roster.attributes, fighters, None)?;
        if cast.size() < 2 || Some(cast.checksum()) != battle.setup.cast_checksum {
            return Err(Store::damaged(battle.id)
                .details(["its fighters are not those that it started with".into()]));
        }
        Ok(Self {
            cast: cast.into(),
            roster: roster.id,
        })
    }

    /// Of the seats, and of each class against each.
    pub fn opening_bytes(&self) -> u64 {
        let classes = self.cast.rules.class_ids().count();
        (2 * self.cast.size() + classes * (classes + 1)) as u64 * Batch::BYTES_A_ROW
    }

    pub fn try_out(&self) -> Result<()> {
        Referee::try_pairs(&self.cast, || ()).map(drop)
    }

    pub fn setup(&self, kind: &Kind, seed: Seed, planned_steps: u64) -> Result<Setup> {
        Ok(Setup {
            kind: kind.name.to_owned(),
            engine_version: kind.engine_version,
            seed,
            title: self.cast.rules.name().to_owned(),
            definition: self.cast.rules.definition()?,
            roster: Some(self.roster),
            cast_checksum: Some(self.cast.checksum()),
            planned_steps,
            frames_every: None,
        })
    }
}

/// The version of the roster that a battle's fighters are from.
pub fn roster(store: &Store, battle: &Battle) -> Result<Roster> {
    let id = battle.setup.roster;
    store.roster(id.ok_or_else(|| Store::damaged(battle.id))?)
}
