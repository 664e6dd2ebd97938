//! `ratings`, and what goes by them.

use itertools::Itertools;
use serde_json::Value;

use crate::sandbox::{Sandbox, assert_says, heroes, real_data};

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
    let mut file =
        csv::Reader::from_path(real_data("expected/football-ratings-by-pool.csv")).unwrap();
    let expected: Vec<(String, f64, f64, usize)> = file.deserialize().try_collect().unwrap();
    assert_eq!([ours.len(), expected.len()], [337; 2]);
    for (name, rating, error, _) in expected {
        let reach = 1.959_964 * error;
        for (field, value) in [
            ("rating", rating),
            ("error", error),
            ("low", rating - reach),
            ("high", rating + reach),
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
    let ours = sandbox.section(
        "ratings --entered --simulated",
        "ratings",
        "career_id wins losses ties",
    );
    itertools::assert_equal(ours.iter().sorted(), in_sql.iter().sorted());
    for (flags, basis) in [
        ("", "2|26|0"),
        ("--simulated", "3|316|316"),
        ("--entered --simulated", "4|342|316"),
        ("--entered", "2|26|0"),
        ("--kind ring --simulated", "1|11|11"),
        ("--roster club", "1|25|0"),
        ("--battle 3 club --battle 3", "2|325|300"),
        ("--since 1d", "2|26|0"),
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
    sandbox.fails("ratings --kind ring", 1, &["--simulated"]);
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
        &["without luck", "all of them simulated under line"],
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

    assert_says(
        &seeded.stderr,
        &["Seeded by the ratings from 25 duels in 1 battle"],
    );

    sandbox.ok("battle knockout --manual --pick Ann Bob Cy");
    let odds =
        |command: &str, name| figure(&rows(&sandbox, command, "fighters"), name, "probability");
    let followed = odds("odds --battle 3", "Ann");
    assert!((0.6..0.8).contains(&followed), "{followed}");
    assert!((odds("odds --battle 3 --simulate", "Ann") - followed).abs() < 0.02);

    sandbox.ok("battle league --manual --pick Ann Bob");
    let [ann, bob] = ["Ann", "Bob"].map(|name| odds("odds --battle 4", name));
    assert!(
        ann > bob && (0.17..0.3).contains(&(1.0 - ann - bob)),
        "a quarter of their duels were ties"
    );

    sandbox.fails(
        "battle swiss --seed-by history --roster sample-heroes",
        1,
        &["none of these fighters has a duel"],
    );
}

#[test]
fn a_game_between_strangers_changes_no_other_row() {
    let sandbox = ladder();
    let before = rows(&sandbox, "ratings", "ratings");
    for pool in [&before[..4], &before[4..]] {
        let sum: f64 = pool.iter().map(|row| row["rating"].as_f64().unwrap()).sum();
        assert!((sum / pool.len() as f64 - 1500.0).abs() < 1e-9);
    }
    sandbox.write("more.csv", "winner,loser\nGus,Hal\n");
    sandbox.ok("import more.csv --as results --roster others");
    assert_eq!(rows(&sandbox, "ratings", "ratings")[..6], before);
}

#[test]
fn a_duel_that_only_repeats_another_is_no_evidence() {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", heroes(70));
    let counted = || sandbox.section("ratings", "basis", "duels repeats rules");
    let both_methods =
        || ["ratings", "ratings --method elo"].map(|command| rows(&sandbox, command, "ratings"));
    sandbox.ok("battle royale");
    let once = both_methods();
    for again in ["royale", "ring", "league --legs 2 --challengers 4"] {
        sandbox.ok(&format!("battle {again} --rules heroes"));
    }
    assert_eq!(both_methods(), once);
    assert_eq!(counted(), ["2415|2438|heroes"]);

    // Only the changed hero has anything new to show.
    sandbox.import("club.csv", heroes(70).replace("Hero 1,7,", "Hero 1,70,"));
    sandbox.ok("battle royale");
    assert_eq!(counted(), ["2484|4784|heroes"]);
    for seed in [1, 2, 2] {
        sandbox.ok(&format!(
            "battle royale --set luck=9 --pick 'Hero 1' 'Hero 2' --seed {seed}"
        ));
    }
    sandbox.ok("battle royale --rules plain --challengers 2");
    assert_eq!(counted(), ["2487|4785|heroes (2 versions), plain"]);
}

#[test]
fn real_results_count_alone_unless_simulated_ones_are_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", heroes(4));
    sandbox.ok("battle league --set luck=1 --legs 20 --seed 1");
    let order = |flags: &str| sandbox.section(&format!("ratings {flags}"), "ratings", "name");
    let simulated = order("");
    let upsets = simulated
        .iter()
        .array_combinations()
        .map(|[high, low]| format!("{low},{high}\n"));
    sandbox.write(
        "real.csv",
        format!("winner,loser\n{}", String::from_iter(upsets)),
    );
    sandbox.ok("import real.csv --as results --roster club");
    let real = simulated.iter().rev().cloned().collect_vec();
    assert_eq!(
        [order(""), order("--simulated"), order("--battle 1")],
        [real.clone(), simulated.clone(), simulated.clone()]
    );

    for (flag, seeds, basis) in [
        ("", &real, "6 duels in 1 battle, none"),
        ("--simulated", &simulated, "120 duels in 1 battle, all"),
    ] {
        let sandbox = sandbox.fork();
        let started = sandbox.run(&format!(
            "battle knockout --manual --seed-by history {flag}"
        ));
        assert_says(&started.exits(0).stderr, &[basis]);
        assert_eq!(
            &sandbox.query("SELECT name FROM standings WHERE battle_id = 3"),
            seeds
        );
        assert_eq!(
            sandbox.section(&format!("odds --battle 3 {flag}"), "fighters", "name")[0],
            seeds[0]
        );
        for command in ["ratings", "report fighter 'Hero 1'", "odds --battle 3"] {
            for format in ["table", "html", "json", "csv"] {
                let outcome = sandbox
                    .run(&format!("{command} {flag} --format {format}"))
                    .exits(0);
                assert_says(&(outcome.stdout + &outcome.stderr), &[basis]);
            }
        }
    }
    sandbox.fails(
        "battle knockout --manual --simulated",
        2,
        &["--seed-by history"],
    );
    sandbox.ok("battle knockout --steps 0");
    sandbox.fails("odds --battle 3 --simulated", 2, &["its rules decide"]);
}

#[test]
fn with_no_results_the_odds_are_those_of_the_draw() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCy\nDi\nEd");
    for (format, battle) in ["knockout", "double", "swiss", "league"]
        .into_iter()
        .zip(1..)
    {
        sandbox.ok(&format!("battle {format} --manual"));
        let odds = format!("odds --battle {battle} --trials 20000");
        let told = sandbox.ok(&odds);
        assert!(
            told.contains("to be equally strong") && !told.contains("exact"),
            "{told}"
        );
        for row in rows(&sandbox, &odds, "fighters") {
            let [low, chance, high] =
                ["low", "probability", "high"].map(|field| row[field].as_f64().unwrap());
            assert!(low < chance / 2.0 && high > chance * 1.5, "{format}: {row}");
        }
    }
    assert_eq!(
        sandbox.section("odds --battle 1", "fighters", "name probability"),
        ["Ann|0.25", "Bob|0.25", "Cy|0.25", "Di|0.125", "Ed|0.125"]
    );
}

