//! Charts of a sweep of landscapes: mean populations over time, and against the varied value.

use itertools::Itertools;

use super::Runs;
use crate::kinds::Battle;
use crate::kinds::landscape::charts::over_time;
use crate::kinds::landscape::report::Lifeline;
use crate::model::statistics::{Estimate, mean};
use crate::report::{LineChart, Series};
use crate::scenario::{Color, Scenario, Species};
use crate::sorting::OrderInPlace;

const POINTS: u64 = 200;

/// The populations of one setting's runs, at evenly spaced ticks.
#[derive(Default)]
pub struct PopulationSamples {
    ticks: Vec<u64>,
    /// By species, then by tick: one for each run.
    populations: Vec<Vec<Vec<f64>>>,
}

impl PopulationSamples {
    /// A run that has died out counts as empty from then on.
    pub fn add(&mut self, battle: &Battle, lifelines: &[Lifeline]) {
        if self.ticks.is_empty() {
            self.ticks = (0..=POINTS)
                .map(|point| point * battle.setup.planned_steps / POINTS)
                .dedup()
                .collect();
            self.populations = vec![vec![Vec::new(); self.ticks.len()]; lifelines.len()];
        }
        for (by_tick, life) in self.populations.iter_mut().zip(lifelines) {
            let alive = life.populations().collect_vec();
            for (runs, &tick) in by_tick.iter_mut().zip(&self.ticks) {
                runs.push(alive.get(tick as usize).copied().unwrap_or(0) as f64);
            }
        }
    }

    pub fn plot(mut self, scenario: &Scenario, label: &str) -> LineChart {
        self.populations
            .iter_mut()
            .flatten()
            .for_each(|runs| runs.sort_by(f64::total_cmp));
        let series = scenario
            .species
            .iter()
            .zip(&self.populations)
            .map(|(species, by_tick)| {
                let points = self
                    .ticks
                    .iter()
                    .zip(by_tick)
                    .map(|(tick, runs)| [*tick as f64, mean(runs)]);
                let middle = |runs: &Vec<f64>| {
                    let tenth = runs.len() / 10;
                    [runs[tenth], runs[runs.len() - 1 - tenth]]
                };
                Series {
                    band: by_tick.iter().map(middle).collect(),
                    ..Series::line(&species.name, species.color, points.collect())
                }
            });
        let last = self.ticks.last().copied().unwrap_or(0);
        over_time(
            scenario,
            last,
            &format!("{label}: population"),
            series.collect(),
        )
        .captioned(
            "A line is the mean of the runs, and its band covers the middle 80% of the runs.",
        )
        .scaled_for_all()
    }
}

/// One species' mean population under one value of the only varied key.
pub struct Response {
    key: String,
    value: f64,
    species: String,
    color: Color,
    population: Estimate,
}

impl Response {
    pub fn new(setting: &Runs, species: &Species, means: &[f64]) -> Option<Self> {
        let [varied] = setting.varied else {
            return None;
        };
        let [value, low, high] = [mean(means); 3];
        Some(Self {
            key: varied.key.clone(),
            value: varied
                .value
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())?,
            species: species.name.clone(),
            color: species.color,
            population: Estimate::of_mean(means).unwrap_or(Estimate { value, low, high }),
        })
    }

    pub fn plot(responses: Vec<Option<Self>>) -> Option<LineChart> {
        let mut responses: Vec<Self> = responses.into_iter().collect::<Option<_>>()?;
        responses.order_by(|a, b| a.value.total_cmp(&b.value));
        let (first, last) = (responses.first()?, responses.last()?);
        let species = responses.iter().unique_by(|one| &one.species);
        let series = species.map(|Self { species, color, .. }| {
            let mut series = Series::line(species, *color, Vec::new());
            for one in responses.iter().filter(|one| one.species == *species) {
                let Estimate { value, low, high } = one.population;
                series.points.push([one.value, value]);
                series.band.push([low.max(0.0), high]);
            }
            series
        });
        let chart = LineChart::new(&first.key, "mean population", series).scaled_for_all();
        (first.value < last.value).then(|| chart.captioned("A band is a 95% interval."))
    }
}
