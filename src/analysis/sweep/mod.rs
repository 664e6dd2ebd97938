//! Experiments: every combination of some values, each on the same seeds.

pub mod report;

use std::str::FromStr;

use itertools::Itertools;
use rayon::prelude::*;

use crate::battle::run::{self, GO_ON, Pace, STOP};
use crate::battle::{find, recall, start};
use crate::error::{Error, Result};
use crate::kinds::{Battle, Plan, Recipe};
use crate::model::definition::Override;
use crate::model::words::thousands;
use crate::model::{ExperimentId, Seed};
use crate::store::{Batch, NewBattle, Store};

const MAX_BATTLES: usize = 100_000;

/// One `--vary KEY=A,B,C`.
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
        let values = values.map(str::trim).map(|value| match parse_range(value) {
            Ok(range) if value.contains("..") => range.iter().map(i64::to_string).collect(),
            _ => vec![value.to_owned()],
        });
        let values = values.flatten().collect_vec();
        if values
            .iter()
            .any(|value| value.contains("..") && value.starts_with(|c: char| c.is_ascii_digit()))
        {
            return Err(
                "a range is of whole numbers, as in 1..5; list others, as in 0.5,1,2".into(),
            );
        }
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

/// `1..20`, or a list such as `3,7,10..12`.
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
pub struct Setting {
    pub varied: Vec<Override>,
    pub plan: Box<dyn Plan>,
}

/// Checks every combination. `plan` is given the fixed values followed by the varied ones.
pub fn settings(
    fixed: &[Override],
    variations: &[Variation],
    seeds: Option<&Seeds>,
    plain_key: fn(&str) -> String,
    mut plan: impl FnMut(&[Override]) -> Result<Box<dyn Plan>>,
) -> Result<Vec<Setting>> {
    let keys = variations
        .iter()
        .filter_map(|variation| variation.0.first())
        .chain(fixed.iter().unique_by(|setting| &setting.key));
    if let Some(key) = keys
        .map(|setting| plain_key(&setting.key))
        .duplicates()
        .next()
    {
        return Err(Error::usage(format!("`{key}` is given twice"))
            .hint("list all its values in one --vary"));
    }
    let battles = variations.iter().fold(
        seeds.map_or(1, |seeds| seeds.0.len()),
        |battles, variation| battles.saturating_mul(variation.0.len()),
    );
    if battles > MAX_BATTLES {
        return Err(Error::usage(format!(
            "that would be {} battles, and the limit is {}",
            thousands(battles),
            thousands(MAX_BATTLES)
        ))
        .hint("give fewer values or seeds"));
    }
    let combinations = variations
        .iter()
        .map(|variation| variation.0.iter().cloned())
        .multi_cartesian_product();
    combinations
        .map(|varied| {
            Ok(Setting {
                plan: plan(&[fixed, &varied].concat())?,
                varied,
            })
        })
        .collect()
}

/// Roughly what all the battles add to the database.
pub fn estimated_bytes(settings: &[Setting], seeds: &Seeds) -> Result<u64> {
    let of_setting = |setting: &Setting| start::estimated_bytes(&*setting.plan);
    let of_a_seed = settings
        .iter()
        .map(of_setting)
        .fold_ok(0, u64::saturating_add)?;
    Ok(of_a_seed.saturating_mul(seeds.0.len() as u64))
}

/// An unfinished experiment with exactly these battles, which a repeated command carries on.
pub fn find_unfinished(
    store: &Store,
    settings: &[Setting],
    seeds: &Seeds,
) -> Result<Option<ExperimentId>> {
    for id in store.unfinished_experiments()? {
        let stored = find::experiment(store, id)?;
        let is_same =
            |((setting, seed), (battle, varied)): ((&Setting, &Seed), &(Battle, Vec<Override>))| {
                setting.varied == *varied
                    && setting
                        .plan
                        .setup(*seed)
                        .is_ok_and(|setup| setup == battle.setup)
            };
        if stored.len() == settings.len() * seeds.0.len()
            && settings
                .iter()
                .cartesian_product(&seeds.0)
                .zip(&stored)
                .all(is_same)
        {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

/// Stores all the battles at once, unplayed, so that their ids do not depend on threads or pauses.
pub fn create(
    store: &Store,
    settings: &[Setting],
    seeds: &Seeds,
    grouping: &[String],
) -> Result<ExperimentId> {
    store.write(|writer| {
        let id = writer.add_experiment(grouping)?;
        for (Setting { varied, plan }, &seed) in settings.iter().cartesian_product(&seeds.0) {
            let (setup, (_, opening)) = (plan.setup(seed)?, plan.start(seed)?);
            start::add(
                writer,
                NewBattle {
                    name: None,
                    setup: &setup,
                    opening: &opening,
                    experiment: Some((id, varied)),
                },
            )?;
        }
        Ok(id)
    })
}

/// Plays these battles. `progress` is told of each batch's steps; `should_stop` pauses them all.
pub fn play(
    store: &mut Store,
    battles: &[Battle],
    progress: impl Fn(u64) + Sync,
    should_stop: impl Fn() -> bool + Sync,
) -> Result<()> {
    let resume = |store: &Store, battle: &Battle| match should_stop() {
        true => Ok(None),
        false => recall::resume(store, battle.id),
    };
    let go_on = |steps| {
        progress(steps);
        if should_stop() { STOP } else { GO_ON }
    };
    if battles.iter().any(is_bound_by_writing) {
        for battle in battles {
            if let Some(mut ready) = resume(store, battle)? {
                run::record(&mut *ready.engine, u64::MAX, store, &ready.battle, go_on)?;
            }
        }
        return Ok(());
    }
    battles
        .par_iter()
        .try_for_each_init(store.reopener(), |store, battle| {
            let store = store.as_ref().map_err(Error::clone)?;
            let Some(mut ready) = resume(store, battle)? else {
                return Ok(());
            };
            run::run(&mut *ready.engine, u64::MAX, Pace::Flat, |batch, _| {
                run::commit(store, &ready.battle, &batch)?;
                // A landscape that dies out early has no more steps to wait for.
                let end = if batch.is_last() {
                    battle.setup.planned_steps
                } else {
                    batch.steps.end
                };
                Ok(go_on(end - batch.steps.start))
            })
        })
}

/// Such battles gain nothing from more cores, and are best played in turn:
/// rows that go to the end of a table are written half again as fast as those that go into its middle.
fn is_bound_by_writing(battle: &Battle) -> bool {
    match battle.kind.recipe {
        Recipe::Duels { .. } => battle.setup.planned_steps > Batch::FULL_AT_ROWS as u64,
        Recipe::World { .. } => false,
    }
}
