//! Lints: finds formulas that are valid but almost surely mistaken, such as text used as a number.
//!
//! These checks guard new battles only, so a stricter one never stops a stored battle from resuming.

use itertools::Itertools;

use super::dice::ThrowKind;
use super::tree::{Affinity, Comparison, FighterProperty, Function, Input, Node, Op};
use super::{Formula, FormulaKind, FormulaValue, Vocabulary, numerals};
use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::model::words::excerpt;
use crate::model::{self, Attribute, AttributeType, Fighter, find_attribute};

/// Lints a formula by the types of its subexpressions. Attributes that the roster lacks are skipped.
pub struct Linter<'a> {
    pub formula: &'a Formula,
    pub vocabulary: &'a Vocabulary,
    pub attributes: &'a [Attribute],
    pub fighters: &'a [Fighter],
}

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq)]
enum ValueOrigin<'a> {
    /// An attribute, by its position in the roster.
    Attribute(usize, AttributeType),
    Name,
    Class,
    Quoted(&'a str),
    Joined,
    Real,
    /// A boolean, or the result of a `CAST` to an integer.
    Integer,
    /// NULL, or what cannot be known.
    Any,
}

impl ValueOrigin<'_> {
    fn is_number(self) -> bool {
        use AttributeType::{Flag, Number};
        matches!(
            self,
            Self::Real | Self::Integer | Self::Attribute(_, Number | Flag)
        )
    }
}

/// A way of using a value as a number, which decides what text is a mistake there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum NumericUse {
    /// In arithmetic or logic. Text counts as the number that it starts with, so numerals do no harm.
    Coerced,
    /// Where only a true number will do. Text compares greater than any number, whatever its digits.
    Strict,
    /// In an ordering. That is sound for words, but not for a numeric column that one stray word has made text.
    Ordered,
}

impl<'a> Linter<'a> {
    /// Fails on a certain mistake, and returns warnings for likely ones.
    pub fn inspect(&self) -> Result<Vec<Error>> {
        self.nodes().try_for_each(|node| self.check_join(node))?;
        self.nodes().try_for_each(check_chain)?;
        self.check_uses()?;
        self.check_params()?;
        self.check_joined_numbers()?;
        self.check_cut_fractions()?;
        let warnings = self.unknown_classes();
        let distinct = warnings.unique_by(|warning| warning.cause.clone());
        Ok(distinct.collect())
    }

    fn nodes(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.formula.tree.descendants()
    }

    fn sources(&self, node: &'a Node) -> Vec<ValueOrigin<'a>> {
        let source = |node: &'a Node| match &node.op {
            Op::Constant(FormulaValue::Null) => ValueOrigin::Any,
            Op::Constant(FormulaValue::Text(text)) => ValueOrigin::Quoted(text),
            Op::Input(Input::Field(_, field)) => match &self.formula.fields[*field] {
                FighterProperty::Class => ValueOrigin::Class,
                FighterProperty::Attribute(name) if name == "name" => ValueOrigin::Name,
                FighterProperty::Attribute(name) => find_attribute(self.attributes, name)
                    .map_or(ValueOrigin::Any, |at| {
                        ValueOrigin::Attribute(at, self.attributes[at].holds)
                    }),
            },
            Op::Join => ValueOrigin::Joined,
            Op::Cast(Affinity::Text | Affinity::Numeric) => ValueOrigin::Any,
            Op::Cast(Affinity::Integer) => ValueOrigin::Integer,
            _ if is_truth(node) => ValueOrigin::Integer,
            _ => ValueOrigin::Real,
        };
        node.sources().into_iter().map(source).collect()
    }

