use std::collections::BTreeMap;

use proptest::prelude::*;

use super::grid::{SpatialGrid, Spot};
use super::*;
use crate::kinds::landscape::rows::{Birth, Cause, Death, TraitRow};
use crate::scenario::{Point, Schedule, Shape};
use crate::testing::{scenario, scenarios, seeded};

fn start(scenario: Arc<Scenario>, seed: i64, ticks: u64) -> Result<(LandscapeEngine, Batch)> {
    let schedule = Schedule {
        ticks,
        frames_every: 1,
    };
    LandscapeEngine::start(scenario, Segments::single(Seed(seed)), schedule)
}

/// Every row of a run, the opening's among them.
fn run(scenario: &Arc<Scenario>, seed: i64, ticks: u64) -> Option<TickRows> {
    let (mut landscape, opening) = start(scenario.clone(), seed, ticks).ok()?;
    let (mut rows, mut next) = (TickRows::default(), Some(opening));
    while let Some(batch) = next {
        rows.censuses.extend(batch.rows::<Census>());
        rows.births.extend(batch.rows::<Birth>());
        rows.traits.extend(batch.rows::<TraitRow>());
        rows.deaths.extend(batch.rows::<Death>());
        rows.positions.extend(batch.rows::<Position>());
        rows.placements.extend(batch.rows::<Placement>());
        next = (!batch.is_last()).then(|| landscape.advance(u64::MAX).unwrap());
    }
    Some(rows)
}

fn run_broccoli(settings: &[&str], seed: i64, ticks: u64) -> TickRows {
    run(&scenario("broccoli", settings).unwrap().into(), seed, ticks).unwrap()
}

fn populations(rows: &TickRows, species: u16) -> Vec<u64> {
    let own = rows.censuses.iter().filter(|row| row.species.0 == species);
    own.map(|census| census.population).collect()
}

fn causes(rows: &TickRows) -> impl Iterator<Item = Cause> {
    rows.deaths.iter().map(|death| death.cause)
}

/// Independent of the engine's own geometry.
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
        prop_assert!(rows.births.iter().all(|birth| birth.parent.is_some() == (birth.tick > 0) || birth.tick == 19));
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
        let mut grid = SpatialGrid::new([300, 100]);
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
        let rows = run_broccoli(&[], seed, 100);
        for cause in [Cause::Starved, Cause::Overharvested] {
            assert!(causes(&rows).contains(&cause), "seed {seed}: {cause}");
        }
        let births = rows.births.iter().filter(|birth| birth.tick > 0);
        assert_eq!(births.unique_by(|birth| birth.species).count(), 2);
    }
}

#[test]
fn without_broccoli_the_fiends_starve_and_the_run_ends() {
    let rows = run_broccoli(&["broccoli.count=0"], 1, 100);
    assert!(causes(&rows).all(|cause| cause == Cause::Starved));
    let fiends = populations(&rows, 1);
    assert!(fiends.len() < 100 && fiends.last() == Some(&0));
}

#[test]
fn without_fiends_the_broccoli_spreads_and_levels_off() {
    let plants = populations(&run_broccoli(&["fiend.count=0"], 1, 1000), 0);
    let [first, middle, last] = [0, 500, 1000].map(|tick| plants[tick]);
    assert!(middle > 3 * first, "{first} {middle}");
    assert!(last * 100 < middle * 105, "{middle} {last}");
}

#[test]
fn births_beyond_max_agents_are_refused_and_counted() {
    let rows = run_broccoli(&["fiend.count=0", "max_agents=210"], 1, 50);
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
        let started = scenario("broccoli", &[assignment]).and_then(|it| start(it.into(), 1, 1));
        let message = started.err().expect(assignment).to_string();
        assert!(message.contains(phrase), "{assignment}: {message}");
    }
}

/// Nobody moves, grows, starves or breeds, unless the keys say so.
fn still_world(hare: &str, fox: &str, events: &str) -> Result<Arc<Scenario>> {
    let idle = "role = 'consumer'\nupkeep = 0\nbreed_chance = 0\nwander_chance = 0";
    let text = format!(
        "width = 100\nheight = 100\n[[species]]\nname = 'hare'\ndiet = []\n{idle}\n{hare}\n\
         [[species]]\nname = 'fox'\ndiet = ['hare']\n{idle}\n{fox}\n{events}"
    );
    scenario(&text, &[]).map(Arc::new)
}

#[test]
fn prey_runs_straight_away_until_the_hunter_is_out_of_sight() {
    let hare = "count = 1\nregion = [52, 50, 0, 0]\nflees = ['fox']\nsight = 5\nspeed = 2\nhungry_below = 0";
    let fox = "count = 1\nregion = [50, 50, 0, 0]\nspeed = 0";
    let rows = run(&still_world(hare, fox, "").unwrap(), 1, 4).unwrap();
    let agents = rows.positions.iter().map(|position| position.agent);
    let of_hare = agents.filter(|agent| agent.id == AgentId(1));
    let path = of_hare.map(|agent| [agent.at.x, agent.at.y].map(|along| (along + 500) / 1000));
    let expected = [[52, 50], [54, 50], [56, 50], [56, 50], [56, 50]];
    assert_eq!(path.collect_vec(), expected);
}

