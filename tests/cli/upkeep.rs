//! Deleting, and which database a command uses.

use crate::sandbox::{Sandbox, assert_says, heroes};

#[test]
fn deleting_gives_the_space_back_and_never_reuses_an_id() {
    let sandbox = Sandbox::after(&["battle"]);
    let (size, standings) = (
        sandbox.bytes("tourney.db").len(),
        sandbox.query("SELECT * FROM standings"),
    );
    for command in [
        "battle royale",
        "battle landscape",
        "sweep --rules plain --vary luck=0,1 --seeds 1..2",
    ] {
        sandbox.ok(command);
    }
    assert!(sandbox.bytes("tourney.db").len() > 10 * size);
    sandbox.fails("delete battle 2", 2, &["--yes"]);
    sandbox.fails(
        "delete roster sample-heroes --yes",
        1,
        &["used by 5 battles"],
    );
    sandbox.fails("delete battle 4 --yes", 1, &["delete experiment 1"]);
    for what in [
        "battle 2",
        "battle 3",
        "experiment 1",
        "roster sample-heroes",
    ] {
        sandbox.ok(&format!("delete {what} --yes"));
    }
    assert!(sandbox.bytes("tourney.db").len() < size + size / 4);
    assert_eq!(sandbox.query("SELECT * FROM standings"), standings);
    assert_says(&sandbox.ok("battle"), &["Battle 8"]);
    sandbox.ok("verify --all");
}

#[test]
fn commands_that_only_read_create_no_database() {
    let sandbox = Sandbox::new();
    for command in [
        "list",
        "list fighters",
        "odds",
        "check heroes",
        "report history",
        "sql --schema",
        "show rules plain",
    ] {
        sandbox.ok(command);
    }
    for command in [
        "report",
        "replay",
        "verify",
        "battle --resume",
        "sql 'SELECT 1'",
        "backup copy.db",
    ] {
        sandbox.fails(command, 1, &["no database", "tourney battle"]);
    }
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn the_flag_wins_over_the_variable_and_the_resume_command_names_the_file() {
    let sandbox = Sandbox::new();
    let script =
        "export TOURNEY_DB=env.db; tourney battle -q && tourney battle --steps 1 --db 'my own.db'";
    assert_says(
        &sandbox.shell(script).exits(0).stdout,
        &["tourney battle --resume 1 --db 'my own.db'"],
    );
    assert_eq!(
        sandbox.files(),
        ["env.db", "env.db.lock", "my own.db", "my own.db.lock"]
    );
}

#[test]
fn deleting_without_room_deletes_nothing_and_says_how_much_it_needs() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(500));
    sandbox.ok("battle royale");
    let rows = sandbox.digest();
    // A limit on the size of files, in blocks of 512 bytes, stands in for a full disk.
    let delete = |megabytes: f64| {
        let blocks = (megabytes * 1e6 / 512.0) as u64;
        sandbox.shell(&format!(
            "ulimit -f {blocks}; tourney delete battle 1 --yes"
        ))
    };
    assert_says(
        &delete(1.0).exits(1).stderr,
        &["was not deleted", "needs about 4.5"],
    );
    assert_eq!(sandbox.digest(), rows);

    assert_says(&delete(4.6).exits(0).stdout, &["freed 3."]);
    assert!(sandbox.bytes("tourney.db").len() < 400_000);
}

#[test]
fn the_next_deletion_finishes_a_clean_up_that_was_cut_short() {
    let sandbox = Sandbox::after(&["battle landscape"]);
    let whole = sandbox.bytes("tourney.db").len();
    let tables = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'battle_id'";
    for table in sandbox.query(tables) {
        sandbox
            .database()
            .execute_batch(&format!("DELETE FROM {table}"))
            .unwrap();
    }
    assert_eq!(sandbox.bytes("tourney.db").len(), whole);

    assert_says(
        &sandbox.ok("delete battle 1 --yes"),
        &["Finished an earlier clean-up"],
    );
    sandbox.fails("delete battle 1 --yes", 1, &["there is no battle 1"]);
    assert!(sandbox.bytes("tourney.db").len() < whole / 4);
}
