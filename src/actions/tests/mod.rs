mod event;
pub mod forks;

use proptest::collection::vec;
use proptest::prelude::*;

use super::cast::Pool;
use super::start::{self, LoadedBattle};
use super::{find, resume, run};
use crate::error::Result;
use crate::kinds::duels::Contestants;
use crate::kinds::{Battle, Plan, landscape, ring, royale};
use crate::model::{BattleId, Seed};
use crate::rules::{Cast, Selection};
use crate::scenario::Schedule;
use crate::store::Store;
use crate::testing::{rules, scenarios, seeded};

fn begin(store: Store, plan: Box<dyn Plan>, seed: Seed) -> Result<(Store, LoadedBattle)> {
    let (store, mut loaded) =
        start::store_plans(vec![plan], seed, &Default::default(), || Ok(store))?;
    Ok((store, loaded.remove(0)))
}

fn play(store: &Store, mut ready: LoadedBattle, steps: u64) {
    run::commit(store, &ready.battle, &ready.engine.advance(steps).unwrap()).unwrap();
}

/// Plays on with nothing but what the store holds.
fn resume(store: &Store, steps: u64) {
    if let Some(ready) = resume::restore(store, BattleId(1)).unwrap() {
        play(store, ready, steps);
    }
}

fn stored(store: &Store) -> Battle {
    find::by_id(store, BattleId(1)).unwrap()
}

fn rows(store: Store) -> Vec<String> {
    assert!(stored(&store).is_finished());
    store.rows_of_every_table()
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_paused_ring_or_royale_has_the_rows_of_an_unbroken_one(
        is_ring: bool,
        (rules_name, sample) in prop::sample::select(&[
            ("classic", "sample-participants"), ("plain", "sample-heroes"), ("heroes", "sample-heroes"),
            ("arena", "sample-heroes"),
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
            let cast = everyone.select(&Selection::Drawn(size), seed).unwrap();
            let plan = if is_ring { ring::plan } else { royale::plan };
            begin(store, plan(Contestants::new(cast, &roster).keeping_strikes()), seed).unwrap()
        };
        let ((unbroken, ready), (paused, _)) = (start(), start());
        play(&unbroken, ready, u64::MAX);
        pauses.into_iter().chain([u64::MAX]).for_each(|steps| resume(&paused, steps));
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
        let start = |ticks: Option<&u64>| {
            let schedule = Schedule { ticks: *ticks.unwrap(), frames_every };
            begin(Store::in_memory()?, landscape::plan(scenario.clone(), schedule), seed)
        };
        let (unbroken, ready) = start(lengths.last()).map_err(|_| TestCaseError::reject("no room"))?;
        play(&unbroken, ready, u64::MAX);
        // A world that has died out cannot be lengthened.
        prop_assume!(lengths.len() == 1 || Some(&stored(&unbroken).steps) == lengths.last());

        let (paused, _) = start(lengths.first()).unwrap();
        for ticks in &lengths {
            resume::lengthen(&paused, &stored(&paused), *ticks, |_| Ok(())).unwrap();
            pauses.iter().chain(&[u64::MAX]).for_each(|steps| resume(&paused, *steps));
        }
        prop_assert_eq!(rows(paused), rows(unbroken));
    }
}
