use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::grid::{Grid, Spot};
use super::*;
use crate::kinds::landscape::rows::{Cause, Death};
use crate::scenario::{Schedule, Shape};
use crate::testing::{scenario, scenarios, seeded};

/// Every row of a run, the opening's among them.
fn run(scenario: &Arc<Scenario>, seed: i64, ticks: u64) -> Option<Chronicle> {
    let (mut landscape, opening) = Landscape::start(
        scenario.clone(),
        Seed(seed as _),
        Schedule {
            ticks,
            frames_every: 1,
        },
    )
    .ok()?;
    let (mut rows, mut next) = (Chronicle::default(), Some(opening));
    while let Some(batch) = next {
        rows.censuses.extend(batch.rows::<Census>());
        rows.births.extend(batch.rows::<Birth>());
        rows.deaths.extend(batch.rows::<Death>());
        rows.positions.extend(batch.rows::<Position>());
        rows.placements.extend(batch.rows::<Placement>());
        next = (!batch.is_last()).then(|| landscape.advance(u64::MAX).unwrap());
    }
    Some(rows)
}

fn populations(rows: &Chronicle, species: u16) -> Vec<u64> {
    rows.censuses
        .iter()
        .filter(|census| census.species.0 == species)
        .map(|census| census.population)
        .collect()
}

/// Worked out apart from the engine's own geometry.
fn is_inside(shape: Shape, Point { x, y }: Point) -> bool {
    match shape {
        Shape::Circle { radius } => x * x + y * y < radius * radius,
        Shape::Rect { width, height } => 2 * x.abs() < width && 2 * y.abs() < height,
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn nobody_stands_outside_the_world_or_in_an_obstacle(scenario in scenarios(), seed in 0..1000i64) {
        let rows = run(&scenario, seed, 60).ok_or(TestCaseError::reject("no room"))?;
        let placements = rows.placements.iter().into_group_map_by(|placement| placement.tick);
        for Position { tick, agent } in &rows.positions {
            prop_assert!((0..=scenario.width).contains(&agent.at.x) && (0..=scenario.height).contains(&agent.at.y));
            for (obstacle, placement) in scenario.obstacles.iter().zip(placements.get(tick).into_iter().flatten()) {
                let is_blocked = obstacle.blocks[agent.species.index()];
                prop_assert!(!is_blocked || !is_inside(obstacle.shape, agent.at - placement.centre), "tick {tick}");
            }
        }
    }

    #[test]
    fn each_population_is_the_last_plus_births_minus_deaths(scenario in scenarios(), seed in 0..1000i64) {
        let rows = run(&scenario, seed, 60).ok_or(TestCaseError::reject("no room"))?;
        let species_of: BTreeMap<_, _> = rows.births.iter().map(|birth| (birth.agent, birth.species)).collect();
        prop_assert_eq!(species_of.len(), rows.births.len());
        let births = rows.births.iter().counts_by(|birth| (birth.tick, birth.species));
        let deaths = rows.deaths.iter().counts_by(|death| (death.tick, species_of[&death.agent]));
        let standing = rows.positions.iter().counts_by(|position| (position.tick, position.agent.species));
        let mut alive = vec![0; scenario.species.len()];
        for census in &rows.censuses {
            let [born, died, seen] =
                [&births, &deaths, &standing].map(|counts| *counts.get(&(census.tick, census.species)).unwrap_or(&0));
            let alive = &mut alive[census.species.index()];
            *alive = *alive + born - died;
            prop_assert_eq!((census.population as usize, seen, census.deaths as usize), (*alive, *alive, died));
            prop_assert_eq!(census.births as usize, if census.tick == 0 { 0 } else { born });
        }
        prop_assert!(rows.positions.is_sorted_by_key(|position| (position.tick, position.agent.id)));
        prop_assert!(rows.births.iter().all(|birth| birth.parent.is_some() == (birth.tick > 0)));
    }

    #[test]
    fn nobody_gets_through_a_fence_thinner_than_a_stride(
        thickness in 0.001..0.5f64, stride in 0.6..25.0f64, drift in prop_oneof![Just(0.0), -6.0..6.0f64], seed in 0..1000i64
    ) {
        let text = format!(
            "width = 30\nheight = 30\nspecies = [
                {{ name = 'grass', role = 'producer', count = 40, birth_range = 20 }},
                {{ name = 'goat', role = 'consumer', count = 20, diet = ['grass'], speed = {stride}, sight = 30, \
                   wander_chance = 1, birth_range = 20, upkeep = 0.2 }},
            ]
            obstacle = [{{ name = 'fence', shape = 'rect', x = 15, y = 15, width = {thickness}, height = 30, \
                           velocity = [{drift}, 0] }}]"
        );
        let rows = run(&scenario(&text, &[]).unwrap().into(), seed, 40).unwrap();
        let parents: BTreeMap<_, _> = rows.births.iter().map(|birth| (birth.agent, birth.parent)).collect();
        let mut sides = BTreeMap::new();
        for Position { tick, agent } in &rows.positions {
            let is_west = agent.at.x < rows.placements[*tick as usize].centre.x;
            let inherited = parents[&agent.id].and_then(|parent| sides.get(&parent).copied());
            prop_assert_eq!(*sides.entry(agent.id).or_insert(inherited.unwrap_or(is_west)), is_west, "tick {}", tick);
        }
    }

    #[test]
    fn the_index_finds_what_brute_force_finds(
        spots in prop::collection::vec([0..=300, 0..=100], 0..400),
        searches in prop::collection::vec(([0..=300i32, 0..=100], 0..200i32, 1..9usize), 20),
    ) {
        let mut grid = Grid::new([300, 100]);
        spots.iter().enumerate().for_each(|(key, at)| grid.insert(*at, key));
        spots.iter().enumerate().step_by(3).for_each(|(key, at)| grid.remove(*at, key));
        for (centre, radius, count) in searches {
            let distance = |at: Spot| i64::from((at[0] - centre[0]).pow(2) + (at[1] - centre[1]).pow(2));
            let kept = spots.iter().enumerate().filter(|(key, _)| key % 3 != 0);
            let near = kept.map(|(key, at)| (distance(*at), key)).filter(|(far, _)| *far <= i64::from(radius * radius));
            prop_assert_eq!(grid.has_within(centre, radius, count), near.clone().count() >= count);
            let found = grid.nearest(centre, radius, |_, key| key % 2 == 0, |key| key);
            prop_assert_eq!(found, near.filter(|(_, key)| key % 2 == 0).min());
        }
    }
}

