//! `balance` and `tune`, on the manual's example.

use crate::inputs;
use crate::measure::{Cost, Lab, in_turns};

pub fn compare(lab: &Lab) {
    let Ok(folder) = std::env::var("TOURNEY_REAL_DATA") else {
        return println!("  passed over, since TOURNEY_REAL_DATA names no folder");
    };
    let roster = std::fs::read_to_string(format!("{folder}/rosters/pokemon_tab.txt"));
    lab.write("real.txt", &roster.unwrap());
    lab.tourney("import real.txt --db real.db");
    lab.write("buffed.toml", &inputs::buffed_rules());
    for (command, most) in [
        ("balance", 3),
        ("tune --target 47..53 --range buff.*=0.25..2", 10),
    ] {
        let run = || {
            lab.tourney(&format!(
                "{command} --rules buffed.toml --by type_1,type_2 --db real.db"
            ))
        };
        let [
            Cost {
                seconds, megabytes, ..
            },
        ] = in_turns([&run]);
        println!("  `{command}` of 800 Pokémon: {seconds:.2} s (under {most}), {megabytes:.0} MB");
    }
}