#[test]
fn a_catch_succeeds_by_its_chance_and_may_convert() {
    let hare = "count = 2000\nregion = [50, 50, 0, 0]\nspeed = 0";
    let fox = "count = 1000\nregion = [50, 50, 0, 0]\ncatch_chance = 0.3\nconverts = true";
    let rows = run(&still_world(hare, fox, "").unwrap(), 1, 1).unwrap();
    let caught = rows.deaths.len() as u64;
    assert!((255..345).contains(&caught));
    assert!(causes(&rows).all(|cause| cause == Cause::Converted));
    assert_eq!(populations(&rows, 1), [1000, 1000 + caught]);
}

#[test]
fn events_set_cull_and_add_before_their_tick() {
    let events = "[[event]]\ntick = 6\nadd.fox = 2\n[[event]]\ntick = 2\nadd.hare = 5\ncull.hare = 0.29\nset.'hare.max_age' = 3";
    let world = still_world("count = 100", "count = 0", events).unwrap();
    let rows = run(&world, 1, 7).unwrap();
    assert_eq!(populations(&rows, 0), [100, 100, 76, 5, 5, 0, 0, 0]);
    assert_eq!(populations(&rows, 1), [0, 0, 0, 0, 0, 0, 2, 2]);
    let runs = causes(&rows).dedup_with_count().collect_vec();
    assert_eq!(runs, [(29, Cause::Culled), (76, Cause::OldAge)]);
}

#[test]
fn a_trait_differs_among_founders_is_inherited_and_costs_upkeep() {
    let settings = [
        "fiend.speed=2",
        "fiend.traits.speed.spread=0.25",
        "fiend.traits.speed.mutation=0.05",
    ];
    let rows = run_broccoli(&settings, 1, 100);
    let speeds = BTreeMap::from_iter(
        rows.traits
            .iter()
            .map(|trait_row| (trait_row.agent, trait_row.value)),
    );
    let changes = rows.births.iter().filter_map(|birth| {
        let own = speeds.get(&birth.agent)?;
        let inherited = birth.parent.map_or(2000, |parent| speeds[&parent]);
        Some((birth.parent.is_some(), (own - inherited).abs()))
    });
    let widest = changes.into_grouping_map().max();
    assert!((400..=500).contains(&widest[&false]) && (80..=100).contains(&widest[&true]));

    let hare = "count = 20\nbite = 4\ntraits.bite = { spread = 0.5, cost = 1 }";
    let rows = run(&still_world(hare, "count = 0", "").unwrap(), 1, 1).unwrap();
    for (trait_row, after) in rows.traits.iter().zip(&rows.positions[20..]) {
        assert_eq!(20_000 - after.agent.energy, (trait_row.value - 4000).max(0));
    }
}

#[test]
fn what_cannot_happen_is_refused_by_name() {
    let wall = "[[obstacle]]\nname = 'rock'\nshape = 'circle'\nx = 9\ny = 9\nradius = 8\n[[event]]\ntick = 5\nadd.hare = 1";
    let events = [
        ("5\nadd.fax = 1", "did you mean `fox`"),
        ("5\nset.hare.count = 1", "`hare.count` may not change"),
        ("5\nset.hare.color = 'red'", "`hare.color` may not change"),
        ("5\nset.width = 9", "`width` may not change"),
        (
            "5\nset.hare.speed = -1",
            "hare.speed=-1: -1 is out of range",
        ),
        ("0\ncull.hare = 1", "`event.tick`: 0 is out of range"),
        ("5", "nothing happens"),
    ];
    let events = events.map(|(event, phrase)| (format!("[[event]]\ntick = {event}"), phrase));
    let of_events = events.iter().map(|(rest, phrase)| ("", &**rest, *phrase));
    let set_bite = "[[event]]\ntick = 5\nset.hare.bite = 1";
    let no_room = "`hare.region`: obstacles leave no free room";
    for (hare, rest, phrase) in of_events.chain([
        ("traits.bite.spread = 0.1", set_bite, "is a trait"),
        (
            "traits.reach.spread = 0.1",
            "",
            "`reach` cannot be inherited",
        ),
        ("region = [200, 9, 2, 2]", "", "outside the world"),
        ("region = [9, 9, 2, 2]", wall, no_room),
    ]) {
        let started = still_world(&format!("count = 0\n{hare}"), "count = 1", rest)
            .and_then(|world| start(world, 1, 1));
        let message = started.err().expect(phrase).to_string();
        assert!(message.contains(phrase), "{message}");
    }
}
