//! Scheduled events, which change species, cull them or add agents at a set tick.

use itertools::Itertools;

use super::file::{EventFile, ScenarioFile, SpeciesFile};
use super::keys::{KeyChecker, MAX_AGENTS, SpeciesNames};
use super::species::check_species;
use super::{MAX_TICKS, Point, Scenario, Species};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::SpeciesId;
use crate::model::definition::{Override, Source};
use crate::model::words::fold;
use crate::sorting::Ordered;

const MAX_EVENTS: usize = 1000;
/// A cull's share is kept in millionths, so that 0.29 of 100 is exactly 29.
const PARTS: u64 = 1_000_000;

/// A checked event. It applies before its tick: first the changes, then the culls, then the arrivals.
#[derive(Clone, Debug)]
pub struct Event {
    pub tick: u64,
    /// The event's name, or else a summary of what it does.
    pub label: String,
    /// Each species as it is from then on.
    pub changes: Vec<(SpeciesId, Species)>,
    culls: Vec<(SpeciesId, u64)>,
    pub adds: Vec<(SpeciesId, usize)>,
}

/// Changes that the user asks for when forking a battle. A landscape takes them as one more event.
#[derive(Clone, Debug, Default)]
pub struct Intervention {
    pub set: Vec<Override>,
    pub cull: Vec<(String, f64)>,
    pub add: Vec<(String, i64)>,
}

impl Intervention {
    pub fn is_empty(&self) -> bool {
        self.set.is_empty() && self.cull.is_empty() && self.add.is_empty()
    }

    /// The scenario with this as one more event, the last of its tick.
    pub fn upon(&self, source: Source, tick: u64) -> Result<Scenario> {
        let mut file: ScenarioFile = source.parse()?;
        let named = self.cull.iter().map(|(name, _)| (Setting::Cull, name));
        let named = named.chain(self.add.iter().map(|(name, _)| (Setting::Add, name)));
        let mut repeated = named.duplicates_by(|(option, name)| (*option, fold(name)));
        if let Some((option, name)) = repeated.next() {
            return Err(
                Error::usage(message!("{} names {name} twice", option)).hint("give it once")
            );
        }
        let set = self.set.iter().map(|one| (one.key.clone(), one.toml()));
        file.event.push(EventFile {
            tick: tick as i64,
            name: None,
            set: (!self.set.is_empty()).then(|| set.collect()),
            cull: (!self.cull.is_empty()).then(|| self.cull.iter().cloned().collect()),
            add: (!self.add.is_empty()).then(|| self.add.iter().cloned().collect()),
            is_intervention: true,
        });
        Scenario::of(file, source, &[])
    }
}

impl Event {
    /// Each culled species, with a function from its population to the number removed.
    pub fn culls(&self) -> impl Iterator<Item = (SpeciesId, impl Fn(usize) -> usize)> {
        self.culls.iter().map(|&(species, share)| {
            (species, move |alive| {
                (alive as u64 * share / PARTS) as usize
            })
        })
    }
}

/// Checks the events in order of tick. The species of `file` must already have their defaults.
pub(super) fn check(
    world: &KeyChecker,
    file: &ScenarioFile,
    names: &SpeciesNames,
    size: Point,
) -> Result<Vec<Event>> {
    world.at_most("event", file.event.len(), MAX_EVENTS)?;
    let mut species = file.species.clone();
    let events = file.event.iter().enumerate();
    let in_order = events.ordered_by_key(|(_, event)| event.tick);
    let check = |(index, event): (usize, &EventFile)| {
        let keys = KeyChecker {
            is_intervention: event.is_intervention,
            ..world.within("event", index, event.name.as_deref().unwrap_or("event"))?
        };
        check_event(&keys, event, &mut species, names, size)
    };
    in_order.map(check).collect()
}

fn check_event(
    keys: &KeyChecker,
    file: &EventFile,
    all: &mut [SpeciesFile],
    names: &SpeciesNames,
    size: Point,
) -> Result<Event> {
    let find = |key, name: &str| keys.one_species(key, name, names);
    let (mut changes, mut culls, mut adds, mut summary) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let settings = settings_of(file);
    for setting in &settings {
        let (owner, field) = setting.key.rsplit_once('.').unwrap_or_default();
        let id = match owner {
            "" => Err(keys.blame("set", unchangeable(&setting.key))),
            _ if owner.contains(".traits") || field == "tick" => {
                Err(keys.blame("set", unchangeable(&setting.key)))
            }
            _ => find("set", owner),
        }?;
        let own = &mut all[id.index()];
        *own = set(own, field, setting).map_err(|error| keys.blame("set", error))?;
        let own_keys =
            KeyChecker::top(keys.source, &settings).within("species", id.index(), &own.name)?;
        let changed = check_species(&own_keys, own, id.index(), names, size);
        changes.push((id, changed.map_err(|error| keys.blame("set", error))?));
        summary.push(setting.to_string());
    }
    for (name, &share) in file.cull.iter().flatten() {
        let parts = keys.within_range("cull", share, 0.0..=1.0)? * PARTS as f64;
        culls.push((find("cull", name)?, parts.round() as u64));
        summary.push(format!("cull of {name}"));
    }
    for (name, &count) in file.add.iter().flatten() {
        let species = find("add", name)?;
        adds.push((species, keys.whole("add", count, 0..=MAX_AGENTS)?));
        summary.push(format!("{name} +{count}"));
    }
    if summary.is_empty() {
        let hint = "add a line `set`, `cull` or `add`";
        return Err(keys.refuse("tick", "nothing happens then", hint));
    }
    Ok(Event {
        tick: keys.whole("tick", file.tick, 1..=MAX_TICKS as i64)? as u64,
        label: file.name.clone().unwrap_or_else(|| summary.join(", ")),
        changes,
        culls,
        adds,
    })
}

/// `oak.growth = 0.2` may be written with quotes around its key, or without.
fn settings_of(file: &EventFile) -> Vec<Override> {
    let setting = |key: String, value: &toml::Value| Override {
        key,
        value: value.to_string(),
    };
    let mut settings = Vec::new();
    for (key, value) in file.set.iter().flatten() {
        match value.as_table() {
            Some(inner) => {
                for (field, value) in inner {
                    settings.push(setting(format!("{key}.{field}"), value));
                }
            }
            None => settings.push(setting(key.clone(), value)),
        }
    }
    settings
}

fn set(species: &SpeciesFile, field: &str, setting: &Override) -> Result<SpeciesFile> {
    let key = &setting.key;
    if setting.value.parse::<f64>().is_err() || ["count", "energy"].contains(&field) {
        return Err(unchangeable(key));
    }
    let traits = species.traits.as_ref();
    if traits.is_some_and(|traits| traits.contains_key(field)) {
        let cause = format!("`{key}` is a trait, of which each agent has its own");
        return Err(Error::failed(cause).hint("change its surroundings instead"));
    }
    setting.apply(species, field)
}

fn unchangeable(key: &str) -> Error {
    Error::failed(format!("`{key}` may not change during a run"))
        .hint("an event can set a species' numbers, as in \"oak.growth\" = 0.2, except its count and energy")
}