#[test]
fn the_default_run_has_births_starvation_and_overharvesting() {
    for seed in 1..=10 {
        let rows = run(
            &scenario("broccoli", &[]).unwrap().into(),
            seed,
            Schedule::USUAL_TICKS,
        )
        .unwrap();
        let causes: BTreeSet<_> = rows
            .deaths
            .iter()
            .map(|death| death.cause.to_string())
            .collect();
        assert!(
            causes.contains("starved") && causes.contains("overharvested"),
            "seed {seed}: {causes:?}"
        );
        assert_eq!(
            rows.births
                .iter()
                .filter(|birth| birth.tick > 0)
                .unique_by(|birth| birth.species)
                .count(),
            2
        );
    }
}

#[test]
fn without_broccoli_the_fiends_starve_and_the_run_ends() {
    let rows = run(
        &scenario("broccoli", &["broccoli.count=0"]).unwrap().into(),
        1,
        100,
    )
    .unwrap();
    assert!(
        rows.deaths
            .iter()
            .all(|death| death.cause == Cause::Starved)
    );
    let fiends = populations(&rows, 1);
    assert!(fiends.len() < 100 && fiends.last() == Some(&0));
}

#[test]
fn without_fiends_the_broccoli_spreads_and_levels_off() {
    let plants = populations(
        &run(
            &scenario("broccoli", &["fiend.count=0"]).unwrap().into(),
            1,
            1000,
        )
        .unwrap(),
        0,
    );
    assert!(
        plants[500] > 3 * plants[0] && plants[1000] * 100 < plants[500] * 105,
        "{} {}",
        plants[500],
        plants[1000]
    );
}

#[test]
fn births_beyond_max_agents_are_refused_and_counted() {
    let rows = run(
        &scenario("broccoli", &["fiend.count=0", "max_agents=210"])
            .unwrap()
            .into(),
        1,
        50,
    )
    .unwrap();
    assert_eq!(populations(&rows, 0).into_iter().max(), Some(210));
    assert!(rows.censuses.iter().any(|census| census.refused_births > 0));
}

#[test]
fn unsound_scenarios_are_refused_by_key() {
    for (assignment, phrase) in [
        ("fiend.sped=1", "did you mean `speed`"),
        ("feind.speed=1", "did you mean `fiend`"),
        ("fiend.diet=['brocoli']", "did you mean `broccoli`"),
        ("fiend.speed=-1", "speed"),
        ("fiend.sight=nan", "sight"),
        ("fiend.energy=100", "max_energy"),
        ("width=inf", "width"),
        ("width=1e9", "from 1 to 100000"),
        ("fiend.breed_chance=2", "breed_chance"),
        ("fiend.count=-1", "count"),
        ("fiend.count=30000", "max_agents"),
        ("pond.radius=500", "room"),
    ] {
        let schedule = Schedule {
            ticks: 1,
            frames_every: 1,
        };
        let started = scenario("broccoli", &[assignment])
            .and_then(|it| Landscape::start(it.into(), Seed(1), schedule));
        let message = started.err().expect(assignment).to_string();
        assert!(message.contains(phrase), "{assignment}: {message}");
    }
}
