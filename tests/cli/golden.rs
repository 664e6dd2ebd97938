//! The rows of one seed for each kind. If one of these fails, stored battles have stopped verifying:
//! raise that kind's engine version, and keep the old behaviour for them.

use itertools::Itertools;

use crate::sandbox::Sandbox;

/// Each view of a released format with its columns, but for times and engine versions. A later column changes no golden row.
pub fn released_views(format: i64) -> impl Iterator<Item = (&'static str, String)> {
    let lists = [
        include_str!("../fixtures/format-1-columns.txt"),
        include_str!("../fixtures/format-2-columns.txt"),
    ];
    let lines = lists[format as usize - 1].lines();
    lines
        .filter_map(|line| line.split_once(": "))
        .map(|(view, columns)| (view, columns.replace(' ', ", ")))
}

/// The rows of `samples`, which are views, each perhaps with a condition. Then a checksum of each view of the format.
fn pinned(sandbox: &Sandbox, format: i64, samples: &[&str]) -> String {
    let sample = |source: &&str| {
        let (_, columns) = released_views(format)
            .find(|(view, _)| source.starts_with(view))
            .unwrap();
        let rows = sandbox.query(&format!("SELECT {columns} FROM {source}"));
        format!("SELECT * FROM {source}\n{}\n", rows.join("\n"))
    };
    let digests = released_views(format).map(|(view, columns)| sandbox.digest_of(view, &columns));
    let digests = digests.filter(|line| !line.contains(": 0 rows"));
    samples.iter().map(sample).chain(digests).join("\n")
}

fn rows(command: &str, samples: &[&str]) -> String {
    let sandbox = Sandbox::after(&[&format!("{command} --seed 2026")]);
    pinned(&sandbox, 1, samples)
}

fn verified(sandbox: &Sandbox, samples: &[&str]) -> String {
    sandbox.ok("verify --all");
    pinned(sandbox, 2, samples)
}

fn simulated(format: &str) -> String {
    let cast = "--rules heroes --set luck=40 --challengers 6 --best-of 3 --seed 2026";
    let sandbox = Sandbox::after(&[&format!("battle {format} {cast}")]);
    verified(&sandbox, &["matches", "standings"])
}

/// With a correction, an undo and a withdrawal. Side a wins all that is left after those.
fn manual(format: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCleo\nDev\nEli\nFay\n");
    sandbox.ok(&format!("battle {format} --manual --seed 2026"));
    for entry in [
        "1 --score 2-0",
        "2 --score 1-3",
        "3 --score 2-1",
        "1 --score 1-2 --replace --yes",
        "4 --score 5-0",
        "--undo",
        "--withdraw Bob",
    ] {
        sandbox.ok(&format!("result 1 {entry}"));
    }
    let ready = "SELECT match FROM matches WHERE status = 'ready' LIMIT 1";
    while let Some(next) = sandbox.query(ready).pop() {
        sandbox.ok(&format!("result 1 {next} --score 1-0"));
    }
    verified(&sandbox, &["matches", "entries", "standings"])
}

#[test]
fn ring() {
    insta::assert_snapshot!(rows("battle --challengers 19", &["rounds"]));
}

#[test]
fn ring_with_luck() {
    insta::assert_snapshot!(rows(
        "battle --rules heroes --challengers 8 --set luck=25",
        &["rounds"]
    ));
}

#[test]
fn royale() {
    let queries = [
        "combats WHERE combat % 1000 = 1",
        "standings WHERE place <= 3",
    ];
    insta::assert_snapshot!(rows("battle royale --set luck=10", &queries));
}

#[test]
fn landscape() {
    let queries = ["ticks WHERE tick % 50 = 0", "obstacles WHERE tick = 200"];
    insta::assert_snapshot!(rows(
        "battle landscape --scenario hawks --ticks 200 --frames-every 10",
        &queries
    ));
}

#[test]
fn simulated_tournaments() {
    insta::assert_snapshot!("knockout", simulated("knockout --third-place"));
    insta::assert_snapshot!("double", simulated("double"));
    insta::assert_snapshot!("league", simulated("league --legs 2"));
}

#[test]
fn manual_tournaments() {
    insta::assert_snapshot!("manual_knockout", manual("knockout --third-place"));
    insta::assert_snapshot!("manual_double", manual("double"));
    insta::assert_snapshot!("manual_league", manual("league"));
}

/// How a new Swiss is paired may change, so these are stored ones, of which two have yet to be finished.
#[test]
fn tournaments_of_release_2() {
    let sandbox = Sandbox::with_fixture("format-2-tournaments.db");
    sandbox.ok("list");
    let as_stored = verified(&sandbox, &["standings WHERE battle_id > 2"]);
    sandbox.ok("battle --resume simulated-paused");
    for number in [5, 6, 7, 9, 10, 11] {
        sandbox.ok(&format!("result manual-paused {number} --score 1-0"));
    }
    let samples = [
        "matches WHERE battle_id > 1",
        "standings WHERE battle_id > 1",
    ];
    insta::assert_snapshot!(format!("{as_stored}\n\n{}", verified(&sandbox, &samples)));
}

#[test]
fn fight() {
    let sandbox = Sandbox::after(&["battle --rules arena --challengers 4 --seed 2026"]);
    insta::assert_snapshot!(verified(&sandbox, &["rounds", "strikes WHERE step = 1"]));
}

#[test]
fn fork() {
    let sandbox = Sandbox::after(&[
        "battle --rules heroes --challengers 8 --set luck=25 --seed 2026",
        "fork 1 --at 3 --set luck=90 --seed 7",
    ]);
    insta::assert_snapshot!(verified(&sandbox, &["rounds WHERE battle_id = 2"]));
}

#[test]
fn foxes() {
    let sandbox = Sandbox::after(&[
        "battle landscape --scenario foxes --ticks 200 --frames-every 20 --seed 2026",
    ]);
    insta::assert_snapshot!(verified(&sandbox, &["ticks WHERE tick % 50 = 0"]));
}
