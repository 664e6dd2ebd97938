//! A battle that is another up to some step, and goes on from there with changes.
//!
//! The shared steps are played again and not copied, since tallies hold only the latest state.

use std::ops::ControlFlow;

use super::run::{self, GO_ON, Pace};
use super::{FrontEnd, find, resume, start};
use crate::error::{Error, Result};
use crate::kinds::{Battle, Plan};
use crate::message::{Message, Setting};
use crate::model::{BattleId, BattleRow, Fork, Inputs, Seed, Setup};
use crate::scenario::Intervention;
use crate::store::{NewBattle, Store};

/// What is different after the step.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub seed: Option<Seed>,
    /// For fighters, only its `set`.
    pub intervention: Intervention,
    pub last_step: Option<u64>,
}

impl Changes {
    fn alter_play(&self) -> bool {
        self.seed.is_some() || !self.intervention.is_empty()
    }
}

/// A fork that has passed its checks.
pub struct PlannedFork {
    plan: Box<dyn Plan>,
    /// About likely mistakes in the changed rules.
    warnings: Vec<Error>,
    fork: Fork,
    seed: Seed,
    takes_entries: bool,
}

/// Checks a fork, and asks before a large one. Nothing is written yet.
pub fn prepare(
    front: &dyn FrontEnd,
    store: &Store,
    parent: BattleId,
    step: u64,
    changes: &Changes,
    name: Option<&str>,
) -> Result<PlannedFork> {
    let fork = store.in_snapshot(|| {
        start::check_name_is_free(store, name)?;
        plan(store, &find::by_id(store, parent)?, step, changes)
    })?;
    fork.warnings.iter().for_each(|warning| front.warn(warning));
    start::confirm_plan(front, &*fork.plan).map(|()| fork)
}

/// Call this within the snapshot in which `parent` was read.
pub(super) fn plan(
    store: &Store,
    parent: &Battle,
    step: u64,
    changes: &Changes,
) -> Result<PlannedFork> {
    resume::check_version(parent)?;
    check_step(parent, step, changes)?;
    let inputs = parent.inputs();
    let next = inputs.at(step + 1);
    let source = parent.source(&next.definition);
    let (definition, warnings) = match changes.alter_play() {
        _ if parent.kind.is_imported() => {
            let cause = format!("battle {parent} is imported results, which are not played");
            return Err(Error::usage(cause).hint("fork a battle that is simulated"));
        }
        true => (parent.kind.redefine)(store, parent, source, &changes.intervention, step + 1)?,
        false => (source.text, Vec::new()),
    };
    let seed = changes.seed.unwrap_or(next.seed);
    let inputs = inputs.branch(step, Inputs { seed, definition });
    let fork = Fork {
        parent: parent.id,
        step,
        earlier: inputs.earlier,
    };
    // The parent as if it had stopped at the step, and had been given the new inputs then.
    let row = BattleRow {
        setup: Setup {
            seed,
            definition: inputs.last.definition,
            planned_steps: changes.last_step.unwrap_or(parent.setup.planned_steps),
            ..parent.setup.clone()
        },
        steps: step,
        fork: Some(fork.clone()),
        ..BattleRow::clone(parent)
    };
    Ok(PlannedFork {
        plan: resume::plan(store, &Battle::read(store, row)?)?,
        warnings,
        fork,
        seed,
        takes_entries: parent.kind.check_entries.is_some(),
    })
}

fn check_step(parent: &Battle, step: u64, changes: &Changes) -> Result<()> {
    let (noun, reached) = (parent.kind.step_noun, parent.steps);
    if step > reached {
        let played = parent.kind.count_steps(reached);
        return Err(Error::usage(format!(
            "battle {parent} has only {played}, so there is no {noun} {step}"
        ))
        .hint(message!(
            "give {} a number from 0 to {reached}",
            Setting::At
        )));
    }
    match changes.last_step {
        Some(last) if last <= step => Err(Error::usage(format!(
            "a fork at {noun} {step} cannot end at {noun} {last}"
        ))
        .hint(message!(
            "{} is its last tick, so give a larger number",
            Setting::Ticks
        ))),
        None if changes.alter_play() && step == reached && parent.is_finished() => {
            let longer = parent.kind.lengthen.map_or_else(Message::default, |_| {
                message!(", or a later last tick with {}", Setting::Ticks)
            });
            Err(Error::usage(format!(
                "battle {parent} ends at {noun} {step}, so a change then would alter nothing"
            ))
            .hint(message!("give {} an earlier {noun}{}", Setting::At, longer)))
        }
        _ => Ok(()),
    }
}

impl PlannedFork {
    /// Stores the fork and plays the shared steps. `progress` is told of each batch of those, and
    /// may stop them: the fork then resumes like any battle.
    pub fn store(
        self,
        store: &mut Store,
        name: Option<&str>,
        progress: impl Fn(u64) -> ControlFlow<()>,
    ) -> Result<Battle> {
        let (mut engine, opening) = self.plan.start(self.seed)?;
        // Entered results cannot be recomputed, so they are stored in the first transaction.
        let (at_once, later) = match self.takes_entries {
            true => (self.fork.step, 0),
            false => (0, self.fork.step),
        };
        let mut batches = Vec::new();
        run::run(&mut *engine, at_once, Pace::Flat, |batch, _| {
            _ = progress(batch.steps_played());
            batches.push(batch);
            Ok(GO_ON)
        })?;
        let new = NewBattle {
            name,
            event: None,
            setup: &self.plan.setup(self.seed)?,
            opening: &opening,
            experiment: None,
            fork: Some(&self.fork),
            files: &[],
        };
        let battle = store.write(|writer| {
            let battle = find::by_id(writer, start::add(writer, new)?)?;
            for batch in &batches {
                writer.append(&battle, batch)?;
            }
            Ok(battle)
        })?;
        run::record(&mut *engine, later, store, &battle, progress)?;
        find::by_id(store, battle.id)
    }
}
