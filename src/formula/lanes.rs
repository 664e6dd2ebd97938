//! The vectorised evaluator: runs a program on a batch of inputs at once, one in each SIMD-style lane.
//!
//! A lane holds an `f64`, with NaN for NULL. Every branch is computed and none can fail: where a subexpression
//! gives text or an error, the lane is marked as doubtful, and the caller falls back on the tree walk.

use std::array;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::dice::{DiceNotation, DiceRoll};
use super::program::MAX_LANE_INTEGER;
use super::tree::{Arithmetic, Comparison, Node, Whose};
use super::value::{ln, pow};
use super::{AttributeColumn, FightState, FormulaValue, Perspective, Program, numerals};
use crate::error::Result;
use crate::rng::Key;

/// The largest number of lanes in a batch.
pub const MAX_LANES: usize = 64;

/// One step of a compiled program. Its `usize` operands are the registers of earlier steps.
pub enum Instruction {
    Constant(f64),
    /// Reads a numeric column for `me` or `foe`.
    Read(Whose, Arc<AttributeColumn>),
    Grid(LookupGrid),
    Super,
    Incoming,
    Turn,
    Health(Whose),
    Throw {
        site: Key,
        operands: ThrowOperands,
    },
    Unary(UnaryOp, usize),
    Binary(BinaryOp, usize, usize),
    Choose {
        when: usize,
        then: usize,
        otherwise: usize,
    },
    Walk {
        node: Node,
        reads_super: bool,
    },
}

/// What a throw instruction rolls, with whatever is constant parsed at compile time.
pub enum ThrowOperands {
    Chance(usize),
    Known(DiceRoll),
    /// Dice whose count and sides are read from these registers.
    Dice {
        count: usize,
        sides: usize,
    },
    DiceNotation(DiceNotation),
    /// Dice notation in a column: each fighter's code, and the parsed dice for each code.
    NotationColumn(Whose, Arc<[u32]>, Vec<Option<DiceNotation>>),
}

/// An operation on one register.
#[derive(Clone, Copy)]
pub enum UnaryOp {
    Not,
    Is(bool),
    Abs,
    Ceil,
    Floor,
    Sqrt,
    Exp,
    Ln,
}

/// An operation on two registers.
#[derive(Clone, Copy)]
pub enum BinaryOp {
    Arithmetic(Arithmetic),
    Compare(Comparison),
    And,
    Or,
    Coalesce,
    Max,
    Min,
    Round,
    Pow,
}

/// The precomputed values of a subexpression, with a row for each `me` and a column for each `foe`.
pub struct LookupGrid {
    pub me: LookupAxis,
    pub foe: LookupAxis,
    pub columns: usize,
    pub cells: Vec<f64>,
}

impl LookupGrid {
    #[inline(always)]
    fn read<const N: usize>(&self, me: &[u32; N], foe: &[u32; N], out: &mut [f64; N]) {
        let cells = &self.cells[..];
        match (&self.me, &self.foe) {
            (LookupAxis::Fighter, LookupAxis::Nothing) => {
                fill(out, |lane| cells[me[lane] as usize])
            }
            (LookupAxis::Nothing, LookupAxis::Fighter) => {
                fill(out, |lane| cells[foe[lane] as usize])
            }
            (LookupAxis::Code(rows, _), LookupAxis::Code(columns, _)) => fill(out, |lane| {
                let (row, column) = (rows[me[lane] as usize], columns[foe[lane] as usize]);
                cells[row as usize * self.columns + column as usize]
            }),
            (rows, columns) => {
                let (rows, columns) = (rows.positions(me), columns.positions(foe));
                fill(out, |lane| {
                    cells[rows[lane] as usize * self.columns + columns[lane] as usize]
                });
            }
        }
    }
}

/// How one side's fighters map to the rows, or the columns, of a [`LookupGrid`].
pub enum LookupAxis {
    Nothing,
    /// The group of each fighter, and the number of groups.
    Code(Arc<[u32]>, usize),
    Fighter,
}

