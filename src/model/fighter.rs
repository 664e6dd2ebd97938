//! Rosters and their fighters.

use std::cmp::Reverse;
use std::fmt::{self, Display};
use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::{count, excerpt, fold, same_name};
use super::{CareerId, FighterId, RosterId, named_enum};
use crate::command::command;
use crate::error::{Error, Result};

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
    /// A roster of the kind `results` has only the names that files of results have brought.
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
    /// A flag is TRUE or FALSE in its file, and 1 or 0 here.
    AttributeType { Number = "number", Flag = "flag", Text = "text" }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub holds: AttributeType,
}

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
pub struct Packed(pub String);

impl Packed {
    /// With one of its numbers changed. A missing one stays missing.
    pub fn changing(&self, position: usize, change: impl FnOnce(f64) -> f64) -> Result<Self> {
        let mut values = self.unpack()?;
        if let Some(Value::Number(number)) = values.get_mut(position) {
            *number = change(*number);
        }
        let json = |value| match value {
            Value::Null => serde_json::Value::Null,
            Value::Number(number) => number.into(),
            Value::Text(text) => text.into(),
        };
        Ok(Self(
            serde_json::Value::from_iter(values.into_iter().map(json)).to_string(),
        ))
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
pub struct Entrant {
    pub name: String,
    pub values: Packed,
}

/// A roster as read from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub kind: RosterKind,
    pub attributes: Vec<Attribute>,
    pub entrants: Vec<Entrant>,
    /// For each entrant, if the file is a list of fighters that tourney wrote. Otherwise empty.
    pub exported_careers: Vec<Option<CareerId>>,
}

impl Draft {
    /// Each name that several fighters share, with how many, the commonest first.
    pub fn repeated_names(&self) -> Vec<(&str, usize)> {
        let mut bearers = FxHashMap::with_capacity_and_hasher(self.entrants.len(), FxBuildHasher);
        self.entrants
            .iter()
            .for_each(|entrant| *bearers.entry(entrant.name.as_str()).or_insert(0) += 1);
        bearers
            .into_iter()
            .filter(|(_, count)| *count > 1)
            .sorted_by_key(|&(name, count)| (Reverse(count), name))
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fighter {
    pub id: FighterId,
    pub career: CareerId,
    pub name: String,
    pub values: Packed,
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
    attributes
        .iter()
        .position(|attribute| same_name(&attribute.name, name))
        .ok_or_else(|| {
            Error::failed(format!("the roster has no attribute `{name}`"))
                .suggest(name, attributes.iter().map(|attribute| &attribute.name))
        })
}

/// A fighter as a user names one: `Batman` or `id:123`.
#[derive(Clone, Debug, PartialEq)]
pub enum FighterRef {
    Id(FighterId),
    Name(String),
}

impl FromStr for FighterRef {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        use unicode_normalization::UnicodeNormalization;
        match text.strip_prefix("id:") {
            Some(id) => match id.parse() {
                Ok(id) => Ok(Self::Id(FighterId(id))),
                Err(_) => Err("a fighter's id is a number, as in id:123".into()),
            },
            None => Ok(Self::Name(text.trim().nfc().collect())),
        }
    }
}

impl FighterRef {
    /// The position of the one fighter meant. `describe` tells namesakes apart.
    pub fn find(
        &self,
        fighters: &[Fighter],
        describe: impl Fn(&Fighter) -> String,
    ) -> Result<usize> {
        let name = match self {
            Self::Name(name) => name,
            Self::Id(id) => {
                return fighters
                    .iter()
                    .position(|fighter| fighter.id == *id)
                    .ok_or_else(|| {
                        Error::failed(format!("there is no fighter id:{id} to choose here"))
                            .hint(format!("`{}` shows the ids", command("list fighters")))
                    });
            }
        };
        let mut found = fighters
            .iter()
            .positions(|fighter| fighter.name == *name)
            .collect_vec();
        if found.is_empty() {
            found = fighters
                .iter()
                .positions(|fighter| same_name(&fighter.name, name))
                .collect();
        }
        match found[..] {
            [only] => Ok(only),
            [] => Err(
                Error::failed(format!("there is no fighter called `{name}`"))
                    .suggest(name, fighters.iter().map(|fighter| &fighter.name))
                    .hint(format!("`{}` shows who there is", command("list fighters"))),
            ),
            [first, ..] => {
                Err(
                    Error::usage(format!("{} fighters are called `{name}`", found.len()))
                        .details(found.iter().map(|&at| {
                            format!("id:{}  {}", fighters[at].id, describe(&fighters[at]))
                        }))
                        .hint(format!(
                            "name one by its id, as in id:{}",
                            fighters[first].id
                        )),
                )
            }
        }
    }
}

impl Display for FighterRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "id:{id}"),
            Self::Name(name) => f.write_str(&excerpt(name)),
        }
    }
}

/// For finding many fighters, each without going through all.
pub struct FighterIndex<'a> {
    fighters: &'a [Fighter],
    by_id: FxHashMap<FighterId, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
}

impl<'a> FighterIndex<'a> {
    pub fn new(fighters: &'a [Fighter]) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (at, fighter) in fighters.iter().enumerate() {
            by_name.entry(fold(&fighter.name)).or_default().push(at);
        }
        Self {
            fighters,
            by_id: fighters.iter().map(|fighter| fighter.id).zip(0..).collect(),
            by_name,
        }
    }

    /// The positions of all who may be meant. A name in its own case counts before one in another.
    pub fn candidates(&self, wanted: &FighterRef) -> Vec<usize> {
        let name = match wanted {
            FighterRef::Id(id) => return Vec::from_iter(self.by_id.get(id).copied()),
            FighterRef::Name(name) => name,
        };
        let namesakes = self.by_name.get(&fold(name)).into_iter().flatten().copied();
        namesakes.max_set_by_key(|&at| self.fighters[at].name == *name)
    }

    /// As [`FighterRef::find`] does.
    pub fn find(&self, wanted: &FighterRef) -> Result<usize> {
        match self.candidates(wanted)[..] {
            [only] => Ok(only),
            _ => wanted.find(self.fighters, Fighter::sketch),
        }
    }
}

impl Fighter {
    /// Its first few values, to tell it from a namesake.
    pub fn sketch(&self) -> String {
        let values = self.values.unpack().unwrap_or_default();
        values
            .iter()
            .filter(|value| **value != Value::Null)
            .take(7)
            .join(", ")
    }
}
