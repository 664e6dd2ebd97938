//! Files of results as people keep them, which need no flag, and the table that they make.

use super::results::{check, import, is_refused};
use super::rosters::fixture;
use crate::sandbox::{Sandbox, assert_says};

#[test]
fn a_short_year_comes_last() {
    let matches = [
        "2021-08-14 Otters Wrens 3-1 Otters",
        "2021-08-28 Moles Otters 2-2",
        "2021-09-18 Wrens Moles 0-1 Moles",
        "2022-01-15 Wrens Otters 1-1",
    ];
    check(fixture("short-years.csv"), "", &[], &matches);
    let in_doubt = "date,a,b,score\n03/04/21,Ann,Bob,1-0\n";
    is_refused(
        in_doubt,
        "",
        &["4 March 2021", "3 April 2021", "--date-format"],
    );
}

#[test]
fn a_column_is_known_by_its_cells_as_well_as_its_title() {
    let two = [
        "2026-02-07 Otters Wrens 3-1 Otters",
        "2026-02-14 Moles Otters 2-2",
    ];
    let others = String::from_utf8(fixture("other-titles.csv")).unwrap();
    for titles in [
        "Team 1,FT,Team 2",
        "left,Endstand,right",
        "Mandante,Placar,Gegner",
    ] {
        check(others.replace("Team 1,FT,Team 2", titles), "", &[], &two);
    }
    check(others.split_once('\n').unwrap().1, "", &[], &two);
    check(fixture("score-list.json"), "", &[], &two);
    let by_winner = [
        "2026-02-07 Otters Wrens Otters",
        "2026-02-14 Moles Otters Otters",
    ];
    check(fixture("result-is-status.csv"), "", &[], &by_winner);
    let visitors_first = [
        "2026-02-07 Wrens Otters 91-88 Wrens",
        "2026-02-14 Otters Moles 64-70 Moles",
    ];
    check(fixture("visitor-pts.csv"), "", &[], &visitors_first);
}

#[test]
fn games_of_chess_are_read_from_their_tags() {
    let games = [
        "2026-02-07 Otter, O. Wren, W. 1-0 Otter, O.",
        "2026-02-14 Mole, M. Otter, O. 0.5-0.5",
    ];
    check(fixture("games.pgn"), "", &[], &games);
    let moves = "1. e4 { a note\n[%clk 0:03:00] } e5";
    let noted = String::from_utf8(fixture("games.pgn"))
        .unwrap()
        .replace("1. e4 e5", moves);
    check(&noted, "", &[], &games);
    is_refused(noted.replace('}', ""), "", &["never closed"]);
}

#[test]
fn of_several_scores_the_final_one_counts() {
    check(
        fixture("score-forms.csv"),
        "",
        &[],
        &["Otters Wrens 2-2 Wrens", "Moles Otters 2-1 Moles"],
    );
    let matches = ["Ann Bob 3-1 Ann", "Cy Di 1-2 Di", "Ann Di 1-1 Di"];
    let flat =
        "home,away,HT,FT,ET,P\nAnn,Bob,0-1,3-1,,\nCy,Di,1-0,1-1,1-2,\nAnn,Di,1-0,1-1,1-1,3-4\n";
    let nested = r#"[{"team1": "Ann", "team2": "Bob", "score": {"ht": [0, 1], "ft": [3, 1]}},
        {"team1": "Cy", "team2": "Di", "score": {"ht": [1, 0], "ft": [1, 1], "et": [1, 2]}},
        {"team1": "Ann", "team2": "Di", "score": {"ht": [1, 0], "ft": [1, 1], "et": [1, 1], "p": [3, 4]}}]"#;
    let in_brackets =
        "home,away,score\nAnn,Bob,3-1 (0-1)\nCy,Di,1-2 aet (1-1)\nAnn,Di,1-1 (3-4 pens)\n";
    for file in [flat, nested, in_brackets] {
        check(file, "", &[], &matches);
    }
    is_refused(
        "home,away,HT\nAnn,Bob,0-1\n",
        "",
        &["no column says how", "`HT`"],
    );
}

