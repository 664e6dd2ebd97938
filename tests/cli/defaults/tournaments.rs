//! Pairs, points, places and days.

use chrono::{FixedOffset, Utc};

use super::{enter, manual};
use crate::sandbox::{Sandbox, assert_says};

const FIRST_ROUND: [&str; 3] = ["1 --score 1-0", "2 --score 1-0", "3 --score 1-0"];
const SECOND_ROUND: &str = "SELECT a_name, b_name FROM matches WHERE round = 2";

#[test]
fn announced_pairs_stand_until_the_round_is_paired_anew() {
    for (size, change) in [(6, "1 --score 0-1 --replace"), (7, "--withdraw Ann")] {
        let sandbox = manual(size, "swiss");
        enter(&sandbox, &FIRST_ROUND);
        let announced = sandbox.query(SECOND_ROUND);
        assert_says(&enter(&sandbox, &[change]), &["tourney amend 1 --pair"]);
        assert_eq!(sandbox.query(SECOND_ROUND), announced);

        assert_says(&sandbox.ok("amend 1 --pair"), &["Round 2 is paired anew"]);
        assert_ne!(sandbox.query(SECOND_ROUND), announced);
        sandbox.ok("verify --all");

        assert_says(&enter(&sandbox, &["--undo"]), &["has its earlier pairs"]);
        assert_eq!(sandbox.query(SECOND_ROUND), announced);
        sandbox.ok("verify --all");
    }
}

#[test]
fn a_round_with_a_result_cannot_be_paired_anew() {
    let sandbox = manual(6, "swiss");
    enter(&sandbox, &FIRST_ROUND);
    let corrected = enter(&sandbox, &["4 --tie", "1 --score 0-1 --replace"]);
    assert!(!corrected.contains("amend"), "{corrected}");
    sandbox.fails("amend 1 --pair", 1, &["round 2 has begun"]);
    manual(4, "league").fails("amend 1 --pair", 2, &["only a Swiss"]);
}

#[test]
fn a_stored_swiss_keeps_what_was_paired_anew_and_pairs_no_more_unasked() {
    let sandbox = Sandbox::with_fixture("format-2-tournaments.db");
    let pairs = "SELECT a_name, b_name FROM matches WHERE round = 2 AND battle_id = 4";
    let stored = sandbox.query(pairs);
    let replay = sandbox.ok("replay manual-paused");
    assert_eq!(replay.matches("Round 2 is paired anew").count(), 2);
    sandbox.ok("result manual-paused 1 --score 0-1 --replace");
    assert_eq!(sandbox.query(pairs), stored);
    sandbox.ok("amend manual-paused --pair");
    sandbox.ok("fork manual-paused --at 8");
    sandbox.ok("verify --all");
}

#[test]
fn a_bye_counts_once_its_round_has_a_result() {
    for (size, points, win) in [(7, "", 1.0), (5, "--points 3,1,0", 3.0)] {
        let sandbox = manual(size, &format!("swiss {points}"));
        let wins_given = || {
            let shown = sandbox.section("report 1", "standings", "match_points");
            let shown: f64 = shown.iter().map(|it| it.parse::<f64>().unwrap()).sum();
            let stored = sandbox.query("SELECT sum(match_points) FROM standings");
            assert_eq!(stored, [format!("{shown:?}")]);
            (shown / win) as usize
        };
        assert_eq!(wins_given(), 0);
        enter(&sandbox, &FIRST_ROUND[..size / 2]);
        assert_eq!(wins_given(), size / 2 + 1);
        enter(&sandbox, &[&format!("{} --score 1-0", size / 2 + 2)]);
        assert_eq!(wins_given(), size / 2 + 3);
        enter(&sandbox, &["--undo"]);
        assert_eq!(wins_given(), size / 2 + 1);
        sandbox.ok("verify --all");
    }
}

#[test]
fn a_place_that_all_forfeit_goes_to_nobody() {
    let places = "SELECT place FROM standings ORDER BY seat";
    let sandbox = manual(4, "knockout --third-place");
    let semi_finals = ["1 --winner Ann", "2 --winner Bob"];
    enter(&sandbox, &semi_finals);
    let ending = enter(&sandbox, &["3 --forfeit Cy Di", "4 --winner Ann"]);
    assert!(!ending.contains("Third"), "{ending}");
    assert_eq!(sandbox.query(places), ["1", "2", "4", "4"]);

    let sandbox = manual(4, "knockout");
    enter(&sandbox, &semi_finals);
    let ending = enter(&sandbox, &["3 --forfeit Ann Bob"]);
    assert!(!ending.contains("first place is shared"), "{ending}");
    assert_eq!(sandbox.query(places), ["2", "2", "3", "3"]);
    sandbox.ok("verify --all");
}

/// At any moment, the day in at least one of these is not that of UTC.
#[test]
fn days_are_local_and_stored_times_are_not() {
    for (zone, hours) in [("WEST12", -12), ("EAST-14", 14)] {
        let sandbox = manual(4, "league");
        let run = |command: &str| {
            let outcome = sandbox.shell(&format!("TZ={zone} tourney {command}"));
            outcome.exits(0).stdout
        };
        run("result 1 1 --score 1-0");
        let day_of = |sql: &str| {
            let moment: chrono::DateTime<Utc> = sandbox.query(sql)[0].parse().unwrap();
            assert!((Utc::now() - moment).num_minutes().abs() < 30);
            let there = FixedOffset::east_opt(hours * 3600).unwrap();
            moment.with_timezone(&there).date_naive().to_string()
        };
        let entered = day_of("SELECT entered_at FROM entries");
        let played_on = "SELECT played_on FROM matches WHERE match = 1";
        assert_eq!(sandbox.query(played_on), [&*entered]);
        assert_says(&run("report 1 --section matches --format csv"), &[&entered]);

        let started = day_of("SELECT started_at FROM battles");
        for report in ["history --section battles", "fighter Ann --section battles"] {
            assert_says(
                &run(&format!("report {report} --format csv")),
                &[&format!(",{started},")],
            );
        }
        assert_says(
            &run(&format!("report history --since {started}")),
            &["league"],
        );
        sandbox.ok("verify --all");
    }
}

#[test]
fn an_entry_or_a_status_that_is_not_known_is_an_error() {
    for (change, commands) in [
        (
            "_entries SET action = 'adjust'",
            ["report 1", "result 1 2 --tie"],
        ),
        ("_matches SET status = 'void'", ["report 1", "ratings"]),
    ] {
        let sandbox = manual(4, "league");
        enter(&sandbox, &["1 --score 1-0"]);
        sandbox.query(&format!("UPDATE {change}"));
        for command in commands {
            sandbox.fails(command, 1, &["the record of battle 1 is damaged"]);
        }
    }
}
