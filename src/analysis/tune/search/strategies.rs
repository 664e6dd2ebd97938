//! Which settings the search tries, and in what order.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{Search, SearchEnd, StopReason};
use crate::analysis::tune::step::LinearModel;
use crate::analysis::tune::variables::Variable;
use crate::error::Result;
use crate::rng::{Dice, Purpose};
use crate::sorting::Ordered;

/// The first trust radius, as a share of a variable's range.
const FIRST_REACH: f64 = 0.3;
const LEAST_REACH: f64 = 0.01;
const MOST_CHASES: usize = 40;

type Strategy<'a> = fn(&mut Search<'a>, Vec<f64>) -> Result<(), SearchEnd>;

impl Search<'_> {
    /// Gradient descent usually suffices. The other strategies escape plateaus, where a group wins all or nothing.
    pub(super) fn run(&mut self) -> Result<StopReason, SearchEnd> {
        let variables = self.tuning.variables.iter();
        let start = variables.map(Variable::first_value).collect_vec();
        self.descend(start.clone(), 0.5)?;
        let ways: [Strategy; 6] = [
            Self::chase,
            Self::settle,
            Self::scan,
            Self::settle,
            |search, from| search.restart_nearby(from, 2),
            |search, from| search.restart_nearby(from, 4),
        ];
        for way in ways {
            if self.best.miss > 0.0 {
                let from = match self.best.miss.is_finite() {
                    true => self.best.values.clone(),
                    false => start.clone(),
                };
                way(self, from)?;
            }
        }
        let ending = if self.best.miss == 0.0 {
            StopReason::Reached
        } else {
            StopReason::Stuck
        };
        match self.take_back_small_changes() {
            Err(SearchEnd::Ended(StopReason::OutOfBudget)) => Ok(ending),
            done => done.map(|()| ending),
        }
    }

    /// Aims for nearly all of the band, in case only its edge can be reached.
    fn settle(&mut self, from: Vec<f64>) -> Result<(), SearchEnd> {
        self.descend(from, 0.85)
    }

    /// Descends again from a random point up to `tenths` of each range away.
    fn restart_nearby(&mut self, from: Vec<f64>, tenths: i64) -> Result<(), SearchEnd> {
        let mut dice = Dice::new(self.play.seed, Purpose::Scatter, tenths as u64);
        let perturbed = |(variable, value): (&Variable, f64)| {
            let offset = dice.between(-100 * tenths, 100 * tenths) as f64 / 1000.0;
            variable.value(variable.position(value) + offset)
        };
        let start = self
            .tuning
            .variables
            .iter()
            .zip(from)
            .map(perturbed)
            .collect();
        self.descend(start, 0.7)
    }

    /// A grid search along each variable that belongs to no single group.
    fn scan(&mut self, mut from: Vec<f64>) -> Result<(), SearchEnd> {
        let (variables, subject) = (&self.tuning.variables, self.tuning.subject);
        for at in variables
            .iter()
            .positions(|variable| variable.owner(subject).is_none())
        {
            for eighth in 0..=8 {
                from[at] = variables[at].value(f64::from(eighth) / 8.0);
                self.measure(from.clone())?;
                if self.best.miss == 0.0 {
                    return Ok(());
                }
            }
            from[at] = self.best.values[at];
        }
        Ok(())
    }

    /// Moves each group's own variables against its excess, even with no effect yet. A stride is halved when it overshoots.
    fn chase(&mut self, from: Vec<f64>) -> Result<(), SearchEnd> {
        let (variables, subject) = (&self.tuning.variables, self.tuning.subject);
        let owned = variables
            .iter()
            .enumerate()
            .filter_map(|(at, variable)| Some((at, variable.owner(subject)?)))
            .collect_vec();
        if owned.is_empty() {
            return Ok(());
        }
        let Some(mut here) = self.measure(from)? else {
            return Ok(());
        };
        // The sign of the effect is taken from a whole family, since some members may show none even from end to end.
        let slopes = self.slopes(&here, 1.0)?;
        let mut gains = BTreeMap::new();
        for &(at, group) in &owned {
            *gains.entry(variables[at].family(subject)).or_insert(0.0) += slopes[(group, at)];
        }
        let mut positions = variables
            .iter()
            .zip(&here.setting.values)
            .map(|(variable, value)| variable.position(*value))
            .collect_vec();
        let mut strides = vec![0.0f64; variables.len()];
        for _ in 0..MOST_CHASES {
            let excess = self.aim(&here.setting.records, 0.7).excess(&here.logits);
            let mut values = here.setting.values.clone();
            let before = positions.clone();
            for &(at, group) in owned.iter().filter(|(_, group)| excess[*group] != 0.0) {
                let way = -excess[group].signum() * gains[&variables[at].family(subject)].signum();
                strides[at] = match strides[at] * way {
                    0.0 => 0.1 * way,
                    ..0.0 => -strides[at] / 2.0,
                    _ => (strides[at] * 1.2).clamp(-0.2, 0.2),
                };
                positions[at] = (positions[at] + strides[at]).clamp(0.0, 1.0);
                values[at] = variables[at].value(positions[at]);
            }
            if self.best.miss == 0.0 || positions == before {
                break;
            }
            let Some(next) = self.measure(values)? else {
                break;
            };
            here = next;
        }
        Ok(())
    }

    /// Trust-region descent, until the band is reached or steps no longer help.
    fn descend(&mut self, from: Vec<f64>, share: f64) -> Result<(), SearchEnd> {
        let Some(mut here) = self.measure(from)? else {
            return Ok(());
        };
        let aim = self.aim(&here.setting.records, share);
        let (mut reach, mut slow_steps) = (FIRST_REACH, 0);
        let (mut known, mut is_fresh) = (None, false);
        while self.best.miss > 0.0 && reach >= LEAST_REACH && slow_steps < 3 {
            let slopes = match known.take() {
                Some(slopes) => slopes,
                None => {
                    is_fresh = true;
                    self.slopes(&here, (reach / 2.0).max(0.05))?
                }
            };
            let model = LinearModel {
                variables: &self.tuning.variables,
                values: &here.setting.values,
                logits: &here.logits,
                slopes: &slopes,
            };
            let (values, promised) = model.step(&aim, reach);
            let (miss, is_new) = (aim.miss(&here.logits), values != here.setting.values);
            let next = if is_new { self.measure(values)? } else { None };
            match next.filter(|next| aim.miss(&next.logits) < miss) {
                Some(next) => {
                    let gain = miss - aim.miss(&next.logits);
                    slow_steps += usize::from(gain < miss / 50.0);
                    // Slopes are reused while a step gains at least half of what they predict.
                    known = (gain >= (miss - promised) / 2.0).then_some(slopes);
                    (here, is_fresh) = (next, false);
                }
                None if is_fresh => (known, reach) = (Some(slopes), reach / 2.0),
                None => {}
            }
        }
        Ok(())
    }

    /// Reverts as many of the smallest changes as make no difference, by bisection.
    fn take_back_small_changes(&mut self) -> Result<(), SearchEnd> {
        let (variables, found) = (&self.tuning.variables, self.best.values.clone());
        let change = |at: usize| {
            (variables[at].position(found[at])
                - variables[at].position(variables[at].first_value()))
            .abs()
        };
        let changed = (0..variables.len()).filter(|at| change(*at) > 0.0);
        let smallest_first = changed
            .ordered_by(|&a, &b| change(a).total_cmp(&change(b)))
            .collect_vec();
        let bearable = 1.02 * self.best.miss;
        let (mut fair, mut unfair) = (0, smallest_first.len() + usize::from(bearable > 0.0));
        while unfair - fair > 1 {
            let (count, mut values) = (fair.midpoint(unfair), found.clone());
            smallest_first[..count]
                .iter()
                .for_each(|&at| values[at] = variables[at].first_value());
            match self
                .measure(values)?
                .filter(|point| point.setting.miss <= bearable)
            {
                Some(point) => (self.best, fair) = (point.setting, count),
                None => unfair = count,
            }
        }
        Ok(())
    }
}
