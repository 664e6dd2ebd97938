//! Everything that is said on stdout and stderr, apart from tables. Users' text is made harmless here.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use console::{Style, Term};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use textwrap::core::Word;

use crate::error::Result;
use crate::model::words::printable;

static IS_STDOUT_FOR_DATA: AtomicBool = AtomicBool::new(false);

/// From now on, what is said goes to stderr.
pub fn keep_stdout_for_data() {
    IS_STDOUT_FOR_DATA.store(true, Ordering::Relaxed);
}

fn message_stream() -> Box<dyn Write> {
    match IS_STDOUT_FOR_DATA.load(Ordering::Relaxed) {
        true => Box::new(io::stderr()),
        false => Box::new(io::stdout()),
    }
}

/// The width that results have to fit: the terminal's, or else `COLUMNS`.
pub fn width() -> Option<usize> {
    width_of(&Term::stdout())
}

fn width_of(stream: &Term) -> Option<usize> {
    let measured = stream
        .size_checked()
        .map(|(_, columns)| usize::from(columns));
    measured
        .or_else(|| std::env::var("COLUMNS").ok()?.parse().ok())
        .map(|columns| columns.max(20))
}

/// Whether a person is there both to read and to answer.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

fn wrap(text: &str, first: &str, rest: &str, width: Option<usize>) -> String {
    // Flags and paths have to stay whole, so lines break only at spaces.
    let options = textwrap::Options::new(width.unwrap_or(usize::MAX))
        .initial_indent(first)
        .subsequent_indent(rest)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::Custom(words_and_commands))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(&printable(text), options)
}

/// Half of a command may be another command, so one in backticks counts as a word.
fn words_and_commands(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut rest = line;
    Box::new(std::iter::from_fn(move || {
        let closing = rest
            .strip_prefix("`tourney")
            .and_then(|command| command.find('`'));
        let unbroken = closing.map_or(0, |at| at + "`tourney".len());
        let spaces = rest[unbroken..].trim_start_matches(|c| c != ' ');
        let (word, after) = rest.split_at(rest.len() - spaces.trim_start_matches(' ').len());
        rest = after;
        (!word.is_empty()).then(|| Word::from(word))
    }))
}

/// A line of the result.
pub fn say(text: impl AsRef<str>) -> Result<()> {
    say_styled(text.as_ref(), "", &Style::new())
}

pub fn say_styled(text: &str, indent: &str, style: &Style) -> Result<()> {
    let hanging = format!("{indent}  ");
    let styled = style.apply_to(wrap(text, indent, &hanging, width()));
    Ok(writeln!(message_stream(), "{styled}")?)
}

/// A command to copy, which must stay on one line.
pub fn say_command(label: &str, command: impl Display) -> Result<()> {
    let command = printable(&command.to_string()).into_owned();
    Ok(writeln!(
        message_stream(),
        "{label} {}",
        console::style(command).cyan()
    )?)
}

/// A remark beside the result.
pub fn note(text: impl AsRef<str>) {
    remark("", Style::new(), text.as_ref());
}

pub fn warn(text: impl AsRef<str>) {
    remark("warning: ", Style::new().yellow().bold(), text.as_ref());
}

pub fn error(text: &str) {
    remark("error: ", Style::new().red().bold(), text);
}

pub fn hint(text: &str) {
    remark("hint: ", Style::new().cyan().bold(), text);
}

pub fn detail(text: &str) {
    remark("  ", Style::new(), text);
}

fn remark(label: &str, style: Style, text: &str) {
    let indent = " ".repeat(label.len() + 2 * usize::from(label.trim().is_empty()));
    let wrapped = wrap(text, label, &indent, width_of(&Term::stderr()));
    let rest = wrapped.strip_prefix(label).unwrap_or(&wrapped);
    // With stderr gone there is nobody left to tell.
    _ = writeln!(io::stderr(), "{}{rest}", style.for_stderr().apply_to(label));
}

/// A bar on stderr that shows only at a terminal, and clears itself.
pub fn progress(label: &str, length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length)
        .with_style(style)
        .with_message(printable(label).into_owned());
    bar.with_finish(ProgressFinish::AndClear)
}

/// For a bar whose job will not return to clear it.
pub fn clear_progress() {
    if io::stderr().is_terminal() {
        _ = Term::stderr().clear_line();
    }
}

/// For a job that cannot tell how far it has got.
pub fn spinner(label: &str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(label.to_owned());
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner.with_finish(ProgressFinish::AndClear)
}

pub fn spinning<T>(label: &str, job: impl FnOnce() -> T) -> T {
    let _spinner = spinner(label);
    job()
}
