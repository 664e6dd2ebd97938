//! Advised commands reach the database that was in use, and can be run as they are printed.

use itertools::Itertools;

use crate::sandbox::{Sandbox, heroes};

/// The commands in backticks.
fn advised(text: &str) -> Vec<&str> {
    let quoted = text.split('`').skip(1).step_by(2);
    quoted.filter(|text| text.starts_with("tourney")).collect()
}

#[test]
fn following_the_advice_to_delete_leaves_the_default_database_alone() {
    let sandbox = Sandbox::after(&["battle", "battle --db=-other.db"]);
    let refusal = sandbox
        .shell("COLUMNS=30 tourney delete roster sample-participants --db=-other.db")
        .exits(1);
    assert_eq!(
        advised(&refusal.stderr),
        ["tourney delete battle 1 --db=-other.db"]
    );

    sandbox
        .shell(&format!("{} --yes", advised(&refusal.stderr)[0]))
        .exits(0);
    assert_eq!(sandbox.json("list --db=-other.db"), serde_json::json!([]));
    assert_eq!(sandbox.number("SELECT count(*) FROM battles"), 1);
}

#[test]
fn every_advised_command_names_the_database() {
    let sandbox = Sandbox::after(&[
        "battle --db 'my own.db'",
        "battle royale --steps 5 --db 'my own.db'",
        "sweep --rules plain --db 'my own.db'",
    ]);
    for arguments in [
        "report 9",
        "report nine",
        "report --kind landscape",
        "report 2 --fail-outside 40..60",
        "report fighter Nobody",
        "report experiment 9",
        "report history --kind landscape",
        "render 2 -o a.gif",
        "odds --battle 1",
        "battle --roster none",
        "battle ring --resume",
        "battle --resume 3",
        "sweep --resume",
        "delete battle 3",
        "delete experiment x",
        "sql 'SELECT nothing'",
    ] {
        let outcome = sandbox.run(&format!("{arguments} --db 'my own.db'"));
        let said = outcome.stdout + &outcome.stderr;
        let commands = advised(&said);
        assert!(!commands.is_empty(), "{arguments}: {said}");
        assert!(
            commands.iter().all(|it| it.ends_with(" --db 'my own.db'")),
            "{said}"
        );
    }
}

#[test]
fn the_next_command_works_for_a_roster_whose_name_starts_with_a_dash() {
    let sandbox = Sandbox::new();
    sandbox.write("team.csv", heroes(4));
    let said = sandbox.ok("import team.csv '--roster=-a team' --db=-1.db");
    let next = said
        .lines()
        .filter_map(|line| line.strip_prefix("  Next: "));
    let played = sandbox.shell(next.exactly_one().unwrap()).exits(0);
    assert!(played.stdout.contains("roster -a team"));
}
