//! What may be changed, and how far.

use std::str::FromStr;

use itertools::Itertools;

use crate::analysis::balance::BalanceSubject;
use crate::error::{Error, Result};
use crate::kinds::duels::groups::By;
use crate::message::Setting;
use crate::model::definition::Override;
use crate::model::words::same_name;
use crate::rules::Tunable;

/// A key with the range that tuning may move it in, such as `brawn=0.5..2`.
#[derive(Clone, Debug)]
pub struct TuningRange {
    pub key: String,
    low: f64,
    high: f64,
}

/// What a variable of the search changes: a number in the rules, or an attribute of a group.
pub enum VariableKind {
    Tunable(Tunable),
    /// What one group's values of an attribute are multiplied by.
    Factor {
        attribute: usize,
        group: usize,
        is_whole: bool,
    },
}

/// A number that tuning may change, with its range.
pub struct Variable {
    pub target: VariableKind,
    /// The current value, which may be outside the range.
    pub start: f64,
    pub low: f64,
    pub high: f64,
    /// The whole number that this factor multiplies, if its whole group shares one. Only some factors then make a difference.
    base: Option<f64>,
}

impl FromStr for TuningRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Override { key, value } = text.parse()?;
        let is_modest = |end: &f64| end.abs() <= 1e9;
        let end = |text: &str| text.trim().parse().ok().filter(is_modest);
        match value
            .split_once("..")
            .and_then(|(low, high)| end(low).zip(end(high)))
        {
            Some((low, high)) if high - low > 1e-9 => Ok(Self { key, low, high }),
            Some((low, high)) if low > high => {
                Err(format!("the range is reversed; write {high}..{low}"))
            }
            Some(_) => Err("the range is empty; give it two different ends".into()),
            None => Err("a range is two numbers of up to a billion, as in brawn=0.5..2".into()),
        }
    }
}

impl Variable {
    pub fn all(
        subject: &BalanceSubject,
        ranges: &[TuningRange],
        adjustments: &[TuningRange],
    ) -> Result<Vec<Self>> {
        let mut variables = Vec::new();
        for span in ranges {
            variables
                .extend(Self::of_rules(subject, span).map_err(|error| error.at(Setting::Range))?);
        }
        for span in adjustments {
            variables
                .extend(Self::of_roster(subject, span).map_err(|error| error.at(Setting::Adjust))?);
        }
        match variables
            .iter()
            .duplicates_by(|variable| (variable.key(subject), variable.group()))
            .next()
        {
            Some(twice) => Err(
                Error::usage(format!("`{}` is given twice", twice.key(subject)))
                    .hint("give it one range"),
            ),
            None => Ok(variables),
        }
    }

    fn of_rules(
        subject: &BalanceSubject,
        &TuningRange { ref key, low, high }: &TuningRange,
    ) -> Result<Vec<Self>> {
        let mut tunables = subject.cast.tunables(key, &subject.groups.names)?;
        let unused = subject.cast.unused_table_keys();
        // A formula may also look a cell up by a word of its own.
        let definition = subject.cast.rules.definition()?.to_lowercase();
        let is_used = |key: &&str| {
            !unused.contains(key) || definition.contains(&format!("'{}'", key.to_lowercase()))
        };
        tunables.retain(|(tunable, _)| tunable.keys().iter().all(is_used));
        if tunables.is_empty() {
            return Err(Error::failed(format!(
                "`{key}` matches no fighter's values, so no formula reads it"
            ))
            .hint("check its spelling, or leave it out"));
        }
        Ok(tunables
            .into_iter()
            .map(|(tunable, start)| Self {
                target: VariableKind::Tunable(tunable),
                start,
                low,
                high,
                base: None,
            })
            .collect())
    }

    fn of_roster(
        subject: &BalanceSubject,
        &TuningRange { ref key, low, high }: &TuningRange,
    ) -> Result<Vec<Self>> {
        let (attribute, groups) = (subject.number_called(key)?, &subject.groups);
        if !subject.stats().contains(&attribute) {
            return Err(Error::failed(format!(
                "no formula reads `{key}`, so it can change nothing"
            ))
            .hint("use it in a formula, or leave it out"));
        }
        if low <= 0.0 {
            return Err(Error::usage("its range is of factors, which are above 0")
                .hint(format!("try {key}=0.7..1.3")));
        }
        if matches!(&groups.by, By::Attributes(names) if names.iter().any(|name| same_name(name, key)))
        {
            return Err(Error::usage(format!(
                "`{key}` makes the groups, so a change would move fighters between them"
            ))
            .hint("adjust another attribute"));
        }
        if let Some(fighter) = groups.overlap() {
            let name = &subject.cast.fighters[fighter].name;
            let theirs = groups.memberships[fighter].iter();
            let theirs = theirs.map(|&group| &groups.names[group]).join(" and ");
            return Err(Error::usage(format!(
                "each group gets one factor, and {name} is in {theirs}"
            ))
            .hint(message!(
                "give {} one attribute, or {}; or put the factors in a table, for {}",
                Setting::By,
                Setting::Each,
                Setting::Range
            )));
        }
        let values = subject.numbers(attribute)?;
        let is_whole = values.iter().flatten().all(|value| value.fract() == 0.0);
        let variable = |(group, members): (usize, &Vec<usize>)| {
            let own = members
                .iter()
                .filter_map(|&member| values[member])
                .filter(|value| *value != 0.0)
                .collect_vec();
            let base = own.first()?.abs();
            let base = (is_whole && own.iter().all(|value| value.abs() == base)).then_some(base);
            Some(Self {
                target: VariableKind::Factor {
                    attribute,
                    group,
                    is_whole,
                },
                start: 1.0,
                low,
                high,
                base,
            })
        };
        Ok(groups
            .members
            .iter()
            .enumerate()
            .filter_map(variable)
            .collect())
    }

