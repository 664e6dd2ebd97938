//! The landscape: producers, consumers and obstacles on a bounded plane.

pub mod charts;
mod effects;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
mod engine;
mod narration;
pub mod past;
pub mod report;
mod rows;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use self::engine::LandscapeEngine;
use self::narration::LandscapeNarrator;
use self::report::Lifeline;
use self::rows::{Placement, Position};
use super::{Battle, BattleOptions, Engine, Kind, Plan, Preparation, SetupFacts};
use crate::error::{Error, Result};
use crate::message::{Action, Setting};
use crate::model::{Seed, Segments, Setup};
use crate::scenario::{MAX_TICKS, Scenario, Schedule};
use crate::store::{Batch, Record, Store, Writer};

pub(super) static KIND: Kind = Kind {
    name: "landscape",
    about: "Simulated: species that eat, breed and die",
    aliases: &[],
    step_noun: "tick",
    engine_version: 1,
    tables: rows::TABLES,
    settings: &[{
        use Setting::*;
        &[Scenario, Ticks, FramesEvery, Watch, Add, Cull]
    }],
    prepare: Some(prepare),
    redefine: |_, _, source, changes, step| match changes.is_empty() {
        true => Ok((source.text, Vec::new())),
        false => Ok((changes.upon(source, step)?.definition, Vec::new())),
    },
    definition_with: |source, values| {
        Ok(Scenario::load(source, &Scenario::overrides_after_renaming(values))?.definition)
    },
    setup_facts,
    check_entries: None,
    has_odds: false,
    eliminates: false,
    sections: &["species", "deaths", "ticks", "events", "effects", "traits"],
    watching_pace: Duration::from_millis(80),
    recall,
    lengthen: Some(lengthen),
    progress: None,
    duels: None,
    report: report::report,
    outcome: |store, battle, _| Ok(report::outcome(battle, &Lifeline::all(store, battle)?)),
    narrator: LandscapeNarrator::after,
};

struct LandscapePlan {
    scenario: Arc<Scenario>,
    schedule: Schedule,
    /// A fork's earlier seeds, each with its last tick. Its other changes are events in its last scenario.
    earlier_seeds: Vec<(u64, Seed)>,
}

pub fn plan(scenario: Arc<Scenario>, schedule: Schedule) -> Box<dyn Plan> {
    Box::new(LandscapePlan {
        scenario,
        schedule,
        earlier_seeds: Vec::new(),
    })
}

impl LandscapePlan {
    fn seeds(&self, last: Seed) -> Segments<Seed> {
        Segments {
            earlier: self.earlier_seeds.clone(),
            last,
        }
    }
}

fn prepare<'a>(_: &Store, options: &'a BattleOptions, _: &[Battle]) -> Result<Preparation<'a>> {
    let chosen = options.scenario.clone();
    let source = chosen.map_or_else(|| Scenario::built_in("broccoli"), Ok)?;
    let scenario = Scenario::load(source, &options.overrides)?;
    let schedule = Schedule {
        ticks: options.ticks.unwrap_or(scenario.ticks),
        frames_every: options.frames_every.unwrap_or(1),
    };
    Ok(Preparation::Planned(plan(scenario.into(), schedule)))
}

fn setup_facts(_: &Store, battle: &Battle) -> Result<SetupFacts> {
    let schedule = Schedule::of(&battle.setup);
    let values = [
        ("ticks", schedule.ticks),
        ("frames_every", schedule.frames_every),
    ];
    let values = values.map(|(key, value)| (key.to_owned(), value.to_string()));
    Ok(SetupFacts {
        values: values.into(),
        ..Default::default()
    })
}

