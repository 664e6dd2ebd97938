//! Name resolution: rewrites a formula as SQL for the parser, with its `let`s expanded.
//!
//! Each name becomes a numbered variable, so an attribute may be called `order` or `index`.
//! Whatever is not on a short list is refused, so there is no way to reach a subquery.

use unicode_normalization::UnicodeNormalization;

use super::tokens::{Token, is_word_char, tokenize, unquote};
use super::tree::{FighterProperty, Input, Whose};
use super::{FormulaKind, Vocabulary};
use crate::error::{Error, Result};
use crate::model::words::fold;
use crate::rng::Key;

const FUNCTIONS: [&str; 15] = [
    "abs", "ceil", "coalesce", "floor", "ifnull", "iif", "instr", "is_a", "length", "like", "max",
    "min", "nullif", "round", "sqrt",
];
/// Unlike `FUNCTIONS`, these are not reserved: a parameter or a table may shadow them.
const MATHEMATICS: [&str; 3] = ["exp", "ln", "pow"];
const THROWS: [&str; 2] = ["chance", "roll"];
const FIGHT_WORDS: [(&str, Input); 3] = [
    ("turn", Input::Turn),
    ("my_health", Input::Health(Whose::Me)),
    ("foe_health", Input::Health(Whose::Foe)),
];

const MAX_CHARS: usize = 10_000;
/// The most bytes of expanded SQL. Each `let` that names another twice doubles a formula.
const MAX_EXPANDED_BYTES: usize = 100_000;

const KEYWORDS: [&str; 22] = [
    "and", "or", "not", "in", "is", "null", "isnull", "notnull", "between", "like", "escape",
    "case", "when", "then", "else", "end", "true", "false", "cast", "as", "distinct", "from",
];
const CAST_TYPES: [&str; 4] = ["integer", "int", "real", "text"];
/// Keeps a table's name apart from the words of SQL.
pub const TABLE_PREFIX: &str = "table_";

/// Whether a parameter, a table or a `let` may have this name.
pub fn can_be_a_name(word: &str) -> bool {
    let mut taken = itertools::chain!(["me", "foe", "super", "incoming"], KEYWORDS, FUNCTIONS);
    let lower_case = word.to_lowercase();
    word.chars().all(is_word_char)
        && word.starts_with(char::is_alphabetic)
        && !taken.any(|taken| taken == lower_case)
}

/// The class or the `let` in which a formula is written.
#[derive(Clone, Copy)]
pub enum FormulaOwner<'a> {
    Class(&'a str),
    /// A `let`, by its position in the vocabulary.
    Let(usize),
}

/// A formula rewritten as SQL, with what its variables and throws stand for.
#[derive(Default)]
pub struct Resolved {
    /// One `SELECT` of one expression, in which `?1` stands for the first input.
    pub sql: String,
    pub inputs: Vec<Input>,
    pub fields: Vec<FighterProperty>,
    /// The call site of each throw. In the SQL, `roll_0` is a `roll` at `sites[0]`.
    pub sites: Vec<Key>,
    pub lets: Vec<usize>,
}

/// What the names in one formula's text are resolved against.
#[derive(Clone, Copy)]
struct NameContext<'a> {
    owner: FormulaOwner<'a>,
    kind: FormulaKind,
    vocabulary: &'a Vocabulary,
}

impl Resolved {
    pub fn new(
        owner: FormulaOwner,
        text: &str,
        kind: FormulaKind,
        vocabulary: &Vocabulary,
    ) -> Result<Self> {
        if let Some(dice) = super::tokens::bare_dice(text) {
            return Err(Error::failed(format!("the dice {dice} are not in quotes"))
                .hint(format!("write roll('{dice}')")));
        }
        let mut resolved = Self {
            sql: "SELECT ".to_owned(),
            ..Self::default()
        };
        let context = NameContext {
            owner,
            kind,
            vocabulary,
        };
        resolved.expand(text, context)?;
        Ok(resolved)
    }

