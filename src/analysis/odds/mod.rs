//! Each fighter's chance to win a ring battle, or a tournament.

mod duel;
mod exact;
pub mod manual;
mod monte_carlo;
pub mod report;
#[cfg(test)]
mod tests;
pub mod tournament;

use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

use self::duel::DuelOdds;
use crate::error::Result;
use crate::model::statistics::Estimate;
use crate::model::{ClassId, Seat, Seed, named_enum};
use crate::rules::{Cast, DryRun, Referee, Ruling};
use crate::sorting::Ordered;

/// The subsets of a cast double with each fighter.
const MOST_FOR_SUBSETS: usize = 20;

named_enum! {
    /// How odds were computed.
    OddsMethod { Exact = "exact", MonteCarlo = "monte_carlo" }
}

impl OddsMethod {
    /// `figure` is a chance if that is exact, and otherwise a number of the trials.
    fn estimate(self, figure: f64, trials: u64) -> Estimate {
        match self {
            Self::Exact => Estimate::exact(figure),
            Self::MonteCarlo => Estimate::wilson(figure, trials),
        }
    }
}

/// A callback that is told the trials just done and the total. Its error stops the trials.
pub type TrialProgress<'a> = &'a (dyn Fn(u64, u64) -> Result<()> + Sync);

/// A ring battle to find the odds of: `drawn` of the candidates fight, drawn uniformly.
pub struct RingQuestion {
    pub cast: Arc<Cast>,
    pub candidates: Vec<Seat>,
    pub drawn: usize,
}

/// The settings of a Monte Carlo estimate.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// `None` picks a number that takes a few seconds at most.
    pub trials: Option<u64>,
    pub seed: Seed,
    /// Samples even where the odds could be exact.
    pub is_forced: bool,
}

/// Each fighter's and each class's chance to win a battle.
pub struct Odds {
    pub method: OddsMethod,
    /// How many battles were sampled, if any.
    pub trials: u64,
    /// In the order of the candidates.
    pub fighters: Vec<(Seat, Estimate)>,
    /// With the number of its members.
    pub classes: Vec<(ClassId, usize, Estimate)>,
    /// If there are just two fighters.
    pub duel: Option<DuelOdds>,
}

impl Odds {
    /// The likeliest first, and no more than `top`.
    fn favourites(&self, top: Option<usize>) -> Vec<&(Seat, Estimate)> {
        self.fighters
            .iter()
            .ordered_by(|a, b| b.1.value.total_cmp(&a.1.value))
            .take(top.unwrap_or(usize::MAX))
            .collect()
    }
}

impl Default for Sampling {
    fn default() -> Self {
        Self {
            trials: None,
            seed: Seed(1),
            is_forced: false,
        }
    }
}

impl RingQuestion {
    /// Which of these will win, when all of them fight.
    pub fn among(cast: &Arc<Cast>, candidates: Vec<Seat>) -> Self {
        Self {
            cast: cast.clone(),
            drawn: candidates.len(),
            candidates,
        }
    }

    pub fn answer(&self, sampling: Sampling, progress: TrialProgress) -> Result<Odds> {
        let [a, b] = self.candidates[..] else {
            return self.titles(sampling, progress);
        };
        let duel = DuelOdds::of(&self.cast, [a, b], sampling, progress)?;
        let titles = match (duel.method, duel.tally) {
            (OddsMethod::MonteCarlo, tally) if !self.cast.rules.has_exact_chances() => {
                let mut titles = vec![0.0; self.cast.size()];
                titles[a.index()] = tally.wins as f64 + tally.ties as f64 / 2.0;
                titles[b.index()] = tally.duels() as f64 - titles[a.index()];
                self.summarise(duel.method, tally.duels(), &titles)
            }
            _ => self.titles(sampling, progress)?,
        };
        Ok(Odds {
            duel: Some(duel),
            ..titles
        })
    }

    /// Roughly how long the answer takes on one core, where it may be long.
    pub fn duration(&self, sampling: Sampling) -> Duration {
        let may_be_exact = self.cast.rules.has_exact_chances() && sampling.trials.is_none();
        let duels = self.trials(sampling).saturating_mul(self.drawn as u64 - 1);
        DryRun::duration(&self.cast, if may_be_exact { 0 } else { duels })
    }

    fn trials(&self, sampling: Sampling) -> u64 {
        let usual = 20_000_000 / self.cast.rules.cost_of_a_duel() / self.drawn as u64;
        sampling.trials.unwrap_or(usual.clamp(100, 100_000))
    }

    fn titles(&self, sampling: Sampling, progress: TrialProgress) -> Result<Odds> {
        let mut referee = Referee::new(self.cast.clone(), 0);
        if let Some(groups) = self.exact_groups(&referee).filter(|_| !sampling.is_forced) {
            let chances = exact::solve(&mut referee, &groups, self.drawn)?;
            return Ok(self.summarise(OddsMethod::Exact, 0, &chances));
        }
        let trials = self.trials(sampling);
        let titles = monte_carlo::sample(self, trials, sampling.seed, progress)?;
        let titles = titles.into_iter().map(|titles| titles as f64).collect_vec();
        Ok(self.summarise(OddsMethod::MonteCarlo, trials, &titles))
    }

    /// Groups of fighters who are alike in every duel, if there are few enough states to go through.
    fn exact_groups(&self, referee: &Referee) -> Option<Vec<Vec<Seat>>> {
        let classes = self.by_class();
        let mut pairs = classes
            .iter()
            .cartesian_product(&classes)
            .filter(|((a, members), (b, _))| a != b || members.len() > 1);
        let only_classes_decide =
            pairs.all(|((a, _), (b, _))| referee.ruling(*a, *b) != Ruling::Formulas);
        let groups = classes
            .into_iter()
            .map(|(_, members)| members)
            .collect_vec();
        if only_classes_decide && exact::is_feasible(&groups, self.drawn) {
            return Some(groups);
        }
        (self.candidates.len() <= MOST_FOR_SUBSETS
            && (only_classes_decide || self.cast.rules.has_exact_chances()))
        .then(|| self.candidates.iter().map(|seat| vec![*seat]).collect())
    }

    fn by_class(&self) -> Vec<(ClassId, Vec<Seat>)> {
        self.candidates
            .iter()
            .copied()
            .into_group_map_by(|seat| self.cast.class(*seat))
            .into_iter()
            .ordered()
            .collect()
    }

    /// `weights` are by seat, and add up within a class.
    fn summarise(&self, method: OddsMethod, trials: u64, weights: &[f64]) -> Odds {
        let estimate = |figure| method.estimate(figure, trials);
        let total = |seats: &[Seat]| seats.iter().map(|seat| weights[seat.index()]).sum();
        Odds {
            duel: None,
            method,
            trials,
            fighters: self
                .candidates
                .iter()
                .map(|seat| (*seat, estimate(weights[seat.index()])))
                .collect(),
            classes: self
                .by_class()
                .into_iter()
                .map(|(class, members)| (class, members.len(), estimate(total(&members))))
                .collect(),
        }
    }
}
