//! Finds the results that were imported, and then also entered in a tournament, so that they count once.
//!
//! The other order needs nothing here: an import passes over the matches that its roster has already.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::kinds::Battle;
use crate::kinds::duels::DuelResult;
use crate::model::{CareerId, Side};
use crate::store::Store;

/// A day, the ids of two careers in rising order, and that of the winner.
type MatchKey = (NaiveDate, [i64; 2], Option<i64>);

/// The dated matches of some imported battles, each with the battles that have it.
#[derive(Default)]
pub struct ImportedDuels<'a>(FxHashMap<MatchKey, Vec<&'a Battle>>);

impl<'a> ImportedDuels<'a> {
    pub fn read(store: &Store, battles: &[&'a Battle]) -> Result<Self> {
        let mut matches = Self::default();
        if !battles.iter().any(|it| it.kind.check_entries.is_some()) {
            return Ok(matches);
        }
        for &battle in battles.iter().filter(|it| it.kind.is_imported()) {
            let Some(scan) = battle.kind.duels else {
                continue;
            };
            let careers = store.seated_careers(battle.id)?;
            scan(store, battle.id, &mut |duel| {
                if let Some(key) = key(&duel, &careers) {
                    matches.0.entry(key).or_default().push(battle);
                }
            })?;
        }
        Ok(matches)
    }

    /// Whether a tournament's result was imported before the tournament ended. Each imported match answers once.
    pub fn claim(&mut self, battle: &Battle, duel: &DuelResult, careers: &[CareerId]) -> bool {
        if !duel.is_entered || battle.kind.is_imported() {
            return false;
        }
        let is_earlier = |import: &&Battle| {
            let end = battle.finished_at.as_ref();
            import.id < battle.id || end.is_none_or(|end| import.started_at < *end)
        };
        let imports = key(duel, careers).and_then(|key| self.0.get_mut(&key));
        let Some(imports) = imports else { return false };
        let found = imports.iter().position(is_earlier);
        found.map(|at| imports.swap_remove(at)).is_some()
    }
}

fn key(duel: &DuelResult, careers: &[CareerId]) -> Option<MatchKey> {
    let [a, b] = duel.sides.map(|seat| careers.get(seat.index()));
    let (a, b) = (a?.0, b?.0);
    let winner = duel.winner.map(|side| if side == Side::A { a } else { b });
    Some((duel.played_on?, [a.min(b), a.max(b)], winner))
}
