//! Headlines, each held against figures that are worked out apart from the code that prints it.

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says, project};

fn numbers(rows: &[String]) -> Vec<f64> {
    let cells = rows.iter().flat_map(|row| row.split('|'));
    cells.map(|cell| cell.parse().unwrap()).collect()
}

#[track_caller]
fn assert_near(shown: &[String], expected: &[f64], slack: f64) {
    let pairs = numbers(shown).into_iter().zip_eq(expected);
    assert!(
        pairs.into_iter().all(|(a, b)| (a - b).abs() <= slack),
        "{shown:?} {expected:?}"
    );
}

fn with_fixtures(roster: &str, rules: &str) -> Sandbox {
    let (sandbox, read) = (Sandbox::new(), |name| {
        std::fs::read(project(&format!("tests/fixtures/faults/{name}"))).unwrap()
    });
    sandbox.import(roster, read(roster));
    sandbox.write("my.toml", read(rules));
    sandbox
}

#[test]
fn a_sweep_says_when_a_species_died_out() {
    let sandbox =
        Sandbox::after(&["sweep --scenario zombies --seeds 1..3 --vary 'person.flees=[]'"]);
    let ends = "SELECT avg(tick), min(tick), max(tick) FROM
        (SELECT max(died_tick) AS tick FROM agents WHERE species = 'person' GROUP BY battle_id)";
    let shown = sandbox.section(
        "report experiment 1",
        "extinctions",
        "mean_tick earliest latest",
    );
    assert_near(&shown, &numbers(&sandbox.query(ends)), 0.5);
    assert_says(
        &sandbox.ok("report experiment 1"),
        &["for 600 ticks", "When species died out"],
    );
}

#[test]
fn a_run_outlasts_its_event_and_is_told_before_and_after_it() {
    let sandbox =
        Sandbox::after(&["battle landscape --scenario finches --seed 2 --frames-every 500"]);
    let bite = |battle: u32, tick: u32| {
        numbers(&sandbox.query(&format!(
            "SELECT avg(value) FROM traits JOIN agents USING (battle_id, agent_id)
             WHERE battle_id = {battle} AND born_tick <= {tick} AND ifnull(died_tick, 1e9) > {tick}"
        )))[0]
    };
    let [start, before, after] = [0, 499, 2000].map(|tick| bite(1, tick));
    let told = format!(
        "from {start:.2} to {before:.2} before drought at tick 500, then to {after:.2} at tick 2000"
    );
    assert_says(&sandbox.ok("report"), &[&told, "▲ drought"]);
    let mut expected = numbers(&sandbox.query(
        "SELECT population FROM ticks WHERE tick IN (499, 2000) ORDER BY species DESC, tick",
    ));
    expected.extend([before, after]);
    assert_near(
        &sandbox.section("report", "effects", "before after"),
        &expected,
        0.0051,
    );

    sandbox.ok("fork 1 --at 400 --set finch.keeps=0.9 --ticks 480");
    let shown = sandbox.section("report compare 1 2", "traits", "at_parting a_mean b_mean");
    assert_near(&shown, &[bite(1, 400), bite(1, 480), bite(2, 480)], 0.0051);

    let own = sandbox.ok("show scenario broccoli") + "\n[[event]]\ntick = 120\ncull.fiend = 0.5";
    sandbox.write("my.toml", own);
    assert_says(
        &sandbox.ok("battle landscape --scenario my.toml --frames-every 500"),
        &["last tick, 240"],
    );
}

#[test]
fn forks_are_compared_over_the_ticks_that_both_have_after_they_part() {
    let sandbox = Sandbox::after(&[
        "battle landscape --seed 1",
        "fork 1 --at 60 --cull fiend=1 --ticks 130",
    ]);
    let means = "SELECT avg(population) FROM ticks WHERE tick BETWEEN 61 AND 100 GROUP BY species, battle_id ORDER BY species, battle_id";
    let shown = sandbox.section("report compare 1 2", "species", "a_mean b_mean");
    assert_near(&shown, &numbers(&sandbox.query(means)), 0.051);
    assert_eq!(numbers(&shown)[3], 0.0);
    assert_says(
        &sandbox.ok("report compare 1 2"),
        &["In b, fiend died out at tick 61.", "ticks 61 to 100"],
    );
}

