//! Reads users' files: bytes to a table, and a table to a roster or to results; or a TRF to a Swiss.

mod options;
pub mod results;
pub mod roster;
pub mod table;
pub mod trf;

use indexmap::IndexMap;

pub use self::options::{ImportOptions, parse_delimiter, parse_encoding};
use crate::message::Message;
use crate::model::words::{first_few, thousands};
use crate::sorting::Ordered;

/// A problem with one row of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct RowFault {
    pub line: u32,
    pub problem: Message,
}

impl RowFault {
    /// One message for each of the first few distinct problems, with the lines that have it.
    pub fn summary(faults: &[Self]) -> Vec<Message> {
        const LISTED: usize = 30;
        let mut lines = IndexMap::<&Message, Vec<u32>>::new();
        for Self { line, problem } in faults.iter().ordered_by_key(|fault| fault.line) {
            lines.entry(problem).or_default().push(*line);
        }
        let listed = lines
            .iter()
            .take(LISTED)
            .map(|(problem, lines)| match lines[..] {
                [line] => message!("line {line}: {}", *problem),
                _ => message!("lines {}: {}", first_few(lines, 6), *problem),
            });
        let unlisted: usize = lines.values().skip(LISTED).map(Vec::len).sum();
        let rest = (unlisted > 0).then(|| message!("and {} more", thousands(unlisted)));
        listed.chain(rest).collect()
    }
}
