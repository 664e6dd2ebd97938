//! A scenario file as it is written, and its defaults.

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::named_enum;
use crate::model::words::same_name;

named_enum! {
    Role { Producer = "producer", Consumer = "consumer" }
}

named_enum! {
    ShapeName { Circle = "circle", Rect = "rect" }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub name: Option<String>,
    #[serde(default)]
    pub description: String,
    pub width: f64,
    pub height: f64,
    pub max_agents: Option<i64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub species: Vec<SpeciesFile>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub obstacle: Vec<ObstacleFile>,
}

/// Defaults depend on the role, so they are filled in when the file is checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpeciesFile {
    pub name: String,
    pub role: Role,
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a sprite's name, or rows of pixel art")]
pub enum LookFile {
    Text(String),
    Rows(Vec<String>),
}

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
        let Some((owner, field)) = setting.key.rsplit_once('.') else {
            *self = setting
                .apply(self, &setting.key)
                .map_err(|error| error.hint("a species' key is written as in fiend.speed"))?;
            return Ok(());
        };
        if let Some(species) = self
            .species
            .iter_mut()
            .find(|species| same_name(&species.name, owner))
        {
            *species = setting.apply(species, field)?;
        } else if let Some(obstacle) = self
            .obstacle
            .iter_mut()
            .find(|obstacle| same_name(&obstacle.name, owner))
        {
            *obstacle = setting.apply(obstacle, field)?;
        } else {
            return Err(
                Error::failed(format!("there is no species or obstacle `{owner}`"))
                    .at(setting)
                    .suggest(owner, self.names()),
            );
        }
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.species
            .iter()
            .map(|species| &species.name)
            .chain(self.obstacle.iter().map(|obstacle| &obstacle.name))
    }
}
