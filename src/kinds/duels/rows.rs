//! The tables and the columns that every kind with fighters has.

use itertools::Itertools;
use rusqlite::Row;

use crate::error::Result;
use crate::model::{
    BattleId, Blows, CareerId, ClassEntry, ClassId, DecidedBy, Duel, FighterId, Seat, Side, Tally,
};
use crate::rules::Cast;
use crate::store::{
    Batch, Readable, Record, Store, StoredValue, TableLayout, TableRole, fields, read_blows,
    read_tally,
};

/// A row of `_classes`: one class of a battle's rules.
#[derive(Clone)]
pub struct ClassRow(ClassId, ClassEntry);

impl Record for ClassRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_classes",
        view: "standings",
        columns: &["class_id", "name", "parent_id"],
        order: &["class_id"],
        role: TableRole::Opening,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let Self(id, class) = self;
        fields![*id, &class.name, class.parent]
    }
}

/// A row of `_seats`: the fighter in one seat, and its class.
#[derive(Clone, PartialEq)]
pub struct SeatRow {
    seat: Seat,
    fighter: FighterId,
    class: ClassId,
    career: CareerId,
    combat_offset: Option<i64>,
}

impl SeatRow {
    /// For the seat of a late entry that was undone. The views of standings and duels join on the career, and so leave it out.
    pub const NO_CAREER: CareerId = CareerId(0);

    pub fn new(seat: Seat, fighter: FighterId, career: CareerId, class: ClassId) -> Self {
        Self {
            seat,
            fighter,
            class,
            career,
            combat_offset: None,
        }
    }
}

impl Record for SeatRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_seats",
        view: "standings",
        columns: &[
            "seat",
            "fighter_id",
            "class_id",
            "career_id",
            "combat_offset",
        ],
        order: &["seat"],
        role: TableRole::Opening,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![
            self.seat,
            self.fighter,
            self.class,
            self.career,
            self.combat_offset
        ]
    }
}

/// The rows of a cast's classes and seats. In a royale, a seat's offset plus a later seat is the step of their duel.
pub fn opening(cast: &Cast, combat_offset: impl Fn(Seat) -> Option<i64>) -> Batch {
    let seating = |seat| SeatRow {
        seat,
        fighter: cast.fighter(seat).id,
        class: cast.class(seat),
        career: cast.fighter(seat).career,
        combat_offset: combat_offset(seat),
    };
    classes(cast).with(Seat::all(cast.size()).map(seating).collect())
}

/// An opening with only the rows of a cast's classes.
pub fn classes(cast: &Cast) -> Batch {
    let classes = cast.rules.class_ids().zip(cast.rules.class_entries());
    Batch::opening().with(classes.map(|(id, class)| ClassRow(id, class)).collect())
}

/// A row of `_foes`: the range of seats that a seat meets at a step, as an index into the duels.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Foes {
    seat: Seat,
    /// 0 where the step follows from the two seats.
    step: u64,
    first: Seat,
    last: Seat,
}

impl Foes {
    /// A row for each side of each duel, given as its step and its seats.
    pub fn of_duels(duels: impl IntoIterator<Item = (u64, [Seat; 2])>) -> Vec<Self> {
        let row = |step, seat, foe| Self {
            seat,
            step,
            first: foe,
            last: foe,
        };
        let both_sides = |(step, [a, b]): (u64, [Seat; 2])| [row(step, a, b), row(step, b, a)];
        let sides = duels.into_iter().flat_map(both_sides);
        sides.sorted_unstable().collect()
    }

    /// The rows for `size` seats that each meet all the others.
    pub fn of_all_pairs(size: usize) -> Vec<Self> {
        let row = |seat| Self {
            seat,
            step: 0,
            first: Seat(1),
            last: Seat(size as u32),
        };
        Seat::all(size).map(row).collect()
    }
}

impl Record for Foes {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_foes",
        view: "duels",
        columns: &["seat", "step", "first_foe", "last_foe"],
        order: &["seat", "step"],
        role: TableRole::Lookup,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.seat, self.step, self.first, self.last]
    }
}

