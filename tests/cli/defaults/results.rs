//! Results that could be misread, or given to the wrong match.

use itertools::Itertools;

use super::rosters::fixture;
use super::{enter, manual};
use crate::sandbox::{Outcome, Sandbox, assert_says};

const MATCHES: &str =
    "SELECT concat_ws(' ', played_on, a_name, b_name, a_score || '-' || b_score, winner_name)
                       FROM matches WHERE status != 'ready' ORDER BY battle_id, match";

pub fn import(sandbox: &Sandbox, name: &str, content: impl AsRef<[u8]>, flags: &str) -> Outcome {
    sandbox.write(name, content);
    sandbox.run(&format!("import {name} --as results --roster club {flags}"))
}

#[track_caller]
pub fn check(content: impl AsRef<[u8]>, flags: &str, notes: &[&str], matches: &[&str]) {
    let sandbox = Sandbox::new();
    assert_says(
        &import(&sandbox, "past.csv", content, flags).exits(0).stderr,
        notes,
    );
    assert_eq!(sandbox.query(MATCHES), matches);
}

#[track_caller]
pub fn is_refused(content: impl AsRef<[u8]>, flags: &str, phrases: &[&str]) {
    let sandbox = Sandbox::new();
    assert_says(
        &import(&sandbox, "past.csv", content, flags).exits(1).stderr,
        phrases,
    );
    assert_eq!(sandbox.files(), ["past.csv"]);
}

fn enter_file(sandbox: &Sandbox, content: &str, flags: &str) -> Outcome {
    sandbox.run_with_input(&format!("result 1 --file - {flags}"), content)
}

#[test]
fn a_match_has_two_sides() {
    for file in [
        "player1,score1,player2,score2,player3,score3\nAnn,7,Bob,5,Cy,10\n",
        "Team A,Team B,Team C,Winner\nAnn,Bob,Cy,Ann\n",
        "winner,winner_partner,loser,loser_partner\nAnn,Bob,Cy,Di\n",
    ] {
        is_refused(file, "--skip-bad", &["a match has two sides"]);
    }
    check(
        "p1,p2,p3,result\nAnn,Bob,,1-0\n",
        "",
        &[],
        &["Ann Bob 1-0 Ann"],
    );
}

#[test]
fn a_match_that_both_sides_list_is_stored_once() {
    let dated = "date,team,opponent,result\n2026-02-07,Otters,Wrens,W\n2026-02-14,Otters,Moles,D\n\
                 2026-02-07,Wrens,Otters,L\n2026-02-21,Wrens,Otters,L\n2026-02-14,Moles,Otters,D\n";
    let matches = [
        "2026-02-07 Otters Wrens Otters",
        "2026-02-14 Otters Moles",
        "2026-02-21 Wrens Otters Otters",
    ];
    check(dated, "", &["2 matches that both sides list"], &matches);
    let undated = "player,opponent,score\nAnn,Bob,2-1\nAnn,Bob,2-1\nBob,Ann,1-2\nBob,Ann,1-2\n";
    check(undated, "", &["both sides"], &["Ann Bob 2-1 Ann"; 2]);
    is_refused(
        dated.replace(
            "21,Wrens,Otters,L",
            "21,Wrens,Otters,L\n2026-02-21,Otters,Wrens,L",
        ),
        "",
        &["lines 5, 6", "another result"],
    );
    check(
        "home,away,score\nAnn,Bob,2-1\nBob,Ann,1-2\n",
        "",
        &[],
        &["Ann Bob 2-1 Ann", "Bob Ann 1-2 Ann"],
    );
}

#[test]
fn a_dated_match_that_the_roster_has_is_passed_over() {
    let march = "date,a,b,result\n2026-03-01,Ann,Bob,1-0\n2026-03-02,Bob,Cy,1-0\n";
    let april = format!("{march}2026-04-01,Cy,Ann,1-0\n");
    let (imported, entered) = (Sandbox::new(), manual(3, "league"));
    import(&imported, "march.csv", march, "").exits(0);
    enter_file(&entered, march, "").exits(0);
    for sandbox in [imported, entered] {
        let told = import(&sandbox, "april.csv", &april, "").exits(0).stdout;
        assert_says(&told, &["2 rows that the roster has already"]);
        assert_says(
            &import(&sandbox, "april.csv", &april, "").exits(0).stdout,
            &["unchanged"],
        );
        assert_says(
            &import(&sandbox, "all.csv", &april, "").exits(0).stdout,
            &["nothing new"],
        );
        assert_eq!(sandbox.query(MATCHES).len(), 3);
        for rating in sandbox.section("ratings", "ratings", "rating") {
            assert!((rating.parse::<f64>().unwrap() - 1500.0).abs() < 0.01);
        }
        // A second match on the same day, with the same result.
        import(
            &sandbox,
            "may.csv",
            format!("{april}2026-04-01,Cy,Ann,1-0\n"),
            "",
        )
        .exits(0);
        assert_eq!(sandbox.query(MATCHES).len(), 4);
        sandbox.ok("verify --all");
    }
}

