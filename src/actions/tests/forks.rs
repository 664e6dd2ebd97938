//! A fork shares its parent's rows, and stands on its own.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::begin;
use crate::actions::cast::Pool;
use crate::actions::fork::{self, Changes};
use crate::actions::run::{self, GO_ON, STOP};
use crate::actions::verify::verify;
use crate::actions::{find, resume};
use crate::kinds::duels::Contestants;
use crate::kinds::{self, Battle, landscape, ring, royale};
use crate::model::{BattleId, Seed};
use crate::rules::{Cast, Selection};
use crate::scenario::{Intervention, Schedule};
use crate::store::{Store, TableLayout, TableRole};
use crate::testing::{rules, scenarios, seeded, settings};

/// One fork, of the battle before it.
#[derive(Clone, Debug)]
pub struct Twig {
    at: Index,
    changes: Changes,
    /// Whether it is stopped within the steps that it shares.
    is_interrupted: bool,
}

/// Up to three, each with a new seed or not, and with one of these interventions or none.
pub fn twigs(interventions: Vec<Intervention>) -> impl Strategy<Value = Vec<Twig>> {
    let parts = (
        any::<(Index, bool)>(),
        prop::option::weighted(0.4, 0..9i64),
        prop::option::weighted(0.5, prop::sample::select(interventions)),
    );
    let twig = parts.prop_map(|((at, is_interrupted), seed, intervention)| Twig {
        at,
        is_interrupted,
        changes: Changes {
            seed: seed.map(Seed),
            intervention: intervention.unwrap_or_default(),
            last_step: None,
        },
    });
    vec(twig, 1..=3)
}

pub fn setting(assignment: &str) -> Intervention {
    Intervention {
        set: settings(&[assignment]),
        ..Intervention::default()
    }
}

/// The rows that are certain after this step, or with `None` all of them.
fn rows(store: &Store, battle: &Battle, up_to: Option<u64>) -> Vec<String> {
    let of_table = |layout: &&TableLayout| {
        let TableLayout { table, columns, .. } = layout;
        let step = match layout.role {
            TableRole::Steps => columns[0],
            TableRole::Opening if *table == "_seats" && battle.kind.check_entries.is_some() => {
                "NULL"
            }
            TableRole::Opening => "0",
            _ if columns.contains(&"tick") => "tick",
            TableRole::Lookup | TableRole::Tally => "NULL",
        };
        let mut condition = up_to.map_or("true".into(), |last| format!("{step} <= {last}"));
        if up_to.is_some() && ["positions", "obstacles"].contains(&layout.view) && step != "0" {
            // Any other frame is there only because the run ended.
            condition += &format!(" AND tick % {} = 0", battle.setup.frames_every.unwrap());
        }
        let sql = format!(
            "SELECT '{table}' || json_array({}) FROM {table} WHERE battle_id = ? AND {condition}",
            columns.join(", ")
        );
        store.all(&sql, [battle.id], |row| row.get(0)).unwrap()
    };
    battle
        .kind
        .tables
        .iter()
        .flat_map(of_table)
        .sorted()
        .collect()
}

/// A few steps at a time, each from what the store holds.
fn play_on(store: &Store, id: BattleId) -> Battle {
    while let Some(mut ready) = resume::restore(store, id).unwrap() {
        let batch = ready.engine.advance(7).unwrap();
        run::commit(store, &ready.battle, &batch).unwrap();
        if batch.steps_played() == 0 {
            break;
        }
    }
    find::by_id(store, id).unwrap()
}

/// The last step before an input that a fork at `step` drops, if there is one.
fn before_a_dropped_input(store: &Store, parent: &Battle, step: u64) -> Option<u64> {
    let sql = "SELECT min(step) - 1 FROM entries WHERE battle_id = ? AND step > ?";
    let entry: Option<u64> = store.value(sql, (parent.id, step)).unwrap();
    let ends = parent.earlier_inputs().iter().map(|(end, _)| *end);
    ends.filter(|end| *end > step).chain(entry).min()
}

