//! Signs that an import is not what the user meant.

use itertools::Itertools;

use super::{ResultsChange, ResultsImport};
use crate::error::{Error, Result};
use crate::kinds::results::{KIND, Transcript};
use crate::kinds::tournament::engine::log::Decision;
use crate::message::Setting;
use crate::model::words::count;
use crate::model::{BattleRow, CareerId, Seat};
use crate::store::Store;

impl ResultsImport<'_> {
    /// A roster that has most of the names, where the user has chosen none and they would start new careers.
    pub(super) fn better_roster(
        &self,
        store: &Store,
        change: &ResultsChange,
    ) -> Result<Option<Error>> {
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
                .hint(message!(
                    "to join its careers, import the file again with {} {}",
                    Setting::Replace,
                    Setting::Roster.with(&roster)
                ))
            }))
    }
    /// Without dates, matches that are stored already show only where the file starts or ends with a whole earlier import.
    pub(super) fn sign_of_a_copy(
        &self,
        store: &Store,
        change: &ResultsChange,
    ) -> Result<Option<Error>> {
        /// So many results in a row are hardly alike by chance.
        const TELLING: usize = 3;
        let own = &change.seated.decisions;
        if own.iter().all(|one| one.played_on.is_some()) {
            return Ok(None);
        }
        let own = by_career(own, &change.careers());
        let is_another = |other: &BattleRow| {
            change
                .earlier
                .as_ref()
                .is_none_or(|earlier| earlier.id != other.id)
        };
        for other in store
            .history(Some(KIND.name), Some(&change.roster))?
            .into_iter()
            .filter(is_another)
        {
            let careers = store
                .seated_careers(other.id)?
                .into_iter()
                .map(Some)
                .collect_vec();
            let theirs = by_career(&Transcript::read(store, other.id)?.decisions, &careers);
            if theirs.len() >= own.len().min(TELLING)
                && (own.starts_with(&theirs) || own.ends_with(&theirs))
            {
                let name = Setting::Name.with(other.name.as_deref().unwrap_or_default());
                let matches = count(theirs.len(), "match");
                let cause =
                    format!("it has the {matches} of battle {other}, and so they count twice");
                let sign = Error::failed(cause).hint(message!(
                    "if it is that file, grown, give {} {}",
                    name,
                    Setting::Replace
                ));
                return Ok(Some(sign));
            }
        }
        Ok(None)
    }
}

/// Results in a form that does not depend on who has which seat.
fn by_career(decisions: &[Decision], careers: &[Option<CareerId>]) -> Vec<impl PartialEq + use<>> {
    let career = |seat: Seat| careers.get(seat.index()).copied().flatten();
    let result = |one: &Decision| {
        (
            one.played_on,
            one.sides.map(career),
            one.outcome.score,
            one.outcome.winner.map(career),
        )
    };
    decisions.iter().map(result).collect()
}
