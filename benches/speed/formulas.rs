//! What formulas cost, under rules that read much of both fighters.

use std::path::Path;

use itertools::Itertools;

use crate::measure::{Cost, Lab, in_turns, verdict};
use crate::{floor, inputs};

pub const ALL_PAIRS: &str = "check pokemon.toml --roster pokemon --db pokemon.db";

pub fn import_pokemon(lab: &Lab, name: &str, size: usize) {
    lab.write("pokemon.toml", inputs::pokemon_rules());
    lab.write(&format!("{name}.csv"), &inputs::pokemon(size));
    lab.tourney(&format!("import {name}.csv --db {name}.db"));
}

pub fn compare(lab: &Lab) {
    import_pokemon(lab, "pokemon", 800);
    import_pokemon(lab, "many", 3000);
    let royale = |database, settings: &str| {
        lab.tourney_on_copy(
            database,
            &format!("battle royale --rules pokemon.toml -q {settings}"),
        )
    };

    royale("pokemon.db", "");
    let [ours, numpy] = in_turns([&|| lab.tourney(ALL_PAIRS).of_cpu(), &|| numpy(lab)]);
    verdict(
        "all pairs of 800, unrecorded / numpy, in CPU time",
        ours,
        numpy,
        1.0,
    );

    let [ours, floor] = in_turns([&|| royale("many.db", ""), &|| {
        floor::rewrite(lab, &["_combats"])
    }]);
    verdict("royale of 3,000 / floor", ours, floor, 1.25);

    let handicaps = ["0", "0.25", "0.5", "1"];
    let vary = format!(
        "sweep --rules pokemon.toml --vary handicap={}",
        handicaps.join(",")
    );
    let sweep = || lab.tourney_on_copy("pokemon.db", &vary).of_cpu();
    let one_by_one = || {
        let costs =
            handicaps.map(|handicap| royale("pokemon.db", &format!("--set handicap={handicap}")));
        Cost {
            seconds: costs.iter().map(|cost| cost.cpu_seconds).sum(),
            ..Cost::default()
        }
    };
    let [sweep, one_by_one] = in_turns([&sweep, &one_by_one]);
    verdict(
        "a sweep of four royales / those royales, in CPU time",
        sweep,
        one_by_one,
        1.15,
    );
}

/// Only its arithmetic is timed. It must agree with the royale in `run.db`.
fn numpy(lab: &Lab) -> Cost {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/pokemon.py");
    lab.run(&[
        "python3",
        &script.to_string_lossy(),
        "pokemon.csv",
        "pokemon.toml",
        "numpy.txt",
    ]);
    let figures = std::fs::read_to_string(lab.path("numpy.txt")).unwrap();
    let figures = figures
        .split_whitespace()
        .map(|figure| figure.parse::<f64>().unwrap());
    let [seconds, attacks, ties] = figures.collect_array().unwrap();
    assert_eq!(
        attacks,
        lab.number("SELECT sum(a_attack + b_attack) FROM combats")
    );
    assert_eq!(
        ties,
        lab.number("SELECT sum(winner_seat ISNULL) FROM combats")
    );
    Cost {
        seconds,
        ..Cost::default()
    }
}
