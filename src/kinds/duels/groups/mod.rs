//! Groups of fighters, their win rates, and whether those are fair.

mod attributes;
mod record;

pub use self::record::{WinRecord, strongest_first};
use crate::error::{Error, Reason, Result};
use crate::message::{Message, Setting};
use crate::model::words::{count, percent, same_name};
use crate::model::{Roster, WinRateBand, find_attribute};
use crate::report::Chart;

/// More rows than this make a chart unreadable.
pub const MOST_CHARTED: usize = 40;

/// What fighters are grouped by.
#[derive(Clone, PartialEq)]
pub enum By {
    Class,
    Attributes(Vec<String>),
    /// Every fighter is a group.
    Each,
}

/// Fighters sorted into groups, which may overlap. Their results are a slice of [`WinRecord`]s, one for each group.
pub struct Groups {
    pub by: By,
    pub names: Vec<String>,
    /// By group, the positions of its fighters.
    pub members: Vec<Vec<usize>>,
    /// By fighter, the groups that it is in.
    pub memberships: Vec<Vec<usize>>,
    /// Given if the attributes hardly mean the same thing.
    pub warning: Option<Error>,
    /// Smaller groups are neither shown nor judged.
    pub min_size: usize,
    /// By group, the win rate that its cost calls for. Without costs, that is a half.
    pub fair_rates: Option<Vec<f64>>,
}

impl By {
    /// No attribute, or `class`, means the classes of the rules, unless the roster has its own `class` column.
    pub fn attributes(names: &[String], roster: &Roster) -> Self {
        let is_lacking = |name: &str| find_attribute(&roster.attributes, name).is_err();
        match names
            .iter()
            .all(|name| same_name(name, "class") && is_lacking(name))
        {
            true => Self::Class,
            false => Self::Attributes(names.to_vec()),
        }
    }
}

impl Groups {
    fn new(by: By, names: Vec<String>, memberships: Vec<Vec<usize>>) -> Self {
        Self {
            by,
            members: invert(&memberships, names.len()),
            names,
            memberships,
            warning: None,
            min_size: 1,
            fair_rates: None,
        }
    }

    /// `groups` gives the one group of each fighter.
    pub fn disjoint(by: By, names: Vec<String>, groups: impl Iterator<Item = usize>) -> Self {
        Self::new(by, names, groups.map(|group| vec![group]).collect())
    }

    /// Drops the groups with fewer than `min_size` members, and renumbers the rest.
    pub fn without_small(mut self, min_size: usize) -> Self {
        let all = self.names.into_iter().zip(self.members);
        let large = all.filter(|(_, members)| members.len() >= min_size.max(1));
        (self.names, self.members) = large.unzip();
        self.memberships = invert(&self.members, self.memberships.len());
        Self { min_size, ..self }
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// The positions of the groups that are large enough to be shown and judged.
    pub fn large(&self) -> impl Iterator<Item = usize> {
        (0..self.count()).filter(|&group| self.members[group].len() >= self.min_size.max(1))
    }

    /// `class`, `type_1, type_2` or `fighter`.
    pub fn basis(&self) -> String {
        match &self.by {
            By::Class => "class".to_owned(),
            By::Attributes(names) => names.join(", "),
            By::Each => "fighter".to_owned(),
        }
    }

    pub fn fair_rate(&self, group: usize) -> f64 {
        self.fair_rates.as_ref().map_or(0.5, |rates| rates[group])
    }

    /// A band around a half, moved to lie around this group's fair rate.
    pub fn band_of(&self, group: usize, band: WinRateBand) -> WinRateBand {
        let shift = 100.0 * (self.fair_rate(group) - 0.5);
        WinRateBand {
            low: band.low + shift,
            high: band.high + shift,
        }
    }

    /// `45..55%`, or the same as it applies with costs.
    pub fn band_in_words(&self, band: WinRateBand) -> String {
        match self.fair_rates {
            Some(_) => format!(
                "{:+}..{:+} points from the fair rate for its cost",
                points(band.low),
                points(band.high)
            ),
            None => format!("{band}%"),
        }
    }

    /// A fighter who is in several groups, if there is any.
    pub fn overlap(&self) -> Option<usize> {
        self.memberships.iter().position(|groups| groups.len() > 1)
    }

    /// Fails unless each group that has fought another is within the band. Failures are listed the strongest first.
    pub fn judge(&self, records: &[WinRecord], band: WinRateBand) -> Result<String> {
        self.judge_in_order(records, strongest_first(records), band)
    }

    /// Judges only the groups in `order`.
    pub fn judge_in_order(
        &self,
        records: &[WinRecord],
        mut order: Vec<usize>,
        band: WinRateBand,
    ) -> Result<String> {
        let failed = |cause: String| Error::new(Reason::CheckFailed, cause);
        order.retain(|&group| records[group].tally.duels() > 0);
        if order.is_empty() {
            let (size, by) = (self.min_size, Setting::By);
            let cause = format!(
                "no group of {size} or more has fought another, so there is nothing to judge"
            );
            return Err(failed(cause).hint(match size {
                0 | 1 => message!("group with {}; `balance` also takes {}", by, Setting::Each),
                _ => message!("group with {}, or lower {}", by, Setting::MinSize),
            }));
        }
        let groups = count(order.len(), "group");
        order.retain(|&group| !self.band_of(group, band).holds(records[group].tally));
        let wanted = self.band_in_words(band);
        if order.is_empty() {
            return Ok(format!("Balanced: {groups} within {wanted}."));
        }
        let describe = |&group: &usize| {
            let mut rate = self
                .band_of(group, band)
                .percent_outside(records[group].rate());
            if self.fair_rates.is_some() {
                rate += &format!(", where {} is fair", percent(self.fair_rate(group)));
            }
            let members = count(self.members[group].len(), "member");
            format!("{}: {rate} ({members})", self.names[group])
        };
        let cause = format!("win rate outside {wanted} for {} of {groups}", order.len());
        Err(failed(cause).details(order.iter().map(describe)))
    }
}

/// How far a percentage is from 50, without the error of the subtraction.
fn points(percentage: f64) -> f64 {
    ((percentage - 50.0) * 1e6).round() / 1e6
}

/// For each number below `size`, the positions of the lists that hold it.
fn invert(lists: &[Vec<usize>], size: usize) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); size];
    for (position, list) in lists.iter().enumerate() {
        for &number in list {
            holders[number].push(position);
        }
    }
    holders
}

pub fn one_group_note() -> Message {
    message!(
        "With only one group there is no win rate; {} groups fighters by an attribute.",
        Setting::By
    )
}

/// The win rate of each of the `ranked` against each other. `None` if they are too few or too many to chart.
pub fn heat_map(
    names: &[String],
    ranked: &[usize],
    rate: &dyn Fn(usize, usize) -> Option<f64>,
) -> Option<Chart> {
    let cell = |own: usize, foe: usize| rate(own, foe).filter(|_| own != foe);
    let row = |&own: &usize| ranked.iter().map(|&foe| cell(own, foe)).collect();
    (2..=MOST_CHARTED)
        .contains(&ranked.len())
        .then(|| Chart::Heat {
            labels: ranked.iter().map(|&own| names[own].clone()).collect(),
            rates: ranked.iter().map(row).collect(),
        })
}
