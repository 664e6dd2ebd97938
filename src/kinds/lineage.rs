//! How far two battles are the same, because one is a fork of the other or both are of a third.

use super::Battle;
use super::tournament::engine::log::Entry;
use crate::error::Result;
use crate::model::BattleId;
use crate::store::Store;

/// The last step that they share, if they are related. A fork goes on repeating its parent until an input differs.
pub fn last_shared_step(store: &Store, [a, b]: [&Battle; 2]) -> Result<Option<u64>> {
    let (of_a, of_b) = (ancestry(store, a)?, ancestry(store, b)?);
    let forked_at = of_a.iter().find_map(|(ancestor, with_a)| {
        let (_, with_b) = of_b.iter().find(|(other, _)| other == ancestor)?;
        Some(*with_a.min(with_b))
    });
    let Some(forked_at) = forked_at.filter(|_| a.id != b.id) else {
        return Ok(None);
    };
    let first_differences = [
        a.inputs().first_difference(&b.inputs(), forked_at + 1),
        Entry::first_step_after(store, a.id, forked_at)?,
        Entry::first_step_after(store, b.id, forked_at)?,
    ];
    let alike = first_differences.into_iter().flatten().map(|step| step - 1);
    Ok(alike.chain([a.steps, b.steps]).min())
}

/// The battle and its stored ancestors, each with the number of steps that the battle shares with it.
fn ancestry(store: &Store, battle: &Battle) -> Result<Vec<(BattleId, u64)>> {
    let (mut child, mut shared, mut fork) = (battle.id, u64::MAX, battle.fork.clone());
    let mut ancestry = vec![(child, shared)];
    // A parent is older than its fork, which ends this loop even in a damaged file.
    while let Some(link) = fork.filter(|link| link.parent < child) {
        (child, shared) = (link.parent, shared.min(link.step));
        ancestry.push((child, shared));
        fork = store.battle(child)?.and_then(|parent| parent.fork);
    }
    Ok(ancestry)
}
