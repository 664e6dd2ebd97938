//! What is done to any battle, whatever its kind.

pub mod cast;
pub mod delete;
pub mod find;
pub mod fork;
pub mod import;
pub mod recall;
pub mod run;
pub mod start;
#[cfg(test)]
pub mod tests;
pub mod verify;
