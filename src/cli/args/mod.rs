//! The flags that several commands share, and what they name: casts, files, the database.

pub mod cast;
pub mod files;
pub mod flags;
pub mod overwrite;
pub mod printing;
pub mod reading;
pub mod subject;
pub mod table_flags;
pub mod target;
pub mod telling;
pub mod tournament;
