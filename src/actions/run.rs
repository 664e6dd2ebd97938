//! The only loop: advance an engine, and hand each batch to a sink.

use std::ops::ControlFlow;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::kinds::{Battle, Engine};
use crate::message::Action;
use crate::store::{Batch, Store};

/// Bounds both the work that a kill can lose and the wait after Ctrl-C.
const BATCH_TIME: Duration = Duration::from_millis(200);

/// How many steps go into a batch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// One step a batch, for a person who is watching.
    Stepwise,
    /// As many as take about [`BATCH_TIME`].
    Flat,
}

pub const GO_ON: ControlFlow<()> = ControlFlow::Continue(());
pub const STOP: ControlFlow<()> = ControlFlow::Break(());

/// Runs until the battle ends, `max_steps` are played, or the sink says to stop.
pub fn run(
    engine: &mut dyn Engine,
    max_steps: u64,
    pace: Pace,
    mut sink: impl FnMut(Batch, &dyn Engine) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let least = if pace == Pace::Flat {
        engine.least_batch()
    } else {
        1
    };
    let (mut steps_left, mut stride) = (max_steps, least);
    while steps_left > 0 {
        let started = Instant::now();
        let batch = engine.advance(stride.min(steps_left))?;
        if pace == Pace::Flat {
            let fitting = batch.steps_played() as f64 * BATCH_TIME.as_secs_f64()
                / started.elapsed().as_secs_f64();
            stride = (fitting as u64).clamp(least, 16 * stride.min(1 << 32));
        }
        steps_left -= batch.steps_played();
        // An engine that plays nothing is waiting for something that this loop cannot give it.
        let is_done = batch.is_last() || batch.steps_played() == 0;
        if sink(batch, engine)?.is_break() || is_done {
            break;
        }
    }
    Ok(())
}

/// Adds a batch to the record, unless another process has got there first.
pub fn commit(store: &Store, battle: &Battle, batch: &Batch) -> Result<()> {
    if store.write_unflushed(|writer| writer.append(battle, batch))? {
        return Ok(());
    }
    let id = battle.id;
    let cause = format!("another process has advanced or changed battle {id}, so this one stops");
    Err(Error::failed(cause).hint(message!(
        "nothing is lost; `{}` shows where it stands",
        Action::Report(id.0)
    )))
}

/// Runs flat out, while a second thread commits the batches. `progress` is told of each batch's steps.
pub fn record(
    engine: &mut dyn Engine,
    max_steps: u64,
    store: &mut Store,
    battle: &Battle,
    progress: impl Fn(u64) -> ControlFlow<()>,
) -> Result<()> {
    let (sender, batches) = mpsc::sync_channel::<Batch>(1);
    std::thread::scope(|scope| {
        let writer = scope.spawn(move || {
            batches
                .into_iter()
                .try_for_each(|batch| commit(store, battle, &batch))
        });
        let played = run(engine, max_steps, Pace::Flat, move |batch, _| {
            let steps = batch.steps_played();
            // The writer hangs up only when it fails, and then its error is the one to report.
            Ok(if sender.send(batch).is_ok() {
                progress(steps)
            } else {
                STOP
            })
        });
        writer
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            .and(played)
    })
}
