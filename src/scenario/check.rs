//! Checks every key of a scenario file, and writes the defaults into it.

use std::ops::RangeInclusive;
use std::path::Path;

use itertools::Itertools;

use super::file::{LookFile, ObstacleFile, Role, ScenarioFile, ShapeName, SpeciesFile, TraitFile};
use super::keys::{Keys, Names};
use super::{
    Breeding, Consumer, Heredity, Living, MAX_TICKS, Obstacle, Point, Scenario, Shape, Species,
    Sprite, Texture, Trait, UNIT, events,
};
use crate::error::{Error, Result};
use crate::model::Named;
use crate::model::definition::{Override, Source};
use crate::model::words::{count, fold, thousands};

const MAX_SPECIES: usize = 256;
const MAX_OBSTACLES: usize = 1000;
pub(super) const MAX_AGENTS: i64 = 5_000_000;
/// Keeps the squares of distances, in thousandths, within 64 bits.
const MAX_LENGTH: f64 = 100_000.0;
const LENGTH: RangeInclusive<f64> = 0.0..=MAX_LENGTH;
const SIZE: RangeInclusive<f64> = 0.001..=MAX_LENGTH;
const ENERGY: RangeInclusive<f64> = 0.0..=1e6;
const SOME_ENERGY: RangeInclusive<f64> = 0.001..=1e6;
const SHARE: RangeInclusive<f64> = 0.0..=1.0;