#[test]
fn the_fighters_of_forks_are_compared_over_the_duels_after_they_part() {
    for (start, step) in [
        ("royale --rules heroes --challengers 12", "d.step"),
        (
            "swiss --rules heroes --challengers 11",
            "(SELECT step FROM _matches m WHERE m.battle_id = d.battle_id AND match = d.step)",
        ),
    ] {
        let sandbox = Sandbox::after(&[
            &format!("battle {start} --seed 1 -q"),
            "fork 1 --at 9 --set luck=90 -q",
        ]);
        let rates = format!(
            "SELECT avg(CASE result WHEN 'win' THEN 1 WHEN 'tie' THEN 0.5 ELSE 0 END) FROM duels d
             WHERE {step} > 9 GROUP BY name, battle_id ORDER BY name, battle_id"
        );
        let rows = sandbox.section(
            "report compare 1 2",
            "fighters",
            "name a_win_rate b_win_rate",
        );
        let by_name = rows.iter().filter_map(|row| row.split_once('|')).sorted();
        let shown = by_name.map(|(_, rates)| rates.to_owned()).collect_vec();
        assert_near(&shown, &numbers(&sandbox.query(&rates)), 0.001);
        assert_says(&sandbox.ok("report compare 1 2"), &["after they part"]);
    }
}

#[test]
fn a_fighter_dominates_only_if_it_beats_all_others() {
    for (mights, verdict) in [
        (
            [9, 9, 9, 1],
            "A, B, C win most, with 66.7%, and D least, with 0.0%.\nNobody beats these 3, who tie with each other: A, B, C.",
        ),
        (
            [9, 8, 1, 1],
            "A wins most, with 100.0%, and C, D least, with 16.7%.\nA dominates",
        ),
    ] {
        let sandbox = Sandbox::new();
        let rows = "ABCD"
            .chars()
            .zip(mights)
            .map(|(name, might)| format!("{name},{might}\n"));
        sandbox.import("four.csv", format!("name,might\n{}", rows.format("")));
        sandbox.write(
            "my.toml",
            "name = 'my'\n[[class]]\nname = 'Any'\nattack = 'me.might'\ndefend = '0'",
        );
        assert_says(&sandbox.ok("balance --rules my.toml"), &[verdict]);
        assert_eq!(
            sandbox.section("balance --rules my.toml", "groups", "group"),
            ["A", "B", "C", "D"]
        );
    }
}