/// The number of seats in a stored battle, for checking the seats in its rows.
#[derive(Clone, Copy)]
pub struct Seats(u32);

impl Seats {
    pub fn read(store: &Store, battle: BattleId) -> Result<Self> {
        let sql = "SELECT ifnull(max(seat), 0) FROM _seats WHERE battle_id = ?";
        store.value(sql, [battle]).map(Self)
    }

    pub fn count(self) -> usize {
        self.0 as usize
    }

    pub fn has(self, seat: Seat) -> bool {
        (1..=self.0).contains(&seat.0)
    }

    pub fn has_both(self, duel: &Duel) -> bool {
        self.has(duel.a) && self.has(duel.b)
    }
}

/// One seat's wins, losses, ties and place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub seat: Seat,
    pub tally: Tally,
    pub place: Option<u32>,
    pub eliminated_round: Option<u64>,
}

impl Standing {
    /// In seat order, one for each seat.
    pub fn all(store: &Store, battle: BattleId) -> Result<Vec<Self>> {
        let standings = Self::of_entrants(store, battle)?;
        match standings.len() == Seats::read(store, battle)?.count() {
            true => Ok(standings),
            false => Err(Store::damaged(battle)),
        }
    }

    /// In seat order. A tournament has none for a late entry that was undone.
    pub fn of_entrants(store: &Store, battle: BattleId) -> Result<Vec<Self>> {
        let (columns, seats) = (Self::LAYOUT.columns.join(", "), Seats::read(store, battle)?);
        let sql = format!("SELECT {columns} FROM standings WHERE battle_id = ? ORDER BY seat");
        let standings = store.all(&sql, [battle], Self::read)?;
        match standings.iter().all(|standing| seats.has(standing.seat)) {
            true => Ok(standings),
            false => Err(Store::damaged(battle)),
        }
    }

    pub fn fresh(seat: Seat) -> Self {
        Self {
            seat,
            tally: Tally::default(),
            place: None,
            eliminated_round: None,
        }
    }
}

impl Record for Standing {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_standings",
        view: "standings",
        columns: &[
            "seat",
            "wins",
            "losses",
            "ties",
            "place",
            "eliminated_round",
        ],
        order: &["seat"],
        role: TableRole::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let Tally { wins, losses, ties } = self.tally;
        let (place, eliminated_round) = (self.place, self.eliminated_round);
        fields![self.seat, wins, losses, ties, place, eliminated_round]
    }
}

impl Readable for Standing {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            seat: row.get(0)?,
            tally: read_tally(row, 1)?,
            place: row.get(4)?,
            eliminated_round: row.get(5)?,
        })
    }
}

/// By outcome code, as the migration defines it.
const OUTCOMES: [(Side, DecidedBy); 6] = [
    (Side::A, DecidedBy::Formula),
    (Side::B, DecidedBy::Formula),
    (Side::A, DecidedBy::Beats),
    (Side::B, DecidedBy::Beats),
    (Side::A, DecidedBy::Coin),
    (Side::B, DecidedBy::Coin),
];

/// The two seats, the outcome and the four blows.
pub fn duel_fields(duel: &Duel) -> [StoredValue<'_>; 7] {
    let outcome = OUTCOMES
        .iter()
        .position(|outcome| Some(*outcome) == duel.decision);
    let [a_attack, a_guard, b_attack, b_guard] = Blows::spread(duel.blows);
    fields![
        duel.a, duel.b, outcome, a_attack, a_guard, b_attack, b_guard
    ]
}

/// From the columns of [`duel_fields`], which start at `first`.
pub fn read_duel(row: &Row, first: usize) -> rusqlite::Result<Duel> {
    let decision = |code: usize| {
        let unknown = || rusqlite::Error::IntegralValueOutOfRange(first + 2, code as i64);
        OUTCOMES.get(code).copied().ok_or_else(unknown)
    };
    let outcome: Option<usize> = row.get(first + 2)?;
    Ok(Duel {
        a: row.get(first)?,
        b: row.get(first + 1)?,
        decision: outcome.map(decision).transpose()?,
        blows: read_blows(row, first + 3)?,
    })
}
