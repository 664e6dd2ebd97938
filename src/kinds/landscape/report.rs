//! The report of a landscape: how each species fared, and why the run ended.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::charts::{self, TraitCourse};
use super::effects::{self, Aftermath};
use super::past::{self, DeathCounts};
use super::rows::{Cause, Census};
use crate::error::Result;
use crate::kinds::{Battle, Request};
use crate::model::words::count;
use crate::model::{Cell, Table, row};
use crate::report::{Audience, Chart, Report, Section};
use crate::scenario::{Species, in_units};
use crate::store::Store;

/// One species' censuses through a whole run.
pub struct Lifeline {
    pub species: Species,
    /// One for each tick, and so never empty.
    censuses: Vec<Census>,
}

impl Lifeline {
    pub fn all(store: &Store, battle: &Battle) -> Result<Vec<Self>> {
        let species = past::scenario(battle)?.species;
        let censuses = past::censuses(store, battle, species.len())?;
        let lifeline = |(species, censuses)| Self { species, censuses };
        Ok(species.into_iter().zip(censuses).map(lifeline).collect())
    }

    pub fn have_all_died(lifelines: &[Self]) -> bool {
        lifelines.iter().all(|life| life.last() == 0)
            && lifelines.iter().any(|life| life.extinction().is_some())
    }

    pub fn populations(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.censuses.iter().map(|census| census.population)
    }

    pub fn last(&self) -> u64 {
        self.populations().next_back().unwrap_or(0)
    }

    /// Nobody is alive after a run that ended early.
    pub fn population_at(&self, tick: u64) -> u64 {
        self.censuses
            .get(tick as usize)
            .map_or(0, |census| census.population)
    }

    /// The last tick whose population is known. A run that died out early counts as empty up to its planned end.
    pub fn known_until(battle: &Battle) -> u64 {
        match battle.is_finished() {
            true => battle.setup.planned_steps,
            false => battle.steps,
        }
    }

    /// The mean population over these ticks, if there are any.
    pub fn mean(&self, ticks: RangeInclusive<u64>) -> Option<f64> {
        let length = ticks.end().checked_sub(*ticks.start())? + 1;
        let within = self
            .populations()
            .skip(*ticks.start() as usize)
            .take(length as usize);
        Some(within.sum::<u64>() as f64 / length as f64)
    }

    /// The tick at which it died out, if it has not come back.
    pub fn extinction(&self) -> Option<u64> {
        let empty = self
            .censuses
            .iter()
            .rev()
            .take_while(|census| census.population == 0);
        empty
            .filter(|census| census.deaths > 0)
            .map(|census| census.tick)
            .next()
    }

    pub fn refused_births(&self) -> u64 {
        self.censuses
            .iter()
            .map(|census| census.refused_births)
            .sum()
    }
}

/// How the run stands or ended, and what befell whole species.
pub fn outcome(battle: &Battle, lifelines: &[Lifeline]) -> Vec<String> {
    let alive = lifelines
        .iter()
        .map(|life| format!("{} {}", life.species.name, life.last()))
        .join(", ");
    let ending = match battle.steps {
        tick if battle.is_finished() && Lifeline::have_all_died(lifelines) => {
            format!("The run ended at tick {tick}, when its last agent died.")
        }
        tick if battle.is_finished() => {
            format!("The run ended at its last tick, {tick}. Alive: {alive}.")
        }
        tick => format!("Alive at tick {tick}: {alive}."),
    };
    let extinctions = lifelines.iter().filter_map(|life| {
        let (name, tick) = (&life.species.name, life.extinction()?);
        Some(format!("{name} died out at tick {tick}."))
    });
    let refused: u64 = lifelines.iter().map(Lifeline::refused_births).sum();
    let refusals =
        (refused > 0).then(|| format!("max_agents refused {}.", count(refused, "birth")));
    std::iter::once(ending)
        .chain(extinctions)
        .chain(refusals)
        .collect()
}

