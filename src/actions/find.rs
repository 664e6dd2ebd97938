//! Finds what a user has named, or says how to.

use std::convert::Infallible;
use std::fmt::{self, Display};
use std::str::FromStr;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::kinds::{self, Battle, Kind};
use crate::message::{Action, Message, Setting};
use crate::model::definition::Override;
use crate::model::{BattleId, BattleRow, CareerId, ExperimentId, Roster};
use crate::store::{Career, Store};

/// A battle as a user names one.
#[derive(Clone, Debug)]
pub enum BattleRef {
    Id(BattleId),
    Name(String),
}

impl FromStr for BattleRef {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        let id = text
            .parse()
            .ok()
            .filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()));
        Ok(id.map_or_else(|| Self::Name(text.to_owned()), |id| Self::Id(BattleId(id))))
    }
}

impl Display for BattleRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => id.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

fn see(list: &'static str) -> Message {
    message!("`{}` shows those that there are", Action::List(list))
}

pub fn battle(store: &Store, wanted: &BattleRef) -> Result<Battle> {
    let name = match wanted {
        BattleRef::Id(id) => return by_id(store, *id),
        BattleRef::Name(name) => name,
    };
    let Some(id) = store.battle_called(name)? else {
        let names = store.battle_names()?.into_iter().map(|(_, name)| name);
        let error = Error::missing(format!("there is no battle `{name}`"));
        return Err(error.suggest(name, names).hint(see("battles")));
    };
    by_id(store, id)
}

pub fn by_id(store: &Store, id: BattleId) -> Result<Battle> {
    let missing = || Error::missing(format!("there is no battle {id}")).hint(see("battles"));
    Battle::read(store, store.battle(id)?.ok_or_else(missing)?)
}

/// The latest battle, of this kind if one is given, that is no part of a sweep.
pub fn latest(store: &Store, kind: Option<&Kind>) -> Result<Battle> {
    let none = || match kind {
        Some(kind) if kind.is_imported() => Error::failed("no results are imported yet")
            .hint(message!("use `{}`", Action::ImportResults(None))),
        Some(kind) => Error::failed(format!("there is no {kind} battle yet"))
            .hint(message!("run one with `{}`", Action::StartKind(kind.name))),
        None => Error::failed("there is no battle yet")
            .hint(message!("run one with `{}`", Action::Start)),
    };
    let latest = store.latest_battle(kind.map(|kind| kind.name))?;
    Battle::read(store, latest.ok_or_else(none)?)
}

/// Of the kinds whose reports have this section, the one with the latest battle.
pub fn kind_with_section(store: &Store, section: &str) -> Result<Option<&'static Kind>> {
    let is_it = |key: &&str| key.eq_ignore_ascii_case(section);
    latest_kind(store, &|kind| kind.sections.iter().any(is_it))
}

/// Of the kinds that suit, the one with the latest battle, or the only one.
pub fn latest_kind(store: &Store, suits: &dyn Fn(&Kind) -> bool) -> Result<Option<&'static Kind>> {
    let mut candidates = Vec::new();
    for kind in kinds::ALL.into_iter().filter(|kind| suits(kind)) {
        let latest = store.latest_battle(Some(kind.name))?;
        candidates.push((latest.map(|battle| battle.id), kind));
    }
    let latest = candidates.into_iter().max_set_by_key(|(id, _)| *id);
    Ok(latest.into_iter().exactly_one().ok().map(|(_, kind)| kind))
}

/// Those that are no part of a sweep, of this kind if one is given.
pub fn unfinished(store: &Store, kind: Option<&Kind>) -> Result<Vec<Battle>> {
    let rows = store.unfinished_battles()?.into_iter();
    rows.filter(|row| kind.is_none_or(|kind| kinds::called(&row.setup.kind) == Some(kind)))
        .map(|row| Battle::read(store, row))
        .collect()
}

/// The battles of an event, the oldest first. There is at least one.
pub fn event(store: &Store, name: &str) -> Result<Vec<Battle>> {
    let Some(event) = store.event_called(name)? else {
        let error =
            Error::missing(format!("there is no event `{name}`")).suggest(name, store.events()?);
        return Err(error.hint(message!(
            "a battle joins one if it is started with {}",
            Setting::Event.with(name)
        )));
    };
    let rows = store.battles_of_event(&event)?.into_iter();
    rows.map(|row| Battle::read(store, row)).collect()
}

/// The battles of an experiment in order, each with its varied values. There is at least one.
pub fn experiment(store: &Store, id: ExperimentId) -> Result<Vec<(Battle, Vec<Override>)>> {
    let rows = store.experiment(id)?;
    if rows.is_empty() {
        return Err(Error::missing(format!("there is no experiment {id}")).hint(see("experiments")));
    }
    let with_values = |row: BattleRow| {
        let varied = store.varied(row.id)?;
        Ok((Battle::read(store, row)?, varied))
    };
    rows.into_iter().map(with_values).collect()
}

/// A career goes by the id of its first fighter.
pub fn career(store: &Store, id: CareerId) -> Result<Career> {
    match store.has_career(id)? {
        true => store.career_with_id(id),
        false => Err(Error::missing(format!("there is no career {id}"))),
    }
}

pub fn roster(store: &Store, name: &str) -> Result<Roster> {
    store
        .roster_called(name)?
        .ok_or_else(|| no_roster(store, name, &[]))
}

/// Suggests the nearest of the stored names and the `others`.
pub fn no_roster(store: &Store, name: &str, others: &[&str]) -> Error {
    let stored = store.rosters().unwrap_or_default();
    let names = stored.iter().map(|roster| roster.name.as_str());
    Error::missing(format!("there is no roster `{name}`"))
        .suggest(name, names.chain(others.iter().copied()))
        .hint(message!("`{}` adds one", Action::ImportRoster))
}

/// An experiment's figures rest on all of its battles, so none of them is changed alone.
/// `instead` is the action that takes the whole.
pub fn check_stands_alone(battle: &Battle, instead: fn(i64) -> Action) -> Result<()> {
    match battle.experiment {
        Some(id) => Err(
            Error::failed(format!("battle {battle} is part of experiment {id}"))
                .hint(message!("use `{}`", instead(id.0))),
        ),
        None => Ok(()),
    }
}
