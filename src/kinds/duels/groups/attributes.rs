//! Sorts fighters into groups by their attributes. Each value is a group, whichever attribute has it.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{By, Groups};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::words::{count, fold};
use crate::model::{Attribute, AttributeType, Fighter, Roster, Value, find_attribute};

const MAX_GROUPS: usize = 500;

impl Groups {
    pub fn by_attributes(fighters: &[Fighter], roster: &Roster, by: &[String]) -> Result<Self> {
        let position = |name: &String| {
            find_attribute(&roster.attributes, name).map_err(|error| error.at(Setting::By))
        };
        let positions: Vec<usize> = by.iter().map(position).try_collect()?;
        let positions = positions.into_iter().unique().collect_vec();

        let mut spellings = BTreeMap::new();
        let mut keys_by_attribute = vec![BTreeSet::new(); positions.len()];
        let mut keys_by_seat = Vec::new();
        for fighter in fighters {
            let (values, mut keys) = (fighter.values.unpack()?, Vec::new());
            for (&position, seen) in positions.iter().zip(&mut keys_by_attribute) {
                if let Some(value) = values.get(position).filter(|value| **value != Value::Null) {
                    let key = fold(&value.to_string());
                    spellings
                        .entry(key.clone())
                        .or_insert_with(|| value.to_string());
                    seen.insert(key.clone());
                    keys.push(key);
                }
            }
            keys_by_seat.push(keys);
        }
        if spellings.len() > MAX_GROUPS {
            let groups = count(spellings.len(), "group");
            let cause = message!(
                "{} {} makes {groups}, and the limit is {MAX_GROUPS}",
                Setting::By,
                by.join(",")
            );
            return Err(Error::usage(cause).hint("group by an attribute that many fighters share"));
        }

        let index: FxHashMap<&String, usize> = spellings.keys().zip(0..).collect();
        let groups_of = |keys: &Vec<String>| keys.iter().map(|key| index[key]).unique().collect();
        let attributes = positions
            .iter()
            .map(|&position| &roster.attributes[position]);
        let mut pairs = attributes.zip(&keys_by_attribute).array_combinations();
        let unlike = pairs.find(|&[a, b]| !are_alike(a, b));
        let warning = unlike.map(|[(a, _), (b, _)]| pooling_warning(a, b));
        let memberships = keys_by_seat.iter().map(groups_of).collect();
        let names = spellings.into_values().collect();
        let groups = Self::new(By::Attributes(by.to_vec()), names, memberships);
        Ok(Self { warning, ..groups })
    }
}

fn pooling_warning(a: &Attribute, b: &Attribute) -> Error {
    let names = format!("`{}` and `{}`", a.name, b.name);
    Error::usage(message!(
        "{} pools the values of {names}, which are not of one set as type_1 and type_2 are",
        Setting::By
    ))
    .hint(message!(
        "each value makes one group, whichever attribute has it; give {} one of them at a time",
        Setting::By
    ))
}

/// Whether two attributes draw on one set of values. Any two stats share numbers, so there only the names can tell.
fn are_alike(
    (a, in_a): (&Attribute, &BTreeSet<String>),
    (b, in_b): (&Attribute, &BTreeSet<String>),
) -> bool {
    let stem = |attribute: &Attribute| attribute.name.replace(char::is_numeric, "");
    let are_texts = [a, b]
        .iter()
        .all(|attribute| attribute.holds == AttributeType::Text);
    let shared = in_a.intersection(in_b).count();
    stem(a) == stem(b) || are_texts && 2 * shared >= in_a.len().min(in_b.len())
}
