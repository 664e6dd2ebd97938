//! Checks a `[[species]]`, and writes its defaults into it.

use itertools::Itertools;

use super::file::{LookFile, SpeciesFile, SpeciesRole, TraitFile};
use super::keys::{ENERGY, KeyChecker, LENGTH, MAX_AGENTS, SHARE, SOME_ENERGY, SpeciesNames};
use super::{Breeding, Consumer, Heredity, Living, MAX_TICKS, Point, Species, Sprite, Trait, UNIT};
use crate::error::{Error, Result};
use crate::model::Named;
use crate::sorting::OrderInPlace;

pub fn check_species(
    keys: &KeyChecker,
    file: &mut SpeciesFile,
    index: usize,
    names: &SpeciesNames,
    world: Point,
) -> Result<Species> {
    let is_producer = file.role == SpeciesRole::Producer;
    let by_role = |producer: f64, consumer: f64| if is_producer { producer } else { consumer };
    let (colors, looks) = match file.role {
        SpeciesRole::Producer => (
            ["green", "teal", "yellow", "pink"],
            ["sprout", "tree", "flower", "mushroom"],
        ),
        SpeciesRole::Consumer => (
            ["red", "purple", "orange", "blue"],
            ["rabbit", "fiend", "person", "fox"],
        ),
    };
    let color = keys.color(file.color.get_or_insert_with(|| colors[index % 4].into()))?;
    let usual_look = LookFile::Text(looks[index % 4].into());
    let look = file.look.get_or_insert(usual_look);
    let sprite = Sprite::new(look, color, &file.name).map_err(|error| keys.blame("look", error))?;
    let most = *file.max_energy.get_or_insert(by_role(20.0, 40.0));
    let max_energy = keys.amount("max_energy", most, SOME_ENERGY)?;
    let share_of_most = |share: f64| (most * share).max(0.002).min(most);
    let is_above_most = |energy: &&mut f64| **energy > most && energy.is_finite();
    if let Some(energy) = file.energy.as_mut().filter(is_above_most) {
        // If only `max_energy` was overridden, as in a sweep, the starting energy is lowered to match.
        if keys.setting("max_energy").is_none() || keys.setting("energy").is_some() {
            let error = Error::failed(format!("{energy} is above its `max_energy` of {most}"));
            return Err(keys.blame("energy", error.hint("lower it, or raise that")));
        }
        *energy = most;
    }
    let breed_at = share_of_most(0.75);
    let birth_range = by_role(10.0, 2.0);
    let radius = by_role(4.0, 6.0);
    let crowd_limit = *file.crowd_limit.get_or_insert(3);
    let check_age = |age| keys.whole("max_age", age, 1..=MAX_TICKS as i64);
    Ok(Species {
        name: file.name.clone(),
        count: keys.whole("count", file.count, 0..=MAX_AGENTS)?,
        color,
        sprite,
        energy: keys.optional("energy", &mut file.energy, share_of_most(0.5), SOME_ENERGY)?,
        max_energy,
        breeding: Breeding {
            from_energy: keys.optional("breed_at", &mut file.breed_at, breed_at, SOME_ENERGY)?,
            chance: keys.chance("breed_chance", &mut file.breed_chance, by_role(0.1, 0.05))?,
            range: keys.optional("birth_range", &mut file.birth_range, birth_range, LENGTH)?,
            crowd_radius: keys.optional("crowd_radius", &mut file.crowd_radius, radius, LENGTH)?,
            crowd_limit: keys.whole("crowd_limit", crowd_limit, 1..=MAX_AGENTS)?,
        },
        living: if is_producer {
            check_producer(keys, file, most)?
        } else {
            check_consumer(keys, file, most, names)?
        },
        max_age: file.max_age.map(check_age).transpose()?.map(|n| n as u64),
        region: check_region(keys, file.region, world)?,
        heredity: check_traits(keys, file)?,
    })
}

/// The corners of a species' starting region, clipped to the world.
fn check_region(keys: &KeyChecker, region: Option<[f64; 4]>, world: Point) -> Result<[Point; 2]> {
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
        let hint = "give its centre and its size: [x, y, width, height]";
        return Err(keys.refuse("region", "it lies outside the world", hint));
    }
    Ok([first, last])
}