impl LookupAxis {
    /// Groups the fighters that agree in all these columns.
    pub fn of_combinations(columns: &[&Arc<AttributeColumn>], fighters: usize) -> Self {
        let mut codes = vec![0; fighters];
        let mut groups = FxHashMap::default();
        for column in columns {
            groups.clear();
            for (code, own) in codes.iter_mut().zip(&*column.codes) {
                let next = groups.len() as u32;
                *code = *groups.entry((*code, *own)).or_insert(next);
            }
        }
        Self::Code(codes.into(), groups.len())
    }

    pub fn length(&self, fighters: usize) -> usize {
        match self {
            Self::Nothing => 1,
            Self::Code(_, groups) => *groups,
            Self::Fighter => fighters,
        }
    }

    /// A representative fighter for each position. An unused position gets fighter 0, and is never looked up.
    pub fn examples(&self, fighters: usize) -> Vec<u32> {
        let mut examples = vec![0; self.length(fighters)];
        for fighter in 0..fighters as u32 {
            let [position] = self.positions(&[fighter]);
            examples[position as usize] = fighter;
        }
        examples
    }

    #[inline(always)]
    fn positions<const N: usize>(&self, fighters: &[u32; N]) -> [u32; N] {
        match self {
            Self::Nothing => [0; N],
            Self::Code(codes, _) => array::from_fn(|lane| codes[fighters[lane] as usize]),
            Self::Fighter => *fighters,
        }
    }
}

/// The inputs and results of `N` evaluations, one in each lane. A fighter is an index into the columns.
pub struct LaneBatch<'a, const N: usize> {
    pub me: [u32; N],
    pub foe: [u32; N],
    pub incoming: [f64; N],
    pub states: &'a [FightState; N],
    /// The results of the last program that ran, which are the next one's `super`.
    pub values: [f64; N],
    /// A bit for each lane whose value cannot be trusted.
    doubts: u64,
}

impl<const N: usize> LaneBatch<'_, N> {
    #[inline(always)]
    pub fn new(me: [u32; N], foe: [u32; N], incoming: [f64; N]) -> Self {
        const { assert!(N <= MAX_LANES) };
        Self {
            me,
            foe,
            incoming,
            states: const { &[FightState::NONE; N] },
            values: [f64::NAN; N],
            doubts: 0,
        }
    }

    pub fn is_doubtful(&self, lane: usize) -> bool {
        self.doubts >> lane & 1 == 1
    }

    pub fn has_doubts(&self) -> bool {
        self.doubts != 0
    }

    fn view(&self, lane: usize) -> Perspective {
        Perspective {
            me: self.me[lane] as usize,
            foe: self.foe[lane] as usize,
            incoming: self.incoming[lane],
            inherited: self.values[lane].into(),
            state: self.states[lane],
        }
    }

    #[inline(never)]
    fn throw(
        &mut self,
        site: Key,
        operands: &ThrowOperands,
        earlier: &[[f64; N]],
        out: &mut [f64; N],
    ) {
        let key = |lane: usize| self.states[lane].key.and(site);
        match *operands {
            ThrowOperands::Chance(of) => {
                let chances = &earlier[of];
                return fill(out, |lane| {
                    if_known(chances[lane], 0.0, key(lane).chance(chances[lane]))
                });
            }
            ThrowOperands::Known(dice) => return fill(out, |lane| dice.roll(key(lane)) as f64),
            ThrowOperands::DiceNotation(ref notation) => {
                return fill(out, |lane| notation.roll(key(lane)));
            }
            ThrowOperands::Dice { count, sides } => fill(out, |lane| {
                let dice = DiceRoll::new(earlier[count][lane], earlier[sides][lane]);
                dice.map_or(f64::NAN, |dice| dice.roll(key(lane)) as f64)
            }),
            ThrowOperands::NotationColumn(whose, ref codes, ref notations) => fill(out, |lane| {
                let fighter = [&self.me, &self.foe][whose as usize][lane];
                let notation = notations[codes[fighter as usize] as usize].as_ref();
                notation.map_or(f64::NAN, |notation| notation.roll(key(lane)))
            }),
        }
        // Invalid dice are left to the tree walk, which knows whether their branch is taken.
        out.iter()
            .positions(|value| value.is_nan())
            .for_each(|lane| self.doubts |= 1 << lane);
    }
}

