//! Ctrl-C, SIGTERM and SIGHUP.

use std::process::Child;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::sandbox::{Outcome, Sandbox, assert_says, read_until, wait_until};
use crate::sql::ENDLESS;

pub const LONG_BATTLE: &str = "battle landscape --ticks 900000 --frames-every 500 --seed 1";

pub fn send(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id() as i32), signal).unwrap();
}

#[test]
fn a_signal_pauses_a_battle_at_a_step_and_says_how_to_resume() {
    for signal in [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP] {
        let sandbox = Sandbox::new();
        let child = sandbox.spawn(LONG_BATTLE);
        wait_until(|| sandbox.steps() > 0);
        send(&child, signal);
        assert_says(
            &Outcome::of(child).exits(128 + signal as i32).stdout,
            &["tourney battle --resume 1"],
        );
        sandbox.ok("battle --resume --steps 3");
        sandbox.ok("verify");
    }
}

#[test]
fn a_signal_pauses_a_sweep() {
    let sandbox = Sandbox::new();
    let child = sandbox.spawn("sweep --scenario broccoli --seeds 1..4 --ticks 900000 --yes");
    wait_until(|| sandbox.steps() > 0);
    send(&child, Signal::SIGTERM);
    assert_says(
        &Outcome::of(child).exits(143).stdout,
        &["tourney sweep --resume 1"],
    );
    sandbox.ok("verify --all");
}

#[test]
fn ctrl_c_stops_a_query() {
    let sandbox = Sandbox::after(&["battle"]);
    let mut child = sandbox.spawn(&format!(
        "sql '{ENDLESS} SELECT i FROM n WHERE i < 9000' --format csv"
    ));
    read_until(child.stdout.as_mut().unwrap(), "100\n");
    send(&child, Signal::SIGINT);
    Outcome::of(child).exits(130);
}

#[test]
fn a_second_ctrl_c_ends_a_process_that_cannot_finish_its_step() {
    let sandbox = Sandbox::after(&["battle"]);
    // Nobody reads the rest of this cell, so the process is stuck in writing it.
    let mut child = sandbox.spawn("sql 'SELECT hex(zeroblob(2000000))' --format csv");
    let mut unread = child.stdout.take().unwrap();
    read_until(&mut unread, "0000");
    wait_until(|| {
        send(&child, Signal::SIGINT);
        child.try_wait().unwrap().is_some()
    });
    Outcome::of(child).exits(130);
}

#[test]
fn an_interrupted_job_leaves_no_file_behind() {
    let sandbox = Sandbox::after(&["battle"]);
    let before = sandbox.files();
    let child = sandbox.spawn(&format!("sql '{ENDLESS} SELECT max(i) FROM n' -o rows.csv"));
    wait_until(|| {
        [".tourney-", "tourney.db-wal"]
            .iter()
            .all(|start| sandbox.files().iter().any(|it| it.starts_with(start)))
    });
    send(&child, Signal::SIGINT);
    Outcome::of(child).exits(130);
    assert_eq!(sandbox.files(), before);
}
