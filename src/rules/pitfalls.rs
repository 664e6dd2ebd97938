//! Formulas that SQLite would run without complaint, and that cannot be what was meant.
//!
//! These checks guard new battles only, so a stricter one never stops a stored battle from resuming.

use itertools::Itertools;

use super::Rules;
use super::formula::{Formula, Input, KEYWORDS, Purpose, Term};
use crate::error::{Error, Result};
use crate::model::words::excerpt;
use crate::model::{Attribute, AttributeType, Fighter, Value, find_attribute};

const ARITHMETIC: [&str; 5] = ["+", "-", "*", "/", "%"];
const ORDERINGS: [&str; 5] = ["<", ">", "<=", ">=", "between"];
const EQUALITIES: [&str; 6] = ["=", "==", "!=", "<>", "is", "in"];
const NUMERIC_FUNCTIONS: [&str; 5] = ["abs", "ceil", "floor", "round", "sqrt"];
/// These give back one of their arguments. The blank stands for plain brackets.
const CHOOSERS: [&str; 7] = ["coalesce", "ifnull", "iif", "max", "min", "nullif", ""];
const CLAUSE_ENDS: [&str; 7] = ["and", "or", ",", "case", "when", "then", "else"];

impl Rules {
    /// Checks every formula, and a `--where`, against a roster that has the attributes they use.
    pub fn check_pitfalls(
        &self,
        attributes: &[Attribute],
        fighters: &[Fighter],
        condition: Option<&str>,
    ) -> Result<()> {
        let check = |formula: &Formula| {
            let reader = Reader {
                terms: &formula.terms,
                attributes,
            };
            reader
                .check_clauses()
                .and_then(|()| reader.check_uses(fighters))?;
            match formula
                .ambiguous_params
                .iter()
                .find(|name| find_attribute(attributes, name).is_ok())
            {
                Some(name) => Err(Error::failed(format!(
                    "`{name}` is both a parameter and an attribute"
                ))
                .hint(format!(
                    "write me.{name} for the attribute, or rename the parameter"
                ))),
                None => Ok(()),
            }
        };
        for (class, purpose, formula) in self.formulas() {
            check(formula).map_err(|error| self.blame(error, class, purpose.key()))?;
        }
        let check_condition = |text| check(&Formula::new(text, Purpose::Condition, &self.file)?);
        condition
            .map_or(Ok(()), check_condition)
            .map_err(|error| error.at("--where"))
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

/// Judges the terms of a formula by their neighbours. What it cannot tell, it lets pass.
struct Reader<'a> {
    terms: &'a [Term],
    attributes: &'a [Attribute],
}

impl Reader<'_> {
    /// `80 < speed < 90` always holds, and `||` joins text.
    fn check_clauses(&self) -> Result<()> {
        /// Stands in a clause for brackets that give true or false.
        const TRUTH: &str = "()";
        // For each open bracket, the comparisons of the clause so far.
        let mut clauses: Vec<Vec<&str>> = vec![Vec::new()];
        for at in 0..self.terms.len() as isize {
            let (word, mut clause) = (self.word(at), clauses.pop().unwrap_or_default());
            match word {
                "(" => clauses.push(std::mem::take(&mut clause)),
                ")" => {
                    let function = self
                        .brackets_around(at, at - 1)
                        .map_or("", |(function, ..)| function);
                    let is_truth = function == "is_a" || function.is_empty() && !clause.is_empty();
                    clause = clauses.pop().unwrap_or_default();
                    clause.extend(is_truth.then_some(TRUTH));
                }
                "||" if !clause.is_empty()
                    || [at - 1, at + 1]
                        .into_iter()
                        .any(|side| self.is_never_text(side)) =>
                {
                    return Err(Error::failed("`||` joins two texts, and does not mean or")
                        .hint("write OR; or, to compare with joined text, put it in brackets"));
                }
                _ if CLAUSE_ENDS.contains(&word) => clause.clear(),
                _ if is_comparison(word) && clause.iter().any(|earlier| *earlier != TRUTH) => {
                    return Err(Error::failed("comparisons cannot be chained")
                        .hint("join them with AND, as in 80 < me.speed AND me.speed < 90"));
                }
                _ if is_comparison(word) || word == "like" => clause.push(word),
                _ => {}
            }
            clauses.push(clause);
        }
        Ok(())
    }

