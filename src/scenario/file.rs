//! A scenario file as it is written, and its defaults.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::named_enum;
use crate::model::words::same_name;

named_enum! {
    /// Whether a species grows its own energy or eats others.
    SpeciesRole { Producer = "producer", Consumer = "consumer" }
}

named_enum! {
    /// An obstacle's shape, as the file names it.
    ShapeName { Circle = "circle", Rect = "rect" }
}

/// The TOML of a scenario file, deserialised but not yet checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub name: Option<String>,
    #[serde(default)]
    pub description: String,
    pub width: f64,
    pub height: f64,
    pub max_agents: Option<i64>,
    /// No default is written in, so that a scenario without it keeps its stored text.
    pub ticks: Option<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub species: Vec<SpeciesFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacle: Vec<ObstacleFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub event: Vec<EventFile>,
}

/// One `[[species]]` as written. Defaults depend on the role, so they are filled in when it is checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeciesFile {
    pub name: String,
    pub role: SpeciesRole,
    pub count: i64,
    pub color: Option<String>,
    pub look: Option<LookFile>,
    pub energy: Option<f64>,
    pub max_energy: Option<f64>,
    pub breed_at: Option<f64>,
    pub breed_chance: Option<f64>,
    pub birth_range: Option<f64>,
    pub crowd_radius: Option<f64>,
    pub crowd_limit: Option<i64>,
    pub growth: Option<f64>,
    pub seed_energy: Option<f64>,
    pub diet: Option<Vec<String>>,
    pub upkeep: Option<f64>,
    pub hungry_below: Option<f64>,
    pub speed: Option<f64>,
    pub sight: Option<f64>,
    pub reach: Option<f64>,
    pub bite: Option<f64>,
    pub keeps: Option<f64>,
    pub kill_gain: Option<f64>,
    pub wander_chance: Option<f64>,
    // The fields below get no default written in, so a scenario without them keeps its stored text.
    pub flees: Option<Vec<String>>,
    pub catch_chance: Option<f64>,
    pub converts: Option<bool>,
    pub max_age: Option<i64>,
    pub region: Option<[f64; 4]>,
    pub traits: Option<BTreeMap<String, TraitFile>>,
}

/// One entry of a species' `traits`, as written.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TraitFile {
    pub spread: f64,
    pub mutation: f64,
    pub cost: f64,
}

/// One `[[event]]` as written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EventFile {
    pub tick: i64,
    pub name: Option<String>,
    pub set: Option<toml::Table>,
    pub cull: Option<IndexMap<String, f64>>,
    pub add: Option<IndexMap<String, i64>>,
    #[serde(skip)]
    pub is_intervention: bool,
}

/// A species' `look` as written: the name of a sprite, or pixel art.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a sprite's name, or rows of pixel art")]
pub enum LookFile {
    Text(String),
    Rows(Vec<String>),
}

/// One `[[obstacle]]` as written.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ObstacleFile {
    pub name: String,
    pub shape: ShapeName,
    pub x: f64,
    pub y: f64,
    pub radius: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub blocks: Option<Vec<String>>,
    #[serde(default)]
    pub velocity: [f64; 2],
    pub color: Option<String>,
    pub look: Option<super::Texture>,
}

impl ScenarioFile {
    pub fn set(&mut self, setting: &Override) -> Result<()> {
        if let Some((owner, path)) = setting.key.rsplit_once(".traits.")
            && let Some((name, field)) = path.split_once('.')
            && let Some(species) = self.species_called(owner)
        {
            let traits = species.traits.get_or_insert_default();
            let own = traits.entry(name.to_owned()).or_default();
            *own = setting.apply(own, field)?;
            return Ok(());
        }
        let Some((owner, field)) = setting.key.rsplit_once('.') else {
            *self = setting
                .apply(self, &setting.key)
                .map_err(|error| error.hint("a species' key is written as in fiend.speed"))?;
            return Ok(());
        };
        let is_owner = |name: &String| same_name(name, owner);
        let is_owning_event = |event: &&mut EventFile| event.name.as_ref().is_some_and(is_owner);
        if let Some(species) = self.species_called(owner) {
            *species = setting.apply(species, field)?;
        } else if let Some(obstacle) = self.obstacle.iter_mut().find(|own| is_owner(&own.name)) {
            *obstacle = setting.apply(obstacle, field)?;
        } else if let Some(event) = self.event.iter_mut().find(is_owning_event) {
            *event = setting.apply(event, field)?;
        } else {
            let error = Error::failed(format!("there is no species or obstacle `{owner}`"));
            return Err(error.at(setting).suggest(owner, self.names()));
        }
        Ok(())
    }

    fn species_called(&mut self, name: &str) -> Option<&mut SpeciesFile> {
        let mut all = self.species.iter_mut();
        all.find(|species| same_name(&species.name, name))
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        let species = self.species.iter().map(|species| &species.name);
        species.chain(self.obstacle.iter().map(|obstacle| &obstacle.name))
    }
}