/// Checks the inherited traits. A consumer's defaults must already be written into `file`.
fn check_traits(keys: &KeyChecker, file: &SpeciesFile) -> Result<Vec<Heredity>> {
    let heredity = |(name, written): (&String, &TraitFile)| {
        let key = |field: &str| format!("traits.{name}{field}");
        let of = Trait::from_name(name);
        let usual = of.and_then(|of| [file.speed, file.sight, file.bite][of as usize]);
        let Some((of, usual)) = of.zip(usual) else {
            let cause = format!("`{name}` cannot be inherited by a {}", file.role);
            let hint = "the traits are a consumer's speed, sight and bite";
            return Err(keys.refuse(&key(""), &cause, hint));
        };
        let usual = keys.amount(name, usual, LENGTH)?;
        let share = |field, share| keys.amount(&key(field), share, SHARE);
        Ok(Heredity {
            of,
            usual,
            spread: usual * share(".spread", written.spread)? / UNIT,
            mutation: usual * share(".mutation", written.mutation)? / UNIT,
            cost: keys.amount(&key(".cost"), written.cost, ENERGY)?,
        })
    };
    let mut all: Vec<Heredity> = file.traits.iter().flatten().map(heredity).try_collect()?;
    all.order_by_key(|heredity| heredity.of as u8);
    Ok(all)
}

fn check_producer(keys: &KeyChecker, file: &mut SpeciesFile, max_energy: f64) -> Result<Living> {
    let consumers_keys = [
        ("diet", file.diet.is_some()),
        ("upkeep", file.upkeep.is_some()),
        ("hungry_below", file.hungry_below.is_some()),
        ("speed", file.speed.is_some()),
        ("sight", file.sight.is_some()),
        ("reach", file.reach.is_some()),
        ("bite", file.bite.is_some()),
        ("keeps", file.keeps.is_some()),
        ("kill_gain", file.kill_gain.is_some()),
        ("wander_chance", file.wander_chance.is_some()),
        ("flees", file.flees.is_some()),
        ("catch_chance", file.catch_chance.is_some()),
        ("converts", file.converts.is_some()),
    ];
    keys.forbid(&consumers_keys, "a producer")?;
    let tenth = (max_energy / 10.0).max(0.001);
    Ok(Living::Producer {
        growth: keys.optional("growth", &mut file.growth, 1.0, ENERGY)?,
        seed_energy: keys.optional("seed_energy", &mut file.seed_energy, tenth, SOME_ENERGY)?,
    })
}

fn check_consumer(
    keys: &KeyChecker,
    file: &mut SpeciesFile,
    max_energy: f64,
    names: &SpeciesNames,
) -> Result<Living> {
    let producers_keys = [
        ("growth", file.growth.is_some()),
        ("seed_energy", file.seed_energy.is_some()),
    ];
    keys.forbid(&producers_keys, "a consumer")?;
    let nearly_full = max_energy * 0.9;
    let diet = file.diet.as_ref().ok_or_else(|| keys.missing("diet"))?;
    Ok(Living::Consumer(Consumer {
        diet: keys.species("diet", diet, names)?,
        flees: keys.species("flees", file.flees.as_deref().unwrap_or_default(), names)?,
        catch_chance: keys.within_range("catch_chance", file.catch_chance.unwrap_or(1.0), SHARE)?,
        converts: file.converts.unwrap_or(false),
        upkeep: keys.optional("upkeep", &mut file.upkeep, 1.0, ENERGY)?,
        hungry_below: keys.optional("hungry_below", &mut file.hungry_below, nearly_full, ENERGY)?,
        speed: keys.optional("speed", &mut file.speed, 1.5, LENGTH)?,
        sight: keys.optional("sight", &mut file.sight, 4.0, LENGTH)?,
        reach: keys.optional("reach", &mut file.reach, 1.0, LENGTH)?,
        bite: keys.optional("bite", &mut file.bite, 3.0, ENERGY)?,
        keeps: keys.optional("keeps", &mut file.keeps, 0.7, SHARE)?,
        kill_gain: keys.optional("kill_gain", &mut file.kill_gain, 15.0, ENERGY)?,
        wander_chance: keys.chance("wander_chance", &mut file.wander_chance, 0.2)?,
    }))
}