    /// To SQLite, text is 0 in a sum and greater than any number in a comparison.
    fn check_uses(&self, fighters: &[Fighter]) -> Result<()> {
        let places = (0..self.terms.len() as isize)
            .filter_map(|at| Some((self.column(at)?, at)))
            .collect_vec();
        let is_told_apart = |column| {
            places
                .iter()
                .any(|&(own, at)| own == column && self.use_of(at, at) == Some(Use::AgainstText))
        };
        let uses = places
            .iter()
            .map(|&(column, at)| match self.use_of(at, at) {
                Some(used) => (column, used),
                // As in iif(me.rank = 'boss', 10, me.rank), where the formula deals with the text itself.
                None if is_told_apart(column) => (column, Use::Either),
                None => (column, self.use_of_chooser(at, at)),
            });
        for (column, used) in uses.unique() {
            let Attribute { name, holds } = &self.attributes[column];
            match (holds, used) {
                (AttributeType::Text, Use::AsNumber | Use::Unclear) => {
                    check_text(name, column, used, fighters)?
                }
                (AttributeType::Number | AttributeType::Flag, Use::AgainstText) => {
                    return Err(Error::failed(format!(
                        "`{name}` holds numbers, and is compared with text"
                    ))
                    .hint("write a number, TRUE or FALSE without quotes"));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// How the value from `first` to `last` is used, unless it is only handed on.
    fn use_of(&self, first: isize, last: isize) -> Option<Use> {
        let sides = [self.word(first - 1), self.word(last + 1)];
        let is_beside = |words: &[&str]| sides.iter().any(|side| words.contains(side));
        let rival = self.rival(first, -1).or_else(|| self.rival(last, 1));
        let argument_of = self.call_of(first, last);
        let is_truth = is_beside(&["and", "or"])
            || sides[0] == "not"
            || matches!(argument_of, Some(("iif", open, _)) if open == first - 1);
        Some(match (rival, argument_of) {
            _ if is_beside(&["||"]) => Use::Either,
            _ if is_beside(&ARITHMETIC) => Use::AsNumber,
            (Some(rival), _) if self.is_number(rival) => Use::AsNumber,
            (Some(rival), _) if self.term(rival) == Some(&Term::Text) => Use::AgainstText,
            (Some(_), _) if is_beside(&ORDERINGS) => Use::Unclear,
            (Some(_), _) => Use::Either,
            _ if is_beside(&["like", "as", "isnull", "notnull", "case"]) || sides[1] == "not" => {
                Use::Either
            }
            _ if is_truth && self.word(first - 3) != "between" => Use::AsNumber,
            (_, Some((function, ..))) if NUMERIC_FUNCTIONS.contains(&function) => Use::AsNumber,
            (_, Some((function, ..))) if !CHOOSERS.contains(&function) => Use::Either,
            _ => return None,
        })
    }

    /// How the result of the `coalesce`, `iif` or brackets around a value is used.
    fn use_of_chooser(&self, first: isize, last: isize) -> Use {
        let Some((function, open, close)) = self.call_of(first, last) else {
            return Use::Unclear;
        };
        let start = open - isize::from(!function.is_empty());
        match self.use_of(start, close) {
            Some(Use::AgainstText) => Use::Either,
            used => used.unwrap_or_else(|| self.use_of_chooser(start, close)),
        }
    }

    /// The first term of what a value is compared with, on the side that `step` goes to.
    fn rival(&self, from: isize, step: isize) -> Option<isize> {
        let mut onward = (1..)
            .map(|steps| from + steps * step)
            .filter(|&at| self.word(at) != "not");
        onward.next().filter(|&at| is_comparison(self.word(at)))?;
        onward.find(|&at| !["(", "-"].contains(&self.word(at)))
    }

    /// The brackets of which this value is a whole argument.
    fn call_of(&self, first: isize, last: isize) -> Option<(&str, isize, isize)> {
        let is_argument = [first - 1, last + 1]
            .iter()
            .all(|&side| ["(", ",", ")"].contains(&self.word(side)));
        is_argument
            .then(|| self.brackets_around(first, last))
            .flatten()
    }

    /// The function, if any, and the places of the nearest pair of brackets.
    fn brackets_around(&self, first: isize, last: isize) -> Option<(&str, isize, isize)> {
        let is_unmatched = |deeper: &'static str, out: &'static str| {
            let mut depth = 0;
            move |at: &isize| {
                depth += i32::from(self.word(*at) == deeper) - i32::from(self.word(*at) == out);
                depth < 0
            }
        };
        let open = (0..first).rfind(is_unmatched(")", "("))?;
        let close = (last + 1..self.terms.len() as isize).find(is_unmatched("(", ")"))?;
        let is_function = |word: &&str| {
            word.starts_with(char::is_alphabetic)
                && (!KEYWORDS.contains(word) || ["in", "cast"].contains(word))
        };
        Some((
            Some(self.word(open - 1)).filter(is_function).unwrap_or(""),
            open,
            close,
        ))
    }

    fn is_number(&self, at: isize) -> bool {
        matches!(
            self.term(at),
            Some(Term::Number | Term::Input(Input::Param(_) | Input::Super | Input::Incoming))
        ) || ["true", "false"].contains(&self.word(at))
            || self
                .column(at)
                .is_some_and(|column| self.attributes[column].holds != AttributeType::Text)
    }

    /// A number attribute can be part of a joined key, and these cannot.
    fn is_never_text(&self, at: isize) -> bool {
        self.term(at) == Some(&Term::Number)
            || self.word(at) == "is_a"
            || self
                .column(at)
                .is_some_and(|column| self.attributes[column].holds == AttributeType::Flag)
    }

    fn column(&self, at: isize) -> Option<usize> {
        let Term::Input(Input::Attribute(_, name)) = self.term(at)? else {
            return None;
        };
        find_attribute(self.attributes, name).ok()
    }

    fn term(&self, at: isize) -> Option<&Term> {
        self.terms.get(usize::try_from(at).ok()?)
    }

    fn word(&self, at: isize) -> &str {
        self.term(at).map_or("", Term::word)
    }
}

fn is_comparison(word: &str) -> bool {
    ORDERINGS.contains(&word) || EQUALITIES.contains(&word)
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
        .hint(format!(
            "or turn it into a number with a table, iif(...) or CAST(me.{name} AS REAL)"
        ))),
    }
}
