//! The simulations that the server is playing, each on a thread of its own. When it stops, they are paused.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::app::App;
use super::cache::lock;
use crate::actions::run::{self, GO_ON, Pace, STOP};
use crate::actions::start::LoadedBattle;
use crate::actions::{find, resume};
use crate::error::{Error, Result};
use crate::message::Action;
use crate::model::{BattleId, named_enum};
use crate::store::Access;

const MOST_RUNS: usize = 8;
const GLANCE: Duration = Duration::from_millis(10);

named_enum! {
    /// How far, and how fast, a simulation is played.
    RunManner { Step = "step", Round = "round", Paced = "paced", ToTheEnd = "end" }
}

/// What the server is doing with a battle.
#[derive(Clone)]
pub enum RunState {
    Playing(RunManner),
    Stopping,
    Failed(Error),
}

/// All simulations in hand. A battle that is paused has no state.
#[derive(Default)]
pub struct RunTable {
    states: Mutex<FxHashMap<BattleId, RunState>>,
    changes: AtomicU64,
}

impl RunTable {
    pub fn state(&self, id: BattleId) -> Option<RunState> {
        lock(&self.states).get(&id).cloned()
    }

    /// Grows whenever a state changes.
    pub fn changes(&self) -> u64 {
        self.changes.load(Ordering::SeqCst)
    }

    /// Asks a battle to stop after the batch in hand, and gives it a moment to.
    pub fn stop(&self, id: BattleId) {
        if let Some(state @ RunState::Playing(_)) = lock(&self.states).get_mut(&id) {
            *state = RunState::Stopping;
        }
        self.changes.fetch_add(1, Ordering::SeqCst);
        self.wait_for(id);
    }

    pub fn stop_all(&self) {
        let ids = Vec::from_iter(lock(&self.states).keys().copied());
        ids.into_iter().for_each(|id| self.stop(id));
    }

    /// For a second at most, so that the page that follows a quick run shows its end.
    pub fn wait_for(&self, id: BattleId) {
        let started = Instant::now();
        while matches!(
            self.state(id),
            Some(RunState::Playing(_) | RunState::Stopping)
        ) && started.elapsed() < Duration::from_secs(1)
        {
            std::thread::sleep(GLANCE);
        }
    }

    fn claim(&self, id: BattleId, manner: RunManner) -> Result<()> {
        let mut states = lock(&self.states);
        states.retain(|own, state| *own != id || !matches!(state, RunState::Failed(_)));
        let busy = states
            .values()
            .filter(|state| !matches!(state, RunState::Failed(_)));
        // One at full speed leaves even two cores enough for the room.
        let is_racing = |state: &RunState| matches!(state, RunState::Playing(RunManner::ToTheEnd));
        if states.contains_key(&id) {
            return Err(
                Error::conflict("this battle is still being played").hint("try again in a moment")
            );
        }
        if busy.count() >= MOST_RUNS
            || manner == RunManner::ToTheEnd && states.values().any(is_racing)
        {
            return Err(Error::conflict("the server is busy with other battles")
                .hint("pause one, or wait for its end"));
        }
        states.insert(id, RunState::Playing(manner));
        self.changes.fetch_add(1, Ordering::SeqCst);
        Ok(())
    }

    fn release(&self, id: BattleId, played: Result<()>) {
        match played {
            Ok(()) => lock(&self.states).remove(&id),
            Err(error) => lock(&self.states).insert(id, RunState::Failed(error)),
        };
        self.changes.fetch_add(1, Ordering::SeqCst);
    }
}

pub fn start(app: &Arc<App>, id: BattleId, manner: RunManner) -> Result<()> {
    app.runs.claim(id, manner)?;
    let own = app.clone();
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    if let Err(cause) = thread.spawn(move || own.runs.release(id, play(&own, id, manner))) {
        app.runs.release(id, Err(Error::failed(cause)));
    }
    Ok(())
}

fn play(app: &App, id: BattleId, manner: RunManner) -> Result<()> {
    let store = app.open(Access::Change)?;
    let Some(LoadedBattle {
        battle, mut engine, ..
    }) = resume::restore(&store, id)?
    else {
        return Ok(());
    };
    find::check_stands_alone(&battle, Action::ResumeSweep)?;
    let (steps, pace, pause) = match manner {
        RunManner::Step => (1, Pace::Stepwise, Duration::ZERO),
        RunManner::Round => (
            engine.steps_left_in_round().unwrap_or(1),
            Pace::Flat,
            Duration::ZERO,
        ),
        RunManner::Paced => (u64::MAX, Pace::Stepwise, battle.kind.watching_pace),
        RunManner::ToTheEnd => (u64::MAX, Pace::Flat, Duration::ZERO),
    };
    let is_wanted = || matches!(app.runs.state(id), Some(RunState::Playing(_)));
    run::run(&mut *engine, steps, pace, |batch, engine| {
        let pause = engine
            .time_to_draw()
            .filter(|_| manner == RunManner::Paced)
            .unwrap_or(pause);
        run::commit(&store, &battle, &batch)?;
        let committed = Instant::now();
        while !batch.is_last() && committed.elapsed() < pause && is_wanted() {
            std::thread::sleep(GLANCE);
        }
        Ok(if is_wanted() { GO_ON } else { STOP })
    })
}
