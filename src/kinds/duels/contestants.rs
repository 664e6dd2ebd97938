//! The fighters of a battle under its rules: what a kind with fighters plans with.

use std::sync::Arc;

use itertools::Itertools;

use crate::error::Result;
use crate::kinds::{Battle, Kind};
use crate::model::{Fighter, Roster, RosterId, Seed, Segments, Setup};
use crate::rules::{Cast, DryRun, Referee, Rules};
use crate::store::{Batch, Store};

/// The fighters of a battle, with the rules that they fight under.
#[derive(Clone)]
pub struct Contestants {
    pub cast: Arc<Cast>,
    pub roster: RosterId,
    /// Whether every strike of a fight is stored.
    pub keeps_strikes: bool,
    /// For a fork: the cast under each earlier set of rules, with the last step and the seed of that stretch.
    earlier: Vec<(u64, Arc<Cast>, Seed)>,
}

/// The referee and the seed for each stretch of a battle's steps.
pub type Referees = Segments<(Referee, Seed)>;

impl Referees {
    /// The cast under the latest rules.
    pub fn cast(&self) -> &Arc<Cast> {
        self.last.0.cast()
    }
}

impl Contestants {
    pub fn new(cast: Cast, roster: &Roster) -> Self {
        Self {
            cast: cast.into(),
            roster: roster.id,
            keeps_strikes: false,
            earlier: Vec::new(),
        }
    }

    pub fn keeping_strikes(mut self) -> Self {
        let has_fights = self.casts().any(|cast| cast.rules.has_fights());
        self.keeps_strikes = has_fights;
        self
    }

    fn casts(&self) -> impl Iterator<Item = &Arc<Cast>> {
        let earlier = self.earlier.iter().map(|(_, cast, _)| cast);
        earlier.chain([&self.cast])
    }

    /// Referees sized for about `duels` duels. `seed` is that of the last stretch of steps.
    pub fn referees(&self, seed: Seed, duels: u64) -> Referees {
        let referee = |cast: &Arc<Cast>| {
            Referee::new(cast.clone(), duels).keeping_strikes(self.keeps_strikes)
        };
        let segment =
            |(last_step, cast, seed): &(u64, _, Seed)| (*last_step, (referee(cast), *seed));
        Referees {
            earlier: self.earlier.iter().map(segment).collect(),
            last: (referee(&self.cast), seed),
        }
    }

    /// About how many rows the fights of these duels add.
    pub fn rows_of_fights(&self, duels: u64) -> u64 {
        let strikes = if self.keeps_strikes {
            DryRun::strikes_per_duel(&self.cast)
        } else {
            0
        };
        duels.saturating_mul(u64::from(self.cast.rules.has_fights()) + strikes)
    }

    /// Rebuilds the contestants of a stored battle, and checks them against its checksum.
    pub fn recall(store: &Store, battle: &Battle) -> Result<Self> {
        Self::recall_from(store, battle, &|rules, roster| {
            let cast = Cast::new(
                rules,
                &roster.attributes,
                store.seated_fighters(battle.id)?,
                None,
            )?;
            check_opening(battle, &cast.fighters).map(|()| cast)
        })
    }

    /// Like [`Self::recall`], with `cast_of` to seat and check the fighters under each of the battle's rules.
    pub fn recall_from(
        store: &Store,
        battle: &Battle,
        cast_of: &dyn Fn(Rules, &Roster) -> Result<Cast>,
    ) -> Result<Self> {
        let roster = roster(store, battle)?;
        let cast_under =
            |definition: &str| cast_of(Rules::load(battle.source(definition), &[])?, &roster);
        let earlier = battle.earlier_inputs().iter().map(|(last_step, inputs)| {
            cast_under(&inputs.definition).map(|cast| (*last_step, cast.into(), inputs.seed))
        });
        let recalled = Self {
            keeps_strikes: battle.setup.keeps_strikes,
            earlier: earlier.try_collect()?,
            ..Self::new(cast_under(&battle.setup.definition)?, &roster)
        };
        if !recalled.casts().map(|cast| &cast.classes).all_equal() {
            let fault = "its fighters change their classes on the way";
            return Err(Store::damaged(battle.id).details([fault]));
        }
        Ok(recalled)
    }

    /// Estimated size of the rows of the seats, and of each class against each.
    pub fn opening_bytes(&self) -> u64 {
        let classes = self.cast.rules.class_ids().count();
        (2 * self.cast.size() + classes * (classes + 1)) as u64 * Batch::BYTES_A_ROW
    }

    pub fn try_out(&self) -> Result<()> {
        DryRun::of(&self.cast, || ()).map(drop)
    }

    pub fn setup(&self, kind: &Kind, seed: Seed, planned_steps: u64) -> Result<Setup> {
        Ok(Setup {
            kind: kind.name.to_owned(),
            engine_version: kind.engine_version,
            seed,
            title: self.cast.rules.name().to_owned(),
            definition: self.cast.rules.definition()?,
            roster: Some(self.roster),
            cast_checksum: Some(Fighter::checksum(&self.cast.fighters)),
            planned_steps,
            frames_every: None,
            keeps_strikes: self.keeps_strikes,
        })
    }
}

/// Fails unless these are the fighters that a battle opened with.
pub fn check_opening(battle: &Battle, fighters: &[Fighter]) -> Result<()> {
    if fighters.len() < 2 || Some(Fighter::checksum(fighters)) != battle.setup.cast_checksum {
        return Err(
            Store::damaged(battle.id).details(["its fighters are not those that it started with"])
        );
    }
    Ok(())
}

/// The version of the roster that a battle's fighters are from.
pub fn roster(store: &Store, battle: &Battle) -> Result<Roster> {
    let id = battle.setup.roster;
    store.roster(id.ok_or_else(|| Store::damaged(battle.id))?)
}
