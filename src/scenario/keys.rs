//! Checks one value at a time, and says where a wrong one was written.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::{Color, Milli, UNIT};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::SpeciesId;
use crate::model::definition::{Override, Source};
use crate::model::words::{fold, same_name};

pub const MAX_AGENTS: i64 = 5_000_000;
/// Keeps the squares of distances, in thousandths, within 64 bits.
pub const MAX_LENGTH: f64 = 100_000.0;
pub const LENGTH: RangeInclusive<f64> = 0.0..=MAX_LENGTH;
pub const SIZE: RangeInclusive<f64> = 0.001..=MAX_LENGTH;
pub const ENERGY: RangeInclusive<f64> = 0.0..=1e6;
pub const SOME_ENERGY: RangeInclusive<f64> = 0.001..=1e6;
pub const SHARE: RangeInclusive<f64> = 0.0..=1.0;

/// Validates the values of one TOML table, with errors that name the key and its line.
pub struct KeyChecker<'a> {
    pub source: &'a Source,
    pub settings: &'a [Override],
    /// `species.0.`, or empty at the top of the file.
    pub table: String,
    /// `fiend.`, or empty at the top of the file.
    pub owner: String,
    /// Whether the values came from an intervention, so that an error names its setting and not a line.
    pub is_intervention: bool,
}

impl<'a> KeyChecker<'a> {
    /// A checker for the top-level keys of the file.
    pub fn top(source: &'a Source, settings: &'a [Override]) -> Self {
        Self {
            source,
            settings,
            table: String::new(),
            owner: String::new(),
            is_intervention: false,
        }
    }

    pub fn within(&self, section: &str, index: usize, name: &str) -> Result<Self> {
        let keys = Self {
            table: format!("{section}.{index}."),
            owner: format!("{name}."),
            ..*self
        };
        if name.trim().is_empty() {
            Err(keys.missing("name"))
        } else {
            Ok(keys)
        }
    }

    /// The override that gave this key its value, if any.
    pub fn setting(&self, key: &str) -> Option<&Override> {
        let full_key = format!("{}{key}", self.owner);
        let mut settings = self.settings.iter();
        settings.rfind(|setting| same_name(&setting.key, &full_key))
    }

    pub fn blame(&self, key: &str, error: Error) -> Error {
        let place = || self.source.place(&format!("{}{key}", self.table));
        match self.setting(key) {
            Some(setting) => error.at(setting),
            None if self.is_intervention => error.at(match key {
                "set" => Setting::Set,
                "cull" => Setting::Cull,
                "add" => Setting::Add,
                _ => Setting::At,
            }),
            None => error.at(format!("{}: `{}{key}`", place(), self.owner)),
        }
    }

    pub fn refuse(&self, key: &str, cause: &str, hint: &str) -> Error {
        self.blame(key, Error::failed(cause).hint(hint))
    }

    pub fn missing(&self, key: &str) -> Error {
        self.refuse(key, "it is missing", &format!("add a line `{key} = ...`"))
    }

    /// Fails with the first of these keys that is written.
    pub fn forbid(&self, keys: &[(&str, bool)], what: &str) -> Result<()> {
        match keys.iter().find(|(_, is_written)| *is_written) {
            Some((key, _)) => {
                Err(self.refuse(key, &format!("{what} has no such key"), "remove it"))
            }
            None => Ok(()),
        }
    }

    /// Limits the length of an array of tables, such as `[[species]]`.
    pub fn at_most(&self, key: &str, entries: usize, most: usize) -> Result<()> {
        if entries <= most {
            return Ok(());
        }
        let error = Error::failed(format!("there are {entries}"));
        Err(self.blame(key, error.hint(format!("the limit is {most}"))))
    }

    pub fn within_range(&self, key: &str, value: f64, range: RangeInclusive<f64>) -> Result<f64> {
        if range.contains(&value) {
            return Ok(value);
        }
        let hint = format!("give a number from {} to {}", range.start(), range.end());
        Err(self.refuse(key, &format!("{value} is out of range"), &hint))
    }

    pub fn amount(&self, key: &str, value: f64, range: RangeInclusive<f64>) -> Result<Milli> {
        Ok((self.within_range(key, value, range)? * UNIT as f64).round() as Milli)
    }

    pub fn optional(
        &self,
        key: &str,
        value: &mut Option<f64>,
        default: f64,
        range: RangeInclusive<f64>,
    ) -> Result<Milli> {
        self.amount(key, *value.get_or_insert(default), range)
    }

    pub fn whole(&self, key: &str, value: i64, range: RangeInclusive<i64>) -> Result<usize> {
        let range = *range.start() as f64..=*range.end() as f64;
        Ok(self.within_range(key, value as f64, range)? as usize)
    }

    /// A probability, whose default is written in if the file has none.
    pub fn chance(&self, key: &str, value: &mut Option<f64>, default: f64) -> Result<f64> {
        self.within_range(key, *value.get_or_insert(default), SHARE)
    }

    pub fn color(&self, text: &str) -> Result<Color> {
        Color::parse(text).map_err(|error| self.blame("color", error))
    }

    pub fn one_species(&self, key: &str, name: &str, names: &SpeciesNames) -> Result<SpeciesId> {
        names.ids.get(&fold(name)).copied().ok_or_else(|| {
            let error = Error::failed(format!("there is no species `{name}`"));
            self.blame(key, error.suggest(name, &names.listed))
        })
    }

    pub fn species(
        &self,
        key: &str,
        listed: &[String],
        names: &SpeciesNames,
    ) -> Result<Vec<SpeciesId>> {
        let find = |name: &String| self.one_species(key, name, names);
        listed.iter().map(find).collect()
    }
}

/// The names of a scenario's species, indexed because each of a thousand obstacles may list them all.
pub struct SpeciesNames {
    pub listed: Vec<String>,
    /// Keyed by case-folded name.
    ids: FxHashMap<String, SpeciesId>,
}

impl SpeciesNames {
    pub fn new(listed: Vec<String>) -> Self {
        let folded = listed.iter().map(|name| fold(name));
        Self {
            ids: folded.zip((0..).map(SpeciesId)).collect(),
            listed,
        }
    }
}
