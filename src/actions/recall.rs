//! From a stored battle back to its plan, and to its engine as it stood.

use super::find;
use super::start::{Ready, bytes_of_steps};
use crate::error::{Error, Result};
use crate::kinds::{Battle, Plan, Recipe};
use crate::message::Action;
use crate::model::BattleId;
use crate::model::definition::Override;
use crate::rules::Rules;
use crate::scenario::Scenario;
use crate::store::Store;

pub fn check_version(battle: &Battle) -> Result<()> {
    if battle.setup.engine_version > battle.kind.engine_version {
        return Err(
            Error::failed(format!("battle {battle} was played by a newer tourney"))
                .hint("upgrade tourney to resume or verify it"),
        );
    }
    Ok(())
}

pub fn plan(store: &Store, battle: &Battle) -> Result<Box<dyn Plan>> {
    check_version(battle)?;
    (battle.kind.recall)(store, battle)
}

/// The battle as it stands now, or `None` if it is finished.
pub fn resume(store: &Store, id: BattleId) -> Result<Option<Ready>> {
    store.in_snapshot(|| {
        let battle = find::by_id(store, id)?;
        if battle.is_finished() {
            return Ok(None);
        }
        let plan = plan(store, &battle)?;
        let engine = plan.restore(store, &battle)?;
        Ok(Some(Ready {
            battle,
            plan,
            engine,
        }))
    })
}

/// For a reader that holds no snapshot. Steps that are added meanwhile change none that it has read.
pub fn check_is_unchanged(store: &Store, battle: &Battle) -> Result<()> {
    let what = match store.battle(battle.id)? {
        None => "deleted",
        Some(now) if now.setup != battle.setup => "lengthened",
        Some(_) => return Ok(()),
    };
    Err(
        Error::failed(format!("battle {battle} was {what} while it was read")).hint(message!(
            "`{}` shows the battles as they are now",
            Action::List("battles")
        )),
    )
}

/// Gives a battle a new last step. `confirm` is first told about how many bytes that adds.
pub fn lengthen(
    store: &Store,
    battle: &Battle,
    last_step: u64,
    confirm: impl FnOnce(u64) -> Result<()>,
) -> Result<()> {
    let Some(lengthen) = battle.kind.lengthen else {
        return Err(Error::usage(format!(
            "a {} battle cannot be lengthened",
            battle.kind
        )));
    };
    if last_step == battle.setup.planned_steps {
        return Ok(());
    }
    let to_play = battle.steps..last_step.max(battle.steps);
    confirm(bytes_of_steps(&*plan(store, battle)?, to_play))?;
    store.write(|writer| lengthen(writer, &find::by_id(writer, battle.id)?, last_step))
}

/// The definition with these values set again. For those of its sweep, that changes nothing.
pub fn definition_with(battle: &Battle, values: &[Override]) -> Result<String> {
    match battle.kind.recipe {
        Recipe::Duels { .. } | Recipe::Tournament(_) | Recipe::Imported => {
            Rules::load(battle.definition(), values)?.definition()
        }
        Recipe::World { .. } => {
            let values = Scenario::after_renaming(values);
            Ok(Scenario::load(battle.definition(), &values)?.definition)
        }
    }
}
