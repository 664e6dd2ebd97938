//! What rules and scenarios share: TOML text whose errors name their lines, and overrides of single keys.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, Result};
use crate::message::{Action, Message};

pub const MAX_BYTES: u64 = 1 << 20;

/// The text of a rules or scenario file.
#[derive(Clone, Debug)]
pub struct Source {
    /// A path, or the name of a built-in.
    pub origin: String,
    pub text: String,
    /// Whether the text comes from a stored battle, and so must load even if it breaks a limit that was added since.
    pub is_stored: bool,
}

impl Source {
    pub fn new(origin: impl Display, text: impl Into<String>) -> Self {
        Self {
            origin: origin.to_string(),
            text: text.into(),
            is_stored: false,
        }
    }

    pub fn stored(origin: impl Display, text: impl Into<String>) -> Self {
        Self {
            is_stored: true,
            ..Self::new(origin, text)
        }
    }

    /// The built-in with this name, from a list of names and texts.
    pub fn built_in(what: &str, name: &str, all: &[(&str, &str)]) -> Result<Self> {
        let found = all.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let (known, text) = found.ok_or_else(|| {
            Error::failed(format!("`{name}` is not among the built-in {what}"))
                .suggest(name, all.iter().map(|(known, _)| known))
                .hint("a file's name must end in .toml or hold a /")
        })?;
        Ok(Self::new(known, *text))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_like(&[("rules", "heroes"), ("scenario", "broccoli")])
    }

    /// `examples` are built-in files, each with its kind.
    pub fn parse_like<T: DeserializeOwned>(
        &self,
        examples: &[(&'static str, &'static str)],
    ) -> Result<T> {
        toml::from_str(&self.text).map_err(|fault| {
            let show = |&(what, name): &_| message!("`{}`", Action::ShowBuiltIn(what, name));
            let examples = Message::joined(examples.iter().map(show), " or ");
            let examples = message!("see {} for an example", examples);
            let Some(span) = fault.span() else {
                return explain(fault.message(), &examples).at(&self.origin);
            };
            let line = self.line_at(span.start);
            let written = self.text.lines().nth(line - 1);
            let quoted = written.map(|text| text.trim().chars().take(120).collect::<String>());
            let is_of_syntax = |_: &&str| DeTable::parse(&self.text).is_err();
            let error = written.filter(is_of_syntax).and_then(blame_look_alike);
            error
                .unwrap_or_else(|| explain(fault.message(), &examples))
                .at(format!("{}, line {line}", self.origin))
                .details(quoted)
        })
    }

    /// The file and line of a dotted key such as `class.2.attack`, or of the nearest table that holds it.
    pub fn place(&self, key: &str) -> String {
        let Ok(root) = DeTable::parse(&self.text) else {
            return self.origin.clone();
        };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut start) = (&root, None);
        for part in key.split('.') {
            let inner = part
                .parse::<usize>()
                .map_or_else(|_| value.get(part), |index| value.get(index));
            let Some(inner) = inner else { break };
            (value, start) = (inner.get_ref(), Some(inner.span().start));
        }
        start.map_or_else(
            || self.origin.clone(),
            |start| format!("{}, line {}", self.origin, self.line_at(start)),
        )
    }

    fn line_at(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        before.filter(|byte| *byte == b'\n').count() + 1
    }
}

/// Web pages and word processors put in characters that only look like those of TOML.
fn blame_look_alike(line: &str) -> Option<Error> {
    // What stands in proper quotes or in a comment may be anything.
    let bare = line.split('"').step_by(2);
    let bare = bare.flat_map(|part| part.split('\'').step_by(2));
    let mut marks = bare.flat_map(str::chars).take_while(|mark| *mark != '#');
    let (what, plain) = marks.find_map(|mark| match mark {
        '\u{a0}' | '\u{202f}' => Some(("a no-break space", "a plain space")),
        '\u{200b}' | '\u{feff}' => Some(("an invisible character", "nothing")),
        '“' | '”' | '„' | '‘' | '’' => Some(("a curly quote", "\"")),
        '−' | '–' | '—' => Some(("a long dash", "-")),
        _ if mark.is_whitespace() && !mark.is_ascii() => Some(("a wide space", "a plain space")),
        _ => None,
    })?;
    let error = Error::failed(format!("this line holds {what}, which TOML does not take"));
    Some(error.hint(format!("type the line again, with {plain} in its place")))
}

/// Rewords serde's messages, which quote the unknown word first and the known ones after it.
fn explain(message: &str, general_hint: impl Into<Message>) -> Error {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(word) if message.starts_with("unknown field") => {
            Error::failed(format!("unknown key `{word}`")).suggest(word, quoted)
        }
        Some(word) if message.starts_with("unknown variant") => {
            Error::failed(format!("unknown value `{word}`")).suggest(word, quoted)
        }
        Some(word) if message.starts_with("missing field") => {
            Error::failed(format!("the key `{word}` is missing"))
                .hint(format!("add a line `{word} = ...`"))
        }
        _ => {
            let wants_text = "expected a text or a formula in \"quotes\"";
            let message = message
                .trim()
                .replace("f64", "a number")
                .replace("i64", "a whole number")
                .replace("a sequence", "a list in [ ]")
                .replace("expected a string", wants_text);
            Error::failed(message).hint(general_hint)
        }
    }
}

pub fn to_toml(definition: &impl Serialize) -> Result<String> {
    toml::to_string(definition).map_err(Error::failed)
}

/// A `KEY=VALUE` pair from the user, such as a change to one key of a definition.
#[derive(Clone, Debug, PartialEq, Serialize, serde::Deserialize)]
pub struct Override {
    pub key: String,
    pub value: String,
}

impl Override {
    /// The value as a text, with the quotes of TOML taken off.
    pub fn text(&self) -> String {
        match self.value.parse() {
            Ok(toml::Value::String(text)) => text,
            _ => self.value.clone(),
        }
    }

    /// The value, read as TOML or else as plain text.
    pub fn toml(&self) -> toml::Value {
        let value = &self.value;
        let read = value
            .parse()
            .or_else(|_| value.parse().map(toml::Value::Float));
        read.unwrap_or_else(|_| toml::Value::String(value.clone()))
    }

    /// `target` with `field` set to this value.
    pub fn apply<T: Serialize + DeserializeOwned>(&self, target: &T, field: &str) -> Result<T> {
        let mut table = toml::Table::try_from(target).map_err(Error::failed)?;
        table.insert(field.to_owned(), self.toml());
        // By way of text, since reading from a table would compile a second deserialiser of every type.
        toml::from_str(&table.to_string())
            .map_err(|fault| explain(fault.message(), "give a value of that kind").at(self))
    }
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            Some((key, value)) if !key.trim().is_empty() => Ok(Self {
                key: key.trim().to_owned(),
                value: value.trim().to_owned(),
            }),
            _ => Err("write a name, then `=`, then a value".into()),
        }
    }
}

impl Display for Override {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value)
    }
}
