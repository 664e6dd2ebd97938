//! Splits a formula into words, numbers, texts and symbols.

use crate::error::{Error, Result};
use crate::model::words::excerpt;

pub const WHAT_A_FORMULA_IS: &str =
    "a formula is one SQLite expression, such as max(0, me.combat - foe.combat)";

/// One lexical unit of a formula, as a slice of its text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
    /// A string literal, with its quotes.
    Text(&'a str),
    Symbol(&'a str),
}

pub fn tokenize(text: &str) -> Result<Vec<Token<'_>>> {
    const SYMBOLS: [&str; 18] = [
        "<=", ">=", "<>", "!=", "==", "||", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", ",",
        ".",
    ];
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let after_point = rest.strip_prefix('.').unwrap_or(rest);
        let starts_number = after_point.starts_with(|c: char| c.is_ascii_digit());
        let (token, length): (fn(_) -> _, _) = if starts_number {
            (Token::Number, number_length(rest))
        } else if is_word_char(first) {
            let end = rest.find(|c| !is_word_char(c));
            (Token::Word, end.unwrap_or(rest.len()))
        } else if first == '\'' {
            (Token::Text, text_length(rest)?)
        } else if rest.starts_with("--") || rest.starts_with("/*") {
            return Err(Error::failed("a formula cannot hold a comment")
                .hint("put it after a # outside the quotes"));
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Token::Symbol, symbol.len())
        } else {
            return Err(stray(first));
        };
        tokens.push(token(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    if tokens.is_empty() {
        let hint = "write an expression, or leave the key out";
        return Err(Error::failed("the formula is empty").hint(hint));
    }
    Ok(tokens)
}

/// The text that a [`Token::Text`] stands for.
pub fn unquote(quoted: &str) -> String {
    quoted[1..quoted.len() - 1].replace("''", "'")
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => at > 0 && bytes[at - 1] == b'e',
        byte => {
            byte.is_ascii_digit()
                || byte == b'.'
                || byte == b'e' && !text[at + 1..].starts_with(char::is_alphabetic)
        }
    };
    (0..bytes.len()).take_while(|&at| continues(at)).count()
}

fn text_length(text: &str) -> Result<usize> {
    let mut end = 0;
    // A doubled quote stands for one, and reads as a second text that touches the first.
    while text[end..].starts_with('\'') {
        end += 2 + text[end + 1..].find('\'').ok_or_else(|| {
            Error::failed(format!("the text {} has no closing quote", excerpt(text)))
                .hint("end it with '")
        })?;
    }
    Ok(end)
}

fn stray(character: char) -> Error {
    let hint = match character {
        '"' | '`' | '[' | '‘' | '’' | '“' | '”' => {
            "write text in 'single quotes', and attributes without quotes"
        }
        '&' | '|' | '!' => "write AND, OR and NOT",
        '?' | ':' => "write a choice as iif(condition, then, otherwise)",
        _ => WHAT_A_FORMULA_IS,
    };
    Error::failed(format!("a formula cannot hold the character {character}")).hint(hint)
}

/// Dice such as `2d6`, if a formula has them outside quotes.
pub fn bare_dice(text: &str) -> Option<String> {
    let is_die = |word: &str| {
        word.strip_prefix(['d', 'D'])
            .is_some_and(|sides| sides.parse::<u32>().is_ok())
    };
    tokenize(text).ok()?.windows(2).find_map(|pair| match pair {
        [Token::Number(count), Token::Word(die)] if is_die(die) => Some(format!("{count}{die}")),
        _ => None,
    })
}
