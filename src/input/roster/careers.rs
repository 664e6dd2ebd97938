//! Follows fighters from one version of a roster to the next.

use std::borrow::Cow;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::input::table::titles::{NAME, is_called};
use crate::message::Setting;
use crate::model::words::trimmed;
use crate::model::{Attribute, CareerId, Fighter, Packed, Roster, RosterDraft, Value};

/// How a draft relates to the current version of its roster.
#[derive(Debug, PartialEq)]
pub struct Succession {
    /// For each entrant, the career that it carries on.
    pub careers: Vec<Option<CareerId>>,
    pub added: usize,
    /// Their names.
    pub removed: Vec<String>,
    pub changed: usize,
    /// The same fighters in the same order.
    pub is_identical: bool,
}

/// One side of the comparison.
struct Version<'a> {
    attributes: &'a [Attribute],
    fighters: Vec<(&'a str, &'a Packed)>,
}

pub fn succession(
    current: Option<&(Roster, Vec<Fighter>)>,
    draft: &RosterDraft,
    key: &[String],
) -> Result<Succession> {
    let new = Version {
        attributes: &draft.attributes,
        fighters: draft
            .entrants
            .iter()
            .map(|entrant| (&*entrant.name, &entrant.values))
            .collect(),
    };
    let new_keys = (!key.is_empty())
        .then(|| new.unique_keys(key))
        .transpose()?;
    let size = new.fighters.len();
    let Some((roster, fighters)) = current else {
        return Ok(Succession {
            careers: vec![None; size],
            added: size,
            removed: Vec::new(),
            changed: 0,
            is_identical: false,
        });
    };
    let old = Version {
        attributes: &roster.attributes,
        fighters: fighters
            .iter()
            .map(|fighter| (trimmed(&fighter.name), &fighter.values))
            .collect(),
    };
    let shared = new
        .names()
        .filter(|name| old.names().contains(name))
        .collect_vec();
    let (old_values, new_values) = if old.attributes == new.attributes {
        (old.packed(), new.packed())
    } else {
        (old.project(&shared)?, new.project(&shared)?)
    };

    let mut predecessors = match new_keys {
        Some(new_keys) => pair_up(
            old.keys(key)
                .map_err(|error| error.at("the stored version"))?,
            new_keys,
        ),
        None => {
            let shared_names = old.shared_names().chain(new.shared_names()).collect();
            pair_up(
                old.identities(&old_values, &shared_names),
                new.identities(&new_values, &shared_names),
            )
        }
    };
    follow_exported_ids(&mut predecessors, fighters, &draft.exported_careers);
    let same_attributes =
        shared.len() == old.attributes.len() && shared.len() == new.attributes.len();
    let pairs = predecessors
        .iter()
        .enumerate()
        .filter_map(|(at, before)| Some((at, (*before)?)))
        .collect_vec();
    let is_same = |at: usize, before: usize| {
        same_attributes
            && new.fighters[at].0 == old.fighters[before].0
            && new_values[at] == old_values[before]
    };
    Ok(Succession {
        careers: predecessors
            .iter()
            .map(|before| before.map(|before| fighters[before].career))
            .collect(),
        added: size - pairs.len(),
        removed: unpaired(&predecessors, fighters.len())
            .map(|at| fighters[at].name.clone())
            .collect(),
        changed: pairs
            .iter()
            .filter(|(at, before)| !is_same(*at, *before))
            .count(),
        is_identical: roster.kind == draft.kind
            && size == fighters.len()
            && (0..size).all(|at| is_same(at, at)),
    })
}

/// Only as a last resort, since the ids may come from another database.
fn follow_exported_ids(
    predecessors: &mut [Option<usize>],
    fighters: &[Fighter],
    exported: &[Option<CareerId>],
) {
    let mut left: FxHashMap<CareerId, usize> = unpaired(predecessors, fighters.len())
        .map(|at| (fighters[at].career, at))
        .collect();
    for (before, career) in predecessors.iter_mut().zip(exported) {
        *before = before.or_else(|| left.remove(career.as_ref()?));
    }
}

/// The positions, among `size` old fighters, that nobody follows.
fn unpaired(predecessors: &[Option<usize>], size: usize) -> impl Iterator<Item = usize> + use<> {
    let mut is_paired = vec![false; size];
    for &before in predecessors.iter().flatten() {
        is_paired[before] = true;
    }
    is_paired.into_iter().positions(|is_paired| !is_paired)
}

/// For each new key, the position of an equal old one. Equal keys are paired in order.
fn pair_up<K: Eq + std::hash::Hash>(
    old: impl IntoIterator<Item = K>,
    new: impl IntoIterator<Item = K>,
) -> Vec<Option<usize>> {
    let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
    old.into_iter()
        .enumerate()
        .for_each(|(at, key)| waiting.entry(key).or_default().push_back(at));
    new.into_iter()
        .map(|key| waiting.get_mut(&key)?.pop_front())
        .collect()
}

impl<'a> Version<'a> {
    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.attributes
            .iter()
            .map(|attribute| attribute.name.as_str())
    }

    /// The names that several of its fighters bear.
    fn shared_names(&self) -> impl Iterator<Item = &'a str> {
        self.fighters.iter().map(|(name, _)| *name).duplicates()
    }

    /// Without a key, a fighter is known by its name, and namesakes by their values too.
    fn identities<'v>(
        &self,
        values: &'v [Cow<str>],
        shared_names: &FxHashSet<&str>,
    ) -> impl Iterator<Item = (&'a str, Option<&'v str>)> {
        let fighters = self.fighters.iter().zip(values);
        fighters
            .map(|(&(name, _), values)| (name, shared_names.contains(name).then_some(&**values)))
    }

    fn packed(&self) -> Vec<Cow<'a, str>> {
        self.fighters
            .iter()
            .map(|(_, values)| values.0.as_str().into())
            .collect()
    }

    /// Each fighter's values of these attributes, or its name, as one text.
    fn project(&self, names: &[&str]) -> Result<Vec<Cow<'a, str>>> {
        let positions = names
            .iter()
            .map(|name| self.names().position(|own| own == *name))
            .collect_vec();
        let project = |(name, values): &(&str, &Packed)| {
            let values = values.unpack()?;
            let text = |position: &Option<usize>| {
                position.map_or_else(
                    || (*name).to_owned(),
                    |at| values.get(at).unwrap_or(&Value::Null).to_string(),
                )
            };
            Ok(positions.iter().map(text).join("\u{1f}").into())
        };
        self.fighters.iter().map(project).collect()
    }

    fn keys(&self, key: &[String]) -> Result<Vec<Cow<'a, str>>> {
        let known = || self.names().chain([NAME]);
        let find = |wanted: &String| {
            let found = known().find(|name| is_called(name, wanted));
            found.ok_or_else(|| {
                Error::usage(message!("{}: there is no column `{wanted}`", Setting::Key))
                    .suggest(wanted, known())
            })
        };
        self.project(&key.iter().map(find).collect::<Result<Vec<_>>>()?)
    }

    fn unique_keys(&self, key: &[String]) -> Result<Vec<Cow<'a, str>>> {
        let keys = self.keys(key)?;
        if let Some(repeated) = keys.iter().duplicates().next() {
            return Err(Error::failed(message!(
                "{}: several fighters have the key `{}`",
                Setting::Key,
                repeated.replace('\u{1f}', ",")
            ))
            .hint(message!(
                "add a column that tells them apart, as in {} name,full_name",
                Setting::Key
            )));
        }
        Ok(keys)
    }
}
