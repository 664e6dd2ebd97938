//! Groups of fighters, their win rates, and whether those are fair.

pub mod attributes;
