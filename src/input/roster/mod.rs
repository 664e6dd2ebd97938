//! From the bytes of a file to fighters.
//!
//! `input::table` reads the file into a [`Grid`] of text. Then `layout` finds the header, `fields` gives each column
//! a meaning, `column_types` infers its type, and `entrants` checks and packs the rows. Every guess leaves a note.
//! `careers` matches the result to the roster's previous version.

mod careers;
mod column_types;
mod entrants;
mod fields;
mod layout;
#[cfg(test)]
mod tests;

pub use self::careers::{Succession, succession};
use super::table::grid::Grid;
use super::table::read_grid;
use super::{ImportOptions, RowFault, results};
use crate::error::Result;
use crate::message::{Message, Setting};
use crate::model::{RosterDraft, RosterKind};

pub const MAX_FILE_BYTES: u64 = 2 << 30;

/// The embedded rosters: name, kind and text.
pub const SAMPLES: [(&str, RosterKind, &str); 2] = [
    (
        "sample-participants",
        RosterKind::Participants,
        include_str!("../../../data/samples/participants.txt"),
    ),
    (
        "sample-heroes",
        RosterKind::Heroes,
        include_str!("../../../data/samples/heroes.csv"),
    ),
];

/// The good rows of a file, and what is wrong with the others.
#[derive(Debug)]
pub struct RosterReading {
    pub draft: RosterDraft,
    pub faults: Vec<RowFault>,
    /// Such as `comma-separated text, UTF-8`.
    pub format: String,
    pub notes: Vec<Message>,
    /// Whether the default rules for this kind of roster can play it.
    pub suits_default_rules: bool,
    /// How many fighters lack each of the file's attributes, where any do.
    pub missing: Vec<(String, usize)>,
    /// Whether the file has the titles of results, and the user did not call it a roster.
    pub looks_like_results: bool,
    /// Whether the faults suggest a plain list of names, some of which hold a separator.
    pub looks_like_names: bool,
}

/// `progress` is told what share of a text file has been split into cells.
pub fn read(
    bytes: Vec<u8>,
    options: &ImportOptions,
    progress: &dyn Fn(f64),
) -> Result<RosterReading> {
    let mut notes = Vec::new();
    let (grid, format) = read_grid(bytes, options, &mut notes, progress)?;
    let looks_like_results = options.kind.is_none() && results::looks_like_results(&grid);
    match fighters_in(&grid, options, format, notes) {
        Ok(reading) => Ok(RosterReading {
            looks_like_results,
            ..reading
        }),
        Err(mut error) if looks_like_results => {
            error.hints.insert(0, advice_for_results());
            Err(error)
        }
        Err(error) => Err(error),
    }
}

pub fn advice_for_results() -> Message {
    message!(
        "it looks like the results of matches; for those, give {}",
        Setting::As.with("results")
    )
}

fn fighters_in(
    grid: &Grid,
    options: &ImportOptions,
    mut format: String,
    mut notes: Vec<Message>,
) -> Result<RosterReading> {
    let layout = layout::find(grid, options, &mut notes)?;
    if !layout.has_header {
        format += &match &layout.header[..] {
            [first, second, ..] if !first.is_empty() => {
                format!("; no header, so read as {first} and {second}")
            }
            _ => "; no header".to_owned(),
        };
    }
    let fields = fields::assign(grid, &layout, options, &mut notes)?;
    entrants::read(grid, &layout, &fields, options, format, notes)
}
