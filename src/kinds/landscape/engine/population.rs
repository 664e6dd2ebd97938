//! The living agents: in the circle by id, and in a grid for each species by place.

use std::collections::BTreeMap;

use super::geometry::point;
use super::grid::{SpatialGrid, Spot};
use super::individual::Individual;
use crate::circle::{Circle, NodeId};
use crate::model::{AgentId, SpeciesId};
use crate::scenario::{Agent, Milli, Point, Scenario};

/// The living agents, indexed by id and by position.
pub struct Population {
    pub circle: Circle<Agent>,
    grids: Vec<SpatialGrid<NodeId>>,
    pub next_id: AgentId,
    /// `None` in a scenario where nobody ages and all of a species are alike.
    pub individuals: Option<BTreeMap<AgentId, Individual>>,
    added_since_tidying: usize,
}

/// A scenario's limits keep every length within 32 bits.
fn spot(point: Point) -> Spot {
    [point.x as i32, point.y as i32]
}

impl Population {
    pub fn new(scenario: &Scenario) -> Self {
        let size = spot(point(scenario.width, scenario.height));
        let grids = scenario.species.iter().map(|_| SpatialGrid::new(size));
        Self {
            circle: Circle::new(),
            grids: grids.collect(),
            next_id: AgentId(1),
            individuals: scenario.has_individuals().then(BTreeMap::new),
            added_since_tidying: 0,
        }
    }

    /// Ids only rise, so adding at the tail keeps the circle sorted.
    pub fn add(&mut self, agent: Agent) {
        let node = self.circle.push_back(agent);
        self.grids[agent.species.index()].insert(spot(agent.at), node);
        self.next_id = AgentId(agent.id.0 + 1);
        self.added_since_tidying += 1;
    }

    pub fn remove(&mut self, node: NodeId) -> Agent {
        let agent = self.circle.remove(node);
        if let Some(individuals) = &mut self.individuals {
            individuals.remove(&agent.id);
        }
        self.grids[agent.species.index()].remove(spot(agent.at), node);
        agent
    }

    pub fn individual(&self, id: AgentId) -> Individual {
        let own = self.individuals.as_ref().and_then(|all| all.get(&id));
        own.copied().unwrap_or_default()
    }

    pub fn relocate(&mut self, node: NodeId, to: Point) {
        let agent = &mut self.circle[node];
        let grid = &mut self.grids[agent.species.index()];
        grid.remove(spot(agent.at), node);
        grid.insert(spot(to), node);
        agent.at = to;
    }

    pub fn has_within(
        &self,
        species: SpeciesId,
        centre: Point,
        radius: Milli,
        count: usize,
    ) -> bool {
        self.grids[species.index()].has_within(spot(centre), radius as i32, count)
    }

    /// The nearest other agent of these species whose position passes `accept`. The older of two equally near wins.
    pub fn nearest(
        &self,
        to: NodeId,
        among: &[SpeciesId],
        radius: Milli,
        accept: impl Fn(Point) -> bool,
    ) -> Option<NodeId> {
        let accept = |[x, y]: Spot, node: NodeId| node != to && accept(point(x.into(), y.into()));
        let centre = spot(self.circle[to].at);
        let id = |node: NodeId| self.circle[node].id;
        let grids = among.iter().map(|species| &self.grids[species.index()]);
        let found = grids.filter_map(|grid| grid.nearest(centre, radius as i32, accept, id));
        let (_, nearest) = found.min_by_key(|&(distance, node)| (distance, id(node)))?;
        Some(nearest)
    }

    /// Compacts the circle now and then: newborns reuse the slots of the dead, which ruins cache locality.
    /// This changes every [`NodeId`], but no result.
    pub fn tidy(&mut self) {
        if self.added_since_tidying > self.circle.len() / 32 + 1000 {
            let moved = self.circle.compact();
            self.grids.iter_mut().for_each(|grid| grid.rekey(&moved));
            self.added_since_tidying = 0;
        }
    }
}
