//! Follows fighters from one version of a roster to the next.

use std::borrow::Cow;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::titles::{NAME, is_called};
use crate::error::{Error, Result};
use crate::model::{Attribute, CareerId, Draft, Fighter, Packed, Roster, Value};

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
    draft: &Draft,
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
            .map(|fighter| (&*fighter.name, &fighter.values))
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
            let bearers = old
                .fighters
                .iter()
                .map(|(name, _)| *name)
                .duplicates()
                .chain(new.fighters.iter().map(|(name, _)| *name).duplicates());
            let shared_names: rustc_hash::FxHashSet<&str> = bearers.collect();
            let identify =
                |((name, _), values)| (name, shared_names.contains(name).then_some(values));
            pair_up(
                old.fighters.iter().copied().zip(&old_values).map(identify),
                new.fighters.iter().copied().zip(&new_values).map(identify),
            )
        }
    };
    let unpaired = |predecessors: &[Option<usize>]| {
        let mut is_paired = vec![false; fighters.len()];
        predecessors
            .iter()
            .flatten()
            .for_each(|&before| is_paired[before] = true);
        is_paired.into_iter().positions(|is_paired| !is_paired)
    };
    // Only as a last resort, since the ids may come from another database.
    let mut left: FxHashMap<CareerId, usize> = unpaired(&predecessors)
        .map(|at| (fighters[at].career, at))
        .collect();
    for (before, career) in predecessors.iter_mut().zip(&draft.exported_careers) {
        *before = before.or_else(|| left.remove(career.as_ref()?));
    }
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
        removed: unpaired(&predecessors)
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
                Error::usage(format!("--key: there is no column `{wanted}`"))
                    .suggest(wanted, known())
            })
        };
        self.project(&key.iter().map(find).collect::<Result<Vec<_>>>()?)
    }

    fn unique_keys(&self, key: &[String]) -> Result<Vec<Cow<'a, str>>> {
        let keys = self.keys(key)?;
        if let Some(repeated) = keys.iter().duplicates().next() {
            return Err(Error::failed(format!(
                "--key: several fighters have the key `{}`",
                repeated.replace('\u{1f}', ",")
            ))
            .hint("add a column that tells them apart, as in --key name,full_name"));
        }
        Ok(keys)
    }
}
