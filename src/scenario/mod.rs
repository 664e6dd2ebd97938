//! Scenarios: the world, species and obstacles of a landscape, checked and in whole thousandths.

mod check;
mod events;
mod file;
mod frame;
mod keys;
mod look;
mod obstacles;
mod space;
mod species;

pub use self::events::{Event, Intervention};
pub use self::frame::{Agent, Frame, MAX_TICKS, Schedule};
pub use self::look::{Color, Sprite, Texture};
pub use self::space::{Milli, Point, Shape, UNIT, in_units};
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source, to_toml};
use crate::model::words::same_name;
use crate::model::{SpeciesId, named_enum};

pub const BUILT_IN: [(&str, &str); 5] = [
    (
        "broccoli",
        include_str!("../../data/scenarios/broccoli.toml"),
    ),
    ("hawks", include_str!("../../data/scenarios/hawks.toml")),
    ("foxes", include_str!("../../data/scenarios/foxes.toml")),
    ("finches", include_str!("../../data/scenarios/finches.toml")),
    ("zombies", include_str!("../../data/scenarios/zombies.toml")),
];

/// A checked scenario: the world, species, obstacles and events of a landscape.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    pub description: String,
    /// The text to store with a battle.
    pub definition: String,
    pub width: Milli,
    pub height: Milli,
    pub max_agents: usize,
    /// The last tick of a run, unless the user gives another.
    pub ticks: u64,
    pub species: Vec<Species>,
    pub obstacles: Vec<Obstacle>,
    /// By tick, and then in the order of the file.
    pub events: Vec<Event>,
    source: Source,
}

/// A checked species, with its defaults filled in.
#[derive(Clone, Debug)]
pub struct Species {
    pub name: String,
    pub count: usize,
    pub color: Color,
    pub sprite: Sprite,
    pub energy: Milli,
    pub max_energy: Milli,
    pub breeding: Breeding,
    pub living: Living,
    pub max_age: Option<u64>,
    /// The top left and bottom right corners of the area in which its agents start.
    pub region: [Point; 2],
    pub heredity: Vec<Heredity>,
}

named_enum! {
    /// A number of a consumer that each agent has for itself and passes on.
    Trait { Speed = "speed", Sight = "sight", Bite = "bite" }
}

/// How one trait varies within a species and is inherited.
#[derive(Clone, Copy, Debug)]
pub struct Heredity {
    pub of: Trait,
    /// The species' own value, around which the first agents' values are drawn.
    pub usual: Milli,
    /// The most by which a first agent differs from `usual`. `mutation` is the same for a child and its parent.
    pub spread: Milli,
    pub mutation: Milli,
    /// The upkeep of each unit above the usual value.
    pub cost: Milli,
}

/// When and where the agents of a species breed.
#[derive(Clone, Copy, Debug)]
pub struct Breeding {
    pub from_energy: Milli,
    pub chance: f64,
    pub range: Milli,
    pub crowd_radius: Milli,
    /// This many others of its species within the radius make a crowd.
    pub crowd_limit: usize,
}

/// How a species gets its energy, with the numbers of that role.
#[derive(Clone, Debug)]
pub enum Living {
    Producer { growth: Milli, seed_energy: Milli },
    Consumer(Consumer),
}

/// How a species that eats others moves, hunts and feeds.
#[derive(Clone, Debug)]
pub struct Consumer {
    pub diet: Vec<SpeciesId>,
    pub upkeep: Milli,
    pub hungry_below: Milli,
    pub speed: Milli,
    pub sight: Milli,
    pub reach: Milli,
    pub bite: Milli,
    /// Thousandths of a bite that become the eater's energy.
    pub keeps: Milli,
    pub kill_gain: Milli,
    pub wander_chance: f64,
    pub flees: Vec<SpeciesId>,
    pub catch_chance: f64,
    pub converts: bool,
}

/// A checked obstacle: a shape, still or moving, that some species cannot enter.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub name: String,
    pub shape: Shape,
    pub start: Point,
    pub velocity: Point,
    /// Whether it blocks each species, indexed by species id.
    pub blocks: Vec<bool>,
    pub color: Color,
    pub texture: Texture,
}

