//! The rows of one seed for each kind. If one of these fails, stored battles have stopped verifying:
//! raise that kind's engine version, and keep the old behaviour for them.

use crate::sandbox::Sandbox;

/// Each view of format 1 with its columns, but for the times. A later column changes no golden row.
pub fn released_views() -> impl Iterator<Item = (&'static str, String)> {
    let lines = include_str!("../fixtures/format-1-columns.txt").lines();
    lines
        .filter_map(|line| line.split_once(": "))
        .map(|(view, columns)| (view, columns.replace(' ', ", ")))
}

/// `samples` are views, each perhaps with a condition.
fn rows(command: &str, samples: &[&str]) -> String {
    let sandbox = Sandbox::after(&[&format!("{command} --seed 2026")]);
    let sample = |source: &&str| {
        let (_, columns) = released_views()
            .find(|(view, _)| source.starts_with(view))
            .unwrap();
        let rows = sandbox.query(&format!("SELECT {columns} FROM {source}"));
        format!("SELECT * FROM {source}\n{}\n", rows.join("\n"))
    };
    let digests = released_views().map(|(view, columns)| sandbox.digest_of(view, &columns));
    let digests = digests.filter(|line| !line.contains(": 0 rows"));
    samples
        .iter()
        .map(sample)
        .chain(digests)
        .collect::<Vec<_>>()
        .join("\n")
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
