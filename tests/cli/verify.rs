//! `tourney verify` against records that were changed from outside.

use crate::sandbox::{Sandbox, assert_says};

fn recorded() -> Sandbox {
    Sandbox::after(&[
        "battle --seed 1",
        "battle royale --challengers 30 --seed 1",
        "battle landscape --scenario hawks --ticks 30 --seed 1",
    ])
}

#[test]
fn an_altered_a_deleted_and_an_added_row_are_caught_in_each_table() {
    let original = recorded();
    original.ok("verify --all");
    for (table, battle, key, changed) in [
        ("_classes", 2, "class_id", "name"),
        ("_seats", 1, "seat", "fighter_id"),
        ("_seats", 2, "seat", "career_id"),
        ("_foes", 1, "seat", "last_foe"),
        ("_rounds", 1, "round", "j"),
        ("_standings", 1, "seat", "eliminated_round"),
        ("_combats", 2, "combat", "b_guard"),
        ("_standings", 2, "seat", "wins"),
        ("_matchups", 2, "class_id", "ties"),
        ("_species", 3, "species_id", "name"),
        ("_obstacles", 3, "obstacle_id", "radius"),
        ("_ticks", 3, "tick", "energy"),
        ("_births", 3, "agent_id", "species_id"),
        ("_deaths", 3, "agent_id", "cause"),
        ("_positions", 3, "tick", "x"),
        ("_placements", 3, "tick", "y"),
    ] {
        let columns = original
            .query(&format!(
                "SELECT name FROM pragma_table_info('{table}') WHERE pk"
            ))
            .join(",");
        let one_row = format!(
            "({columns}) = (SELECT {columns} FROM {table} WHERE battle_id = {battle} LIMIT 1 OFFSET 2)"
        );
        for change in [
            format!("UPDATE {table} SET {changed} = ifnull({changed}, 0) + 1 WHERE {one_row}"),
            format!("DELETE FROM {table} WHERE {one_row}"),
            format!(
                "CREATE TEMP TABLE extra AS SELECT * FROM {table} WHERE {one_row}; UPDATE extra SET {key} = 9999;
                 INSERT INTO {table} SELECT * FROM extra"
            ),
        ] {
            let sandbox = original.fork();
            let database = sandbox.database();
            database.execute_batch(&change).unwrap();
            assert_eq!(database.changes(), 1, "{change}");
            let outcome = sandbox.run("verify --all");
            assert_eq!(outcome.code, Some(3), "{change}: {outcome:?}");
            assert_says(&outcome.stderr, &["1 of 3", &format!("battle {battle} ")]);
        }
    }
}

#[test]
fn the_first_step_that_differs_is_named() {
    let original = recorded();
    for (change, phrase) in [
        (
            "UPDATE _rounds SET outcome = 5 - outcome WHERE round IN (4, 9)",
            "battle 1 first differs at round 4",
        ),
        (
            "DELETE FROM _combats WHERE combat > 99",
            "battle 2 first differs at combat 100",
        ),
        (
            "UPDATE _ticks SET births = 999 WHERE tick = 20; DELETE FROM _positions WHERE tick = 12",
            "at tick 12",
        ),
        (
            "UPDATE _battles SET seed = 2 WHERE battle_id = 3",
            "battle 3 first differs at tick 0",
        ),
        (
            "UPDATE _battles SET winner_seat = 1 + winner_seat % 12 WHERE battle_id = 1",
            "has the wrong winner",
        ),
        (
            "UPDATE _definitions SET definition = replace(definition, 'luck = 0', 'luck = 50')",
            "battle 2",
        ),
        ("UPDATE _fighters SET name = name || '!'", "fighters"),
        (
            "DELETE FROM _battles WHERE battle_id = 2",
            "battle 2, which does not exist",
        ),
    ] {
        let sandbox = original.fork();
        sandbox.database().execute_batch(change).unwrap();
        sandbox.fails("verify --all", 3, &[phrase]);
    }
}

#[test]
fn a_damaged_page_fails_the_integrity_check() {
    let sandbox = recorded();
    let page =
        sandbox.number("SELECT rootpage FROM sqlite_schema WHERE name = '_positions'") as usize;
    let mut bytes = sandbox.bytes("tourney.db");
    bytes[(page - 1) * 4096..][..100].fill(0xff);
    sandbox.write("tourney.db", bytes);
    sandbox.fails("verify 1", 3, &["integrity check"]);
}

