//! Turns a formula into SQL that can be nothing but one pure expression.
//!
//! SQLite does the parsing. This pass only looks at words: each name becomes a bound parameter,
//! and whatever is not on a short list is refused, so there is no way to reach a subquery.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::file::RulesFile;
use super::tokens::{Token, tokenize};
use crate::error::{Error, Result};

const MAX_CHARS: usize = 10_000;
pub const FUNCTIONS: [&str; 15] = [
    "abs", "ceil", "coalesce", "floor", "ifnull", "iif", "instr", "is_a", "length", "like", "max",
    "min", "nullif", "round", "sqrt",
];
pub const KEYWORDS: [&str; 22] = [
    "and", "or", "not", "in", "is", "null", "isnull", "notnull", "between", "like", "escape",
    "case", "when", "then", "else", "end", "true", "false", "cast", "as", "distinct", "from",
];
const CAST_TYPES: [&str; 4] = ["integer", "int", "real", "text"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A class's `when`, or `--where`.
    Condition,
    Attack,
    Defend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Me,
    Foe,
}

/// What a parameter stands for. `C` names an attribute, or later its column.
#[derive(Clone, Debug, PartialEq)]
pub enum Input<C = String> {
    Attribute(Whose, C),
    /// The class that the rules gave.
    Class(Whose),
    Param(f64),
    Super,
    Incoming,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub sql: String,
    /// Input `i` is bound to `?i+1`.
    pub inputs: Vec<Input>,
    pub terms: Vec<Term>,
    /// Parameters in a condition, where the same bare word could be meant as an attribute.
    pub ambiguous_params: Vec<String>,
}

/// One piece of a formula, with its names resolved.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Input(Input),
    Number,
    Text,
    /// A keyword, a function or a symbol.
    Word(String),
}

impl Term {
    pub fn word(&self) -> &str {
        if let Self::Word(word) = self {
            word
        } else {
            ""
        }
    }
}

impl Formula {
    pub fn new(text: &str, purpose: Purpose, rules: &RulesFile) -> Result<Self> {
        if text.chars().count() > MAX_CHARS {
            return Err(
                Error::failed("a formula may have at most 10,000 characters")
                    .hint("move a chart into a [table]"),
            );
        }
        let text: String = text.to_lowercase().nfc().collect();
        let tokens = tokenize(&text)?;
        check_calls(&tokens, rules)?;
        let params = rules
            .params
            .iter()
            .map(|(name, value)| (name.to_lowercase(), *value))
            .collect();
        let (inputs, terms, ambiguous_params) = Default::default();
        let mut formula = Self {
            sql: "SELECT (".to_owned(),
            inputs,
            terms,
            ambiguous_params,
        };
        let mut rest = &tokens[..];
        while let Some(&token) = rest.first() {
            let mut length = 1;
            match (token, &rest[1..]) {
                (Token::Word(owner), [Token::Symbol("."), Token::Word(name), ..]) => {
                    formula.push_input(attribute(owner, name, purpose)?);
                    length = 3;
                }
                (Token::Word("as"), [Token::Word(to), ..]) if CAST_TYPES.contains(to) => {
                    formula.push(Term::Word("as".into()), &format!("as {to}"));
                    length = 2;
                }
                (Token::Word(word), _) if KEYWORDS.contains(&word) => {
                    formula.push(Term::Word(word.into()), word)
                }
                (Token::Word(name), [Token::Symbol("("), ..]) => {
                    formula.push(Term::Word(name.into()), &function(name, rules)?)
                }
                (Token::Word(word), _) => {
                    formula.push_input(bare_word(word, purpose, &params)?);
                    if purpose == Purpose::Condition && params.contains_key(word) {
                        formula.ambiguous_params.push(word.to_owned());
                    }
                }
                // Everything is made REAL, or 1 / 2 would be 0.
                (Token::Number(digits), _) if !digits.contains(['.', 'e']) => {
                    formula.push(Term::Number, &format!("{digits}.0"))
                }
                (Token::Symbol("/"), _) => formula.push(Term::Word("/".into()), "* 1.0 /"),
                (Token::Number(digits), _) => formula.push(Term::Number, digits),
                (Token::Text(text), _) => formula.push(Term::Text, text),
                (Token::Symbol(symbol), _) => formula.push(Term::Word(symbol.into()), symbol),
            }
            rest = &rest[length..];
        }
        formula.sql.push(')');
        Ok(formula)
    }

    pub fn uses_super(&self) -> bool {
        self.inputs.contains(&Input::Super)
    }

    pub fn attributes(&self) -> impl Iterator<Item = &str> {
        self.inputs.iter().filter_map(|input| match input {
            Input::Attribute(_, name) => Some(name.as_str()),
            _ => None,
        })
    }

