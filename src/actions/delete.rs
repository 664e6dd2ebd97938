//! Deletes a battle, an experiment or a roster, but never what another rests on.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::find::{self, BattleRef};
use crate::error::{Error, Result};
use crate::kinds::{self, Battle};
use crate::message::Action;
use crate::model::words::count;
use crate::model::{ExperimentId, Roster};
use crate::store::{Batch, Store};

/// Something that has been found, and may be deleted.
pub enum Deletion {
    Battle(Box<Battle>),
    /// With the number of its battles.
    Experiment(ExperimentId, usize),
    /// Every version of it.
    Roster(Roster),
}

impl Deletion {
    pub fn of_battle(store: &Store, named: &BattleRef) -> Result<Self> {
        let battle = find::battle(store, named)?;
        find::check_stands_alone(&battle, Action::DeleteExperiment)?;
        Ok(Self::Battle(battle.into()))
    }

    pub fn of_experiment(store: &Store, id: ExperimentId) -> Result<Self> {
        Ok(Self::Experiment(id, find::experiment(store, id)?.len()))
    }

    pub fn of_roster(store: &Store, name: &str) -> Result<Self> {
        let roster = find::roster(store, name)?;
        check_is_unused(store, &roster)?;
        Ok(Self::Roster(roster))
    }

    /// About how much free disk it takes, since SQLite first writes every page that changes to its log.
    pub fn room_needed(&self, store: &Store) -> Result<u64> {
        const FOR_THE_REST: u64 = 1_000_000;
        let battles = match self {
            Self::Battle(battle) => vec![battle.id],
            Self::Experiment(id, _) => store
                .experiment(*id)?
                .iter()
                .map(|battle| battle.id)
                .collect(),
            Self::Roster(roster) => return Ok(store.bytes_of_roster(&roster.name)? + FOR_THE_REST),
        };
        let mut bytes = FOR_THE_REST;
        for battle in battles {
            bytes += find::by_id(store, battle)?.setup.definition.len() as u64;
            for table in kinds::all_tables() {
                bytes += store.count_rows(battle, table)? as u64 * Batch::BYTES_A_ROW;
            }
        }
        Ok(bytes)
    }

    /// Whole or not at all. The space stays in the file, for [`give_space_back`].
    pub fn carry_out(&self, store: &Store) -> Result<()> {
        let tables = kinds::all_tables();
        store.write(|writer| match self {
            Self::Battle(battle) => writer.delete_battle(battle.id, &tables),
            Self::Experiment(id, _) => writer.delete_experiment(*id, &tables),
            Self::Roster(roster) => {
                // A battle may have begun while the user was asked.
                check_is_unused(writer, roster)?;
                writer.schedule_erasure()?;
                writer.delete_roster(&roster.name)
            }
        })
    }
}

impl Display for Deletion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Battle(battle) => write!(f, "battle {battle} ({})", battle.ingredients()),
            Self::Experiment(id, battles) => {
                write!(f, "experiment {id} ({})", count(*battles, "battle"))
            }
            Self::Roster(Roster { name, version, .. }) => {
                write!(f, "the roster {name} ({})", count(*version, "version"))
            }
        }
    }
}

/// Shrinks the file in small steps, so that it needs next to no room. An error from `go_on` stops it between two.
pub fn give_space_back(store: &Store, go_on: impl Fn() -> Result<()>) -> Result<()> {
    let mut left = store.free_bytes()?;
    while left > 0 {
        go_on()?;
        store.shrink_a_little()?;
        // A file that another program has turned auto-vacuum off in never shrinks.
        let before = std::mem::replace(&mut left, store.free_bytes()?);
        if left == before {
            break;
        }
    }
    Ok(())
}

fn check_is_unused(store: &Store, Roster { name, .. }: &Roster) -> Result<()> {
    let users = store.battles_of_roster(name)?;
    let Some(first) = users.first() else {
        return Ok(());
    };
    let battles = count(users.len(), "battle");
    let ids = users.iter().take(20).join(", ");
    Err(
        Error::failed(format!("the roster `{name}` is used by {battles}: {ids}")).hint(message!(
            "delete those first, as in `{}`",
            Action::DeleteBattle(first.0)
        )),
    )
}
