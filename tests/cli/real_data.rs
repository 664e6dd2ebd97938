//! Files that other people saved. They are not ours to ship, so `TOURNEY_REAL_DATA` names their folder.

use crate::ring::replay_on_a_vector;
use crate::sandbox::{Sandbox, assert_says, real_data};

fn importing(file: &str) -> String {
    format!("import '{}'", real_data(file).display())
}

fn course() -> Sandbox {
    let [participants, heroes] =
        ["participants.txt", "SuperheroDataset.csv"].map(|it| real_data(&format!("course/{it}")));
    Sandbox::after(&[&format!(
        "import '{}' '{}'",
        participants.display(),
        heroes.display()
    )])
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn the_course_files_import_once_and_an_edit_leaves_battles_their_fighters() {
    let sandbox = course();
    assert_eq!(
        sandbox.query("SELECT class, count(*) FROM participants GROUP BY 1"),
        ["Mage|10", "Rogue|10", "Warrior|10"]
    );
    let heroes = "SELECT count(*), count(DISTINCT name), sum(race ISNULL), max(combat) FROM heroes";
    assert_eq!(sandbox.query(heroes), ["665|648|226|105"]);
    for size in 4..=19 {
        sandbox.ok(&format!("battle --challengers {size} --seed {size}"));
    }
    let (before, standings) = (sandbox.digest(), sandbox.query("SELECT * FROM standings"));
    sandbox.ok(&importing("course/participants.txt"));
    sandbox.ok(&importing("course/SuperheroDataset.csv"));
    assert_eq!(sandbox.digest(), before);

    let edited = std::fs::read_to_string(real_data("course/participants.txt"))
        .unwrap()
        .replace("Mage", "Rogue");
    assert_says(&sandbox.import("participants.txt", edited), &["10 changed"]);
    assert_eq!(sandbox.query("SELECT * FROM standings"), standings);
    replay_on_a_vector(&sandbox);
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn the_plain_royale_equals_the_course_program_hero_by_hero() {
    let sandbox = course();
    sandbox.ok("battle royale --rules plain");
    assert_eq!(
        sandbox.query("SELECT count(*), sum(winner_seat ISNULL) FROM combats"),
        ["220780|7837"]
    );
    let mut expected = csv::Reader::from_path(real_data("expected/plain-standings.csv")).unwrap();
    let expected: Vec<_> = expected
        .records()
        .map(|row| Vec::from_iter(&row.unwrap()).join("|"))
        .collect();
    assert_eq!(
        sandbox.query("SELECT seat, name, wins, losses, ties FROM standings ORDER BY seat"),
        expected
    );

    sandbox.ok("report -o results.txt");
    let results = sandbox.text("results.txt");
    let (headline, standings) = results.split_once("Standings").unwrap();
    assert_says(headline, &["18 share first place", "7,837 of them tied"]);
    let last_word = |line: &str| {
        line.trim_end_matches(['|', '│', ' '])
            .rsplit(' ')
            .next()?
            .parse::<f64>()
            .ok()
    };
    let ratios: Vec<f64> = standings.lines().filter_map(last_word).collect();
    assert!(ratios.len() == 665 && ratios.is_sorted(), "{ratios:?}");
    assert_eq!(
        ratios.iter().position(|ratio| ratio.is_infinite()),
        Some(665 - 18)
    );

    sandbox.ok("battle royale --rules plain --set verdict=damage");
    assert_eq!(
        sandbox.number("SELECT sum(ties) / 2 FROM standings WHERE battle_id = 2"),
        179_779
    );
    assert_eq!(
        sandbox
            .section("report", "standings", "name wins losses ties")
            .last()
            .unwrap(),
        "Ares|180|0|484"
    );
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn every_class_of_hero_has_ten_members_and_few_combats_tie() {
    let sandbox = course();
    sandbox.ok("battle royale --rules heroes");
    assert_eq!(
        sandbox.query("SELECT count(*) >= 10 FROM standings GROUP BY class"),
        ["1"; 7]
    );
    assert!(sandbox.number("SELECT count(*) FROM combats WHERE winner_seat ISNULL") < 22_078);
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn rosters_from_the_wild_give_their_known_results() {
    for (file, stored, fighting) in [
        ("kaggle_SuperheroDataset", 743, 665),
        ("superheroapi_flat", 731, 566),
        ("charcters_stats", 611, 611),
    ] {
        let sandbox =
            Sandbox::after(&[&importing(&format!("rosters/{file}.csv")), "battle royale"]);
        assert_eq!(
            sandbox.number("SELECT count(*) FROM heroes"),
            stored,
            "{file}"
        );
        assert_eq!(
            sandbox.number("SELECT count(*) FROM standings"),
            fighting,
            "{file}"
        );
    }
    let sandbox = Sandbox::new();
    sandbox.fails(
        &importing("course/participants_fall2023.txt"),
        1,
        &[
            "column 2",
            "numbers",
            "no header",
            "--map name=1 --map power=2",
        ],
    );
    assert_says(
        &sandbox.ok(&importing("rosters/heroes_information.csv")),
        &["rules of their own"],
    );
    sandbox.ok(&importing("rosters/pokemon_tab.txt"));
    assert_eq!(
        sandbox.query("SELECT kind, size FROM rosters"),
        ["custom|734", "custom|800"]
    );
    let flower = "SELECT attributes ->> 'type_1', attributes ->> 'sp_atk' FROM fighters WHERE name = 'Flabébé'";
    assert_eq!(sandbox.query(flower), ["Fairy|61"]);
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn nested_json_and_a_file_without_a_header_give_their_known_results() {
    let sandbox = Sandbox::after(&[
        &importing("rosters/dnd5e_monsters.json"),
        &importing("rosters/lol_champion.json"),
        &(importing("course/participants_fall2023.txt") + " --map name=1 --map power=2"),
    ]);
    assert_eq!(
        sandbox.query("SELECT kind, size FROM rosters")[..2],
        ["custom|334", "custom|167"]
    );
    let value = |name: &str, attribute: &str| {
        sandbox.number(&format!(
            "SELECT attributes ->> '{attribute}' FROM fighters WHERE name = '{name}'"
        ))
    };
    assert_eq!(value("Aboleth", "armor_class_value"), 17);
    assert_eq!(value("Godzilla", "power"), 21_000);
}
