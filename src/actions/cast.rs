//! Who fights, and under which rules. Where the user has not chosen, this does.

use itertools::Itertools;

use super::import::roster::store_sample;
use super::import::roster_file;
use super::{FrontEnd, find};
use crate::error::{Error, Reason, Result};
use crate::input::roster::SAMPLES;
use crate::message::{Action, Setting};
use crate::model::definition::{Override, Source};
use crate::model::words::{count, first_few, same_name};
use crate::model::{Fighter, FighterRef, Roster, RosterKind, Seed};
use crate::rules::{Cast, Rules, Selection};
use crate::sorting::Ordered;
use crate::store::Store;

/// A roster with its fighters.
#[derive(Clone)]
pub struct Pool {
    pub roster: Roster,
    pub fighters: Vec<Fighter>,
    /// False for a sample that the database does not hold yet. Its ids are provisional.
    is_stored: bool,
    /// Where the user has named no roster: later imports that do not fit, each with the reason.
    pub passed_over: Vec<(String, Error)>,
}

/// When a sample may stand in, in a database with imports of which none fits.
#[derive(Clone, Copy, PartialEq)]
pub enum SampleUse {
    /// For a battle that has to run with no flag at all.
    Always,
    /// If the user has named rules, and it fits those.
    UnderRules,
    /// For a check, which could pass on the wrong roster. Nor is an older import used when a newer one nearly fits.
    Never,
}

impl SampleUse {
    /// Picked names refer to the user's own roster, so a sample is then used only if rules were named.
    pub fn for_selection(selection: Option<&Selection>) -> Self {
        match selection {
            Some(Selection::Picked(_)) => Self::UnderRules,
            _ => Self::Always,
        }
    }

    pub fn for_check(is_a_check: bool) -> Self {
        if is_a_check {
            Self::Never
        } else {
            Self::UnderRules
        }
    }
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

    /// Runs `plan` on this pool, first storing it if it is a sample. `create` opens the database for that.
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
            passed_over: Vec::new(),
        })
    }
}

/// All that the user has said about who fights and how.
pub struct CastOptions<'a> {
    pub roster: Option<&'a str>,
    pub rules: Option<Source>,
    pub settings: &'a [Override],
    pub condition: Option<&'a str>,
    pub usual: RosterKind,
    pub sample_use: SampleUse,
    /// Whether a plain list of names needs no rules. In a tournament it does, or a forgotten flag would decide a club's evening.
    pub allows_luck: bool,
}

impl<'a> CastOptions<'a> {
    pub fn with(&self, settings: &'a [Override]) -> Self {
        Self {
            settings,
            rules: self.rules.clone(),
            ..*self
        }
    }

