//! What a landscape stores.

use rusqlite::Row;

use crate::model::{AgentId, ObstacleId, SpeciesId, named_enum};
use crate::scenario::{Agent, Milli, Point, Scenario, Shape, Trait};
use crate::store::{Batch, Readable, Record, StoredValue, TableLayout, TableRole, fields};

pub const TABLES: &[&TableLayout] = &[
    SpeciesName::LAYOUT,
    ObstacleEntry::LAYOUT,
    Census::LAYOUT,
    Birth::LAYOUT,
    TraitRow::LAYOUT,
    Death::LAYOUT,
    Position::LAYOUT,
    Placement::LAYOUT,
];

/// The rows of some ticks.
#[derive(Default)]
pub struct TickRows {
    pub censuses: Vec<Census>,
    pub births: Vec<Birth>,
    pub traits: Vec<TraitRow>,
    pub deaths: Vec<Death>,
    pub positions: Vec<Position>,
    pub placements: Vec<Placement>,
}

impl TickRows {
    pub fn is_full(&self) -> bool {
        let lives = self.censuses.len() + self.births.len() + self.traits.len() + self.deaths.len();
        lives + self.positions.len() + self.placements.len() >= Batch::FULL_AT_ROWS
    }

    pub fn add_to(self, batch: Batch) -> Batch {
        batch
            .with(self.censuses)
            .with(self.births)
            .with(self.traits)
            .with(self.deaths)
            .with(self.positions)
            .with(self.placements)
    }
}

/// The species and the obstacles of a scenario.
pub fn opening(scenario: &Scenario) -> Batch {
    let named = scenario.species_ids().zip(&scenario.species);
    let species = named.map(|(id, species)| SpeciesName(id, species.name.clone()));
    let numbered = (1..).map(ObstacleId).zip(&scenario.obstacles);
    let obstacles = numbered.map(|(id, obstacle)| ObstacleEntry {
        id,
        name: obstacle.name.clone(),
        shape: obstacle.shape,
        blocks: serde_json::Value::from(scenario.blocked_by(obstacle)).to_string(),
    });
    Batch::opening()
        .with(species.collect())
        .with(obstacles.collect())
}

/// A row of `_species`: the id and the name of a species.
#[derive(Clone)]
pub struct SpeciesName(SpeciesId, String);

impl Record for SpeciesName {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_species",
        view: "ticks",
        columns: &["species_id", "name"],
        order: &["species_id"],
        role: TableRole::Opening,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.0, &self.1]
    }
}

#[derive(Clone)]
struct ObstacleEntry {
    id: ObstacleId,
    name: String,
    shape: Shape,
    /// The names of the species that it stops, in JSON.
    blocks: String,
}

impl Record for ObstacleEntry {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_obstacles",
        view: "obstacles",
        columns: &["obstacle_id", "name", "radius", "width", "height", "blocks"],
        order: &["obstacle_id"],
        role: TableRole::Opening,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let (radius, width, height) = match self.shape {
            Shape::Circle { radius } => (Some(radius), None, None),
            Shape::Rect { width, height } => (None, Some(width), Some(height)),
        };
        fields![self.id, &self.name, radius, width, height, &self.blocks]
    }
}

/// One species at the end of one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    pub tick: u64,
    pub species: SpeciesId,
    pub population: u64,
    pub births: u64,
    pub deaths: u64,
    pub refused_births: u64,
    pub energy: Milli,
}

impl Record for Census {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_ticks",
        view: "ticks",
        columns: &[
            "tick",
            "species_id",
            "population",
            "births",
            "deaths",
            "refused_births",
            "energy",
        ],
        order: &["tick", "species_id"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![
            self.tick,
            self.species,
            self.population,
            self.births,
            self.deaths,
            self.refused_births,
            self.energy
        ]
    }
}

impl Readable for Census {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (tick, species, population, births, deaths, refused_births, energy) = row.try_into()?;
        Ok(Self {
            tick,
            species,
            population,
            births,
            deaths,
            refused_births,
            energy,
        })
    }
}

/// A row of `_births`: an agent's arrival in the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Birth {
    pub tick: u64,
    pub agent: AgentId,
    pub species: SpeciesId,
    pub parent: Option<AgentId>,
}

impl Record for Birth {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_births",
        view: "agents",
        columns: &["tick", "agent_id", "species_id", "parent_id"],
        order: &["agent_id"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.tick, self.agent, self.species, self.parent]
    }
}

named_enum! {
    /// Why an agent died.
    Cause {
        Starved = "starved",
        Overharvested = "overharvested",
        Eaten = "eaten",
        Crushed = "crushed",
        Converted = "converted",
        OldAge = "old_age",
        Culled = "culled",
    }
}

/// A row of `_deaths`: when and how an agent died.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Death {
    pub tick: u64,
    pub agent: AgentId,
    pub cause: Cause,
    pub eaten_by: Option<AgentId>,
}

impl Record for Death {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_deaths",
        view: "agents",
        columns: &["tick", "agent_id", "cause", "eaten_by"],
        order: &["tick", "agent_id"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.tick, self.agent, self.cause as i64, self.eaten_by]
    }
}

/// One trait of an agent, which it has from the tick of its birth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraitRow {
    pub tick: u64,
    pub agent: AgentId,
    pub of: Trait,
    pub value: Milli,
}

impl Record for TraitRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_traits",
        view: "traits",
        columns: &["tick", "agent_id", "trait", "value"],
        order: &["agent_id", "trait"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.tick, self.agent, self.of as i64, self.value]
    }
}

/// An agent in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub tick: u64,
    pub agent: Agent,
}

impl Record for Position {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_positions",
        view: "positions",
        columns: &["tick", "agent_id", "species_id", "x", "y", "energy"],
        order: &["tick", "agent_id"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let (agent, Point { x, y }) = (self.agent, self.agent.at);
        fields![self.tick, agent.id, agent.species, x, y, agent.energy]
    }
}

impl Readable for Position {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let agent = Agent {
            id: row.get(1)?,
            species: row.get(2)?,
            at: read_point(row, 3)?,
            energy: row.get::<_, u32>(5)?.into(),
        };
        Ok(Self {
            tick: row.get(0)?,
            agent,
        })
    }
}

/// An obstacle's centre in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub tick: u64,
    pub obstacle: ObstacleId,
    pub centre: Point,
}

impl Record for Placement {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_placements",
        view: "obstacles",
        columns: &["tick", "obstacle_id", "x", "y"],
        order: &["tick", "obstacle_id"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.tick, self.obstacle, self.centre.x, self.centre.y]
    }
}

impl Readable for Placement {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            tick: row.get(0)?,
            obstacle: row.get(1)?,
            centre: read_point(row, 2)?,
        })
    }
}

/// Reads 32 bits, so that a damaged position cannot make a distance overflow.
fn read_point(row: &Row, first: usize) -> rusqlite::Result<Point> {
    let x = row.get::<_, u32>(first)?.into();
    let y = row.get::<_, u32>(first + 1)?.into();
    Ok(Point { x, y })
}
