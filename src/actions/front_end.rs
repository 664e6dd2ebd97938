//! What an action needs from whoever calls it, and the questions that come before a large job.

use std::time::Duration;

use indicatif::{DecimalBytes, HumanDuration};

use crate::error::{Error, Result};
use crate::message::Message;
use crate::store::{Access, Store};

/// A job that writes more than this needs a yes.
pub const LARGE_BYTES: u64 = 1_000_000_000;
/// So does one that takes longer than this.
pub const LONG: Duration = Duration::from_secs(300);

/// The way to the database and to the user. The command line is one front end.
pub trait FrontEnd {
    fn open(&self, access: Access) -> Result<Store>;

    fn note(&self, note: Message);

    fn warn(&self, warning: &Error);

    /// Fails unless the user agrees. Where nobody can be asked, the question is the error.
    fn confirm(&self, question: Error) -> Result<()>;

    /// Shows a job until the result is dropped, which is told how much is done. A `length` of 0 is unknown.
    fn progress(&self, _label: &str, _length: u64) -> Box<dyn Fn(u64)> {
        Box::new(drop)
    }

    /// Fails if a long job is to stop here.
    fn check_is_wanted(&self) -> Result<()> {
        Ok(())
    }

    /// Called just before a new battle is written.
    fn battle_begins(&self) {}

    fn confirm_size(&self, bytes: u64) -> Result<()> {
        if bytes <= LARGE_BYTES {
            return Ok(());
        }
        let size = DecimalBytes(bytes);
        self.confirm(Error::usage(format!(
            "this will write about {size} to the database"
        )))
    }

    /// Asks if the job would take longer than `most`. `advice` says how to make it shorter.
    fn confirm_time(&self, job: &str, time: Duration, most: Duration, advice: &str) -> Result<()> {
        if time <= most {
            return Ok(());
        }
        let cause = format!("this {job}, which would take about {}", HumanDuration(time));
        self.confirm(Error::usage(cause).hint(advice))
    }

    /// For battles whose duels take `time` in all.
    fn confirm_duels(&self, time: Duration) -> Result<()> {
        let advice = "give fewer fighters, or rules with fewer turns or dice";
        self.confirm_time("has many or long duels", time, LONG, advice)
    }
}

/// How long work takes that is shared among all cores.
pub fn on_all_cores(time: Duration) -> Duration {
    time / rayon::current_num_threads() as u32
}