    /// Appends the text as bracketed SQL. A `let` is inlined at each use: its throws keep their keys, and so their values.
    fn expand(&mut self, text: &str, context: NameContext) -> Result<()> {
        if text.chars().count() > MAX_CHARS {
            let cause = "a formula may have at most 10,000 characters";
            return Err(Error::failed(cause).hint("move a chart into a [table]"));
        }
        let vocabulary = context.vocabulary;
        let text: String = text.to_lowercase().nfc().collect();
        let tokens = tokenize(&text)?;
        check_calls(&tokens, vocabulary)?;
        let (mut rest, mut throws) = (&tokens[..], 0..);
        self.sql.push('(');
        while let [token, after @ ..] = rest {
            let (piece, length) = match (*token, after) {
                (Token::Word(owner), [Token::Symbol("."), Token::Word(name), ..]) => {
                    let input = self.owned_word(owner, name, context.kind)?;
                    (self.variable(input), 3)
                }
                (Token::Word("as"), [Token::Word(to), ..]) if CAST_TYPES.contains(to) => {
                    (format!("as {to}"), 2)
                }
                (Token::Word(word), _) if KEYWORDS.contains(&word) => (word.to_owned(), 1),
                (Token::Word(name), [Token::Symbol("("), ..])
                    if THROWS.contains(&name) && vocabulary.table(name).is_none() =>
                {
                    (self.throw(name, throws.next().unwrap_or(0), context)?, 1)
                }
                (Token::Word(name), [Token::Symbol("("), ..]) => (function(name, vocabulary)?, 1),
                (Token::Word(word), _) => match vocabulary.let_called(word) {
                    Some(position) => self
                        .expand_let(position, context)
                        .map(|()| (String::new(), 1))?,
                    None => {
                        let input = self.bare_word(word, context)?;
                        (self.variable(input), 1)
                    }
                },
                // Everything is made real, or 1 / 2 would be 0.
                (Token::Number(digits), _) if !digits.contains(['.', 'e']) => {
                    (format!("{digits}.0"), 1)
                }
                (Token::Symbol("/"), _) => ("* 1.0 /".to_owned(), 1),
                (Token::Number(text) | Token::Text(text) | Token::Symbol(text), _) => {
                    (text.to_owned(), 1)
                }
            };
            self.sql.extend([&piece, " "]);
            rest = &rest[length..];
        }
        self.sql.push(')');
        Ok(())
    }

    fn expand_let(&mut self, position: usize, context: NameContext) -> Result<()> {
        let (name, text) = &context.vocabulary.lets[position];
        if let FormulaOwner::Let(own) = context.owner
            && own <= position
        {
            let cause = match own == position {
                true => "it uses itself".to_owned(),
                false => format!("it uses `{name}`, which comes later"),
            };
            return Err(Error::failed(cause).hint("a `let` may use only those above it"));
        }
        if self.sql.len() > MAX_EXPANDED_BYTES {
            let cause = "with its `let`s written out, the formula is too long";
            return Err(Error::failed(cause).hint("use each `let` fewer times"));
        }
        let owner = FormulaOwner::Let(position);
        let spelt = self.expand(text, NameContext { owner, ..context });
        match context.owner {
            FormulaOwner::Let(_) => spelt,
            FormulaOwner::Class(_) => {
                position_in(&mut self.lets, position);
                spelt.map_err(|error| error.at(format!("in `{name}`")))
            }
        }
    }

    /// Records a throw, and returns its name in the SQL. `place` counts the earlier throws of the same owner.
    fn throw(&mut self, name: &str, place: u64, context: NameContext) -> Result<String> {
        if context.kind == FormulaKind::Condition {
            let cause = format!("`{name}` throws dice, and a condition is settled before any duel");
            let hint = "use dice in `attack`, `defend`, `health` or `initiative`";
            return Err(Error::failed(cause).hint(hint));
        }
        let owner = match context.owner {
            FormulaOwner::Class(class) => format!("class {}", fold(class)),
            FormulaOwner::Let(position) => {
                format!("let {}", fold(&context.vocabulary.lets[position].0))
            }
        };
        self.sites.push(Key::of_text(&owner).with(place));
        Ok(format!("{name}_{}", self.sites.len() - 1))
    }

    fn variable(&mut self, input: Input) -> String {
        format!("?{}", position_in(&mut self.inputs, input) + 1)
    }

    fn field(&mut self, whose: Whose, field: FighterProperty) -> Input {
        Input::Field(whose, position_in(&mut self.fields, field))
    }

