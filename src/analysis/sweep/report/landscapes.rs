//! Which species lasted, under each setting of a sweep.

use itertools::Itertools;

use super::Runs;
use super::courses::{PopulationSamples, Response};
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::landscape::past;
use crate::kinds::landscape::report::Lifeline;
use crate::model::statistics::{Estimate, mean};
use crate::model::{Cell, row};
use crate::report::{Audience, Chart, Section, with_interval};
use crate::store::Store;

/// Only this many of the first settings get a chart.
const MOST_PLOTS: usize = 12;

/// What a sweep keeps of one species in one run.
struct SpeciesRun {
    species: String,
    /// `None` if the run started without it.
    survived: Option<bool>,
    mean: f64,
    last: u64,
    extinction: Option<u64>,
    refused_births: u64,
}

pub(super) fn sections(store: &Store, settings: &[Runs]) -> Result<Vec<Section>> {
    let survival = "battles survived survival survival_low survival_high";
    let columns = format!("setting {survival} refused_births");
    let mut overall = Section::empty("settings", "Runs in which every species survived", &columns)
        .hiding("survival_low survival_high")
        .sparing("battles");
    let columns =
        format!("setting species {survival} mean_population population_low population_high");
    let mut by_species = Section::empty("species", "Species", &columns)
        .hiding("battles survived survival_low survival_high population_low population_high");
    let columns = "setting species battles extinct mean_tick tick_low tick_high earliest latest";
    let mut extinctions = Section::empty("extinctions", "When species died out", columns)
        .hiding("battles tick_low tick_high")
        .sparing("earliest latest")
        .titling(&[("extinct", "runs")]);
    let mut each_run = Runs::section("survived population extinct");
    let (mut bars, mut plots, mut responses) = (Vec::new(), Vec::new(), Vec::new());
    for setting @ Runs { label, battles, .. } in settings {
        let mut samples = PopulationSamples::default();
        let fates = |battle: &&Battle| {
            let fate = |life: &Lifeline| SpeciesRun {
                species: life.species.name.clone(),
                survived: (life.species.count > 0).then(|| life.last() > 0),
                mean: life
                    .mean(0..=Lifeline::known_until(battle))
                    .unwrap_or_default(),
                extinction: life.extinction(),
                last: life.last(),
                refused_births: life.refused_births(),
            };
            let lifelines = Lifeline::all(store, battle)?;
            samples.add(battle, &lifelines);
            Ok::<_, Error>(lifelines.iter().map(fate).collect_vec())
        };
        let runs: Vec<Vec<SpeciesRun>> = battles.iter().map(fates).try_collect()?;
        let scenario = past::scenario(battles[0])?;
        plots.extend(
            (plots.len() < MOST_PLOTS).then(|| Chart::Lines(samples.plot(&scenario, label))),
        );
        for (battle, fates) in battles.iter().zip(&runs) {
            let extinct = fates.iter().filter(|fate| fate.survived == Some(false));
            let extinct = extinct.map(|fate| &fate.species).join(", ");
            let population: u64 = fates.iter().map(|fate| fate.last).sum();
            let extinct = Some(extinct).filter(|names| !names.is_empty());
            let ending = row![extinct.is_none(), population, extinct];
            each_run.push_row([setting.facts_of(battle), ending]);
        }
        let survival = |survived: usize| Estimate::wilson(survived as f64, runs.len() as u64);

        let intact = runs
            .iter()
            .filter(|fates| fates.iter().all(|fate| fate.survived != Some(false)))
            .count();
        let refused: u64 = runs.iter().flatten().map(|fate| fate.refused_births).sum();
        let share = with_interval(survival(intact), Cell::Share);
        overall.push_row([row![label, runs.len(), intact], share, row![refused]]);
        bars.push((label.clone(), survival(intact)));

        for (index, SpeciesRun { species, .. }) in runs[0].iter().enumerate() {
            let fates = runs.iter().filter_map(|fates| fates.get(index));
            let survived = fates
                .clone()
                .filter(|fate| fate.survived == Some(true))
                .count();
            let ticks = fates.clone().filter_map(|fate| fate.extinction);
            if let Some((earliest, latest)) = ticks.clone().minmax().into_option() {
                let ticks = ticks.map(|tick| tick as f64).collect_vec();
                let facts = row![label, species, runs.len(), ticks.len()];
                extinctions.push_row([facts, mean_cells(&ticks, 0), row![earliest, latest]]);
            }
            let means = fates.map(|fate| fate.mean).collect_vec();
            responses.push(Response::new(setting, &scenario.species[index], &means));
            let facts = row![label, species, runs.len(), survived];
            let share = with_interval(survival(survived), Cell::Share);
            by_species.push_row([facts, share, mean_cells(&means, 1)]);
        }
    }
    let response = Response::plot(responses).map(Chart::Lines);
    by_species.charts = response.into_iter().chain(plots).collect();
    overall.charts.push(Chart::Bars(bars));
    let extinctions = match extinctions.row_count() {
        0 => extinctions.only_for(Audience::Programs),
        _ => extinctions.noting("Only the runs in which it died out are counted."),
    };
    Ok(vec![overall, extinctions, by_species, each_run])
}

/// The mean with its interval, and the two ends.
fn mean_cells(samples: &[f64], decimals: usize) -> Vec<Cell> {
    match Estimate::of_mean(samples) {
        Some(estimate) => with_interval(estimate, |mean| Cell::Rounded(mean.max(0.0), decimals)),
        None => vec![
            Cell::Rounded(mean(samples), decimals),
            Cell::Null,
            Cell::Null,
        ],
    }
}
