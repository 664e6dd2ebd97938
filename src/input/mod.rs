//! Reads users' files: bytes to a table, and a table to a roster or to results.

pub mod results;
pub mod roster;
pub mod table;

use indexmap::IndexMap;
use itertools::Itertools;

use self::results::DateFormat;
use self::table::cells::{DecimalMark, DeclaredType};
use crate::message::Message;
use crate::model::RosterKind;
use crate::model::definition::Override;
use crate::model::words::{first_few, thousands};

/// What the user has settled, so that it need not be guessed.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    pub kind: Option<RosterKind>,
    /// `FIELD=COLUMN`.
    pub maps: Vec<Override>,
    /// Each with its column.
    pub types: Vec<(String, DeclaredType)>,
    pub has_header: Option<bool>,
    pub delimiter: Option<u8>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    pub decimal: Option<DecimalMark>,
    pub sheet: Option<String>,
    pub skip_rows: usize,
    pub date_format: Option<DateFormat>,
    /// The classes of the default rules, in the spelling that participants are given.
    pub known_classes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RowFault {
    pub line: u32,
    pub problem: Message,
}

impl RowFault {
    /// The first few problems, each once, with its lines.
    pub fn summary(faults: &[Self]) -> Vec<Message> {
        const LISTED: usize = 30;
        let mut lines = IndexMap::<&Message, Vec<u32>>::new();
        for Self { line, problem } in faults.iter().sorted_by_key(|fault| fault.line) {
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
