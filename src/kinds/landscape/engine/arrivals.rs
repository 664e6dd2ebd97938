//! Agents that the scenario adds or removes: founders, releases and culls.

use itertools::Itertools;

use super::tick::Tick;
use crate::error::Result;
use crate::kinds::landscape::rows::Cause;
use crate::model::{AgentId, SpeciesId};
use crate::rng::{Dice, Purpose};
use crate::scenario::{Event, Point};

impl Tick<'_> {
    /// Tick 0. Also checks that there is room for each species that an event adds later.
    pub fn place_founders(mut self) -> Result<()> {
        let scenario = self.scenario;
        for (species, kind) in scenario.species_ids().zip(&scenario.species) {
            let mut arrivals = scenario.events.iter().flat_map(|event| &event.adds);
            let arrives_later = arrivals.any(|(added, _)| *added == species);
            let wanted = kind.count.max(arrives_later.into());
            let mut dice = Dice::for_subject(self.seed, Purpose::Scatter, 0, species.0.into());
            let places = self.free_places(species, wanted, &mut dice);
            if places.len() < wanted {
                return Err(scenario.no_room_for(species));
            }
            for at in places.into_iter().take(kind.count) {
                self.add_agent(species, at, kind.energy, None);
            }
        }
        Ok(())
    }

    /// Caps energies, culls and adds agents. The values that these events set are already in the scenario.
    pub(super) fn apply_events(&mut self, events: &[Event]) {
        for (event, number) in events.iter().zip(0..) {
            let mut dice = Dice::for_subject(self.seed, Purpose::Event, self.number, number);
            if !event.changes.is_empty() {
                self.each_agent(|tick, node| {
                    let agent = &mut tick.population.circle[node];
                    let most = tick.scenario.species[agent.species.index()].max_energy;
                    agent.energy = agent.energy.min(most);
                    None
                });
            }
            for (species, victims) in event.culls() {
                let everyone = self.population.circle.iter();
                let members = everyone.filter(|agent| agent.species == species);
                let members = members.map(|agent| agent.id).collect_vec();
                let mut drawn = dice.sample(members.len(), victims(members.len()));
                drawn.sort_unstable();
                let doomed: Vec<AgentId> = drawn.into_iter().map(|at| members[at]).collect();
                self.each_agent(|tick, node| {
                    let id = tick.population.circle[node].id;
                    doomed.binary_search(&id).is_ok().then_some(Cause::Culled)
                });
            }
            for &(species, count) in &event.adds {
                let alive = self.population.circle.len();
                let room = self.scenario.max_agents.saturating_sub(alive);
                let places = self.free_places(species, count.min(room), &mut dice);
                self.censuses[species.index()].refused_births += (count - places.len()) as u64;
                let energy = self.scenario.species[species.index()].energy;
                for at in places {
                    self.add_agent(species, at, energy, None);
                }
            }
        }
    }

    /// Up to `count` random passable points in the region of a species.
    fn free_places(&self, species: SpeciesId, count: usize, dice: &mut Dice) -> Vec<Point> {
        let [first, last] = self.scenario.species[species.index()].region;
        // Enough tries for a region of which a hundredth is free.
        let tries = (0..100_000 + 200 * count).map(|_| Point {
            x: dice.between(first.x, last.x),
            y: dice.between(first.y, last.y),
        });
        let free = tries.filter(|at| self.terrain.is_passable(species, *at, *at));
        free.take(count).collect()
    }
}
