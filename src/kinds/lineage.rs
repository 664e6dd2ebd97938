//! How far two battles are the same, because one is a fork of the other or both are of a third.

use super::Battle;
use crate::error::Result;
use crate::model::BattleId;
use crate::store::Store;

/// The last step that they share, if one is a fork of the other, or both are of a third.
pub fn last_shared_step(store: &Store, [a, b]: [&Battle; 2]) -> Result<Option<u64>> {
    let (of_a, of_b) = (ancestry(store, a)?, ancestry(store, b)?);
    let shared = of_a.iter().find_map(|(ancestor, with_a)| {
        let (_, with_b) = of_b.iter().find(|(other, _)| other == ancestor)?;
        Some(*with_a.min(with_b))
    });
    Ok(shared.filter(|_| a.id != b.id))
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
