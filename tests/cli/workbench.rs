//! Odds, balance checks, comparisons and sweeps.

use crate::sandbox::{Sandbox, assert_says, participants};

fn numbers(cells: Vec<String>) -> Vec<f64> {
    cells.iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn odds_are_exact_for_a_cast_and_for_where_a_battle_stands() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "six.txt",
        "A,Warrior\nB,Warrior\nC,Warrior\nD,Mage\nE,Mage\nF,Rogue\n",
    );
    assert_eq!(
        sandbox.section("odds --all", "classes", "class method"),
        ["Warrior|exact", "Rogue|exact", "Mage|exact"]
    );
    for (found, known) in numbers(sandbox.section("odds --all", "classes", "probability"))
        .iter()
        .zip([0.48, 0.4, 0.12])
    {
        assert!((found - known).abs() < 1e-12, "{found} is not {known}");
    }
    assert_says(
        &sandbox.ok("battle --pick A D F --seed 1 --steps 1 --odds"),
        &["33.3%", "100.0%"],
    );
    let favourite = sandbox.section("odds --battle 1 --top 1", "fighters", "name probability");
    sandbox.ok("battle --resume");
    assert_eq!(
        favourite,
        sandbox.query("SELECT winner_name, 1.0 FROM battles")
    );
    sandbox.fails("odds --battle 1", 1, &["finished"]);
}

#[test]
fn beyond_exact_odds_there_are_intervals() {
    let rows =
        Sandbox::new().json("odds --rules heroes --challengers 30 --trials 2000 --section classes");
    assert_eq!(rows.as_array().unwrap().len(), 7);
    for row in rows.as_array().unwrap() {
        let [low, chance, high] =
            ["low", "probability", "high"].map(|field| row[field].as_f64().unwrap());
        assert!(
            row["method"] == "monte_carlo" && low <= chance && chance < high,
            "{row}"
        );
    }
}

#[test]
fn the_balance_check_names_lopsided_groups_and_never_passes_an_unfinished_battle() {
    let sandbox = Sandbox::new();
    sandbox.import("fair.txt", participants(9));
    sandbox.ok("battle royale --steps 35");
    sandbox.fails("report --fail-outside 0..100", 3, &["unfinished"]);
    sandbox.ok("battle --resume");
    sandbox.ok("report --fail-outside 50..50");

    sandbox.import("unfair.txt", participants(9) + "Extra,Mage\n");
    sandbox.ok("battle royale");
    sandbox.fails(
        "report --fail-outside 45..55",
        3,
        &["2 of 3", "Warrior: 57.1%", "Rogue: 42.9%"],
    );
    sandbox.ok("report --fail-outside 45..55 --min-size 4");
    sandbox.fails("report --fail-outside 65..35", 2, &["the lower first"]);
    sandbox.fails("report --by clas", 1, &["did you mean `class`"]);
}

#[test]
fn a_fighter_counts_under_each_of_its_values() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "pets.csv",
        "name,combat,durability,one,two\nA,0,3,fire,ice\nB,0,2,Fire,\nC,0,1,rock,ice\n",
    );
    sandbox.ok("battle royale --rules plain");
    assert_eq!(
        sandbox.section(
            "report --by one,two",
            "groups",
            "group members wins losses win_rate"
        ),
        ["fire|2|2|0|1.0", "ice|2|1|1|0.5", "rock|1|0|2|0.0"]
    );
}

#[test]
fn a_comparison_shows_the_changed_value_and_its_effect() {
    let sandbox = Sandbox::after(&[
        "battle royale --seed 1",
        "battle royale --seed 1 --set haste=2",
        "battle landscape --seed 1",
        "battle landscape --seed 1 --set fiend.count=0",
    ]);
    assert_eq!(
        sandbox.section("report compare 1 2", "definitions", "key a b"),
        ["haste|0.4|2"]
    );
    let changes = sandbox.section("report compare 1 2", "classes", "change class");
    let risen: Vec<_> = changes.iter().filter(|row| !row.starts_with('-')).collect();
    assert!(
        risen.len() == 1 && risen[0].ends_with("|Speedster"),
        "{changes:?}"
    );
    assert_eq!(
        sandbox.section("report compare 3 4", "definitions", "key a b"),
        ["fiend.count|30|0"]
    );
    sandbox.fails("report compare 1 3", 2, &["landscape"]);
}

