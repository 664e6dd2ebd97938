//! How a battle is told: the same live and in replay.

use super::{Battle, Engine};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::report::{RingPlace, RingStep};
use crate::scenario::{Frame, Scenario};
use crate::store::{Batch, Store};

/// One line of narration, by how it is styled.
pub enum Line {
    Heading(String),
    Detail(String),
    Result(String),
    /// Flavour text from the chosen narration.
    Flavour(String),
    /// A label, and names that are not to be broken across lines.
    Ring(String, Vec<String>),
}

impl Line {
    pub fn into_text(self) -> String {
        match self {
            Self::Heading(text) | Self::Detail(text) | Self::Result(text) | Self::Flavour(text) => {
                text
            }
            Self::Ring(label, names) => format!("{label} {}", names.join(" → ")),
        }
    }
}

/// One step, as it is shown.
pub enum Scene<'a> {
    Lines(Vec<Line>),
    Frame(&'a Scenario, Frame),
    /// A moment within a round, for those who watch. The round's lines come too.
    Ring(&'a [RingPlace], RingStep),
}

/// The callback that displays each scene. An error stops the narration.
pub type Show<'a> = &'a mut dyn FnMut(Scene) -> Result<()>;

/// Turns the steps of a battle into scenes, live or in a replay.
pub trait Narrator {
    /// What is said before the steps.
    fn opening(&self) -> Vec<Line> {
        Vec::new()
    }

    /// Tells the steps that the engine has just played.
    fn follow(&mut self, batch: &Batch, engine: &dyn Engine, show: Show) -> Result<()>;

    /// Tells the stored steps, starting at `from`. No read transaction may stay open during a call of `show`.
    fn replay(&mut self, store: &Store, battle: &Battle, from: u64, show: Show) -> Result<()>;

    /// Tells what has been played of one round. The narrator has followed no step yet.
    fn replay_round(&mut self, _: &Store, battle: &Battle, _round: u64, _: Show) -> Result<()> {
        let noun = battle.kind.step_noun;
        let cause = format!("a {} battle has no rounds", battle.kind);
        Err(Error::usage(cause).hint(message!("{} N starts at a {noun}", Setting::From)))
    }
}

pub fn round_not_played(battle: &Battle, round: u64, last: u64) -> Error {
    let hint = match last {
        0 => "nothing has been played yet".into(),
        _ => message!("give {} a number from 1 to {last}", Setting::Round),
    };
    Error::usage(format!("battle {battle} has not played round {round}")).hint(hint)
}
