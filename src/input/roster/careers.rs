//! Follows fighters from one version of a roster to the next.

use std::borrow::Cow;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result};
use crate::input::table::titles::{NAME, is_called};
use crate::message::Setting;
use crate::model::words::trimmed;
use crate::model::{Attribute, CareerId, Fighter, PackedValues, Roster, RosterDraft, Value};

/// How a draft relates to the current version of its roster.
#[derive(Debug, PartialEq)]
pub struct Succession {
    /// For each entrant, the career that it carries on.
    pub careers: Vec<Option<CareerId>>,
    pub added: usize,
    /// The names of the fighters who are gone.
    pub removed: Vec<String>,
    pub changed: usize,
    /// Whether both versions have the same fighters in the same order.
    pub is_identical: bool,
}

/// The old or the new version of a roster, reduced to what is compared.
struct Version<'a> {
    attributes: &'a [Attribute],
    fighters: Vec<(&'a str, &'a PackedValues)>,
}

pub fn succession(
    current: Option<&(Roster, Vec<Fighter>)>,
    draft: &RosterDraft,
    key: &[String],
) -> Result<Succession> {
    let entrants = draft.entrants.iter();
    let new = Version {
        attributes: &draft.attributes,
        fighters: entrants.map(|it| (&*it.name, &it.values)).collect(),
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
        fighters: Vec::from_iter(fighters.iter().map(|it| (trimmed(&it.name), &it.values))),
    };
    let shared = Vec::from_iter(new.names().filter(|name| old.names().contains(name)));
    let (old_values, new_values) = if old.attributes == new.attributes {
        (old.packed(), new.packed())
    } else {
        (old.project(&shared)?, new.project(&shared)?)
    };

    let mut predecessors = match new_keys {
        Some(new_keys) => {
            let old_keys = old.keys(key).map_err(|it| it.at("the stored version"))?;
            pair_up(old_keys, new_keys)
        }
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
    let is_same = |at: usize, before: usize| {
        same_attributes
            && new.fighters[at].0 == old.fighters[before].0
            && new_values[at] == old_values[before]
    };
    let career = |before: &Option<usize>| before.map(|before| fighters[before].career);
    let has_changed = |at: &usize| predecessors[*at].is_some_and(|before| !is_same(*at, before));
    let removed = unpaired(&predecessors, fighters.len());
    Ok(Succession {
        careers: predecessors.iter().map(career).collect(),
        added: size - predecessors.iter().flatten().count(),
        removed: removed.map(|at| fighters[at].name.clone()).collect(),
        changed: (0..size).filter(has_changed).count(),
        is_identical: roster.kind == draft.kind
            && size == fighters.len()
            && (0..size).all(|at| is_same(at, at)),
    })
}

/// Pairs those still unpaired by their exported career ids. A last resort: the ids may be from another database.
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

/// The positions, among `size` old fighters, of those who have no successor.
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
    for (at, key) in old.into_iter().enumerate() {
        waiting.entry(key).or_default().push_back(at);
    }
    let take = |key| waiting.get_mut(&key)?.pop_front();
    new.into_iter().map(take).collect()
}

impl<'a> Version<'a> {
    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.attributes.iter().map(|attribute| &*attribute.name)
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
        let values = self.fighters.iter().map(|(_, values)| &*values.0);
        values.map(Cow::from).collect()
    }

    /// Each fighter's values of these attributes, as one text. What is not an attribute gives the fighter's name.
    fn project(&self, names: &[&str]) -> Result<Vec<Cow<'a, str>>> {
        let position = |name: &&str| self.names().position(|own| own == *name);
        let positions = names.iter().map(position).collect_vec();
        let project = |(name, values): &(&str, &PackedValues)| {
            let values = values.unpack()?;
            let text = |position: &Option<usize>| match *position {
                Some(at) => values.get(at).unwrap_or(&Value::Null).to_string(),
                None => (*name).to_owned(),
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
            let repeated = repeated.replace('\u{1f}', ",");
            let cause = message!(
                "{}: several fighters have the key `{}`",
                Setting::Key,
                repeated
            );
            return Err(Error::failed(cause).hint(message!(
                "add a column that tells them apart, as in {} name,full_name",
                Setting::Key
            )));
        }
        Ok(keys)
    }
}
