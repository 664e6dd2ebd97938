//! A file for each page, with what its forms do.

pub mod amend;
pub mod battle;
mod cards;
pub mod download;
pub mod history;
pub mod home;
pub mod manage;
pub mod matches;
pub mod play;
pub mod screen;
pub mod seat;
pub mod sql;
pub mod start;
