//! The report of a landscape: how each species fared, and why the run ended.

use itertools::Itertools;

use super::charts;
use super::past::{self, Fates};
use super::rows::{Cause, Census};
use crate::error::Result;
use crate::kinds::{Battle, Medium, Request};
use crate::model::statistics::mean;
use crate::model::words::count;
use crate::model::{Cell, Table, row};
use crate::report::{Audience, Chart, Curve, Report, Section};
use crate::scenario::{Species, in_units};
use crate::store::Store;

/// One species through a whole run.
pub struct Lifeline {
    pub species: Species,
    /// One for each tick, and so never empty.
    censuses: Vec<Census>,
}

impl Lifeline {
    pub fn all(store: &Store, battle: &Battle) -> Result<Vec<Self>> {
        let species = past::scenario(battle)?.species;
        let censuses = past::censuses(store, battle, species.len())?;
        Ok(species
            .into_iter()
            .zip(censuses)
            .map(|(species, censuses)| Self { species, censuses })
            .collect())
    }

    pub fn have_all_died(lifelines: &[Self]) -> bool {
        lifelines.iter().all(|life| life.last() == 0)
            && lifelines.iter().any(|life| life.died_out().is_some())
    }

    pub fn populations(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.censuses.iter().map(|census| census.population)
    }

    pub fn last(&self) -> u64 {
        self.populations().next_back().unwrap_or(0)
    }

    /// Over the ticks that were planned: a run that died out early counts as empty from then on.
    pub fn mean(&self, battle: &Battle) -> f64 {
        let ticks = if battle.is_finished() {
            battle.setup.planned_steps
        } else {
            battle.steps
        };
        mean(
            &self
                .populations()
                .map(|population| population as f64)
                .collect_vec(),
        ) * (battle.steps + 1) as f64
            / (ticks + 1) as f64
    }

    pub fn refused_births(&self) -> u64 {
        self.censuses
            .iter()
            .map(|census| census.refused_births)
            .sum()
    }

    pub fn curve(&self) -> Curve {
        Curve {
            name: self.species.name.clone(),
            top: self.populations().max().unwrap_or(0),
            last_tick: self.censuses.len() as u64 - 1,
            parting: None,
            values: self.populations().collect(),
        }
    }

    fn died_out(&self) -> Option<u64> {
        self.censuses
            .iter()
            .find(|census| census.population == 0 && census.deaths > 0)
            .map(|census| census.tick)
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
        Some(format!(
            "{} died out at tick {}.",
            life.species.name,
            life.died_out()?
        ))
    });
    let refused: u64 = lifelines.iter().map(Lifeline::refused_births).sum();
    let refusals =
        (refused > 0).then(|| format!("max_agents refused {}.", count(refused, "birth")));
    std::iter::once(ending)
        .chain(extinctions)
        .chain(refusals)
        .collect()
}

pub fn report(store: &Store, battle: &Battle, request: &Request) -> Result<Report> {
    let lifelines = Lifeline::all(store, battle)?;
    let fates = past::fates(store, battle.id, lifelines.len())?;
    let of_deaths = |Fates {
                         by_cause,
                         ticks_lived,
                     }: &Fates| {
        let deaths: u64 = by_cause.iter().sum();
        let lifespan = (deaths > 0).then(|| Cell::Rounded(*ticks_lived as f64 / deaths as f64, 1));
        row![
            deaths,
            by_cause[0],
            by_cause[1],
            by_cause[2],
            by_cause[3],
            lifespan,
            by_cause[4],
            by_cause[5],
            by_cause[6]
        ]
    };
    let species = lifelines.iter().zip(&fates).map(|(life, fates)| {
        let (first, peak, lowest) = (
            life.populations().next(),
            life.populations().max(),
            life.populations().min(),
        );
        let births: u64 = life.censuses.iter().map(|census| census.births).sum();
        [
            row![
                &life.species.name,
                first,
                life.last(),
                peak,
                lowest,
                births,
                life.refused_births(),
                life.died_out()
            ],
            of_deaths(fates),
        ]
        .concat()
    });
    let deaths = lifelines
        .iter()
        .zip(&fates)
        .map(|(life, fates)| [row![&life.species.name], of_deaths(fates)].concat());
    let ticks = (0..=battle.steps as usize)
        .cartesian_product(&lifelines)
        .map(|(tick, life)| {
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
        });
    let causes =
        "deaths starved overharvested eaten crushed mean_lifespan converted old_age culled";
    let rare = [Cause::Converted, Cause::OldAge, Cause::Culled].into_iter();
    let unseen = rare
        .filter(|cause| {
            fates
                .iter()
                .all(|fates| fates.by_cause[*cause as usize] == 0)
        })
        .join(" ");
    let mut sections = vec![
        Section::new(
            "species",
            "Populations",
            Table::new(
                &format!(
                    "species first last peak lowest births refused_births died_out_tick {causes}"
                ),
                species,
            ),
        )
        .hiding("refused_births starved overharvested eaten crushed mean_lifespan converted old_age culled")
        .hiding_if_empty("died_out_tick")
        .charting(Chart::Curves(
            lifelines.iter().map(Lifeline::curve).collect(),
        )),
        Section::new(
            "deaths",
            "Deaths",
            Table::new(&format!("species {causes}"), deaths),
        )
        .hiding(&unseen).noting("The mean lifespan is in ticks, of those that have died."),
        Section::new(
            "ticks",
            "Ticks",
            Table::new(
                "tick species population births deaths refused_births energy",
                ticks,
            ),
        )
        .only_for(Audience::Programs),
    ];
    let scenario = past::scenario(battle)?;
    if request.medium == Medium::Page {
        let plots = [
            Some(charts::populations(&scenario, &lifelines)),
            charts::phases(&lifelines),
        ];
        sections[0].charts = vec![Chart::Animation(Vec::new())];
        sections[0]
            .charts
            .extend(plots.into_iter().flatten().map(Chart::Plot));
    }
    let events = scenario
        .events
        .iter()
        .filter(|event| event.tick <= battle.steps);
    let events = Table::new(
        "tick event",
        events.map(|event| row![event.tick, &event.label]),
    );
    let more = [
        Section::new("events", "Events", events).previewing(20),
        charts::traits(store, battle, &scenario, request.medium)?,
    ];
    sections.extend(more);
    Ok(battle
        .report("species", sections)
        .leading(outcome(battle, &lifelines)))
}
