//! The fighters of a stored tournament: as they entered, and as they are called today.

use std::collections::BTreeMap;

use super::engine::amendment::Amendment;
use super::engine::log::Entry;
use crate::error::Result;
use crate::kinds::Battle;
use crate::kinds::duels::rows::Seats;
use crate::kinds::duels::{self, Contestants, check_opening};
use crate::model::{BattleId, Fighter, Roster};
use crate::rules::{Cast, Rules};
use crate::store::Store;

/// Everyone who has ever had a seat, and those of them that the tournament opened with.
///
/// They fight as they entered, since rules may read a name, and go by the names that they have now.
pub fn recall(
    store: &Store,
    battle: &Battle,
    entries: &[Entry],
) -> Result<(Contestants, Vec<Fighter>)> {
    let today = store.seated_fighters(battle.id)?;
    let mut as_entered = today.clone();
    // The earliest amendment of a seat says who first had it.
    let amendments = entries
        .iter()
        .rev()
        .filter_map(|entry| entry.action.amendment());
    let first_holders = BTreeMap::from_iter(amendments.filter_map(|amendment| match amendment {
        Amendment::Add(late) => Some((late.seat, late.identity.fighter)),
        Amendment::Rename(renaming) => Some((renaming.seat, renaming.former_fighter)),
        _ => None,
    }));
    for (seat, fighter) in first_holders {
        *as_entered
            .get_mut(seat.index())
            .ok_or_else(|| Store::damaged(battle.id))? = store.fighter(fighter)?;
    }
    let size = opening_size(store, battle.id)?.min(as_entered.len());
    let (opening, late) = as_entered.split_at_mut(size);
    let opening = opening.to_vec();
    check_opening(battle, &opening)?;
    store.conform(late, &duels::roster(store, battle)?)?;

    let cast_of = |rules: Rules, roster: &Roster| {
        let mut cast = Cast::new(rules, &roster.attributes, as_entered.clone(), None)?;
        if cast.size() != today.len() {
            return Err(
                Store::damaged(battle.id).details(["a fighter lacks a value that its rules need"])
            );
        }
        for (fighter, now) in cast.fighters.iter_mut().zip(&today) {
            (fighter.id, fighter.career, fighter.name) = (now.id, now.career, now.name.clone());
        }
        Ok(cast)
    };
    Ok((Contestants::recall_from(store, battle, &cast_of)?, opening))
}

/// How many fighters a tournament opened with. Latecomers have the seats after theirs.
pub fn opening_size(store: &Store, battle: BattleId) -> Result<usize> {
    let sql = "SELECT min(a_seat) - 1 FROM _amendments CROSS JOIN _entries USING (battle_id, step)
               WHERE battle_id = ? AND action = 'add'";
    match store.value(sql, [battle])? {
        Some(size) => Ok(size),
        None => Ok(Seats::read(store, battle)?.count()),
    }
}
