//! This build against the binary of an earlier release, which `TOURNEY_BASELINE` names.

use crate::measure::{Lab, fastest_in_turns, verdict};
use crate::{formulas, history, inputs};

/// How many times as slow as the last release a job may be.
const AT_MOST: f64 = 1.1;

/// Each runs on a fresh copy of its database.
const JOBS: [(&str, &str); 17] = [
    ("heroes.db", "battle royale --rules plain -q"),
    ("heroes.db", "battle royale --rules heroes -q"),
    ("heroes.db", "battle --all --rules heroes --seed 1 -q"),
    (
        "heroes.db",
        "odds --rules heroes --set luck=20 --challengers 40",
    ),
    ("heroes.db", "battle landscape --seed 1 -q --ticks 3000"),
    (
        "heroes.db",
        "sweep --scenario hawks --seeds 1..8 --ticks 300",
    ),
    (
        "heroes.db",
        "battle royale --rules arena --challengers 1000 --seed 1 -q",
    ),
    (
        "heroes.db",
        "battle league --set luck=50 --challengers 600 --seed 1 -q",
    ),
    (
        "heroes.db",
        "battle swiss --set luck=50 --challengers 1024 --seed 1 -q",
    ),
    ("heroes.db", "balance --set luck=50 --trials 4"),
    (
        "pokemon.db",
        "tune --rules buffed.toml --by type_1,type_2 --target 47..53 --range buff.*=0.25..2",
    ),
    ("lucky.db", "ratings"),
    ("played.db", "verify --all"),
    ("played.db", "report 1 --by alignment"),
    ("played.db", "replay 2"),
    ("ring.db", "battle --all --seed 1 -q"),
    ("empty.db", "import heroes.csv"),
];

pub fn compare(lab: &Lab) {
    let Ok(binary) = std::env::var("TOURNEY_BASELINE") else {
        return println!("  passed over, since TOURNEY_BASELINE names no binary");
    };
    let earlier = &Lab::of(&binary);
    [lab, earlier].into_iter().for_each(prepare);

    let all_pairs = |lab: &Lab| lab.tourney(formulas::ALL_PAIRS).of_cpu();
    let [ours, theirs] = fastest_in_turns([&|| all_pairs(lab), &|| all_pairs(earlier)]);
    verdict(
        "all pairs of 800 Pokémon, in CPU time",
        ours,
        theirs,
        AT_MOST,
    );
    let judge = |database, command: &str| {
        let run = |lab: &Lab| lab.tourney_on_copy(database, command);
        let [ours, theirs] = fastest_in_turns([&|| run(lab), &|| run(earlier)]);
        verdict(&format!("`{command}`"), ours, theirs, AT_MOST);
    };
    JOBS.into_iter()
        .for_each(|(database, command)| judge(database, command));
    history::questions("royale")
        .for_each(|question| judge("royale.db", &history::asking(question)));
}

/// A clean install against that of the checkout which `TOURNEY_BASELINE_SOURCE` names. Each is run once.
pub fn compare_builds(lab: &Lab) {
    let Ok(earlier) = std::env::var("TOURNEY_BASELINE_SOURCE") else {
        return println!("  passed over, since TOURNEY_BASELINE_SOURCE names no checkout");
    };
    let install = |source: &str, into: &str| {
        // Cargo has set this for the benchmark, and each checkout has to bring its own.
        let cargo = [
            "env",
            "-u",
            "LIBSQLITE3_FLAGS",
            "cargo",
            "install",
            "--locked",
        ];
        let places = ["--path", source, "--root", into, "--target-dir", into];
        lab.run(&[cargo, places].concat())
    };
    let ours = install(env!("CARGO_MANIFEST_DIR"), "ours");
    let theirs = install(&earlier, "theirs");
    verdict(
        "a clean install, in CPU time",
        ours.of_cpu(),
        theirs.of_cpu(),
        1.0,
    );
    println!(
        "  by the clock: {:.0} s / {:.0} s",
        ours.seconds, theirs.seconds
    );
}

fn prepare(lab: &Lab) {
    formulas::import_pokemon(lab, "pokemon", 800);
    lab.write("buffed.toml", &inputs::buffed_rules());
    lab.write("few.csv", &inputs::heroes(1500));
    lab.write("heroes.csv", &inputs::heroes(1_000_000));
    lab.write("ring.txt", &inputs::participants(1_000_000));
    lab.write("empty.db", "");
    lab.write("fewer.csv", &inputs::heroes(665));
    for command in [
        "import fewer.csv --db royale.db",
        "battle royale -q --db royale.db",
        "import few.csv --db heroes.db",
        "import few.csv --db lucky.db",
        "battle royale --set luck=50 --seed 1 -q --db lucky.db",
        "import ring.txt --db ring.db",
        "import few.csv --db played.db",
        "battle royale -q --db played.db",
        "battle landscape --seed 1 --ticks 1000 -q --db played.db",
    ] {
        lab.tourney(command);
    }
}
