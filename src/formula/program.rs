//! Compiles a formula, for one list of fighters, into instructions on plain numbers.
//!
//! A subexpression with few enough distinct inputs is precomputed into a lookup grid. That is how text is
//! handled: `chart(me.type, foe.type)` becomes a grid of numbers. A subexpression that is neither
//! numeric nor worth a grid falls back on the tree interpreter in `walk`.

use std::sync::Arc;

use itertools::Itertools;

use super::dice::{DiceRoll, Throw, ThrowKind};
use super::lanes::{
    BinaryOp, Instruction, LookupAxis, LookupGrid, ThrowOperands, UnaryOp, as_lane,
};
use super::tree::{Affinity, Arithmetic, Comparison, Function, Input, Node, Op, Whose};
use super::walk::Bindings;
use super::{FighterColumns, Formula, FormulaValue, Perspective, Vocabulary};
use crate::error::Result;

/// The largest integer that a grid or a walk may put in a lane.
pub const MAX_LANE_INTEGER: i64 = 1 << 24;
/// Up to this size, `f64` adds and multiplies integers exactly.
const MAX_EXACT_INTEGER: f64 = (1u64 << 52) as f64;

/// The time and memory that all the programs of one job may spend on lookup grids.
pub struct Budget {
    uses: u64,
    cells_left: u64,
}

impl Budget {
    /// 32 MB.
    const MAX_CELLS: u64 = 1 << 22;
    /// A cell that instructions could compute instead must be read this often to be worth precomputing.
    const USES_PER_CELL: u64 = 8;
    /// Grouping one fighter by several columns costs about as much as this many evaluations.
    const USES_PER_GROUPING: u64 = 64;

    /// A budget for formulas that will be evaluated about this many times.
    pub fn for_uses(uses: u64) -> Self {
        Self {
            uses,
            cells_left: uses.saturating_mul(8).min(Self::MAX_CELLS),
        }
    }

    /// Reserves room for a grid if it fits and saves more than it costs, and says whether it did.
    fn spend(&mut self, cells: u64, has_own_steps: bool) -> bool {
        let cost = cells.saturating_mul(if has_own_steps {
            Self::USES_PER_CELL
        } else {
            1
        });
        let is_worth_it = cost <= self.uses && cells <= self.cells_left;
        self.cells_left -= if is_worth_it { cells } else { 0 };
        is_worth_it
    }
}

/// A formula compiled for one list of fighters, with its tree as a fallback.
pub struct Program {
    tree: Node,
    pub(super) bindings: Bindings,
    /// Step n writes its result to register n.
    pub(super) steps: Vec<Instruction>,
    pub(super) result: usize,
}

impl Program {
    pub fn new(
        formula: &Formula,
        vocabulary: &Arc<Vocabulary>,
        columns: &FighterColumns,
        budget: &mut Budget,
    ) -> Self {
        let bindings = Bindings::new(formula, vocabulary, columns);
        let mut compiler = Compiler {
            bindings: &bindings,
            fighters: columns.size(),
            budget,
            steps: Vec::new(),
        };
        let result = compiler.compile(&formula.tree).register;
        Self {
            tree: formula.tree.clone(),
            steps: compiler.steps,
            bindings,
            result,
        }
    }

    /// Evaluates the formula once, with the tree interpreter.
    pub fn walk(&self, view: &Perspective) -> Result<FormulaValue> {
        self.bindings.walk(&self.tree, view)
    }
}

/// The register that holds a compiled subexpression.
#[derive(Clone, Copy)]
struct Operand {
    register: usize,
    /// If the value may be an integer, an upper bound on its magnitude.
    integer_up_to: Option<f64>,
}

/// A subexpression's value for each `me` against each `foe`.
struct Cells {
    values: Vec<f64>,
    /// See [`Operand::integer_up_to`].
    integer_up_to: Option<f64>,
}

struct Compiler<'a> {
    bindings: &'a Bindings,
    fighters: usize,
    budget: &'a mut Budget,
    steps: Vec<Instruction>,
}

