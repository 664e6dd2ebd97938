//! Questions to the user. They go to stderr, and a signal ends the wait for an answer.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};

use super::{signals, terminal};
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
        match answers.recv_timeout(signals::POLL_INTERVAL) {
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

/// Fails unless the answer is yes.
pub fn go_ahead() -> Result<()> {
    let understand = |answer: &str| match answer {
        "y" | "yes" => Some(true),
        "n" | "no" | "" => Some(false),
        _ => None,
    };
    match choose("Go ahead? [y/N]", "Answer y or n.", understand)? {
        Some(true) => Ok(()),
        _ => Err(Error::failed("cancelled; nothing was changed")),
    }
}
