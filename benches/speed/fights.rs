//! Fights under the `arena` rules.

use std::path::Path;

use itertools::Itertools;

use crate::inputs;
use crate::measure::{Cost, Lab, in_turns, verdict};

pub fn compare(lab: &Lab) {
    for (name, size) in [("few", 500), ("many", 1000)] {
        lab.write(&format!("{name}.csv"), &inputs::heroes(size));
        lab.tourney(&format!("import {name}.csv --db {name}.db"));
    }
    let recorded = ["few.db", "many.db"].map(|database| {
        lab.tourney_on_copy(
            database,
            "battle royale --rules arena --seed 1 --strikes -q",
        )
    });
    // `check` throws the dice of that very royale.
    let strikes = lab.number("SELECT count(*) FROM _strikes");
    let unrecorded =
        |name: &str| lab.tourney(&format!("check arena --roster {name} --db {name}.db"));
    let for_a_million = || {
        let cost = unrecorded("many");
        Cost {
            seconds: cost.cpu_seconds * 1e6 / strikes,
            ..cost
        }
    };
    let [ours, python] = in_turns([&for_a_million, &|| python(lab)]);
    verdict(
        "a million strikes, unrecorded / a Python loop, in CPU time",
        ours,
        python,
        1.0 / 20.0,
    );
    println!(
        "  {:.1} million strikes a second on one core (at least 5)",
        1.0 / ours.seconds
    );
    println!(
        "  peak memory {:.0} MB, and {:.0} MB for a quarter of the fights",
        ours.megabytes,
        unrecorded("few").megabytes
    );
    println!(
        "  with --strikes, {:.1} million strikes take {:.1} s and {:.1} bytes each; {:.0} MB, and {:.0} MB for a quarter",
        strikes / 1e6,
        recorded[1].seconds,
        lab.bytes_of("_strikes") / strikes,
        recorded[1].megabytes,
        recorded[0].megabytes,
    );
}

/// For a million strikes. Its fights must be as long as those of the royale in `run.db`.
fn python(lab: &Lab) -> Cost {
    let [script, rules] = ["benches/speed/arena.py", "data/rules/arena.toml"].map(|path| {
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join(path)
            .display()
            .to_string()
    });
    lab.run(&[
        "python3",
        &script,
        "many.csv",
        &rules,
        "40000",
        "python.txt",
    ]);
    let figures = std::fs::read_to_string(lab.path("python.txt")).unwrap();
    let figures = figures
        .split_whitespace()
        .map(|figure| figure.parse::<f64>().unwrap());
    let [seconds, strikes, turns] = figures.collect_array().unwrap();
    assert!(
        (turns / lab.number("SELECT avg(turns) FROM _fights") - 1.0).abs() < 0.005,
        "the script fights otherwise"
    );
    Cost {
        seconds: seconds * 1e6 / strikes,
        ..Cost::default()
    }
}