#[test]
fn sets_are_stored_and_a_retirement_keeps_its_winner() {
    let sandbox = Sandbox::new();
    let tennis =
        "winner_name,loser_name,score\nAnn,Bob,7-6(5) 3-6 6-2\nCy,Di,3-6 1-0 RET\nAnn,Cy,W/O\n";
    import(&sandbox, "tennis.csv", tennis, "").exits(0);
    let matches = sandbox.query("SELECT winner_name, a_score, b_score, status FROM matches");
    assert_eq!(
        matches,
        ["Ann|2|1|entered", "Cy|||entered", "Ann|||forfeit"]
    );
    assert_eq!(
        sandbox.query("SELECT a_points, b_points FROM sets"),
        ["7|6", "3|6", "6|2"]
    );
    sandbox.ok("verify --all");
}

#[test]
fn the_import_says_how_it_read_the_file() {
    let file = "Date,Home,Away,FTHG,FTAG,Referee\n2026-03-04,Otters,Wrens,3,1,Dean\n";
    assert_says(
        &import(&Sandbox::new(), "past.csv", file, "")
            .exits(0)
            .stdout,
        &[
            "`FTHG` as a_score",
            "Left out: `Referee`",
            "Otters beat Wrens 3-1 on 4 March 2026",
        ],
    );
}

#[test]
fn a_refusal_says_what_was_found_and_what_would_settle_it() {
    is_refused(
        fixture("map-typo.csv"),
        "--map date=Dya",
        &["there is no column `Dya`"],
    );
    let unscored = "Home,Away,x,y\nAnn,Bob,3,1\n";
    is_refused(
        unscored,
        "",
        &["`Home` as a", "it lacks", "--map a_score=x --map b_score=y"],
    );
    check(
        unscored,
        "--map a_score=x --map b_score=y",
        &[],
        &["Ann Bob 3-1 Ann"],
    );
    is_refused(
        "Home,Away,x,y\nAnn,Bob,3-1,0-2\n",
        "",
        &["could each be the score", "--map score=x"],
    );
    let three = "x,y,z,score\nAnn,Bob,Cy,1-0\nBob,Cy,Ann,1-0\n";
    is_refused(three, "", &["a match has two sides", "--map a=COLUMN"]);
}

#[test]
fn a_season_makes_the_table_of_a_league() {
    let season =
        "home,away,score\nAnn,Bob,1-0\nBob,Cy,5-0\nCy,Ann,2-0\nAnn,Di,1-1\nDi,Bob,0-0\nDi,Cy,2-2\n";
    let sandbox = Sandbox::new();
    let table = |flags: &str| {
        import(&sandbox, "season.csv", season, flags).exits(0);
        let rows = sandbox.section("report season", "standings", "name match_points");
        Vec::from_iter(rows.iter().map(|row| row.trim_end_matches(".0").to_owned()))
    };
    assert_eq!(
        table("--tiebreak score-difference"),
        ["Bob|4", "Ann|4", "Cy|4", "Di|3"]
    );
    table("--tiebreak score-ratio");
    let ratios = sandbox.section("report season", "standings", "name score_ratio");
    assert_eq!(ratios, ["Bob|5.0", "Ann|0.6667", "Cy|0.5714", "Di|1.0"]);
    assert_eq!(
        table("--points 2,1,0 --tiebreak score-for"),
        ["Bob|3", "Cy|3", "Di|3", "Ann|3"]
    );
    assert_eq!(table(""), ["Bob|3", "Cy|3", "Di|3", "Ann|3"]);
    assert_says(
        &sandbox.ok("report season --section cross_table"),
        &["5-0", "0-5"],
    );
    sandbox.ok("verify --all");
}
