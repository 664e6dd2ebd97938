//! Formulas that SQLite would run without complaint, and that cannot be what was meant.
//!
//! These checks guard new battles only, so a stricter one never stops a stored battle from resuming.

use itertools::Itertools;

use super::Rules;
use super::formula::{Formula, Input, Purpose, Term};
use crate::error::{Error, Result};
use crate::model::words::{excerpt, same_name};
use crate::model::{Attribute, AttributeType, Fighter, Value};

const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];
const ORDERINGS: [&str; 5] = ["<", ">", "<=", ">=", "between"];
const EQUALITIES: [&str; 6] = ["=", "==", "!=", "<>", "is", "like"];
const NUMERIC_FUNCTIONS: [&str; 7] = ["abs", "ceil", "floor", "max", "min", "round", "sqrt"];
const CLAUSE_ENDS: [&str; 7] = ["and", "or", ",", "case", "when", "then", "else"];

impl Rules {
    /// Checks every formula, and a `--where`, against a roster that has the attributes they use.
    pub fn check_pitfalls(
        &self,
        attributes: &[Attribute],
        fighters: &[Fighter],
        condition: Option<&str>,
    ) -> Result<()> {
        let check =
            |formula: &Formula| check_clauses(&formula.terms).and_then(|()| check_names(formula, attributes, fighters));
        for (class, purpose, formula) in self.formulas() {
            check(formula).map_err(|error| self.blame(error, class, purpose.key()))?;
        }
        let check_condition = |text| check(&Formula::new(text, Purpose::Condition, &self.file)?);
        condition.map_or(Ok(()), check_condition).map_err(|error| error.at("--where"))
    }
}

/// `80 < speed < 90` always holds, and `||` joins text.
fn check_clauses(terms: &[Term]) -> Result<()> {
    let not_or = || Error::failed("`||` joins two texts, and does not mean or").hint("write OR");
    // For each open bracket, the operators of the clause so far.
    let mut clauses: Vec<Vec<&str>> = vec![Vec::new()];
    for (at, term) in terms.iter().enumerate() {
        match (term.word(), clauses.last_mut()) {
            ("(", _) => clauses.push(Vec::new()),
            (")", _) => _ = clauses.pop(),
            (word, Some(clause)) if CLAUSE_ENDS.contains(&word) => clause.clear(),
            ("||", Some(clause)) => match (word_at(terms, at, -1), word_at(terms, at, 1)) {
                (")", "(" | "is_a") => return Err(not_or()),
                _ => clause.push("||"),
            },
            (word, Some(clause)) if ORDERINGS.contains(&word) || EQUALITIES.contains(&word) => match clause[..] {
                [first, .., "||"] if first != "||" => return Err(not_or()),
                [.., last] if ORDERINGS.contains(&last) && ORDERINGS.contains(&word) => {
                    return Err(Error::failed("comparisons cannot be chained")
                        .hint("join them with AND, as in 80 < me.speed AND me.speed < 90"));
                }
                _ => clause.push(word),
            },
            _ => {}
        }
    }
    Ok(())
}

/// To SQLite, text is 0 in a sum and greater than any number in a comparison.
fn check_names(formula: &Formula, attributes: &[Attribute], fighters: &[Fighter]) -> Result<()> {
    let position = |name: &str| attributes.iter().position(|attribute| same_name(&attribute.name, name));
    if let Some(name) = formula.ambiguous_params.iter().find(|name| position(name).is_some()) {
        return Err(Error::failed(format!("`{name}` is both a parameter and an attribute"))
            .hint(format!("write me.{name} for the attribute, or rename the parameter")));
    }
    let uses = formula.terms.iter().enumerate().filter_map(|(at, term)| match term {
        Term::Input(Input::Attribute(_, name)) => Some((name, position(name)?, use_at(&formula.terms, at))),
        _ => None,
    });
    for (name, column, used) in uses.unique() {
        match (attributes[column].holds, used) {
            (AttributeType::Text, Use::AsNumber | Use::Unclear) => check_text(name, column, used, fighters)?,
            (AttributeType::Number | AttributeType::Flag, Use::AgainstText) => {
                return Err(Error::failed(format!("`{name}` holds numbers, and is compared with text"))
                    .hint("write a number, TRUE or FALSE without quotes"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Where the use is unclear, only a column that is mostly numbers is suspect.
fn check_text(name: &str, column: usize, used: Use, fighters: &[Fighter]) -> Result<()> {
    let (mut numbers, mut words, mut first_word) = (0, 0, None);
    for fighter in fighters {
        match fighter.values.unpack()?.into_iter().nth(column) {
            Some(Value::Text(text)) if text.parse::<f64>().is_ok() => numbers += 1,
            Some(Value::Text(text)) => {
                words += 1;
                first_word.get_or_insert((fighter, text));
            }
            _ => {}
        }
    }
    match first_word.filter(|_| used == Use::AsNumber || numbers > words) {
        None => Ok(()),
        Some((fighter, text)) => Err(Error::failed(format!(
            "`{name}` is used as a number, but it is text: {} has {}",
            fighter.name,
            excerpt(&text)
        ))
        .hint("make each of its cells a number or blank, and import the roster again")
        .hint(format!("or turn it into a number with a table, iif(...) or CAST(me.{name} AS REAL)"))),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Use {
    AsNumber,
    AgainstText,
    /// Sound for text and numbers alike.
    Either,
    Unclear,
}

/// How the attribute at this place is used, going by its neighbours.
fn use_at(terms: &[Term], at: usize) -> Use {
    let beside =
        |words: &[&str]| [-1, 1].into_iter().filter(|side| words.contains(&word_at(terms, at, *side))).collect_vec();
    let compared = [beside(&ORDERINGS), beside(&EQUALITIES[..5])].concat();
    let rivals = compared.iter().filter_map(|side| terms.get(at.checked_add_signed(2 * side)?)).collect_vec();
    let is_argument = beside(&["(", ",", ")"]).len() == 2;
    let function = enclosing_function(terms, at).filter(|_| is_argument);
    let is_number =
        |term: &&Term| matches!(term, Term::Number | Term::Input(Input::Param(_) | Input::Super | Input::Incoming));
    if !beside(&["||"]).is_empty() {
        Use::Either
    } else if !beside(&ARITHMETIC).is_empty()
        || rivals.iter().any(is_number)
        || function.is_some_and(|name| NUMERIC_FUNCTIONS.contains(&name))
    {
        Use::AsNumber
    } else if rivals.contains(&&Term::Text) {
        Use::AgainstText
    } else if !beside(&EQUALITIES).is_empty()
        || !beside(&["as", "in", "not", "isnull", "notnull", "case"]).is_empty()
        || function.is_some_and(|name| !["coalesce", "ifnull", "iif", "nullif"].contains(&name))
    {
        Use::Either
    } else {
        Use::Unclear
    }
}

fn word_at(terms: &[Term], at: usize, offset: isize) -> &str {
    at.checked_add_signed(offset).and_then(|at| terms.get(at)).map_or("", Term::word)
}

fn enclosing_function(terms: &[Term], at: usize) -> Option<&str> {
    let mut depth = 0;
    let open = terms[..at].iter().rposition(|term| {
        depth += i32::from(term.word() == ")") - i32::from(term.word() == "(");
        depth < 0
    })?;
    Some(word_at(terms, open, -1)).filter(|word| word.starts_with(char::is_alphabetic))
}
