//! Which duels count towards ratings.

use chrono::{DateTime, Utc};
use itertools::Itertools;

use crate::error::{Error, Result};
use crate::kinds::{Battle, Kind};
use crate::message::Setting;
use crate::sorting::Ordered;
use crate::store::Store;

/// The choice of battles and results that ratings are computed from.
#[derive(Default)]
pub struct RatingScope {
    /// If empty, every battle that is neither a fork nor part of a sweep.
    pub battles: Vec<Battle>,
    pub roster: Option<String>,
    pub kind: Option<&'static Kind>,
    pub since: Option<DateTime<Utc>>,
    pub origins: Origins,
}

/// The sorts of result that the user has asked for. With neither, only a roster's real ones count, if it has any.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Origins {
    /// Results that were entered or imported.
    pub entered: bool,
    pub simulated: bool,
}

impl Origins {
    pub fn only_simulated_if(simulated: bool) -> Self {
        Self {
            entered: false,
            simulated,
        }
    }

    pub fn are_left_open(self) -> bool {
        self == Self::default()
    }
}

impl RatingScope {
    pub fn of_roster(name: &str, origins: Origins) -> Self {
        Self {
            roster: Some(name.to_owned()),
            origins,
            ..Self::default()
        }
    }

    /// The battles in scope, the oldest first, each with the sorts of its results that count.
    pub(super) fn battles(&self, store: &Store) -> Result<Vec<(Battle, Origins)>> {
        let with_real_results = store.rosters_with_real_results()?;
        let with_origins = |battle: Battle| {
            let roster = battle.roster_name.as_ref();
            let is_real = roster.is_some_and(|name| with_real_results.contains(name));
            let origins = match self.origins.are_left_open() {
                true => Origins {
                    entered: true,
                    simulated: !is_real || !self.battles.is_empty(),
                },
                false => self.origins,
            };
            (battle, origins)
        };
        Ok(self.chosen(store)?.into_iter().map(with_origins).collect())
    }

    /// About how many duels have to be read.
    pub fn steps(&self, store: &Store) -> Result<u64> {
        let battles = self.battles(store)?.into_iter();
        let read = battles
            .filter(|(battle, origins)| origins.simulated || !battle.kind.is_only_simulated());
        Ok(read.map(|(battle, _)| battle.steps).sum())
    }

    fn chosen(&self, store: &Store) -> Result<Vec<Battle>> {
        if self.battles.is_empty() {
            let rows = store.history(self.kind.map(|kind| kind.name), self.roster.as_deref())?;
            let read = |row| Battle::read(store, row);
            return rows.into_iter().map(read).collect();
        }
        if let Some(battle) = self.battles.iter().find(|it| it.kind.duels.is_none()) {
            let cause = format!("battle {battle} is a {}, which has no duels", battle.kind);
            let hint = message!("give {} a battle of fighters", Setting::Battle);
            return Err(Error::usage(cause).hint(hint));
        }
        let suits = |battle: &&Battle| {
            self.kind.is_none_or(|kind| kind == battle.kind)
                && (self.roster.is_none() || self.roster == battle.roster_name)
        };
        let named = self.battles.iter().filter(suits).unique_by(|it| it.id);
        Ok(named.ordered_by_key(|battle| battle.id).cloned().collect())
    }
}
