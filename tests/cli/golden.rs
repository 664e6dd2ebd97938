//! The rows of one seed for each kind. If one of these fails, stored battles have stopped verifying:
//! raise that kind's engine version, and keep the old behaviour for them.

use crate::sandbox::Sandbox;

fn rows(command: &str, queries: &[&str]) -> String {
    let sandbox = Sandbox::after(&[&format!("{command} --seed 2026")]);
    let samples = queries
        .iter()
        .map(|sql| format!("{sql}\n{}\n", sandbox.query(sql).join("\n")));
    let digests = sandbox
        .digest("view")
        .into_iter()
        .filter(|line| !line.contains(": 0 rows"));
    samples.chain(digests).collect::<Vec<_>>().join("\n")
}

#[test]
fn ring() {
    insta::assert_snapshot!(rows("battle --challengers 19", &["SELECT * FROM rounds"]));
}

#[test]
fn ring_with_luck() {
    insta::assert_snapshot!(rows(
        "battle --rules heroes --challengers 8 --set luck=25",
        &["SELECT * FROM rounds"]
    ));
}

#[test]
fn royale() {
    let queries = [
        "SELECT * FROM combats WHERE combat % 1000 = 1",
        "SELECT * FROM standings WHERE place <= 3",
    ];
    insta::assert_snapshot!(rows("battle royale --set luck=10", &queries));
}

#[test]
fn landscape() {
    let queries = [
        "SELECT * FROM ticks WHERE tick % 50 = 0",
        "SELECT * FROM obstacles WHERE tick = 200",
    ];
    insta::assert_snapshot!(rows(
        "battle landscape --scenario hawks --ticks 200 --frames-every 10",
        &queries
    ));
}