/// Scratch memory for the results of a program's steps, reused from run to run.
#[derive(Clone, Default)]
pub struct Registers(Vec<f64>);

/// A value as a lane holds it. `None` for an error, a text or too large an integer.
pub fn as_lane(value: Result<FormulaValue>) -> Option<f64> {
    match value.ok()? {
        FormulaValue::Null => Some(f64::NAN),
        FormulaValue::Integer(number) if number.unsigned_abs() > MAX_LANE_INTEGER as u64 => None,
        other => other.number(),
    }
}

impl Program {
    pub fn run<const N: usize>(&self, batch: &mut LaneBatch<N>, registers: &mut Registers) {
        if registers.0.len() < N * self.steps.len() {
            registers.0.resize(N * self.steps.len(), 0.0);
        }
        let (registers, _) = registers.0.as_chunks_mut::<N>();
        for (number, step) in self.steps.iter().enumerate() {
            let (earlier, later) = registers.split_at_mut(number);
            let out = &mut later[0];
            match *step {
                Instruction::Constant(number) => out.fill(number),
                Instruction::Read(Whose::Me, ref column) => read(column, &batch.me, out),
                Instruction::Read(Whose::Foe, ref column) => read(column, &batch.foe, out),
                Instruction::Grid(ref grid) => grid.read(&batch.me, &batch.foe, out),
                Instruction::Super => *out = batch.values,
                Instruction::Incoming => *out = batch.incoming,
                Instruction::Turn => fill(out, |lane| batch.states[lane].turn.into()),
                Instruction::Health(whose) => fill(out, |lane| {
                    batch.states[lane].healths[whose as usize].into()
                }),
                Instruction::Throw { site, ref operands } => {
                    batch.throw(site, operands, earlier, out)
                }
                Instruction::Unary(operation, only) => operation.apply(&earlier[only], out),
                Instruction::Binary(operation, left, right) => {
                    operation.apply(&earlier[left], &earlier[right], out);
                }
                Instruction::Choose {
                    when,
                    then,
                    otherwise,
                } => {
                    let [when, then, otherwise] = [when, then, otherwise].map(|at| &earlier[at]);
                    fill(out, |lane| {
                        pick(is_true(when[lane]), then[lane], otherwise[lane])
                    });
                }
                Instruction::Walk {
                    ref node,
                    reads_super,
                } => self.walk_lanes(node, reads_super, batch, out),
            }
        }
        batch.values = registers[self.result];
    }

    /// The value for every pair of a `me` and a `foe`, row by row. `None` if any is doubtful.
    pub(super) fn run_for_all(&self, mes: &[u32], foes: &[u32]) -> Option<Vec<f64>> {
        let (size, mut registers) = (mes.len() * foes.len(), Registers::default());
        let mut pairs = mes.iter().cartesian_product(foes).cycle();
        let mut values = Vec::with_capacity(size + MAX_LANES);
        while values.len() < size {
            let mut batch = LaneBatch::new([0; MAX_LANES], [0; MAX_LANES], [0.0; MAX_LANES]);
            for (lane, (me, foe)) in (0..MAX_LANES).zip(&mut pairs) {
                (batch.me[lane], batch.foe[lane]) = (*me, *foe);
            }
            self.run(&mut batch, &mut registers);
            if batch.has_doubts() {
                return None;
            }
            values.extend(batch.values);
        }
        values.truncate(size);
        Some(values)
    }

    #[inline(never)]
    fn walk_lanes<const N: usize>(
        &self,
        node: &Node,
        reads_super: bool,
        batch: &mut LaneBatch<N>,
        out: &mut [f64; N],
    ) {
        for (lane, out) in out.iter_mut().enumerate() {
            // Lanes do not preserve the sign of a zero, which matters if `super` is turned into text.
            let is_exact = !(reads_super && batch.values[lane] == 0.0);
            let value = as_lane(self.bindings.walk(node, &batch.view(lane))).filter(|_| is_exact);
            batch.doubts |= u64::from(value.is_none()) << lane;
            *out = value.unwrap_or(f64::NAN);
        }
    }
}

