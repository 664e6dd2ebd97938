//! A battle that is another up to some step, and goes on from there with changes.
//!
//! The shared steps are played again and not copied, since tallies hold only the latest state.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::run::{self, GO_ON, Pace};
use super::{find, recall, start};
use crate::error::{Error, Result};
use crate::kinds::tournament::settings::TournamentSettings;
use crate::kinds::{Battle, Plan, Recipe, duels};
use crate::message::{Message, Setting};
use crate::model::definition::Override;
use crate::model::words::first_few;
use crate::model::{BattleRow, Fork, Inputs, Seed, Setup};
use crate::rules::{Cast, Rules};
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
    pub plan: Box<dyn Plan>,
    /// Of what in the changed rules is hardly what was meant.
    pub warnings: Vec<Error>,
    fork: Fork,
    seed: Seed,
}

/// Call this within the snapshot in which `parent` was read.
pub fn draft(store: &Store, parent: &Battle, step: u64, changes: &Changes) -> Result<PlannedFork> {
    recall::check_version(parent)?;
    check_step(parent, step, changes)?;
    let inputs = parent.inputs();
    let next = inputs.at(step + 1);
    let (source, deeds) = (parent.source(&next.definition), &changes.intervention);
    let (definition, warnings) = match parent.kind.recipe {
        Recipe::Imported => {
            let cause = format!("battle {parent} is imported results, which are not played");
            return Err(Error::usage(cause).hint("fork a battle that is simulated"));
        }
        Recipe::Tournament(_)
            if changes.alter_play() && TournamentSettings::read(store, parent)?.is_manual =>
        {
            let cause = format!("people play battle {parent}, so no rule or seed decides a match");
            return Err(Error::usage(cause).hint("fork it unchanged, and enter other results"));
        }
        _ if deeds.is_empty() => (source.text, Vec::new()),
        Recipe::Duels { .. } | Recipe::Tournament(_) => {
            let cast = recast(store, parent, &next.definition, &deeds.set)?;
            (cast.rules.definition()?, cast.warnings)
        }
        Recipe::World { .. } => (deeds.upon(source, step + 1)?.definition, Vec::new()),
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
        plan: recall::plan(store, &Battle::read(store, row)?)?,
        warnings,
        fork,
        seed,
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

/// The parent's fighters under the changed rules, which must seat them as before.
fn recast(store: &Store, parent: &Battle, definition: &str, set: &[Override]) -> Result<Cast> {
    let attributes = duels::roster(store, parent)?.attributes;
    let rules = |set| Rules::load(parent.source(definition), set);
    let fighters = store.seated_fighters(parent.id)?;
    let before = Cast::new(rules(&[])?, &attributes, fighters.clone(), None)?;
    let after = Cast::inspected(rules(set)?, &attributes, fighters, None)?;
    let refusal = |what: String| {
        Error::usage(format!("{} would {what}", set.iter().join(" ")))
            .hint("a fork keeps its fighters and their classes; start a new battle for that")
    };
    if !after.sitting_out.is_empty() {
        let names = after.sitting_out.iter().map(|fighter| &fighter.name);
        return Err(refusal(format!("make {} sit out", first_few(names, 3))));
    }
    if after.rules.class_entries() != before.rules.class_entries() {
        return Err(refusal("change which classes there are".into()));
    }
    let moved = itertools::izip!(&after.fighters, &before.classes, &after.classes)
        .filter(|(_, before, after)| before != after)
        .map(|(fighter, ..)| &fighter.name)
        .collect_vec();
    if !moved.is_empty() {
        let names = first_few(moved, 3);
        return Err(refusal(format!("change the class of {names}")));
    }
    after.try_dice().map(|()| after)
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
        // Entries are in the parent alone, so they come with the opening, or a kill would lose them.
        let (at_once, later) = match self.plan.takes_entries() {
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
