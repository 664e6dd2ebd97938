//! `backup`, `restore`, and the files that `-o` writes.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{Sandbox, assert_says, wait_until};
use crate::signals::LONG_BATTLE;

/// With a backup, `safe.db`, from before a battle that was killed. Also the rows of that backup.
fn killed_after_a_backup() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::after(&["battle", "backup safe.db"]);
    let rows = sandbox.digest();
    let mut child = sandbox.spawn(LONG_BATTLE);
    wait_until(|| sandbox.steps() > 1000);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!sandbox.bytes("tourney.db-wal").is_empty());
    (sandbox, rows)
}

fn mode(sandbox: &Sandbox, name: &str) -> u32 {
    sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777
}

#[test]
fn a_backup_is_restored_whole_whatever_a_kill_has_left() {
    let (killed, rows) = killed_after_a_backup();
    let backup = killed.bytes("safe.db");
    for mishap in ["true", "rm tourney.db", "echo ruined > tourney.db"] {
        let sandbox = killed.fork();
        sandbox.shell(mishap).exits(0);
        assert_says(
            &sandbox.ok("restore safe.db --yes"),
            &["1 battle, 1 roster"],
        );
        assert_eq!(sandbox.digest(), rows, "{mishap}");
        assert_eq!(sandbox.query("PRAGMA journal_mode"), ["wal"]);
        assert_eq!(sandbox.query("PRAGMA auto_vacuum"), ["2"]);
        assert_eq!(sandbox.bytes("safe.db"), backup);
        assert_eq!(
            sandbox.path("tourney.db.damaged").exists(),
            mishap.contains("ruined")
        );
        sandbox.ok("battle");
        sandbox.ok("verify --all");
    }
}

#[test]
fn a_backup_does_not_go_beside_the_log_of_another_database() {
    let (sandbox, _) = killed_after_a_backup();
    sandbox
        .shell("rm tourney.db; touch old.db-journal")
        .exits(0);
    let advice = "`tourney restore safe.db --db tourney.db`";
    sandbox.fails(
        "backup tourney.db --db safe.db",
        1,
        &["tourney.db-wal", advice],
    );
    sandbox.fails("backup old.db --db safe.db", 1, &["old.db-journal"]);
    assert!(!sandbox.path("tourney.db").exists());
}

#[test]
fn restoring_asks_first_and_changes_nothing_when_it_refuses() {
    let sandbox = Sandbox::after(&["battle", "backup safe.db", "battle"]);
    let rows = sandbox.digest();
    let mut torn = sandbox.bytes("safe.db");
    let page = sandbox.number("SELECT rootpage FROM sqlite_schema WHERE name = '_rounds'");
    torn[(page as usize - 1) * 4096..][..100].fill(0xff);
    sandbox.write("torn.db", torn);
    sandbox.write("empty.db", "");
    sandbox.write("notes.txt", "notes");

    sandbox.fails(
        "restore safe.db",
        2,
        &["(2 battles, 1 roster) with safe.db (1 battle", "--yes"],
    );
    sandbox.fails("restore tourney.db --yes", 2, &["itself"]);
    for (file, phrase) in [
        ("torn.db", "integrity"),
        ("empty.db", "empty"),
        ("notes.txt", "not a database"),
        ("none.db", "cannot read"),
    ] {
        sandbox.fails(&format!("restore {file} --yes"), 1, &[file, phrase]);
    }
    let other_program = sandbox.database();
    other_program.execute_batch("PRAGMA user_version").unwrap();
    sandbox.fails(
        "restore safe.db --yes",
        1,
        &["another program has the file open"],
    );
    assert_eq!(sandbox.digest(), rows);
}

#[test]
fn copies_and_replacements_keep_their_permissions() {
    let sandbox = Sandbox::after(&["battle"]);
    let script = "umask 022; touch old.csv; chmod 600 tourney.db; chmod 640 old.csv
        tourney backup safe.db && tourney list -o old.csv && tourney list -o new.csv && tourney restore safe.db --db new.db";
    sandbox.shell(script).exits(0);
    let modes = ["safe.db", "new.db", "old.csv", "new.csv"].map(|name| mode(&sandbox, name));
    assert_eq!(modes, [0o600, 0o600, 0o640, 0o644]);
}

#[test]
fn an_open_descriptor_is_written_to_and_not_replaced() {
    let sandbox = Sandbox::after(&["battle"]);
    let query = "tourney sql 'SELECT 1 AS n' --format csv";
    for script in [
        format!("echo a > log; {query} -o /dev/stdout >> log; echo z >> log"),
        format!("{{ echo a; {query} -o /dev/fd/1; echo z; }} > log"),
        format!("echo a > log; {query} -o /dev/fd/7 7>> log; echo z >> log"),
        format!("ln -s /dev/stdout link; echo a > log; {query} -o link >> log; echo z >> log"),
    ] {
        sandbox.shell(&script).exits(0);
        assert_eq!(sandbox.text("log"), "a\nn\n1\nz\n", "{script}");
    }
}

#[test]
fn a_ruined_database_keeps_its_link_and_its_permissions_and_no_log_is_left() {
    let sandbox = Sandbox::after(&["battle --db first.db", "backup safe.db --db first.db"]);
    let script = "rm first.db*; echo ruined > real.db; chmod 600 real.db; ln -s real.db tourney.db";
    sandbox.shell(script).exits(0);
    sandbox.ok("restore safe.db --yes");
    assert!(sandbox.path("tourney.db").is_symlink());
    assert_eq!(mode(&sandbox, "real.db"), 0o600);
    assert_eq!(
        sandbox.files(),
        ["real.db", "real.db.damaged", "safe.db", "tourney.db"]
    );
    sandbox.ok("verify 1 --db real.db");
}
