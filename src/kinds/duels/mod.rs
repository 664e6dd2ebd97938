//! What the kinds with fighters share: seats, classes, standings, and how a duel is stored and told.

mod lineup;
pub mod rows;

pub use self::lineup::Lineup;
pub use self::rows::Standing;
