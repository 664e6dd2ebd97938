//! Checks what each kind declares against the schema, and against what its battles really do.

use std::collections::BTreeSet;

use self::start::StartRequest;
use super::*;
use crate::actions::enter::enter;
use crate::actions::run::{self, GO_ON};
use crate::actions::{FrontEnd, find, import, start};
use crate::model::{BattleId, Claim, FighterRef, MatchId, MatchRef, ReportedResult, Seed};
use crate::rules::{Rules, Selection};
use crate::scenario::Scenario;
use crate::store::{Access, COMMON_TABLES, Store};
use crate::testing::{Agreeable, adopt_samples, file, settings};

/// A store with one finished battle of this kind.
fn played(kind: &'static Kind) -> (Store, Battle, Agreeable) {
    let front = Agreeable::new();
    let mut request = StartRequest {
        kind: Some(kind),
        seed: Some(Seed(1)),
        selection: Some(Selection::Drawn(8)),
        ..Default::default()
    };
    request.options.rules = Rules::built_in("arena").ok();
    request.options.keeps_strikes = true;
    request.options.scenario = Scenario::built_in("hawks").ok();
    request.options.ticks = Some(40);
    if !kind.has_fighters() {
        request.options.overrides = settings(&["hawk.traits.speed.spread=0.1"]);
    }
    let store = if kind.is_imported() {
        let mut past = file("past", "winner,loser,score\nAnn,Bob,6-4 6-3");
        let scored = import::ImportRequest {
            scoring: Scoring::new(None, &[Tiebreak::Wins]).unwrap(),
            ..Default::default()
        };
        import::results::import(&front, &scored, &mut past).unwrap();
        front.open(Access::Change).unwrap()
    } else {
        let (mut store, mut loaded) = start::start(&front, &request).unwrap();
        let mut ready = loaded.remove(0);
        let battle = &ready.battle;
        run::record(&mut *ready.engine, u64::MAX, &mut store, battle, |_| GO_ON).unwrap();
        if kind.check_entries.is_some() {
            adopt_samples(&store);
            let last = MatchRef::Number(MatchId(battle.setup.planned_steps as u32));
            let result = EntryRequest::Result(ReportedResult {
                number: Some(last),
                sides: None,
                claim: Claim::Sides {
                    score: "6-4 6-3".parse().ok(),
                    winner: None,
                },
                played_on: None,
            });
            let fighter = FighterRef::Id(store.seated_fighters(battle.id).unwrap()[0].id);
            let name = FighterRef::Name("Ann".into());
            let amendment = Some(AmendmentRequest::Rename { fighter, name });
            for request in [
                result,
                EntryRequest::Amend {
                    amendment,
                    then_pairs: false,
                },
            ] {
                enter(&front, &store, battle.id, &request, true).unwrap();
            }
        }
        store
    };
    let battle = find::by_id(&store, BattleId(1)).unwrap();
    (store, battle, front)
}

fn names(store: &Store, sql: &str) -> BTreeSet<String> {
    BTreeSet::from_iter(store.all(sql, [], |row| row.get(0)).unwrap())
}

fn set_of<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    names.into_iter().map(str::to_owned).collect()
}

/// The tables with a `battle_id`, except those that every battle has.
fn tables_of_kinds(store: &Store) -> BTreeSet<String> {
    let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'battle_id'";
    &names(store, sql) - &set_of(COMMON_TABLES)
}

#[test]
fn the_layouts_have_every_table_and_column_of_a_battle() {
    let store = Store::in_memory().unwrap();
    let tables = all_tables();
    let declared = set_of(tables.iter().map(|layout| layout.table));
    assert_eq!(declared, tables_of_kinds(&store));

    let views = names(&store, "SELECT name FROM sqlite_schema WHERE type = 'view'");
    for layout in tables {
        let (table, view, columns) = (layout.table, layout.view, layout.columns);
        let sql =
            format!("SELECT name FROM pragma_table_info('{table}') WHERE name != 'battle_id'");
        assert_eq!(set_of(columns.iter().copied()), names(&store, &sql));
        assert!(views.contains(view), "{view}");
    }
}

#[test]
fn a_kind_writes_to_the_tables_that_it_lists_and_to_no_other() {
    for kind in ALL {
        let (store, _, _front) = played(kind);
        let mut written = tables_of_kinds(&store);
        written.retain(|table| {
            let sql = format!("SELECT count(*) > 0 FROM {table}");
            store.value(&sql, []).unwrap()
        });
        let listed = set_of(kind.tables.iter().map(|layout| layout.table));
        assert_eq!(written, listed, "{kind}");
    }
}

#[test]
fn a_kind_reports_the_sections_that_it_lists() {
    for kind in ALL {
        let (store, battle, _front) = played(kind);
        let request = Request::default();
        let sections = (kind.report)(&store, &battle, &request).unwrap().sections;
        let keys = sections.iter().map(|section| section.key).collect_vec();
        assert_eq!(keys, [&["battle"], kind.sections].concat());
    }
}
