//! The landscape.

#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod engine;
pub mod past;
pub mod report;
pub mod rows;

use self::rows::{Placement, Position};
use crate::error::Result;
use crate::model::Battle;
use crate::scenario::Schedule;
use crate::store::Record;
use crate::store::Writer;

/// Gives a landscape a new last tick, beyond the one that it has reached.
pub fn lengthen(writer: &Writer, battle: &Battle, ticks: u64) -> Result<()> {
    // A frame that was written only because the run ended there would not be in an unbroken run.
    if Schedule::of(&battle.setup).last_regular_frame(battle.steps) != battle.steps {
        writer.delete_step(battle.id, Position::LAYOUT, battle.steps)?;
        writer.delete_step(battle.id, Placement::LAYOUT, battle.steps)?;
    }
    writer.replan(battle.id, ticks)
}
