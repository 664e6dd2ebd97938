//! Measures each variable's effect, steps towards the band, and keeps a step that helps.
//!
//! Every royale of the search has the same dice (common random numbers), so only the variables make a difference.
//! The result is then measured on fresh dice, since it may be overfitted to those of the search.

mod contrary;
mod measure;
mod strategies;

use std::collections::BTreeMap;

use ndarray::Array1;

use self::contrary::ContraryChanges;
use super::Tuning;
use crate::analysis::balance::scores::{PlaySettings, Scores};
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::groups::WinRecord;

/// Why a search ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopReason {
    /// Nothing needed to change.
    AlreadyFair,
    Reached,
    Stuck,
    OutOfBudget,
    /// Nothing that was found is better than the start, so nothing is changed.
    NoBetter,
    /// The figures are then from the search's own dice.
    Interrupted,
}

/// The values that a search found, with the win rates before and after.
pub struct SearchResult {
    /// One for each variable.
    pub values: Vec<f64>,
    /// By group.
    pub before: Vec<WinRecord>,
    pub after: Vec<WinRecord>,
    pub ending: StopReason,
    pub royales: u64,
    pub trials: u32,
    pub contrary: Option<ContraryChanges>,
}

#[derive(Clone)]
struct Measurement {
    values: Vec<f64>,
    records: Vec<WinRecord>,
    /// The squared distance from the band, with a margin for chance. 0 is inside.
    miss: f64,
}

/// A setting with what is needed to measure slopes around it.
struct SearchPoint {
    setting: Measurement,
    logits: Array1<f64>,
    scores: Scores,
}

struct Search<'a> {
    tuning: &'a Tuning<'a>,
    play: PlaySettings<'a>,
    improved: &'a dyn Fn(u64, &[WinRecord]),
    budget: u64,
    royales: u64,
    best: Measurement,
    /// By family of variables: the sum of all that they were measured to do for their own groups.
    gains: BTreeMap<String, f64>,
}

enum SearchEnd {
    Ended(StopReason),
    Failed(Error),
}

impl From<Error> for SearchEnd {
    fn from(error: Error) -> Self {
        match error.reason {
            Reason::Interrupted => Self::Ended(StopReason::Interrupted),
            _ => Self::Failed(error),
        }
    }
}

impl Tuning<'_> {
    /// `play` is for the figures before and after. The search has `budget` royales besides those two.
    /// `improved` is told the royales so far and the groups' records, whenever a changed setting is the best yet.
    pub fn search(
        &self,
        play: PlaySettings,
        budget: u64,
        improved: &dyn Fn(u64, &[WinRecord]),
    ) -> Result<SearchResult> {
        let groups = &self.subject.groups;
        let measure =
            |values: &[f64]| Scores::of(&self.cast(values)?, play).map(|all| all.of_groups(groups));
        let (values, before) = (self.starts(), measure(&self.starts())?);
        let unchanged = SearchResult {
            values,
            after: before.clone(),
            before,
            ending: StopReason::AlreadyFair,
            royales: 0,
            trials: play.trials,
            contrary: None,
        };
        if groups.judge(&unchanged.before, self.band).is_ok() {
            return Ok(unchanged);
        }
        let seed = play.seed.of_trial(0);
        let best = Measurement {
            values: self.starts(),
            records: unchanged.before.clone(),
            miss: f64::INFINITY,
        };
        let mut search = Search {
            tuning: self,
            play: PlaySettings { seed, ..play },
            improved,
            budget,
            royales: 0,
            best,
            gains: BTreeMap::new(),
        };
        let mut ending = match search.run() {
            Ok(ending) | Err(SearchEnd::Ended(ending)) => ending,
            Err(SearchEnd::Failed(error)) => return Err(error),
        };
        let mut values = search.best.values.clone();
        let on_its_dice =
            |values: &[f64]| Ok(Scores::of(&self.cast(values)?, search.play)?.of_groups(groups));
        let contrary =
            self.take_back_contrary(&mut values, &unchanged.before, &search.gains, &on_its_dice);
        let (contrary, after) =
            match contrary.and_then(|contrary| Ok((contrary, measure(&values)?))) {
                Err(error) if error.reason == Reason::Interrupted => {
                    (ending, values) = (StopReason::Interrupted, search.best.values);
                    (None, search.best.records)
                }
                fresh => fresh?,
            };
        let royales = search.royales;
        if !self.is_better(&after, &unchanged.before) {
            let ending = match ending {
                StopReason::Interrupted | StopReason::OutOfBudget => ending,
                _ => StopReason::NoBetter,
            };
            return Ok(SearchResult {
                ending,
                royales,
                ..unchanged
            });
        }
        Ok(SearchResult {
            values,
            after,
            contrary,
            ending,
            royales,
            ..unchanged
        })
    }

    /// Whether the groups are nearer to the band in sum, and the farthest is no farther.
    fn is_better(&self, after: &[WinRecord], before: &[WinRecord]) -> bool {
        let distances = |records: &[WinRecord]| {
            let outside = (0..records.len()).map(|group| self.excess(group, records).abs());
            outside.fold((0.0, 0.0), |(sum, most), one| (sum + one, one.max(most)))
        };
        let [(sum, most), (sum_before, most_before)] = [after, before].map(distances);
        sum < sum_before && most <= most_before
    }
}
