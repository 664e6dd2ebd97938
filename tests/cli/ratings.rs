//! `ratings`, and what goes by them.

use itertools::Itertools;
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_says, real_data};

fn with_results(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("club.csv", text);
    sandbox.ok("import club.csv --as results");
    sandbox
}

/// Ann beats Bob, who beats Cy, who beats Di, each three times in four; Ed and Flo meet only each other.
fn ladder() -> Sandbox {
    let rungs = ["Di", "Cy", "Bob", "Ann"].into_iter().tuple_windows();
    let mut rows = rungs.map(|(low, high)| {
        format!("{low},{high},0\n").repeat(5)
            + &format!("{low},{high},1\n")
            + &format!("{low},{high},0.5\n").repeat(2)
    });
    with_results(&format!("a,b,result\n{}Ed,Flo,1", rows.join("")))
}

fn rows(sandbox: &Sandbox, command: &str, section: &str) -> Vec<Value> {
    sandbox.json(command)[section].as_array().unwrap().clone()
}

fn figure(rows: &[Value], name: &str, field: &str) -> f64 {
    let row = rows.iter().find(|row| row["name"] == name).expect(name);
    row[field].as_f64().unwrap()
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn football_has_the_ratings_and_errors_of_a_general_solver() {
    let sandbox =
        with_results(&std::fs::read_to_string(real_data("results/football.csv")).unwrap());
    let ours = rows(&sandbox, "ratings", "ratings");
    let mut file = csv::Reader::from_path(real_data("expected/football-ratings.csv")).unwrap();
    let expected: Vec<(String, f64, f64, f64, f64, f64, f64)> =
        file.deserialize().try_collect().unwrap();
    assert_eq!([ours.len(), expected.len()], [337; 2]);
    for (name, rating, error, low, high, duels, _) in expected {
        for (field, value) in [
            ("rating", rating),
            ("error", error),
            ("low", low),
            ("high", high),
            ("duels", duels),
        ] {
            assert!(
                (figure(&ours, &name, field) - value).abs() < 0.01,
                "{name} {field}"
            );
        }
    }
    assert_eq!(ours.iter().filter(|row| row["pool"] == 2).count(), 3);
}

#[test]
fn pools_have_places_of_their_own_and_hiding_changes_no_figure() {
    let sandbox = ladder();
    let all = [
        "1|Ann|1", "2|Bob|1", "3|Cy|1", "4|Di|1", "1|Ed|2", "2|Flo|2",
    ];
    assert_eq!(
        sandbox.section("ratings", "ratings", "place name pool"),
        all
    );
    assert_eq!(
        sandbox.section("ratings --top 1", "ratings", "name"),
        ["Ann", "Ed"]
    );
    assert_eq!(
        rows(&sandbox, "ratings --min-duels 9", "ratings"),
        rows(&sandbox, "ratings", "ratings")[1..3]
    );
    assert_says(
        &sandbox.ok("ratings"),
        &["2 pools", "do not compare", "none of them simulated"],
    );

    let level = with_results("winner,loser\nAnn,Bob\nBob,Cy\nCy,Ann");
    assert_eq!(level.section("ratings", "ratings", "place"), ["1"; 3]);
}

#[test]
fn elo_goes_by_date_and_a_fighter_has_its_course() {
    let sandbox = with_results("winner,loser,date\nAnn,Bob,2026-03-08\nBob,Ann,2026-03-01");
    // Ann falls to 1484, and then beats a foe who is 32 ahead.
    let expected = 1484.0 + 32.0 * (1.0 - 1.0 / (1.0 + 10f64.powf(32.0 / 400.0)));
    let elo = |flags: &str| {
        figure(
            &rows(
                &sandbox,
                &format!("ratings --method elo {flags}"),
                "ratings",
            ),
            "Ann",
            "rating",
        )
    };
    assert!((elo("") - expected).abs() < 1e-9);
    assert_eq!(elo("--k 10 --since 2026-03-08"), 1505.0);

    let course = rows(&sandbox, "report fighter Ann", "course");
    assert_eq!([&course[0]["elo"], &course[1]["elo"]], [elo(""), 1484.0]);
    assert_eq!(
        [&course[0]["date"], &course[0]["result"]],
        ["2026-03-08", "win"]
    );
    let (own, all) = (
        rows(&sandbox, "report fighter Ann", "rating"),
        rows(&sandbox, "ratings", "ratings"),
    );
    assert_eq!(own[0]["low"], figure(&all, "Ann", "low"));
}

#[test]
fn every_kind_counts_as_in_the_duels_view_and_flags_narrow_it() {
    let sandbox = ladder();
    for command in [
        "battle --rules arena --seed 1",
        "battle royale --rules plain --challengers 30 --steps 300 --seed 1",
        "battle swiss --rules arena --best-of 3 --challengers 9 --steps 5 --seed 1",
        "result 4 7 --score 0-2",
        "battle landscape --ticks 2",
        "sweep --rules heroes --vary brawn=1,2 --where 'speed > 90'",
    ] {
        sandbox.ok(command);
    }
    let in_sql = sandbox.query(
        "SELECT career_id, sum(result = 'win'), sum(result = 'loss'), sum(result = 'tie')
         FROM duels WHERE battle_id < 6 GROUP BY 1",
    );
    let ours = sandbox.section("ratings", "ratings", "career_id wins losses ties");
    itertools::assert_equal(ours.iter().sorted(), in_sql.iter().sorted());
    for (flags, basis) in [
        ("", "4|342|316"),
        ("--entered", "2|26|0"),
        ("--kind ring", "1|11|11"),
        ("--roster club", "1|25|0"),
        ("--battle 3 club --battle 3", "2|325|300"),
        ("--since 1d", "4|342|316"),
    ] {
        assert_eq!(
            sandbox.section(
                &format!("ratings {flags}"),
                "basis",
                "battles duels simulated"
            ),
            [basis],
            "{flags}"
        );
    }
    sandbox.ok("ratings --battle 6");
    sandbox.fails(
        "ratings --since 2999-01-01",
        1,
        &["no duel on record meets"],
    );
    sandbox.fails("ratings --battle 5", 2, &["landscape, which has no duels"]);
    sandbox.fails("ratings --k 20", 2, &["--method elo"]);
    Sandbox::new().fails("ratings", 1, &["tourney battle royale", "--as results"]);
}

#[test]
fn a_large_royale_without_luck_is_explained() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "line.csv",
        format!(
            "name,might\n{}",
            (0..1001).map(|n| format!("N{n},{n}")).join("\n")
        ),
    );
    sandbox.write(
        "my.toml",
        "name = 'line'\n[[class]]\nname = 'Any'\nattack = 'me.might'\ndefend = 'me.might'",
    );
    sandbox.ok("battle royale --rules my.toml -q");
    assert_says(
        &sandbox.ok("ratings"),
        &["without luck", "diagonal", "all of them simulated"],
    );
    assert_says(&sandbox.ok("report fighter N7"), &["--section rating"]);
    assert_says(
        &sandbox.ok("report fighter N7 --section rating"),
        &["place 994 of 1,001"],
    );
}

