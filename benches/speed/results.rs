//! Importing past results: how it grows, and a real file against an earlier release.

use crate::inputs;
use crate::measure::{Lab, fastest_in_turns, in_turns, verdict};

pub fn compare(lab: &Lab) {
    let import = |lab: &Lab, file: &str| {
        lab.remove("run.db");
        lab.tourney(&format!("import {file} --as results --db run.db"))
    };
    lab.write("small.csv", &seasons(50_000));
    lab.write("large.csv", &seasons(500_000));
    let [small, large] = in_turns([&|| import(lab, "small.csv"), &|| import(lab, "large.csv")]);
    verdict("500,000 results / 50,000", large, small, 12.0);
    println!(
        "  peak memory {:.0} MB / {:.0} MB (at most 12 times)",
        large.megabytes, small.megabytes
    );

    let [Ok(folder), Ok(binary)] = ["TOURNEY_REAL_DATA", "TOURNEY_BASELINE"].map(std::env::var)
    else {
        return println!("  football needs TOURNEY_REAL_DATA and TOURNEY_BASELINE");
    };
    let (earlier, file) = (&Lab::of(&binary), &format!("{folder}/results/football.csv"));
    let [ours, theirs] = fastest_in_turns([&|| import(lab, file), &|| import(earlier, file)]);
    verdict(
        "49,520 football matches / the earlier release",
        ours,
        theirs,
        1.2,
    );
}

fn seasons(matches: usize) -> String {
    let mut roll = inputs::dice();
    let rows = (0..matches).map(|at| {
        let (day, home) = (at * 20_000 / matches, roll(300));
        format!(
            "{}-{:02}-{:02},Team {home},Team {},{}-{}\n",
            1960 + day / 336,
            1 + day / 28 % 12,
            1 + day % 28,
            (home + 1 + roll(299)) % 300,
            roll(5),
            roll(4)
        )
    });
    format!("Date,Home,Away,FT\n{}", String::from_iter(rows))
}