impl Scenario {
    pub fn built_in(name: &str) -> Result<Source> {
        Source::built_in("scenarios", name, &BUILT_IN)
    }

    pub fn load(source: Source, settings: &[Override]) -> Result<Self> {
        let mut file: file::ScenarioFile = source.parse()?;
        settings.iter().try_for_each(|setting| file.set(setting))?;
        Self::of(file, source, settings)
    }

    fn of(mut file: file::ScenarioFile, source: Source, settings: &[Override]) -> Result<Self> {
        let mut scenario = check::check(&mut file, source, settings)?;
        scenario.definition = to_toml(&file)?;
        Ok(scenario)
    }

    /// Rewrites overrides for the scenario that they produced, where an override of a `name` has renamed their owner.
    pub fn overrides_after_renaming(settings: &[Override]) -> Vec<Override> {
        let renamed = |(position, setting): (usize, &Override)| {
            let Some((owner, field)) = setting.key.rsplit_once('.') else {
                return setting.clone();
            };
            let mut owner = owner.to_owned();
            for later in &settings[position..] {
                if same_name(&later.key, &format!("{owner}.name")) {
                    owner = later.text();
                }
            }
            Override {
                key: format!("{owner}.{field}"),
                value: setting.value.clone(),
            }
        };
        settings.iter().enumerate().map(renamed).collect()
    }

    pub fn species_ids(&self) -> impl Iterator<Item = SpeciesId> + use<> {
        (0..self.species.len() as u16).map(SpeciesId)
    }

    /// Whether agents need an age or traits of their own, at any time.
    pub fn has_individuals(&self) -> bool {
        let changes = self.events.iter().flat_map(|event| &event.changes);
        let later = changes.map(|(_, species)| species);
        let mut all = self.species.iter().chain(later);
        all.any(|species| species.max_age.is_some() || !species.heredity.is_empty())
    }

    /// The last tick at which an event brings agents.
    pub fn last_arrival(&self) -> u64 {
        let adds_agents = |event: &&Event| event.adds.iter().any(|(_, count)| *count > 0);
        let arrivals = self.events.iter().filter(adds_agents);
        arrivals.map(|event| event.tick).max().unwrap_or(0)
    }

    pub fn starting_agents(&self) -> usize {
        self.species.iter().map(|species| species.count).sum()
    }

    /// A rough guess at the population of a run. Given time, producers spread until they are crowded.
    pub fn likely_agents(&self, ticks: u64) -> usize {
        let likely = |species: &Species| {
            let breeding = species.breeding;
            let patch = std::f64::consts::PI * breeding.crowd_radius.max(1).pow(2) as f64;
            let patches = (self.width * self.height) as f64 / patch;
            let generations = match species.is_producer() {
                true => (breeding.chance * ticks as f64).min(40.0),
                false => 0.0,
            };
            let unchecked = (species.count as u64).saturating_mul(1 << generations as u32);
            let crowded = (patches * breeding.crowd_limit as f64) as usize;
            (unchecked as usize).min(crowded).max(species.count)
        };
        let counts = self.species.iter().map(likely);
        counts.fold(0, usize::saturating_add).min(self.max_agents)
    }

    /// The names of the species that an obstacle stops.
    pub fn blocked_by(&self, obstacle: &Obstacle) -> Vec<String> {
        let species = self.species.iter().zip(&obstacle.blocks);
        let blocked = species.filter(|(_, is_blocked)| **is_blocked);
        blocked.map(|(species, _)| species.name.clone()).collect()
    }

    pub fn no_room_for(&self, species: SpeciesId) -> Error {
        let Species { name, region, .. } = &self.species[species.index()];
        let (x, y) = (self.width, self.height);
        let is_everywhere = *region == [Point::default(), Point { x, y }];
        let (key, other_way) = if is_everywhere {
            ("count", "enlarge the world")
        } else {
            ("region", "move the region")
        };
        let cause = format!("`{name}.{key}`: obstacles leave no free room for this species");
        let place = self.source.place(&format!("species.{species}.{key}"));
        let hint = format!("shrink the obstacles that block it, or {other_way}");
        Error::failed(cause).at(place).hint(hint)
    }
}

impl Species {
    pub fn is_producer(&self) -> bool {
        matches!(self.living, Living::Producer { .. })
    }
}
