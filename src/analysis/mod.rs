//! What is worked out across battles, or without one.

pub mod balance;
pub mod career;
pub mod compare;
pub mod definition;
pub mod event;
pub mod history;
pub mod listing;
pub mod odds;
pub mod public;
pub mod query;
pub mod ratings;
pub mod roster;
pub mod sweep;
pub mod tune;
