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

    long_swiss(lab);

    let [large, small] = in_turns([&|| play("league"), &|| play("league --challengers 256")]);
    verdict(
        "league of 1,024 / of 256, a sixteenth of its matches",
        large,
        small,
        24.0,
    );
    println!("  peak memory {:.0} MB", large.megabytes);
}

/// Entries in a Swiss of 1,024 that has 5,000 already, none of which leads to a pairing.
fn long_swiss(lab: &Lab) {
    const ENTRIES: u32 = 5000;
    let names = (1..=1024).map(|number| format!("Player {number}\n"));
    lab.write("open.txt", &names.collect::<String>());
    let run = |command: &str| lab.tourney(&format!("{command} --db swiss.db"));
    run("import open.txt");
    run("battle swiss --manual --rounds 12 --stations 200 -q");
    // An amended tournament is replayed once more, to show how it stands.
    run("amend 1 --avoid 'Player 1' 'Player 2'");
    let rows = (1..=ENTRIES).map(|number| {
        format!(
            "{number},{}\n",
            ["1-0", "0-1", "0.5-0.5"][number as usize % 3]
        )
    });
    lab.write(
        "rounds.csv",
        &format!("match,score\n{}", rows.collect::<String>()),
    );
    run("result 1 --file rounds.csv");

    let number = Cell::new(ENTRIES);
    for (what, command) in [
        ("a result", "result 1 N --score 1-0"),
        ("an absence", "amend 1 --absent 'Player M'"),
        ("an adjustment", "amend 1 --adjust 'Player M=-1'"),
        ("a late entry", "amend 1 --add 'Latecomer N'"),
        ("a new name", "amend 1 --rename 'Player M' 'Renamed N'"),
    ] {
        let enter = || {
            number.set(number.get() + 1);
            let command = command.replace(" N", &format!(" {}", number.get()));
            run(&command.replace(" M", &format!(" {}", number.get() - ENTRIES)))
        };
        let [Cost { seconds, .. }] = in_turns([&enter]);
        let verdict = if seconds < 0.05 { "met" } else { "MISSED" };
        println!(
            "  {what} after 5,000 entries in a Swiss of 1,024: {seconds:.3} s (under 0.05: {verdict})"
        );
    }
}