/// Forks battle 1, then that fork, and so on. Each parent is deleted before its fork is played on.
pub fn check_forks(mut store: Store, twigs: Vec<Twig>) -> Result<(), TestCaseError> {
    let mut parent = find::by_id(&store, BattleId(1)).unwrap();
    for mut twig in twigs {
        let step = twig.at.index(parent.steps as usize + 1) as u64;
        let draft = fork::plan(&store, &parent, step, &twig.changes).unwrap_or_else(|error| {
            let refusals = ["would alter nothing", "people play", "health"];
            assert!(
                refusals.iter().any(|it| error.cause.contains(it)),
                "{error}"
            );
            twig.changes = Changes::default();
            fork::plan(&store, &parent, step, &twig.changes).unwrap()
        });
        let is_changed = twig.changes.seed.is_some() || !twig.changes.intervention.is_empty();
        let repeats_to = match is_changed {
            true => Some(step),
            false => before_a_dropped_input(&store, &parent, step)
                .or((!parent.is_finished()).then_some(parent.steps)),
        };
        let expected = rows(&store, &parent, repeats_to);
        let go_on = if twig.is_interrupted { STOP } else { GO_ON };
        let fork = draft.store(&mut store, None, |_| go_on).unwrap();
        prop_assert!(twig.is_interrupted || fork.steps == step);
        let deletion = store.write(|writer| writer.delete_battle(parent.id, &kinds::all_tables()));
        deletion.unwrap();

        let fork = play_on(&store, fork.id);
        prop_assert!(!expected.is_empty());
        prop_assert_eq!(rows(&store, &fork, repeats_to), expected);
        let (_, discrepancy) = verify(&store, fork.id, |_, _| ()).unwrap();
        prop_assert!(discrepancy.is_none(), "{discrepancy:?}");
        parent = fork;
    }
    Ok(())
}

fn in_a_world() -> Vec<Intervention> {
    let mixed = Intervention {
        cull: vec![("hare".into(), 0.5)],
        add: vec![("moss".into(), 20)],
        ..setting("moss.growth=0.2")
    };
    vec![setting("fox.max_age=9"), setting("fox.speed=3"), mixed]
}

const FOR_ANY_VERDICT: &str = "[[class]]\nname = 'Any'\nhealth = 'me.durability'
    attack = 'me.power + roll(1, 20)'\ndefend = 'me.speed / 2'";

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn forks_of_rings_and_royales_hold(
        is_ring: bool,
        rules_name in prop::sample::select(&["heroes", "arena", FOR_ANY_VERDICT]),
        size in 2..14usize,
        twigs in twigs(["luck=40", "verdict=damage", "verdict=attrition"].map(setting).into()),
    ) {
        let (store, seed) = (Store::in_memory().unwrap(), Seed(size as i64));
        let Pool { roster, fighters, .. } = Pool::store(&store, "sample-heroes").unwrap();
        let everyone = Cast::new(rules(rules_name, &[]).unwrap(), &roster.attributes, fighters, None);
        let cast = everyone.unwrap().select(&Selection::Drawn(size), seed).unwrap();
        let plan = if is_ring { ring::plan } else { royale::plan };
        let (store, _) = begin(store, plan(Contestants::new(cast, &roster).keeping_strikes()), seed).unwrap();
        play_on(&store, BattleId(1));
        check_forks(store, twigs)?;
    }

    #[test]
    fn forks_of_landscapes_hold(
        scenario in scenarios(),
        frames_every in prop::sample::select(&[1, 3, 10]),
        ticks in 1..45u64,
        twigs in twigs(in_a_world()),
    ) {
        let plan = landscape::plan(scenario, Schedule { ticks, frames_every });
        let (store, _) = begin(Store::in_memory().unwrap(), plan, Seed(1))
            .map_err(|_| TestCaseError::reject("no room"))?;
        play_on(&store, BattleId(1));
        check_forks(store, twigs)?;
    }
}