    fn owned_word(&mut self, owner: &str, name: &str, kind: FormulaKind) -> Result<Input> {
        let whose = match owner {
            "me" => Whose::Me,
            "foe" if kind != FormulaKind::Condition => Whose::Foe,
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
            "class" if kind != FormulaKind::Condition => FighterProperty::Class,
            _ => FighterProperty::Attribute(name.to_owned()),
        };
        Ok(self.field(whose, field))
    }

    fn bare_word(&mut self, word: &str, context: NameContext) -> Result<Input> {
        let (kind, vocabulary) = (context.kind, context.vocabulary);
        let is_in_let = matches!(context.owner, FormulaOwner::Let(_));
        let of_fight = FIGHT_WORDS.iter().find(|(own, _)| *own == word);
        match (word, kind) {
            ("select" | "values" | "with", _) => Err(no_subquery()),
            ("super", _) if is_in_let => Err(Error::failed(
                "a `let` belongs to no class and has no parent formula, so it has no `super`",
            )
            .hint("write `super` in the class's own formula")),
            ("super", FormulaKind::Condition) => {
                Err(Error::failed("`super` has no meaning in a condition")
                    .hint("leave it out: the `when` of every ancestor holds already"))
            }
            ("super", _) => Ok(Input::Super),
            ("incoming", FormulaKind::Defend) => Ok(Input::Incoming),
            ("incoming", _) if kind != FormulaKind::Condition || is_in_let => {
                Err(Error::failed("`incoming` is the foe's attack").hint("use it in `defend`"))
            }
            _ => match (vocabulary.param(word), of_fight) {
                (Some(slot), _) => Ok(Input::Param(slot)),
                _ if kind == FormulaKind::Condition && !is_in_let => {
                    Ok(self.field(Whose::Me, FighterProperty::Attribute(word.to_owned())))
                }
                (None, Some(_)) if !vocabulary.has_turns => {
                    let cause = format!("only a fight of several turns has `{word}`");
                    Err(Error::failed(cause).hint("add the line verdict = \"attrition\""))
                }
                (None, Some(_)) if matches!(kind, FormulaKind::Health | FormulaKind::Condition) => {
                    let cause = format!("`{word}` is not known before the fight starts");
                    Err(Error::failed(cause).hint("use it in `attack`, `defend` or `initiative`"))
                }
                (None, Some((_, input))) => Ok(*input),
                (None, None) => Err(unknown_word(word, vocabulary)),
            },
        }
    }
}

fn unknown_word(word: &str, vocabulary: &Vocabulary) -> Error {
    let params = vocabulary.params.iter().map(|(name, _)| name.as_str());
    let lets = vocabulary.lets.iter().map(|(name, _)| name.as_str());
    let of_fight = FIGHT_WORDS.iter().map(|(word, _)| *word);
    let of_fight = of_fight.filter(|_| vocabulary.has_turns);
    let known = itertools::chain!(params, lets, ["super", "incoming"], of_fight);
    let hint = format!("an attribute is written `me.{word}` or `foe.{word}`, and text '{word}'");
    Error::failed(format!("`{word}` is not a parameter"))
        .suggest(word, known)
        .hint(hint)
}

pub fn no_subquery() -> Error {
    Error::failed("a formula cannot hold a subquery").hint("use attributes, parameters and tables")
}

/// The position of the item in the list, to which it is added if it is new.
fn position_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    let position = list.iter().position(|known| *known == item);
    position.unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn function(name: &str, vocabulary: &Vocabulary) -> Result<String> {
    if vocabulary.table(name).is_some() {
        return Ok(format!("{TABLE_PREFIX}{name}"));
    }
    if FUNCTIONS.contains(&name) || MATHEMATICS.contains(&name) {
        return Ok(name.to_owned());
    }
    let tables = vocabulary.tables.iter().map(|table| table.name.as_str());
    let known = itertools::chain!(FUNCTIONS, MATHEMATICS, THROWS, tables);
    Err(Error::failed(format!("formulas have no function or table `{name}`")).suggest(name, known))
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
    open_calls.is_empty().then_some(()).ok_or_else(unbalanced)
}
