//! The tree-walking interpreter. It defines the language, and the compiled path has to agree with it.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::tree::{Affinity, Comparison, Function, Input, Node, Op, Whose};
use super::value::{ln, pow};
use super::{AttributeColumn, FighterColumns, Formula, FormulaValue, Vocabulary, like, numerals};
use crate::error::{Error, Result};
use crate::rng::Key;

const MAX_PATTERN_BYTES: usize = 50_000;
const MAX_TEXT_BYTES: usize = 100_000_000;

/// The inputs of one evaluation: a duel as one side sees it. A fighter is an index into the columns.
#[derive(Clone)]
pub struct Perspective {
    pub me: usize,
    pub foe: usize,
    pub incoming: f64,
    /// What `super` stands for.
    pub inherited: FormulaValue,
    pub state: FightState,
}

/// Where a duel stands when a formula is evaluated.
#[derive(Clone, Copy, Default)]
pub struct FightState {
    /// The key for dice: a hash of the duel, the turn, the side and the formula's kind.
    pub key: Key,
    pub turn: u32,
    /// The remaining health of `me`, then of the foe.
    pub healths: [u32; 2],
}

impl FightState {
    /// For rules without dice or turns.
    pub const NONE: Self = Self {
        key: Key::NONE,
        turn: 0,
        healths: [0; 2],
    };
}

impl Perspective {
    pub fn between(me: usize, foe: usize) -> Self {
        Self {
            me,
            foe,
            incoming: 0.0,
            inherited: FormulaValue::Null,
            state: FightState::default(),
        }
    }
}

/// What the names of one formula stand for.
#[derive(Clone)]
pub struct Bindings {
    pub vocabulary: Arc<Vocabulary>,
    /// One for each of the formula's fields.
    pub columns: Vec<Arc<AttributeColumn>>,
}

/// One side of a comparison: a value, or a row of them, each with the `CAST` that made it.
type Compared = SmallVec<[(FormulaValue, Option<Affinity>); 1]>;

impl Bindings {
    pub fn new(formula: &Formula, vocabulary: &Arc<Vocabulary>, columns: &FighterColumns) -> Self {
        let columns = formula.fields.iter().map(|field| columns.column(field));
        Self {
            vocabulary: vocabulary.clone(),
            columns: columns.collect(),
        }
    }

    pub fn walk(&self, node: &Node, view: &Perspective) -> Result<FormulaValue> {
        let value = |position: usize| self.walk(&node.args[position], view);
        match node.op {
            Op::Constant(ref constant) => Ok(constant.clone()),
            Op::Input(input) => Ok(self.input(input, view)),
            Op::Arithmetic(operation) => Ok(value(0)?.calculate(operation, &value(1)?)),
            Op::And => self.connect(false, &node.args, view),
            Op::Or => self.connect(true, &node.args, view),
            Op::Not => Ok(value(0)?.as_truth().map(|truth| !truth).into()),
            Op::Is(truth) => Ok((value(0)?.as_truth() == Some(truth)).into()),
            Op::Plus | Op::Row => value(0),
            Op::Join => join(&value(0)?, &value(1)?),
            Op::Compare(_) | Op::Between | Op::In => self.test(node, view).map(FormulaValue::from),
            Op::Case | Op::Switch => value(self.choose(node, view)?),
            Op::Cast(to) => Ok(value(0)?.cast(to)),
            Op::Call(Function::Coalesce) => (0..node.args.len())
                .map(value)
                .find(|value| !matches!(value, Ok(FormulaValue::Null)))
                .unwrap_or(Ok(FormulaValue::Null)),
            Op::Call(function) => self.call(function, &self.values(&node.args, view)?),
            Op::Table(table) => Ok(self.look_up(table, &self.values(&node.args, view)?)),
            Op::Throw(throw) => throw.value(view.state.key, &self.values(&node.args, view)?),
        }
    }

    fn values(&self, nodes: &[Node], view: &Perspective) -> Result<SmallVec<[FormulaValue; 3]>> {
        nodes.iter().map(|node| self.walk(node, view)).collect()
    }

    fn input(&self, input: Input, view: &Perspective) -> FormulaValue {
        match input {
            Input::Field(Whose::Me, field) => self.columns[field].value(view.me).clone(),
            Input::Field(Whose::Foe, field) => self.columns[field].value(view.foe).clone(),
            Input::Param(slot) => FormulaValue::Real(self.vocabulary.params[slot].1),
            Input::Super => view.inherited.clone(),
            Input::Incoming => FormulaValue::Real(view.incoming),
            Input::Turn => FormulaValue::Real(view.state.turn.into()),
            Input::Health(whose) => FormulaValue::Real(view.state.healths[whose as usize].into()),
        }
    }

