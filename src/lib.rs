//! tourney: ring battles, all-pairs royales and ecosystems, recorded in SQLite.
//!
//! The library serves the `tourney` binary, and is no public API. `docs/architecture.md` is the map of its modules.

#[macro_use]
mod message;

mod actions;
mod analysis;
mod animation;
mod circle;
pub mod cli;
mod error;
mod formula;
mod input;
mod kinds;
mod model;
mod narration;
mod output;
mod ratings;
mod report;
mod rng;
mod rules;
mod scenario;
mod sorting;
mod store;
#[cfg(test)]
mod testing;
mod web;
