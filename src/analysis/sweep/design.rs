//! From the values to vary to the battles of a sweep, checked and not yet stored.

use std::str::FromStr;

use itertools::Itertools;

use crate::actions::LARGE_BYTES;
use crate::actions::start::estimated_bytes;
use crate::error::{Error, Result};
use crate::kinds::Plan;
use crate::message::Setting;
use crate::model::Seed;
use crate::model::definition::Override;
use crate::model::words::thousands;

const MAX_BATTLES: usize = 100_000;

/// The values that a sweep gives one key, such as `speed=1,2,3`.
#[derive(Clone, Debug)]
pub struct Variation(Vec<Override>);

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Override { key, value: list } = text.parse()?;
        // A comma inside brackets belongs to a value, as in velocity=[1,0],[2,0].
        let mut depth = 0;
        let values = list.split(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            c == ',' && depth == 0
        });
        let values = values.map(str::trim).map(|value| {
            let is_range = value.contains("..")
                && value
                    .trim_start_matches(['-', '.'])
                    .starts_with(|c: char| c.is_ascii_digit());
            if is_range {
                stepped(value)
            } else {
                Ok(vec![value.to_owned()])
            }
        });
        let values: Vec<String> = values.flatten_ok().try_collect()?;
        if values.iter().any(String::is_empty) || !values.iter().all_unique() {
            return Err("list each value once, as in fiend.speed=1,2,3".into());
        }
        Ok(Self(
            values
                .into_iter()
                .map(|value| Override {
                    key: key.clone(),
                    value,
                })
                .collect(),
        ))
    }
}

/// Expands `1..5` or `0..1:0.25`. It counts in integers of the last decimal place, to avoid 0.30000000000000004.
fn stepped(text: &str) -> Result<Vec<String>, String> {
    let (range, step) = text.split_once(':').unwrap_or((text, "1"));
    let (first, last) = range.split_once("..").unwrap_or_default();
    let parts =
        [first, last, step].map(|part| part.trim().split_once('.').unwrap_or((part.trim(), "")));
    let decimals = parts
        .iter()
        .map(|(_, fraction)| fraction.len())
        .max()
        .unwrap_or(0);
    if decimals > 100 {
        return Err("a range has at most 100 decimal places".to_owned());
    }
    let units = parts.map(|(whole, fraction)| {
        format!("{whole}{fraction:0<decimals$}")
            .parse::<i64>()
            .ok()
            .filter(|units| units.unsigned_abs() < 10u64.pow(15))
    });
    let cause = match units {
        [Some(_), Some(_), Some(_)] if decimals > 0 && !text.contains(':') => {
            "a range that is not of whole numbers needs a step, as in 0..1:0.25"
        }
        [Some(first), Some(last), Some(_)] if first > last => {
            "the range is reversed; write the lower end first"
        }
        [Some(first), Some(last), Some(step @ 1..)]
            if (last - first) / step < MAX_BATTLES as i64 =>
        {
            let value = |units: i64| {
                format!("{units}e-{decimals}")
                    .parse::<f64>()
                    .map(|number| number.to_string())
            };
            let values: Result<_, _> = (first..=last).step_by(step as usize).map(value).collect();
            return values.map_err(|fault| fault.to_string());
        }
        [Some(_), Some(_), Some(1..)] => "the range has too many values; give it a longer step",
        _ => "a range is two numbers and perhaps a step above 0, as in 1..5 or 0..1:0.25",
    };
    Err(cause.to_owned())
}

/// `5`, or `1..20` with both ends.
fn parse_range(text: &str) -> Result<Vec<i64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    match (first.trim().parse::<i64>(), last.trim().parse::<i64>()) {
        (Ok(first), Ok(last))
            if (0..=last).contains(&first) && last - first < MAX_BATTLES as i64 =>
        {
            Ok((first..=last).collect())
        }
        _ => Err(format!(
            "write a rising range of up to {} whole numbers from 0 on, as in 1..20",
            thousands(MAX_BATTLES)
        )),
    }
}

