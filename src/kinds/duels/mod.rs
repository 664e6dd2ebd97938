//! What the kinds with fighters share: seats, classes, standings, and how a duel is stored and told.

mod commentary;
mod contestants;
pub mod definition;
mod duel_result;
pub mod fights;
mod flavour;
pub mod groups;
pub mod lengths;
mod lineup;
pub mod report;
pub mod rows;
pub mod sitting_out;

pub use self::commentary::Commentary;
pub use self::contestants::{Contestants, Referees, check_opening, roster};
pub use self::duel_result::{DuelResult, ScanDuels};
pub use self::flavour::{DuelEnding, Flavour};
pub use self::lineup::{Lineup, labels};
pub use self::rows::Standing;

/// A pair of sides or scores, the other way round if `is_swapped`.
pub fn swapped_if<T>(is_swapped: bool, [a, b]: [T; 2]) -> [T; 2] {
    if is_swapped { [b, a] } else { [a, b] }
}
