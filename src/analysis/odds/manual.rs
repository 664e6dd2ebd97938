//! The odds of a tournament that people play. Strengths are unknown, so odds are averaged over posterior samples.

use itertools::Itertools;
use rayon::prelude::*;

use super::tournament::{Forecast, MatchModel, Reach, sample, solve, usual_trials};
use super::{Odds, OddsMethod, Sampling, TrialProgress};
use crate::error::Result;
use crate::kinds::tournament::engine::Tournament;
use crate::model::Seat;
use crate::model::statistics::{Estimate, mean, quantile};
use crate::ratings::{Form, Strengths};

/// Exact odds of a knockout take quadratic time for each set of strengths, so larger ones are simulated.
const MOST_FOLLOWED: usize = 512;
const SETS_FOLLOWED: usize = 1000;
/// With fewer trials for each set of strengths, sampling noise would widen the interval a lot.
const TRIALS_A_SET: u64 = 250;

pub fn forecast(
    tournament: &Tournament,
    form: &Form,
    sampling: Sampling,
    progress: TrialProgress,
) -> Result<Forecast> {
    let size = tournament.scoreboard.size();
    let bracket = tournament
        .single_elimination()
        .filter(|_| !sampling.is_forced && size <= MOST_FOLLOWED);
    let trials = sampling
        .trials
        .unwrap_or_else(|| usual_trials(tournament, 1));
    let wanted = match bracket {
        Some(_) => SETS_FOLLOWED.min(SETS_FOLLOWED * 256 * 256 / (size * size)),
        None => (trials / TRIALS_A_SET).clamp(40, 1000).min(trials) as usize,
    };
    let sets = form.draw(wanted, sampling.seed)?;
    let trials_a_set = trials.div_ceil(sets.len() as u64);
    let all_trials =
        trials_a_set * sets.len() as u64 + if form.basis.is_none() { trials } else { 0 };

    let chances = |number: usize, strengths: &Strengths, trials: u64| -> Result<Reach> {
        let model = MatchModel::Ratings(strengths);
        if let Some(reach) = bracket
            .map(|bracket| solve(tournament, bracket, model.clone()))
            .transpose()?
            .flatten()
        {
            return Ok(reach);
        }
        let seed = sampling.seed.of_trial(number as u64);
        let mut reach = sample(tournament, &model, trials, seed, &|done, _| {
            progress(done, all_trials)
        })?;
        reach
            .iter_mut()
            .flatten()
            .for_each(|count| *count /= trials as f64);
        Ok(reach)
    };
    let by_set = sets
        .par_iter()
        .enumerate()
        .map(|(number, set)| chances(number, set, trials_a_set));
    let by_set: Vec<Reach> = by_set.collect::<Result<_>>()?;
    let even = form
        .basis
        .is_none()
        .then(|| chances(sets.len(), &form.even(), trials))
        .transpose()?;

    let estimate = |round: usize, seat: usize| {
        let mut chances = by_set.iter().map(|reach| reach[round][seat]).collect_vec();
        chances.sort_by(f64::total_cmp);
        let value = even
            .as_ref()
            .map_or_else(|| mean(&chances), |even| even[round][seat])
            .min(1.0);
        let [mut low, mut high] = [0.025, 0.975].map(|share| quantile(&chances, share));
        if bracket.is_none() {
            // A long shot may have won none of a set's trials, and still have a chance.
            let around = |share: f64| Estimate::within_errors(share, trials_a_set as f64, 1.0);
            (low, high) = (around(low).low, around(high).high);
        }
        Estimate {
            value,
            low: low.min(value),
            high: high.clamp(value, 1.0),
        }
    };
    let rounds =
        (0..by_set[0].len()).map(|round| (0..size).map(|seat| estimate(round, seat)).collect_vec());
    let mut rounds = rounds.collect_vec();
    let titles = Odds {
        method: OddsMethod::MonteCarlo,
        trials: all_trials,
        fighters: Seat::all(size)
            .zip(rounds.pop().unwrap_or_default())
            .collect(),
        classes: Vec::new(),
        duel: None,
    };
    Ok(Forecast::new(tournament, titles, rounds))
}

#[cfg(test)]
mod tests;
