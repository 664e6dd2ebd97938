//! Scorers and commands enter at once, while the server is killed at seeded moments.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use itertools::Itertools;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::{ROLES, Served};
use crate::sandbox::{Sandbox, participants, wait_until};

#[test]
fn every_result_that_was_confirmed_is_there_once() {
    const SCORERS: usize = 4;
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", participants(20));
    sandbox.ok("battle league --manual");
    let matches = sandbox.query("SELECT match, a_seat, b_seat FROM matches ORDER BY match");
    let mut served = Served::start(&sandbox, "1");
    let links = ROLES.map(|role| served.join_path(role));
    // 0 while there is no server, so that nothing is sent to a port that may be another's.
    let (port, left) = (AtomicU16::new(served.port()), Mutex::new(matches.clone()));
    let (confirmed, unanswered) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
    let take = || {
        left.lock().unwrap().pop().map(|one| {
            one.split('|')
                .map(str::to_owned)
                .collect_array::<3>()
                .unwrap()
        })
    };

    std::thread::scope(|scope| {
        for _ in 0..SCORERS {
            let mut scorer = served.client("scorer");
            let (port, confirmed, unanswered) = (&port, &confirmed, &unanswered);
            scope.spawn(move || {
                while let Some([id, a, b]) = take() {
                    // As a person does who got no answer, it sends the same again.
                    loop {
                        wait_until(|| {
                            scorer.port = port.load(SeqCst);
                            scorer.port != 0
                        });
                        match scorer.try_post(
                            &format!("/battles/1/matches/{id}"),
                            &format!("a_seat={a}&b_seat={b}&score={id}-0"),
                        ) {
                            Some(reply) => break drop(reply.is(303)),
                            None => unanswered.fetch_add(1, SeqCst),
                        };
                    }
                    confirmed.lock().unwrap().push(id);
                }
            });
        }
        scope.spawn(|| {
            while let Some([id, ..]) = take() {
                sandbox.ok(&format!("result 1 {id} --score {id}-0"));
                confirmed.lock().unwrap().push(id);
            }
        });
        let mut moments = ChaCha8Rng::seed_from_u64(2026);
        let mut done = 0;
        while done < matches.len() {
            done = (done + moments.random_range(1..12)).min(matches.len());
            wait_until(|| confirmed.lock().unwrap().len() >= done);
            std::thread::sleep(Duration::from_micros(moments.random_range(0..8000)));
            port.store(0, SeqCst);
            served.child.kill().unwrap();
            served.child.wait().unwrap();
            let so_far = confirmed.lock().unwrap().clone();
            let stored = sandbox.query("SELECT match FROM entries");
            assert!(so_far.iter().all(|id| stored.contains(id)));
            served = Served::start(&sandbox, "");
            port.store(served.port(), SeqCst);
        }
    });
    assert!(unanswered.load(SeqCst) > 0, "no kill met a request");
    let entered = sandbox.query("SELECT match FROM entries WHERE a_score = match ORDER BY match");
    assert_eq!(
        entered,
        (1..=matches.len()).map(|id| id.to_string()).collect_vec()
    );
    assert_eq!(sandbox.steps(), matches.len() as i64);
    sandbox.ok("verify 1");
    assert_eq!(ROLES.map(|role| served.join_path(role)), links);
    served
        .client("watcher")
        .get("/battles/1")
        .says(&["Champion"]);
}
