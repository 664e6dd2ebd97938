//! The royale: the head fights everyone clockwise and leaves, so each pair meets once.

pub mod balance;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
mod engine;
mod narration;
pub mod report;
pub mod rows;

use std::ops::Range;
use std::time::Duration;

use self::engine::RoyaleEngine;
use self::narration::RoyaleNarrator;
use self::rows::Matchup;
use super::duels::rows::Foes;
use super::duels::{self, Contestants, Standing, definition};
use super::{Battle, Engine, Kind, Plan, Turnout};
use crate::error::Result;
use crate::message::Setting;
use crate::model::{RosterKind, Seed, Setup};
use crate::rules::DryRun;
use crate::store::{Batch, Store};

/// So many fighters have 28 combats.
const MOST_NARRATED: usize = 8;

pub(super) static KIND: Kind = Kind {
    name: "royale",
    about: "Simulated: every pair fights once",
    aliases: &[],
    step_noun: "combat",
    engine_version: 1,
    tables: rows::TABLES,
    settings: &[definition::SETTINGS, {
        use Setting::*;
        &[By, FailOutside, MinSize, Strikes]
    }],
    prepare: Some(|_, options, _| {
        let (roster_kind, turnout) = (RosterKind::Heroes, Turnout::Everyone);
        Ok(definition::prepare(options, roster_kind, turnout, plan))
    }),
    redefine: definition::redefine,
    definition_with: definition::with_values,
    setup_facts: |_, _| Ok(Default::default()),
    check_entries: None,
    has_odds: false,
    eliminates: false,
    sections: &["classes", "groups", "matchups", "standings", "fights"],
    watching_pace: Duration::from_millis(400),
    recall: |store, battle| Contestants::recall(store, battle).map(plan),
    lengthen: None,
    progress: None,
    duels: Some(rows::duels),
    report: report::report,
    outcome: |store, battle, _| report::outcome(store, battle),
    narrator: RoyaleNarrator::after,
};

struct RoyalePlan(Contestants);

pub fn plan(contestants: Contestants) -> Box<dyn Plan> {
    Box::new(RoyalePlan(contestants))
}

impl Plan for RoyalePlan {
    fn setup(&self, seed: Seed) -> Result<Setup> {
        self.0.setup(&KIND, seed, self.0.cast.pairs())
    }

    fn opening_bytes(&self) -> u64 {
        self.0.opening_bytes()
    }

    fn try_out(&self) -> Result<()> {
        self.0.try_out()
    }

    fn time_of_duels(&self) -> Duration {
        DryRun::duration(&self.0.cast, self.0.cast.pairs())
    }

    fn estimated_rows(&self, combats: Range<u64>) -> u64 {
        let combats = combats.end - combats.start;
        combats.saturating_add(self.0.rows_of_fights(combats))
    }

    fn start(&self, seed: Seed) -> Result<(Box<dyn Engine>, Batch)> {
        let engine = RoyaleEngine::start(&self.0, seed);
        let size = self.0.cast.size();
        let opening =
            duels::rows::opening(&self.0.cast, |seat| Some(rows::combat_offset(seat, size)))
                .with(Foes::of_all_pairs(size))
                .with(engine.standings().to_vec());
        Ok((Box::new(engine), opening))
    }

    fn restore(&self, store: &Store, battle: &Battle) -> Result<Box<dyn Engine>> {
        let standings = Standing::all(store, battle.id)?;
        let matchups = Matchup::all(store, battle.id)?;
        let fresh = RoyaleEngine::start(&self.0, battle.setup.seed);
        let engine = fresh.restore(battle.steps, standings, &matchups);
        Ok(Box::new(engine.ok_or_else(|| Store::damaged(battle.id))?))
    }

    fn has_chance(&self) -> bool {
        self.0.cast.rules.has_chance()
    }

    fn is_narrated(&self) -> bool {
        self.0.cast.size() <= MOST_NARRATED
    }
}
