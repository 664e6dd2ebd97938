//! The ring battle.

#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod engine;
pub mod report;
pub mod rows;
