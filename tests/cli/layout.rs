//! What a person is shown first, and that it fits.

use console::measure_text_width;
use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says, heroes};

#[test]
fn every_table_fits_the_width() {
    let sandbox = Sandbox::new();
    let wordy = heroes(6)
        .replace("combat\n", "combat,motto\n")
        .lines()
        .enumerate()
        .map(|(at, line)| match at {
            0 => line.to_owned(),
            _ => format!(
                "{}{line},{}",
                "孫悟空 Flabébé ".repeat(at),
                "lorem-ipsum".repeat(10 * at)
            ),
        })
        .join("\n");
    sandbox.import("team.csv", wordy);
    for battle in [
        "ring --all",
        "royale",
        "double",
        "league",
        "landscape --ticks 3",
    ] {
        sandbox.ok(&format!("battle {battle} --seed 1"));
    }
    sandbox.ok("sweep --rules heroes --vary haste=1,2");
    let reports = (1..=5).map(|battle| format!("report {battle}"));
    let others = [
        "list",
        "list fighters",
        "list fighters --roster team",
        "list experiments",
        "list rules",
        "report history",
        "report roster team",
        "report experiment 1",
        "ratings",
        "balance",
        "odds --all",
        "sql 'SELECT * FROM heroes'",
        "sql 'SELECT * FROM heroes LIMIT 0'",
    ];
    for (command, width) in reports
        .chain(others.map(String::from))
        .cartesian_product([80, 50])
    {
        let shown = sandbox
            .shell(&format!("COLUMNS={width} tourney {command}"))
            .exits(0)
            .stdout;
        assert!(
            shown.lines().map(measure_text_width).max().unwrap() <= width,
            "{command}:\n{shown}"
        );
    }
}

#[test]
fn top_keeps_a_shared_place_whole_and_says_so() {
    let sandbox = Sandbox::after(&[
        "battle knockout --challengers 8",
        "battle royale --rules classic",
    ]);
    assert_says(
        &sandbox.ok("report 1 --top 3"),
        &["--top 3 gives 4 rows, since 2 share place 3."],
    );
    assert!(!sandbox.ok("report 1 --top 4").contains("--top"));
    let rows = sandbox
        .section("report 2 --top 1", "standings", "place")
        .len();
    assert_says(
        &sandbox.ok("report 2 --top 1"),
        &[&format!("--top 1 gives {rows} rows")],
    );
}

#[test]
fn a_sweep_is_one_line_of_the_list_for_people_only() {
    let sandbox = Sandbox::after(&[
        "battle",
        "sweep --scenario broccoli --seeds 1..5 --ticks 2",
        "battle",
    ]);
    let listed = sandbox.ok("list");
    let lines = listed
        .lines()
        .map(|line| line.split_whitespace().join(" "))
        .collect_vec();
    assert_eq!(
        (lines.len(), &*lines[3]),
        (5, "2–6 experiment 1 landscape finished 10")
    );
    assert_eq!(sandbox.json("list").as_array().unwrap().len(), 7);
}

#[test]
fn a_page_leads_with_the_best_and_the_other_formats_end_with_them() {
    let sandbox = Sandbox::after(&["battle royale --seed 1 --name Spring"]);
    let page = sandbox.ok("report --format html");
    let landmarks = [
        "<h1>Spring</h1>",
        "Champion: Athena",
        ">Athena<",
        ">Scathach<",
        "id=\"classes\"",
    ];
    assert!(landmarks.map(|text| page.find(text).unwrap()).is_sorted());
    for format in ["table", "markdown", "csv", "json"] {
        let report = sandbox.ok(&format!("report --format {format}"));
        assert!(
            report.rfind("Scathach") < report.rfind("Athena"),
            "{format}"
        );
    }
}

#[test]
fn the_six_stats_share_an_axis() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", "name,intelligence,strength,speed,durability,power,combat\nA,0,50,0,0,0,0\nB,50,100,1,1,1,1\n");
    let report = sandbox.ok("report roster team");
    let column = |stat: &str, mark: char| {
        let plot = report.lines().rfind(|line| line.starts_with(stat)).unwrap();
        plot.chars().position(|own| own == mark).unwrap()
    };
    assert_eq!(column("intelligence", '┤'), column("strength", '├'));
}
