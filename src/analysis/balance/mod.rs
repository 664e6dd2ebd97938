//! What is unfair in a roster under some rules, from playing every pair.

mod equilibrium;
pub mod findings;
pub mod report;
mod rivals;
pub mod scores;
mod sentences;
mod stats;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::kinds::duels::groups::{By, Groups};
use crate::message::Setting;
use crate::model::words::{count, thousands};
use crate::model::{AttributeType, Fighter, Roster, find_attribute};
use crate::rules::{Cast, DryRun, Rules};

/// A result is kept for each pair.
const MOST_FIGHTERS: usize = 4000;
pub const MOST_TRIALS: u32 = 1_000_000;

/// The cast whose balance is measured, with its roster and its groups.
pub struct BalanceSubject {
    pub cast: Arc<Cast>,
    pub roster: Roster,
    pub groups: Groups,
}

impl BalanceSubject {
    pub fn new(mut cast: Cast, roster: Roster, by: By, min_size: usize) -> Result<Self> {
        // Groups, costs and the worth of a stat go by the fighters' own values.
        cast.fighters = cast
            .rules
            .changed(&roster.attributes, &cast.fighters)?
            .into_owned();
        cast.rules = cast.rules.without_changes();
        let cast = Arc::new(cast);
        if cast.size() > MOST_FIGHTERS {
            let (fighters, pairs) = (count(cast.size(), "fighter"), count(cast.pairs(), "pair"));
            let cause = format!("{fighters} are {pairs}, and a result is kept for each");
            return Err(Error::usage(format!(
                "{cause}; the limit is {} fighters",
                thousands(MOST_FIGHTERS)
            ))
            .hint(message!(
                "take a sample with {}, or a part with {}",
                Setting::Challengers,
                Setting::Where
            )));
        }
        let by = match by {
            By::Attributes(names)
                if names.is_empty() && min_size <= 1 && cast.classes.iter().all_equal() =>
            {
                By::Each
            }
            by => by,
        };
        let groups = group(&cast, &roster, by)?.without_small(min_size);
        Ok(Self {
            cast,
            roster,
            groups,
        })
    }

    /// `wanted` trials, or fewer to stay within `most_work` strikes. Rules without chance need only one.
    pub fn trials(&self, wanted: u32, most_work: u64) -> u32 {
        if !self.cast.rules.has_chance() {
            return 1;
        }
        let work = self.cast.pairs() * DryRun::strikes_per_duel(&self.cast).max(2);
        (most_work / work).clamp(2, wanted.max(2).into()) as u32
    }

    pub fn has_namesakes(&self) -> bool {
        let mut names = self.cast.fighters.iter().map(|fighter| &fighter.name);
        !names.all_unique()
    }

    /// The position of an attribute that holds numbers.
    pub fn number_called(&self, name: &str) -> Result<usize> {
        let position = find_attribute(&self.roster.attributes, name)?;
        let holds = self.roster.attributes[position].holds;
        if holds == AttributeType::Number {
            return Ok(position);
        }
        let attributes = self.roster.attributes.iter();
        let numbers = attributes.filter(|attribute| attribute.holds == AttributeType::Number);
        let error = Error::failed(format!("`{name}` holds {holds}, and not numbers"));
        Err(error.suggest("", numbers.map(|attribute| &attribute.name)))
    }

    /// Each fighter's value of an attribute that holds numbers.
    pub fn numbers(&self, attribute: usize) -> Result<Vec<Option<f64>>> {
        let number = |fighter: &Fighter| {
            let values = fighter.values.unpack()?;
            Ok(values.get(attribute).and_then(|value| value.number()))
        };
        self.cast.fighters.iter().map(number).collect()
    }

    /// The attributes with numbers that the rules read.
    pub fn stats(&self) -> Vec<usize> {
        let mut read = self.cast.rules.reads(&self.roster.attributes);
        read.retain(|&position| self.roster.attributes[position].holds == AttributeType::Number);
        read
    }

    /// A cast of changed rules or fighters, with the attributes of this roster.
    pub fn recast(&self, rules: Rules, fighters: Vec<Fighter>) -> Result<Cast> {
        Cast::new(rules, &self.roster.attributes, fighters, None)
    }

    /// From now on a group is fair if it wins what its members' costs call for.
    pub fn price_by(&mut self, cost: usize) -> Result<()> {
        self.groups.fair_rates = Some(self.fair_rates(cost, &self.groups.members)?);
        Ok(())
    }

    /// What each of these groups would win, if every two fighters won in the ratio of their costs.
    fn fair_rates(&self, cost: usize, groups: &[Vec<usize>]) -> Result<Vec<f64>> {
        let priced = |(cost, fighter): (Option<f64>, &Fighter)| {
            cost.filter(|cost| *cost > 0.0).ok_or_else(|| {
                let error = Error::failed(format!(
                    "{} has no cost above 0, so no win rate is fair for it",
                    fighter.name
                ));
                error.hint(message!(
                    "give it one, or leave it out with {}",
                    Setting::Where
                ))
            })
        };
        let costs: Vec<f64> = self
            .numbers(cost)?
            .into_iter()
            .zip(&self.cast.fighters)
            .map(priced)
            .try_collect()?;
        let fair_rate = |members: &Vec<usize>| {
            let mut is_foe = vec![true; costs.len()];
            members.iter().for_each(|&member| is_foe[member] = false);
            let foes = is_foe.iter().positions(|is_foe| *is_foe).collect_vec();
            let pairs = members.iter().cartesian_product(&foes);
            let wins: f64 = pairs
                .map(|(&own, &foe)| costs[own] / (costs[own] + costs[foe]))
                .sum();
            if foes.is_empty() {
                0.5
            } else {
                wins / (members.len() * foes.len()) as f64
            }
        };
        Ok(groups.iter().map(fair_rate).collect())
    }
}

fn group(cast: &Cast, roster: &Roster, by: By) -> Result<Groups> {
    Ok(match by {
        By::Each => Groups::disjoint(by, labels(&cast.fighters), 0..cast.size()),
        By::Attributes(names) if By::attributes(&names, roster) != By::Class => {
            Groups::by_attributes(&cast.fighters, roster, &names)?
        }
        _ => {
            let names = cast.rules.class_entries().into_iter().map(|one| one.name);
            let classes = cast.classes.iter().map(|class| class.index());
            Groups::disjoint(By::Class, names.collect(), classes)
        }
    })
}

/// Names, with the id where two fighters share one.
fn labels(fighters: &[Fighter]) -> Vec<String> {
    let bearers = fighters.iter().counts_by(|fighter| &fighter.name);
    let label = |Fighter { name, id, .. }: &Fighter| match bearers[name] {
        1 => name.clone(),
        _ => format!("{name} (id:{id})"),
    };
    fighters.iter().map(label).collect()
}
