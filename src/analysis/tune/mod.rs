//! Looks for a small change that brings every group's win rate into a band.

pub mod report;
mod search;
mod step;
mod variables;

use std::sync::Arc;

use itertools::Itertools;

pub use self::search::{SearchResult, StopReason};
pub use self::variables::TuningRange;
use self::variables::{Variable, VariableKind};
use super::balance::BalanceSubject;
use crate::error::{Error, Result};
use crate::kinds::duels::groups::{By, WinRecord};
use crate::message::Setting;
use crate::model::words::{count, first_few, thousands};
use crate::model::{Fighter, WinRateBand};
use crate::rules::{Cast, Rules};

/// The effect of each variable on each group is kept.
const MOST_EFFECTS: usize = 2_000_000;
/// In strikes, for one royale: about half a second's.
const USUAL_WORK: u64 = 8_000_000;

/// A tuning problem: the fighters, the band to reach, and the variables that may change.
pub struct Tuning<'a> {
    pub subject: &'a BalanceSubject,
    pub band: WinRateBand,
    variables: Vec<Variable>,
}

impl<'a> Tuning<'a> {
    /// Refuses all that can be known to be wrong before any duel.
    pub fn new(
        subject: &'a BalanceSubject,
        band: WinRateBand,
        ranges: &[TuningRange],
        adjustments: &[TuningRange],
    ) -> Result<Self> {
        let groups = &subject.groups;
        if groups.count() == 0 {
            return Err(
                Error::usage("no group is large enough to count").hint(message!(
                    "lower {}, or give {} an attribute that fighters have",
                    Setting::MinSize,
                    Setting::By
                )),
            );
        }
        if groups
            .members
            .iter()
            .all(|members| members.len() == subject.cast.size())
        {
            return Err(Error::usage(format!(
                "by {}, no group has a foe outside it, so there is no win rate to tune",
                groups.basis()
            ))
            .hint(message!(
                "group fighters with {}, or give {}",
                Setting::By,
                Setting::Each
            )));
        }
        let variables = Variable::all(subject, ranges, adjustments)?;
        if variables.len() * groups.count() > MOST_EFFECTS {
            let (numbers, groups) = (
                count(variables.len(), "number"),
                count(groups.count(), "group"),
            );
            return Err(Error::usage(format!(
                "{numbers} times {groups} is more than the limit of {}",
                thousands(MOST_EFFECTS)
            ))
            .hint(message!(
                "tune fewer numbers at a time, or group the fighters with {}",
                Setting::By
            )));
        }
        let tuning = Self {
            subject,
            band,
            variables,
        };
        tuning.check_ends().map(|()| tuning)
    }

    /// Enough trials that sampling error is small beside the band, even for the group with the fewest duels.
    pub fn usual_trials(&self) -> u32 {
        let size = self.subject.cast.size();
        let pairs = self
            .subject
            .groups
            .members
            .iter()
            .map(|members| members.len() * (size - members.len()));
        let fewest = pairs.filter(|pairs| *pairs > 0).min().unwrap_or(1);
        let room = (50.0 - self.band.low).min(self.band.high - 50.0).max(0.5) / 100.0;
        let duels = (0.5 / (room / 10.0)).powi(2);
        self.subject
            .trials((duels / fewest as f64).ceil() as u32, USUAL_WORK)
    }

    /// In royales: enough to measure every variable's effect ten times.
    pub fn usual_budget(&self) -> u64 {
        let tunables = self
            .variables
            .iter()
            .filter(|variable| variable.attribute().is_none())
            .count();
        (10 * (tunables + 2 * self.attributes().len()) as u64).max(200)
    }

    /// The attributes that are adjusted.
    fn attributes(&self) -> Vec<usize> {
        self.variables
            .iter()
            .filter_map(Variable::attribute)
            .unique()
            .collect()
    }

    /// By how many points a group's win rate is above its band, or with a minus below it.
    fn excess(&self, group: usize, records: &[WinRecord]) -> f64 {
        self.subject
            .groups
            .band_of(group, self.band)
            .excess(records[group].rate())
    }

    fn starts(&self) -> Vec<f64> {
        self.variables
            .iter()
            .map(|variable| variable.start)
            .collect()
    }

    /// The rules, given a value for each variable.
    pub fn rules(&self, values: &[f64]) -> Result<Rules> {
        let settings = self
            .variables
            .iter()
            .zip(values)
            .filter_map(|(variable, &value)| match &variable.target {
                VariableKind::Tunable(tunable) if value != variable.start => Some((tunable, value)),
                _ => None,
            });
        self.subject.cast.rules.turned(settings)
    }

    /// The cast's fighters, given a value for each variable.
    pub fn fighters(&self, values: &[f64]) -> Result<Vec<Fighter>> {
        let mut fighters = self.subject.cast.fighters.clone();
        for (variable, &factor) in self
            .variables
            .iter()
            .zip(values)
            .filter(|(_, factor)| **factor != 1.0)
        {
            if let VariableKind::Factor {
                attribute, group, ..
            } = variable.target
            {
                for &member in &self.subject.groups.members[group] {
                    let values = &mut fighters[member].values;
                    *values =
                        values.changing(attribute, |number| variable.apply(number, factor))?;
                }
            }
        }
        Ok(fighters)
    }

    /// Fails if groups are classes, and these values move a fighter to another.
    fn cast(&self, values: &[f64]) -> Result<Arc<Cast>> {
        let before = &self.subject.cast;
        let cast = self
            .subject
            .recast(self.rules(values)?, self.fighters(values)?)?;
        if self.subject.groups.by != By::Class || cast.classes == before.classes {
            return Ok(cast.into());
        }
        let moved = (0..cast.size())
            .filter(|&at| cast.classes[at] != before.classes[at])
            .collect_vec();
        let class = |cast: &Cast, at: usize| cast.rules.class(cast.classes[at]).name.clone();
        let moves = moved.iter().map(|&at| {
            format!(
                "{} from {} to {}",
                cast.fighters[at].name,
                class(before, at),
                class(&cast, at)
            )
        });
        Err(Error::failed(format!(
            "it moves {} between classes, which are the groups",
            count(moved.len(), "fighter")
        ))
        .details([first_few(moves, 3)])
        .hint(message!(
            "narrow its range, change something that no `when` reads, or group with {} or {}",
            Setting::By,
            Setting::Each
        )))
    }

    /// Tries both ends of each parameter, and of all the cells of a table or the factors of an attribute together.
    fn check_ends(&self) -> Result<()> {
        let families = self
            .variables
            .iter()
            .map(|variable| variable.family(self.subject))
            .collect_vec();
        for (name, (end, position)) in families
            .iter()
            .unique()
            .cartesian_product([("low", 0.0), ("high", 1.0)])
        {
            let value = |(variable, own): (&Variable, &String)| {
                if own == name {
                    variable.value(position)
                } else {
                    variable.start
                }
            };
            let values = self
                .variables
                .iter()
                .zip(&families)
                .map(value)
                .collect_vec();
            self.cast(&values)
                .map_err(|error| error.at(format!("`{name}` at its {end} end")))?;
        }
        Ok(())
    }
}
