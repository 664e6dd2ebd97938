//! The records of fighters since two battles parted.

use crate::error::Result;
use crate::kinds::Battle;
use crate::kinds::duels::Standing;
use crate::model::Tally;
use crate::store::Store;

/// The final places, with records that leave out the shared steps: those would water down any change.
pub fn standings_since(
    store: &Store,
    battle: &Battle,
    parting: Option<u64>,
) -> Result<Vec<Standing>> {
    let mut standings = Standing::of_entrants(store, battle.id)?;
    let Some((parting, scan)) = parting.zip(battle.kind.duels) else {
        return Ok(standings);
    };
    standings
        .iter_mut()
        .for_each(|own| own.tally = Tally::default());
    scan(store, battle.id, &mut |duel| {
        let sides = duel.sides.into_iter().zip(Tally::of_both(duel.winner));
        for (seat, tally) in sides.filter(|_| duel.step > parting) {
            if let Ok(at) = standings.binary_search_by_key(&seat, |own| own.seat) {
                standings[at].tally += tally;
            }
        }
    })?;
    Ok(standings)
}
