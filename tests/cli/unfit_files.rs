//! Database files that cannot be used, or cannot be written.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;

use crate::sandbox::{BINARY, Outcome, Sandbox, assert_says, heroes, piped};

#[test]
fn a_foreign_file_gets_its_own_message_and_is_left_unharmed() {
    let [text, short, foreign] = [(); 3].map(|()| Sandbox::new());
    text.write("tourney.db", heroes(20));
    short.write("tourney.db", "notes\n");
    foreign
        .database()
        .execute_batch("CREATE TABLE recipes (name)")
        .unwrap();
    let newer = Sandbox::after(&["battle"]);
    newer
        .database()
        .execute_batch("PRAGMA user_version = 99")
        .unwrap();
    for (sandbox, phrase) in [
        (text, "not a database"),
        (short, "not a database"),
        (foreign, "another program"),
        (newer, "newer tourney"),
    ] {
        let before = (sandbox.files(), sandbox.bytes("tourney.db"));
        for command in [
            "battle",
            "battle landscape",
            "report",
            "list",
            "sql 'SELECT 1'",
        ] {
            sandbox.fails(command, 1, &["tourney.db", phrase, "hint:"]);
        }
        assert_eq!((sandbox.files(), sandbox.bytes("tourney.db")), before);
    }
}

#[test]
fn a_read_only_file_or_folder_can_be_read_and_says_why_it_cannot_be_written() {
    const NOBODY: u32 = 65534;
    // Permissions do not bind root, so root runs a copy that another user can reach.
    let shelf = Sandbox::new();
    let binary = shelf.path("tourney");
    shelf
        .shell(&format!("cp '{BINARY}' . && chmod 755 . tourney"))
        .exits(0);
    for (file_mode, folder_mode) in [(0o444, 0o777), (0o666, 0o555), (0o444, 0o555)] {
        let sandbox = Sandbox::after(&["battle --steps 2"]);
        let before = (sandbox.files(), sandbox.bytes("tourney.db"));
        let allow = |name, mode| {
            std::fs::set_permissions(sandbox.path(name), Permissions::from_mode(mode)).unwrap()
        };
        allow("tourney.db", file_mode);
        allow("", folder_mode);
        let run = |arguments: &str| {
            let mut command = sandbox.program(&binary);
            if nix::unistd::geteuid().is_root() {
                command.uid(NOBODY).gid(NOBODY);
            }
            Outcome::of(piped(command.args(arguments.split(','))))
        };
        for reading in ["report", "verify", "replay", "sql,SELECT * FROM duels"] {
            run(reading).exits(0);
        }
        for writing in ["battle", "battle,--resume", "delete,battle,1,--yes"] {
            assert_says(&run(writing).exits(1).stderr, &["read-only", "hint:"]);
        }
        assert_eq!((sandbox.files(), sandbox.bytes("tourney.db")), before);
        allow("", 0o700);
    }
}

#[test]
fn a_disk_that_takes_no_more_leaves_a_battle_that_resumes() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(500));
    let unbroken = sandbox.fork();
    unbroken.ok("battle royale --seed 1");
    // A limit on the size of files stands in for a full disk, which only root could arrange.
    let stopped = sandbox
        .shell("ulimit -f 2000; tourney battle royale --seed 1")
        .exits(1);
    assert_says(
        &stopped.stderr,
        &["disk", "full", "tourney battle --resume 1"],
    );
    assert!(sandbox.steps() > 0);
    sandbox.ok("battle --resume");
    assert_eq!(sandbox.digest(), unbroken.digest());
}

#[test]
fn a_lock_file_that_cannot_be_used_is_warned_of_once() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("tourney.db.lock")).unwrap();
    let outcome = sandbox.run("battle").exits(0);
    assert_says(&outcome.stdout, &["Champion"]);
    assert_eq!(outcome.stderr.matches("warning: cannot lock").count(), 1);
}

#[test]
fn checkpoints_ask_for_a_full_flush() {
    let sandbox = Sandbox::after(&["battle"]);
    assert_eq!(
        sandbox.json("sql 'PRAGMA checkpoint_fullfsync'")[0]["checkpoint_fullfsync"],
        1
    );
}
