//! Times the release binary, as a whole process, beside its baselines and in turns.
//!
//! `cargo bench` runs everything; `cargo bench -- royale import` only the parts named.
//! `docs/performance.md` has the method and the current figures.

mod balance;
mod fights;
mod floor;
mod formulas;
mod history;
mod inputs;
mod limits;
mod measure;
mod ratings;
mod release;
mod results;
mod search;
mod serve;
mod swiss;
mod tournaments;

use std::path::Path;

use measure::{Cost, Lab, in_turns, verdict};

type Part = fn(&Lab);

const PARTS: [(&str, Part); 18] = [
    ("royale", royale),
    ("formulas", formulas::compare),
    ("fights", fights::compare),
    ("ring", ring),
    ("landscape", landscape),
    ("tournaments", tournaments::compare),
    ("swiss", swiss::compare),
    ("serve", serve::compare),
    ("ratings", ratings::compare),
    ("balance", balance::compare),
    ("scaling", scaling),
    ("search", |_| search::compare()),
    ("import", import),
    ("results", results::compare),
    ("history", history::compare),
    ("limits", limits::compare),
    ("release", release::compare),
    ("build", release::compare_builds),
];

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let Some(("--measure", command)) = args
        .split_first()
        .map(|(first, rest)| (first.as_str(), rest))
    {
        return measure::as_parent_of(command);
    }
    // `cargo test --all-targets` builds this too, without optimisation and without the flag.
    if !args.iter().any(|arg| arg == "--bench") {
        return;
    }
    for (name, part) in PARTS
        .iter()
        .filter(|(name, _)| args.len() == 1 || args.iter().any(|arg| arg == name))
    {
        println!("\n{name}");
        part(&Lab::new());
    }
}

fn royale(lab: &Lab) {
    const COMBATS: u64 = 3000 * 2999 / 2;
    for (name, size) in [("small", 665), ("large", 3000)] {
        lab.write(&format!("{name}.csv"), &inputs::heroes(size));
        lab.tourney(&format!("import {name}.csv --db {name}.db"));
    }
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/royale.py");
    for rules in ["heroes", "plain"] {
        let play = || lab.tourney_on_copy("large.db", &format!("battle royale --rules {rules} -q"));
        let [ours, floor] = in_turns([&play, &|| floor::rewrite(lab, &["_combats"])]);
        verdict(
            &format!("royale of 3,000, {rules} / floor"),
            ours,
            floor,
            1.25,
        );
        println!("  peak memory {:.0} MB (at most 100)", ours.megabytes);
        println!(
            "  {:.1} bytes a combat (at most 32)",
            lab.bytes_of("_combats") / COMBATS as f64
        );
        if rules == "plain" {
            let [ours, python] = in_turns([&play, &|| {
                lab.run(&[
                    "python3",
                    &script.to_string_lossy(),
                    "large.csv",
                    "python.db",
                ])
            }]);
            verdict("royale of 3,000, plain / Python", ours, python, 1.0 / 3.0);
            assert_eq!(
                lab.combat_digest("python.db"),
                lab.combat_digest("run.db"),
                "the script stores other rows"
            );
        }
    }
    let export = lab.tourney("sql --db run.db --format csv -o /dev/null 'SELECT * FROM combats'");
    println!(
        "  exporting its combats as CSV: {:.2} s, {:.0} MB (at most 100)",
        export.seconds, export.megabytes
    );

    for (name, combats) in [("small", 665 * 664 / 2), ("large", COMBATS)] {
        lab.tourney(&format!("battle royale --rules plain -q --db {name}.db"));
        lab.tourney(&format!(
            "battle royale --rules plain -q --db {name}.db --steps {}",
            combats - 100
        ));
    }
    for command in ["report 1", "battle --resume --steps 1"] {
        let [large, small] = ["large", "small"]
            .map(|name| move || lab.tourney(&format!("{command} --db {name}.db")));
        let [large, small] = in_turns([&large, &small]);
        verdict(
            &format!("`{command}`, 3,000 / 665 heroes"),
            large,
            small,
            3.0 + 0.1 / small.seconds,
        );
    }
}

fn ring(lab: &Lab) {
    for (name, size) in [("small", 100_000), ("large", 1_000_000)] {
        lab.write(&format!("{name}.txt"), &inputs::participants(size));
        lab.tourney(&format!("import {name}.txt --db {name}.db"));
    }
    let play = |database| lab.tourney_on_copy(database, "battle --all --seed 1 -q");
    let [small, large, floor] = in_turns([&|| play("small.db"), &|| play("large.db"), &|| {
        floor::rewrite(lab, &["_seats", "_foes", "_rounds"])
    }]);
    verdict("ring of 1,000,000 / floor", large, floor, 4.0);
    verdict("ring of 1,000,000 / ring of 100,000", large, small, 15.0);

    lab.tourney("battle --db large.db --challengers 300000 --seed 1 -q");
    for format in ["table", "csv", "json", "html"] {
        let Cost {
            seconds, megabytes, ..
        } = lab.tourney(&format!(
            "report --db large.db --format {format} -o /dev/null"
        ));
        println!("  report of a ring of 300,000 as {format}: {seconds:.2} s, {megabytes:.0} MB");
    }
}

fn run_landscape(lab: &Lab, agents: u32, schedule: &str) -> Cost {
    lab.remove("run.db");
    lab.tourney(&format!(
        "battle landscape --db run.db --seed 1 -q --yes {} {schedule}",
        inputs::landscape_of(agents)
    ))
}

fn landscape(lab: &Lab) {
    let tables = ["_positions", "_births", "_deaths", "_ticks", "_placements"];
    let [ours, floor] = in_turns([&|| run_landscape(lab, 10_000, "--ticks 300"), &|| {
        floor::rewrite(lab, &tables)
    }]);
    verdict("landscape of 10,000, every frame / floor", ours, floor, 1.5);
    let positions = lab.number("SELECT count(*) FROM positions");
    println!(
        "  {:.0} agents on average; {:.1} bytes a position (at most 36)",
        positions / 301.0,
        lab.bytes_of("_positions") / positions
    );
    let longer = run_landscape(lab, 10_000, "--ticks 3000");
    println!(
        "  peak memory {:.0} MB, and {:.0} MB over ten times the ticks",
        ours.megabytes, longer.megabytes
    );
}

fn scaling(lab: &Lab) {
    let a_million_agent_ticks = |agents: u32, ticks: u32| {
        let cost = run_landscape(lab, agents, &format!("--ticks {ticks} --frames-every 1000"));
        Cost {
            seconds: cost.seconds * 1e6 / lab.number("SELECT sum(population) FROM ticks"),
            ..cost
        }
    };
    // The small world runs longer, so that starting the process does not weigh on it.
    let [large, small] = in_turns([&|| a_million_agent_ticks(100_000, 300), &|| {
        a_million_agent_ticks(1000, 10_000)
    }]);
    verdict(
        "a million agent-ticks among 100,000 / among 1,000",
        large,
        small,
        2.0,
    );
}

fn import(lab: &Lab) {
    lab.write("heroes.csv", &inputs::heroes(1_000_000));
    let ours = || {
        lab.remove("run.db");
        lab.tourney("import heroes.csv --db run.db")
    };
    let shell = || {
        lab.remove("shell.db");
        lab.run(&["sqlite3", "shell.db", ".import --csv heroes.csv heroes"])
    };
    let [ours, shell] = in_turns([&ours, &shell]);
    verdict("import of 1,000,000 / the sqlite3 shell", ours, shell, 2.0);
    println!("  peak memory {:.0} MB", ours.megabytes);
}
