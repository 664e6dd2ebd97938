//! Frames, which are snapshots of a world, and the ticks at which they are stored.

use super::space::{Milli, Point};
use crate::model::{AgentId, Setup, SpeciesId};

/// One living member of a species, as a frame records it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    pub id: AgentId,
    pub species: SpeciesId,
    pub at: Point,
    pub energy: Milli,
}

/// All that a landscape shows at one tick.
#[derive(Clone, Debug)]
pub struct Frame {
    pub tick: u64,
    pub agents: Vec<Agent>,
    /// In the scenario's order.
    pub obstacle_centres: Vec<Point>,
}

pub const MAX_TICKS: u64 = 1_000_000_000;

/// How many ticks a landscape runs, and how often it stores a frame.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub ticks: u64,
    pub frames_every: u64,
}

impl Schedule {
    pub fn of(setup: &Setup) -> Self {
        Self {
            ticks: setup.planned_steps,
            frames_every: setup.frames_every.unwrap_or(1).max(1),
        }
    }

    pub fn ticks_since_frame(self, tick: u64) -> u64 {
        tick % self.frames_every
    }

    /// The frame from which a run that has got to `tick` resumes.
    pub fn last_regular_frame(self, tick: u64) -> u64 {
        tick - self.ticks_since_frame(tick)
    }
}
