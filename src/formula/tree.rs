//! A formula as a tree.

use super::FormulaValue;
use super::dice::Throw;

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub args: Vec<Node>,
    /// Changes no value, but shows that a grouping was meant.
    pub is_bracketed: bool,
}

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
    /// The value, the least and the most.
    Between,
    /// The value, then the list.
    In,
    /// Several values in brackets, to be compared with as many others.
    Row,
    /// Pairs of a condition and its result, then the result otherwise. `iif` is this too.
    Case,
    /// A value, pairs of a candidate and its result, then the result otherwise.
    Switch,
    Cast(Affinity),
    Call(Function),
    /// By its position in the vocabulary.
    Table(usize),
    Throw(Throw),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// By its position among the formula's fields.
    Field(Whose, usize),
    /// By its position in the vocabulary, so that a new value needs no new tree.
    Param(usize),
    Super,
    Incoming,
    Turn,
    /// What is left of it.
    Health(Whose),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    Me,
    Foe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FighterProperty {
    Attribute(String),
    /// The class that the rules gave.
    Class,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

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

/// What a `CAST` turns a value into, and the other side of a comparison with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Affinity {
    Integer,
    Real,
    Numeric,
    Text,
}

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
    /// The pattern, the text and perhaps an escape.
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

    /// Whether the two fighters settle its value, whatever happens in their duel.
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

    /// Whether the argument at this position may be handed on, as it is, as the result.
    pub fn hands_on(&self, position: usize) -> bool {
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
            Op::Switch => !self.hands_on(position),
            _ => false,
        }
    }

    /// The nodes that this one's value can come from unchanged: itself, unless it is a choice.
    pub fn sources(&self) -> Vec<&Node> {
        let (mut pending, mut sources) = (vec![self], Vec::new());
        while let Some(node) = pending.pop() {
            let before = pending.len();
            let handed_on = (0..node.args.len()).rev().filter(|&at| node.hands_on(at));
            pending.extend(handed_on.map(|at| &node.args[at]));
            if pending.len() == before {
                sources.push(node);
            }
        }
        sources
    }
}