#[test]
fn an_undated_file_that_has_grown_is_refused() {
    let (sandbox, rows) = (Sandbox::new(), "winner,loser\nAnn,Bob\nBob,Cy\nCy,Ann\n");
    import(&sandbox, "one.csv", rows, "").exits(0);
    let grown = format!("{rows}Di,Ann\n");
    assert_says(
        &import(&sandbox, "two.csv", &grown, "").exits(1).stderr,
        &["--name one --replace"],
    );
    import(
        &sandbox,
        "top.csv",
        rows.replace("loser\n", "loser\nDi,Ann\n"),
        "",
    )
    .exits(1);
    import(&sandbox, "two.csv", &grown, "--name one --replace").exits(0);
    assert_eq!(sandbox.query(MATCHES).len(), 4);
}

#[test]
fn a_row_goes_to_the_match_with_its_sides() {
    for legs in [2, 4] {
        let sandbox = manual(5, &format!("league --legs {legs}"));
        let names = ["Eli", "Ann", "Di", "Bob", "Cy"];
        let pairs = names
            .iter()
            .cartesian_product(names)
            .filter(|(a, b)| *a != b);
        let rows = pairs
            .map(|(home, away)| format!("{home},{away},2-1\n"))
            .join("");
        enter_file(
            &sandbox,
            &format!("home,away,score\n{}", rows.repeat(legs / 2)),
            "",
        )
        .exits(0);
        let home_wins = "SELECT count(*) FROM matches WHERE a_score = 2 AND b_score = 1";
        assert_eq!(sandbox.number(home_wins), 10 * legs as i64);
    }
}

#[test]
fn another_day_is_another_match() {
    let weeks = [
        "2026-03-01 Ann Bob 1-0 Ann",
        "2026-03-08 Bob Ann 1-0 Bob",
        "2026-03-15 Ann Bob 1-0 Ann",
    ];
    let file = |week: &str| {
        format!(
            "date,home,away,result\n{}\n",
            week.split(' ').take(4).join(",")
        )
    };
    for flags in ["", "--replace"] {
        let sandbox = manual(2, "league --legs 3");
        for week in weeks {
            assert_says(
                &enter_file(&sandbox, &file(week), flags).exits(0).stdout,
                &["Entered 1 result"],
            );
            assert_says(
                &enter_file(&sandbox, &file(week), flags).exits(0).stdout,
                &["1 there already"],
            );
        }
        assert_eq!(sandbox.query(MATCHES), weeks);
    }
}

#[test]
fn a_row_that_stays_in_doubt_is_refused() {
    for (legs, first, second) in [
        (2, "winner,loser\nAnn,Bob\n", "winner,loser\nAnn,Bob\n"),
        (
            2,
            "home,away,score\nAnn,Bob,1-0\n",
            "home,away,score\nAnn,Bob,2-0\n",
        ),
        (
            3,
            "home,away,score\nAnn,Bob,1-0\nBob,Ann,1-0\n",
            "home,away,score\nAnn,Bob,1-0\n",
        ),
    ] {
        let sandbox = manual(2, &format!("league --legs {legs}"));
        enter_file(&sandbox, first, "").exits(0);
        let before = sandbox.digest();
        assert_says(
            &enter_file(&sandbox, second, "").exits(1).stderr,
            &["could be", "`match`"],
        );
        assert_eq!(sandbox.digest(), before);
    }
    // One file that grows is in no doubt.
    let (sandbox, mut rows) = (manual(2, "league --legs 3"), "winner,loser\n".to_owned());
    for _ in 0..3 {
        rows += "Ann,Bob\n";
        assert_says(
            &enter_file(&sandbox, &rows, "").exits(0).stdout,
            &["Entered 1 result"],
        );
    }
}

