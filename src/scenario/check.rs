//! Checks a scenario file as a whole, and writes the defaults into it.

use std::path::Path;

use itertools::Itertools;

use super::file::ScenarioFile;
use super::keys::{KeyChecker, MAX_AGENTS, MAX_LENGTH, SpeciesNames};
use super::obstacles::check_obstacle;
use super::species::check_species;
use super::{MAX_TICKS, Point, Scenario, Species, events};
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source};
use crate::model::words::{count, fold, thousands};

const USUAL_TICKS: u64 = 100;
const MAX_SPECIES: usize = 256;
const MAX_OBSTACLES: usize = 1000;

pub fn check(file: &mut ScenarioFile, source: Source, settings: &[Override]) -> Result<Scenario> {
    let world = KeyChecker::top(&source, settings);
    let size = Point {
        x: world.amount("width", file.width, 1.0..=MAX_LENGTH)?,
        y: world.amount("height", file.height, 1.0..=MAX_LENGTH)?,
    };
    let max_agents = *file.max_agents.get_or_insert(100_000);
    let max_agents = world.whole("max_agents", max_agents, 1..=MAX_AGENTS)?;
    world.at_most("species", file.species.len(), MAX_SPECIES)?;
    world.at_most("obstacle", file.obstacle.len(), MAX_OBSTACLES)?;
    if file.species.is_empty() {
        let hint = "add a [[species]] with name, role and count";
        return Err(world.refuse("species", "there are none", hint));
    }
    if let Some(name) = file.names().duplicates_by(|name| fold(name)).next() {
        return Err(Error::failed(format!("the name `{name}` is used twice"))
            .at(&source.origin)
            .hint("give each species and obstacle its own"));
    }
    let names = SpeciesNames::new(file.species.iter().map(|own| own.name.clone()).collect());
    let species = file.species.iter_mut().enumerate().map(|(index, species)| {
        let keys = world.within("species", index, &species.name)?;
        check_species(&keys, species, index, &names, size)
    });
    let species: Vec<Species> = species.try_collect()?;
    let obstacles = file.obstacle.iter_mut().enumerate();
    let obstacles = obstacles.map(|(index, obstacle)| {
        let keys = world.within("obstacle", index, &obstacle.name)?;
        check_obstacle(&keys, obstacle, (file.width, file.height), &names)
    });
    let obstacles = obstacles.try_collect()?;
    let events = events::check(&world, file, &names, size)?;
    let ticks = match (file.ticks, events.last()) {
        (Some(ticks), _) => world.whole("ticks", ticks, 1..=MAX_TICKS as i64)? as u64,
        // An event shows only in what follows it.
        (None, Some(last)) if last.tick >= USUAL_TICKS => (2 * last.tick).min(MAX_TICKS),
        (None, _) => USUAL_TICKS,
    };
    let agents: usize = species.iter().map(|species| species.count).sum();
    if agents > max_agents {
        let starting = count(agents, "agent");
        let cause = format!(
            "the limit is {}, but the run starts with {starting}",
            thousands(max_agents)
        );
        return Err(world.refuse("max_agents", &cause, "raise it, or lower a species' count"));
    }
    let stem = Path::new(&source.origin).file_stem().unwrap_or_default();
    let name = file.name.get_or_insert(stem.to_string_lossy().into_owned());
    Ok(Scenario {
        name: name.clone(),
        description: file.description.clone(),
        definition: String::new(),
        width: size.x,
        height: size.y,
        max_agents,
        ticks,
        species,
        obstacles,
        events,
        source,
    })
}
