//! Ctrl-C, SIGTERM and SIGHUP, for the commands that have something to finish first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use signal_hook::consts::signal;

use super::terminal;
use crate::cli::command_line::Command;
use crate::error::{Error, Result};

/// How often a wait looks for a signal.
pub const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// How long a command has to stop by itself after a signal.
const GRACE: Duration = Duration::from_millis(700);

/// What is left to do if a command does not stop in time.
type CleanUp = Box<dyn FnOnce() + Send>;

static CLEAN_UP: Mutex<Option<CleanUp>> = Mutex::new(None);

static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal sets a flag, and leaves the command a moment to stop. A second Ctrl-C exits at once.
/// Until then, one ends the process.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        // If a handler cannot be set, the signal keeps its default effect, which the record survives.
        let pressed = Arc::new(AtomicBool::new(false));
        _ = signal_hook::flag::register_conditional_shutdown(
            signal::SIGINT,
            128 + signal::SIGINT,
            pressed.clone(),
        );
        _ = signal_hook::flag::register(signal::SIGINT, pressed);
        #[cfg(unix)]
        let signals = [signal::SIGINT, signal::SIGTERM, signal::SIGHUP];
        #[cfg(not(unix))]
        let signals = [signal::SIGINT, signal::SIGTERM];
        for signal in signals {
            _ = signal_hook::flag::register_usize(signal, CAUGHT.clone(), signal as usize);
        }
        std::thread::spawn(cut_short);
    });
}

/// One step may take minutes. Leaving in the middle of it is as safe as a kill, which the record survives.
fn cut_short() {
    let signal = loop {
        match caught() {
            Some(signal) => break signal,
            None => std::thread::sleep(POLL_INTERVAL),
        }
    };
    std::thread::sleep(GRACE);
    if let Some(clean_up) = CLEAN_UP
        .lock()
        .ok()
        .and_then(|mut clean_up| clean_up.take())
    {
        // On a thread of its own, since it may be the output that is stuck.
        let (sender, done) = mpsc::channel();
        std::thread::spawn(move || {
            clean_up();
            sender.send(())
        });
        _ = done.recv_timeout(GRACE / 4);
    }
    std::process::exit(128 + i32::from(signal));
}

/// Sets the clean-up that runs if the command does not stop in time, in place of any earlier one.
pub fn if_cut_short(clean_up: impl FnOnce() + Send + 'static) {
    if let Ok(mut last) = CLEAN_UP.lock() {
        *last = Some(Box::new(clean_up));
    }
}

/// For a job that a signal pauses, and that this command carries on.
pub fn catch_to_pause(resume: Command) {
    if_cut_short(move || {
        terminal::clear_progress();
        _ = terminal::say_command(
            "Paused after the last step that was stored. Resume with:",
            resume,
        );
    });
    catch();
}

/// For a prompt, where Ctrl-C ends the job in hand and not the process. It sets the flag that is returned.
pub fn catch_ctrl_c_only() -> Arc<AtomicBool> {
    let pressed = Arc::default();
    // Without the handler, Ctrl-C ends the process, which loses nothing.
    _ = signal_hook::flag::register(signal::SIGINT, Arc::clone(&pressed));
    pressed
}

/// Makes a file that outgrows its limit a failed write with a message, instead of the end of the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal::SIGXFSZ, Arc::default());
}

pub fn caught() -> Option<u8> {
    u8::try_from(CAUGHT.load(Ordering::Relaxed))
        .ok()
        .filter(|signal| *signal != 0)
}

pub fn check() -> Result<()> {
    caught().map_or(Ok(()), |_| Err(Error::interrupted()))
}

pub fn sleep(duration: Duration) -> Result<()> {
    let started = Instant::now();
    while let Some(left) = duration.checked_sub(started.elapsed()) {
        check()?;
        std::thread::sleep(left.min(POLL_INTERVAL));
    }
    check()
}
