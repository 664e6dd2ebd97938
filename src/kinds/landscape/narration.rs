//! A landscape, frame by frame.

use std::rc::Rc;

use super::engine::LandscapeEngine;
use super::past;
use crate::error::Result;
use crate::kinds::{Battle, Engine, Narrator, Scene, Show};
use crate::narration::Narration;
use crate::scenario::Scenario;
use crate::store::{Batch, Store};

/// Shows a landscape frame by frame.
pub struct LandscapeNarrator(Scenario);

impl LandscapeNarrator {
    pub fn after(
        _: &Store,
        battle: &Battle,
        _ticks: u64,
        _: &Rc<Narration>,
    ) -> Result<Box<dyn Narrator>> {
        Ok(Box::new(Self(past::scenario(battle)?)))
    }
}

impl Narrator for LandscapeNarrator {
    /// Takes the frame from the engine, since not every tick is stored as one.
    fn follow(&mut self, _: &Batch, engine: &dyn Engine, show: Show) -> Result<()> {
        let frame = engine.downcast().map(LandscapeEngine::frame);
        frame.map_or(Ok(()), |frame| show(Scene::Frame(&self.0, frame)))
    }

    fn replay(&mut self, store: &Store, battle: &Battle, from: u64, show: Show) -> Result<()> {
        for tick in past::frame_ticks(store, battle)? {
            if tick >= from {
                let frame = store.in_snapshot(|| past::frame(store, battle.id, tick))?;
                show(Scene::Frame(&self.0, frame))?;
            }
        }
        Ok(())
    }
}