pub fn report(store: &Store, battle: &Battle, _: &Request) -> Result<Report> {
    let (scenario, lifelines) = (past::scenario(battle)?, Lifeline::all(store, battle)?);
    let fates = past::fates(store, battle.id, lifelines.len())?;
    let mut species = species(&lifelines, &fates)
        .charting(Chart::Animation(Vec::new()))
        .charting(Chart::Lines(charts::populations(&scenario, &lifelines)));
    species
        .charts
        .extend(charts::phases(&lifelines).map(Chart::Lines));
    let events = scenario
        .events
        .iter()
        .filter(|event| event.tick <= battle.steps);
    let events = Table::new(
        "tick event",
        events.map(|event| row![event.tick, &event.label]),
    );
    let lead = outcome(battle, &lifelines);
    let traits = TraitCourse::all(store, battle, &scenario)?;
    let effects = effects::section(
        &Aftermath::all(&scenario, battle.steps),
        &lifelines,
        &traits,
    );
    let sections = vec![
        species,
        deaths(&lifelines, &fates),
        ticks(lifelines, battle.steps),
        Section::new("events", "Events", events).only_for(Audience::Programs),
        effects,
        charts::traits(&traits, &scenario, battle.steps),
    ];
    Ok(battle.report("species", sections).leading(lead))
}

/// The columns that follow `deaths`.
const CAUSES: &str = "starved overharvested eaten crushed mean_lifespan converted old_age culled";

/// For `deaths` and [`CAUSES`].
fn of_deaths(fates: &DeathCounts) -> Vec<Cell> {
    // The rare causes come after the lifespan, in the order of `Cause`.
    let (usual, rare) = fates.by_cause.split_at(Cause::Converted as usize);
    let deaths: u64 = fates.by_cause.iter().sum();
    let lifespan = (deaths > 0).then(|| Cell::Rounded(fates.ticks_lived as f64 / deaths as f64, 1));
    let cells = |counts: &[u64]| counts.iter().copied().map(Cell::from).collect();
    [row![deaths], cells(usual), row![lifespan], cells(rare)].concat()
}

fn species(lifelines: &[Lifeline], fates: &[DeathCounts]) -> Section {
    let rows = lifelines.iter().zip(fates).map(|(life, fates)| {
        let births: u64 = life.censuses.iter().map(|census| census.births).sum();
        let of_life = row![
            &life.species.name,
            life.populations().next(),
            life.last(),
            life.populations().max(),
            life.populations().min(),
            births,
            life.refused_births(),
            life.extinction()
        ];
        [of_life, of_deaths(fates)].concat()
    });
    let columns = "species first last peak lowest births refused_births died_out_tick deaths";
    let table = Table::new(&format!("{columns} {CAUSES}"), rows);
    Section::new("species", "Populations", table)
        .hiding("refused_births")
        .hiding(CAUSES)
        .sparing("lowest births deaths")
        .hiding_if_empty("died_out_tick")
}

fn deaths(lifelines: &[Lifeline], fates: &[DeathCounts]) -> Section {
    let rows = lifelines.iter().zip(fates);
    let rows = rows.map(|(life, fates)| [row![&life.species.name], of_deaths(fates)].concat());
    let is_unseen = |cause: &Cause| {
        fates
            .iter()
            .all(|fates| fates.by_cause[*cause as usize] == 0)
    };
    let rare = [Cause::Converted, Cause::OldAge, Cause::Culled];
    let table = Table::new(&format!("species deaths {CAUSES}"), rows);
    Section::new("deaths", "Deaths", table)
        .sparing("deaths")
        .hiding(&rare.into_iter().filter(is_unseen).join(" "))
        .noting("The mean lifespan is in ticks, of those that have died.")
}

fn ticks(lifelines: Vec<Lifeline>, last: u64) -> Section {
    let count = (last as usize + 1) * lifelines.len();
    let row = move |at: usize| {
        let (tick, life) = (at / lifelines.len(), &lifelines[at % lifelines.len()]);
        let census = life.censuses[tick];
        row![
            tick,
            &life.species.name,
            census.population,
            census.births,
            census.deaths,
            census.refused_births,
            in_units(census.energy)
        ]
    };
    let columns = "tick species population births deaths refused_births energy";
    Section::new("ticks", "Ticks", Table::new(columns, []))
        .streaming(count, row)
        .sparing("births deaths")
        .only_for(Audience::Programs)
}