#[test]
fn a_sweep_stores_each_combination_as_the_battle_it_would_be_alone() {
    let sandbox = Sandbox::new();
    let sweep = "sweep --scenario broccoli --vary fiend.speed=1,2.5 --vary fiend.count=0,30 --seeds 3..5 --ticks 20";
    assert_says(
        &sandbox.run(sweep).exits(0).stderr,
        &["4 settings on 3 seeds: 12 battles"],
    );
    assert_eq!(
        sandbox.query("SELECT key, value, count(*) FROM settings GROUP BY 1, 2"),
        [
            "fiend.count|0|6",
            "fiend.count|30|6",
            "fiend.speed|1|6",
            "fiend.speed|2.5|6"
        ]
    );
    sandbox.ok("battle landscape --set fiend.speed=2.5 --seed 5 --ticks 20");
    let ticks = |battle| {
        sandbox.query(&format!(
            "SELECT population, energy FROM ticks WHERE battle_id = {battle}"
        ))
    };
    assert_eq!(ticks(12), ticks(13));
    assert_eq!(
        sandbox.query("SELECT DISTINCT tick FROM positions WHERE battle_id = 12"),
        ["0", "20"]
    );
    assert_eq!(
        sandbox.section("report history", "battles", "battle_id"),
        ["13"]
    );
}

#[test]
fn a_sweep_reports_survival_with_its_interval() {
    let sweep = "sweep --scenario broccoli --vary fiend.bite=0.1,3 --seeds 1..4";
    assert_eq!(
        Sandbox::new().section(sweep, "settings", "survival"),
        ["0.0", "1.0"]
    );
    // Wilson's bound for none of four.
    assert!(
        (numbers(Sandbox::new().section(sweep, "settings", "survival_high"))[0] - 0.4899).abs()
            < 1e-4
    );
}

#[test]
fn a_sweep_checks_every_setting_before_it_starts() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        "sweep --scenario broccoli --vary fiend.speed=1,2,-3",
        1,
        &["fiend.speed", "-3"],
    );
    sandbox.fails(
        "sweep --rules heroes --vary brwn=1,2",
        1,
        &["did you mean `brawn`"],
    );
    sandbox.fails("sweep --scenario broccoli --seeds 9..1", 2, &["--seeds"]);
    sandbox.fails(
        "sweep --rules heroes --vary brawn=1,2 --vary params.brawn=3",
        2,
        &["twice"],
    );
    sandbox.write(
        "x.toml",
        "name = 'x'\nparams.k = 1\n[[class]]\nname = 'A'\nattack = 'me.speed / k'\ndefend = '1'",
    );
    sandbox.fails(
        "sweep --rules x.toml --vary k=1,0",
        1,
        &["x.toml, line 5", "NULL"],
    );
    assert_eq!(sandbox.files(), ["x.toml"]);
}

#[test]
fn an_experiment_remembers_how_it_groups() {
    let sandbox = Sandbox::new();
    let printed = sandbox.ok("sweep --rules plain --vary verdict=margin,damage --by alignment");
    assert_says(&printed, &["neutral"]);
    assert_eq!(sandbox.ok("report experiment 1"), printed);
    assert_says(
        &sandbox.ok("report experiment 1 --by class"),
        &["only one group"],
    );
}

#[test]
fn a_section_takes_the_latest_battle_that_has_it() {
    let sandbox = Sandbox::after(&[
        "battle royale",
        "battle",
        "battle --scenario hawks --ticks 1",
    ]);
    for (section, battle) in [
        ("classes", 1),
        ("rounds", 2),
        ("standings", 2),
        ("species", 3),
    ] {
        assert_says(
            &sandbox.ok(&format!("report --section {section}")),
            &[&format!("Battle {battle}:")],
        );
    }
}

#[test]
fn check_warns_of_an_empty_class_and_a_key_that_matches_nobody() {
    let sandbox = Sandbox::new();
    let rules = sandbox
        .ok("show rules heroes")
        .replace("= 'bad'", "= 'bda'")
        .replace("neutral =", "nuetral =");
    sandbox.write("my.toml", rules);
    assert_says(
        &sandbox.run("check my.toml").exits(0).stderr,
        &["nobody is in the class Villain", ": nuetral\n"],
    );
    assert_eq!(sandbox.run("check heroes").exits(0).stderr, "");
}

#[test]
fn a_comparison_names_the_fighters_and_the_values_that_differ() {
    let sandbox = Sandbox::new();
    let differences = |a: &str, b: &str| {
        [a, b]
            .iter()
            .for_each(|flags| _ = sandbox.ok(&format!("battle --seed 1 {flags}")));
        let last = sandbox.number("SELECT max(battle_id) FROM battles");
        sandbox.section(
            &format!("report compare {} {last}", last - 1),
            "definitions",
            "key a b",
        )
    };
    let pick = |names: &str| format!("--rules heroes --pick {names}");
    assert_eq!(
        differences(&pick("Thor Loki"), &pick("Athena Loki")),
        ["Thor|seat 1|", "Athena||seat 1"]
    );
    assert_eq!(
        differences(&pick("Thor Loki"), &pick("Loki Thor")),
        ["seats|Thor, Loki|Loki, Thor"]
    );
    assert_eq!(differences(&pick("Thor Loki"), &pick("Thor Loki")), [""; 0]);

    sandbox.write(
        "my.toml",
        "name = 'my'\nparams.seed = 5\n[[class]]\nname = 'A'\nattack = 'seed'\ndefend = 'me.hp'",
    );
    sandbox.import("duo.csv", "name,hp\nAnn,1\nBob,2\n");
    sandbox.ok("battle --roster duo --rules my.toml --all --seed 1 --name before");
    sandbox.import("duo.csv", "name,hp\nAnn,1\nBob,3\n");
    sandbox.ok("battle --roster duo --rules my.toml --all --seed 2 --set seed=6 --name after");
    assert_eq!(
        sandbox.section("report compare before after", "definitions", "key a b"),
        [
            "params.seed|5|6",
            "roster|duo version 1|duo version 2",
            "seed|1|2",
            "Bob.hp|2|3"
        ]
    );

    sandbox.import("other.csv", "name,hp\nAnn,9\nBob,3\n");
    let of_roster = |name| format!("--roster {name} --rules my.toml --all");
    assert_eq!(
        differences(&of_roster("duo"), &of_roster("other")),
        ["roster|duo version 2|other version 1", "Ann.hp|1|9"]
    );
}

