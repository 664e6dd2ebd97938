//! Questions to the user. They go to stderr, and a signal ends the wait for an answer.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{DecimalBytes, HumanDuration};

use super::{signals, terminal};
use crate::actions::start::LARGE_BYTES;
use crate::error::{Error, Result};
use crate::model::words::printable;

/// The answer in lower case, or `None` at the end of input.
fn ask(question: &str) -> Result<Option<String>> {
    _ = write!(io::stderr(), "{} ", printable(question));
    // A read cannot be interrupted, so it happens on a thread that can be left behind.
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        let mut line = Vec::new();
        let length = io::stdin().lock().read_until(b'\n', &mut line).unwrap_or(0);
        sender.send((length > 0).then(|| String::from_utf8_lossy(&line).trim().to_lowercase()))
    });
    let answer = loop {
        match answers.recv_timeout(signals::GLANCE) {
            Err(RecvTimeoutError::Timeout) if signals::caught().is_none() => {}
            received => break received.ok().flatten(),
        }
    };
    if answer.is_none() || !io::stdin().is_terminal() {
        terminal::note("");
    }
    signals::check().map(|()| answer)
}

/// Asks until `understand` takes an answer, saying `help` after each that it does not.
pub fn choose<T>(
    question: &str,
    help: &str,
    understand: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    while let Some(answer) = ask(question)? {
        match understand(&answer) {
            Some(choice) => return Ok(Some(choice)),
            None => terminal::note(help),
        }
    }
    Ok(None)
}

/// Goes on only with a yes: given here, or beforehand as `--yes`.
pub fn confirm(what: &str, has_yes: bool) -> Result<()> {
    if has_yes {
        Ok(())
    } else {
        confirm_that(Error::usage(what))
    }
}

/// Where nobody can be asked, the warning is the error.
pub fn confirm_that(warning: Error) -> Result<()> {
    if !io::stdin().is_terminal() {
        return Err(warning.hint("give --yes to go ahead"));
    }
    let understand = |answer: &str| match answer {
        "y" | "yes" => Some(true),
        "n" | "no" | "" => Some(false),
        _ => None,
    };
    terminal::show_warning(&warning);
    match choose("Go ahead? [y/N]", "Answer y or n.", understand)? {
        Some(true) => Ok(()),
        _ => Err(Error::failed("cancelled; nothing was changed")),
    }
}

pub fn confirm_size(bytes: u64, has_yes: bool) -> Result<()> {
    confirm(
        &format!(
            "this will write about {} to the database",
            DecimalBytes(bytes)
        ),
        has_yes || bytes <= LARGE_BYTES,
    )
}

/// Beyond this, a job needs a yes.
pub const LONG: Duration = Duration::from_secs(300);

/// For a job that would take `time`, and that needs a yes beyond `most`. `advice` says how to make it shorter.
pub fn confirm_time(
    job: &str,
    time: Duration,
    most: Duration,
    advice: &str,
    has_yes: bool,
) -> Result<()> {
    if has_yes || time <= most {
        return Ok(());
    }
    let cause = format!("this {job}, which would take about {}", HumanDuration(time));
    confirm_that(Error::usage(cause).hint(advice))
}

/// For battles whose duels take `time` in all.
pub fn confirm_duels(time: Duration, has_yes: bool) -> Result<()> {
    let advice = "give fewer fighters, or rules with fewer turns or dice";
    confirm_time("has many or long duels", time, LONG, advice, has_yes)
}

/// Work that is shared among all cores.
pub fn on_all_cores(time: Duration) -> Duration {
    time / rayon::current_num_threads() as u32
}