#[test]
fn history_seeds_a_tournament_and_gives_its_odds() {
    let sandbox = ladder();
    sandbox.import("club.txt", "Gus\nDi\nBob\nAnn\nCy");
    let seeded = sandbox
        .run("battle knockout --manual --seed-by history")
        .exits(0);
    assert_says(
        &seeded.stderr,
        &["no rating for 1 fighter (Gus), seeded last"],
    );
    assert_eq!(
        sandbox.query("SELECT name FROM standings WHERE battle_id = 2"),
        ["Ann", "Bob", "Cy", "Di", "Gus"]
    );

    sandbox.ok("battle knockout --manual --pick Ann Bob Cy");
    let ratings = rows(&sandbox, "ratings", "ratings");
    let beats = |a, b| {
        1.0 / (1.0
            + 10f64.powf((figure(&ratings, b, "rating") - figure(&ratings, a, "rating")) / 400.0))
    };
    let title = beats("Bob", "Cy") * beats("Ann", "Bob") + beats("Cy", "Bob") * beats("Ann", "Cy");
    let odds =
        |command: &str, name| figure(&rows(&sandbox, command, "fighters"), name, "probability");
    assert!((odds("odds --battle 3", "Ann") - title).abs() < 1e-5);
    assert!((odds("odds --battle 3 --simulate", "Ann") - title).abs() < 0.005);

    // Where they may tie, each still has the share of the points that the ratings give.
    sandbox.ok("battle league --manual --pick Ann Bob");
    let [ann, bob] = ["Ann", "Bob"].map(|name| odds("odds --battle 4", name));
    assert!((ann + (1.0 - ann - bob) / 2.0 - beats("Ann", "Bob")).abs() < 0.005);
    assert!(
        (0.2..0.3).contains(&(1.0 - ann - bob)),
        "a quarter of their duels were ties"
    );

    sandbox.fails(
        "battle swiss --seed-by history --roster sample-heroes",
        1,
        &["none of these fighters has a duel"],
    );
}
