//! Signs that an import is not what the user meant, though it can be stored.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Change, Import};
use crate::command::flag;
use crate::error::{Error, Result};
use crate::kinds::results::{KIND, Transcript};
use crate::kinds::tournament::engine::log::Decision;
use crate::model::words::thousands;
use crate::model::{CareerId, Seat};
use crate::store::Store;

impl Import<'_> {
    /// A roster that has most of the names, where the user has chosen none and they would start new careers.
    pub(super) fn better_roster(&self, store: &Store, change: &Change) -> Result<Option<Error>> {
        const NAMES_TRIED: usize = 200;
        if self.roster.is_some() || !change.is_of_a_new_roster() {
            return Ok(None);
        }
        let names = change.newcomers().take(NAMES_TRIED).collect_vec();
        let rosters: Vec<Vec<String>> = names
            .iter()
            .map(|name| store.rosters_with(name))
            .try_collect()?;
        let counts = rosters.into_iter().flatten().counts();
        let best = counts
            .into_iter()
            .map(|(roster, shared)| (shared, roster))
            .max();
        Ok(best
            .filter(|(shared, _)| 2 * shared >= names.len())
            .map(|(_, roster)| {
                Error::failed(format!(
                    "these fighters start new careers, though the roster `{roster}` \
                 has many of their names"
                ))
                .hint(format!(
                    "to join its careers, import the file again with --replace {}",
                    flag("--roster", &roster)
                ))
            }))
    }
}

/// Warns of matches that another import has too, since they would count twice.
pub fn repeats(store: &Store, change: &Change) -> Result<Option<Error>> {
    let identity = |careers: &[Option<CareerId>], decision: &Decision| {
        let career = |seat: Seat| careers.get(seat.index()).copied().flatten();
        let outcome = decision.outcome;
        (
            decision.played_on,
            decision.sides.map(career),
            outcome.score,
            outcome.winner.map(career),
        )
    };
    let (careers, decisions) = (change.careers(), &change.seated.decisions);
    let own = decisions
        .iter()
        .map(|decision| identity(&careers, decision))
        .collect_vec();
    let dated: FxHashSet<_> = own.iter().filter(|(day, ..)| day.is_some()).collect();
    let mut found = Vec::new();
    for other in store.history(Some(KIND.name), Some(&change.roster))? {
        if change
            .earlier
            .as_ref()
            .is_some_and(|earlier| earlier.id == other.id)
        {
            continue;
        }
        let careers = store
            .seated_careers(other.id)?
            .into_iter()
            .map(Some)
            .collect_vec();
        let transcript = Transcript::read(store, other.id)?;
        let theirs = transcript
            .decisions
            .iter()
            .map(|decision| identity(&careers, decision))
            .collect_vec();
        // Without dates, only a whole file that is the same stands out.
        let shared = if theirs == own {
            own.len()
        } else {
            theirs.iter().filter(|one| dated.contains(one)).count()
        };
        found.extend(
            (shared > 0).then(|| format!("battle {other} has {} of them", thousands(shared))),
        );
    }
    Ok((!found.is_empty()).then(|| {
        Error::failed("some of these matches seem to be stored already, and so count twice")
            .details(found)
            .hint(
                "a file that has grown goes in the place of its battle, with --name and --replace",
            )
    }))
}
