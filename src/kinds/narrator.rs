//! How a battle is told: the same live and in replay.

use super::{Battle, Engine};
use crate::error::Result;
use crate::scenario::{Frame, Scenario};
use crate::store::{Batch, Store};

pub enum Line {
    Heading(String),
    Detail(String),
    Result(String),
    /// A label, and names that are not to be broken across lines.
    Ring(String, Vec<String>),
}

/// One step, as it is shown.
pub enum Scene<'a> {
    Lines(Vec<Line>),
    Frame(&'a Scenario, Frame),
}

/// Whom a narrator tells. An error ends the telling.
pub type Show<'a> = &'a mut dyn FnMut(Scene) -> Result<()>;

pub trait Narrator {
    /// What is said before the steps.
    fn opening(&self) -> Vec<Line> {
        Vec::new()
    }

    /// Tells the steps that the engine has just played.
    fn follow(&mut self, batch: &Batch, engine: &dyn Engine, show: Show) -> Result<()>;

    /// Tells the stored steps from this one on. No read may stay open while one is shown.
    fn replay(&mut self, store: &Store, battle: &Battle, from: u64, show: Show) -> Result<()>;
}
