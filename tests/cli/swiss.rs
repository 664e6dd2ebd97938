//! The Dutch system and FIDE's tie-breaks, by hand-sized cases and against what other programs give.

use itertools::Itertools;

use crate::amendments::{club, play_out};
use crate::sandbox::{Sandbox, assert_says, real_data};
use crate::trf::{players, reference_events};

fn pairs(sandbox: &Sandbox, round: usize) -> Vec<String> {
    sandbox.query(&format!("SELECT a_seat || ' ' || ifnull(b_seat, 0) FROM matches WHERE round = {round} AND status <> 'absent' ORDER BY match"))
}

#[test]
fn sides_alternate_down_the_boards_from_the_first_side_and_have_their_names() {
    assert_eq!(pairs(&club(7, "swiss"), 1), ["1 4", "5 2", "3 6", "7 0"]);
    let sandbox = club(7, "swiss --first-side b --sides Home,Away");
    assert_eq!(pairs(&sandbox, 1), ["4 1", "2 5", "6 3", "7 0"]);
    assert_says(&sandbox.ok("report cup --round 1"), &["Home", "Away"]);
    sandbox.fails(
        "battle league --first-side b",
        2,
        &["--first-side", "swiss"],
    );
    sandbox.fails("battle swiss --sides White", 2, &["two different names"]);
}

#[test]
fn a_pairing_is_explained_by_groups_sides_floats_and_the_bye() {
    let sandbox = club(5, "swiss --rounds 4 --sides White,Black");
    sandbox.ok("result cup 1 --score 1-0");
    sandbox.ok("result cup 2 --score 0-1");
    let fields = "name score_group sides preference strength last_float side foe float";
    assert_eq!(
        sandbox.section("report cup --round 2", "explanation", fields),
        [
            "Ann|1.0|W|Black|strong||Black|Eli|",
            "Bob|1.0|B|White|strong||White|Cleo|down",
            "Eli|1.0||||down|White|Ann|",
            "Cleo|0.0|B|White|strong||Black|Bob|up",
            "Dev|0.0|W|Black|strong|||bye|down",
        ]
    );
    assert_says(
        &sandbox.ok("report cup --section explanation"),
        &["Dev has the bye", "(C5)"],
    );
}

#[test]
fn a_round_that_the_rules_cannot_pair_says_so_and_verifies() {
    let sandbox = club(4, "swiss --rounds 3 --hold");
    sandbox.ok("amend cup --pair");
    play_out(&sandbox, "cup");
    sandbox.ok("amend cup --absent Bob Dev");
    assert_says(
        &sandbox.ok("amend cup --pair"),
        &["The Dutch system allows no pairing", "rematch"],
    );
    assert_says(
        &sandbox.ok("report cup --round 2"),
        &["The Dutch system allows no pairing"],
    );
    let ways = "SELECT DISTINCT round, paired_by FROM matches WHERE status <> 'absent'";
    assert_eq!(sandbox.query(ways), ["1|dutch", "2|least-cost"]);
    sandbox.ok("verify");
}

/// A player's round in a TRF, such as `  26 w 1`.
fn cell(player: &str, round: usize) -> &str {
    player
        .get(81 + 10 * round..89 + 10 * round)
        .unwrap_or("0000 - Z")
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn each_reference_round_is_paired_alike_from_the_rounds_before_it() {
    let mut checked = 0;
    for (name, trf) in reference_events() {
        let (players, rounds) = (
            players(&trf),
            name[name.len() - 2..].parse::<usize>().unwrap(),
        );
        let first = players
            .iter()
            .map(|player| cell(player, 1))
            .find(|cell| !cell.ends_with(['H', 'F', 'Z']));
        let first_side = if first.unwrap().contains('w') {
            "white1"
        } else {
            "black1"
        };
        for round in 1..=rounds {
            let before = players.iter().map(|player| {
                let absence =
                    Some(cell(player, round)).filter(|cell| cell.ends_with(['H', 'F', 'Z']));
                let cells = (1..round).map(|round| cell(player, round)).chain(absence);
                format!("{:91}{}\n", &player[..80], cells.format("  "))
            });
            let sandbox = Sandbox::new();
            sandbox.import(
                "before.trf",
                format!("{}XXR {rounds}\nXXC {first_side}", before.format("")),
            );
            let expected = players
                .iter()
                .zip(1..)
                .map(|(player, number)| (cell(player, round), number));
            let expected = expected.filter(|(cell, _)| cell.contains(['w', 'U']));
            let expected = expected.map(|(cell, number)| {
                format!("{number} {}", cell[..4].trim().parse::<u32>().unwrap())
            });
            let ours = pairs(&sandbox, round).into_iter().sorted().collect_vec();
            assert_eq!(
                ours,
                expected.sorted().collect_vec(),
                "{name}, round {round}"
            );
            checked += 1;
        }
    }
    assert_eq!(checked, 280);
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn both_large_rounds_are_paired_alike() {
    for size in [500, 1000] {
        let file = |extension| {
            std::fs::read_to_string(real_data(&format!("swiss/large-{size}.{extension}"))).unwrap()
        };
        let sandbox = Sandbox::new();
        sandbox.import("large.trf", file("trf"));
        assert_eq!(
            pairs(&sandbox, 5).iter().sorted().collect_vec(),
            file("pairs").lines().sorted().collect_vec()
        );
    }
}

pub const FIDE_TIEBREAKS: &str = "--tiebreak buchholz,buchholz-cut-1,sonneborn-berger";

/// Compares the standings of the latest battle with a table of FIDE's checker, and returns the number of players.
#[track_caller]
pub fn assert_tiebreaks(sandbox: &Sandbox, table: &str, event: &str) -> usize {
    let numbers = |row: &str| {
        row.split(['|', '\t'])
            .map(|number| number.parse::<f64>().unwrap())
            .collect_vec()
    };
    let seeds = sandbox.query("SELECT seat FROM entrants ORDER BY seed");
    let rows = sandbox.section(
        "report",
        "standings",
        "seat match_points buchholz buchholz_cut_1 sonneborn_berger",
    );
    let by_seat = rows
        .iter()
        .filter_map(|row| row.split_once('|'))
        .into_group_map();
    let expected = table.lines().skip(1).map(numbers).collect_vec();
    assert_eq!(expected.len(), seeds.len(), "{event}: {table}");
    for (seat, row) in seeds.iter().zip(&expected) {
        assert_eq!(
            numbers(by_seat[seat.as_str()][0]),
            row[2..6],
            "{event}, start number {}",
            row[0]
        );
    }
    seeds.len()
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn the_reference_tiebreaks_are_ours() {
    let check = |(name, trf): (String, String)| {
        let sandbox = Sandbox::new();
        sandbox.write("event.trf", trf);
        sandbox.ok(&format!("import event.trf {FIDE_TIEBREAKS}"));
        let table = std::fs::read_to_string(real_data(&format!("swiss/{name}.tiebreaks.tsv")));
        assert_tiebreaks(&sandbox, &table.unwrap(), &name)
    };
    assert_eq!(
        reference_events().into_iter().map(check).sum::<usize>(),
        2110
    );
}