    /// Catches `||` meant as OR. It binds tighter than any comparison, and so captures their operands.
    fn check_join(&self, node: &'a Node) -> Result<()> {
        let is_never_text = |side: &'a Node| {
            use ValueOrigin::Attribute;
            is_truth(side)
                || matches!(side.op, Op::Constant(FormulaValue::Real(_)))
                || matches!(self.sources(side)[..], [Attribute(_, AttributeType::Flag)])
        };
        let is_bare_join = |side: &Node| side.op == Op::Join && !side.is_bracketed;
        let is_meant_as_or = match node.op {
            Op::Join => node.args.iter().any(is_never_text),
            Op::Compare(_) | Op::Between => node.args[1..].iter().any(is_bare_join),
            Op::Call(Function::Like) => is_bare_join(&node.args[0]),
            _ => false,
        };
        if is_meant_as_or {
            return Err(Error::failed("`||` joins two texts, and does not mean or")
                .hint("write OR; or, to compare with joined text, put it in brackets"));
        }
        Ok(())
    }

    /// Each comparison in the formula, with each pair of its operands, in both orders.
    fn comparisons(&self) -> impl Iterator<Item = (&'a Node, &'a Node, &'a Node)> + use<'a> {
        self.nodes().flat_map(|node| {
            use Function::{Max, Min, NullIf};
            let is_choice = matches!(node.op, Op::Call(Max | Min | NullIf));
            let compared = (1..node.args.len()).filter(move |&at| is_choice || node.compares(at));
            let pairs =
                compared.flat_map(|at| node.args[0].members().iter().zip(node.args[at].members()));
            pairs.flat_map(move |(left, right)| [(node, left, right), (node, right, left)])
        })
    }

    fn check_uses(&self) -> Result<()> {
        let mut uses = Vec::new();
        // Values that the formula itself tests against text, as in iif(me.rank = 'boss', 10, me.rank).
        let mut tested_as_text = Vec::new();
        for (comparison, own, other) in self.comparisons() {
            let (sources, others) = (self.sources(own), self.sources(other));
            let has_cast = matches!(own.op, Op::Cast(_)) || matches!(other.op, Op::Cast(_));
            if has_cast && comparison.compares(0) {
                continue;
            }
            if let [ValueOrigin::Quoted(text)] = others[..] {
                self.check_against_text(&sources, text)?;
                tested_as_text.extend(sources);
            } else if others.iter().all(|other| other.is_number()) {
                uses.extend(sources.iter().map(|&source| (source, NumericUse::Strict)));
            } else if is_ordering(comparison) {
                uses.extend(sources.iter().map(|&source| (source, NumericUse::Ordered)));
            }
        }
        for node in self.nodes() {
            for (arg, used) in numeric_arguments(node) {
                let is_choice = !arg.args.is_empty();
                let is_dealt_with = |source: &ValueOrigin| {
                    is_choice && used == NumericUse::Coerced && tested_as_text.contains(source)
                };
                let mut sources = self.sources(arg);
                sources.retain(|source| !is_dealt_with(source));
                uses.extend(sources.into_iter().map(|source| (source, used)));
            }
        }
        let results = self.sources(&self.formula.tree).into_iter();
        let results = results.filter(|source| !tested_as_text.contains(source));
        let used = match self.formula.kind {
            FormulaKind::Condition => NumericUse::Ordered,
            _ => NumericUse::Strict,
        };
        uses.extend(results.map(|source| (source, used)));
        // Each column is scanned once for each kind of use, however often it is named.
        let mut read = Vec::new();
        uses.into_iter()
            .try_for_each(|(source, used)| match source {
                ValueOrigin::Attribute(at, AttributeType::Text) if !read.contains(&(at, used)) => {
                    read.push((at, used));
                    self.check_column(at, used)
                }
                _ => check_other_text(source, used),
            })
    }

    fn check_against_text(&self, sources: &[ValueOrigin], text: &str) -> Result<()> {
        let cause = match sources {
            _ if !sources.iter().all(|source| source.is_number()) => return Ok(()),
            [ValueOrigin::Attribute(at, _), ..] => {
                let name = &self.attributes[*at].name;
                format!("`{name}` holds numbers, and is compared with text")
            }
            _ => format!("a number is compared with the text {}", excerpt(text)),
        };
        Err(Error::failed(cause).hint("write a number, TRUE or FALSE without quotes"))
    }

    /// Each text in this column, with its fighter.
    fn texts(&self, column: usize) -> Result<Vec<(&'a Fighter, String)>> {
        let mut texts = Vec::new();
        for fighter in self.fighters {
            if let Some(model::Value::Text(text)) = fighter.values.unpack()?.into_iter().nth(column)
            {
                texts.push((fighter, text));
            }
        }
        Ok(texts)
    }

    fn check_column(&self, column: usize, used: NumericUse) -> Result<()> {
        let texts = self.texts(column)?.into_iter();
        let (numerals, words): (Vec<_>, Vec<_>) =
            texts.partition(|(_, text)| numerals::whole_text_as_number(text).is_some());
        let witness = match used {
            NumericUse::Coerced => words.first(),
            NumericUse::Strict => words.first().or(numerals.first()),
            NumericUse::Ordered => words.first().filter(|_| numerals.len() > words.len()),
        };
        let Some((fighter, text)) = witness else {
            return Ok(());
        };
        let name = &self.attributes[column].name;
        let error = Error::failed(format!(
            "`{name}` is used as a number, but it is text: {} has {}",
            fighter.name,
            excerpt(text)
        ));
        let is_importable = |text: &str| is_fraction(text) || text.ends_with('%');
        if words.iter().all(|(_, text)| is_importable(text)) {
            return Err(error.hint(import_as_numbers(name)));
        }
        Err(error
            .hint("make each of its cells a number or blank, and import the roster again")
            .hint("or turn it into a number with a table or iif(...)"))
    }

    /// `CAST` stops at the slash of a fraction. A formula that quotes a slash is taken to handle fractions itself.
    fn check_cut_fractions(&self) -> Result<()> {
        let has_slash = |node: &Node| matches!(&node.op, Op::Constant(FormulaValue::Text(text)) if text.contains('/'));
        if self.nodes().any(has_slash) {
            return Ok(());
        }
        let is_to_number = |node: &&Node| matches!(node.op, Op::Cast(to) if to != Affinity::Text);
        let casts = self.nodes().filter(is_to_number);
        let sources = casts.flat_map(|cast| self.sources(&cast.args[0]));
        let columns = sources.filter_map(|source| match source {
            ValueOrigin::Attribute(at, AttributeType::Text) => Some(at),
            _ => None,
        });
        for column in columns.unique() {
            let name = &self.attributes[column].name;
            let texts = self.texts(column)?;
            if let Some((_, text)) = texts.iter().find(|(_, text)| is_fraction(text)) {
                let text = excerpt(text);
                let cause = format!("CAST reads {text} in `{name}` only up to its slash");
                return Err(Error::failed(cause).hint(import_as_numbers(name)));
            }
        }
        Ok(())
    }

    /// Refuses an ambiguous bare word: in a condition it may be a parameter, a `let` or an attribute.
    fn check_params(&self) -> Result<()> {
        if self.formula.kind != FormulaKind::Condition {
            return Ok(());
        }
        let params = self.formula.tree.inputs().filter_map(|input| match input {
            Input::Param(slot) => Some((&self.vocabulary.params[slot].0, "parameter")),
            _ => None,
        });
        let lets = self.formula.lets.iter();
        for (name, what) in params.chain(lets.map(|at| (&self.vocabulary.lets[*at].0, "`let`"))) {
            if find_attribute(self.attributes, name).is_ok() {
                let cause = format!("`{name}` is both a {what} and an attribute");
                let hint = format!("write me.{name} for the attribute, or rename the {what}");
                return Err(Error::failed(cause).hint(hint));
            }
        }
        Ok(())
    }

    fn unknown_classes(&self) -> impl Iterator<Item = Error> {
        self.comparisons().filter_map(|(comparison, own, other)| {
            match (&self.sources(own)[..], &self.sources(other)[..]) {
                ([ValueOrigin::Class], [ValueOrigin::Quoted(name)]) if !is_ordering(comparison) => {
                    self.vocabulary.check_class(name).err()
                }
                _ => None,
            }
        })
    }

    fn check_joined_numbers(&self) -> Result<()> {
        let joins = self.nodes().filter(|node| node.op == Op::Join);
        let sides = joins.flat_map(|join| &join.args);
        for source in sides.flat_map(|side| self.sources(side)) {
            let number = match source {
                ValueOrigin::Attribute(at, AttributeType::Number) => {
                    format!("me.{}", self.attributes[at].name)
                }
                ValueOrigin::Real => "...".to_owned(),
                _ => continue,
            };
            let cause = "`||` writes a number with its decimals, so 'tier' || 3 is `tier3.0`";
            let hint =
                format!("for `tier3`, join CAST({number} AS INTEGER); AS TEXT keeps the decimals");
            return Err(Error::failed(cause).hint(hint));
        }
        Ok(())
    }
}