pub fn check(file: &mut ScenarioFile, source: Source, settings: &[Override]) -> Result<Scenario> {
    let world = Keys {
        source: &source,
        settings,
        table: String::new(),
        owner: String::new(),
        are_flags: false,
    };
    let width = world.amount("width", file.width, 1.0..=MAX_LENGTH)?;
    let height = world.amount("height", file.height, 1.0..=MAX_LENGTH)?;
    let max_agents = world.whole(
        "max_agents",
        *file.max_agents.get_or_insert(100_000),
        1..=MAX_AGENTS,
    )?;
    for (key, entries, most) in [
        ("species", file.species.len(), MAX_SPECIES),
        ("obstacle", file.obstacle.len(), MAX_OBSTACLES),
    ] {
        if entries > most {
            return Err(world.blame(
                key,
                Error::failed(format!("there are {entries}")).hint(format!("the limit is {most}")),
            ));
        }
    }
    if file.species.is_empty() {
        return Err(world.blame(
            "species",
            Error::failed("there are none").hint("add a [[species]] with name, role and count"),
        ));
    }
    if let Some(name) = file.names().duplicates_by(|name| fold(name)).next() {
        return Err(Error::failed(format!("the name `{name}` is used twice"))
            .at(&source.origin)
            .hint("give each species and obstacle its own"));
    }
    let names = file
        .species
        .iter()
        .map(|species| species.name.clone())
        .collect_vec();
    let names = Names::new(names);
    let species = file.species.iter_mut().enumerate().map(|(index, species)| {
        check_species(
            &world.within("species", index, &species.name)?,
            species,
            index,
            &names,
            Point {
                x: width,
                y: height,
            },
        )
    });
    let species: Vec<Species> = species.try_collect()?;
    let obstacles = file
        .obstacle
        .iter_mut()
        .enumerate()
        .map(|(index, obstacle)| {
            check_obstacle(
                &world.within("obstacle", index, &obstacle.name)?,
                obstacle,
                (file.width, file.height),
                &names,
            )
        });
    let obstacles = obstacles.try_collect()?;
    let events = events::check(
        &world,
        file,
        &names,
        Point {
            x: width,
            y: height,
        },
    )?;
    let agents: usize = species.iter().map(|species| species.count).sum();
    if agents > max_agents {
        let error = Error::failed(format!(
            "it is {}, and {} start",
            thousands(max_agents),
            count(agents, "agent")
        ));
        return Err(world.blame(
            "max_agents",
            error.hint("raise it, or lower a species' count"),
        ));
    }
    let stem = || {
        Path::new(&source.origin)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let name = file.name.get_or_insert_with(stem).clone();
    let description = file.description.clone();
    Ok(Scenario {
        name,
        description,
        definition: String::new(),
        width,
        height,
        max_agents,
        species,
        obstacles,
        events,
        source,
    })
}

pub(super) fn check_species(
    keys: &Keys,
    file: &mut SpeciesFile,
    index: usize,
    names: &Names,
    world: Point,
) -> Result<Species> {
    let is_producer = file.role == Role::Producer;
    let by_role = |producer: f64, consumer: f64| if is_producer { producer } else { consumer };
    let (colors, looks) = match file.role {
        Role::Producer => (
            ["green", "teal", "yellow", "pink"],
            ["sprout", "tree", "flower", "mushroom"],
        ),
        Role::Consumer => (
            ["red", "purple", "orange", "blue"],
            ["rabbit", "fiend", "person", "fox"],
        ),
    };
    let color = keys.color(file.color.get_or_insert_with(|| colors[index % 4].into()))?;
    let look = file
        .look
        .get_or_insert_with(|| LookFile::Text(looks[index % 4].into()));
    let sprite = Sprite::new(look, color, &file.name).map_err(|error| keys.blame("look", error))?;
    let most = *file.max_energy.get_or_insert(by_role(20.0, 40.0));
    let max_energy = keys.amount("max_energy", most, SOME_ENERGY)?;
    let share_of_most = |share: f64| (most * share).max(0.002).min(most);
    if let Some(energy) = file
        .energy
        .as_mut()
        .filter(|energy| **energy > most && energy.is_finite())
    {
        // Lowering only the ceiling, as a sweep may, takes the start down with it.
        if keys.setting("max_energy").is_none() || keys.setting("energy").is_some() {
            let error = Error::failed(format!("{energy} is above its `max_energy` of {most}"));
            return Err(keys.blame("energy", error.hint("lower it, or raise that")));
        }
        *energy = most;
    }
    Ok(Species {
        name: file.name.clone(),
        count: keys.whole("count", file.count, 0..=MAX_AGENTS)?,
        color,
        sprite,
        energy: keys.optional("energy", &mut file.energy, share_of_most(0.5), SOME_ENERGY)?,
        max_energy,
        breeding: Breeding {
            from_energy: keys.optional(
                "breed_at",
                &mut file.breed_at,
                share_of_most(0.75),
                SOME_ENERGY,
            )?,
            chance: keys.within_range(
                "breed_chance",
                *file.breed_chance.get_or_insert(by_role(0.1, 0.05)),
                SHARE,
            )?,
            range: keys.optional(
                "birth_range",
                &mut file.birth_range,
                by_role(10.0, 2.0),
                LENGTH,
            )?,
            crowd_radius: keys.optional(
                "crowd_radius",
                &mut file.crowd_radius,
                by_role(4.0, 6.0),
                LENGTH,
            )?,
            crowd_limit: keys.whole(
                "crowd_limit",
                *file.crowd_limit.get_or_insert(3),
                1..=MAX_AGENTS,
            )?,
        },
        living: if is_producer {
            check_producer(keys, file, most)?
        } else {
            check_consumer(keys, file, most, names)?
        },
        max_age: file
            .max_age
            .map(|age| keys.whole("max_age", age, 1..=MAX_TICKS as i64))
            .transpose()?
            .map(|age| age as u64),
        region: check_region(keys, file.region, world)?,
        heredity: check_traits(keys, file)?,
    })
}

/// The part of it that is in the world.
fn check_region(keys: &Keys, region: Option<[f64; 4]>, world: Point) -> Result<[Point; 2]> {
    let Some(region) = region else {
        return Ok([Point::default(), world]);
    };
    let [x, y, width, height] = region.map(|length| keys.amount("region", length, LENGTH));
    let (x, y, across, down) = (x?, y?, width? / 2, height? / 2);
    let first = Point {
        x: (x - across).max(0),
        y: (y - down).max(0),
    };
    let last = Point {
        x: (x + across).min(world.x),
        y: (y + down).min(world.y),
    };
    if first.x > last.x || first.y > last.y {
        let outside = Error::failed("it lies outside the world");
        return Err(keys.blame(
            "region",
            outside.hint("give its centre and its size: [x, y, width, height]"),
        ));
    }
    Ok([first, last])
}

/// A consumer's defaults are written in by now.
fn check_traits(keys: &Keys, file: &SpeciesFile) -> Result<Vec<Heredity>> {
    let heredity = |(name, written): (&String, &TraitFile)| {
        let key = |field: &str| format!("traits.{name}{field}");
        let of = Trait::from_name(name);
        let usual = of.and_then(|of| [file.speed, file.sight, file.bite][of as usize]);
        let Some((of, usual)) = of.zip(usual) else {
            let error = Error::failed(format!("`{name}` cannot be inherited by a {}", file.role));
            return Err(keys.blame(
                &key(""),
                error.hint("the traits are a consumer's speed, sight and bite"),
            ));
        };
        let usual = keys.amount(name, usual, LENGTH)?;
        let share = |field, share| {
            keys.amount(&key(field), share, SHARE)
                .map(|share| usual * share / UNIT)
        };
        Ok(Heredity {
            of,
            usual,
            spread: share(".spread", written.spread)?,
            mutation: share(".mutation", written.mutation)?,
            cost: keys.amount(&key(".cost"), written.cost, ENERGY)?,
        })
    };
    let mut all: Vec<Heredity> = file.traits.iter().flatten().map(heredity).try_collect()?;
    all.sort_by_key(|heredity| heredity.of as u8);
    Ok(all)
}

fn check_producer(keys: &Keys, file: &mut SpeciesFile, max_energy: f64) -> Result<Living> {
    let consumers_keys = [
        ("diet", file.diet.as_ref().map(|_| 0.0)),
        ("upkeep", file.upkeep),
        ("hungry_below", file.hungry_below),
        ("speed", file.speed),
        ("sight", file.sight),
        ("reach", file.reach),
        ("bite", file.bite),
        ("keeps", file.keeps),
        ("kill_gain", file.kill_gain),
        ("wander_chance", file.wander_chance),
        ("flees", file.flees.as_ref().map(|_| 0.0)),
        ("catch_chance", file.catch_chance),
        ("converts", file.converts.map(f64::from)),
    ];
    keys.forbid(&consumers_keys, "a producer")?;
    Ok(Living::Producer {
        growth: keys.optional("growth", &mut file.growth, 1.0, ENERGY)?,
        seed_energy: keys.optional(
            "seed_energy",
            &mut file.seed_energy,
            (max_energy / 10.0).max(0.001),
            SOME_ENERGY,
        )?,
    })
}

fn check_consumer(
    keys: &Keys,
    file: &mut SpeciesFile,
    max_energy: f64,
    names: &Names,
) -> Result<Living> {
    keys.forbid(
        &[("growth", file.growth), ("seed_energy", file.seed_energy)],
        "a consumer",
    )?;
    let diet = file.diet.as_ref().ok_or_else(|| keys.missing("diet"))?;
    Ok(Living::Consumer(Consumer {
        diet: keys.species("diet", diet, names)?,
        flees: keys.species("flees", file.flees.as_deref().unwrap_or_default(), names)?,
        catch_chance: keys.within_range("catch_chance", file.catch_chance.unwrap_or(1.0), SHARE)?,
        converts: file.converts.unwrap_or(false),
        upkeep: keys.optional("upkeep", &mut file.upkeep, 1.0, ENERGY)?,
        hungry_below: keys.optional(
            "hungry_below",
            &mut file.hungry_below,
            max_energy * 0.9,
            ENERGY,
        )?,
        speed: keys.optional("speed", &mut file.speed, 1.5, LENGTH)?,
        sight: keys.optional("sight", &mut file.sight, 4.0, LENGTH)?,
        reach: keys.optional("reach", &mut file.reach, 1.0, LENGTH)?,
        bite: keys.optional("bite", &mut file.bite, 3.0, ENERGY)?,
        keeps: keys.optional("keeps", &mut file.keeps, 0.7, SHARE)?,
        kill_gain: keys.optional("kill_gain", &mut file.kill_gain, 15.0, ENERGY)?,
        wander_chance: keys.within_range(
            "wander_chance",
            *file.wander_chance.get_or_insert(0.2),
            SHARE,
        )?,
    }))
}

fn check_obstacle(
    keys: &Keys,
    file: &mut ObstacleFile,
    (width, height): (f64, f64),
    names: &Names,
) -> Result<Obstacle> {
    let size =
        |key, value: Option<f64>| keys.amount(key, value.ok_or_else(|| keys.missing(key))?, SIZE);
    let (shape, usual_texture) = match file.shape {
        ShapeName::Circle => {
            keys.forbid(
                &[("width", file.width), ("height", file.height)],
                "a circle",
            )?;
            (
                Shape::Circle {
                    radius: size("radius", file.radius)?,
                },
                Texture::Rock,
            )
        }
        ShapeName::Rect => {
            keys.forbid(&[("radius", file.radius)], "a rect")?;
            (
                Shape::Rect {
                    width: size("width", file.width)?,
                    height: size("height", file.height)?,
                },
                Texture::Fence,
            )
        }
    };
    let blocked = keys.species(
        "blocks",
        file.blocks.get_or_insert_with(|| names.listed.clone()),
        names,
    )?;
    let mut blocks = vec![false; names.listed.len()];
    blocked
        .iter()
        .for_each(|species| blocks[species.index()] = true);
    let speed = |along: f64| keys.amount("velocity", along, -MAX_LENGTH..=MAX_LENGTH);
    let velocity = Point {
        x: speed(file.velocity[0])?,
        y: speed(file.velocity[1])?,
    };
    // A still obstacle may lie outside the world, so that --set can shrink the world around it.
    let (width, height) = if velocity == Point::default() {
        (MAX_LENGTH, MAX_LENGTH)
    } else {
        (width, height)
    };
    let texture = *file.look.get_or_insert(usual_texture);
    Ok(Obstacle {
        name: file.name.clone(),
        shape,
        start: Point {
            x: keys.amount("x", file.x, 0.0..=width)?,
            y: keys.amount("y", file.y, 0.0..=height)?,
        },
        velocity,
        blocks,
        color: keys.color(
            file.color
                .get_or_insert_with(|| texture.default_color().into()),
        )?,
        texture,
    })
}
