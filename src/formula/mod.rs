//! Formulas: from text to a checked tree, and from the tree to values.
//!
//! The language is SQLite's for expressions, and so are its values, down to the odd cases: stored
//! battles were played by them. `walk` is the definition, and `program` a quicker way to the same
//! numbers.

mod columns;
mod condition;
mod lanes;
mod like;
mod names;
mod numerals;
mod parse;
mod pitfalls;
mod program;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod value;
mod vocabulary;
mod walk;

use unicode_normalization::UnicodeNormalization;

pub use self::columns::{Column, Sheet};
pub use self::lanes::{Bouts, Registers, WIDE};
use self::names::Resolved;
pub use self::names::can_be_a_name;
pub use self::pitfalls::Inspector;
pub use self::program::{Budget, Program};
use self::tree::{Field, Input, Node};
pub use self::value::Value;
pub use self::vocabulary::{Table, Vocabulary};
pub use self::walk::Bout;
use crate::error::{Error, Result};

const MAX_CHARS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A class's `when`, or `--where`.
    Condition,
    Attack,
    Defend,
}

impl Purpose {
    pub const ALL: [Self; 3] = [Self::Condition, Self::Attack, Self::Defend];

    /// Its key in a class.
    pub fn key(self) -> &'static str {
        match self {
            Self::Condition => "when",
            Self::Attack => "attack",
            Self::Defend => "defend",
        }
    }
}

/// A formula whose every word has a meaning, but for the attributes, which a roster has to supply.
#[derive(Clone, Debug)]
pub struct Formula {
    purpose: Purpose,
    tree: Node,
    /// What it reads of fighters. The tree refers to these by position.
    fields: Vec<Field>,
}

impl Formula {
    pub fn new(text: &str, purpose: Purpose, vocabulary: &Vocabulary) -> Result<Self> {
        let resolved = resolve(text, purpose, vocabulary)?;
        Ok(Self {
            purpose,
            tree: parse::tree(&resolved, vocabulary)?,
            fields: resolved.fields,
        })
    }

    pub fn uses_super(&self) -> bool {
        self.tree.inputs().any(|input| input == Input::Super)
    }

    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(|field| match field {
            Field::Attribute(name) => Some(name.as_str()),
            Field::Class => None,
        })
    }
}

fn resolve(text: &str, purpose: Purpose, vocabulary: &Vocabulary) -> Result<Resolved> {
    if text.chars().count() > MAX_CHARS {
        return Err(
            Error::failed("a formula may have at most 10,000 characters")
                .hint("move a chart into a [table]"),
        );
    }
    let text: String = text.to_lowercase().nfc().collect();
    Resolved::new(&tokens::tokenize(&text)?, purpose, vocabulary)
}
