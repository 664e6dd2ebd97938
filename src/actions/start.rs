//! Stores a new battle.

use std::ops::Range;

use super::find;
use crate::error::{Error, Result};
use crate::kinds::{Battle, Engine, Plan};
use crate::message::Setting;
use crate::model::{BattleId, Seed};
use crate::store::{Batch, InputFile, NewBattle, Store, Writer};

/// A battle with its engine as it stands.
pub struct Ready {
    pub battle: Battle,
    pub plan: Box<dyn Plan>,
    pub engine: Box<dyn Engine>,
}

/// Roughly what a new battle adds to the database by its end.
pub fn estimated_bytes(plan: &dyn Plan) -> Result<u64> {
    let setup = plan.setup(Seed(0))?;
    let at_the_start = setup.definition.len() as u64 + plan.opening_bytes();
    Ok(bytes_of_steps(plan, 0..setup.planned_steps).saturating_add(at_the_start))
}

pub fn bytes_of_steps(plan: &dyn Plan, steps: Range<u64>) -> u64 {
    plan.estimated_rows(steps)
        .saturating_mul(Batch::BYTES_A_ROW)
}

pub fn check_name_is_free(store: &Store, name: &str) -> Result<()> {
    match store.battle_called(name)? {
        Some(id) => Err(
            Error::failed(format!("battle {id} is already called `{name}`"))
                .hint(message!("give {} another", Setting::Name)),
        ),
        None => Ok(()),
    }
}

/// `open` is called only once the battle is known to start, so that a refused one leaves no file behind.
pub fn start(
    plan: Box<dyn Plan>,
    seed: Seed,
    name: Option<&str>,
    files: &[InputFile],
    open: impl FnOnce() -> Result<Store>,
) -> Result<(Store, Ready)> {
    let (engine, opening) = plan.start(seed)?;
    let new = NewBattle {
        name,
        setup: &plan.setup(seed)?,
        opening: &opening,
        experiment: None,
        fork: None,
        files,
    };
    let store = open()?;
    let battle = store.write(|writer| find::by_id(writer, add(writer, new)?))?;
    Ok((
        store,
        Ready {
            battle,
            plan,
            engine,
        },
    ))
}

/// Checks again what another process may have changed since the battle was planned.
pub fn add(writer: &Writer, new: NewBattle) -> Result<BattleId> {
    if let Some(name) = new.name {
        check_name_is_free(writer, name)?;
    }
    if let Some(roster) = new.setup.roster
        && !writer.has_roster(roster)?
    {
        return Err(Error::failed("the roster was deleted a moment ago").hint("import it again"));
    }
    writer.add_battle(new)
}
