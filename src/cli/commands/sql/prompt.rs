//! `tourney sql` as a prompt, with line editing, history and completion.

use std::path::Path;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rustyline::completion::{Completer, extract_word};
use rustyline::error::ReadlineError;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{CompletionType, Config, Editor};

use super::{SqlArgs, answer, timed_out};
use crate::analysis::listing;
use crate::analysis::query::SqlScript;
use crate::cli::args::printing::Output;
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Reason, Result};
use crate::sorting::Ordered;
use crate::store::{Access, Isolation, Store, View, views};

const GREETING: &str = "End a statement with a semicolon. Tab completes the names of \
     views and columns. .views lists them, .schema [VIEW] describes \
     them, and .quit or Ctrl-D leaves.";

pub fn run(args: &SqlArgs, context: &Context) -> Result<()> {
    let mut store = context.open_existing(Access::Read)?;
    let (pressed, started) = (
        signals::catch_ctrl_c_only(),
        Arc::new(Mutex::new(Instant::now())),
    );
    let timeout = args.timeout.unwrap_or(Duration::MAX);
    let (is_pressed, since) = (pressed.clone(), started.clone());
    store.confine(Isolation::Latest, move || {
        is_pressed.load(Ordering::Relaxed)
            || since.lock().is_ok_and(|since| since.elapsed() > timeout)
    })?;

    let broken = |cause| Error::failed(format!("cannot read from the terminal: {cause}"));
    let config = Config::builder()
        .auto_add_history(true)
        .completion_type(CompletionType::List)
        .build();
    let mut editor = Editor::with_config(config).map_err(broken)?;
    editor.set_helper(Some(SqlCompleter(views()?)));
    // The prompt works as well without a history, and at first there is none.
    let history = std::env::var_os("HOME")
        .or(std::env::var_os("USERPROFILE"))
        .map(|home| Path::new(&home).join(".tourney_history"));
    _ = history.as_ref().map(|file| editor.load_history(file));
    terminal::note(GREETING);

    loop {
        let line = match editor.readline("sql> ") {
            Ok(line) if [".quit", ".exit", "quit", "exit"].contains(&bare(&line)) => return Ok(()),
            Ok(line) => line,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Interrupted) => continue,
            Err(cause) => return Err(broken(cause)),
        };
        _ = history.as_ref().map(|file| editor.append_history(file));
        pressed.store(false, Ordering::Relaxed);
        _ = started.lock().map(|mut started| *started = Instant::now());
        match run_line(&line, args, &store, args.output.prepare(context)?) {
            Ok(()) => {}
            Err(error) if error.reason != Reason::Interrupted => context.show_error(error),
            Err(_) if pressed.load(Ordering::Relaxed) => terminal::note("Interrupted."),
            Err(_) => context.show_error(timed_out(timeout)),
        }
    }
}

fn bare(line: &str) -> &str {
    line.trim().trim_end_matches(';')
}

fn run_line(line: &str, args: &SqlArgs, store: &Store, output: Output) -> Result<()> {
    match bare(line).split_whitespace().collect_vec()[..] {
        [".views" | ".tables"] => terminal::say(views()?.iter().map(|view| &view.name).join(" ")),
        [".schema", ref names @ ..] => output.report(listing::described_views(names)?),
        [".help" | "help"] => terminal::say(GREETING),
        [word, ..] if word.starts_with('.') => {
            Err(Error::usage(format!("`{word}` is unknown here"))
                .suggest(word, [".views", ".schema", ".help", ".quit"]))
        }
        _ => answer(args, store, &SqlScript::new(line), output),
    }
}

#[derive(rustyline::Helper, rustyline::Highlighter, rustyline::Hinter)]
struct SqlCompleter(Vec<View>);

impl Completer for SqlCompleter {
    type Candidate = String;

    /// The views, and the columns of those that the line names, or else of all.
    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let is_break = |c: char| !c.is_alphanumeric() && c != '_';
        let (start, typed) = extract_word(line, cursor, None, is_break);
        let before = line[..start]
            .split_whitespace()
            .next_back()
            .unwrap_or_default();
        let wants_a_view = ["from", "join", ".schema"].contains(&&*before.to_lowercase());

        let is_named = |view: &&View| {
            line.split(is_break)
                .any(|word| word.eq_ignore_ascii_case(&view.name))
        };
        let names_any = self.0.iter().any(|view| is_named(&view));
        let in_play = self
            .0
            .iter()
            .filter(|view| !wants_a_view && (!names_any || is_named(view)));
        let columns = in_play.flat_map(|view| &view.columns).map(|(name, _)| name);
        let names = self.0.iter().map(|view| &view.name).chain(columns);
        let fitting = names.filter(|name| name.starts_with(&typed.to_lowercase()));
        Ok((start, fitting.ordered().dedup().cloned().collect()))
    }
}

impl Validator for SqlCompleter {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let line = context.input().trim();
        let is_a_word = line.starts_with('.') || ["quit", "exit", "help"].contains(&line);
        Ok(match !is_a_word && SqlScript::new(line).is_open {
            true => ValidationResult::Incomplete,
            false => ValidationResult::Valid(None),
        })
    }
}
