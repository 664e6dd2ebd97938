//! The reports of ratings.

pub mod fighter;
pub mod report;