fn is_fraction(text: &str) -> bool {
    let parts = text.split_once('/');
    parts.is_some_and(|(over, under)| over.parse::<i64>().is_ok() && under.parse::<u64>().is_ok())
}

fn import_as_numbers(attribute: &str) -> Message {
    message!(
        "import the roster again with {} {attribute}=number, which also reads 1/8 and 80%",
        Setting::Type
    )
}

fn is_truth(node: &Node) -> bool {
    match node.op {
        Op::And | Op::Or | Op::Not | Op::Is(_) | Op::Call(Function::IsA) => true,
        Op::Constant(FormulaValue::Integer(_)) => true,
        _ => is_comparison(node),
    }
}

fn is_comparison(node: &Node) -> bool {
    match node.op {
        Op::Compare(_) | Op::Between | Op::In | Op::Call(Function::Like) => true,
        Op::Not => is_bare_comparison(&node.args[0]),
        _ => false,
    }
}

fn is_bare_comparison(node: &Node) -> bool {
    !node.is_bracketed && is_comparison(node)
}

fn is_ordering(node: &Node) -> bool {
    match node.op {
        Op::Compare(comparison) => !matches!(comparison, Comparison::Equal | Comparison::Same),
        Op::Between | Op::Call(Function::Max | Function::Min) => true,
        _ => false,
    }
}