#[test]
fn battles_paused_before_their_first_step_verify() {
    let sandbox = Sandbox::after(&[
        "battle --steps 0",
        "battle royale --steps 0",
        "battle landscape --steps 0",
    ]);
    assert_says(&sandbox.ok("verify --all"), &["3 battles"]);
}

#[test]
fn the_varied_values_of_a_sweep_are_verified_too() {
    let original =
        Sandbox::after(&["sweep --scenario broccoli --vary fiend.speed=1,2 --seeds 1 --ticks 2"]);
    original.ok("verify --all");
    for change in [
        "UPDATE _settings SET value = '3' WHERE battle_id = 2",
        "DELETE FROM _settings WHERE battle_id = 2",
        "INSERT INTO _settings VALUES (2, 1, 'width', '7')",
    ] {
        let sandbox = original.fork();
        sandbox.database().execute_batch(change).unwrap();
        sandbox.fails("verify 2", 3, &["`settings`"]);
    }
}

#[test]
fn quick_leaves_out_the_rest_of_the_file() {
    let sandbox = recorded();
    sandbox
        .database()
        .execute_batch("DELETE FROM _battles WHERE battle_id = 3")
        .unwrap();
    sandbox.fails("verify 1", 3, &["integrity check"]);
    assert_says(
        &sandbox.ok("verify 1 --quick"),
        &["Battle 1 is verified", "not checked"],
    );
    sandbox
        .database()
        .execute_batch("UPDATE _rounds SET j = 99")
        .unwrap();
    sandbox.fails("verify 1 --quick", 3, &["round 1"]);
}

#[test]
fn a_disk_that_fails_is_not_taken_for_a_changed_record() {
    let sandbox = Sandbox::after(&["battle landscape --ticks 1"]);
    // Sorting so many takes a temporary file, which the limit then refuses.
    let many_deaths = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 500000) INSERT INTO _deaths SELECT 1, 100000 + i, 1, 0, NULL FROM n";
    sandbox.database().execute_batch(many_deaths).unwrap();
    let outcome = sandbox.shell("ulimit -f 100; tourney verify").exits(1);
    assert_says(&outcome.stderr, &["the disk refused"]);
}

#[test]
fn a_damaged_number_of_steps_is_an_error_and_sizes_nothing() {
    let sandbox = Sandbox::after(&[
        "battle --steps 3",
        "battle royale --steps 3",
        "battle landscape --steps 3",
    ]);
    let damage = "UPDATE _battles SET steps = 999999999, planned_steps = 1000000000, frames_every = frames_every * 1000000000";
    for damage in [
        damage,
        "UPDATE _battles SET steps = 1 << 60, frames_every = frames_every / frames_every",
    ] {
        sandbox.database().execute_batch(damage).unwrap();
        for battle in 1..=3 {
            for command in ["replay", "battle --resume"] {
                sandbox.fails(&format!("{command} {battle}"), 1, &["is damaged"]);
            }
        }
        sandbox.fails("verify --all", 3, &["3 of 3"]);
        sandbox.fails("render -o run.gif", 1, &["is damaged"]);
        sandbox.fails("report -o run.html", 1, &["is damaged"]);
    }
}

#[test]
fn a_sweep_that_varied_a_name_verifies() {
    let sandbox = Sandbox::new();
    let pond = "width = 9\nheight = 9\nspecies = [{ name = 'moss', role = 'producer', count = 1 }]\nobstacle = [{ name = 'pond', shape = 'circle', x = 1, y = 1, radius = 1 }]";
    sandbox.write("pond.toml", pond);
    sandbox.ok(
        "sweep --scenario pond.toml --seeds 1 --vary pond.radius=1,2 --vary 'pond.name=a,\"b\"'",
    );
    assert_says(&sandbox.ok("verify --all"), &["4 battles"]);
    sandbox
        .database()
        .execute_batch("UPDATE _settings SET value = 'c' WHERE value = 'a'")
        .unwrap();
    sandbox.fails("verify --all", 3, &["2 of 4"]);
}
