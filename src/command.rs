//! Every command line that is advised to the user is built here, so that it can be run as it is printed.

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::OnceLock;

static DATABASE: OnceLock<String> = OnceLock::new();

/// From now on, advised commands name this database. Without it they would reach another.
pub fn name_the_database(path: &Path) {
    _ = DATABASE.set(path.to_string_lossy().into_owned());
}

/// `words` follow the program's name as they are, so they hold nothing that a user has written.
pub fn command(words: &'static str) -> Command {
    Command {
        words,
        operands: Vec::new(),
        flags: Vec::new(),
        database: DATABASE.get(),
    }
}

pub struct Command {
    words: &'static str,
    operands: Vec<String>,
    /// As a shell takes them.
    flags: Vec<String>,
    database: Option<&'static String>,
}

impl Command {
    pub fn operand(mut self, value: impl Display) -> Self {
        self.operands.push(value.to_string());
        self
    }

    pub fn flag(mut self, name: &'static str, value: impl Display) -> Self {
        self.flags.push(flag(name, value));
        self
    }

    /// A flag that takes no value.
    pub fn switch(mut self, name: &'static str) -> Self {
        self.flags.push(name.to_owned());
        self
    }

    /// For a command that opens none, or is meant for another.
    pub fn without_database(self) -> Self {
        Self {
            database: None,
            ..self
        }
    }
}

impl Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operands = self
            .operands
            .iter()
            .map(|value| format!(" {}", shell_word(value)));
        let operands: String = operands.collect();
        let database = self.database.map(|path| flag("--db", path));
        let flags = self.flags.iter().chain(&database);
        let flags = flags.map(|flag| format!(" {flag}"));
        let (words, flags): (_, String) = (self.words, flags.collect());
        match self.operands.iter().any(|operand| is_dashed(operand)) {
            true => write!(f, "tourney {words}{flags} --{operands}"),
            false => write!(f, "tourney {words}{operands}{flags}"),
        }
    }
}

/// One flag with its value, to be added to a command.
pub fn flag(name: &str, value: impl Display) -> String {
    let value = value.to_string();
    let joint = if is_dashed(&value) { '=' } else { ' ' };
    format!("{name}{joint}{}", shell_word(&value))
}

/// Such a value would be taken for a flag.
fn is_dashed(value: &str) -> bool {
    value.starts_with('-')
}

fn shell_word(word: &str) -> String {
    // shlex would quote `name=Unit`, which is special only as a command's first word.
    if word.contains('=')
        && !word.starts_with('=')
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || "=_+".contains(c))
    {
        return word.to_owned();
    }
    let quoted = shlex::Quoter::new().allow_nul(true).quote(word);
    quoted.map_or_else(|_| word.to_owned(), String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_quoted_and_never_read_as_flags() {
        let plain = command("restore")
            .operand("my copy.db")
            .flag("--roster", "-x");
        assert_eq!(
            plain.to_string(),
            "tourney restore 'my copy.db' --roster=-x"
        );
        let dashed = command("restore").operand("-1.db").flag("--roster", "a;b");
        assert_eq!(
            dashed.to_string(),
            "tourney restore --roster 'a;b' -- -1.db"
        );
    }
}