    /// The roster named; or else the latest import that fits, the usual kind first; or else a sample.
    ///
    /// If no roster fits, the nearest one is returned, so that [`Self::cast`] says why.
    pub fn pool(&self, store: &Store) -> Result<Pool> {
        if let Some(name) = self.roster {
            return Pool::called(store, name);
        }
        let load = |source| Rules::load(source, &[]);
        let rules = self.rules.clone().map(load).transpose()?;
        let mut imports = store.rosters()?;
        imports.retain(|roster| !roster.is_sample);
        // A roster made from imported results is a candidate only for a manual tournament, and comes last.
        let is_of_results = |roster: &Roster| roster.kind == RosterKind::Results;
        let candidates = imports
            .iter()
            .filter(|roster| !is_of_results(roster) || roster.kind == self.usual)
            .ordered_by_key(|roster| {
                (
                    is_of_results(roster),
                    rules.is_none() && roster.kind != self.usual,
                )
            })
            .collect_vec();

        let mut passed_over = Vec::new();
        for &roster in &candidates {
            match self.try_roster(store, roster, rules.as_ref())? {
                Err(misfit) => passed_over.push((roster.name.clone(), misfit)),
                Ok(pool) => {
                    let is_later = |other: &&&Roster| other.id.0 > roster.id.0;
                    if self.sample_use == SampleUse::Never {
                        let rules = rules
                            .clone()
                            .or_else(|| load(self.default_rules(roster).ok()?).ok());
                        let is_meant = |other: &&&Roster| {
                            rules
                                .as_ref()
                                .is_some_and(|rules| rules.nearly_fit(&other.attributes))
                        };
                        if let Some(&misspelt) = candidates.iter().filter(is_later).find(is_meant) {
                            return Pool::of(store, misspelt.clone());
                        }
                    }
                    let later = candidates
                        .iter()
                        .filter(is_later)
                        .filter(|_| rules.is_none());
                    let unruled = later.filter_map(|other| {
                        Some((other.name.clone(), self.default_rules(other).err()?))
                    });
                    let passed_over = passed_over.into_iter().chain(unruled);
                    return Ok(Pool {
                        passed_over: passed_over.unique_by(|(name, _)| name.clone()).collect(),
                        ..pool
                    });
                }
            }
        }
        if let Some(latest) = candidates.first().copied().or(imports.first())
            && self.sample_use == SampleUse::Never
        {
            return Pool::of(store, latest.clone());
        }
        let samples = SAMPLES
            .iter()
            .ordered_by_key(|(_, kind, _)| *kind != self.usual);
        let samples: Vec<Pool> = samples
            .map(|(name, ..)| Pool::called(store, name))
            .try_collect()?;
        let lacking = |roster: &Roster| {
            rules
                .as_ref()
                .map_or(0, |rules| rules.lacking_in(&roster.attributes))
        };
        let fits = |roster: &Roster| {
            rules
                .as_ref()
                .is_none_or(|rules| rules.fit(&roster.attributes).is_ok())
        };
        if let Some(sample) = samples.iter().find(|sample| fits(&sample.roster)) {
            return Ok(Pool {
                passed_over,
                ..sample.clone()
            });
        }
        // The roster that comes nearest gives the most useful message.
        let all = candidates
            .into_iter()
            .chain(samples.iter().map(|sample| &sample.roster));
        let nearest = all.min_by_key(|roster| lacking(roster));
        Pool::called(store, nearest.map_or(SAMPLES[0].0, |roster| &roster.name))
    }

    /// An import with its fighters, or why it is to be passed over.
    fn try_roster(
        &self,
        store: &Store,
        roster: &Roster,
        rules: Option<&Rules>,
    ) -> Result<Result<Pool>> {
        if let Some(Err(misfit)) = rules.map(|rules| rules.fit(&roster.attributes)) {
            return Ok(Err(misfit));
        }
        let pool = Pool::of(store, roster.clone())?;
        if rules.is_some() || self.sample_use != SampleUse::Always {
            return Ok(Ok(pool));
        }
        // A fault in --set or --where is not the roster's, but --where may leave out those who do not fit.
        let can_fight = |cast_options: &Self| cast_options.cast(pool.clone())?.check_size(2);
        let plain = Self {
            condition: None,
            ..self.with(&[])
        };
        let verdict = can_fight(&plain).or_else(|misfit| can_fight(self).map_err(|_| misfit));
        Ok(verdict.map(|()| pool))
    }

    /// Runs `plan` on the fighters that `choose` selects from the eligible ones. `choose` is called once.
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
            let cast = select(eligible, chosen.insert(selection), seed, &roster)?;
            plan(cast, &roster)
        })
    }

    fn default_rules(&self, roster: &Roster) -> Result<Source> {
        let name = &roster.name;
        let by_people = message!(
            "for a tournament that people play, give {}",
            Setting::Manual
        );
        let by_luck = message!(
            "to leave it to chance, give {}",
            Setting::Rules.with("luck")
        );
        let refusal = |why: &str| Error::usage(format!("the roster `{name}` {why}"));
        match (roster.kind.default_rules(), roster.kind) {
            (Some(rules), _) => Rules::built_in(rules),
            (None, RosterKind::Results) => {
                Err(refusal("has only the names from imported results").hint(by_people))
            }
            _ if roster.attributes.is_empty() && self.allows_luck => Rules::built_in("luck"),
            _ if roster.attributes.is_empty() => {
                Err(refusal("has only names, and so no rules of its own")
                    .hint(by_people)
                    .hint(by_luck))
            }
            _ => Err(
                refusal("holds custom fighters, who need rules of their own")
                    .hint(message!(
                        "start from `{} > my.toml`, then give {}",
                        Action::WriteRules(name.clone()),
                        Setting::Rules.with("my.toml")
                    ))
                    .hint(message!("{} instead", by_people)),
            ),
        }
    }

    /// Everyone in the pool who may fight.
    pub fn cast(&self, pool: Pool) -> Result<Cast> {
        let (roster, fighters) = (pool.roster, pool.fighters);
        let source = self
            .rules
            .clone()
            .map_or_else(|| self.default_rules(&roster), Ok)?;
        let rules = Rules::load(source, self.settings)?;
        rules.fit(&roster.attributes).map_err(|error| {
            error.hint(message!(
                "the roster is `{}`; {} chooses another",
                roster.name,
                Setting::Roster
            ))
        })?;
        Cast::inspected(rules, &roster.attributes, fighters, self.condition)
    }
}

