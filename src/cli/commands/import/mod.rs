//! `tourney import`.

mod rosters;

pub use self::rosters::{Args, run};