#[inline(always)]
fn fill<const N: usize>(out: &mut [f64; N], value: impl Fn(usize) -> f64) {
    for (lane, out) in out.iter_mut().enumerate() {
        *out = value(lane);
    }
}

#[inline(always)]
fn read<const N: usize>(column: &AttributeColumn, fighters: &[u32; N], out: &mut [f64; N]) {
    let numbers = column.numbers.as_deref().unwrap_or_default();
    fill(out, |lane| {
        numbers[column.codes[fighters[lane] as usize] as usize]
    });
}

/// A branchless select: both values are already computed.
#[inline(always)]
fn pick(condition: bool, then: f64, otherwise: f64) -> f64 {
    if condition { then } else { otherwise }
}

#[inline(always)]
fn is_true(lane: f64) -> bool {
    lane.abs() > 0.0
}

/// `value`, unless either operand is NULL.
#[inline(always)]
fn if_known(left: f64, right: f64, value: impl Into<f64>) -> f64 {
    pick(left.is_nan() | right.is_nan(), f64::NAN, value.into())
}

impl UnaryOp {
    #[inline(always)]
    fn apply<const N: usize>(self, only: &[f64; N], out: &mut [f64; N]) {
        match self {
            Self::Not => fill(out, |at| if_known(only[at], 0.0, only[at] == 0.0)),
            Self::Is(true) => fill(out, |at| is_true(only[at]).into()),
            Self::Is(false) => fill(out, |at| (only[at] == 0.0).into()),
            Self::Abs => fill(out, |at| only[at].abs()),
            Self::Ceil => fill(out, |at| only[at].ceil()),
            Self::Floor => fill(out, |at| only[at].floor()),
            Self::Sqrt => fill(out, |at| only[at].sqrt()),
            Self::Exp => fill(out, |at| libm::exp(only[at])),
            Self::Ln => fill(out, |at| ln(only[at])),
        }
    }
}

impl BinaryOp {
    /// The operation is chosen once, outside the loop over the lanes.
    #[inline(always)]
    fn apply<const N: usize>(self, left: &[f64; N], right: &[f64; N], out: &mut [f64; N]) {
        use {Arithmetic::*, Comparison::*};
        macro_rules! each {
            (|$a:ident, $b:ident| $value:expr) => {
                fill(out, |lane| {
                    let ($a, $b) = (left[lane], right[lane]);
                    $value
                })
            };
        }
        match self {
            Self::Arithmetic(Add) => each!(|a, b| Add.on_reals(a, b)),
            Self::Arithmetic(Subtract) => each!(|a, b| Subtract.on_reals(a, b)),
            Self::Arithmetic(Multiply) => each!(|a, b| Multiply.on_reals(a, b)),
            Self::Arithmetic(Divide) => each!(|a, b| Divide.on_reals(a, b)),
            Self::Arithmetic(Remainder) => each!(|a, b| Remainder.on_reals(a, b)),
            Self::Compare(Less) => each!(|a, b| if_known(a, b, a < b)),
            Self::Compare(AtMost) => each!(|a, b| if_known(a, b, a <= b)),
            Self::Compare(Equal) => each!(|a, b| if_known(a, b, a == b)),
            Self::Compare(AtLeast) => each!(|a, b| if_known(a, b, a >= b)),
            Self::Compare(Greater) => each!(|a, b| if_known(a, b, a > b)),
            Self::Compare(Same) => each!(|a, b| ((a == b) | a.is_nan() & b.is_nan()).into()),
            Self::And => each!(|a, b| pick((a == 0.0) | (b == 0.0), 0.0, if_known(a, b, 1.0))),
            Self::Or => each!(|a, b| pick(is_true(a) | is_true(b), 1.0, if_known(a, b, 0.0))),
            Self::Coalesce => each!(|a, b| pick(a.is_nan(), b, a)),
            Self::Max => each!(|a, b| if_known(a, b, pick(b > a, b, a))),
            Self::Min => each!(|a, b| if_known(a, b, pick(b < a, b, a))),
            Self::Pow => each!(|a, b| pow(a, b)),
            Self::Round => each!(|a, b| if_known(a, b, numerals::round(a, b as i64))),
        }
    }
}
