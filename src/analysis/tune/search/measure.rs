//! Plays a setting, and probes around it for each variable's effect. Every royale comes out of the budget.

use itertools::Itertools;
use ndarray::{Array1, Array2};

use super::{Measurement, Search, SearchEnd, SearchPoint, StopReason};
use crate::analysis::balance::scores::Scores;
use crate::analysis::tune::step::{LogitTargets, logit};
use crate::analysis::tune::variables::Variable;
use crate::error::{Reason, Result};
use crate::kinds::duels::groups::WinRecord;

impl Search<'_> {
    /// Targets that are a share of the band, less a margin for each group's sampling error.
    pub(super) fn aim(&self, records: &[WinRecord], share: f64) -> LogitTargets {
        let band = self.tuning.band;
        let has_chance = self.tuning.subject.cast.rules.has_chance();
        let bounds = |(group, record): (usize, &WinRecord)| {
            let fair = self.tuning.subject.groups.fair_rate(group);
            [band.low, band.high].map(|end| {
                let room = end / 100.0 - 0.5;
                let for_chance = if has_chance {
                    (3.5 * record.error()).min(room.abs() / 2.0)
                } else {
                    0.0
                };
                logit((fair + share * (room - for_chance.copysign(room))).clamp(0.0, 1.0))
            })
        };
        LogitTargets(records.iter().enumerate().map(bounds).collect())
    }

    fn spend(&mut self, royales: u64) -> Result<(), SearchEnd> {
        if self.royales + royales > self.budget {
            return Err(SearchEnd::Ended(StopReason::OutOfBudget));
        }
        self.royales += royales;
        Ok(())
    }

    /// `None` for values under which the rules do not work. The best setting is remembered.
    pub(super) fn measure(&mut self, values: Vec<f64>) -> Result<Option<SearchPoint>, SearchEnd> {
        self.spend(1)?;
        let cast = self.tuning.cast(&values);
        let Some(scores) = workable(cast.and_then(|cast| Scores::of(&cast, self.play)))? else {
            return Ok(None);
        };
        let records = scores.of_groups(&self.tuning.subject.groups);
        let logits = records.iter().map(|record| logit(record.rate()));
        let logits = Array1::from_iter(logits);
        let setting = Measurement {
            miss: self.aim(&records, 1.0).miss(&logits),
            values,
            records,
        };
        if setting.miss < self.best.miss {
            if setting.values != self.tuning.starts() {
                (self.improved)(self.royales, &setting.records);
            }
            self.best = setting.clone();
        }
        Ok(Some(SearchPoint {
            setting,
            logits,
            scores,
        }))
    }

    /// The Jacobian by finite differences. Each probe moves about `length` of its variable's range, towards the middle.
    pub(super) fn slopes(
        &mut self,
        here: &SearchPoint,
        length: f64,
    ) -> Result<Array2<f64>, SearchEnd> {
        let (variables, values) = (&self.tuning.variables, &here.setting.values);
        let probe = |(variable, &value): (&Variable, &f64)| {
            let from = variable.position(value);
            let lengths = [length, 2.0 * length, 4.0 * length, -length, 1.0, -1.0];
            let probes = lengths.map(|length| {
                let inwards = if from <= 0.5 { length } else { -length };
                variable.value(from + inwards)
            });
            probes
                .into_iter()
                .find(|probe| *probe != value)
                .unwrap_or(value)
        };
        let probes = variables.iter().zip(values).map(probe).collect_vec();
        let probing = |is_moved: &dyn Fn(usize) -> bool| {
            (0..variables.len())
                .map(|at| if is_moved(at) { probes[at] } else { values[at] })
                .collect_vec()
        };
        let mut slopes = Array2::zeros((here.logits.len(), variables.len()));
        let mut note = |at: usize, logits: Array1<f64>| {
            let length = variables[at].position(probes[at]) - variables[at].position(values[at]);
            if length != 0.0 {
                slopes
                    .column_mut(at)
                    .assign(&((logits - &here.logits) / length));
            }
        };
        for at in variables
            .iter()
            .positions(|variable| variable.attribute().is_none())
        {
            if let Some(point) = self.measure(probing(&|other| other == at))? {
                note(at, point.logits);
            }
            if self.best.miss == 0.0 {
                return Ok(slopes);
            }
        }
        // Playing changed copies of everyone against the originals measures all of an attribute's factors at once.
        for attribute in self.tuning.attributes() {
            self.spend(2)?;
            let is_moved = |at: usize| variables[at].attribute() == Some(attribute);
            let Some(copies) = workable(self.play_copies(values, &probing(&is_moved)))? else {
                continue;
            };
            for (at, group) in (0..variables.len())
                .filter(|at| is_moved(*at))
                .filter_map(|at| Some((at, variables[at].group()?)))
            {
                note(at, self.logits_with(here, &copies, group));
            }
        }
        for (at, variable) in variables.iter().enumerate() {
            if let Some(group) = variable.owner(self.tuning.subject) {
                *self
                    .gains
                    .entry(variable.family(self.tuning.subject))
                    .or_default() += slopes[(group, at)];
            }
        }
        Ok(slopes)
    }

    fn play_copies(&self, values: &[f64], changed: &[f64]) -> Result<Scores> {
        let tuning = self.tuning;
        let fighters = [tuning.fighters(values)?, tuning.fighters(changed)?].concat();
        let cast = tuning.subject.recast(tuning.rules(values)?, fighters)?;
        Scores::of_copies(&cast.into(), self.play)
    }

    /// The logits if the members of one group were replaced by their copies.
    fn logits_with(&self, here: &SearchPoint, copies: &Scores, group: usize) -> Array1<f64> {
        let groups = &self.tuning.subject.groups;
        let mut gains = vec![0.0; groups.count()];
        let foes = groups.memberships.iter().enumerate();
        for (&member, (foe, theirs)) in groups.members[group].iter().cartesian_product(foes) {
            if !theirs.contains(&group) {
                let gain =
                    f64::from(copies.lead(member, foe) - here.scores.lead(member, foe)) / 2.0;
                gains[group] += gain;
                theirs.iter().for_each(|&other| gains[other] -= gain);
            }
        }
        let logits = here
            .setting
            .records
            .iter()
            .zip(gains)
            .map(|(record, gain)| logit(record.rate() + gain / record.tally.duels().max(1) as f64));
        Array1::from_iter(logits)
    }
}

/// A setting under which a formula fails is skipped, and does not end the search.
fn workable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.reason == Reason::Failed => Ok(None),
        other => other.map(Some),
    }
}