    fn push(&mut self, term: Term, sql: &str) {
        self.terms.push(term);
        self.sql.extend([sql, " "]);
    }

    fn push_input(&mut self, input: Input) {
        let index = self
            .inputs
            .iter()
            .position(|known| *known == input)
            .unwrap_or_else(|| {
                self.inputs.push(input.clone());
                self.inputs.len() - 1
            });
        self.push(Term::Input(input), &format!("?{}", index + 1));
    }
}

/// The name under which a table is registered, apart from SQLite's own functions.
pub fn table_function(name: &str) -> String {
    format!("table_{}", name.to_lowercase())
}

fn function(name: &str, rules: &RulesFile) -> Result<String> {
    if rules.table.keys().any(|table| table.to_lowercase() == name) {
        Ok(table_function(name))
    } else if FUNCTIONS.contains(&name) {
        Ok(name.to_owned())
    } else {
        Err(
            Error::failed(format!("formulas have no function or table `{name}`")).suggest(
                name,
                FUNCTIONS
                    .into_iter()
                    .chain(rules.table.keys().map(String::as_str)),
            ),
        )
    }
}

fn attribute(owner: &str, name: &str, purpose: Purpose) -> Result<Input> {
    let whose = match owner {
        "me" => Whose::Me,
        "foe" if purpose != Purpose::Condition => Whose::Foe,
        "foe" => {
            return Err(
                Error::failed("a condition is about one fighter, so it has no `foe`")
                    .hint("use `me`"),
            );
        }
        "super" => {
            return Err(
                Error::failed("`super` is a number, the parent's result").hint("write it alone")
            );
        }
        _ => {
            return Err(Error::failed(format!("`{owner}.{name}` belongs to nobody"))
                .suggest(owner, ["me", "foe"]));
        }
    };
    Ok(match name {
        "class" if purpose != Purpose::Condition => Input::Class(whose),
        _ => Input::Attribute(whose, name.to_owned()),
    })
}

fn bare_word(word: &str, purpose: Purpose, params: &BTreeMap<String, f64>) -> Result<Input> {
    match (word, purpose) {
        ("select" | "values" | "with", _) => Err(Error::failed("a formula cannot hold a subquery")
            .hint("use attributes, parameters and tables")),
        ("super", Purpose::Condition) => {
            Err(Error::failed("`super` has no meaning in a condition")
                .hint("leave it out: the `when` of every ancestor holds already"))
        }
        ("super", _) => Ok(Input::Super),
        ("incoming", Purpose::Defend) => Ok(Input::Incoming),
        ("incoming", Purpose::Attack) => {
            Err(Error::failed("`incoming` is the foe's attack").hint("use it in `defend`"))
        }
        _ => match params.get(word) {
            Some(value) => Ok(Input::Param(*value)),
            None if purpose == Purpose::Condition => {
                Ok(Input::Attribute(Whose::Me, word.to_owned()))
            }
            None => Err(Error::failed(format!("`{word}` is not a parameter"))
                .suggest(
                    word,
                    params
                        .keys()
                        .map(String::as_str)
                        .chain(["super", "incoming"]),
                )
                .hint(format!(
                    "an attribute is written `me.{word}` or `foe.{word}`, and text '{word}'"
                ))),
        },
    }
}

/// Checks that brackets balance, and the mistakes in calls that SQLite would let pass.
fn check_calls(tokens: &[Token], rules: &RulesFile) -> Result<()> {
    let unbalanced = || Error::failed("the brackets do not match").hint("give each ( its )");
    let mut open_calls: Vec<(Option<Token>, usize)> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let before = at.checked_sub(1).map(|before| tokens[before]);
        match token {
            Token::Symbol("(") => open_calls.push((before, 1)),
            Token::Symbol(",") => match open_calls.last_mut() {
                Some((_, arguments)) => *arguments += 1,
                None => {
                    return Err(Error::failed("a comma stands outside any brackets")
                        .hint("write decimals as 1.5"));
                }
            },
            Token::Symbol(")") => match (open_calls.pop().ok_or_else(unbalanced)?, before) {
                ((Some(Token::Word(name @ ("max" | "min"))), 1), _) => {
                    return Err(Error::failed(format!("`{name}` needs two or more values"))
                        .hint(format!("write it as in {name}(0, me.speed)")));
                }
                ((Some(Token::Word("is_a")), 2), Some(Token::Text(quoted)))
                    if tokens[at - 2] == Token::Symbol(",") =>
                {
                    super::find_class(
                        &rules.class,
                        &quoted[1..quoted.len() - 1].replace("''", "'"),
                    )?;
                }
                _ => {}
            },
            _ => {}
        }
    }
    if open_calls.is_empty() {
        Ok(())
    } else {
        Err(unbalanced())
    }
}
