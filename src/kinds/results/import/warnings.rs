//! Signs that an import is not what the user meant.

use itertools::Itertools;

use super::{ResultsChange, ResultsImport};
use crate::error::{Error, Result};
use crate::kinds::results::{ImportedMatches, KIND};
use crate::kinds::tournament::engine::log::Decision;
use crate::message::Setting;
use crate::model::words::count;
use crate::model::{CareerId, Seat};
use crate::store::Store;

impl ResultsImport<'_> {
    /// Warns if the fighters would start new careers in a default roster, while another roster has most of their names.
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
        let mut rosters = Vec::new();
        for name in &names {
            rosters.extend(store.rosters_with(name)?);
        }
        let counts = rosters.into_iter().counts().into_iter();
        let best = counts.map(|(roster, shared)| (shared, roster)).max();
        let Some((_, roster)) = best.filter(|(shared, _)| 2 * shared >= names.len()) else {
            return Ok(None);
        };
        let cause = format!(
            "these fighters start new careers, though the roster `{roster}` has many of their names"
        );
        let hint = message!(
            "to join its careers, import the file again with {} {}",
            Setting::Replace,
            Setting::Roster.with(&roster)
        );
        Ok(Some(Error::failed(cause).hint(hint)))
    }

    /// Detects undated matches that are stored already: the file starts or ends with a whole earlier import.
    pub(super) fn sign_of_a_copy(
        &self,
        store: &Store,
        change: &ResultsChange,
    ) -> Result<Option<Error>> {
        /// This many results in a row are unlikely to be equal by chance.
        const LEAST_ALIKE: usize = 3;
        let own = &change.seated.decisions;
        if own.iter().all(|one| one.played_on.is_some()) {
            return Ok(None);
        }
        let own = by_career(own, &change.careers());
        let replaced = change.earlier.as_ref().map(|earlier| earlier.id);
        let imports = store.history(Some(KIND.name), Some(&change.roster))?;
        for other in imports.iter().filter(|other| Some(other.id) != replaced) {
            let careers = store.seated_careers(other.id)?;
            let careers = careers.into_iter().map(Some).collect_vec();
            let theirs = by_career(&ImportedMatches::read(store, other.id)?.decisions, &careers);
            if theirs.len() >= own.len().min(LEAST_ALIKE)
                && (own.starts_with(&theirs) || own.ends_with(&theirs))
            {
                let name = Setting::Name.with(other.name.as_deref().unwrap_or_default());
                let matches = count(theirs.len(), "match");
                let cause =
                    format!("it has the {matches} of battle {other}, and so they count twice");
                let hint = message!(
                    "if this is the same file with more matches added, give {} {}",
                    name,
                    Setting::Replace
                );
                return Ok(Some(Error::failed(cause).hint(hint)));
            }
        }
        Ok(None)
    }
}

/// Results in a form that does not depend on who has which seat.
fn by_career(decisions: &[Decision], careers: &[Option<CareerId>]) -> Vec<impl PartialEq + use<>> {
    let career = |seat: Seat| careers.get(seat.index()).copied().flatten();
    let result = |one: &Decision| {
        let (sides, winner) = (one.sides.map(career), one.winner.map(career));
        (one.played_on, sides, one.outcome().telling_score(), winner)
    };
    decisions.iter().map(result).collect()
}
