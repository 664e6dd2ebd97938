//! Ratings of real results, and of large royales.

use crate::inputs;
use crate::measure::{Cost, Lab, in_turns};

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
        " (under 5 s and 300 MB)",
    );
    time("the same by Elo", "ratings --method elo --db run.db", "");
    lab.tourney_on_copy("heroes.db", "battle royale --rules plain -q");
    time("one without luck", "ratings --db run.db", "");
}
