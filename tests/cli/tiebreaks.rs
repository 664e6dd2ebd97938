//! Tie-breaks and places, where FIDE's checker cannot judge them.

use crate::sandbox::Sandbox;
use crate::swiss::FIDE_TIEBREAKS;

/// A row for each entrant: its name and these columns, as plain numbers.
fn values(sandbox: &Sandbox, battle: &str, columns: &str) -> Vec<String> {
    let rows = sandbox.section(
        &format!("report {battle}"),
        "standings",
        &format!("name {columns}"),
    );
    let plain = |row: &String| {
        Vec::from_iter(row.split('|').map(|cell| cell.trim_end_matches(".0"))).join(" ")
    };
    rows.iter().map(plain).collect()
}

#[test]
fn a_league_weighs_foes_by_one_a_half_and_nothing_whatever_a_win_is_worth() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCy\nDee\n");
    sandbox.ok(&format!(
        "battle league --manual --name cup {FIDE_TIEBREAKS}"
    ));
    sandbox.write(
        "played.csv",
        "a,b,score\nAnn,Bob,1-0\nAnn,Cy,0-0\nAnn,Dee,1-0\nBob,Cy,1-0\nBob,Dee,0-0\nCy,Dee,1-0\n",
    );
    sandbox.ok("result cup --file played.csv");
    let mut rows = values(
        &sandbox,
        "cup",
        "match_points buchholz buchholz_cut_1 sonneborn_berger",
    );
    rows.sort();
    // Ann's Sonneborn-Berger is Bob's 4, half of Cy's 4, and Dee's 1.
    assert_eq!(
        rows,
        [
            "Ann 7 9 8 7",
            "Bob 4 12 11 4.5",
            "Cy 4 12 11 4.5",
            "Dee 1 15 11 2"
        ]
    );
}

/// The values are those that release 2 prints. There are byes, and Bob withdrew.
#[test]
fn a_swiss_of_release_2_keeps_its_values() {
    let sandbox = Sandbox::with_fixture("format-2-tournaments.db");
    assert_eq!(
        values(&sandbox, "manual-done", "buchholz sonneborn_berger"),
        [
            "Gus 4.5 4.5",
            "Ann 5 2",
            "Eli 3 2",
            "Fay 3.5 2",
            "Dev 5.5 1.75",
            "Cleo 5.5 1.5",
            "Bob 5 1"
        ]
    );
}

#[test]
fn there_an_absence_weighs_as_the_best_result_that_its_points_reach() {
    let of_gus = |points: &str| {
        let sandbox = Sandbox::with_fixture("format-2-tournaments.db");
        sandbox.ok(&format!(
            "amend manual-paused --absent Gus --round 3 --points {points}"
        ));
        let open = "SELECT min(match) FROM matches WHERE battle_id = 4 AND status = 'ready'";
        for _ in 0..6 {
            let number = sandbox.number(open);
            sandbox.ok(&format!("result manual-paused {number} --score 1-0"));
        }
        let rows = values(&sandbox, "manual-paused", "sonneborn_berger");
        let value = rows.iter().find_map(|row| row.strip_prefix("Gus "));
        value.unwrap().parse::<f64>().unwrap()
    };
    // The foe who stands in for the round has half of three rounds' points.
    let for_nothing = of_gus("0");
    assert_eq!(
        ["0.25", "0.5", "1"].map(|points| of_gus(points) - for_nothing),
        [0.0, 0.75, 1.5]
    );
}

#[test]
fn the_table_after_a_round_has_only_the_adjustments_and_the_order_of_its_time() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCy\nDee\n");
    sandbox.ok("battle league --manual --name cup --tiebreak wins");
    let tie = |numbers: &[u32]| {
        for number in numbers {
            sandbox.ok(&format!("result cup {number} --score 0-0"));
        }
    };
    tie(&[1]);
    sandbox.ok("amend cup --adjust Ann=1");
    tie(&[2, 3]);
    sandbox.ok("amend cup --adjust Bob=1");
    tie(&[4, 5, 6]);
    sandbox.ok("amend cup --order Bob");
    let after = |round: u32| {
        values(
            &sandbox,
            &format!("cup --round {round}"),
            "place match_points",
        )
    };
    assert_eq!(after(1), ["Ann 1 2", "Bob 2 1", "Cy 2 1", "Dee 2 1"]);
    assert_eq!(after(2), ["Ann 1 3", "Bob 1 3", "Cy 3 2", "Dee 3 2"]);
    assert_eq!(after(3), ["Bob 1 4", "Ann 2 4", "Cy 3 3", "Dee 3 3"]);
}

#[test]
fn the_beaten_of_a_bracket_have_no_place_until_their_round_is_decided() {
    let sandbox = Sandbox::after(&["battle knockout --challengers 4 --seed 1 --steps 1"]);
    let places = || sandbox.query("SELECT place FROM standings WHERE place NOT NULL");
    assert!(places().is_empty());
    sandbox.ok("battle --resume 1 --steps 1");
    assert_eq!(places(), ["3", "3"]);
}