    /// The name of the variable's parameter, table cell or attribute.
    pub fn key(&self, subject: &BalanceSubject) -> String {
        match &self.target {
            VariableKind::Tunable(tunable) => tunable.to_string(),
            VariableKind::Factor { attribute, .. } => {
                subject.roster.attributes[*attribute].name.clone()
            }
        }
    }

    pub fn attribute(&self) -> Option<usize> {
        match self.target {
            VariableKind::Tunable(_) => None,
            VariableKind::Factor { attribute, .. } => Some(attribute),
        }
    }

    pub fn group(&self) -> Option<usize> {
        match self.target {
            VariableKind::Tunable(_) => None,
            VariableKind::Factor { group, .. } => Some(group),
        }
    }

    /// The group that the variable is meant for: a factor's group, or the one that a table cell is named after.
    pub fn owner(&self, subject: &BalanceSubject) -> Option<usize> {
        match &self.target {
            VariableKind::Factor { group, .. } => Some(*group),
            VariableKind::Tunable(tunable) => {
                let key = *tunable.keys().first()?;
                let mut names = subject.groups.names.iter();
                names.position(|name| same_name(name, key))
            }
        }
    }

    /// The name of the variable's parameter, table or attribute.
    pub fn family(&self, subject: &BalanceSubject) -> String {
        let key = self.key(subject);
        key.split('.').next().unwrap_or_default().to_owned()
    }

    /// The variable's least relative change, or 0 if it is continuous.
    pub fn coarseness(&self) -> f64 {
        self.base.map_or(0.0, f64::recip)
    }

    /// A value on the search's scale: logarithmic, or asinh for a range that includes 0.
    fn to_scale(&self, value: f64) -> f64 {
        if self.low > 0.0 {
            libm::log(value)
        } else {
            libm::asinh(value / self.unit())
        }
    }

    fn unit(&self) -> f64 {
        if self.start == 0.0 {
            self.high - self.low
        } else {
            self.start.abs() / 2.0
        }
    }

    /// Where a value lies, from 0 at the low end to 1 at the high one.
    pub fn position(&self, value: f64) -> f64 {
        (self.to_scale(value) - self.to_scale(self.low))
            / (self.to_scale(self.high) - self.to_scale(self.low))
    }

    /// The value near a position that a person would write.
    pub fn value(&self, position: f64) -> f64 {
        let length = self.to_scale(self.high) - self.to_scale(self.low);
        let scaled = self.to_scale(self.low) + position.clamp(0.0, 1.0) * length;
        // `reach` is the derivative of the value by the position.
        let (exact, reach) = match self.low > 0.0 {
            true => (libm::exp(scaled), libm::exp(scaled) * length),
            false => (
                self.unit() * libm::sinh(scaled),
                self.unit() * libm::cosh(scaled) * length,
            ),
        };
        match self.base {
            Some(base) => self.whole(base, exact) / base,
            None if (exact - self.start).abs() < reach / 1000.0 => self.first_value(),
            None => to_digit(
                exact,
                reach.min(2.0 * exact.abs().max(reach / 100.0)) / 50.0,
            )
            .clamp(self.low, self.high),
        }
    }

    /// Where the search starts.
    pub fn first_value(&self) -> f64 {
        let within = self.start.clamp(self.low, self.high);
        self.base
            .map_or(within, |base| self.whole(base, within) / base)
    }

    /// What a fighter's own number becomes under this factor.
    pub fn apply(&self, number: f64, factor: f64) -> f64 {
        match self.target {
            _ if factor == 1.0 || number == 0.0 => number,
            VariableKind::Factor { is_whole: true, .. } => {
                self.whole(number.abs(), factor).copysign(number)
            }
            _ => to_digit(number * factor, number.abs() / 200.0),
        }
    }

    /// The nearest whole product, and one within the range if there is any.
    fn whole(&self, number: f64, factor: f64) -> f64 {
        let least = (number * self.low - 1e-9).ceil();
        let most = (number * self.high + 1e-9).floor();
        let nearest = (number * factor).round().max(1.0);
        if least <= most {
            nearest.clamp(least.max(1.0), most.max(1.0))
        } else {
            nearest
        }
    }
}

/// Rounded to the last decimal place that is no coarser than `grain`.
fn to_digit(number: f64, grain: f64) -> f64 {
    let decimals = (-libm::log10(grain).floor()).clamp(0.0, 300.0) as usize;
    format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0
}
