//! Finds the fighter whom a user names.

use std::fmt::{self, Display};
use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::words::{excerpt, is_typed_alike, trimmed, typed};
use super::{Fighter, FighterId};
use crate::error::{Error, Result};
use crate::message::Action;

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
            None => Ok(Self::Name(trimmed(text).nfc().collect())),
        }
    }
}

impl FighterRef {
    /// In full, and without quotes.
    pub fn written(&self) -> String {
        match self {
            Self::Name(name) => name.clone(),
            Self::Id(_) => self.to_string(),
        }
    }

    /// The position of the one fighter meant. `describe` tells namesakes apart.
    pub fn find(
        &self,
        fighters: &[Fighter],
        describe: impl Fn(&Fighter) -> String,
    ) -> Result<usize> {
        let list = Action::List("fighters");
        let name = match self {
            Self::Name(name) => name,
            Self::Id(id) => {
                let found = fighters.iter().position(|fighter| fighter.id == *id);
                return found.ok_or_else(|| {
                    Error::missing(format!("there is no fighter id:{id}"))
                        .hint(message!("`{}` shows the ids", list))
                });
            }
        };
        let names = || fighters.iter().map(|fighter| &fighter.name);
        let mut found = names().positions(|own| own == name).collect_vec();
        if found.is_empty() {
            found.extend(names().positions(|own| is_typed_alike(own, name)));
        }
        match found[..] {
            [only] => Ok(only),
            [] => {
                let error = Error::missing(format!("there is no fighter called `{name}`"));
                let hint = message!("`{}` shows who there is", list);
                Err(error.suggest(name, names()).hint(hint))
            }
            [first, ..] => {
                let line =
                    |&at: &usize| format!("id:{}  {}", fighters[at].id, describe(&fighters[at]));
                let error = Error::usage(format!("{} fighters are called `{name}`", found.len()));
                let hint = format!("name one by its id, as in id:{}", fighters[first].id);
                Err(error.details(found.iter().map(line)).hint(hint))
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

/// An index of fighters by id and by name, for many look-ups.
pub struct FighterIndex<'a> {
    fighters: &'a [Fighter],
    by_id: FxHashMap<FighterId, usize>,
    by_name: FxHashMap<String, Vec<usize>>,
}

impl<'a> FighterIndex<'a> {
    pub fn new(fighters: &'a [Fighter]) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for (at, fighter) in fighters.iter().enumerate() {
            by_name.entry(typed(&fighter.name)).or_default().push(at);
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
        let namesakes = self.by_name.get(&typed(name));
        let namesakes = namesakes.into_iter().flatten().copied();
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