    /// Short-circuit `AND` or `OR`: the first operand that equals `decisive` is the result.
    fn connect(&self, decisive: bool, sides: &[Node], view: &Perspective) -> Result<FormulaValue> {
        let truth = |side| self.walk(side, view).map(|value| value.as_truth());
        let truths = sides.iter().map(truth);
        truths.process_results(|truths| settle(decisive, truths).into())
    }

    fn compared(&self, node: &Node, view: &Perspective) -> Result<Compared> {
        let with_affinity = |member| Ok((self.walk(member, view)?, cast_of(member)));
        node.members().iter().map(with_affinity).collect()
    }

    /// A comparison, `BETWEEN` or `IN`.
    fn test(&self, node: &Node, view: &Perspective) -> Result<Option<bool>> {
        let left = self.compared(&node.args[0], view)?;
        let against = |comparison, position: usize| {
            let mut right = self.compared(&node.args[position], view)?;
            // Of the `CAST`s in a list, only those in the last of several rows count.
            if let (Op::In, Some(last)) = (&node.op, node.args.last()) {
                for ((_, affinity), member) in right.iter_mut().zip(last.members()) {
                    *affinity = cast_of(member).filter(|_| last.op == Op::Row);
                }
            }
            Ok(compare(comparison, &left, &right))
        };
        match node.op {
            Op::Compare(comparison) => against(comparison, 1),
            Op::Between => [(Comparison::AtLeast, 1), (Comparison::AtMost, 2)]
                .into_iter()
                .map(|(comparison, position)| against(comparison, position))
                .process_results(|truths| settle(false, truths)),
            _ => (1..node.args.len())
                .map(|position| against(Comparison::Equal, position))
                .process_results(|truths| settle(true, truths)),
        }
    }

    /// The position of the result that a `CASE` gives.
    fn choose(&self, node: &Node, view: &Perspective) -> Result<usize> {
        let subject = (node.op == Op::Switch)
            .then(|| self.compared(&node.args[0], view))
            .transpose()?;
        let otherwise = node.args.len() - 1;
        for when in (usize::from(subject.is_some())..otherwise).step_by(2) {
            let holds = match &subject {
                Some(subject) => {
                    let candidate = self.compared(&node.args[when], view)?;
                    compare(Comparison::Equal, subject, &candidate)
                }
                None => self.walk(&node.args[when], view)?.as_truth(),
            };
            if holds == Some(true) {
                return Ok(when + 1);
            }
        }
        Ok(otherwise)
    }

    fn look_up(&self, table: usize, keys: &[FormulaValue]) -> FormulaValue {
        let table = &self.vocabulary.tables[table];
        let column = keys.get(1).map_or(Some("".into()), FormulaValue::as_key);
        let keys = keys[0].as_key().zip(column);
        let cell = keys.and_then(|(row, column)| table.cell(&row, &column));
        FormulaValue::Real(cell.unwrap_or(table.default))
    }

    fn call(&self, function: Function, values: &[FormulaValue]) -> Result<FormulaValue> {
        let first = &values[0];
        let keys = || first.as_key().zip(values[1].as_key());
        Ok(match function {
            Function::Abs => match first {
                FormulaValue::Integer(number) => {
                    let overflow = || Error::failed("integer overflow").hint("cast it to REAL");
                    FormulaValue::Integer(number.checked_abs().ok_or_else(overflow)?)
                }
                _ => first.as_real().map(f64::abs).into(),
            },
            Function::Ceil => first.number().map(f64::ceil).into(),
            Function::Floor => first.number().map(f64::floor).into(),
            Function::Sqrt => first.number().map(f64::sqrt).into(),
            Function::Exp => first.number().map(libm::exp).into(),
            Function::Ln => first.number().map(ln).into(),
            Function::Pow => (first.number().zip(values[1].number()))
                .map(|(base, exponent)| pow(base, exponent))
                .into(),
            Function::Round => {
                let places = values.get(1).map_or(Some(0), FormulaValue::as_integer);
                let both = first.as_real().zip(places);
                (both.map(|(number, places)| numerals::round(number, places))).into()
            }
            Function::Length => (first.as_key().map(|text| text.chars().count() as f64)).into(),
            Function::Instr => keys().map(|(text, part)| position(&text, &part)).into(),
            Function::IsA => keys()
                .is_some_and(|(class, ancestor)| self.vocabulary.is_a(&class, &ancestor))
                .into(),
            Function::Like => is_like(values)?.into(),
            Function::NullIf if first.order(&values[1]).is_eq() => FormulaValue::Null,
            Function::NullIf | Function::Coalesce => first.clone(),
            Function::Max | Function::Min if values.contains(&FormulaValue::Null) => {
                FormulaValue::Null
            }
            // Of equals, `max` gives the first and `min` the last.
            Function::Max => (values.iter().rev().max_by(|a, b| a.order(b)).cloned()).into(),
            Function::Min => (values.iter().rev().min_by(|a, b| a.order(b)).cloned()).into(),
        })
    }
}

