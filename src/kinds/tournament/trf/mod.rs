//! A Swiss to and from FIDE's Tournament Report File.

mod export;
mod import;

pub use self::export::export;
pub use self::import::import;
