//! What `-h` prints where the whole help would not fit a screen.

use std::ffi::OsString;

use clap::{Arg, Command};
use itertools::Itertools;

use super::command_line::flag_of;
use super::ui::terminal;
use crate::kinds::Kind;

pub const OVERVIEW: &str = include_str!("overview.txt");
const BATTLE: &str = include_str!("battle.txt");

/// For arguments that ask for help. `None` if clap's own is the answer.
pub fn asked_by(arguments: Vec<OsString>, parser: Command) -> Option<String> {
    let (asking, others): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|word| word == "-h");
    asking.first()?;
    let mut parser = parser.ignore_errors(true);
    let matches = parser.try_get_matches_from_mut(others).ok()?;
    match matches.subcommand() {
        None => Some(OVERVIEW.to_owned()),
        Some((name @ "battle", flags)) => Some(match flags.get_one::<&'static Kind>("kind") {
            Some(kind) => of_kind(kind, parser.find_subcommand(name)?),
            None => BATTLE.to_owned(),
        }),
        Some(_) => None,
    }
}

/// The flags that this kind takes and others do not, each without its default.
fn of_kind(kind: &Kind, battle: &Command) -> String {
    let own = kind.settings().map(flag_of).collect_vec();
    let row = |arg: &Arg| {
        let flag = Some(format!("--{}", arg.get_long()?)).filter(|flag| own.contains(flag))?;
        let values = arg
            .get_value_names()
            .filter(|_| arg.get_action().takes_values());
        let values = values.into_iter().flatten().map(ToString::to_string);
        let help = arg.get_help()?.to_string();
        Some((
            itertools::chain([flag], values).join(" "),
            help.split(" [default").next()?.to_owned(),
        ))
    };
    // Those that every kind with fighters takes come last.
    let is_general = |arg: &&Arg| {
        arg.get_help_heading()
            .is_none_or(|heading| heading == "Fighters")
    };
    let (general, special): (Vec<_>, Vec<_>) = battle.get_arguments().partition(is_general);
    let rows = special
        .into_iter()
        .chain(general)
        .filter_map(row)
        .collect_vec();
    let column = rows
        .iter()
        .map(|(flag, _)| flag.len())
        .filter(|length| *length < 24)
        .max()
        .unwrap_or(0);
    let (width, indent) = (
        terminal::width().unwrap_or(100).min(100),
        " ".repeat(column + 4),
    );
    let lines = rows.iter().map(|(flag, help)| {
        let first = format!("  {flag:column$}  ");
        let options = textwrap::Options::new(width)
            .initial_indent(&first)
            .subsequent_indent(&indent);
        textwrap::fill(
            help,
            options
                .break_words(false)
                .word_splitter(textwrap::WordSplitter::NoHyphenation),
        )
    });
    let general = super::command_line::Command::new("battle -h", None);
    format!(
        "{kind}: {}\n\n{}\n\n`{general}` has the flags of every kind, and --help the defaults.\n",
        kind.about,
        lines.format("\n")
    )
}