#[test]
fn an_awarded_score_counts_in_the_tie_breaks_and_is_no_duel() {
    let rest = "home,away,home_score,away_score,status\nBob,Cy,1,0,\nAnn,Bob,1,1,\n";
    let (from_a_file, by_hand) = (manual(3, "league"), manual(3, "league"));
    enter_file(
        &from_a_file,
        "home,away,score,status\nAnn,Cy,3-0,awarded\n",
        "",
    )
    .exits(0);
    by_hand.fails("result 1 2 --forfeit Cy --score 1-1", 2, &["not level"]);
    assert_says(
        &enter(&by_hand, &["2 --forfeit Cy --score 3-0"]),
        &["Cy forfeits to Ann, who is awarded 3-0"],
    );
    for sandbox in [from_a_file, by_hand] {
        assert_says(
            &enter_file(&sandbox, rest, "").exits(0).stdout,
            &["Champion: Ann"],
        );
        assert_eq!(
            sandbox.section("report", "standings", "name wins score_for")[0],
            "Ann|0|4"
        );
        assert_eq!(sandbox.number("SELECT count(*) FROM duels"), 4);
        sandbox.ok("verify --all");
    }
    check(
        "a,b,score,status\nAnn,Bob,0-3,walkover\n",
        "",
        &[],
        &["Ann Bob 0-3 Bob"],
    );
}

#[test]
fn scores_are_read_under_their_usual_titles_or_said_to_be_left_out() {
    for titles in ["gf,ga", "For,Against", "score,opponent_score"] {
        let file =
            format!("team,opponent,result,{titles}\nOtters,Wrens,W,3,1\nMoles,Wrens,L,0,4\n");
        check(
            file,
            "",
            &[],
            &["Otters Wrens 3-1 Otters", "Moles Wrens 0-4 Wrens"],
        );
    }
    check(
        "winner,loser,winner_goals,loser_goals\nAnn,Bob,3,1\n",
        "",
        &[],
        &["Ann Bob 3-1 Ann"],
    );
    check(
        "winner,loser,tore,gegentore\nAnn,Bob,3,1\n",
        "",
        &["left out `tore`, `gegentore`"],
        &["Ann Bob Ann"],
    );
}

#[test]
fn a_score_that_starts_with_the_away_side_is_said_to() {
    for (titles, row) in [
        ("Result,Away,Home", "3-1,Wrens,Otters"),
        ("Visitor,Home,Score", "Wrens,Otters,3-1"),
    ] {
        check(
            format!("{titles}\n{row}\n"),
            "",
            &["the first number of a score goes to"],
            &["Wrens Otters 3-1 Wrens"],
        );
    }
}

#[test]
fn a_column_of_letters_is_understood_whole_or_not_at_all() {
    for rows in [
        "Otters,Wrens,V\nWrens,Moles,D\n",
        "Otters,Wrens,W\nWrens,Moles,G\n",
    ] {
        is_refused(
            format!("team,opponent,result\n{rows}"),
            "--skip-bad",
            &["no letter of that column"],
        );
    }
    check(
        "home,away,result\nAnn,Bob,H\nAnn,Bob,A\nAnn,Bob,D\n",
        "",
        &[],
        &["Ann Bob Ann", "Ann Bob Bob", "Ann Bob"],
    );
}

#[test]
fn the_matches_of_a_day_go_in_the_order_of_time() {
    let in_order = ["2026-03-01 Ann Bob 1-0 Ann", "2026-03-01 Ann Bob 0-1 Bob"];
    for file in [
        "date,a,b,result\n2026-03-01 21:00,Ann,Bob,0-1\n2026-03-01 9:00,Ann,Bob,1-0\n",
        "date,time,a,b,result\n2026-03-01,1:30 PM,Ann,Bob,0-1\n2026-03-01,11:30 AM,Ann,Bob,1-0\n",
        "date,a,b,result\n2026-03-01T10:00:00Z,Ann,Bob,0-1\n2026-03-01T11:00:00+02:00,Ann,Bob,1-0\n",
    ] {
        check(file, "", &["in the order of time"], &in_order);
    }
    let descending =
        "date,a,b,result\n2026-03-01,Ann,Bob,0-1\n2026-03-01,Ann,Bob,1-0\n2026-02-01,Ann,Bob,2-2\n";
    check(
        descending,
        "",
        &[],
        &[in_order[0], in_order[1], "2026-02-01 Ann Bob 2-2"],
    );
}

#[test]
fn a_short_year_is_not_in_the_future() {
    let file =
        "date,a,b,result\n30/07/66,Ann,Bob,4-2\n20/07/69,Ann,Bob,1-0\n01/01/25,Ann,Bob,0-0\n";
    for format in ["dmy", "%d/%m/%y"] {
        let matches = [
            "1966-07-30 Ann Bob 4-2 Ann",
            "1969-07-20 Ann Bob 1-0 Ann",
            "2025-01-01 Ann Bob 0-0",
        ];
        check(file, &format!("--date-format {format}"), &[], &matches);
    }
}

