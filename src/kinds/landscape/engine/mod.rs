//! Plays the ticks of a landscape.

mod geometry;
mod grid;
mod population;
mod terrain;
#[cfg(test)]
mod tests;
mod tick;

use std::sync::Arc;

use itertools::Itertools;

use self::population::Population;
use self::terrain::Terrain;
use self::tick::Tick;
use super::rows::{self, Birth, Census, Chronicle, Placement, Position};
use crate::error::Result;
use crate::kinds::Engine;
use crate::model::{AgentId, ObstacleId, Seed, SpeciesId};
use crate::rng::{Dice, Purpose};
use crate::scenario::{Agent, Frame, Point, Scenario, Schedule};
use crate::store::{Batch, Progress};

pub struct Landscape {
    scenario: Arc<Scenario>,
    seed: Seed,
    schedule: Schedule,
    tick: u64,
    terrain: Terrain,
    population: Population,
}

impl Engine for Landscape {
    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let (before, mut chronicle) = (self.tick, Chronicle::default());
        while !self.is_over() && self.tick - before < max_steps && !chronicle.is_full() {
            self.play_tick(&mut chronicle);
        }
        let progress = if self.is_over() {
            Progress::Finished(None)
        } else {
            Progress::Playing
        };
        Ok(chronicle.add_to(Batch::new(before..self.tick, progress)))
    }
}

impl Landscape {
    pub fn start(scenario: Arc<Scenario>, seed: Seed, schedule: Schedule) -> Result<(Self, Batch)> {
        let mut landscape = Self::empty(scenario.clone(), seed, schedule, 0);
        scenario
            .species_ids()
            .try_for_each(|species| landscape.scatter(species))?;
        let founder = |agent: Agent| Birth {
            tick: 0,
            agent: agent.id,
            species: agent.species,
            parent: None,
        };
        let mut founding = Chronicle {
            births: landscape.population.circle.iter().map(founder).collect(),
            ..Chronicle::default()
        };
        landscape.record(landscape.blank_censuses(), &mut founding);
        let opening = founding.add_to(rows::opening(&scenario));
        Ok((landscape, opening))
    }

    /// The run at `tick`, recomputed from an earlier frame and the id that was next then.
    /// `None` if the frame cannot be one of this scenario.
    pub fn restore(
        scenario: Arc<Scenario>,
        seed: Seed,
        schedule: Schedule,
        frame: &Frame,
        next_id: AgentId,
        tick: u64,
    ) -> Option<Self> {
        let mut landscape = Self::empty(scenario, seed, schedule, frame.tick);
        for agent in &frame.agents {
            let species = landscape.scenario.species.get(agent.species.index())?;
            let is_sound = (1..=species.max_energy).contains(&agent.energy) && agent.id < next_id;
            if !is_sound
                || !landscape
                    .terrain
                    .is_passable(agent.species, agent.at, agent.at)
            {
                return None;
            }
            landscape.population.add(*agent);
        }
        landscape.population.next_id = next_id;
        while landscape.tick < tick {
            landscape.play_tick(&mut Chronicle::default());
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

    fn empty(scenario: Arc<Scenario>, seed: Seed, schedule: Schedule, tick: u64) -> Self {
        Self {
            terrain: Terrain::at_tick(scenario.clone(), tick),
            population: Population::new(&scenario),
            scenario,
            seed,
            schedule,
            tick,
        }
    }

    fn scatter(&mut self, species: SpeciesId) -> Result<()> {
        let Scenario { width, height, .. } = *self.scenario;
        let kind = &self.scenario.species[species.index()];
        let mut dice = Dice::for_subject(self.seed, Purpose::Scatter, 0, species.0.into());
        // Enough tries for a world of which a hundredth is free.
        let tries = (0..100_000 + 200 * kind.count).map(|_| Point {
            x: dice.between(0, width),
            y: dice.between(0, height),
        });
        let places = tries
            .filter(|at| self.terrain.is_passable(species, *at, *at))
            .take(kind.count)
            .collect_vec();
        if places.len() < kind.count {
            return Err(self.scenario.no_room_for(species));
        }
        for at in places {
            self.population.add(Agent {
                id: self.population.next_id,
                species,
                at,
                energy: kind.energy,
            });
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.tick >= self.schedule.ticks
            || self.population.circle.len() == 0 && self.scenario.starting_agents() > 0
    }

    fn play_tick(&mut self, chronicle: &mut Chronicle) {
        self.tick += 1;
        self.population.tidy();
        let mut censuses = self.blank_censuses();
        let Self {
            scenario,
            terrain,
            population,
            ..
        } = self;
        Tick {
            number: self.tick,
            seed: self.seed,
            scenario,
            terrain,
            population,
            censuses: &mut censuses,
            chronicle,
        }
        .play();
        self.record(censuses, chronicle);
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

    fn record(&self, mut censuses: Vec<Census>, chronicle: &mut Chronicle) {
        let tick = self.tick;
        let is_frame = tick.is_multiple_of(self.schedule.frames_every) || self.is_over();
        for agent in self.population.circle.iter() {
            let census = &mut censuses[agent.species.index()];
            census.population += 1;
            census.energy += agent.energy;
            if is_frame {
                chronicle.positions.push(Position { tick, agent });
            }
        }
        chronicle.censuses.extend(censuses);
        if is_frame {
            let centres = self.terrain.centres.iter().zip(1..);
            chronicle
                .placements
                .extend(centres.map(|(&centre, id)| Placement {
                    tick,
                    obstacle: ObstacleId(id),
                    centre,
                }));
        }
    }
}
