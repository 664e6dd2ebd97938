//! Who fights, and under which rules. Where the user has not chosen, this does.

use itertools::Itertools;

use super::find;
use crate::command::command;
use crate::error::{Error, Result};
use crate::import::store_sample;

use crate::model::definition::{Override, Source};
use crate::model::words::same_name;
use crate::model::{Fighter, Roster, RosterKind, Seed};
use crate::roster::SAMPLES;
use crate::rules::{Cast, Rules, Selection};
use crate::store::Store;

/// A roster with its fighters.
#[derive(Clone)]
pub struct Pool {
    pub roster: Roster,
    pub fighters: Vec<Fighter>,
    /// False for a sample that the database does not hold yet. Its ids are provisional.
    is_stored: bool,
}

impl Pool {
    /// A stored roster, or else the sample, with this name.
    pub fn called(store: &Store, name: &str) -> Result<Self> {
        let samples = SAMPLES.map(|(sample, ..)| sample);
        match (
            store.roster_called(name)?,
            samples.iter().find(|sample| same_name(sample, name)),
        ) {
            (Some(roster), _) => Self::of(store, roster),
            (None, Some(sample)) => Ok(Self {
                is_stored: false,
                ..Self::store(&Store::in_memory()?, sample)?
            }),
            (None, None) => Err(find::no_roster(store, name, &samples)),
        }
    }

    /// The user's latest import that suits the rules, or without rules the usual kind; failing that, a sample.
    ///
    /// The names that results have brought are taken only where they are `usual`, and after all others.
    pub fn by_default(store: &Store, rules: Option<&Rules>, usual: RosterKind) -> Result<Self> {
        let imported = store
            .rosters()?
            .into_iter()
            .filter(|roster| {
                !roster.is_sample && (roster.kind != RosterKind::Results || roster.kind == usual)
            })
            .sorted_by_key(|roster| roster.kind == RosterKind::Results)
            .collect_vec();
        let suits = |roster: &Roster| {
            rules.map_or(roster.kind == usual, |rules| {
                rules.fit(&roster.attributes).is_ok()
            })
        };
        if let Some(roster) = imported
            .iter()
            .find(|roster| suits(roster))
            .or(imported.first().filter(|_| rules.is_none()))
        {
            return Self::of(store, roster.clone());
        }
        let samples = SAMPLES.iter().sorted_by_key(|(_, kind, _)| *kind != usual);
        let samples: Vec<Self> = samples
            .map(|(name, ..)| Self::called(store, name))
            .try_collect()?;
        if let Some(sample) = samples.iter().find(|sample| suits(&sample.roster)) {
            return Ok(sample.clone());
        }
        // Nothing suits. The roster that comes nearest gives the most useful message when the rules are applied.
        let candidates = imported
            .iter()
            .chain(samples.iter().map(|sample| &sample.roster));
        let nearest =
            candidates.min_by_key(|roster| rules.map(|rules| rules.lacking_in(&roster.attributes)));
        Self::called(store, nearest.map_or(SAMPLES[0].0, |roster| &roster.name))
    }

    /// What `plan` makes of this pool once it is in the database, which `create` opens.
    ///
    /// A sample is stored only after `plan` has passed on it. That gives its fighters their real ids, so it is planned again.
    pub fn once_stored<T>(
        self,
        create: impl FnOnce() -> Result<Store>,
        mut plan: impl FnMut(Self) -> Result<T>,
    ) -> Result<T> {
        if self.is_stored {
            return plan(self);
        }
        let sample = self.roster.name.clone();
        plan(self)?;
        plan(Self::store(&create()?, &sample)?)
    }

    /// Stores a sample, which gives its fighters their real ids.
    pub fn store(store: &Store, sample: &str) -> Result<Self> {
        Self::of(store, store_sample(store, sample)?)
    }

    fn of(store: &Store, roster: Roster) -> Result<Self> {
        Ok(Self {
            fighters: store.fighters(roster.id)?,
            roster,
            is_stored: true,
        })
    }
}

/// All that the user has said about who fights and how.
pub struct Casting<'a> {
    pub roster: Option<&'a str>,
    pub rules: Option<Source>,
    pub settings: &'a [Override],
    pub condition: Option<&'a str>,
    pub usual: RosterKind,
}

impl<'a> Casting<'a> {
    pub fn with(&self, settings: &'a [Override]) -> Self {
        Self {
            settings,
            rules: self.rules.clone(),
            ..*self
        }
    }

    pub fn pool(&self, store: &Store) -> Result<Pool> {
        match self.roster {
            Some(name) => Pool::called(store, name),
            None => {
                let rules = self
                    .rules
                    .clone()
                    .map(|source| Rules::load(source, &[]))
                    .transpose()?;
                Pool::by_default(store, rules.as_ref(), self.usual)
            }
        }
    }

    /// What `plan` makes of those of the pool whom `choose`, which is asked once, selects from all who may fight.
    pub fn plan<T>(
        &self,
        pool: Pool,
        seed: Seed,
        create: impl FnOnce() -> Result<Store>,
        choose: impl Fn(&Cast) -> Result<Selection>,
        plan: impl Fn(Cast, &Roster) -> Result<T>,
    ) -> Result<T> {
        let mut chosen = None;
        pool.once_stored(create, |pool| {
            let roster = pool.roster.clone();
            let eligible = self.cast(pool)?;
            let selection = chosen.take().map_or_else(|| choose(&eligible), Ok)?;
            plan(eligible.select(chosen.insert(selection), seed)?, &roster)
        })
    }

    /// Everyone in the pool who may fight.
    pub fn cast(
        &self,
        Pool {
            roster, fighters, ..
        }: Pool,
    ) -> Result<Cast> {
        let source = match (&self.rules, roster.kind.default_rules()) {
            (Some(source), _) => source.clone(),
            (None, Some(name)) => Rules::built_in(name)?,
            (None, None) if roster.kind == RosterKind::Results => {
                let cause = format!(
                    "the roster `{}` has only the names from imported results",
                    roster.name
                );
                return Err(
                    Error::usage(cause).hint("for a tournament that people play, give --manual")
                );
            }
            (None, None) => {
                return Err(Error::usage(format!(
                    "the roster `{}` holds custom fighters, who need rules of their own",
                    roster.name
                ))
                .hint(format!(
                    "start from `{} > my.toml`, then give --rules my.toml",
                    command("show rules plain").without_database()
                ))
                .hint("for a tournament that people play, give --manual instead"));
            }
        };
        let rules = Rules::load(source, self.settings)?;
        rules.fit(&roster.attributes).map_err(|error| {
            error.hint(format!(
                "the roster is `{}`; --roster chooses another",
                roster.name
            ))
        })?;
        Cast::inspected(rules, &roster.attributes, fighters, self.condition)
    }
}
