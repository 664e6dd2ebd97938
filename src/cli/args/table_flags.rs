//! The flags that say how a file becomes a roster, which the roster remembers for its next version.

use std::fmt::{self, Display};

use clap::Parser;
use itertools::Itertools;

use super::flags;
use super::reading::ReadingArgs;
use crate::actions::import::roster::known_classes;
use crate::cli::command_line::flag;
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::table::cells::{DecimalMark, DeclaredType};
use crate::model::words::fold;
use crate::model::{Named, RosterKind};

#[derive(Parser, Clone)]
pub struct TableFlags {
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

/// Flags as they are typed.
#[derive(Clone, Default)]
pub struct Written(Vec<(&'static str, Option<String>)>);

impl TableFlags {
    pub fn parse_text(text: &str) -> Result<Self> {
        let words = shlex::split(&format!("import {text}")).unwrap_or_default();
        Self::try_parse_from(words).map_err(|_| {
            Error::failed(format!(
                "the roster remembers flags that are not understood: {text}"
            ))
            .hint("give --forget-flags")
        })
    }

    pub fn options(&self) -> Result<ImportOptions> {
        Ok(ImportOptions {
            kind: self.kind,
            decimal: self.decimal,
            types: self.types.clone(),
            known_classes: known_classes()?,
            ..self.reading.options()
        })
    }

    pub fn written(&self) -> Written {
        let types = self.types.iter();
        let own = itertools::chain!(
            self.kind.map(|kind| ("--as", kind.to_string())),
            (!self.key.is_empty()).then(|| ("--key", self.key.join(","))),
            self.decimal.map(|mark| ("--decimal", mark.to_string())),
            types.map(|(column, declared)| ("--type", format!("{column}={declared}"))),
        );
        let own = own.map(|(flag, value)| (flag, Some(value)));
        Written(own.chain(self.reading.written()).collect())
    }
}

impl Written {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Without those that settle the same thing as one of `newer`.
    pub fn besides(mut self, newer: &Self) -> Self {
        let subject = |(flag, value): &(&str, Option<String>)| match (*flag, value) {
            ("--map" | "--type", Some(value)) => {
                format!(
                    "{flag} {}",
                    fold(value.split('=').next().unwrap_or_default())
                )
            }
            _ => flag.replace("--no-", "--"),
        };
        self.0
            .retain(|own| !newer.0.iter().map(subject).contains(&subject(own)));
        self
    }

    pub fn without(mut self, flag: &str) -> Self {
        self.0.retain(|(own, _)| *own != flag);
        self
    }
}

impl Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.0.iter().map(|(name, value)| match value {
            Some(value) => flag(name, value),
            None => (*name).to_owned(),
        });
        words.format(" ").fmt(f)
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
