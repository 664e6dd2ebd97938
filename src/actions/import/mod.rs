//! Importing rosters and past results.

pub mod roster;
