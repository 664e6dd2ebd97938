//! Pairing by the Dutch system, each round by the import of a TRF that stands before it.

use crate::inputs::dice;
use crate::measure::{Lab, in_turns};

const ROUNDS: usize = 9;

pub fn compare(lab: &Lab) {
    for (size, at_most) in [(100, 0.05), (500, 0.8), (1000, 8.0)] {
        let mut files = play(lab, size);
        let folder = std::env::var("TOURNEY_REAL_DATA")
            .ok()
            .filter(|_| size > 100);
        files.extend(folder.map(|folder| format!("{folder}/swiss/large-{size}.trf")));
        let times = files.iter().map(|file| {
            let import = || {
                lab.remove("new.db");
                lab.tourney(&format!(
                    "import {} --db new.db",
                    shlex::try_quote(file).unwrap()
                ))
            };
            (in_turns([&import])[0].cpu_seconds, file)
        });
        let (seconds, file) = times.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let verdict = if seconds < at_most { "met" } else { "MISSED" };
        println!(
            "  the slowest round of {size} players, in CPU time: {seconds:.3} s for {file} (under {at_most}: {verdict})"
        );
    }
}

/// Plays a Swiss with ties, byes and absences, and returns its files, one before each round.
fn play(lab: &Lab, size: u64) -> Vec<String> {
    let names = (1..=size).map(|number| format!("Player {number}\n"));
    lab.write("open.txt", &names.collect::<String>());
    lab.remove("run.db");
    let (mut below, run) = (dice(), |command: &str| {
        lab.tourney(&format!("{command} --db run.db"))
    });
    run("import open.txt");
    run(&format!("battle swiss --manual --rounds {ROUNDS} -q"));
    let round = |round: usize| {
        let file = format!("round-{round}.trf");
        run(&format!("report -o {file} --force"));
        if round < ROUNDS {
            run(&format!(
                "amend 1 --absent 'Player {}' --points 0.5",
                1 + below(size)
            ));
        }
        let [first, last] = ["min", "max"].map(|end| {
            lab.number(&format!(
                "SELECT {end}(match) FROM matches WHERE status = 'ready'"
            )) as u64
        });
        let result = |number| format!("{number},{}\n", ["1-0", "0-1", "½-½"][below(3) as usize]);
        lab.write(
            "round.csv",
            &format!(
                "match,result\n{}",
                (first..=last).map(result).collect::<String>()
            ),
        );
        run("result 1 --file round.csv");
        file
    };
    (1..=ROUNDS).map(round).collect()
}