fn recall(_: &Store, battle: &Battle) -> Result<Box<dyn Plan>> {
    let schedule = Schedule::of(&battle.setup);
    if !(battle.steps..=MAX_TICKS).contains(&schedule.ticks) {
        return Err(Store::damaged(battle.id));
    }
    let earlier = battle.earlier_inputs().iter();
    Ok(Box::new(LandscapePlan {
        scenario: past::scenario(battle)?.into(),
        schedule,
        earlier_seeds: earlier.map(|(tick, inputs)| (*tick, inputs.seed)).collect(),
    }))
}

fn lengthen(writer: &Writer, battle: &Battle, ticks: u64) -> Result<()> {
    let reached = battle.steps;
    if ticks <= reached {
        let cause = format!("battle {battle} has reached tick {reached} already");
        let hint = message!(
            "{} is the new last tick, so give a larger number",
            Setting::Ticks
        );
        return Err(Error::usage(cause).hint(hint));
    }
    if Lifeline::have_all_died(&Lifeline::all(writer, battle)?)
        && reached >= past::scenario(battle)?.last_arrival()
    {
        let cause = format!("battle {battle} ended at tick {reached}, when its last agent died");
        let hint = message!("start another with `{}`", Action::StartKind(KIND.name));
        return Err(Error::failed(cause).hint(hint));
    }
    // A frame that was written only because the run ended there would not be in an unbroken run.
    if Schedule::of(&battle.setup).last_regular_frame(reached) != reached {
        writer.delete_step(battle.id, Position::LAYOUT, reached)?;
        writer.delete_step(battle.id, Placement::LAYOUT, reached)?;
    }
    writer.replan(battle.id, ticks)
}

impl Plan for LandscapePlan {
    fn setup(&self, seed: Seed) -> Result<Setup> {
        Ok(Setup {
            keeps_strikes: false,
            kind: KIND.name.to_owned(),
            engine_version: KIND.engine_version,
            seed,
            title: self.scenario.name.clone(),
            definition: self.scenario.definition.clone(),
            roster: None,
            cast_checksum: None,
            planned_steps: self.schedule.ticks,
            frames_every: Some(self.schedule.frames_every),
        })
    }

    fn opening_bytes(&self) -> u64 {
        // Each founder has a birth and a position, and each obstacle a placement.
        let founding = 2 * self.scenario.starting_agents() + self.scenario.obstacles.len();
        rows::opening(&self.scenario).estimated_bytes() + founding as u64 * Batch::BYTES_A_ROW
    }

    /// Only placing the agents shows that there is room for them.
    fn try_out(&self) -> Result<()> {
        self.start(Seed(0)).map(drop)
    }

    fn estimated_rows(&self, ticks: Range<u64>) -> u64 {
        let (species, obstacles) = (&self.scenario.species, &self.scenario.obstacles);
        let in_a_frame = (self.scenario.likely_agents(ticks.end) + obstacles.len()) as u64;
        let births_and_deaths = in_a_frame / 25;
        let played = ticks.end - ticks.start;
        let frames = played.div_ceil(self.schedule.frames_every);
        frames * in_a_frame + played * (species.len() as u64 + births_and_deaths)
    }

    fn start(&self, seed: Seed) -> Result<(Box<dyn Engine>, Batch)> {
        let (engine, opening) =
            LandscapeEngine::start(self.scenario.clone(), self.seeds(seed), self.schedule)?;
        Ok((Box::new(engine), opening))
    }

    fn restore(&self, store: &Store, battle: &Battle) -> Result<Box<dyn Engine>> {
        past::check_length(store, battle)?;
        let tick = self.schedule.last_regular_frame(battle.steps);
        let checkpoint = past::checkpoint(store, battle.id, &self.scenario, tick)?;
        let (scenario, seeds) = (self.scenario.clone(), self.seeds(battle.setup.seed));
        let engine =
            LandscapeEngine::restore(scenario, seeds, self.schedule, checkpoint, battle.steps);
        Ok(Box::new(engine.ok_or_else(|| Store::damaged(battle.id))?))
    }

    fn has_chance(&self) -> bool {
        true
    }

    fn is_narrated(&self) -> bool {
        false
    }
}
