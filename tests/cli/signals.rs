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
fn ctrl_c_ends_a_process_whose_output_is_stuck() {
    let sandbox = Sandbox::after(&["battle"]);
    // Nobody reads the rest of this cell.
    let mut child = sandbox.spawn("sql 'SELECT hex(zeroblob(2000000))' --format csv");
    let mut unread = child.stdout.take().unwrap();
    read_until(&mut unread, "0000");
    send(&child, Signal::SIGINT);
    wait_until(|| child.try_wait().unwrap().is_some());
    Outcome::of(child).exits(130);
}

#[test]
fn a_signal_does_not_wait_for_the_end_of_a_slow_tick() {
    let sandbox = Sandbox::new();
    // Each fox looks at every hare in vain, since the fence keeps them apart: an hour's work.
    let world = "width = 1000\nheight = 1000\nmax_agents = 1000000
        species = [{ name = 'hare', role = 'producer', count = 300000 }, { name = 'fox', role = 'consumer', count = 300000, diet = ['hare'], sight = 2000 }]
        obstacle = [{ name = 'field', shape = 'rect', x = 250, y = 500, width = 600, height = 1100, blocks = ['fox'] },
                    { name = 'wood', shape = 'rect', x = 800, y = 500, width = 600, height = 1100, blocks = ['hare'] }]";
    sandbox.write("slow.toml", world);
    let mut child = sandbox.spawn("battle --scenario slow.toml --ticks 1");
    read_until(child.stdout.as_mut().unwrap(), "Battle 1");
    send(&child, Signal::SIGTERM);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_says(
        &Outcome::of(child).exits(143).stdout,
        &["tourney battle --resume 1"],
    );
    assert_eq!(
        sandbox.query("SELECT steps, status FROM battles"),
        ["0|unfinished"]
    );
}

#[test]
fn a_signal_does_not_wait_for_a_resume_to_catch_up_from_its_frame() {
    let sandbox = Sandbox::after(&[
        "battle landscape --ticks 1000000000 --frames-every 1000000000 --steps 1 --seed 1 --yes",
    ]);
    let far_on =
        "UPDATE _battles SET steps = 900000000; UPDATE _ticks SET tick = 900000000 WHERE tick = 1";
    sandbox.database().execute_batch(far_on).unwrap();
    let mut child = sandbox.spawn("battle --resume");
    read_until(
        child.stderr.as_mut().unwrap(),
        "Recomputing 900,000,000 ticks",
    );
    send(&child, Signal::SIGINT);
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_says(
        &Outcome::of(child).exits(130).stdout,
        &["tourney battle --resume 1"],
    );
}

#[test]
fn a_battle_whose_reader_has_gone_says_that_it_is_paused() {
    let sandbox = Sandbox::new();
    let piped = sandbox
        .shell("tourney battle landscape --watch --ticks 5000 --db my.db | head -3")
        .exits(0);
    assert_says(
        &piped.stderr,
        &[
            "battle 1 is paused",
            "`tourney battle --resume 1 --db my.db`",
        ],
    );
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
