//! Tournaments that people play, and `tourney result`.

use crate::sandbox::{Outcome, Sandbox, assert_says};

fn club(kind: &str, names: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", names.replace(' ', "\n"));
    sandbox.ok(&format!("battle {kind} --manual"));
    sandbox
}

fn matches(sandbox: &Sandbox) -> Vec<String> {
    sandbox.query(
        "SELECT a_name, b_name, a_score, b_score, winner_name, status FROM matches ORDER BY match",
    )
}

#[test]
fn what_cannot_be_entered_is_refused_by_name_with_what_can_be_played() {
    let sandbox = club("knockout", "Ann Bob Cy Dee Eli");
    sandbox.ok("result 1 3 --winner Bob");
    let rows = sandbox.digest();
    for (flags, code, phrase) in [
        (
            "2 --winner Ann",
            1,
            "match 2 is not ready: it is Ann v winner of 1",
        ),
        ("9 --winner Ann", 1, "there is no match 9"),
        ("0 --winner Ann", 1, "there is no match 0"),
        ("1 --winner Ann", 1, "Ann is not in match 1"),
        ("1 --winner Elli", 1, "did you mean `Eli`?"),
        ("--winner Cy", 1, "Cy has no match that is ready"),
        ("1 --tie", 1, "match 1 cannot be a tie"),
        ("1 --score 2-2", 1, "shoot-out"),
        (
            "3 --winner Cy",
            1,
            "match 3 is decided already: Bob beats Cy",
        ),
    ] {
        sandbox.fails(
            &format!("result 1 {flags}"),
            code,
            &[phrase, "Match 1, quarter-final: Dee v Eli"],
        );
    }
    for (flags, code, phrase) in [
        ("1 --score -1-2", 2, "write a score as 2-1"),
        ("1", 2, "--winner"),
        ("--winner Bob --replace", 2, "needs the number of the match"),
        ("--withdraw Cy", 1, "Cy has no match left"),
    ] {
        sandbox.fails(&format!("result 1 {flags}"), code, &[phrase]);
    }
    assert_says(&sandbox.ok("result 1 3 --winner Bob"), &["there already"]);
    assert_eq!(sandbox.digest(), rows);
    sandbox.ok("battle --roster sample-heroes");
    sandbox.fails("result 2 --undo", 2, &["battle 2 is a ring"]);
}

#[test]
fn a_correction_asks_before_it_reopens_matches_and_an_undo_brings_them_back() {
    let sandbox = club("knockout", "Ann Bob Cy Dee");
    for flags in [
        "1 --score 1-3 --winner Ann",
        "2 --score 1-1 --winner Cy",
        "--forfeit Cy",
    ] {
        sandbox.ok(&format!("result 1 {flags}"));
    }
    let finished = [
        "Ann|Dee|3|1|Ann|entered",
        "Bob|Cy|1|1|Cy|entered",
        "Ann|Cy|||Ann|forfeit",
    ];
    assert_eq!(matches(&sandbox), finished);

    sandbox.fails(
        "result 1 1 --score 0-2 --replace",
        2,
        &["Match 3, final: Cy forfeits to Ann", "--yes"],
    );
    assert_eq!(matches(&sandbox), finished);
    sandbox.ok("result 1 1 --score 0-2 --replace --yes");
    assert_eq!(matches(&sandbox)[2], "Dee|Cy||||ready");
    assert_eq!(
        sandbox.query("SELECT status, winner_name, steps FROM battles"),
        ["unfinished||4"]
    );

    assert_says(
        &sandbox.ok("result 1 --undo"),
        &["Entry 4 is undone", "Champion: Ann"],
    );
    assert_eq!(matches(&sandbox), finished);
    // The same fighter goes on, so nothing is asked.
    sandbox.ok("result 1 1 --score 4-1 --replace");
    assert_eq!(
        sandbox.query("SELECT action, is_correction, undoes FROM entries WHERE entry > 2"),
        ["forfeit|0|", "result|1|", "undo|0|4", "result|1|"]
    );
    assert_eq!(
        sandbox.query("SELECT name, result, decided_by FROM duels WHERE step = 2 ORDER BY seat"),
        ["Bob|loss|entry", "Cy|win|entry"]
    );
    sandbox.ok("verify");
}

#[test]
fn in_a_swiss_only_a_round_without_a_result_is_paired_anew() {
    let sandbox = club("swiss", "Ann Bob Cy Dee");
    let round_two = || sandbox.query("SELECT a_name || ' ' || b_name FROM matches WHERE round = 2");
    sandbox.ok("result 1 --winner Ann");
    sandbox.ok("result 1 --winner Bob");
    assert_eq!(round_two(), ["Bob Ann", "Cy Dee"]);
    sandbox.ok("result 1 2 --winner Dee --replace");
    assert_says(&sandbox.ok("amend 1 --pair"), &["Round 2 is paired anew"]);
    assert_eq!(round_two(), ["Dee Ann", "Bob Cy"]);
    sandbox.ok("result 1 3 --tie");
    sandbox.ok("result 1 2 --winner Bob --replace");
    assert_eq!(round_two(), ["Dee Ann", "Bob Cy"]);
    sandbox.ok("verify");
}

#[test]
fn a_swiss_stops_pairing_who_withdraws_and_announces_a_rematch() {
    let sandbox = club("swiss --rounds 3", "Ann Bob Cy Dee");
    sandbox.ok("result 1 --withdraw Dee");
    sandbox.ok("result 1 --withdraw Cy");
    assert_says(&sandbox.ok("result 1 --tie"), &["meet again in match 4"]);
    assert_says(
        &sandbox.ok("result 1 --winner Bob"),
        &[
            "Champion: Bob, with 2.5 points",
            "1 rematch could not be avoided",
        ],
    );
}

