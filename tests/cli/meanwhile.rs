//! A reader gives the whole answer or says that the data changed, whatever happens meanwhile.

use std::os::unix::process::CommandExt;
use std::process::Child;

use nix::sys::signal::Signal;

use crate::sandbox::{BINARY, Outcome, Sandbox, assert_says, piped, read_until, wait_until};
use crate::signals::send;

/// Holds the child still while the command runs.
fn meanwhile(sandbox: &Sandbox, mut child: Child, command: &str) -> Outcome {
    send(&child, Signal::SIGSTOP);
    assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
    sandbox.ok(command);
    send(&child, Signal::SIGCONT);
    Outcome::of(child)
}

#[test]
fn a_replay_says_that_its_battle_was_deleted() {
    for (battle, first_step) in [
        ("battle --all --rules heroes", "Round 1"),
        ("battle royale", "Combat 1"),
        ("battle landscape", "Tick 0"),
    ] {
        let sandbox = Sandbox::after(&[battle]);
        let mut child = sandbox.spawn("replay --delay 3");
        read_until(child.stdout.as_mut().unwrap(), first_step);
        let outcome = meanwhile(&sandbox, child, "delete battle 1 --yes").exits(1);
        assert_says(&outcome.stderr, &["battle 1 was deleted while it was read"]);
    }
}

#[test]
fn a_render_is_whole_though_its_battle_is_deleted() {
    let sandbox = Sandbox::after(&["battle landscape --ticks 60", "render -o whole.gif"]);
    let child = sandbox.spawn("render -o run.gif");
    let is_draft = |name: &String| {
        name.starts_with(".tourney-") && sandbox.path(name).metadata().is_ok_and(|it| it.len() > 0)
    };
    wait_until(|| sandbox.files().iter().any(is_draft));
    meanwhile(&sandbox, child, "delete battle 1 --yes").exits(0);
    assert!(sandbox.bytes("run.gif") == sandbox.bytes("whole.gif"));
}

#[test]
fn verifying_all_covers_a_battle_that_is_deleted_before_its_turn() {
    let sandbox = Sandbox::after(&[
        "battle landscape --ticks 4000 --frames-every 1000 --seed 1",
        "battle",
    ]);
    let child = sandbox.spawn("verify --all");
    // An open log shows that it has begun, and its first battle takes far longer than this.
    wait_until(|| sandbox.path("tourney.db-shm").exists());
    std::thread::sleep(std::time::Duration::from_millis(100));
    let outcome = meanwhile(&sandbox, child, "delete battle 2 --yes").exits(0);
    assert_says(&outcome.stdout, &["Battle 1 is verified", "as recomputed"]);
}

#[test]
fn a_reader_that_may_not_write_says_when_the_owner_has() {
    const NOBODY: u32 = 65534;
    let sandbox = Sandbox::after(&["battle royale"]);
    sandbox
        .shell(&format!(
            "cp '{BINARY}' . && chmod 755 . tourney && chmod 444 tourney.db"
        ))
        .exits(0);
    let mut reader = sandbox.program(sandbox.path("tourney"));
    if nix::unistd::geteuid().is_root() {
        reader.uid(NOBODY).gid(NOBODY);
    }
    // Far more than a pipe holds, so it waits in the middle.
    let mut child = piped(reader.args(["sql", "SELECT * FROM duels", "--format", "csv"]));
    read_until(child.stdout.as_mut().unwrap(), "royale");
    sandbox.shell("chmod 644 tourney.db").exits(0);
    let outcome = meanwhile(&sandbox, child, "delete battle 1 --yes").exits(1);
    assert_says(&outcome.stderr, &["the data changed", "try again"]);
}