impl Compiler<'_> {
    fn compile(&mut self, node: &Node) -> Operand {
        if let Op::Throw(throw) = node.op
            && let Some(register) = self.known_throw(throw, node)
        {
            return Operand {
                register,
                integer_up_to: None,
            };
        }
        let has_own_steps = self.has_own_steps(node);
        let is_simplest = has_own_steps && node.args.is_empty();
        if !is_simplest && let Some(operand) = self.precompute(node, has_own_steps) {
            return operand;
        }
        if has_own_steps && let Some(operand) = self.own_steps(node) {
            return operand;
        }
        self.opaque(Instruction::Walk {
            reads_super: node.inputs().contains(&Input::Super),
            node: node.clone(),
        })
    }

    /// The register of a throw that a `let` has already compiled, or of dice notation that can be parsed now.
    fn known_throw(&mut self, throw: Throw, node: &Node) -> Option<usize> {
        let site = throw.site;
        let is_same =
            |step: &_| matches!(step, Instruction::Throw { site: own, .. } if *own == site);
        let earlier = self.steps.iter().position(is_same);
        if earlier.is_some() || throw.kind != ThrowKind::Written {
            return earlier;
        }
        let read = |value: &FormulaValue| match value {
            FormulaValue::Text(text) => text.parse().ok(),
            _ => None,
        };
        let operands = match node.args[0].op {
            Op::Constant(ref text) => ThrowOperands::DiceNotation(read(text)?),
            Op::Input(Input::Field(whose, field)) => {
                let column = &self.bindings.columns[field];
                let notations = column.distinct.iter().map(read).collect();
                ThrowOperands::NotationColumn(whose, column.codes.clone(), notations)
            }
            _ => return None,
        };
        Some(self.push(Instruction::Throw { site, operands }))
    }

    /// Compiles the node to its own instructions. `None` if an integer in it may grow too large for a lane.
    fn own_steps(&mut self, node: &Node) -> Option<Operand> {
        let start = self.steps.len();
        let args = node.args.iter().map(|arg| self.compile(arg)).collect_vec();
        let integer_up_to = integer_bound(node, &args);
        if integer_up_to.is_some_and(|bound| bound > MAX_EXACT_INTEGER) {
            self.steps.truncate(start);
            return None;
        }
        let registers = args.iter().map(|arg| arg.register).collect_vec();
        Some(Operand {
            register: self.emit(node, &registers),
            integer_up_to,
        })
    }

    fn push(&mut self, step: Instruction) -> usize {
        self.steps.push(step);
        self.steps.len() - 1
    }

    fn opaque(&mut self, step: Instruction) -> Operand {
        Operand {
            register: self.push(step),
            integer_up_to: Some(MAX_LANE_INTEGER as f64),
        }
    }

    fn has_own_steps(&self, node: &Node) -> bool {
        let is_on_numbers = match node.op {
            Op::Call(Function::Instr | Function::IsA | Function::Length | Function::Like) => false,
            Op::Join | Op::Row | Op::Cast(_) | Op::Table(_) => false,
            Op::Throw(throw) => throw.kind != ThrowKind::Written,
            Op::Constant(_) | Op::Input(_) => self.is_number(node),
            _ => true,
        };
        is_on_numbers && node.args.iter().all(|arg| self.is_number(arg))
    }

    /// Whether a subexpression always gives a single number or NULL.
    fn is_number(&self, node: &Node) -> bool {
        node.sources().into_iter().all(|source| match source.op {
            Op::Constant(FormulaValue::Text(_)) | Op::Cast(Affinity::Text) | Op::Join | Op::Row => {
                false
            }
            Op::Input(Input::Field(_, field)) => self.bindings.columns[field].numbers.is_some(),
            _ => true,
        })
    }

    /// Folds a subexpression into a constant or a lookup grid, if that pays and all its values are numbers.
    #[inline(never)]
    fn precompute(&mut self, node: &Node, has_own_steps: bool) -> Option<Operand> {
        if !node.is_fixed() {
            return None;
        }
        let inputs = node.inputs().unique().collect_vec();
        let [me, foe] = [Whose::Me, Whose::Foe].map(|whose| self.axis(whose, &inputs));
        let [rows, columns] = [&me, &foe].map(|axis| axis.length(self.fighters));
        let size = rows as u64 * columns as u64;
        if self.fighters == 0 || size != 1 && !self.budget.spend(size, has_own_steps) {
            return None;
        }
        let [mes, foes] = [&me, &foe].map(|axis| axis.examples(self.fighters));
        let computed = match has_own_steps && size > 1 {
            true => self.run_for_all(node, &mes, &foes)?,
            false => self.walk_for_all(node, &mes, &foes)?,
        };
        let step = match computed.values[..] {
            [only] => Instruction::Constant(only),
            _ => Instruction::Grid(LookupGrid {
                me,
                foe,
                columns,
                cells: computed.values,
            }),
        };
        Some(Operand {
            register: self.push(step),
            integer_up_to: computed.integer_up_to,
        })
    }

    /// Computes a grid's cells by compiling and running the subexpression.
    fn run_for_all(&self, node: &Node, mes: &[u32], foes: &[u32]) -> Option<Cells> {
        let mut part = Compiler {
            budget: &mut Budget::for_uses((mes.len() * foes.len()) as u64),
            steps: Vec::new(),
            ..*self
        };
        let result = part.own_steps(node)?;
        let program = Program {
            tree: node.clone(),
            bindings: self.bindings.clone(),
            steps: part.steps,
            result: result.register,
        };
        Some(Cells {
            values: program.run_for_all(mes, foes)?,
            integer_up_to: result.integer_up_to,
        })
    }

    /// Computes a grid's cells with the tree interpreter.
    fn walk_for_all(&self, node: &Node, mes: &[u32], foes: &[u32]) -> Option<Cells> {
        let cell = |(&me, &foe)| {
            let view = Perspective::between(me as usize, foe as usize);
            as_lane(self.bindings.walk(node, &view))
        };
        let pairs = mes.iter().cartesian_product(foes);
        let cells: Vec<f64> = pairs.map(cell).collect::<Option<_>>()?;
        let largest = cells.iter().fold(0.0, |most, cell| cell.abs().max(most));
        Some(Cells {
            values: cells,
            integer_up_to: Some(largest.min(MAX_LANE_INTEGER as f64)),
        })
    }

    /// The smallest axis that separates the fighters whom these inputs tell apart on one side.
    fn axis(&self, side: Whose, inputs: &[Input]) -> LookupAxis {
        let columns = inputs.iter().filter_map(|input| match *input {
            Input::Field(whose, field) if whose == side => Some(&self.bindings.columns[field]),
            _ => None,
        });
        let has_two_sides = inputs
            .iter()
            .any(|input| matches!(input, Input::Field(whose, _) if *whose != side));
        let is_worth_grouping =
            has_two_sides && self.fighters as u64 * Budget::USES_PER_GROUPING <= self.budget.uses;
        match columns.collect_vec()[..] {
            [] => LookupAxis::Nothing,
            [only] if only.distinct.len() < self.fighters => {
                LookupAxis::Code(only.codes.clone(), only.distinct.len())
            }
            ref several if is_worth_grouping => LookupAxis::of_combinations(several, self.fighters),
            _ => LookupAxis::Fighter,
        }
    }

    /// Emits the instructions of one node, whose arguments are in these registers.
    #[inline(never)]
    fn emit(&mut self, node: &Node, args: &[usize]) -> usize {
        let equal = BinaryOp::Compare(Comparison::Equal);
        match node.op {
            Op::Constant(ref value) => self.constant(value.number().unwrap_or(f64::NAN)),
            Op::Input(Input::Param(slot)) => self.constant(self.bindings.vocabulary.params[slot].1),
            Op::Input(Input::Super) => self.push(Instruction::Super),
            Op::Input(Input::Incoming) => self.push(Instruction::Incoming),
            Op::Input(Input::Turn) => self.push(Instruction::Turn),
            Op::Input(Input::Health(whose)) => self.push(Instruction::Health(whose)),
            Op::Throw(Throw { site, .. }) => {
                let operands = match *args {
                    [count, sides] => {
                        let known = match (&self.steps[count], &self.steps[sides]) {
                            (&Instruction::Constant(count), &Instruction::Constant(sides)) => {
                                DiceRoll::new(count, sides)
                            }
                            _ => None,
                        };
                        known.map_or(ThrowOperands::Dice { count, sides }, ThrowOperands::Known)
                    }
                    _ => ThrowOperands::Chance(args[0]),
                };
                self.push(Instruction::Throw { site, operands })
            }
            Op::Input(Input::Field(whose, field)) => self.push(Instruction::Read(
                whose,
                self.bindings.columns[field].clone(),
            )),
            // Drops the `* 1.0` that name resolution puts before every division.
            Op::Arithmetic(Arithmetic::Multiply)
                if node.args[1].op == Op::Constant(FormulaValue::Real(1.0)) =>
            {
                self.steps.pop();
                args[0]
            }
            Op::Arithmetic(operation) => self.fold(BinaryOp::Arithmetic(operation), args),
            Op::Compare(comparison) => self.fold(BinaryOp::Compare(comparison), args),
            Op::And => self.fold(BinaryOp::And, args),
            Op::Or => self.fold(BinaryOp::Or, args),
            Op::Not => self.push(Instruction::Unary(UnaryOp::Not, args[0])),
            Op::Is(truth) => self.push(Instruction::Unary(UnaryOp::Is(truth), args[0])),
            Op::Between => {
                let above = self.fold(BinaryOp::Compare(Comparison::AtLeast), &args[..2]);
                let below = self.fold(BinaryOp::Compare(Comparison::AtMost), &[args[0], args[2]]);
                self.fold(BinaryOp::And, &[above, below])
            }
            Op::In => {
                let matches = args[1..].iter().map(|&at| self.fold(equal, &[args[0], at]));
                let matches = matches.collect_vec();
                self.fold(BinaryOp::Or, &matches)
            }
            Op::Case => self.choose(args),
            Op::Switch => {
                let mut args = args.to_vec();
                let subject = args.remove(0);
                for pair in args.chunks_exact_mut(2) {
                    pair[0] = self.fold(equal, &[subject, pair[0]]);
                }
                self.choose(&args)
            }
            Op::Call(Function::NullIf) => {
                let choice = [self.fold(equal, args), self.constant(f64::NAN), args[0]];
                self.choose(&choice)
            }
            Op::Call(Function::Round) => {
                let places = args.get(1).copied().unwrap_or_else(|| self.constant(0.0));
                self.fold(BinaryOp::Round, &[args[0], places])
            }
            Op::Call(Function::Coalesce) => self.fold(BinaryOp::Coalesce, args),
            Op::Call(Function::Max) => self.fold(BinaryOp::Max, args),
            Op::Call(Function::Min) => self.fold(BinaryOp::Min, args),
            Op::Call(Function::Abs) => self.push(Instruction::Unary(UnaryOp::Abs, args[0])),
            Op::Call(Function::Ceil) => self.push(Instruction::Unary(UnaryOp::Ceil, args[0])),
            Op::Call(Function::Floor) => self.push(Instruction::Unary(UnaryOp::Floor, args[0])),
            Op::Call(Function::Sqrt) => self.push(Instruction::Unary(UnaryOp::Sqrt, args[0])),
            Op::Call(Function::Exp) => self.push(Instruction::Unary(UnaryOp::Exp, args[0])),
            Op::Call(Function::Ln) => self.push(Instruction::Unary(UnaryOp::Ln, args[0])),
            Op::Call(Function::Pow) => self.fold(BinaryOp::Pow, args),
            Op::Plus => args[0],
            Op::Call(Function::Instr | Function::IsA | Function::Length | Function::Like)
            | Op::Join
            | Op::Row
            | Op::Cast(_)
            | Op::Table(_) => unreachable!("it has no steps of its own"),
        }
    }

    fn constant(&mut self, number: f64) -> usize {
        self.push(Instruction::Constant(number))
    }

    /// Combines the registers from left to right.
    fn fold(&mut self, operation: BinaryOp, registers: &[usize]) -> usize {
        registers[1..].iter().fold(registers[0], |left, &right| {
            self.push(Instruction::Binary(operation, left, right))
        })
    }

    /// Emits a `CASE`. `args` are pairs of a condition and its result, then the `ELSE` result.
    fn choose(&mut self, args: &[usize]) -> usize {
        let (pairs, last) = args.as_chunks();
        pairs.iter().rfold(last[0], |otherwise, &[when, then]| {
            self.push(Instruction::Choose {
                when,
                then,
                otherwise,
            })
        })
    }
}

/// How large a node's value can be when it is an integer. `None` if it never is one.
fn integer_bound(node: &Node, args: &[Operand]) -> Option<f64> {
    let both = || args[0].integer_up_to.zip(args[1].integer_up_to);
    match node.op {
        Op::Constant(FormulaValue::Integer(_)) => Some(1.0),
        Op::Constant(_) | Op::Input(_) | Op::Arithmetic(Arithmetic::Divide) => None,
        Op::Call(Function::Ceil | Function::Floor | Function::Round | Function::Sqrt) => None,
        Op::Call(Function::Exp | Function::Ln | Function::Pow) | Op::Throw(_) => None,
        Op::Arithmetic(Arithmetic::Multiply) => both().map(|(left, right)| left * right),
        Op::Arithmetic(_) => both().map(|(left, right)| left + right),
        Op::Compare(_) | Op::And | Op::Or | Op::Not | Op::Is(_) | Op::Between | Op::In => Some(1.0),
        _ => args
            .iter()
            .filter_map(|arg| arg.integer_up_to)
            .reduce(f64::max),
    }
}
