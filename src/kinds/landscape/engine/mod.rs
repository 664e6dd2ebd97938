//! Plays the ticks of a landscape.

mod arrivals;
mod geometry;
mod grid;
pub mod individual;
mod population;
mod terrain;
#[cfg(test)]
mod tests;
mod tick;

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use self::individual::Individual;
use self::population::Population;
use self::terrain::Terrain;
use self::tick::Tick;
use super::rows::{self, Census, Placement, Position, TickRows};
use crate::error::Result;
use crate::kinds::Engine;
use crate::model::{AgentId, ObstacleId, Seed, Segments};
use crate::scenario::{Event, Frame, Scenario, Schedule};
use crate::store::{Batch, BattleState};

/// The engine that plays the ticks of a landscape.
pub struct LandscapeEngine {
    scenario: Arc<Scenario>,
    seeds: Segments<Seed>,
    schedule: Schedule,
    tick: u64,
    events_done: usize,
    terrain: Terrain,
    population: Population,
}

/// All of a run's state at a stored frame.
pub struct Checkpoint {
    pub frame: Frame,
    pub individuals: BTreeMap<AgentId, Individual>,
    pub next_id: AgentId,
}

impl Engine for LandscapeEngine {
    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let (before, mut tick_rows) = (self.tick, TickRows::default());
        while !self.is_over() && self.tick - before < max_steps && !tick_rows.is_full() {
            self.play_tick(&mut tick_rows);
        }
        let progress = if self.is_over() {
            BattleState::Finished(None)
        } else {
            BattleState::Playing
        };
        Ok(tick_rows.add_to(Batch::new(before..self.tick, progress)))
    }
}

impl LandscapeEngine {
    pub fn start(
        scenario: Arc<Scenario>,
        seeds: Segments<Seed>,
        schedule: Schedule,
    ) -> Result<(Self, Batch)> {
        let mut landscape = Self::empty(scenario.clone(), seeds, schedule, 0);
        let (mut censuses, mut founding) = (landscape.blank_censuses(), TickRows::default());
        landscape
            .this_tick(&mut censuses, &mut founding)
            .place_founders()?;
        landscape.record(censuses, &mut founding);
        let opening = founding.add_to(rows::opening(&scenario));
        Ok((landscape, opening))
    }

    /// The run at `tick`, recomputed from an earlier checkpoint.
    /// `None` if the checkpoint does not fit this scenario.
    pub fn restore(
        scenario: Arc<Scenario>,
        seeds: Segments<Seed>,
        schedule: Schedule,
        checkpoint: Checkpoint,
        tick: u64,
    ) -> Option<Self> {
        let (frame, next_id) = (checkpoint.frame, checkpoint.next_id);
        let mut landscape = Self::empty(scenario, seeds, schedule, frame.tick);
        landscape.catch_up_with_events();
        if let Some(own) = &mut landscape.population.individuals {
            *own = checkpoint.individuals;
        }
        for agent in &frame.agents {
            let species = landscape.scenario.species.get(agent.species.index())?;
            let is_sound = (1..=species.max_energy).contains(&agent.energy) && agent.id < next_id;
            let terrain = &landscape.terrain;
            if !is_sound || !terrain.is_passable(agent.species, agent.at, agent.at) {
                return None;
            }
            landscape.population.add(*agent);
        }
        landscape.population.next_id = next_id;
        while landscape.tick < tick {
            landscape.play_tick(&mut TickRows::default());
        }
        Some(landscape)
    }

    /// The present state, whether or not it is stored as a frame.
    pub fn frame(&self) -> Frame {
        Frame {
            tick: self.tick,
            agents: self.population.circle.iter().collect(),
            obstacle_centres: self.terrain.centres.clone(),
        }
    }

    fn empty(
        scenario: Arc<Scenario>,
        seeds: Segments<Seed>,
        schedule: Schedule,
        tick: u64,
    ) -> Self {
        Self {
            terrain: Terrain::at_tick(scenario.clone(), tick),
            population: Population::new(&scenario),
            scenario,
            seeds,
            schedule,
            tick,
            events_done: 0,
        }
    }

    /// An empty world goes on while an event is yet to bring agents.
    fn is_over(&self) -> bool {
        let has_died_out =
            || self.population.next_id > AgentId(1) && self.tick >= self.scenario.last_arrival();
        self.tick >= self.schedule.ticks || self.population.circle.len() == 0 && has_died_out()
    }

    /// Applies the changes to species of all events that are due by now, and returns those events.
    fn catch_up_with_events(&mut self) -> Vec<Event> {
        let pending = self.scenario.events[self.events_done..].iter();
        let due = pending.take_while(|event| event.tick <= self.tick);
        let due = due.cloned().collect_vec();
        self.events_done += due.len();
        for (species, changed) in due.iter().flat_map(|event| &event.changes) {
            Arc::make_mut(&mut self.scenario).species[species.index()] = changed.clone();
        }
        due
    }

    fn play_tick(&mut self, tick_rows: &mut TickRows) {
        self.tick += 1;
        self.population.tidy();
        let (mut censuses, events) = (self.blank_censuses(), self.catch_up_with_events());
        self.this_tick(&mut censuses, tick_rows).play(&events);
        self.record(censuses, tick_rows);
    }

    fn this_tick<'a>(
        &'a mut self,
        censuses: &'a mut [Census],
        tick_rows: &'a mut TickRows,
    ) -> Tick<'a> {
        Tick {
            number: self.tick,
            seed: *self.seeds.at(self.tick),
            scenario: &self.scenario,
            terrain: &mut self.terrain,
            population: &mut self.population,
            censuses,
            tick_rows,
        }
    }

    fn blank_censuses(&self) -> Vec<Census> {
        let blank = |species| Census {
            tick: self.tick,
            species,
            population: 0,
            births: 0,
            deaths: 0,
            refused_births: 0,
            energy: 0,
        };
        self.scenario.species_ids().map(blank).collect()
    }

    fn record(&self, mut censuses: Vec<Census>, tick_rows: &mut TickRows) {
        let tick = self.tick;
        let is_frame = tick.is_multiple_of(self.schedule.frames_every) || self.is_over();
        for agent in self.population.circle.iter() {
            let census = &mut censuses[agent.species.index()];
            census.population += 1;
            census.energy += agent.energy;
            if is_frame {
                tick_rows.positions.push(Position { tick, agent });
            }
        }
        tick_rows.censuses.extend(censuses);
        if is_frame {
            let centres = self.terrain.centres.iter().zip(1..);
            let placements = centres.map(|(&centre, id)| Placement {
                tick,
                obstacle: ObstacleId(id),
                centre,
            });
            tick_rows.placements.extend(placements);
        }
    }
}
