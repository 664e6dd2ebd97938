//! What several commands need.

pub mod cast;
pub mod database;
pub mod drawing;
pub mod files;
pub mod flags;
pub mod printing;
pub mod prompt;
pub mod screen;
pub mod signals;
pub mod stage;
pub mod terminal;
