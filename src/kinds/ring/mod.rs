//! The ring battle: two fighters are drawn, the loser leaves, until one is left.

#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod engine;
mod narration;
mod report;
mod rows;
mod steps;

use std::ops::Range;
use std::time::Duration;

use self::engine::RingEngine;
use self::narration::RingNarrator;
use self::rows::RingRound;
use super::duels::{self, Contestants, definition};
use super::{Battle, Engine, Kind, Plan, Turnout};
use crate::error::Result;
use crate::message::Setting;
use crate::model::{RosterKind, Seed, Setup};
use crate::rules::DryRun;
use crate::store::{Batch, EVERY, Store};

/// Above this many fighters, a ring is too long to print.
const MOST_NARRATED: usize = 64;

pub(super) static KIND: Kind = Kind {
    name: "ring",
    about: "Simulated: a duel each round, until one is left",
    aliases: &[],
    step_noun: "round",
    engine_version: 1,
    tables: rows::TABLES,
    settings: &[definition::SETTINGS, &[Setting::Odds, Setting::Watch]],
    prepare: Some(|_, options, _| {
        let (roster_kind, turnout) = (RosterKind::Participants, Turnout::SomeDrawn);
        Ok(definition::prepare(options, roster_kind, turnout, plan))
    }),
    redefine: definition::redefine,
    definition_with: definition::with_values,
    setup_facts: |_, _| Ok(Default::default()),
    check_entries: None,
    has_odds: true,
    eliminates: true,
    sections: &["rounds", "standings", "fights"],
    watching_pace: Duration::from_millis(1200),
    recall: |store, battle| Contestants::recall(store, battle).map(plan),
    lengthen: None,
    progress: None,
    duels: Some(rows::duels),
    report: report::report,
    outcome: |store, battle, _| report::outcome(store, battle),
    narrator: RingNarrator::after,
};

struct RingPlan(Contestants);

pub fn plan(contestants: Contestants) -> Box<dyn Plan> {
    Box::new(RingPlan(contestants.keeping_strikes()))
}

impl RingPlan {
    fn engine(&self, seed: Seed) -> RingEngine {
        RingEngine::start(self.0.referees(seed, self.0.cast.size() as u64))
    }
}

impl Plan for RingPlan {
    fn setup(&self, seed: Seed) -> Result<Setup> {
        self.0.setup(&KIND, seed, self.0.cast.size() as u64 - 1)
    }

    fn opening_bytes(&self) -> u64 {
        self.0.opening_bytes()
    }

    fn try_out(&self) -> Result<()> {
        self.0.try_out()
    }

    fn time_of_duels(&self) -> Duration {
        DryRun::duration(&self.0.cast, self.0.cast.size() as u64 - 1)
    }

    fn estimated_rows(&self, rounds: Range<u64>) -> u64 {
        // Counts each round with its two sides, and the standing of its loser.
        let rounds = rounds.end - rounds.start;
        3 * rounds + self.0.rows_of_fights(rounds)
    }

    fn start(&self, seed: Seed) -> Result<(Box<dyn Engine>, Batch)> {
        let opening = duels::rows::opening(&self.0.cast, |_| None);
        Ok((Box::new(self.engine(seed)), opening))
    }

    fn restore(&self, store: &Store, battle: &Battle) -> Result<Box<dyn Engine>> {
        let rounds = RingRound::all(store, battle.id, EVERY)?;
        let engine = self.engine(battle.setup.seed).restore(&rounds);
        let engine = engine.filter(|_| rounds.len() as u64 == battle.steps);
        Ok(Box::new(engine.ok_or_else(|| Store::damaged(battle.id))?))
    }

    fn has_chance(&self) -> bool {
        true
    }

    fn is_narrated(&self) -> bool {
        self.0.cast.size() <= MOST_NARRATED
    }
}
