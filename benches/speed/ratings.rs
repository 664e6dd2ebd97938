//! Ratings of real results, and of large royales.

use crate::inputs;
use crate::measure::{Cost, Lab, in_turns, verdict};

pub fn compare(lab: &Lab) {
    let time = |what: &str, command: &str, target: &str| {
        let [
            Cost {
                seconds, megabytes, ..
            },
        ] = in_turns([&|| lab.tourney(command)]);
        println!("  {what}: {seconds:.2} s and {megabytes:.0} MB{target}");
    };
    match std::env::var("TOURNEY_REAL_DATA") {
        Ok(folder) => {
            let file = std::fs::read_to_string(format!("{folder}/results/football.csv"));
            lab.write("football.csv", &file.unwrap());
            lab.tourney("import football.csv --as results --db football.db");
            time(
                "49,520 football matches",
                "ratings --db football.db",
                " (under 0.2 s)",
            );
        }
        Err(_) => println!("  football is passed over, since TOURNEY_REAL_DATA names no folder"),
    }
    lab.write("heroes.csv", &inputs::heroes(3000));
    lab.tourney("import heroes.csv --db heroes.db");
    lab.tourney_on_copy("heroes.db", "battle royale --set luck=50 --seed 1 -q");
    time(
        "a lucky royale of 3,000",
        "ratings --db run.db",
        " (under 300 MB)",
    );
    if let Ok(binary) = std::env::var("TOURNEY_BASELINE") {
        let earlier = Lab::of(&binary);
        earlier.write("heroes.csv", &inputs::heroes(3000));
        earlier.tourney("import heroes.csv --db run.db");
        earlier.tourney("battle royale --set luck=50 --seed 1 -q --db run.db");
        let rate = |lab: &Lab| lab.tourney("ratings --db run.db");
        let [ours, theirs] = in_turns([&|| rate(lab), &|| rate(&earlier)]);
        verdict("the same / the earlier release", ours, theirs, 1.5);
    }
    time("the same by Elo", "ratings --method elo --db run.db", "");
    lab.tourney_on_copy("heroes.db", "battle royale --rules plain -q");
    time("one without luck", "ratings --db run.db", "");

    // An irregular past, of about 20 duels each.
    let past = (0..64 * 10).map(|at| {
        format!(
            "Player {},Player {}\n",
            1 + at % 64,
            1 + (at + 1 + at * at % 61) % 64
        )
    });
    lab.write(
        "past.csv",
        &format!("winner,loser\n{}", String::from_iter(past)),
    );
    lab.tourney("import past.csv --as results --db club.db");
    lab.tourney("battle knockout --manual --db club.db");
    time(
        "the odds of a manual knockout of 64",
        "odds --battle 2 --db club.db",
        " (under 1 s)",
    );
}
