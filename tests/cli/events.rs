//! Groups, the stage after them, and the table of a season.

use crate::amendments::{club, play_out};
use crate::sandbox::{Sandbox, assert_says};

/// In each match of a battle, the name that comes first in the alphabet wins.
fn won_by_the_alphabet(sandbox: &Sandbox, battle: &str) {
    let rows = sandbox.section(&format!("report {battle}"), "fixtures", "a_name b_name");
    let row = |row: &String| {
        let (a, b) = row.split_once('|').unwrap();
        format!("{},{},1-0\n", a.min(b), a.max(b))
    };
    sandbox.write(
        "week.csv",
        format!(
            "winner,loser,score\n{}",
            rows.iter().map(row).collect::<String>()
        ),
    );
    sandbox.ok(&format!("result {battle} --file week.csv"));
}

#[test]
fn groups_are_dealt_in_a_snake_and_each_has_its_own_stations() {
    let sandbox = club(11, "league --groups 3 --stations 4");
    let groups = "SELECT b.name, event, group_concat(e.name, ' ') FROM battles b JOIN entrants e USING (battle_id) GROUP BY battle_id";
    assert_eq!(
        sandbox.query(groups),
        [
            "cup-A|cup|Ann Fay Gus",
            "cup-B|cup|Bob Eli Hal Kim",
            "cup-C|cup|Cleo Dev Ida Jon"
        ]
    );
    assert_eq!(
        sandbox.query("SELECT battle_id, station FROM matches WHERE station NOTNULL"),
        ["1|1", "2|3", "3|4"]
    );
    let before = sandbox.digest();
    for (flags, code, phrase) in [
        ("--groups 6 --name x", 2, "from 2 to 5"),
        ("--groups 2", 2, "groups need a name"),
        ("--groups 3 --stations 2 --name x", 2, "at least 3"),
        ("--groups 2 --event CUP", 1, "already called `CUP-A`"),
        ("--from-event cop", 1, "did you mean `cup`"),
        ("--from-event cup", 1, "unfinished"),
    ] {
        sandbox.fails(&format!("battle league --manual {flags}"), code, &[phrase]);
    }
    sandbox.fails("report cup", 1, &["--event cup"]);
    assert_eq!(sandbox.digest(), before);
}

#[test]
fn the_best_of_the_rest_go_by_their_figures_for_a_match() {
    let sandbox = club(11, "league --groups 3");
    for group in ["cup-A", "cup-B", "cup-C"] {
        won_by_the_alphabet(&sandbox, group);
    }
    // Fay has 3 points from two matches, and Eli and Dev have 6 from three.
    sandbox.fails(
        "battle knockout --from-event cup --advance 1 --best 1",
        1,
        &["Eli, Dev are level", "--best 2"],
    );
    sandbox.ok("amend cup-A --adjust Fay=1.5");
    sandbox.ok("battle knockout --from-event cup --advance 1 --best 1");
    assert_eq!(
        sandbox
            .query("SELECT a_name, b_name FROM matches WHERE battle_id = 4 AND round = 1")
            .len(),
        2
    );
    assert_eq!(
        sandbox.query("SELECT name FROM entrants WHERE battle_id = 4 AND seed = 4"),
        ["Fay"]
    );
    assert_eq!(
        sandbox.number(
            "SELECT count(*) FROM matches WHERE battle_id = 4 AND a_name = 'Ann' AND b_name = 'Fay'"
        ),
        0
    );
}

#[test]
fn a_shared_place_at_the_cut_is_settled_by_hand_and_the_stage_keeps_its_length() {
    let sandbox = club(4, "league --groups 2 --best-of 3");
    sandbox.ok("result cup-A 1 --tie");
    play_out(&sandbox, "cup-B");
    let stage = "battle knockout --from-event cup --advance 1 --name final";
    sandbox.fails(stage, 1, &["shared by Ann, Dev", "tourney amend 1 --order"]);
    assert_says(
        &sandbox.ok("amend cup-A --order Dev Ann"),
        &["Champion: Dev"],
    );
    assert_says(&sandbox.ok(stage), &["best of 3", "Dev v Bob"]);
}

#[test]
fn a_season_adds_up_the_places_of_its_nights() {
    let sandbox = club(4, "knockout --event winter");
    play_out(&sandbox, "cup");
    sandbox.ok("battle league --manual --pick Dev Cleo --event Winter --name second");
    play_out(&sandbox, "second");
    sandbox.ok("battle league --manual --event winter --name third");
    let season = || {
        sandbox.section(
            "report --event winter --place-points 10,6,4,3",
            "season",
            "place name season_points battles",
        )
    };
    // The beaten semi-finalists share 4 + 3.
    assert_eq!(
        season(),
        [
            "1|Dev|13.5|2",
            "2|Ann|10.0|1",
            "3|Cleo|9.5|2",
            "4|Bob|6.0|1"
        ]
    );
    assert_says(
        &sandbox.ok("report --event winter --place-points 10"),
        &[
            "Not counted until it is finished: third",
            "third: To be played",
        ],
    );
    assert_eq!(
        sandbox
            .section("report --event winter", "standings", "battle name")
            .len(),
        10
    );

    // A night with a list of its own has no careers in common with the others.
    sandbox.import("guests.txt", "bob\nZoe\n");
    sandbox.ok("battle knockout --manual --roster guests --event winter --name fourth");
    play_out(&sandbox, "fourth");
    assert_eq!(season()[0], "1|bob|16.0|2");
    assert_eq!(
        sandbox
            .json("report --event winter")
            .as_object()
            .unwrap()
            .len(),
        2
    );
}
