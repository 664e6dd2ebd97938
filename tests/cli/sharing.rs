//! Several processes on one file.

use std::time::{Duration, Instant};

use itertools::Itertools;
use nix::sys::signal::Signal;

use crate::sandbox::{Outcome, Sandbox, assert_says, read_until, wait_until};
use crate::signals::{LONG_BATTLE, send};

#[test]
#[ignore = "takes over 20 seconds"]
fn eight_writers_and_two_readers_share_one_file() {
    let sandbox = Sandbox::after(&["battle"]);
    let writers = [
        "battle --all",
        "battle royale --set luck=5",
        "battle landscape",
        "battle royale --rules plain",
    ];
    let readers = ["report history", "sql 'SELECT count(*) FROM combats'"];
    let end = Instant::now() + Duration::from_secs(20);
    let repeat = |command: &str| {
        (1..)
            .take_while(|_| Instant::now() < end)
            .inspect(|_| _ = sandbox.ok(command))
            .count()
    };
    let runs = std::thread::scope(|scope| {
        let threads = [&writers[..], &writers, &readers]
            .concat()
            .into_iter()
            .map(|it| scope.spawn(|| repeat(it)));
        threads
            .collect_vec()
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect_vec()
    });
    let battles = 1 + runs[..8].iter().sum::<usize>();
    assert_eq!(
        sandbox.number("SELECT count(*) FROM battles WHERE status = 'finished'"),
        battles as i64
    );
    assert_says(
        &sandbox.ok("verify --all"),
        &[&format!("{battles} battles")],
    );
    println!("runs of each writer, then of each reader: {runs:?}");
}

#[test]
fn several_first_runs_create_the_database_at_once() {
    for _ in 0..5 {
        let sandbox = Sandbox::new();
        for child in [(); 4].map(|()| sandbox.spawn("battle -q")) {
            Outcome::of(child).exits(0);
        }
        assert_eq!(
            sandbox.query("SELECT count(*), (SELECT count(*) FROM rosters) FROM battles"),
            ["4|1"]
        );
    }
}

#[test]
fn of_two_resumes_one_stops() {
    let sandbox = Sandbox::after(&["battle --seed 1 --steps 1"]);
    let mut slow = sandbox.spawn("battle --resume --ask");
    read_until(slow.stderr.as_mut().unwrap(), "Next round?");
    sandbox.ok("battle --resume");
    std::io::Write::write_all(slow.stdin.as_mut().unwrap(), b"y\n").unwrap();
    assert_says(&Outcome::of(slow).exits(1).stderr, &["another process"]);
    assert_eq!(
        sandbox.digest(),
        Sandbox::after(&["battle --seed 1"]).digest()
    );
}

#[test]
fn a_writer_that_waits_says_so_and_goes_on_or_obeys_ctrl_c() {
    let sandbox = Sandbox::after(&["battle"]);
    let other = sandbox.database();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let [mut impatient, mut patient] = [(); 2].map(|()| sandbox.spawn("battle -q"));
    for child in [&mut impatient, &mut patient] {
        read_until(
            child.stderr.as_mut().unwrap(),
            "Waiting for another process",
        );
    }
    sandbox.ok("report");
    send(&impatient, Signal::SIGINT);
    Outcome::of(impatient).exits(130);
    drop(other);
    Outcome::of(patient).exits(0);
    assert_eq!(sandbox.number("SELECT count(*) FROM battles"), 2);
}

#[test]
fn reports_and_a_backup_are_consistent_while_a_battle_runs() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.spawn(LONG_BATTLE);
    wait_until(|| sandbox.steps() > 0);
    let outcomes = ["report", "backup copy.db"].map(|command| sandbox.run(command));
    let was_running = running.try_wait().unwrap().is_none();
    running.kill().and_then(|()| running.wait()).unwrap();
    let [report, _] = outcomes.map(|outcome| outcome.exits(0).stdout);
    assert!(was_running);
    assert_says(&report, &["unfinished"]);
    sandbox.ok("battle --resume --steps 2 --db copy.db");
    sandbox.ok("verify --db copy.db");
    sandbox.fails("backup copy.db", 1, &["exists already"]);
}
