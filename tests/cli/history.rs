//! The history and career reports, against plain SQL over `duels`.

use crate::sandbox::{Sandbox, assert_says, heroes};

const RECORD: &str = "sum(result = 'win'), sum(result = 'loss'), sum(result = 'tie')";

/// Battles on two versions of a roster that has namesakes. One fighter goes, one comes and one changes.
fn two_seasons() -> Sandbox {
    let sandbox = Sandbox::new();
    let roster = heroes(7) + "Twin,90,90,90,90,90,90\nTwin,50,50,50,50,50,50\n";
    let changed = roster
        .replace("Hero 1,", "Novice,")
        .replace("Hero 2,14,22", "Hero 2,99,99");
    for (season, roster) in [roster, changed].iter().enumerate() {
        sandbox.import("league.csv", roster);
        for cast in [
            "ring --all",
            "ring --challengers 5 --set luck=60",
            "royale --set luck=9",
            "ring --all --steps 4",
        ] {
            sandbox.ok(&format!("battle {cast} --roster league --seed {season}"));
        }
    }
    sandbox.ok("battle royale --steps 20");
    sandbox
}

/// Each finished battle's only unbeaten fighter in a ring, or the one with the best ratio in a royale.
const CHAMPIONS: &str = "
    records AS (
        SELECT battle_id, career_id, name,
            rank() OVER (PARTITION BY battle_id
                         ORDER BY sum(result = 'win') / (sum(result = 'loss') + 1e-9) > 1e6 DESC,
                                  sum(result = 'win') * 1.0 / sum(result = 'loss') DESC) AS place
        FROM duels WHERE battle_id IN (SELECT battle_id FROM battles WHERE status = 'finished') GROUP BY 1, 2
    ), champions AS (SELECT * FROM records WHERE place = 1 GROUP BY battle_id HAVING count(*) = 1)";

#[test]
fn the_history_has_the_figures_of_the_duels() {
    let sandbox = two_seasons();
    assert_eq!(
        sandbox.section("report history", "battles", "battle_id kind steps champion"),
        sandbox.query(&format!(
            "WITH {CHAMPIONS} SELECT battle_id, kind, max(step), champions.name
             FROM duels LEFT JOIN champions USING (battle_id) GROUP BY 1 ORDER BY 1 DESC"
        ))
    );
    for (filter, condition) in [
        ("", "true"),
        (
            "--kind ring --roster league --since 2020-01-01",
            "kind = 'ring'",
        ),
    ] {
        assert_eq!(
            sandbox.section(
                &format!("report history {filter}"),
                "hall_of_fame",
                "career_id titles battles wins losses ties"
            ),
            sandbox.query(&format!(
                "WITH {CHAMPIONS} SELECT career_id, count(DISTINCT champions.battle_id), count(DISTINCT duels.battle_id), {RECORD}
                 FROM duels LEFT JOIN champions USING (battle_id, career_id) WHERE {condition}
                 GROUP BY 1 HAVING sum(result = 'win') ORDER BY 2 DESC, 4 DESC, 1"
            ))
        );
    }
    assert_eq!(
        sandbox.section("report history --since 2999-01-01", "battles", "battle_id"),
        [""; 0]
    );
}

#[test]
fn each_career_has_the_figures_of_its_duels() {
    let sandbox = two_seasons();
    let careers = sandbox.query("SELECT career_id, min(fighter_id) FROM fighters GROUP BY 1");
    assert_eq!(careers.len(), 10);
    for (career, fighter) in careers.iter().filter_map(|row| row.split_once('|')) {
        let (report, own) = (
            format!("report fighter id:{fighter}"),
            format!("FROM duels WHERE career_id = {career}"),
        );
        let foes = format!("SELECT foe_career_id, {RECORD} {own} GROUP BY 1 ORDER BY 3 DESC, 2, 1");
        assert_eq!(
            sandbox.section(&report, "foes", "foe_career_id wins losses ties"),
            sandbox.query(&foes)
        );
        assert_eq!(
            sandbox.section(&report, "battles", "battle_id class wins losses ties"),
            sandbox.query(&format!(
                "SELECT battle_id, class, {RECORD} {own} GROUP BY 1 ORDER BY 1 DESC"
            ))
        );
        assert_eq!(
            sandbox.section(&report, "career", "battles wins losses ties eliminations eliminated titles nemesis_career_id"),
            sandbox.query(&format!(
                "WITH {CHAMPIONS}, foes(id, wins, losses, ties) AS ({foes})
                 SELECT count(DISTINCT battle_id), {RECORD},
                        sum(kind = 'ring' AND result = 'win'), sum(kind = 'ring' AND result = 'loss'),
                        (SELECT count(*) FROM champions WHERE career_id = {career}), 
                        (SELECT iif(count(*) = 1, id, NULL) FROM foes WHERE losses GROUP BY losses, wins ORDER BY losses DESC, wins) {own}"
            ))
        );
    }
}

#[test]
fn a_head_to_head_lists_each_duel_with_its_numbers() {
    let sandbox = two_seasons();
    let fields = "battle_id step result attack guard foe_attack foe_guard";
    let duels = sandbox.section("report fighter 'Hero 2' --versus id:8", "duels", fields);
    let columns = fields.replace(' ', ",");
    assert!(duels.len() >= 2);
    assert_eq!(
        duels,
        sandbox.query(&format!(
            "SELECT {columns} FROM duels WHERE career_id = 2 AND foe_career_id = 8 ORDER BY 1, 2"
        ))
    );
}

#[test]
fn mistakes_are_answered() {
    assert_says(&Sandbox::new().ok("report history"), &["tourney battle"]);
    let sandbox = two_seasons();
    sandbox.fails("report fighter Novise", 1, &["did you mean `Novice`"]);
    sandbox.fails("report fighter Twin", 2, &["id:17", "id:18"]);
    sandbox.fails(
        "report history --since 03/01/26",
        2,
        &["2026-03-01", "yesterday"],
    );
}

#[test]
fn no_nemesis_is_picked_from_equals() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "trio.txt",
        "Ann,Warrior\nBob,Mage\nCy,Mage\nDee,Rogue\nEd,Rogue\n",
    );
    sandbox.ok("battle royale --roster trio");
    assert_says(
        &sandbox.ok("report fighter Ann"),
        &["no one nemesis: 2 foes have each beaten it 1 time"],
    );
    assert_eq!(
        sandbox.section("report fighter Ann", "career", "nemesis"),
        [""]
    );

    sandbox.ok("battle royale --roster trio --pick Ann Bob Dee");
    assert_says(
        &sandbox.ok("report fighter Ann"),
        &["Nemesis: ", "2 of their 2 duels"],
    );
}

#[test]
fn flipped_lists_each_pair_whose_result_changed_once() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "trio.csv",
        "name,combat,durability\nAnn,1,30\nBob,1,20\nCy,1,10\nDee,1,5\n",
    );
    sandbox.ok("battle royale --rules plain");
    sandbox.import(
        "trio.csv",
        "name,combat,durability\nCy,1,30\nBob,1,20\nAnn,1,30\nDee,1,5\n",
    );
    sandbox.ok("battle royale --rules plain");
    assert_eq!(
        sandbox.section(
            "report compare 1 2",
            "flipped",
            "name foe_name a_result b_result a_step b_step"
        ),
        ["Ann|Cy|win|tie|2|2", "Bob|Cy|win|loss|4|1"]
    );
    assert!(sandbox.json("report compare 1 2").get("flipped").is_none());
    sandbox.fails(
        "report compare 1 2 --section fliped",
        2,
        &["did you mean `flipped`"],
    );
}
