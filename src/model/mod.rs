//! Plain data that every other module shares. Nothing here does I/O.

mod band;
mod battle;
pub mod definition;
mod duel;
mod fighter;
mod ids;
mod lengths;
mod lookup;
mod points;
mod reported;
mod score;
mod segments;
pub mod spreadsheet;
pub mod statistics;
mod table;
pub mod time;
mod trf;
pub mod words;
mod written_score;

pub use band::WinRateBand;
pub use battle::*;
pub use duel::*;
pub use fighter::*;
pub use ids::*;
pub use lengths::FightLengths;
pub use lookup::{FighterIndex, FighterRef};
pub use points::{Points, count_points, in_points, read_points};
pub use reported::*;
pub use score::{FullScore, Score, halves_cell};
pub use segments::Segments;
pub(crate) use table::row;
pub use table::{Cell, Table};
pub use trf::*;
pub use written_score::{Bracketed, ScoreRemark, WrittenScore, read_halves, read_side};

/// Declares an enum whose variants each have one public name, in SQL, JSON and on the command line.
macro_rules! named_enum {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $text:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[serde(rename = $text)] $variant),+
        }

        impl $crate::model::Named for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str($crate::model::Named::name(*self))
            }
        }
    };
}
pub(crate) use named_enum;

/// An enum whose variants each have a public name, as `named_enum!` declares it.
pub trait Named: Copy + 'static {
    const ALL: &[Self];

    fn name(self) -> &'static str;

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }
}
