//! Holds what each kind declares against the schema, and against what its battles really do.

use std::collections::BTreeSet;

use super::tournament::entry::{self, EntryRequest, Permissions};
use super::tournament::settings::{TournamentOptions, TournamentSettings};
use super::*;
use crate::actions::cast::{Casting, Pool};
use crate::actions::run::{self, GO_ON, Pace};
use crate::actions::{find, start};
use crate::input::ImportOptions;
use crate::input::results::{Destination, read_results};
use crate::model::{Claim, MatchId, ReportedResult, RosterKind, Seed};
use crate::rules::{Rules, Selection};
use crate::scenario::Schedule;
use crate::store::{COMMON_TABLES, Store};
use crate::testing::scenario;

/// A store with one finished battle of this kind.
fn played(kind: &Kind) -> (Store, Battle) {
    let (store, seed) = (Store::in_memory().unwrap(), Seed(1));
    let contestants = || {
        let casting = Casting {
            roster: None,
            rules: Rules::built_in("arena").ok(),
            settings: &[],
            condition: None,
            sample_use: crate::actions::cast::SampleUse::Always,
            usual: RosterKind::Heroes,
        };
        let pool = Pool::store(&store, "sample-heroes").unwrap();
        let choose = |_: &_| Ok(Selection::Drawn(8));
        let seat = |cast, roster: &_| Ok(duels::Contestants::new(cast, roster).keeping_strikes());
        casting
            .plan(pool, seed, Store::in_memory, choose, seat)
            .unwrap()
    };
    let plan = match kind.recipe {
        Recipe::Imported => return imported(store),
        Recipe::Duels { plan, .. } => plan(contestants()),
        Recipe::Tournament(format) => tournament::plan(
            contestants(),
            TournamentSettings::new(format, &TournamentOptions::default(), 8).unwrap(),
        ),
        Recipe::World { plan } => {
            let schedule = Schedule {
                ticks: 40,
                frames_every: 1,
            };
            plan(
                scenario("hawks", &["hawk.traits.speed.spread=0.1"])
                    .unwrap()
                    .into(),
                schedule,
            )
        }
    };
    let (store, mut ready) = start::start(plan, seed, None, &[], || Ok(store)).unwrap();
    let commit = |batch, _: &dyn Engine| run::commit(&store, &ready.battle, &batch).map(|()| GO_ON);
    run::run(&mut *ready.engine, u64::MAX, Pace::Flat, commit).unwrap();
    if let Recipe::Tournament(_) = kind.recipe {
        let claim = Claim::Sides {
            score: Some([9, 0]),
            winner: None,
        };
        let reported = ReportedResult {
            number: Some(MatchId(ready.battle.setup.planned_steps as u32)),
            sides: None,
            claim,
            played_on: None,
        };
        let leave = Permissions {
            may_replace: true,
            may_reopen: &|_| true,
        };
        entry::attend(
            &store,
            ready.battle.id,
            &EntryRequest::Result(reported),
            &leave,
        )
        .unwrap();
    }
    let battle = find::by_id(&store, ready.battle.id).unwrap();
    (store, battle)
}

fn imported(store: Store) -> (Store, Battle) {
    let file = "winner,loser\nAnn,Bob".into();
    let import = results::import::ResultsImport {
        name: "past",
        roster: None,
        usual_roster: "club",
        source: "past.csv",
        file: None,
        results: &read_results(file, &ImportOptions::default(), Destination::History).unwrap(),
        is_named: false,
        may_replace: false,
        skips_bad: false,
    };
    let (_, id) = store.write(|writer| import.store(writer)).unwrap();
    let battle = find::by_id(&store, id.unwrap()).unwrap();
    (store, battle)
}

fn names(store: &Store, sql: &str) -> BTreeSet<String> {
    store
        .all(sql, [], |row| row.get(0))
        .unwrap()
        .into_iter()
        .collect()
}

fn set_of<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    names.into_iter().map(str::to_owned).collect()
}

/// Those with a `battle_id`, but for the ones that every battle has.
fn tables_of_kinds(store: &Store) -> BTreeSet<String> {
    let sql = "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name = 'battle_id'";
    &names(store, sql) - &set_of(COMMON_TABLES)
}

#[test]
fn the_layouts_have_every_table_and_column_of_a_battle() {
    let store = Store::in_memory().unwrap();
    let tables = all_tables();
    assert_eq!(
        set_of(tables.iter().map(|layout| layout.table)),
        tables_of_kinds(&store)
    );

    let views = names(&store, "SELECT name FROM sqlite_schema WHERE type = 'view'");
    for TableLayout {
        table,
        view,
        columns,
        ..
    } in tables
    {
        let sql =
            format!("SELECT name FROM pragma_table_info('{table}') WHERE name != 'battle_id'");
        assert_eq!(set_of(columns.iter().copied()), names(&store, &sql));
        assert!(views.contains(*view), "{view}");
    }
}

#[test]
fn a_kind_writes_to_the_tables_that_it_lists_and_to_no_other() {
    for kind in ALL {
        let (store, _) = played(kind);
        let mut written = tables_of_kinds(&store);
        let has_rows = |table: &String| {
            store
                .value(&format!("SELECT count(*) > 0 FROM {table}"), [])
                .unwrap()
        };
        written.retain(has_rows);
        assert_eq!(
            written,
            set_of(kind.tables.iter().map(|layout| layout.table)),
            "{kind}"
        );
    }
}

#[test]
fn a_kind_reports_the_sections_that_it_lists() {
    for kind in ALL {
        let (store, battle) = played(kind);
        let request = Request {
            top: None,
            fairness: None,
            medium: Medium::Text,
        };
        let sections = (kind.report)(&store, &battle, &request).unwrap().sections;
        let keys = sections.iter().map(|section| section.key).collect_vec();
        assert_eq!(keys, [&["battle"], kind.sections].concat());
    }
}
