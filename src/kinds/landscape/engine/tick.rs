//! One tick: events happen, obstacles move, then each agent acts in the order of its id.

use super::individual::{Abilities, Individual};
use super::population::Population;
use super::terrain::{Terrain, centre_at};
use crate::circle::NodeId;
use crate::kinds::landscape::rows::{Birth, Cause, Census, Death, TickRows, TraitRow};
use crate::model::{AgentId, Seed, SpeciesId};
use crate::rng::{Dice, Purpose};
use crate::scenario::{Agent, Consumer, Event, Living, Milli, Point, Scenario, Trait, UNIT};

/// A wanderer keeps its heading for this many ticks, or it would only jitter on the spot.
const TICKS_A_HEADING: u64 = 8;

/// The state that one tick reads and changes.
pub struct Tick<'a> {
    pub number: u64,
    pub seed: Seed,
    pub scenario: &'a Scenario,
    pub terrain: &'a mut Terrain,
    pub population: &'a mut Population,
    /// By species. Births and deaths are counted here as they happen.
    pub censuses: &'a mut [Census],
    pub tick_rows: &'a mut TickRows,
}

impl Tick<'_> {
    pub fn play(mut self, events: &[Event]) {
        let first_death = self.tick_rows.deaths.len();
        self.apply_events(events);
        (0..self.scenario.obstacles.len()).for_each(|obstacle| self.move_obstacle(obstacle));
        let mut dice = Dice::new(self.seed, Purpose::Behaviour, self.number);
        self.each_agent(|tick, node| tick.act(node, &mut dice));
        self.tick_rows.deaths[first_death..].sort_unstable_by_key(|death| death.agent);
    }

    /// Visits the agents alive now, not their newborn. A visit may remove others, and returns `Some` if its agent dies.
    pub(super) fn each_agent(&mut self, mut visit: impl FnMut(&mut Self, NodeId) -> Option<Cause>) {
        let first_newborn = self.population.next_id;
        let mut next = self.population.circle.head();
        while let Some(node) = next {
            let fate = visit(self, node);
            let circle = &self.population.circle;
            next = Some(circle.clockwise(node))
                .filter(|&next| circle.head() != Some(next) && circle[next].id < first_newborn);
            if let Some(cause) = fate {
                self.kill(node, cause, None);
            }
        }
    }

    /// Obstacles move one at a time, so that nobody is ever inside one.
    fn move_obstacle(&mut self, index: usize) {
        let obstacle = &self.scenario.obstacles[index];
        let from = self.terrain.centres[index];
        let to = centre_at(self.scenario, obstacle, self.number);
        if from == to {
            return;
        }
        self.each_agent(|tick, node| {
            let Agent { species, at, .. } = tick.population.circle[node];
            // Seen from the obstacle, it is the agent that makes the step.
            if !obstacle.blocks[species.index()] || !obstacle.shape.meets(at - from, at - to) {
                return None;
            }
            let pushed = at + (to - from);
            let is_rooted = tick.scenario.species[species.index()].is_producer();
            let terrain = &tick.terrain;
            if is_rooted || !terrain.is_passable_but_for(Some(index), species, at, pushed) {
                return Some(Cause::Crushed);
            }
            tick.population.relocate(node, pushed);
            None
        });
        self.terrain.centres[index] = to;
    }

    fn act(&mut self, node: NodeId, dice: &mut Dice) -> Option<Cause> {
        let Agent { id, species, .. } = self.population.circle[node];
        let species = &self.scenario.species[species.index()];
        let born = || self.population.individual(id).born;
        let is_as_old_as = |age| self.number.saturating_sub(born()) >= age;
        if species.max_age.is_some_and(is_as_old_as) {
            return Some(Cause::OldAge);
        }
        match &species.living {
            Living::Producer {
                growth,
                seed_energy,
            } => {
                self.feed(node, *growth);
                self.breed(node, *seed_energy, dice);
            }
            Living::Consumer(consumer) => {
                let abilities = Abilities::of(species, consumer, self.population.individual(id));
                self.population.circle[node].energy -= abilities.upkeep;
                let has_fled = !consumer.flees.is_empty() && self.flee(node, consumer, abilities);
                match self.population.circle[node].energy < consumer.hungry_below {
                    _ if has_fled => {}
                    true => self.forage(node, consumer, abilities, dice),
                    false if dice.chance(consumer.wander_chance) => {
                        self.wander(node, abilities.speed)
                    }
                    false => {}
                }
                let energy = self.population.circle[node].energy;
                if energy <= 0 {
                    return Some(Cause::Starved);
                }
                if !has_fled {
                    self.breed(node, energy / 2, dice);
                }
            }
        }
        None
    }

    /// Returns whether there was anyone in sight to run from.
    fn flee(&mut self, node: NodeId, consumer: &Consumer, abilities: Abilities) -> bool {
        let population = &self.population;
        let Some(threat) = population.nearest(node, &consumer.flees, abilities.sight, |_| true)
        else {
            return false;
        };
        match population.circle[node].at - population.circle[threat].at {
            Point { x: 0, y: 0 } => self.wander(node, abilities.speed),
            away => self.step(node, away, abilities.speed),
        }
        true
    }

    fn feed(&mut self, node: NodeId, gain: Milli) {
        let agent = &mut self.population.circle[node];
        agent.energy =
            (agent.energy + gain).min(self.scenario.species[agent.species.index()].max_energy);
    }

    /// Heads for the nearest food that it can get to in a straight line, and eats if it is then in reach.
    fn forage(&mut self, node: NodeId, consumer: &Consumer, abilities: Abilities, dice: &mut Dice) {
        let Agent { species, at, .. } = self.population.circle[node];
        let can_get_to = |food: Point| self.terrain.is_passable(species, at, food);
        let population = &self.population;
        let Some(food) = population.nearest(node, &consumer.diet, abilities.sight, can_get_to)
        else {
            return self.wander(node, abilities.speed);
        };
        let target = self.population.circle[food].at;
        let is_in_reach =
            |from: Point| (target - from).length_squared() <= consumer.reach * consumer.reach;
        if !is_in_reach(at) {
            // It stops half its reach short, so that eater and food are not drawn on top of each other.
            let gap = (target - at).length_squared().isqrt() - consumer.reach / 2;
            if consumer.reach < 10 && gap < abilities.speed {
                self.population.relocate(node, target);
            } else {
                self.step(node, target - at, abilities.speed.min(gap));
            }
        }
        let now = self.population.circle[node].at;
        if is_in_reach(now) && self.terrain.is_passable(species, now, target) {
            self.eat(node, food, consumer, abilities.bite, dice);
        }
    }

    fn eat(
        &mut self,
        eater: NodeId,
        food: NodeId,
        consumer: &Consumer,
        bite: Milli,
        dice: &mut Dice,
    ) {
        let eaten_by = Some(self.population.circle[eater].id);
        let meal = &mut self.population.circle[food];
        if self.scenario.species[meal.species.index()].is_producer() {
            let bite = bite.min(meal.energy);
            meal.energy -= bite;
            if meal.energy == 0 {
                self.kill(food, Cause::Overharvested, eaten_by);
            }
            self.feed(eater, bite * consumer.keeps / UNIT);
        } else if consumer.catch_chance >= 1.0 || dice.chance(consumer.catch_chance) {
            let (at, hunter) = (meal.at, self.population.circle[eater]);
            let cause = match consumer.converts {
                true => Cause::Converted,
                false => Cause::Eaten,
            };
            self.kill(food, cause, eaten_by);
            self.feed(eater, consumer.kill_gain);
            if consumer.converts {
                let energy = self.scenario.species[hunter.species.index()].energy;
                self.add_agent(hunter.species, at, energy, Some(hunter.id));
            }
        }
    }

    /// The heading follows from the id and the tick, so it is no part of the state.
    fn wander(&mut self, node: NodeId, speed: Milli) {
        let id = self.population.circle[node].id.0 as u64;
        let period = (self.number + id) / TICKS_A_HEADING;
        let mut dice = Dice::for_subject(self.seed, Purpose::Heading, period, id);
        self.step(node, Point::random_within(1 << 20, &mut dice), speed);
    }

    fn step(&mut self, node: NodeId, direction: Point, length: Milli) {
        let Agent { species, at, .. } = self.population.circle[node];
        let directions = direction.with_detours().into_iter();
        let mut targets = directions.map(|direction| at + direction.scaled_to(length));
        if let Some(target) = targets.find(|to| self.terrain.is_passable(species, at, *to)) {
            self.population.relocate(node, target);
        }
    }

    /// Perhaps gives birth to a child, which takes `child_energy` from its parent.
    fn breed(&mut self, node: NodeId, child_energy: Milli, dice: &mut Dice) {
        let parent = self.population.circle[node];
        let breeding = self.scenario.species[parent.species.index()].breeding;
        if parent.energy < breeding.from_energy
            || !(1..parent.energy).contains(&child_energy)
            || !dice.chance(breeding.chance)
        {
            return;
        }
        let at = parent.at + Point::random_within(breeding.range, dice);
        // The search counts the parent too, hence the 1.
        let is_crowded = self.population.has_within(
            parent.species,
            parent.at,
            breeding.crowd_radius,
            breeding.crowd_limit + 1,
        );
        if is_crowded || !self.terrain.is_passable(parent.species, parent.at, at) {
            return;
        }
        if self.add_agent(parent.species, at, child_energy, Some(parent.id)) {
            self.population.circle[node].energy -= child_energy;
        }
    }

    /// Adds an agent, unless the world is full. Returns whether it did.
    pub(super) fn add_agent(
        &mut self,
        species: SpeciesId,
        at: Point,
        energy: Milli,
        parent: Option<AgentId>,
    ) -> bool {
        let census = &mut self.censuses[species.index()];
        if self.population.circle.len() >= self.scenario.max_agents {
            census.refused_births += 1;
            return false;
        }
        // Founders do not count as births.
        census.births += u64::from(self.number > 0);
        let (tick, id) = (self.number, self.population.next_id);
        let kind = &self.scenario.species[species.index()];
        self.population.add(Agent {
            id,
            species,
            at,
            energy,
        });
        self.tick_rows.births.push(Birth {
            tick,
            agent: id,
            species,
            parent,
        });
        if let Some(individuals) = &mut self.population.individuals {
            let inherited = parent.and_then(|parent| individuals.get(&parent)).copied();
            let newborn = Individual::new(id, tick, kind, inherited, self.seed);
            let own = *individuals.entry(id).or_insert(newborn);
            let trait_row = |of: Trait| TraitRow {
                tick,
                agent: id,
                of,
                value: own.traits[of as usize],
            };
            let traits = kind.heredity.iter().map(|heredity| trait_row(heredity.of));
            self.tick_rows.traits.extend(traits);
        }
        true
    }

    fn kill(&mut self, node: NodeId, cause: Cause, eaten_by: Option<AgentId>) {
        let agent = self.population.remove(node);
        self.censuses[agent.species.index()].deaths += 1;
        self.tick_rows.deaths.push(Death {
            tick: self.number,
            agent: agent.id,
            cause,
            eaten_by,
        });
    }
}