#[test]
fn an_entry_overrides_the_rules_of_a_simulated_tournament() {
    let sandbox = Sandbox::new();
    sandbox.import("three.txt", "Ann,Mage\nBob,Rogue\nCy,Mage");
    sandbox.ok("battle knockout");
    sandbox.ok("result 1 1 --winner Bob --replace --yes");
    assert_says(
        &sandbox.ok("battle --resume"),
        &["Ann v Bob", "Champion: Ann"],
    );
    assert_eq!(sandbox.query("SELECT match, b_name FROM games"), ["2|Bob"]);
    sandbox.ok("verify");
}

#[test]
fn the_fixtures_with_their_scores_filled_in_are_a_results_file() {
    let sandbox = club("league --legs 2", "=Ann Bob Bob");
    sandbox.ok("report --section fixtures -o week.csv");
    sandbox.write(
        "week.csv",
        sandbox.text("week.csv").replacen(",,\n", ",2,0\n", 4),
    );
    assert_says(
        &sandbox.ok("result 1 --file week.csv"),
        &["Entered 4 results; 2 not played yet"],
    );
    assert_says(
        &sandbox.ok("result 1 --file week.csv"),
        &["Entered 0 results; 4 there already"],
    );
    sandbox.fails("result 1 --winner Bob", 2, &["2 fighters are called `Bob`"]);
    sandbox.ok("result 1 --winner 'Bob #3' --score 0-1");
    assert_eq!(
        sandbox.query("SELECT sum(a_score), sum(b_score) FROM matches"),
        ["8|1"]
    );
}

#[test]
fn a_row_without_a_number_is_the_match_with_its_sides() {
    let sandbox = club("league --legs 2", "Ann Bob");
    let enter = |rows: &str| {
        sandbox
            .run_with_input("result 1 --file -", &format!("home,away,score\n{rows}"))
            .exits(0)
            .stdout
    };
    assert_says(&enter("bob,ann,0-1"), &["Entered 1 result."]);
    assert_says(
        &enter("Bob,Ann,0-1"),
        &["Entered 0 results; 1 there already"],
    );
    assert_says(&enter("Ann,Bob,1-0"), &["Entered 1 result."]);
    assert_eq!(
        matches(&sandbox),
        ["Ann|Bob|1|0|Ann|entered", "Bob|Ann|0|1|Ann|entered"]
    );
}

#[test]
fn a_file_is_entered_in_any_order_and_whole_or_not_at_all() {
    let sandbox = club("knockout", "Ann Bob Cy Dee");
    let rows = sandbox.digest();
    sandbox.write(
        "bad.csv",
        "winner,loser\nAnn,Dee\nBob,Zed\nAnn,Cy\nDee,Ann\n",
    );
    let lines = [
        "line 3: `Zed` is not in",
        "line 4: Ann v Cy is no match",
        "line 5: another row has given match 1",
    ];
    sandbox.fails("result 1 --file bad.csv", 1, &lines);
    sandbox.write("odd.csv", "red,blue\nAnn,Dee\n");
    sandbox.fails(
        "result 1 --file odd.csv",
        1,
        &["it has: `red` as a, `blue` as b", "--map"],
    );
    assert_eq!(sandbox.digest(), rows);

    sandbox.write("good.csv", "red,blue\nCy,Ann\nCy,Bob\nAnn,Dee\n");
    assert_says(
        &sandbox.ok("result 1 --file good.csv --map winner=red --map loser=blue"),
        &["Champion: Cy"],
    );
}

#[test]
fn people_who_enter_results_at_once_lose_none() {
    let sandbox = Sandbox::after(&["battle league --manual --challengers 8"]);
    let entering: Vec<_> = (1..=28)
        .map(|number| sandbox.spawn(&format!("result 1 {number} --score {number}-0")))
        .collect();
    entering
        .into_iter()
        .for_each(|child| _ = Outcome::of(child).exits(0));
    assert_eq!(
        sandbox.number("SELECT count(*) FROM matches WHERE a_score = match"),
        28
    );
    assert_eq!(
        sandbox.query("SELECT status, steps FROM battles"),
        ["finished|28"]
    );
    sandbox.ok("verify");
}

#[test]
fn exported_matches_come_back_whole_and_the_withdrawn_do_not_advance() {
    let sandbox = club("league", "Ann Bob id:1");
    let twin = sandbox.fork();
    for flags in ["1 --score 1-1", "2 --winner Ann", "--withdraw Ann"] {
        sandbox.ok(&format!("result 1 {flags}"));
    }
    twin.write(
        "all.csv",
        sandbox.ok("report --section matches --format csv"),
    );
    twin.ok("result 1 --file all.csv");
    assert_eq!(matches(&twin), matches(&sandbox));

    sandbox.ok("battle knockout --from-battle 1 --advance 2");
    assert_eq!(
        matches(&sandbox)
            .iter()
            .filter(|one| *one == "Bob|id:1||||ready")
            .count(),
        1
    );
}

#[test]
fn replace_corrects_the_date_of_a_result() {
    let sandbox = Sandbox::after(&["battle league --manual --challengers 3"]);
    for (day, flags) in [("2026-03-01", ""), ("2026-03-02", "--replace")] {
        sandbox.write("week.csv", format!("match,score,date\n1,2-1,{day}\n"));
        sandbox.ok(&format!("result 1 --file week.csv {flags}"));
        assert_eq!(
            sandbox.query("SELECT played_on FROM matches WHERE match = 1"),
            [day]
        );
    }
}