/// The selected fighters. The error for an unknown one names the roster.
pub fn select(eligible: Cast, selection: &Selection, seed: Seed, roster: &Roster) -> Result<Cast> {
    eligible.select(selection, seed).map_err(|mut error| {
        if error.reason == Reason::Missing {
            error.cause += &format!(" in the roster `{}`", roster.name);
            error = error.hint(message!("{} chooses another", Setting::Roster));
        }
        error
    })
}

/// An id from an earlier version of a roster stands for the same fighter today.
pub fn up_to_date(store: &Store, mut selection: Option<Selection>) -> Result<Option<Selection>> {
    if let Some(Selection::Picked(picks)) = &mut selection {
        for pick in picks {
            if let FighterRef::Id(id) = pick {
                *id = store.latest_in_career(*id)?;
            }
        }
    }
    Ok(selection)
}

/// The roster that is to fight. The user is told of imports that were passed over, and of a file that is newer.
pub fn choose_pool(
    store: &Store,
    cast_options: &CastOptions,
    front: &dyn FrontEnd,
) -> Result<Pool> {
    const MOST_TOLD: usize = 3;
    store.in_snapshot(|| {
        let pool = cast_options.pool(store)?;
        let roster = &pool.roster;
        for (name, misfit) in pool.passed_over.iter().take(MOST_TOLD) {
            let which = format!("the roster `{name}` for `{}`", roster.name);
            // A user who names rules may well mean another roster, and needs no hint.
            match cast_options.rules {
                Some(_) => front.note(message!("Passed over {which}: {}.", misfit.cause)),
                None => front.warn(&misfit.clone().at(format!("passed over {which}"))),
            }
        }
        if !roster.is_sample
            && roster.kind != RosterKind::Results
            && let Some(file) = store.file_of_roster(roster.id)?
            && roster_file::has_changed(store, roster, &file)?
        {
            let here = std::env::current_dir().unwrap_or_default();
            let path = file.path.strip_prefix(here).unwrap_or(&file.path).display();
            let import = Action::UpdateRoster {
                roster: roster.name.clone(),
                file: path.to_string(),
            };
            let cause = format!(
                "{path} has changed since the roster `{}` was imported",
                roster.name
            );
            front.warn(&Error::failed(cause).hint(message!("`{}` brings it up to date", import)));
        }
        Ok(pool)
    })
}

pub fn usual_challengers(cast: &Cast) -> usize {
    /// The size of a ring when nobody has asked for one.
    const USUAL: usize = 12;
    USUAL.min(cast.size())
}

pub fn warn_about(cast: &Cast, selection: &Selection, front: &dyn FrontEnd) {
    cast.warnings.iter().for_each(|warning| front.warn(warning));
    let out = &cast.sitting_out;
    // Picking a fighter who must sit out is an error of its own.
    if !out.is_empty() && !matches!(selection, Selection::Picked(_)) {
        let names = first_few(out.iter().map(|fighter| &fighter.name), 3);
        let needs = cast.rules.needs().join(", ");
        front.warn(&Error::failed(format!(
            "{} must sit out ({names}): the rules need {needs}",
            count(out.len(), "fighter")
        )));
    }
}
