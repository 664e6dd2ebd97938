//! The flags that say how a file becomes a roster, which the roster remembers for its next version.

use super::flags;
use super::reading::ReadingArgs;
use crate::error::Result;
use crate::input::ImportOptions;
use crate::input::table::cells::{DecimalMark, DeclaredType};
use crate::model::{Named, RosterKind};

#[derive(clap::Args)]
pub struct TableArgs {
    /// The kind of roster, or results of matches [default: a roster, by its columns]
    #[arg(long = "as", value_name = "KIND", value_parser = flags::named::<RosterKind>())]
    pub kind: Option<RosterKind>,
    /// The columns that identify a fighter from one version to the next
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    pub key: Vec<String>,
    /// The mark that starts a fraction [default: detected]
    #[arg(long, value_name = "MARK", value_parser = flags::named::<DecimalMark>())]
    pub decimal: Option<DecimalMark>,
    /// Keep a column as it is written, or read it as numbers, 1/8 and 80% too
    #[arg(long = "type", value_name = "COLUMN=text|number", value_parser = parse_type)]
    pub types: Vec<(String, DeclaredType)>,
    #[command(flatten)]
    pub reading: ReadingArgs,
}

impl TableArgs {
    pub fn options(&self) -> ImportOptions {
        ImportOptions {
            kind: self.kind,
            key: self.key.clone(),
            decimal: self.decimal,
            types: self.types.clone(),
            ..self.reading.options()
        }
    }
}

fn parse_type(text: &str) -> Result<(String, DeclaredType), &'static str> {
    let read = |(column, word): (&str, &str)| {
        let declared = DeclaredType::from_name(&word.trim().to_lowercase())?;
        Some((column.trim().to_owned(), declared))
    };
    let parts = text.rsplit_once('=');
    parts
        .and_then(read)
        .ok_or("write a column, then =text or =number")
}
