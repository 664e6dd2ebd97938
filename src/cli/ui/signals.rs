//! Ctrl-C, SIGTERM and SIGHUP, for the commands that have something to finish first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use signal_hook::consts::signal;

use crate::error::{Error, Result};

/// How often a wait looks for a signal.
pub const GLANCE: Duration = Duration::from_millis(20);

static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on a signal only sets a flag, and a second Ctrl-C exits at once. Until then, one ends the process.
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
    });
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
        std::thread::sleep(left.min(GLANCE));
    }
    check()
}
