//! From a stored battle back to its plan, and to its engine as it stood.

use super::start::{LoadedBattle, bytes_of_steps};
use super::{FrontEnd, find};
use crate::error::{Error, Result};
use crate::kinds::{Battle, Plan};
use crate::message::Action;
use crate::model::BattleId;
use crate::scenario::Schedule;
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

/// Picks a battle up again, with a later last step if one is given. `None` if it is finished.
pub fn resume(
    front: &dyn FrontEnd,
    store: &Store,
    battle: &Battle,
    last_step: Option<u64>,
    is_quiet: bool,
) -> Result<Option<LoadedBattle>> {
    /// Fewer steps than this are recomputed in no time.
    const WORTH_TELLING: u64 = 1000;
    find::check_stands_alone(battle, Action::ResumeSweep)?;
    if let Some(last_step) = last_step {
        lengthen(store, battle, last_step, |bytes| front.confirm_size(bytes))?;
    }
    let unstored = Schedule::of(&battle.setup).ticks_since_frame(battle.steps);
    if unstored >= WORTH_TELLING && !battle.is_finished() && !is_quiet {
        let steps = battle.kind.count_steps(unstored);
        front.note(message!("Recomputing {steps} since the last stored frame."));
    }
    restore(store, battle.id)
}

/// The battle as it stands now, or `None` if it is finished.
pub fn restore(store: &Store, id: BattleId) -> Result<Option<LoadedBattle>> {
    store.in_snapshot(|| {
        let battle = find::by_id(store, id)?;
        if battle.is_finished() {
            return Ok(None);
        }
        let plan = plan(store, &battle)?;
        let engine = plan.restore(store, &battle)?;
        Ok(Some(LoadedBattle {
            battle,
            plan,
            engine,
        }))
    })
}

/// Fails if the battle was deleted or lengthened since it was read. New steps are harmless.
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
