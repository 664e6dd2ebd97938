//! What the kinds with fighters share: seats, classes, standings, and how a duel is stored and told.

mod bout;
mod commentary;
mod contestants;
pub mod fights;
mod flavour;
pub mod lengths;
mod lineup;
pub mod report;
pub mod rows;
pub mod sitting_out;

pub use self::bout::{Bout, ScanBouts};
pub use self::commentary::Commentary;
pub use self::contestants::{Contestants, Panel, roster};
pub use self::flavour::{Ending, Flavour};
pub use self::lineup::{Lineup, labels};
pub use self::rows::Standing;
