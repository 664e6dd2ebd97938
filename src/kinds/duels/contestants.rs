//! The fighters of a battle under its rules: what a kind with fighters plans with.

use std::sync::Arc;

use crate::error::Result;
use crate::kinds::{Battle, Kind};
use crate::model::{Roster, RosterId, Seed, Setup};
use crate::rules::{Cast, Referee, Rules, Trial};
use crate::store::{Batch, Store};

pub struct Contestants {
    pub cast: Arc<Cast>,
    pub roster: RosterId,
    /// Whether every strike of a fight is stored.
    pub keeps_strikes: bool,
}

impl Contestants {
    pub fn new(cast: Cast, roster: &Roster) -> Self {
        Self {
            cast: cast.into(),
            roster: roster.id,
            keeps_strikes: false,
        }
    }

    pub fn keeping_strikes(self) -> Self {
        Self {
            keeps_strikes: self.cast.rules.has_fights(),
            ..self
        }
    }

    pub fn referee(&self, duels: u64) -> Referee {
        Referee::new(self.cast.clone(), duels).keeping_strikes(self.keeps_strikes)
    }

    /// About how many rows the fights of these duels add.
    pub fn rows_of_fights(&self, duels: u64) -> u64 {
        let strikes = if self.keeps_strikes {
            Trial::strikes_a_duel(&self.cast)
        } else {
            0
        };
        duels.saturating_mul(u64::from(self.cast.rules.has_fights()) + strikes)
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
            keeps_strikes: battle.setup.keeps_strikes,
            ..Self::new(cast, &roster)
        })
    }

    /// Of the seats, and of each class against each.
    pub fn opening_bytes(&self) -> u64 {
        let classes = self.cast.rules.class_ids().count();
        (2 * self.cast.size() + classes * (classes + 1)) as u64 * Batch::BYTES_A_ROW
    }

    pub fn try_out(&self) -> Result<()> {
        Trial::of(&self.cast, || ()).map(drop)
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
            keeps_strikes: self.keeps_strikes,
        })
    }
}

/// The version of the roster that a battle's fighters are from.
pub fn roster(store: &Store, battle: &Battle) -> Result<Roster> {
    let id = battle.setup.roster;
    store.roster(id.ok_or_else(|| Store::damaged(battle.id))?)
}
