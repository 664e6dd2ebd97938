//! The threads that requests are worked on.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::Semaphore;

/// By [`Lane`]. Each thread that has drawn a large page keeps its memory, so there are few, and no lane borrows another's.
const THREADS: [usize; 3] = [4, 2, 2];

/// A sort of request. Each has its own threads, so that a slow one holds up only its like.
#[derive(Clone, Copy)]
pub enum Lane {
    Watching,
    Entering,
    Slow,
}

/// Owns the threads: a runtime for each lane, of which only the pool for blocking work is used.
pub struct LanePools(Vec<Runtime>);

/// A way to give work to a lane's threads.
#[derive(Clone)]
pub struct LaneQueue {
    turns: Arc<Semaphore>,
    pool: Handle,
}

impl LanePools {
    /// With a queue for each, by [`Lane`].
    pub fn new() -> io::Result<(Self, Vec<LaneQueue>)> {
        let (mut pools, mut queues) = (Vec::new(), Vec::new());
        for threads in THREADS {
            // As much stack as a command has.
            let pool = Builder::new_current_thread()
                .max_blocking_threads(threads)
                .thread_stack_size(8 << 20)
                .build()?;
            queues.push(LaneQueue {
                turns: Semaphore::new(threads).into(),
                pool: pool.handle().clone(),
            });
            pools.push(pool);
        }
        Ok((Self(pools), queues))
    }

    /// Waits at most so long for the work in hand.
    pub fn stop(self, patience: Duration) {
        let end = Instant::now() + patience;
        for pool in self.0 {
            pool.shutdown_timeout(end.saturating_duration_since(Instant::now()));
        }
    }
}

impl LaneQueue {
    /// `None` if the server is stopping. The work of a visitor who leaves before its turn is never done.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<T> {
        // The turn goes with the work, which outlasts a visitor who leaves.
        let turn = self.turns.clone().acquire_owned().await;
        self.pool
            .spawn_blocking(move || (work(), turn).0)
            .await
            .ok()
    }
}