#[test]
fn a_very_large_pool_says_why_some_rows_have_no_interval() {
    let sandbox = Sandbox::new();
    sandbox.import("many.txt", crate::sandbox::participants(4001));
    sandbox.ok("battle --all --seed 1 -q");
    let outcome = sandbox.run("ratings --format csv").exits(0);
    assert_says(&outcome.stderr, &["only the first 40 rows have one"]);
    let errors = sandbox.section("ratings", "ratings", "error");
    assert_eq!(errors.iter().position(String::is_empty), Some(40));
    let top = sandbox.section("ratings --top 60", "ratings", "error");
    assert!(top[..60].iter().all(|error| !error.is_empty()) && top[..40] == errors[..40]);
}

#[test]
fn seeds_that_happen_to_agree_do_not_make_a_win_rate_certain() {
    let sandbox = Sandbox::new();
    sandbox.import("two.csv", "name,might,side\nAnn,0,a\nBob,19,b\n");
    sandbox.write(
        "my.toml",
        "name = 'my'\nluck = 20\n[[class]]\nname = 'Any'\nattack = 'me.might'\ndefend = '0'",
    );
    let groups = rows(
        &sandbox,
        "sweep --rules my.toml --by side --seeds 1..3",
        "groups",
    );
    assert_eq!(groups.len(), 2);
    assert!(groups.iter().all(|group| group["low"] != group["high"]));
}
