//! Deleting, and which database a command uses.

use crate::sandbox::{Sandbox, assert_says};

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
