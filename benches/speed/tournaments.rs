//! Pairing a large Swiss, and entering a result.

use std::cell::Cell;

use crate::inputs;
use crate::measure::{Cost, Lab, in_turns, verdict};

pub fn compare(lab: &Lab) {
    lab.write("heroes.csv", &inputs::heroes(1024));
    lab.tourney("import heroes.csv --db heroes.db");
    let play = |flags: &str| {
        lab.tourney_on_copy(
            "heroes.db",
            &format!("battle {flags} --set luck=50 --seed 1 -q"),
        )
    };

    // A command that plays a round also pairs the next.
    for size in [1024, 1023] {
        let rounds = || {
            let first = play(&format!("swiss --challengers {size} --steps 0"));
            let later =
                (2..=10).map(|_| lab.tourney("battle --resume --next-round -q --db run.db"));
            later
                .chain([first])
                .max_by(|a, b| a.seconds.total_cmp(&b.seconds))
                .unwrap()
        };
        let [
            Cost {
                seconds, megabytes, ..
            },
        ] = in_turns([&rounds]);
        println!(
            "  the slowest of 10 rounds of a Swiss of {size}: {seconds:.2} s (about 2), {megabytes:.0} MB"
        );
    }

    play("knockout --steps 1000");
    let number = Cell::new(1001);
    let enter = || {
        lab.tourney(&format!(
            "result 1 {} --score 2-1 --db run.db",
            number.replace(number.get() + 1)
        ))
    };
    let [Cost { seconds, .. }] = in_turns([&enter]);
    println!("  a result after 1,000 matches of a knockout of 1,024: {seconds:.3} s (under 0.1)");

    let [large, small] = in_turns([&|| play("league"), &|| play("league --challengers 256")]);
    verdict(
        "league of 1,024 / of 256, a sixteenth of its matches",
        large,
        small,
        24.0,
    );
    println!("  peak memory {:.0} MB", large.megabytes);
}
