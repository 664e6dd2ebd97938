//! Checks a scenario file as a whole, and writes the defaults into it.

use std::path::Path;

use itertools::Itertools;

use super::file::ScenarioFile;
use super::keys::{Keys, MAX_AGENTS, MAX_LENGTH, Names};
use super::obstacles::check_obstacle;
use super::species::check_species;
use super::{Point, Scenario, Species, events};
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source};
use crate::model::words::{count, fold, thousands};

const MAX_SPECIES: usize = 256;
const MAX_OBSTACLES: usize = 1000;

pub fn check(file: &mut ScenarioFile, source: Source, settings: &[Override]) -> Result<Scenario> {
    let world = Keys::top(&source, settings);
    let width = world.amount("width", file.width, 1.0..=MAX_LENGTH)?;
    let height = world.amount("height", file.height, 1.0..=MAX_LENGTH)?;
    let size = Point {
        x: width,
        y: height,
    };
    let max_agents = world.whole(
        "max_agents",
        *file.max_agents.get_or_insert(100_000),
        1..=MAX_AGENTS,
    )?;
    world.at_most("species", file.species.len(), MAX_SPECIES)?;
    world.at_most("obstacle", file.obstacle.len(), MAX_OBSTACLES)?;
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
        let keys = world.within("species", index, &species.name)?;
        check_species(&keys, species, index, &names, size)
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
    let events = events::check(&world, file, &names, size)?;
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
