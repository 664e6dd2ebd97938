//! Experiments: every combination of some values, each on the same seeds.

mod design;
pub mod report;

use itertools::Itertools;
use rayon::prelude::*;

use self::design::Combination;
pub use self::design::{Design, Seeds, Sweep, Variation};
use crate::actions::run::{self, GO_ON, Pace, STOP};
use crate::actions::{find, resume, start};
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::model::definition::Override;
use crate::model::{ExperimentId, Seed};
use crate::store::{Batch, InputFile, NewBattle, Store};

/// An unfinished experiment with exactly these battles, which a repeated command carries on.
pub fn find_unfinished(
    store: &Store,
    Sweep { settings, seeds }: &Sweep,
) -> Result<Option<ExperimentId>> {
    for id in store.unfinished_experiments()? {
        let stored = find::experiment(store, id)?;
        let is_same = |((setting, seed), (battle, varied)): (
            (&Combination, &Seed),
            &(Battle, Vec<Override>),
        )| {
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
    Sweep { settings, seeds }: &Sweep,
    grouping: &[String],
    mut files: &[InputFile],
) -> Result<ExperimentId> {
    store.write(|writer| {
        let id = writer.add_experiment(grouping)?;
        for (Combination { varied, plan }, &seed) in settings.iter().cartesian_product(&seeds.0) {
            let (setup, (_, opening)) = (plan.setup(seed)?, plan.start(seed)?);
            start::add(
                writer,
                NewBattle {
                    event: None,
                    name: None,
                    setup: &setup,
                    opening: &opening,
                    experiment: Some((id, varied)),
                    fork: None,
                    // A sweep's battles are deleted together, so only the first records the files.
                    files: std::mem::take(&mut files),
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
        false => resume::restore(store, battle.id),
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
    battle.kind.has_fighters() && battle.setup.planned_steps > Batch::FULL_AT_ROWS as u64
}
