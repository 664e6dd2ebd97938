//! The wait between two steps that a person watches, and the keys that work meanwhile.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use console::Term;
use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use signal_hook::consts::signal;
use signal_hook::low_level::raise;

use super::{signals, terminal};
use crate::actions::run::{GO_ON, STOP};
use crate::error::Result;
use crate::kinds::Kind;
use crate::report::RingStep;

/// Waits between two steps that a person watches.
pub struct Pacer {
    delay: Duration,
    has_keys: bool,
}

/// While it lives, a key comes as it is pressed. No line may be ended meanwhile.
struct RawMode;

/// While it lives, the line below the last step says that nothing will move.
struct Hold;

impl Pacer {
    /// `asked` is in milliseconds. Without it, only a terminal waits.
    pub fn new(asked: Option<u64>, kind: &Kind, is_watched: bool) -> Self {
        let usual = match is_watched && kind.has_fighters() {
            true => RingStep::USUAL_BEAT,
            false => kind.watching_pace,
        };
        let usual = if io::stdout().is_terminal() {
            usual
        } else {
            Duration::ZERO
        };
        Self {
            delay: asked.map_or(usual, Duration::from_millis),
            has_keys: terminal::is_attended(),
        }
    }

    pub fn tell_keys(&self) {
        if self.has_keys {
            terminal::note("Space pauses and resumes; q stops.");
        }
    }

    /// Breaks if the watcher has had enough.
    pub fn wait(&self, beats: u16) -> Result<ControlFlow<()>> {
        let delay = self.delay.saturating_mul(beats.into());
        let Some(_raw) = self.has_keys.then(RawMode::enter).flatten() else {
            return signals::sleep(delay).map(|()| GO_ON);
        };
        let (started, mut hold) = (Instant::now(), None);
        loop {
            signals::check()?;
            let left = if hold.is_some() {
                signals::POLL_INTERVAL
            } else {
                delay.saturating_sub(started.elapsed())
            };
            if !event::poll(left.min(signals::POLL_INTERVAL))? {
                if left.is_zero() {
                    return Ok(GO_ON);
                }
            } else if let Event::Key(key) = event::read()?
                && key.is_press()
            {
                match (key.code, key.modifiers == KeyModifiers::CONTROL) {
                    // In raw mode the terminal sends no signal itself.
                    (KeyCode::Char('c'), true) => raise(signal::SIGINT)?,
                    (KeyCode::Char(' '), false) if hold.is_none() => hold = Some(Hold::show()?),
                    (KeyCode::Char(' '), false) => hold = None,
                    (KeyCode::Char('q' | 'Q'), false) => return Ok(STOP),
                    _ => {}
                }
            }
        }
    }
}

impl Hold {
    fn show() -> Result<Self> {
        Term::stdout().write_str("Held; Space goes on.")?;
        Ok(Self)
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        // It fails only if the terminal has gone.
        _ = Term::stdout().clear_line();
    }
}

impl RawMode {
    fn enter() -> Option<Self> {
        enable_raw_mode().ok().map(|()| Self)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        // It fails only if the terminal has gone.
        _ = disable_raw_mode();
    }
}
