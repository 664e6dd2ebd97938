//! What a ring battle stores.

use std::ops::RangeInclusive;

use itertools::chain;
use rusqlite::Row;

use crate::error::Result;
use crate::kinds::duels::fights::{FightRow, StrikeRow};
use crate::kinds::duels::rows::{Class, Foes, Seating, Seats, duel_fields, read_duel};
use crate::kinds::duels::{Bout, Standing};
use crate::model::{BattleId, Duel};
use crate::store::{EVERY, Field, Layout, Readable, Record, Role, Store, fields};

pub const TABLES: &[&Layout] = &[
    Class::LAYOUT,
    Seating::LAYOUT,
    Foes::LAYOUT,
    Round::LAYOUT,
    FightRow::LAYOUT,
    StrikeRow::LAYOUT,
    Standing::LAYOUT,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub round: u64,
    pub j: u32,
    pub k: u32,
    pub duel: Duel,
}

impl Round {
    pub fn all(store: &Store, battle: BattleId, numbers: RangeInclusive<u64>) -> Result<Vec<Self>> {
        let seats = Seats::read(store, battle)?;
        let fits = |round: &Self| seats.has_both(&round.duel) && round.round < seats.count() as u64;
        store.collect(battle, numbers, fits)
    }
}

impl Record for Round {
    const LAYOUT: &Layout = &Layout {
        table: "_rounds",
        view: "rounds",
        columns: &[
            "round", "j", "k", "a_seat", "b_seat", "outcome", "a_attack", "a_guard", "b_attack",
            "b_guard",
        ],
        order: &["round"],
        role: Role::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        chain(fields![self.round, self.j, self.k], duel_fields(&self.duel))
    }
}

impl Readable for Round {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            round: row.get(0)?,
            j: row.get(1)?,
            k: row.get(2)?,
            duel: read_duel(row, 3)?,
        })
    }
}

pub fn bouts(store: &Store, battle: BattleId, each: &mut dyn FnMut(Bout)) -> Result<()> {
    for Round { round, duel, .. } in Round::all(store, battle, EVERY)? {
        each(Bout::simulated(round, &duel));
    }
    Ok(())
}
