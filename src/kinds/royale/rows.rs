//! What a royale stores.

use std::ops::RangeInclusive;

use itertools::chain;
use rusqlite::Row;

use crate::error::Result;
use crate::kinds::duels::fights::{FightRow, StrikeRow};
use crate::kinds::duels::rows::{ClassRow, Foes, SeatRow, Seats, duel_fields, read_duel};
use crate::kinds::duels::{DuelResult, Standing};
use crate::model::{BattleId, ClassId, Duel, Seat, Tally};
use crate::store::{
    EVERY, Readable, Record, Store, StoredValue, TableLayout, TableRole, fields, read_tally,
};

pub const TABLES: &[&TableLayout] = &[
    ClassRow::LAYOUT,
    SeatRow::LAYOUT,
    Foes::LAYOUT,
    Combat::LAYOUT,
    FightRow::LAYOUT,
    StrikeRow::LAYOUT,
    Standing::LAYOUT,
    Matchup::LAYOUT,
];

/// A row of `_combats`: one duel of a royale, with its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combat {
    pub combat: u64,
    pub duel: Duel,
}

/// In a royale of `size`, this offset plus a later seat's number is the combat in which the two seats meet.
pub fn combat_offset(seat: Seat, size: usize) -> i64 {
    let (seat, size) = (i64::from(seat.0), size as i64);
    let of_earlier_seats = (seat - 1) * (2 * size - seat) / 2;
    of_earlier_seats - seat
}

impl Combat {
    /// Calls `each` for the combats with these numbers.
    pub fn scan(
        store: &Store,
        battle: BattleId,
        numbers: RangeInclusive<u64>,
        each: impl FnMut(Self),
    ) -> Result<()> {
        let seats = Seats::read(store, battle)?;
        let fits = |combat: &Self| seats.has_both(&combat.duel);
        store.scan(battle, numbers, fits, each)
    }
}

impl Record for Combat {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_combats",
        view: "combats",
        columns: &[
            "combat", "a_seat", "b_seat", "outcome", "a_attack", "a_guard", "b_attack", "b_guard",
        ],
        order: &["combat"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        chain(fields![self.combat], duel_fields(&self.duel))
    }
}

impl Readable for Combat {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            combat: row.get(0)?,
            duel: read_duel(row, 1)?,
        })
    }
}

/// How one class has done against another in a royale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matchup {
    pub class: ClassId,
    pub foe: ClassId,
    pub tally: Tally,
}

impl Matchup {
    pub fn all(store: &Store, battle: BattleId) -> Result<Vec<Self>> {
        let classes = store.count_rows(battle, ClassRow::LAYOUT)?;
        let fits = |matchup: &Self| matchup.class.max(matchup.foe).index() < classes;
        store.collect(battle, EVERY, fits)
    }
}

impl Record for Matchup {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_matchups",
        view: "matchups",
        columns: &["class_id", "foe_class_id", "wins", "losses", "ties"],
        order: &["class_id", "foe_class_id"],
        role: TableRole::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let Tally { wins, losses, ties } = self.tally;
        fields![self.class, self.foe, wins, losses, ties]
    }
}

impl Readable for Matchup {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            class: row.get(0)?,
            foe: row.get(1)?,
            tally: read_tally(row, 2)?,
        })
    }
}

pub fn duels(store: &Store, battle: BattleId, each: &mut dyn FnMut(DuelResult)) -> Result<()> {
    Combat::scan(store, battle, EVERY, |Combat { combat, duel }| {
        each(DuelResult::simulated(combat, &duel))
    })
}
