use proptest::collection::vec;
use proptest::prelude::*;

use super::cast::Pool;
use super::recall::{engine, plan};
use crate::error::Result;
use crate::kinds::{self, Engine, Plan};
use crate::model::{BattleId, Seed};
use crate::rules::{Cast, Selection};
use crate::scenario::Schedule;
use crate::store::{BattleRef, NewBattle, Store};
use crate::testing::{rules, scenarios, seeded};

fn begin(store: &Store, plan: &Plan, seed: Seed) -> Result<(BattleId, Engine)> {
    let (engine, opening) = plan.start(seed)?;
    let new = NewBattle {
        name: None,
        setup: &plan.setup(seed)?,
        opening: &opening,
        experiment: None,
    };
    Ok((store.write(|writer| writer.add_battle(new))?.id, engine))
}

fn play(store: &Store, id: BattleId, engine: &mut Engine, steps: u64) {
    let battle = store.battle(&BattleRef::Id(id)).unwrap();
    store
        .write(|writer| writer.append(&battle, &engine.advance(steps)?))
        .unwrap();
}

/// Plays on with nothing but what the store holds.
fn resume(store: &Store, id: BattleId, steps: u64) {
    let battle = store.battle(&BattleRef::Id(id)).unwrap();
    if !battle.is_finished() {
        play(
            store,
            id,
            &mut engine(store, &battle, &plan(store, &battle).unwrap()).unwrap(),
            steps,
        );
    }
}

fn rows(store: Store) -> Vec<String> {
    assert!(
        store
            .battle(&BattleRef::Id(BattleId(1)))
            .unwrap()
            .is_finished()
    );
    store.rows_of_every_table()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_paused_ring_or_royale_has_the_rows_of_an_unbroken_one(
        is_ring: bool,
        (rules_name, sample) in prop::sample::select(&[
            ("classic", "sample-participants"), ("plain", "sample-heroes"), ("heroes", "sample-heroes"),
        ]),
        luck in prop::sample::select(&["luck=0", "luck=40"]),
        size in 2..16usize,
        seed in (0..1000u32).prop_map(|seed| Seed(seed.into())),
        pauses in vec(1..9u64, 0..12),
    ) {
        let start = || {
            let store = Store::in_memory().unwrap();
            let Pool { roster, fighters, .. } = Pool::store(&store, sample).unwrap();
            let everyone = Cast::new(rules(rules_name, &[luck]).unwrap(), &roster.attributes, fighters, None).unwrap();
            let cast = everyone.select(&Selection::Drawn(size), seed).unwrap().into();
            let plan = if is_ring { Plan::Ring(cast, roster.id) } else { Plan::Royale(cast, roster.id) };
            let (id, engine) = begin(&store, &plan, seed).unwrap();
            (store, id, engine)
        };
        let ((unbroken, id, mut engine), (paused, ..)) = (start(), start());
        play(&unbroken, id, &mut engine, u64::MAX);
        pauses.into_iter().chain([u64::MAX]).for_each(|steps| resume(&paused, id, steps));
        prop_assert_eq!(rows(paused), rows(unbroken));
    }

    #[test]
    fn a_paused_and_lengthened_landscape_has_the_rows_of_an_unbroken_one(
        scenario in scenarios(),
        frames_every in prop::sample::select(&[1, 3, 10]),
        lengths in prop::collection::btree_set(1..=45u64, 1..4),
        seed in (0..1000u32).prop_map(|seed| Seed(seed.into())),
        pauses in vec(1..9u64, 0..4),
    ) {
        let plan = |ticks: Option<&u64>| Plan::Landscape(scenario.clone(), Schedule { ticks: *ticks.unwrap(), frames_every });
        let [unbroken, paused] = [(); 2].map(|()| Store::in_memory().unwrap());
        let (id, mut engine) = begin(&unbroken, &plan(lengths.last()), seed).map_err(|_| TestCaseError::reject("no room"))?;
        play(&unbroken, id, &mut engine, u64::MAX);
        let end = unbroken.battle(&BattleRef::Id(id)).unwrap().steps;
        // A world that has died out cannot be lengthened.
        prop_assume!(lengths.len() == 1 || Some(&end) == lengths.last());

        begin(&paused, &plan(lengths.first()), seed).unwrap();
        for (stage, ticks) in lengths.iter().enumerate() {
            if stage > 0 {
                paused.write(|writer| kinds::landscape::lengthen(writer, &writer.battle(&BattleRef::Id(id))?, *ticks)).unwrap();
            }
            pauses.iter().chain(&[u64::MAX]).for_each(|steps| resume(&paused, id, *steps));
        }
        prop_assert_eq!(rows(paused), rows(unbroken));
    }
}