/// Refuses chained comparisons, since `80 < speed < 90` always holds.
fn check_chain(node: &Node) -> Result<()> {
    let sides = match node.op {
        Op::Compare(_) if node.args[1].op == Op::Constant(FormulaValue::Null) => &[],
        Op::Compare(_) | Op::Between => &node.args[..],
        Op::In => &node.args[..1],
        _ => &[],
    };
    if sides.iter().any(is_bare_comparison) {
        return Err(Error::failed("comparisons cannot be chained")
            .hint("join them with AND, as in 80 < me.speed AND me.speed < 90"));
    }
    Ok(())
}

/// The arguments that a node uses as numbers or booleans.
fn numeric_arguments(node: &Node) -> impl Iterator<Item = (&Node, NumericUse)> {
    node.args.iter().enumerate().filter_map(|(at, arg)| {
        let used = match node.op {
            Op::Arithmetic(_) | Op::And | Op::Or | Op::Not | Op::Is(_) => NumericUse::Coerced,
            Op::Case if !node.may_return(at) => NumericUse::Coerced,
            Op::Call(Function::Abs | Function::Round) => NumericUse::Coerced,
            Op::Call(Function::Ceil | Function::Floor | Function::Sqrt) => NumericUse::Strict,
            Op::Call(Function::Exp | Function::Ln | Function::Pow) => NumericUse::Strict,
            Op::Throw(throw) if throw.kind != ThrowKind::Written => NumericUse::Strict,
            _ => return None,
        };
        Some((arg, used))
    })
}

/// Refuses text used as a number, where the text does not come from an attribute.
fn check_other_text(source: ValueOrigin, used: NumericUse) -> Result<()> {
    let is_numeral = |text| numerals::whole_text_as_number(text).is_some();
    let what = match (source, used) {
        (_, NumericUse::Ordered) => return Ok(()),
        (ValueOrigin::Quoted(text), NumericUse::Coerced) if is_numeral(text) => return Ok(()),
        (ValueOrigin::Quoted(text), _) => format!("{}, in quotes,", excerpt(text)),
        (ValueOrigin::Name, _) => "`name`".to_owned(),
        (ValueOrigin::Class, _) => "`class`".to_owned(),
        (ValueOrigin::Joined, _) => "what `||` gives".to_owned(),
        _ => return Ok(()),
    };
    let cause = format!("{what} is used as a number, but it is text");
    Err(Error::failed(cause).hint("turn it into a number with a table or iif(...)"))
}
