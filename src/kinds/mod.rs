//! The kinds of battle. Each is a folder with its engine, rows, report and narration, and a line in [`ALL`].

mod battle;
pub mod duels;
mod kind;
pub mod landscape;
mod lineage;
mod narrator;
mod planning;
pub mod results;
pub mod ring;
pub mod royale;
#[cfg(test)]
mod tests;
pub mod tournament;

use itertools::Itertools;

pub use self::battle::{Battle, BattleProgress};
pub use self::kind::{Engine, Fairness, Kind, Plan, Remainder, Request, SetupFacts};
pub use self::lineage::last_shared_step;
pub use self::narrator::{Line, Narrator, Scene, Show, round_not_played};
pub use self::planning::{BattleOptions, ChosenField, FieldDefaults, Preparation, Turnout};
pub use self::results::Scoring;
pub use self::results::import::{ResultsChange, ResultsImport};
pub use self::tournament::entry::{
    AmendmentRequest, CheckedEntries, EntryJob, EntryRequest, EntrySummary, ResultsFile,
};
pub use self::tournament::seeding::SeedBy;
pub use self::tournament::settings::{Stations, Tiebreak, TournamentOptions, read_sides};
pub use self::tournament::trf::{export as export_trf, import as import_trf};
pub use self::tournament::{MatchView, Overview};
use crate::message::Setting;
use crate::store::TableLayout;

/// Every kind. The first is the default.
pub const ALL: [&Kind; 8] = [
    &ring::KIND,
    &royale::KIND,
    &landscape::KIND,
    &tournament::KNOCKOUT,
    &tournament::DOUBLE,
    &tournament::SWISS,
    &tournament::LEAGUE,
    &results::KIND,
];

/// The first kind that takes a setting, which is the one that a user who gives it means.
pub fn taking(setting: Setting) -> Option<&'static Kind> {
    ALL.into_iter()
        .find(|kind| kind.settings().contains(&setting))
}

pub fn called(name: &str) -> Option<&'static Kind> {
    ALL.into_iter().find(|kind| kind.name == name)
}

/// The tables of all kinds, each once. A battle is checked and deleted in all, so that no stray row escapes.
pub fn all_tables() -> Vec<&'static TableLayout> {
    let tables = ALL.iter().flat_map(|kind| kind.tables).copied();
    tables.unique_by(|layout| layout.table).collect()
}
