//! The edges of the world, and where its obstacles stand.

use std::sync::Arc;

use crate::model::SpeciesId;
use crate::scenario::{Milli, Obstacle, Point, Scenario};

/// The bounds of the world and the positions of its obstacles at one tick.
pub struct Terrain {
    scenario: Arc<Scenario>,
    pub centres: Vec<Point>,
}

impl Terrain {
    pub fn at_tick(scenario: Arc<Scenario>, tick: u64) -> Self {
        let centre = |obstacle| centre_at(&scenario, obstacle, tick);
        let centres = scenario.obstacles.iter().map(centre).collect();
        Self { scenario, centres }
    }

    /// Whether an agent can go straight from one point to another, and stand there.
    pub fn is_passable(&self, species: SpeciesId, from: Point, to: Point) -> bool {
        self.is_passable_but_for(None, species, from, to)
    }

    pub fn is_passable_but_for(
        &self,
        ignored: Option<usize>,
        species: SpeciesId,
        from: Point,
        to: Point,
    ) -> bool {
        let stops = |(index, (obstacle, centre)): (usize, (&Obstacle, &Point))| {
            obstacle.shape.meets(from - *centre, to - *centre)
                && obstacle.blocks[species.index()]
                && ignored != Some(index)
        };
        let obstacles = self.scenario.obstacles.iter().zip(&self.centres);
        (0..=self.scenario.width).contains(&to.x)
            && (0..=self.scenario.height).contains(&to.y)
            && !obstacles.enumerate().any(stops)
    }
}

/// An obstacle's place is a function of the tick alone: it bounces between the edges.
pub fn centre_at(scenario: &Scenario, obstacle: &Obstacle, tick: u64) -> Point {
    let along = |start: Milli, speed: Milli, half: Milli, extent: Milli| {
        let (low, high) = (half.min(start), (extent - half).max(start));
        let span = high - low;
        if span == 0 {
            return start;
        }
        let travelled = (start - low + speed * tick as i64).rem_euclid(2 * span);
        low + travelled.min(2 * span - travelled)
    };
    let (start, velocity) = (obstacle.start, obstacle.velocity);
    let half = obstacle.shape.half_size();
    Point {
        x: along(start.x, velocity.x, half.x, scenario.width),
        y: along(start.y, velocity.y, half.y, scenario.height),
    }
}