#[test]
fn a_comparison_of_landscapes_says_what_its_change_is_of() {
    let sandbox = Sandbox::after(&["battle landscape --ticks 5"; 2]);
    assert_says(
        &sandbox.ok("report compare 1 2"),
        &["The means are over ticks 0 to 5, and the change is b_mean less a_mean"],
    );
}

#[test]
fn a_sweeps_win_rate_has_the_spread_of_its_seeds() {
    let sandbox = Sandbox::new();
    let first_group = |flags: &str| {
        let sweep = format!("sweep --rules heroes --where 'speed > 60' {flags} --section groups");
        let rows = sandbox.json(&sweep);
        (
            rows[0]["group"].clone(),
            ["low", "win_rate", "high"].map(|field| rows[0][field].as_f64()),
        )
    };
    let (group, [low, rate, high]) = first_group("--set luck=50 --seeds 1..3");
    let of_battle = |battle| {
        let groups = sandbox.json(&format!("report {battle} --section groups"));
        let own = groups
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["group"] == group);
        own.unwrap()["win_rate"].as_f64().unwrap()
    };
    let rates = [1, 2, 3].map(of_battle);
    let mean = rates.iter().sum::<f64>() / 3.0;
    let variance = rates.iter().map(|rate| (rate - mean).powi(2)).sum::<f64>() / 2.0;
    let spread = 4.302_653 * (variance / 3.0).sqrt();
    assert!(spread > 0.001);
    // Wilson's interval takes the doubt at each of its ends, and not at the mean.
    let reach = |end: Option<f64>| {
        let end = end.unwrap();
        spread * (end * (1.0 - end) / (mean * (1.0 - mean))).sqrt()
    };
    for (found, expected) in [
        (low, mean - reach(low)),
        (rate, mean),
        (high, mean + reach(high)),
    ] {
        assert!(
            (found.unwrap() - expected).abs() < 1e-6,
            "{found:?} is not {expected}"
        );
    }

    let (_, [low, rate, high]) = first_group("--seeds 1..3");
    assert!(rate.is_some() && low == rate && high == rate);
    let (_, [low, rate, high]) = first_group("--set luck=50 --seeds 1");
    assert!(rate.is_some() && low.is_none() && high.is_none());
}

#[test]
fn grouping_by_attributes_that_share_no_set_of_values_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.import("zoo.csv", "name,combat,durability,main,other,diet\nA,1,2,fire,ice,meat\nB,2,1,ice,,hay\nC,2,2,ice,fire,hay\n");
    sandbox.ok("battle royale --roster zoo --rules plain");
    for command in ["report 1", "sweep --roster zoo --rules plain"] {
        for (by, is_warned) in [
            ("combat,durability", true),
            ("main,diet", true),
            ("main,other", false),
            ("combat", false),
        ] {
            let said = sandbox.run(&format!("{command} --by {by}")).exits(0).stderr;
            assert_eq!(
                said.contains("warning: --by pools"),
                is_warned,
                "{by}: {said}"
            );
        }
    }
}

#[test]
fn a_sweep_refuses_a_key_only_if_it_is_really_given_twice() {
    let sandbox = Sandbox::new();
    let room = "width = 9\nheight = 9\nspecies = [{ name = 'moss', role = 'producer', count = 1 }]\nobstacle = [{ name = 'table', shape = 'rect', x = 1, y = 1, width = 1, height = 1 }]";
    sandbox.write("room.toml", room);
    sandbox.ok("sweep --scenario room.toml --seeds 1 --vary table.width=1,2 --vary width=10,11");
    assert_eq!(
        sandbox.number("SELECT count(DISTINCT definition) FROM battles"),
        4
    );
    sandbox.fails(
        "sweep --scenario room.toml --vary width=1,2 --set WIDTH=3",
        2,
        &["given twice"],
    );
    sandbox.fails(
        "sweep --rules heroes --vary haste=1,2 --set params.haste=3",
        2,
        &["given twice"],
    );
}
