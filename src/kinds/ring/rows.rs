//! What a ring battle stores.

use std::ops::RangeInclusive;

use itertools::chain;
use rusqlite::Row;

use crate::error::Result;
use crate::kinds::duels::fights::{FightRow, StrikeRow};
use crate::kinds::duels::rows::{ClassRow, Foes, SeatRow, Seats, duel_fields, read_duel};
use crate::kinds::duels::{DuelResult, Standing};
use crate::model::{BattleId, Duel};
use crate::store::{EVERY, Readable, Record, Store, StoredValue, TableLayout, TableRole, fields};

pub const TABLES: &[&TableLayout] = &[
    ClassRow::LAYOUT,
    SeatRow::LAYOUT,
    Foes::LAYOUT,
    RingRound::LAYOUT,
    FightRow::LAYOUT,
    StrikeRow::LAYOUT,
    Standing::LAYOUT,
];

/// A row of `_rounds`: the duel of the fighters `j` steps clockwise and `k` steps counter-clockwise from the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RingRound {
    pub round: u64,
    pub j: u32,
    pub k: u32,
    pub duel: Duel,
}

impl RingRound {
    pub fn all(store: &Store, battle: BattleId, numbers: RangeInclusive<u64>) -> Result<Vec<Self>> {
        let seats = Seats::read(store, battle)?;
        let fits = |round: &Self| seats.has_both(&round.duel) && round.round < seats.count() as u64;
        store.collect(battle, numbers, fits)
    }
}

impl Record for RingRound {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_rounds",
        view: "rounds",
        columns: &[
            "round", "j", "k", "a_seat", "b_seat", "outcome", "a_attack", "a_guard", "b_attack",
            "b_guard",
        ],
        order: &["round"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        chain(fields![self.round, self.j, self.k], duel_fields(&self.duel))
    }
}

impl Readable for RingRound {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            round: row.get(0)?,
            j: row.get(1)?,
            k: row.get(2)?,
            duel: read_duel(row, 3)?,
        })
    }
}

pub fn duels(store: &Store, battle: BattleId, each: &mut dyn FnMut(DuelResult)) -> Result<()> {
    for RingRound { round, duel, .. } in RingRound::all(store, battle, EVERY)? {
        each(DuelResult::simulated(round, &duel));
    }
    Ok(())
}