#[test]
fn an_error_of_a_spreadsheet_is_no_fighter_and_no_result() {
    let as_text = "a,b,result\nAnn,Bob,1-0\nAnn,#N/A,0-1\n#REF!,Bob,0-1\nBob,Ann,#DIV/0!\n";
    for file in [fixture("error-results.xlsx"), as_text.into()] {
        is_refused(&file, "", &["2 faulty rows", "#N/A"]);
        check(file, "--skip-bad", &["3 cells"], &["Ann Bob 1-0 Ann"]);
    }
}

#[test]
fn a_rematch_in_a_bracket_is_told_from_a_correction_and_a_repeat() {
    let titles = "date,a,b,score\n";
    let morning = format!(
        "{titles}2026-03-01,Ann,Di,2-0\n2026-03-01,Bob,Cy,2-0\n2026-03-01,Ann,Bob,2-1\n2026-03-01,Cy,Di,2-0\n"
    );
    let sandbox = manual(4, "double");
    let of_bob_and_cy = || sandbox.query("SELECT b_score FROM matches WHERE match IN (2, 5)");
    enter_file(&sandbox, &morning, "").exits(0);
    assert_says(
        &enter_file(&sandbox, &morning, "").exits(0).stdout,
        &["4 there already"],
    );

    let corrected = morning.replace("Bob,Cy,2-0", "Bob,Cy,2-1");
    assert_says(
        &enter_file(&sandbox, &corrected, "").exits(1).stderr,
        &["line 3: match 2 is decided already"],
    );
    enter_file(&sandbox, &corrected, "--replace").exits(0);
    assert_eq!(of_bob_and_cy(), ["1", ""]);

    let again = "2026-03-01,Bob,Cy,2-1\n";
    assert_says(
        &enter_file(&sandbox, &format!("{titles}{again}"), "")
            .exits(1)
            .stderr,
        &["new result for match 5"],
    );
    enter_file(&sandbox, &format!("{corrected}{again}"), "").exits(0);
    assert_eq!(of_bob_and_cy(), ["1", "1"]);
}

#[test]
fn a_result_that_was_typed_does_not_swallow_a_dated_row() {
    let sandbox = manual(2, "league --legs 4");
    enter(&sandbox, &["1 --score 1-0"]);
    let outcome = enter_file(
        &sandbox,
        "date,home,away,score\n2020-01-01,Ann,Bob,1-0\n",
        "",
    );
    assert_says(&outcome.exits(1).stderr, &["new result for match 3"]);
}

#[test]
fn only_home_and_away_are_never_turned_round() {
    for (titles, code) in [("player1,player2", 0), ("home,away", 1)] {
        let file = format!("date,{titles},score\n2026-03-01,Ann,Bob,1-0\n2026-03-08,Ann,Bob,2-0\n");
        enter_file(&manual(2, "league --legs 2"), &file, "").exits(code);
    }
}

#[test]
fn a_file_that_has_grown_does_not_store_a_corrected_match_beside_the_old() {
    let (sandbox, march) = (
        Sandbox::new(),
        "date,home,away,score\n2026-03-01,Ann,Bob,1-0\n2026-03-02,Cy,Di,2-2\n",
    );
    import(&sandbox, "march.csv", march, "").exits(0);
    let april = march.replace("1-0", "0-1") + "2026-04-01,Ann,Cy,3-0\n";
    assert_says(
        &import(&sandbox, "april.csv", april, "").exits(1).stderr,
        &["line 2: the roster has another result"],
    );
    // The return game of the same day is another match.
    import(
        &sandbox,
        "evening.csv",
        "date,home,away,score\n2026-03-01,Bob,Ann,0-1\n",
        "",
    )
    .exits(0);
    assert_eq!(sandbox.query(MATCHES).len(), 3);
}

#[test]
fn a_match_that_is_imported_and_then_entered_is_rated_once() {
    let sandbox = manual(3, "league");
    let week = "date,a,b,score\n2026-02-07,Ann,Bob,2-1\n2026-02-07,Cy,Bob,0-1\n";
    import(&sandbox, "week.csv", week, "").exits(0);
    enter_file(&sandbox, week, "").exits(0);
    assert_says(&sandbox.ok("ratings"), &["2 duels"]);
    assert_says(&sandbox.ok("ratings --battle 1"), &["2 duels"]);
    assert_says(&sandbox.ok("report fighter Bob"), &["Its Elo is 1501,"]);
    enter_file(&sandbox, "date,a,b,score\n2026-02-07,Ann,Cy,1-0\n", "").exits(0);
    sandbox
        .database()
        .execute(
            "UPDATE _battles SET started_at = '2026-01-01T00:00:00Z'",
            [],
        )
        .unwrap();
    assert_says(&sandbox.ok("ratings"), &["3 duels"]);
}
