//! The syntax tree of a formula.

use super::FormulaValue;
use super::dice::Throw;

/// An operation with its arguments: one node of a formula's syntax tree.
#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub args: Vec<Node>,
    /// Whether the source had brackets here. Only the lints care.
    pub is_bracketed: bool,
}

/// The operation of a node.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Constant(FormulaValue),
    Input(Input),
    Arithmetic(Arithmetic),
    Compare(Comparison),
    And,
    Or,
    Not,
    /// `IS TRUE` or `IS FALSE`.
    Is(bool),
    /// A leading `+`, which only hides a `CAST` from a comparison.
    Plus,
    Join,
    /// Arguments: the value, the lower bound and the upper bound.
    Between,
    /// Arguments: the value, then the list.
    In,
    /// Several values in brackets, to be compared with as many others.
    Row,
    /// `CASE WHEN` or `iif`. Arguments: pairs of a condition and its result, then the `ELSE` result.
    Case,
    /// `CASE x WHEN`. Arguments: `x`, pairs of a candidate and its result, then the `ELSE` result.
    Switch,
    Cast(Affinity),
    Call(Function),
    /// A lookup in the table at this position in the vocabulary.
    Table(usize),
    Throw(Throw),
}

/// A variable that a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// A fighter's property, by its position among the formula's fields.
    Field(Whose, usize),
    /// A parameter, by its position in the vocabulary, so that a new value needs no new tree.
    Param(usize),
    Super,
    Incoming,
    Turn,
    /// The health that a fighter has left.
    Health(Whose),
}

/// Which of the two fighters a formula refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    Me,
    Foe,
}

/// What a formula can read of a fighter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FighterProperty {
    Attribute(String),
    /// The class that the rules gave.
    Class,
}

/// An arithmetic operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
    /// `IS`, to which NULL is a value like any other.
    Same,
}

/// SQLite's type affinity: the target of a `CAST`, which also coerces what the `CAST` is compared with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affinity {
    Integer,
    Real,
    Numeric,
    Text,
}

/// A built-in function of formulas, other than `iif` and the throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Abs,
    Ceil,
    Coalesce,
    Exp,
    Floor,
    Instr,
    IsA,
    Length,
    /// Arguments: the pattern, the text and an optional escape character.
    Like,
    Ln,
    Max,
    Min,
    NullIf,
    Pow,
    Round,
    Sqrt,
}

impl Node {
    pub fn new(op: Op, args: Vec<Node>) -> Self {
        Self {
            op,
            args,
            is_bracketed: false,
        }
    }

    pub fn constant(value: FormulaValue) -> Self {
        Self::new(Op::Constant(value), Vec::new())
    }

    /// This node and all below it, from left to right.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.args.iter().rev());
            Some(node)
        })
    }

    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        self.descendants().filter_map(|node| match node.op {
            Op::Input(input) => Some(input),
            _ => None,
        })
    }

    /// Whether the value depends only on the two fighters and the parameters, not on the course of the duel.
    pub fn is_fixed(&self) -> bool {
        self.descendants().all(|node| match node.op {
            Op::Input(input) => matches!(input, Input::Field(..) | Input::Param(_)),
            Op::Throw(_) => false,
            _ => true,
        })
    }

    /// The values of a row, or else the node alone.
    pub fn members(&self) -> &[Node] {
        match self.op {
            Op::Row => &self.args,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether the argument at this position may become the result unchanged.
    pub fn may_return(&self, position: usize) -> bool {
        let is_last = position + 1 == self.args.len();
        match self.op {
            Op::Plus | Op::Call(Function::Coalesce | Function::Max | Function::Min) => true,
            Op::Call(Function::NullIf) => position == 0,
            Op::Case => position % 2 == 1 || is_last,
            Op::Switch => position > 0 && position.is_multiple_of(2) || is_last,
            _ => false,
        }
    }

    /// Whether the argument at this position is compared with another, so that it may be a row.
    pub fn compares(&self, position: usize) -> bool {
        match self.op {
            Op::Compare(_) | Op::Between | Op::In => true,
            Op::Switch => !self.may_return(position),
            _ => false,
        }
    }

    /// The nodes whose value may become this node's unchanged: the branches of a choice, or else the node itself.
    pub fn sources(&self) -> Vec<&Node> {
        let (mut pending, mut sources) = (vec![self], Vec::new());
        while let Some(node) = pending.pop() {
            let before = pending.len();
            let returned = (0..node.args.len()).rev().filter(|&at| node.may_return(at));
            pending.extend(returned.map(|at| &node.args[at]));
            if pending.len() == before {
                sources.push(node);
            }
        }
        sources
    }
}