#[test]
fn a_whole_stat_is_worth_what_one_more_gives_each_fighter_in_turn() {
    let sandbox = with_fixtures("party.csv", "dnd.toml");
    let balance = "balance --rules my.toml --trials 4000";
    let rate = |flags: &str, name: &str| {
        let rows = sandbox.section(&format!("{balance} {flags}"), "fighters", "name win_rate");
        rows.iter()
            .find_map(|row| row.strip_prefix(&format!("{name}|")))
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    let party = [
        ("Fighter", 6),
        ("Rogue", 6),
        ("Cleric", 5),
        ("Wizard", 6),
        ("Goblin", 5),
        ("Bugbear", 5),
        ("Owlbear", 8),
    ];
    let gains = party
        .map(|(name, more)| rate(&format!("--set {name}.to_hit={more}"), name) - rate("", name));
    let stats = sandbox.section(balance, "stats", "attribute step gain");
    let shown = Vec::from_iter(
        stats
            .iter()
            .filter_map(|row| Some(row.strip_prefix("to_hit|+1|")?.to_owned())),
    );
    assert_near(&shown, &[gains.iter().sum::<f64>() / 7.0], 0.004);
    assert!(numbers(&shown)[0] > 0.01);
    assert_says(&sandbox.ok(balance), &["The rules also read damage."]);
}

#[test]
fn the_fighter_furthest_from_the_trend_is_named_beside_it() {
    let sandbox = with_fixtures("units.csv", "units.toml");
    let balance = "balance --rules my.toml --cost cost";
    let points = numbers(&sandbox.section(balance, "fighters", "cost win_rate"))
        .into_iter()
        .tuples::<(f64, f64)>()
        .collect_vec();
    let sum = |of: fn(&(f64, f64)) -> f64| points.iter().map(of).sum::<f64>();
    let slope = (8.0 * sum(|p| p.0 * p.1) - sum(|p| p.0) * sum(|p| p.1))
        / (8.0 * sum(|p| p.0 * p.0) - sum(|p| p.0).powi(2));
    let gap =
        |(x, y): &(f64, f64)| ((sum(|p| p.1) - slope * sum(|p| p.0)) / 8.0 + slope * x - y).abs();
    let furthest = points
        .iter()
        .position_max_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap();
    assert_eq!(
        sandbox.section(balance, "fighters", "name")[furthest],
        "Mage"
    );
    assert_says(
        &sandbox.ok(&format!("{balance} --format html")),
        &["Mage</span></i>", "<line "],
    );
}

#[test]
fn with_a_cost_a_fighter_is_tuned_to_be_worth_it() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "army.csv",
        "name,hp,cost\nGoblin,50,1\nOrc,50,3\nOgre,50,9\n",
    );
    let formulas = "attack = 'roll(1, me.hp)'\ndefend = '0'";
    sandbox.write(
        "my.toml",
        format!("name = 'my'\n[[class]]\nname = 'Any'\n{formulas}"),
    );
    let tune = "tune --rules my.toml --target 46..54 --adjust hp=0.1..10";
    sandbox.fails(tune, 0, &["--cost cost"]);
    let fair = [
        (1.0 / 4.0 + 1.0 / 10.0) / 2.0,
        0.5,
        (9.0 / 10.0 + 3.0 / 4.0) / 2.0,
    ];
    let mut rows = sandbox.section(
        &format!("{tune} --cost cost --roster-out new.csv"),
        "groups",
        "fair after",
    );
    rows.sort();
    assert_near(
        &rows,
        &fair.iter().flat_map(|rate| [*rate; 2]).collect_vec(),
        0.04,
    );
    let guard = "balance --rules my.toml --cost cost --fail-outside 44..56";
    sandbox.fails(guard, 3, &["where 17.5% is fair"]);
    assert_says(
        &sandbox.run(guard).stdout,
        &[
            "The best buy is Goblin",
            "The worst is Ogre",
            "where 82.5% is fair",
        ],
    );
    sandbox.ok("import new.csv --roster army");
    sandbox.ok(guard);
}

#[test]
fn a_tuning_that_misses_makes_no_underdog_weaker_unexplained() {
    let sandbox = with_fixtures("units.csv", "units.toml");
    for adjust in [
        "hp=0.8..1.2",
        "hp=0.7..1.3 --adjust atk=0.9..1.1",
        "hp=0.9..1.1 --adjust armor=0.5..2 --adjust speed=0.5..2",
    ] {
        let tune = format!(
            "tune --rules my.toml --target 48..52 --trials 40 --budget 60 --adjust {adjust}"
        );
        let told = sandbox.run(&tune).exits(3).stdout;
        let report: serde_json::Value =
            serde_json::from_str(&sandbox.run(&format!("{tune} --format json")).stdout).unwrap();
        let changes = report["changes"].as_array().unwrap();
        assert!(!changes.is_empty());
        for change in changes {
            let own = report["groups"]
                .as_array()
                .unwrap()
                .iter()
                .find(|row| row["group"] == change["group"]);
            let (rate, factor) = (
                own.unwrap()["before"].as_f64().unwrap(),
                change["after"].as_f64().unwrap(),
            );
            if rate < 0.48 && factor < 1.0 || rate > 0.52 && factor > 1.0 {
                assert_says(
                    &told,
                    &[&format!("{} won too", change["group"].as_str().unwrap())],
                );
            }
        }
    }
}

#[test]
fn the_best_child_class_is_named_by_its_wins_and_by_its_rate() {
    let sandbox = Sandbox::after(&["battle royale --rules heroes --seed 1"]);
    let best = sandbox.query(
        "SELECT format('%s (%.1f%%)', class, 100 * sum(wins + ties / 2.0) / sum(wins + losses + ties)) FROM standings
         WHERE class <> 'SuperHero' GROUP BY class ORDER BY sum(wins + ties / 2.0) / sum(wins + losses + ties) DESC",
    );
    assert_says(
        &sandbox.ok("report"),
        &[
            "most wins: Bruiser",
            &format!("best win rate: {}.", best[0]),
        ],
    );
}
