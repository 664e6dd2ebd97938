//! Jobs and inputs that are large, though within the limits.

use itertools::Itertools;

use crate::sandbox::{Outcome, Sandbox, heroes, piped};

fn crowded_scenario(species: usize, obstacles: usize) -> String {
    let species = (0..species)
        .map(|n| format!("[[species]]\nname = 'plant{n}'\nrole = 'producer'\ncount = 1\n"));
    let obstacles = (0..obstacles).map(|n| {
        format!("[[obstacle]]\nname = 'rock{n}'\nshape = 'circle'\nx = 1\ny = 1\nradius = 1\n")
    });
    format!(
        "width = 50\nheight = 50\n{}",
        species.chain(obstacles).join("")
    )
}

#[test]
fn the_size_of_a_sweep_counts_what_each_battle_starts_with() {
    for (species, obstacles) in [(20, 200), (120, 20)] {
        let sandbox = Sandbox::new();
        sandbox.write("rocks.toml", crowded_scenario(species, obstacles));
        let sweep = "sweep --scenario rocks.toml --ticks 1 --seeds 1..";
        let refusal = sandbox.run(&format!("{sweep}75000")).exits(2).stderr;
        assert_eq!(sandbox.files(), ["rocks.toml"]);
        let gigabytes = refusal
            .split(' ')
            .tuple_windows()
            .find(|(_, unit)| *unit == "GB");
        let estimate = gigabytes.expect(&refusal).0.parse::<f64>().unwrap() * 1e9;

        sandbox.ok(&format!("{sweep}75"));
        let measured = sandbox.bytes("tourney.db").len() as f64 * 1000.0;
        assert!(
            (0.7..1.4).contains(&(estimate / measured)),
            "{estimate} for {measured}"
        );
    }
}

#[test]
fn a_large_sweep_asks_before_it_tries_the_pairs() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(2000));
    sandbox.write(
        "my.toml",
        "name = 'my'\nparams.p = 0\n[[class]]\nname = 'A'\nattack = '1 / p'\ndefend = '1'",
    );
    let sweep = "sweep --rules my.toml --vary p=0..99";
    sandbox.fails(sweep, 2, &["about 5.6", "--yes"]);
    sandbox.fails(&format!("{sweep} --yes"), 1, &["NULL"]);
    sandbox.fails(
        "sweep --scenario broccoli --vary width=100..20100 --yes",
        2,
        &["200,010 battles"],
    );
}

#[test]
fn the_largest_scenario_is_played_and_read_back() {
    let sandbox = Sandbox::new();
    sandbox.write("rocks.toml", crowded_scenario(256, 1000));
    sandbox.ok("battle --scenario rocks.toml --ticks 1");
    assert_eq!(
        sandbox.query("SELECT DISTINCT json_array_length(blocks) FROM obstacles"),
        ["256"]
    );
    sandbox.ok("verify");
}

#[test]
fn a_name_of_four_megabytes_is_shown_whole_and_widens_no_other_row() {
    let sandbox = Sandbox::new();
    for name in ["n".repeat(4 << 20), "na ".repeat(1 << 20) + "me"] {
        sandbox.import("team.csv", format!("{}{name},1,1,1,1,1,1\n", heroes(20)));
        sandbox.ok("battle royale");
        for command in ["report", "list fighters"] {
            let said = Outcome::of(piped(sandbox.command(command).env("COLUMNS", "80")))
                .exits(0)
                .stdout;
            assert!(said.len() < 2 * name.len(), "{command}");
            assert!(said.contains(&name), "{command}");
        }
        assert!(sandbox.ok("report").len() < 2 * name.len());
    }
}

#[test]
fn a_range_with_endless_decimals_is_refused() {
    let sweep = format!(
        "sweep --rules heroes --vary haste=0.{}..1:1",
        "0".repeat(70_000)
    );
    Sandbox::new().fails(&sweep, 2, &["100 decimal places"]);
}
