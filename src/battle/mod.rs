//! What is done to any battle, whatever its kind.

pub mod cast;
pub mod recall;
pub mod run;
#[cfg(test)]
mod tests;
pub mod verify;
