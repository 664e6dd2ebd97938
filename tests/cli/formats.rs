//! A database of every released format still opens, reports, resumes and verifies.
//!
//! `tests/fixtures/format-N.db` was written by the first release of format N, with `make.sh`. Never remake one.

use crate::sandbox::{Sandbox, assert_says, project};

#[test]
fn every_format_has_a_fixture_that_opens_whole() {
    let current = Sandbox::after(&["battle"]).number("PRAGMA user_version");
    for format in 1..=current {
        let sandbox = Sandbox::new();
        sandbox.write(
            "tourney.db",
            std::fs::read(project(&format!("tests/fixtures/format-{format}.db"))).unwrap(),
        );
        assert_eq!(sandbox.number("PRAGMA user_version"), format);
        assert_says(&sandbox.ok("verify --all"), &["8 battles"]);
        let mut shown =
            sandbox.query("SELECT name, kind, status, steps FROM battles WHERE name NOTNULL");
        for kind in ["ring", "royale", "landscape"] {
            assert!(
                !sandbox
                    .ok(&format!("report {kind}-done"))
                    .contains("unfinished")
            );
            assert_says(
                &sandbox.ok(&format!("report {kind}-paused")),
                &["unfinished"],
            );
            sandbox.ok(&format!("battle --resume {kind}-paused"));
        }
        sandbox.ok("battle --resume landscape-done --ticks 20");
        sandbox.ok("report experiment 1");
        sandbox.ok("verify --all");
        shown.extend(
            sandbox
                .query("SELECT name, status, steps, winner_name FROM battles WHERE name NOTNULL"),
        );
        shown.extend(
            sandbox
                .query("SELECT battle_id, species, population, energy FROM ticks WHERE tick = 12"),
        );
        shown.extend(sandbox.section(
            "report history --top 3",
            "hall_of_fame",
            "name titles wins losses ties",
        ));
        insta::assert_snapshot!(format!("format-{format}"), shown.join("\n"));
    }
}
