//! Formulas: from text to a checked tree, and from the tree to values.
//!
//! The language is SQLite's for expressions, and so are its values, down to the odd cases: stored
//! battles were played by them. `walk` is the definition, and `program` a quicker way to the same
//! numbers.

mod columns;
mod condition;
mod dice;
mod lanes;
mod like;
mod lints;
mod names;
mod numerals;
mod parse;
mod precheck;
mod program;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod value;
mod vocabulary;
mod walk;

pub use self::columns::{AttributeColumn, FighterColumns};
pub use self::lanes::{Bouts, Registers, WIDE};
pub use self::lints::Inspector;
pub use self::names::can_be_a_name;
use self::names::{FormulaOwner, Resolved};
pub use self::program::{Budget, Program};
use self::tree::{FighterProperty, Input, Node, Op};
pub use self::value::FormulaValue;
pub use self::vocabulary::{LookupTable, Vocabulary};
pub use self::walk::{FightState, Perspective};
use crate::error::Result;

/// Their numbers key the throws of stored battles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormulaKind {
    /// A class's `when`, or `--where`.
    Condition,
    Attack,
    Defend,
    Health,
    Initiative,
}

impl FormulaKind {
    pub const ALL: [Self; 5] = [
        Self::Condition,
        Self::Attack,
        Self::Defend,
        Self::Health,
        Self::Initiative,
    ];

    /// Whether it plays no part in a duel of one exchange.
    pub fn is_only_for_fights(self) -> bool {
        matches!(self, Self::Health | Self::Initiative)
    }

    /// Its key in a class.
    pub fn key(self) -> &'static str {
        match self {
            Self::Condition => "when",
            Self::Attack => "attack",
            Self::Defend => "defend",
            Self::Health => "health",
            Self::Initiative => "initiative",
        }
    }
}

/// A formula whose every word has a meaning, but for the attributes, which a roster has to supply.
#[derive(Clone, Debug)]
pub struct Formula {
    purpose: FormulaKind,
    tree: Node,
    /// What it reads of fighters. The tree refers to these by position.
    fields: Vec<FighterProperty>,
    /// The `let`s that it names, by their positions in the vocabulary.
    lets: Vec<usize>,
}

impl Formula {
    pub fn new(text: &str, purpose: FormulaKind, vocabulary: &Vocabulary) -> Result<Self> {
        Self::of_class("", text, purpose, vocabulary)
    }

    /// The name of the class keys its throws.
    pub fn of_class(
        class: &str,
        text: &str,
        purpose: FormulaKind,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        Self::written_by(FormulaOwner::Class(class), text, purpose, vocabulary)
    }

    /// A `let` by itself, with all the words that any formula may have.
    pub fn of_let(position: usize, vocabulary: &Vocabulary) -> Result<Self> {
        let (_, text) = &vocabulary.lets[position];
        let writer = FormulaOwner::Let(position);
        Self::written_by(writer, text, FormulaKind::Defend, vocabulary)
    }

    fn written_by(
        writer: FormulaOwner,
        text: &str,
        purpose: FormulaKind,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let resolved = Resolved::new(writer, text, purpose, vocabulary)?;
        Ok(Self {
            purpose,
            tree: parse::tree(&resolved, vocabulary)?,
            fields: resolved.fields,
            lets: resolved.lets,
        })
    }

    /// How many numbers, names and operations it has, with its `let`s written out.
    pub fn terms(&self) -> usize {
        self.tree.descendants().count()
    }

    /// Roughly what one value of it takes: its terms, and the dice of each throw.
    pub fn work(&self) -> u64 {
        let mut sites = Vec::new();
        let mut work = self.terms() as u64;
        for node in self.tree.descendants() {
            if let Op::Throw(throw) = node.op
                && !sites.contains(&throw.site)
            {
                sites.push(throw.site);
                work += throw.dice(&node.args[0].op);
            }
        }
        work
    }

    pub fn has_dice(&self) -> bool {
        let mut nodes = self.tree.descendants();
        nodes.any(|node| matches!(node.op, Op::Throw(_)))
    }

    /// Whether it reads the parameter or the table with this name.
    pub fn reads(&self, name: &str, vocabulary: &Vocabulary) -> bool {
        self.tree.descendants().any(|node| match node.op {
            Op::Input(Input::Param(slot)) => vocabulary.param(name) == Some(slot),
            Op::Table(table) => vocabulary.table(name) == Some(table),
            _ => false,
        })
    }

    pub fn uses_super(&self) -> bool {
        self.tree.inputs().any(|input| input == Input::Super)
    }

    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().filter_map(|field| match field {
            FighterProperty::Attribute(name) => Some(name.as_str()),
            FighterProperty::Class => None,
        })
    }
}
