//! Formulas: from text to a checked tree, and from the tree to values.
//!
//! The language is SQLite's for expressions, and so are its values, down to the odd cases: stored
//! battles were played by them. The tree interpreter in `walk` defines the values; `program` and `lanes`
//! compile and vectorise a formula to get the same numbers faster.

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
pub use self::lanes::{LaneBatch, MAX_LANES, Registers};
pub use self::lints::Linter;
pub use self::names::can_be_a_name;
use self::names::{FormulaOwner, Resolved};
pub use self::program::{Budget, Program};
use self::tree::{FighterProperty, Input, Node, Op};
pub use self::value::FormulaValue;
pub use self::vocabulary::{LookupTable, Vocabulary};
pub use self::walk::{FightState, Perspective};
use crate::error::Result;

/// Which of a class's formulas this is. The discriminants key the dice of stored battles, so keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FormulaKind {
    /// A class's `when`, or the user's filter on the fighters.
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

    /// Whether this kind is unused in a duel of one exchange.
    pub fn is_only_for_fights(self) -> bool {
        matches!(self, Self::Health | Self::Initiative)
    }

    /// The key under which a class writes this formula.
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

/// A parsed formula with every name resolved, except the attributes, which a roster has to supply.
#[derive(Clone, Debug)]
pub struct Formula {
    kind: FormulaKind,
    tree: Node,
    /// The properties of fighters that the formula reads. The tree refers to them by position.
    fields: Vec<FighterProperty>,
    /// The `let`s that the formula names, by their positions in the vocabulary.
    lets: Vec<usize>,
}

impl Formula {
    pub fn new(text: &str, kind: FormulaKind, vocabulary: &Vocabulary) -> Result<Self> {
        Self::of_class("", text, kind, vocabulary)
    }

    /// Parses a class's formula. The class's name is part of the key of each throw.
    pub fn of_class(
        class: &str,
        text: &str,
        kind: FormulaKind,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        Self::parse(FormulaOwner::Class(class), text, kind, vocabulary)
    }

    /// Parses a `let` on its own, as a `defend`, the kind that allows every word.
    pub fn of_let(position: usize, vocabulary: &Vocabulary) -> Result<Self> {
        let (_, text) = &vocabulary.lets[position];
        let owner = FormulaOwner::Let(position);
        Self::parse(owner, text, FormulaKind::Defend, vocabulary)
    }

    fn parse(
        owner: FormulaOwner,
        text: &str,
        kind: FormulaKind,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        let resolved = Resolved::new(owner, text, kind, vocabulary)?;
        Ok(Self {
            kind,
            tree: parse::tree(&resolved, vocabulary)?,
            fields: resolved.fields,
            lets: resolved.lets,
        })
    }

    /// The number of nodes in the tree, with `let`s expanded.
    pub fn node_count(&self) -> usize {
        self.tree.descendants().count()
    }

    /// The rough cost of one evaluation: the nodes, plus the dice of each distinct throw.
    pub fn work(&self) -> u64 {
        let mut sites = Vec::new();
        let mut work = self.node_count() as u64;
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

    /// Whether the formula reads the parameter or the table with this name.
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
