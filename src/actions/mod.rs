//! What a user does: import, start, resume, enter, fork, verify and delete. Every front end calls these.

pub mod cast;
pub mod delete;
pub mod enter;
pub mod find;
pub mod fork;
mod front_end;
pub mod import;
pub mod resume;
pub mod run;
pub mod start;
#[cfg(test)]
pub mod tests;
pub mod verify;

pub use self::front_end::{FrontEnd, LARGE_BYTES, LONG, on_all_cores};
