//! The built-in worlds teach what the manual says that they do, over a hundred seeds.

use itertools::Itertools;

use crate::sandbox::Sandbox;

fn swept(flags: &str) -> Sandbox {
    Sandbox::after(&[&format!("sweep --seeds 1..100 --scenario {flags}")])
}

fn intact_runs(sandbox: &Sandbox) -> i64 {
    sandbox.number("SELECT count(*) FROM (SELECT 1 FROM ticks WHERE tick = 2000 GROUP BY battle_id HAVING min(population) > 0)")
}

/// How often it rises to a fifth above its mean, and then falls to a fifth below.
fn peaks(course: &[f64]) -> usize {
    let mean = course.iter().sum::<f64>() / course.len() as f64;
    let extremes = course
        .iter()
        .filter(|value| (*value / mean - 1.0).abs() > 0.2);
    extremes
        .map(|value| *value > mean)
        .tuple_windows()
        .filter(|&(was_high, is_high)| was_high && !is_high)
        .count()
}

#[test]
#[ignore = "slow"]
fn foxes_follow_rabbits_in_cycles() {
    let sandbox = swept("foxes --ticks 2000");
    assert!(intact_runs(&sandbox) >= 90);
    let shows_it = |battle: &i32| {
        let [rabbits, foxes] = ["rabbit", "fox"].map(|species| {
            let sql = format!(
                "SELECT population FROM ticks WHERE battle_id = {battle} AND species = '{species}'"
            );
            sandbox
                .query(&sql)
                .iter()
                .map(|alive| alive.parse().unwrap())
                .collect::<Vec<f64>>()
        });
        let product = |first: &[f64], later: &[f64]| {
            first
                .iter()
                .zip(&later[100..])
                .map(|(a, b)| a * b)
                .sum::<f64>()
        };
        peaks(&rabbits).min(peaks(&foxes)) >= 3
            && product(&rabbits, &foxes) > product(&foxes, &rabbits)
    };
    assert!((1..=100).filter(shows_it).count() >= 80);
}

#[test]
#[ignore = "slow"]
fn a_drought_turns_the_beaks_only_where_they_differ() {
    let changes = "SELECT sum(after > before), sum(after != before) FROM (
        SELECT avg(value) FILTER (WHERE born_tick < 500 AND ifnull(died_tick, 500) >= 500) AS before,
            avg(value) FILTER (WHERE died_tick ISNULL) AS after
        FROM traits JOIN agents USING (battle_id, agent_id) GROUP BY battle_id)";
    let varied = swept("finches --ticks 2000");
    assert!(intact_runs(&varied) >= 90 && varied.number(changes) >= 90);
    let alike = swept(
        "finches --ticks 2000 --set finch.traits.bite.spread=0 --set finch.traits.bite.mutation=0",
    );
    assert_eq!(alike.query(changes), ["0|0"]);
}

#[test]
#[ignore = "slow"]
fn people_who_flee_last_longer() {
    let sandbox = swept("zombies --ticks 600 --vary 'person.flees=[],[\"zombie\"]'");
    let longer = "WITH ends AS (SELECT battle_id, max(tick) AS tick FROM ticks WHERE species = 'person' AND population > 0 GROUP BY 1)
        SELECT sum(fleeing.tick > standing.tick) FROM ends standing JOIN ends fleeing ON fleeing.battle_id = standing.battle_id + 100";
    assert!(sandbox.number(longer) >= 90);
}
