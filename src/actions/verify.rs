//! Proves a record: plays its battle again from the start, and compares every row.

use super::run::{self, GO_ON, Pace, STOP};
use super::{find, resume};
use crate::error::{DatabaseFault, Reason, Result};
use crate::kinds::{self, Battle};
use crate::message::Message;
use crate::model::{BattleId, Setup};
use crate::store::{BattleState, Discrepancy, Store};

/// The battle, and the first thing that is wrong with it. Call this within a snapshot.
/// `progress` is told the steps compared, and of how many.
pub fn verify(
    store: &Store,
    id: BattleId,
    progress: impl Fn(u64, u64),
) -> Result<(Battle, Option<Discrepancy>)> {
    let battle = find::by_id(store, id)?;
    resume::check_version(&battle)?;
    let found = compare(store, &battle, progress).or_else(|error| match error.reason {
        // A record that cannot even be played again has failed the check.
        Reason::Failed | Reason::Usage | Reason::Database(DatabaseFault::Damaged(_)) => {
            Ok(whole(error.details.first().unwrap_or(&error.cause)))
        }
        // That the disk fails says nothing of the record.
        _ => Err(error),
    })?;
    Ok((battle, found))
}

fn whole(what: impl Into<Message>) -> Option<Discrepancy> {
    Some(Discrepancy {
        step: None,
        what: what.into(),
    })
}

fn compare(
    store: &Store,
    battle: &Battle,
    progress: impl Fn(u64, u64),
) -> Result<Option<Discrepancy>> {
    if !has_true_settings(store, battle)? {
        return Ok(whole(
            "its rows of `settings` are not those of its definition and its sweep",
        ));
    }
    let plan = resume::plan(store, battle)?;
    let (mut engine, opening) = plan.start(battle.setup.seed)?;
    let mut end = (0, BattleState::Playing);
    let in_rows = store.audit(battle.id, &kinds::all_tables(), |audit| {
        let mut found = audit.batch(opening)?;
        let steps = if found.is_some() { 0 } else { battle.steps };
        run::run(&mut *engine, steps, Pace::Flat, |batch, _| {
            end = (batch.steps.end, batch.progress);
            progress(batch.steps.end, battle.steps);
            found = audit.batch(batch)?;
            Ok(if found.is_some() { STOP } else { GO_ON })
        })?;
        match found {
            None => audit.close(),
            found => Ok(found),
        }
    })?;
    if in_rows.is_some() {
        return Ok(in_rows);
    }
    let wrong = wrong_fact(battle, &plan.setup(battle.setup.seed)?, end);
    Ok(wrong.and_then(|fact| whole(format!("its row of `battles` has the wrong {fact}"))))
}

/// The first thing in the battle's own row that is not as it was recomputed.
fn wrong_fact(
    battle: &Battle,
    setup: &Setup,
    (steps, progress): (u64, BattleState),
) -> Option<&'static str> {
    let facts = [
        ("title", battle.setup.title == setup.title),
        (
            "number of planned steps",
            battle.setup.planned_steps == setup.planned_steps,
        ),
        ("number of steps", battle.steps == steps),
        (
            "status",
            battle.is_finished() == (progress != BattleState::Playing),
        ),
        ("winner", battle.winner == progress.champion()),
    ];
    facts
        .into_iter()
        .find_map(|(fact, is_right)| (!is_right).then_some(fact))
}

/// The battles of a sweep have consecutive ids and vary the same keys, so a lost row shows beside a neighbour's.
fn has_true_settings(store: &Store, battle: &Battle) -> Result<bool> {
    let varied = store.varied(battle.id)?;
    if battle.experiment.is_none() {
        return Ok(varied.is_empty());
    }
    for neighbour in [battle.id.0 - 1, battle.id.0 + 1].map(BattleId) {
        let is_sibling = store
            .battle(neighbour)?
            .is_some_and(|other| other.experiment == battle.experiment);
        if is_sibling && store.varied(neighbour)?.len() > varied.len() {
            return Ok(false);
        }
    }
    // Setting the values of its sweep once more must change nothing.
    let with = |values| (battle.kind.definition_with)(battle.definition(), values);
    Ok(with(&varied)? == with(&[])?)
}
