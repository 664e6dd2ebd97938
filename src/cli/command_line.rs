//! Every command line that is advised to the user is built here, so that it can be run as it is printed.

use std::fmt::{self, Display};

use heck::ToKebabCase;

use crate::message::{Action, Setting};

/// A command line to advise, with users' text quoted for a shell.
pub struct Command {
    words: &'static str,
    operands: Vec<String>,
    /// As a shell takes them.
    flags: Vec<String>,
    database: Option<String>,
}

impl Command {
    /// `words` follow the program's name as they are, so they hold nothing that a user has written.
    pub fn new(words: &'static str, database: Option<String>) -> Self {
        Self {
            words,
            operands: Vec::new(),
            flags: Vec::new(),
            database,
        }
    }

    /// The command that does an action.
    pub fn of(action: &Action, database: Option<String>) -> Self {
        let command = |words| Self::new(words, database.clone());
        match action {
            Action::Start => command("battle"),
            Action::StartKind(kind) => command("battle").operand(kind),
            Action::StartManual => command("battle knockout --manual"),
            Action::StartWithLuck => command("battle royale --rules arena"),
            Action::Resume(id) => command("battle --resume").operand(id),
            Action::Report(id) => command("report").operand(id),
            Action::Undo(id) => command("result").operand(id).switch("--undo"),
            Action::Withdraw(id, name) => command("result").operand(id).flag("--withdraw", name),
            Action::Forfeit(id, name) => command("result").operand(id).flag("--forfeit", name),
            Action::Amend(id) => command("amend").operand(id),
            Action::Rate(id) => command("ratings").flag("--battle", id),
            Action::RateFighter {
                fighter,
                by_simulated,
            } => {
                let report = command("report fighter --section rating").operand(fighter);
                match by_simulated {
                    true => report.switch("--simulated"),
                    false => report,
                }
            }
            Action::ImportRoster => command("import FILE"),
            Action::UpdateRoster { roster, file } => {
                command("import").operand(file).flag("--roster", roster)
            }
            Action::ImportResults(None) => command("import FILE --as results"),
            Action::ImportResults(Some(roster)) => {
                command("import FILE --as results").flag("--roster", roster)
            }
            Action::ReplaceResults(name) => {
                command("import FILE --as results --replace").flag("--name", name)
            }
            Action::Sweep => command("sweep"),
            Action::ResumeSweep(id) => command("sweep --resume").operand(id),
            Action::Delete => command("delete WHAT WHICH"),
            Action::DeleteBattle(id) => command("delete battle").operand(id),
            Action::DeleteExperiment(id) => command("delete experiment").operand(id),
            Action::List(what) => command("list").operand(what),
            Action::ShowBuiltIn(what, name) => Self::new("show", None).operand(what).operand(name),
            Action::WriteRules(roster) => command("show rules").flag("--for", roster),
            Action::TryQuery => command("sql 'SELECT * FROM battles'"),
            Action::DescribeViews => command("sql --schema"),
        }
    }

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
        let database = self.database.as_ref().map(|path| flag("--db", path));
        let flags = self.flags.iter().chain(&database);
        let flags = flags.map(|flag| format!(" {flag}"));
        let (words, flags): (_, String) = (self.words, flags.collect());
        match self.operands.iter().any(|operand| is_dashed(operand)) {
            true => write!(f, "tourney {words}{flags} --{operands}"),
            false => write!(f, "tourney {words}{operands}{flags}"),
        }
    }
}

/// `--skip-rows` for `SkipRows`.
pub fn flag_of(setting: Setting) -> String {
    match setting {
        Setting::Output => "-o".to_owned(),
        _ => format!("--{}", format!("{setting:?}").to_kebab_case()),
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
    fn every_setting_is_a_flag_of_some_command() {
        let reference = include_str!("../../docs/commands.md");
        let (_, settings) = include_str!("../message.rs")
            .split_once("pub enum Setting {")
            .unwrap();
        for name in settings
            .split(['}'])
            .next()
            .unwrap()
            .split_terminator(",\n")
        {
            let flag = format!("--{}", name.to_kebab_case());
            assert!(
                reference.split([' ', '\n']).any(|word| word == flag),
                "{flag}"
            );
        }
    }

    #[test]
    fn values_are_quoted_and_never_read_as_flags() {
        let plain = Command::new("restore", None)
            .operand("my copy.db")
            .flag("--roster", "-x");
        assert_eq!(
            plain.to_string(),
            "tourney restore 'my copy.db' --roster=-x"
        );
        let dashed = Command::new("restore", None)
            .operand("-1.db")
            .flag("--roster", "a;b");
        assert_eq!(
            dashed.to_string(),
            "tourney restore --roster 'a;b' -- -1.db"
        );
    }
}
