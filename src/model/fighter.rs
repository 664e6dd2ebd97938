//! Rosters and their fighters.

use std::cmp::Reverse;
use std::fmt::{self, Display};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::{count, same_name};
use super::{CareerId, FighterId, RosterId, named_enum};
use crate::error::{Error, Result};
use crate::sorting::Ordered;

/// The first attributes of every heroes roster. The `heroes` view finds them by position.
pub const HERO_STATS: [&str; 6] = [
    "intelligence",
    "strength",
    "speed",
    "durability",
    "power",
    "combat",
];
/// The attributes that follow the stats, NULL where a file lacks them.
pub const HERO_FIELDS: [&str; 9] = [
    "full_name",
    "alignment",
    "gender",
    "race",
    "height_cm",
    "weight_kg",
    "eye_color",
    "hair_color",
    "occupation",
];

named_enum! {
    /// The kind of a roster. One of the kind `results` has only the names from files of results.
    RosterKind { Participants = "participants", Heroes = "heroes", Custom = "custom", Results = "results" }
}

impl RosterKind {
    pub fn default_rules(self) -> Option<&'static str> {
        match self {
            Self::Participants => Some("classic"),
            Self::Heroes => Some("heroes"),
            Self::Custom | Self::Results => None,
        }
    }

    /// `30 participants`, `665 heroes`.
    pub fn count(self, size: usize) -> String {
        let noun = match self {
            Self::Participants => "participant",
            Self::Heroes => "hero",
            Self::Custom => "custom fighter",
            Self::Results => "fighter",
        };
        count(size, noun)
    }
}

named_enum! {
    /// The type of an attribute's values. A flag is TRUE or FALSE in its file, and 1 or 0 here.
    AttributeType { Number = "number", Flag = "flag", Text = "text" }
}

/// A named, typed column of a roster.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub holds: AttributeType,
}

/// A fighter's value of one attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Number(f64),
    Text(String),
}

impl Value {
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("NULL"),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A fighter's values as a JSON array, in the order of its roster's attributes.
/// They stay packed until they are needed, which keeps large rosters small and quick to compare.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PackedValues(pub String);

impl PackedValues {
    /// A copy with one number changed. A missing number stays missing.
    pub fn changing(&self, position: usize, change: impl FnOnce(f64) -> f64) -> Result<Self> {
        let mut values = self.unpack()?;
        if let Some(Value::Number(number)) = values.get_mut(position) {
            *number = change(*number);
        }
        Ok(Self::pack(values))
    }

    pub fn pack(values: impl IntoIterator<Item = Value>) -> Self {
        let json = |value| match value {
            Value::Null => serde_json::Value::Null,
            Value::Number(number) => number.into(),
            Value::Text(text) => text.into(),
        };
        let array = serde_json::Value::from_iter(values.into_iter().map(json));
        Self(array.to_string())
    }

    pub fn unpack(&self) -> Result<Vec<Value>> {
        use serde_json::Value as Json;
        let damaged =
            |cause: &dyn Display| Error::failed(format!("a stored fighter is damaged: {cause}"));
        let value = |cell| match cell {
            Json::Null => Ok(Value::Null),
            Json::Number(number) => Ok(number.as_f64().map_or(Value::Null, Value::Number)),
            Json::String(text) => Ok(Value::Text(text)),
            other => Err(damaged(&other)),
        };
        let cells: Vec<Json> = serde_json::from_str(&self.0).map_err(|cause| damaged(&cause))?;
        cells.into_iter().map(value).collect()
    }
}

/// A fighter as read from a file, before it has an id.
#[derive(Clone, Debug, PartialEq)]
pub struct DraftFighter {
    pub name: String,
    pub values: PackedValues,
}

/// A roster as read from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct RosterDraft {
    pub kind: RosterKind,
    pub attributes: Vec<Attribute>,
    pub entrants: Vec<DraftFighter>,
    /// Each entrant's career id, if the file is a list of fighters that tourney wrote. Otherwise empty.
    pub exported_careers: Vec<Option<CareerId>>,
}

impl RosterDraft {
    /// Its entrants, with ids that no database has given.
    pub fn unstored_fighters(&self) -> Vec<Fighter> {
        let fighters = self.entrants.iter().zip(1..).map(|(one, id)| Fighter {
            id: FighterId(id),
            career: CareerId(id),
            name: one.name.clone(),
            values: one.values.clone(),
        });
        fighters.collect()
    }

    /// Each name that several fighters share, with how many, the commonest first.
    pub fn repeated_names(&self) -> Vec<(&str, usize)> {
        let mut bearers = FxHashMap::with_capacity_and_hasher(self.entrants.len(), FxBuildHasher);
        self.entrants
            .iter()
            .for_each(|entrant| *bearers.entry(entrant.name.as_str()).or_insert(0) += 1);
        bearers
            .into_iter()
            .filter(|(_, count)| *count > 1)
            .ordered_by_key(|&(name, count)| (Reverse(count), name))
            .collect()
    }
}

/// A stored fighter, in one version of a roster.
#[derive(Clone, Debug, PartialEq)]
pub struct Fighter {
    pub id: FighterId,
    pub career: CareerId,
    pub name: String,
    pub values: PackedValues,
}

impl Fighter {
    /// Changes if any position holds another fighter, or a fighter another name or value.
    pub fn checksum(fighters: &[Self]) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for fighter in fighters {
            checksum.update(&fighter.id.0.to_le_bytes());
            checksum.update(fighter.name.as_bytes());
            checksum.update(fighter.values.0.as_bytes());
        }
        checksum.finalize()
    }

    /// Its first few values, to tell it from a namesake.
    pub fn sketch(&self) -> String {
        let values = self.values.unpack().unwrap_or_default();
        let present = values.iter().filter(|value| **value != Value::Null);
        present.take(7).join(", ")
    }
}

/// One stored version of a roster.
#[derive(Clone, Debug)]
pub struct Roster {
    pub id: RosterId,
    pub name: String,
    pub kind: RosterKind,
    pub version: u32,
    pub size: usize,
    pub is_sample: bool,
    pub attributes: Vec<Attribute>,
}

/// The position of the attribute with this name.
pub fn find_attribute(attributes: &[Attribute], name: &str) -> Result<usize> {
    let names = || attributes.iter().map(|attribute| &attribute.name);
    names().position(|own| same_name(own, name)).ok_or_else(|| {
        Error::failed(format!("the roster has no attribute `{name}`")).suggest(name, names())
    })
}
