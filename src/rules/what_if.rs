//! Changes to single fighters, such as `Ogre.hp=40`. They are part of the rules, so a battle stores them and its roster stays as it is.

use std::borrow::Cow;

use super::Rules;
use crate::error::{Error, Result};
use crate::model::words::{excerpt, same_name};
use crate::model::{
    Attribute, AttributeType, Fighter, FighterRef, PackedValues, Value, find_attribute,
};

impl Rules {
    pub fn changes_fighters(&self) -> bool {
        !self.file.fighter.is_empty()
    }

    /// The fighters as these rules have them fight.
    pub fn changed<'a>(
        &self,
        attributes: &[Attribute],
        fighters: &'a [Fighter],
    ) -> Result<Cow<'a, [Fighter]>> {
        let mut changed = Cow::from(fighters);
        for (key, changes) in &self.file.fighter {
            for (at, _) in fighters
                .iter()
                .enumerate()
                .filter(|(_, one)| is_meant(key, one))
            {
                let mut values = changed[at].values.unpack()?;
                values.resize(attributes.len(), Value::Null);
                for (name, given) in changes {
                    let position = find_attribute(attributes, name)?;
                    values[position] = value_for(&attributes[position], given)?;
                }
                changed.to_mut()[at].values = PackedValues::pack(values);
            }
        }
        Ok(changed)
    }

    /// The same rules for fighters who have been changed already.
    pub fn without_changes(mut self) -> Self {
        self.file.fighter.clear();
        self
    }

    /// A warning for each changed fighter who is not among these.
    pub fn idle_changes(&self, fighters: &[Fighter]) -> Vec<Error> {
        let is_idle = |key: &&String| !fighters.iter().any(|one| is_meant(key, one));
        let idle = self.new_changes.iter().filter(is_idle);
        idle.map(|key| Error::failed(format!("{key} is changed, but does not fight")))
            .collect()
    }

    /// For a new battle: finds each changed fighter, and from then on spells it as the roster does.
    pub(super) fn check_changes(
        &mut self,
        attributes: &[Attribute],
        fighters: &[Fighter],
    ) -> Result<Vec<Error>> {
        let (read, mut warnings) = (self.reads(attributes), Vec::new());
        for key in &mut self.new_changes {
            let changes = self.file.fighter.remove(key).unwrap_or_default();
            let place = format!("{key}.{}", changes.keys().next().map_or("", |name| name));
            let wanted: FighterRef = key.parse().map_err(Error::usage)?;
            let found = wanted.find(fighters, Fighter::sketch).map_err(|error| {
                let tables = self
                    .file
                    .table
                    .keys()
                    .map(String::as_str)
                    .collect::<Vec<_>>();
                let or_table = (!tables.is_empty())
                    .then(|| format!("nor is it one of the tables, {}", tables.join(", ")));
                error.details(or_table).at(&place)
            })?;
            if matches!(wanted, FighterRef::Name(_)) {
                key.clone_from(&fighters[found].name);
            }
            for (name, given) in &changes {
                let position =
                    find_attribute(attributes, name).map_err(|error| error.at(&place))?;
                value_for(&attributes[position], given).map_err(|error| error.at(&place))?;
                if !read.contains(&position)
                    && !self.file.needs.iter().any(|need| same_name(need, name))
                {
                    warnings.push(Error::failed(format!(
                        "no formula uses `{name}`, so changing it alters no duel"
                    )));
                }
            }
            self.file
                .fighter
                .entry(key.clone())
                .or_default()
                .extend(changes);
        }
        Ok(warnings)
    }
}

fn is_meant(key: &str, fighter: &Fighter) -> bool {
    fighter.name == key
        || key
            .strip_prefix("id:")
            .is_some_and(|id| id.parse() == Ok(fighter.id.0))
}

fn value_for(attribute: &Attribute, given: &toml::Value) -> Result<Value> {
    use toml::Value as Toml;
    Ok(match (attribute.holds, given) {
        (AttributeType::Text, Toml::String(text)) => Value::Text(text.clone()),
        (AttributeType::Text, other) => Value::Text(other.to_string()),
        (AttributeType::Flag, Toml::Boolean(flag)) => Value::Number(u8::from(*flag).into()),
        (AttributeType::Flag, Toml::Integer(number @ (0 | 1)))
        | (AttributeType::Number, Toml::Integer(number)) => Value::Number(*number as f64),
        (AttributeType::Number, Toml::Float(number)) if number.is_finite() => {
            Value::Number(*number)
        }
        (holds, other) => {
            let what = if holds == AttributeType::Flag {
                "true or false"
            } else {
                "numbers"
            };
            let given = excerpt(
                &other
                    .as_str()
                    .map_or_else(|| other.to_string(), str::to_owned),
            );
            let cause = format!("`{}` holds {what}, and not {given}", attribute.name);
            return Err(Error::failed(cause).hint("give a value of that kind"));
        }
    })
}
