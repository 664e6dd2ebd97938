//! Questions to a long history.

use crate::inputs;
use crate::measure::{Lab, in_turns, verdict};

/// Those that name one `battle` or `fighter`, that go over a whole `royale`, or over `many`.
pub fn questions(scope: &str) -> impl Iterator<Item = &'static str> {
    let lines = include_str!("../../tests/fixtures/questions.txt").lines();
    lines.filter_map(move |line| line.strip_prefix(scope)?.strip_prefix(": "))
}

pub fn asking(question: &str) -> String {
    format!("sql --format csv \"{question}\"")
}

/// Each season has a version of the roster, a royale and a hundred rings.
fn add_seasons(lab: &Lab, seasons: std::ops::Range<u32>) {
    for season in seasons.clone() {
        let edited = inputs::heroes(665).replacen("Person", &format!("Season {season}"), 1);
        lab.write("heroes.csv", &edited);
        lab.tourney("import heroes.csv --db long.db");
        lab.tourney(&format!(
            "battle royale --set luck=10 --seed {season} -q --db long.db"
        ));
    }
    for ring in 100 * seasons.start..100 * seasons.end {
        let name = if ring == 0 { "--name final" } else { "" };
        lab.tourney(&format!(
            "battle --challengers 16 --seed {ring} {name} -q --db long.db"
        ));
    }
}

pub fn compare(lab: &Lab) {
    add_seasons(lab, 0..4);
    lab.tourney("backup short.db --db long.db");
    add_seasons(lab, 4..40);
    let ask = |command: &str, database| lab.tourney(&format!("{command} --db {database}"));
    let scan = || ask(&asking("SELECT sum(a_attack) FROM _combats"), "long.db");

    let reports = [
        "report fighter 'Hero 5'",
        "report fighter 'Hero 5' --versus 'Hero 9'",
    ];
    let narrow = questions("battle").chain(questions("fighter")).map(asking);
    for command in narrow.chain(reports.map(String::from)) {
        let [ours, scan] = in_turns([&|| ask(&command, "long.db"), &scan]);
        verdict(&format!("{command} / a scan"), ours, scan, 1.0 / 3.0);
    }
    for command in questions("battle").map(asking) {
        let [long, short] = in_turns([&|| ask(&command, "long.db"), &|| ask(&command, "short.db")]);
        verdict(
            &format!("{command} / with a tenth of the battles"),
            long,
            short,
            2.0,
        );
    }
    for question in questions("royale").chain(questions("many")) {
        let [cost] = in_turns([&|| ask(&asking(question), "long.db")]);
        println!("  {question}: {:.3} s", cost.seconds);
    }
}