/// The seeds of a sweep, written `1..20` or `3,7,10..12`.
#[derive(Clone, Debug)]
pub struct Seeds(pub Vec<Seed>);

impl FromStr for Seeds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seeds: Vec<i64> = text
            .split(',')
            .map(parse_range)
            .flatten_ok()
            .try_collect()?;
        Ok(Self(seeds.into_iter().unique().map(Seed).collect()))
    }
}

/// One combination of the varied values, and the battle that it makes.
pub struct Combination {
    pub varied: Vec<Override>,
    pub plan: Box<dyn Plan>,
}

/// A sweep as the user has asked for it, before its checks.
pub struct Design<'a> {
    pub fixed: &'a [Override],
    pub variations: &'a [Variation],
    pub seeds: Option<&'a Seeds>,
    /// Gives the same text for all ways to write one key.
    pub plain_key: fn(&str) -> String,
}

/// A checked sweep, in which each setting is played on each seed.
pub struct Sweep {
    pub settings: Vec<Combination>,
    pub seeds: Seeds,
}

impl Design<'_> {
    /// Checks every combination. `plan` is given the fixed values followed by the varied ones.
    ///
    /// If the sweep is large, `confirm` is told its bytes as soon as that is certain, before the slow checks.
    pub fn plan(
        &self,
        plan: impl Fn(&[Override]) -> Result<Box<dyn Plan>>,
        confirm: impl Fn(u64) -> Result<()>,
    ) -> Result<Sweep> {
        self.check_keys()?;
        let mut seeds = self.seeds.cloned().unwrap_or(Seeds(vec![Seed(1)]));
        let all_settings = self
            .variations
            .iter()
            .map(|variation| variation.0.len())
            .fold(1, usize::saturating_mul);
        let values = self
            .variations
            .iter()
            .map(|variation| variation.0.iter().cloned());

        let (mut settings, mut bytes_a_seed, mut is_confirmed) = (Vec::new(), 0u64, false);
        for varied in values.multi_cartesian_product() {
            let plan = plan(&[self.fixed, &varied].concat())?;
            if self.seeds.is_none() && plan.has_chance() {
                seeds = Seeds((1..=10).map(Seed).collect());
            }
            check_count(all_settings.saturating_mul(seeds.0.len()))?;
            bytes_a_seed = bytes_a_seed.saturating_add(estimated_bytes(&*plan)?);
            settings.push(Combination { varied, plan });

            let so_far = bytes_a_seed.saturating_mul(seeds.0.len() as u64);
            if so_far > LARGE_BYTES && !is_confirmed {
                confirm((so_far / settings.len() as u64).saturating_mul(all_settings as u64))?;
                is_confirmed = true;
            }
        }
        Ok(Sweep { settings, seeds })
    }

    fn check_keys(&self) -> Result<()> {
        let varied = self
            .variations
            .iter()
            .filter_map(|variation| variation.0.first());
        let fixed = self.fixed.iter().unique_by(|setting| &setting.key);
        let keys = varied
            .chain(fixed)
            .map(|setting| (self.plain_key)(&setting.key));
        match keys.duplicates().next() {
            Some(key) => Err(Error::usage(format!("`{key}` is given twice"))
                .hint(message!("list all its values in one {}", Setting::Vary))),
            None => Ok(()),
        }
    }
}

impl Sweep {
    /// The slow checks. `progress` is told of each setting.
    pub fn try_out(&self, progress: impl Fn()) -> Result<()> {
        self.settings
            .iter()
            .try_for_each(|setting| setting.plan.try_out().map(|()| progress()))
    }
}

fn check_count(battles: usize) -> Result<()> {
    if battles <= MAX_BATTLES {
        return Ok(());
    }
    let (battles, limit) = (thousands(battles), thousands(MAX_BATTLES));
    Err(Error::usage(format!(
        "that would be {battles} battles, and the limit is {limit}"
    ))
    .hint("give fewer values or seeds"))
}
