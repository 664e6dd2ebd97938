//! Gives each word of a formula its meaning, and spells the formula out for the parser.
//!
//! Each name becomes a numbered variable, so an attribute may be called `order` or `index`.
//! Whatever is not on a short list is refused, so there is no way to reach a subquery.

use super::tokens::{Token, is_word_char, unquote};
use super::tree::{Field, Input, Whose};
use super::{Purpose, Vocabulary};
use crate::error::{Error, Result};

const FUNCTIONS: [&str; 15] = [
    "abs", "ceil", "coalesce", "floor", "ifnull", "iif", "instr", "is_a", "length", "like", "max",
    "min", "nullif", "round", "sqrt",
];
const KEYWORDS: [&str; 22] = [
    "and", "or", "not", "in", "is", "null", "isnull", "notnull", "between", "like", "escape",
    "case", "when", "then", "else", "end", "true", "false", "cast", "as", "distinct", "from",
];
const CAST_TYPES: [&str; 4] = ["integer", "int", "real", "text"];
/// Keeps a table's name apart from the words of SQL.
pub const TABLE_PREFIX: &str = "table_";

/// Whether a parameter or a table can go by this word.
pub fn can_be_a_name(word: &str) -> bool {
    let mut taken = ["me", "foe", "super", "incoming"]
        .into_iter()
        .chain(KEYWORDS)
        .chain(FUNCTIONS);
    let lower_case = word.to_lowercase();
    word.chars().all(is_word_char)
        && word.starts_with(char::is_alphabetic)
        && !taken.any(|taken| taken == lower_case)
}

#[derive(Default)]
pub struct Resolved {
    /// One `SELECT` of one expression, in which `?1` stands for the first input.
    pub sql: String,
    pub inputs: Vec<Input>,
    pub fields: Vec<Field>,
}

impl Resolved {
    pub fn new(tokens: &[Token], purpose: Purpose, vocabulary: &Vocabulary) -> Result<Self> {
        check_calls(tokens, vocabulary)?;
        let mut resolved = Self::default();
        let mut pieces = Vec::new();
        let mut rest = tokens;
        while let [token, after @ ..] = rest {
            let (piece, length) = match (*token, after) {
                (Token::Word(owner), [Token::Symbol("."), Token::Word(name), ..]) => {
                    let input = resolved.owned_word(owner, name, purpose)?;
                    (resolved.variable(input), 3)
                }
                (Token::Word("as"), [Token::Word(to), ..]) if CAST_TYPES.contains(to) => {
                    (format!("as {to}"), 2)
                }
                (Token::Word(word), _) if KEYWORDS.contains(&word) => (word.to_owned(), 1),
                (Token::Word(name), [Token::Symbol("("), ..]) => (function(name, vocabulary)?, 1),
                (Token::Word(word), _) => {
                    let input = resolved.bare_word(word, purpose, vocabulary)?;
                    (resolved.variable(input), 1)
                }
                // Everything is made real, or 1 / 2 would be 0.
                (Token::Number(digits), _) if !digits.contains(['.', 'e']) => {
                    (format!("{digits}.0"), 1)
                }
                (Token::Symbol("/"), _) => ("* 1.0 /".to_owned(), 1),
                (Token::Number(text) | Token::Text(text) | Token::Symbol(text), _) => {
                    (text.to_owned(), 1)
                }
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        resolved.sql = format!("SELECT ({})", pieces.join(" "));
        Ok(resolved)
    }

    fn variable(&mut self, input: Input) -> String {
        format!("?{}", position_in(&mut self.inputs, input) + 1)
    }

    fn field(&mut self, whose: Whose, field: Field) -> Input {
        Input::Field(whose, position_in(&mut self.fields, field))
    }

    fn owned_word(&mut self, owner: &str, name: &str, purpose: Purpose) -> Result<Input> {
        let whose = match owner {
            "me" => Whose::Me,
            "foe" if purpose != Purpose::Condition => Whose::Foe,
            "foe" => {
                let cause = "a condition is about one fighter, so it has no `foe`";
                return Err(Error::failed(cause).hint("use `me`"));
            }
            "super" => {
                let cause = "`super` is a number, the parent's result";
                return Err(Error::failed(cause).hint("write it alone"));
            }
            _ => {
                let cause = format!("`{owner}.{name}` belongs to nobody");
                return Err(Error::failed(cause).suggest(owner, ["me", "foe"]));
            }
        };
        let field = match name {
            "class" if purpose != Purpose::Condition => Field::Class,
            _ => Field::Attribute(name.to_owned()),
        };
        Ok(self.field(whose, field))
    }

    fn bare_word(
        &mut self,
        word: &str,
        purpose: Purpose,
        vocabulary: &Vocabulary,
    ) -> Result<Input> {
        match (word, purpose) {
            ("select" | "values" | "with", _) => Err(no_subquery()),
            ("super", Purpose::Condition) => {
                Err(Error::failed("`super` has no meaning in a condition")
                    .hint("leave it out: the `when` of every ancestor holds already"))
            }
            ("super", _) => Ok(Input::Super),
            ("incoming", Purpose::Defend) => Ok(Input::Incoming),
            ("incoming", Purpose::Attack) => {
                Err(Error::failed("`incoming` is the foe's attack").hint("use it in `defend`"))
            }
            _ => match vocabulary.param(word) {
                Some(slot) => Ok(Input::Param(slot)),
                None if purpose == Purpose::Condition => {
                    Ok(self.field(Whose::Me, Field::Attribute(word.to_owned())))
                }
                None => {
                    let params = vocabulary.params.iter().map(|(name, _)| name.as_str());
                    Err(Error::failed(format!("`{word}` is not a parameter"))
                        .suggest(word, params.chain(["super", "incoming"]))
                        .hint(format!(
                            "an attribute is written `me.{word}` or `foe.{word}`, and text '{word}'"
                        )))
                }
            },
        }
    }
}

pub fn no_subquery() -> Error {
    Error::failed("a formula cannot hold a subquery").hint("use attributes, parameters and tables")
}

/// Adds the item to the list if it is new.
fn position_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

fn function(name: &str, vocabulary: &Vocabulary) -> Result<String> {
    if vocabulary.table(name).is_some() {
        return Ok(format!("{TABLE_PREFIX}{name}"));
    }
    if FUNCTIONS.contains(&name) {
        return Ok(name.to_owned());
    }
    let tables = vocabulary.tables.iter().map(|table| table.name.as_str());
    Err(
        Error::failed(format!("formulas have no function or table `{name}`"))
            .suggest(name, FUNCTIONS.into_iter().chain(tables)),
    )
}

/// Checks that brackets balance, and the mistakes in calls that deserve a message of their own.
fn check_calls(tokens: &[Token], vocabulary: &Vocabulary) -> Result<()> {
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
                    vocabulary.check_class(&unquote(quoted))?;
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