fn cast_of(node: &Node) -> Option<Affinity> {
    match node.op {
        Op::Cast(to) => Some(to),
        _ => None,
    }
}

/// Three-valued logic: `decisive` if any operand is, else unknown if any is, else the opposite.
fn settle(decisive: bool, truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for truth in truths {
        match truth {
            Some(truth) if truth == decisive => return Some(decisive),
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

fn compare(comparison: Comparison, left: &Compared, right: &Compared) -> Option<bool> {
    let mut orders = left.iter().zip(right).map(|(left, right)| {
        let has_null = left.0 == FormulaValue::Null || right.0 == FormulaValue::Null;
        (!has_null || comparison == Comparison::Same).then(|| order(left, right))
    });
    let holds = match comparison {
        Comparison::Equal | Comparison::Same => {
            return settle(false, orders.map(|order| order.map(Ordering::is_eq)));
        }
        Comparison::Less => Ordering::is_lt,
        Comparison::AtMost => Ordering::is_le,
        Comparison::AtLeast => Ordering::is_ge,
        Comparison::Greater => Ordering::is_gt,
    };
    let first_difference = orders.find(|order| *order != Some(Ordering::Equal));
    first_difference.unwrap_or(Some(Ordering::Equal)).map(holds)
}

/// Orders two values. A `CAST` on one side coerces the other side to its type.
fn order(
    (left, left_cast): &(FormulaValue, Option<Affinity>),
    (right, right_cast): &(FormulaValue, Option<Affinity>),
) -> Ordering {
    let as_number = |value: &FormulaValue| match value {
        FormulaValue::Text(text) => {
            numerals::whole_text_as_number(text).unwrap_or_else(|| value.clone())
        }
        _ => value.clone(),
    };
    let as_text = |value: &FormulaValue| value.clone().cast(Affinity::Text);
    match (left_cast, right_cast) {
        (None, None) => left.order(right),
        (None | Some(Affinity::Text), None | Some(Affinity::Text)) => {
            as_text(left).order(&as_text(right))
        }
        _ => as_number(left).order(&as_number(right)),
    }
}

fn join(left: &FormulaValue, right: &FormulaValue) -> Result<FormulaValue> {
    let Some((left, right)) = left.as_text().zip(right.as_text()) else {
        return Ok(FormulaValue::Null);
    };
    if left.len() + right.len() > MAX_TEXT_BYTES {
        return Err(Error::failed("a joined text is over 100 MB").hint("join shorter texts"));
    }
    Ok(FormulaValue::Text([left, right].concat().into()))
}

/// `instr`: counts characters from 1, and gives 0 if `part` is not found.
fn position(text: &str, part: &str) -> f64 {
    text.find(part)
        .map_or(0, |at| text[..at].chars().count() + 1) as f64
}

fn is_like(values: &[FormulaValue]) -> Result<Option<bool>> {
    let texts: Option<Vec<_>> = values.iter().map(FormulaValue::as_text).collect();
    let Some(texts) = texts else {
        return Ok(None);
    };
    if texts[0].len() > MAX_PATTERN_BYTES {
        return Err(Error::failed("the pattern of a LIKE is over 50,000 bytes")
            .hint("put the text first, as in me.name LIKE 'a%'"));
    }
    let escape = texts.get(2).map(|escape| escape.chars().exactly_one());
    let escape = escape.transpose().map_err(|_| {
        Error::failed("an ESCAPE must be a single character").hint("write it as in ESCAPE '!'")
    })?;
    Ok(Some(like::matches(&texts[0], &texts[1], escape)))
}
