//! The tables of a battle's history. Each row is its battle's id and some integers.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rusqlite::{Row, params};

use super::{Store, Writer, values};
use crate::error::Result;
use crate::model::*;

/// Inserting this many rows in one statement is half again as fast as one at a time.
pub const ROWS_A_STATEMENT: usize = 128;

pub struct Layout {
    pub table: &'static str,
    /// The public view in which its rows are seen.
    pub view: &'static str,
    /// After `battle_id`. In a table of steps, the step comes first.
    pub columns: &'static str,
    /// The order in which the engine makes the rows.
    pub order: &'static str,
    /// Whether a row replaces an earlier one with its key.
    pub is_tally: bool,
}

/// How many seats, classes and species a battle has.
pub struct Bounds {
    seats: u32,
    classes: u16,
    species: u16,
}

pub trait Record: Sized {
    const LAYOUT: Layout;

    fn cells(&self) -> impl AsRef<[Option<i64>]>;
}

/// A record that is read back whole.
pub trait Readable: Record {
    fn read(row: &Row) -> rusqlite::Result<Self>;

    /// Whether it points only at things that exist, so that a damaged row is an error and not a panic.
    fn fits(&self, bounds: &Bounds) -> bool;
}

macro_rules! record {
    ($type:ty, $table:literal as $view:literal, $columns:literal by $order:literal, tally: $tally:literal, |$row:ident| $cells:expr) => {
        impl Record for $type {
            const LAYOUT: Layout = Layout {
                table: $table,
                view: $view,
                columns: $columns,
                order: $order,
                is_tally: $tally,
            };

            fn cells(&self) -> impl AsRef<[Option<i64>]> {
                let $row = self;
                $cells
            }
        }
    };
}

/// A seat with its fighter and class.
pub struct Seating(pub Seat, pub FighterId, pub ClassId);

record!(Seating, "_seats" as "standings", "seat, fighter_id, class_id" by "seat", tally: false, |row| {
    [row.0.0.into(), row.1.0, row.2.0.into()].map(Some)
});
record!(Round, "_rounds" as "rounds", "round, j, k, a_seat, b_seat, outcome, a_attack, a_guard, b_attack, b_guard" by "round", tally: false, |row| {
    let [a, b, outcome, a_attack, a_guard, b_attack, b_guard] = duel_cells(&row.duel);
    [Some(row.round as i64), Some(row.j.into()), Some(row.k.into()), a, b, outcome, a_attack, a_guard, b_attack, b_guard]
});
record!(Combat, "_combats" as "combats", "combat, a_seat, b_seat, outcome, a_attack, a_guard, b_attack, b_guard" by "combat", tally: false, |row| {
    let [a, b, outcome, a_attack, a_guard, b_attack, b_guard] = duel_cells(&row.duel);
    [Some(row.combat as i64), a, b, outcome, a_attack, a_guard, b_attack, b_guard]
});
record!(Standing, "_standings" as "standings", "seat, wins, losses, ties, place, eliminated_round" by "seat", tally: true, |row| {
    let [wins, losses, ties] = tally_cells(row.tally);
    [Some(row.seat.0.into()), wins, losses, ties, row.place.map(i64::from), row.eliminated_round.map(|round| round as i64)]
});
record!(Matchup, "_matchups" as "matchups", "class_id, foe_class_id, wins, losses, ties" by "class_id, foe_class_id", tally: true, |row| {
    let [wins, losses, ties] = tally_cells(row.tally);
    [Some(row.class.0.into()), Some(row.foe.0.into()), wins, losses, ties]
});
record!(Census, "_ticks" as "ticks", "tick, species_id, population, births, deaths, refused_births, energy" by "tick, species_id", tally: false, |row| {
    [row.tick, row.species.0.into(), row.population, row.births, row.deaths, row.refused_births, row.energy as u64].map(|cell| Some(cell as i64))
});
record!(Birth, "_births" as "agents", "tick, agent_id, species_id, parent_id" by "agent_id", tally: false, |row| {
    [Some(row.tick as i64), Some(row.agent.0), Some(row.species.0.into()), row.parent.map(|parent| parent.0)]
});
record!(Death, "_deaths" as "agents", "tick, agent_id, cause, eaten_by" by "tick, agent_id", tally: false, |row| {
    [Some(row.tick as i64), Some(row.agent.0), Some(row.cause as i64), row.eaten_by.map(|eater| eater.0)]
});
record!(Position, "_positions" as "positions", "tick, agent_id, species_id, x, y, energy" by "tick, agent_id", tally: false, |row| {
    let Agent { id, species, at, energy } = row.agent;
    [row.tick as i64, id.0, species.0.into(), at.x, at.y, energy].map(Some)
});
record!(Placement, "_placements" as "obstacles", "tick, obstacle_id, x, y" by "tick, obstacle_id", tally: false, |row| {
    [row.tick as i64, row.obstacle.0.into(), row.centre.x, row.centre.y].map(Some)
});

/// Every table that has a `battle_id`, but for `_battles` itself.
pub const BATTLE_TABLES: [&str; 15] = [
    "_definitions",
    "_settings",
    "_classes",
    "_seats",
    "_rounds",
    "_combats",
    "_standings",
    "_matchups",
    "_species",
    "_obstacles",
    "_ticks",
    "_births",
    "_deaths",
    "_positions",
    "_placements",
];

/// By outcome code, as the migration defines it.
const OUTCOMES: [(Side, DecidedBy); 6] = [
    (Side::A, DecidedBy::Formula),
    (Side::B, DecidedBy::Formula),
    (Side::A, DecidedBy::Beats),
    (Side::B, DecidedBy::Beats),
    (Side::A, DecidedBy::Coin),
    (Side::B, DecidedBy::Coin),
];

fn duel_cells(duel: &Duel) -> [Option<i64>; 7] {
    let outcome = OUTCOMES
        .iter()
        .position(|outcome| Some(*outcome) == duel.decision)
        .map(|code| code as i64);
    let [a_attack, a_guard, b_attack, b_guard] = Blows::spread(duel.blows);
    [
        Some(duel.a.0.into()),
        Some(duel.b.0.into()),
        outcome,
        a_attack,
        a_guard,
        b_attack,
        b_guard,
    ]
}

fn tally_cells(tally: Tally) -> [Option<i64>; 3] {
    [tally.wins, tally.losses, tally.ties].map(|count| Some(count as i64))
}

fn read_duel(row: &Row, first: usize) -> rusqlite::Result<Duel> {
    let outcome = |code: usize| {
        OUTCOMES
            .get(code)
            .copied()
            .ok_or(rusqlite::Error::IntegralValueOutOfRange(
                first + 2,
                code as i64,
            ))
    };
    let decision = row
        .get::<_, Option<usize>>(first + 2)?
        .map(outcome)
        .transpose()?;
    Ok(Duel {
        a: row.get(first)?,
        b: row.get(first + 1)?,
        decision,
        blows: values::blows(row, first + 3)?,
    })
}

impl Bounds {
    pub fn has_seat(&self, seat: Seat) -> bool {
        (1..=self.seats).contains(&seat.0)
    }

    fn has_both(&self, duel: &Duel) -> bool {
        self.has_seat(duel.a) && self.has_seat(duel.b)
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

    fn fits(&self, bounds: &Bounds) -> bool {
        bounds.has_both(&self.duel) && self.round < bounds.seats.into()
    }
}

impl Readable for Combat {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            combat: row.get(0)?,
            duel: read_duel(row, 1)?,
        })
    }

    fn fits(&self, bounds: &Bounds) -> bool {
        bounds.has_both(&self.duel)
    }
}

impl Readable for Standing {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            seat: row.get(0)?,
            tally: values::tally(row, 1)?,
            place: row.get(4)?,
            eliminated_round: row.get(5)?,
        })
    }

    fn fits(&self, bounds: &Bounds) -> bool {
        bounds.has_seat(self.seat)
    }
}

impl Readable for Matchup {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            class: row.get(0)?,
            foe: row.get(1)?,
            tally: values::tally(row, 2)?,
        })
    }

    fn fits(&self, bounds: &Bounds) -> bool {
        self.class.0.max(self.foe.0) < bounds.classes
    }
}

impl Readable for Census {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (tick, species, population, births, deaths, refused_births, energy) = row.try_into()?;
        Ok(Self {
            tick,
            species,
            population,
            births,
            deaths,
            refused_births,
            energy,
        })
    }

    fn fits(&self, bounds: &Bounds) -> bool {
        self.species.0 < bounds.species
    }
}

impl Readable for Position {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (tick, id, species, x, y, energy): (_, _, _, u32, u32, u32) = row.try_into()?;
        Ok(Self {
            tick,
            agent: Agent {
                id,
                species,
                at: Point {
                    x: x.into(),
                    y: y.into(),
                },
                energy: energy.into(),
            },
        })
    }

    fn fits(&self, bounds: &Bounds) -> bool {
        self.agent.species.0 < bounds.species
    }
}

impl Readable for Placement {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (tick, obstacle, x, y): (_, _, u32, u32) = row.try_into()?;
        Ok(Self {
            tick,
            obstacle,
            centre: Point {
                x: x.into(),
                y: y.into(),
            },
        })
    }

    fn fits(&self, _: &Bounds) -> bool {
        true
    }
}

impl Store {
    /// Shows `each` the rows whose first column, usually the step, is within the range.
    pub(super) fn scan<R: Readable>(
        &self,
        battle: BattleId,
        range: RangeInclusive<u64>,
        mut each: impl FnMut(R),
    ) -> Result<()> {
        let Layout {
            table,
            columns,
            order,
            ..
        } = R::LAYOUT;
        let first = columns.split(',').next().unwrap_or(columns);
        let bounds = self.bounds(battle)?;
        let sql = format!(
            "SELECT {columns} FROM {table} WHERE battle_id = ? AND {first} BETWEEN ? AND ? ORDER BY {order}"
        );
        let mut statement = self.connection.prepare_cached(&sql)?;
        let mut rows = statement.query(params![
            battle,
            range.start(),
            range.end().min(&(i64::MAX as u64))
        ])?;
        while let Some(row) = rows.next()? {
            each(
                R::read(row)
                    .ok()
                    .filter(|record| record.fits(&bounds))
                    .ok_or_else(|| Self::damaged(battle))?,
            );
        }
        Ok(())
    }

    pub(super) fn collect<R: Readable>(
        &self,
        battle: BattleId,
        range: RangeInclusive<u64>,
    ) -> Result<Vec<R>> {
        let mut records = Vec::new();
        self.scan(battle, range, |record| records.push(record))?;
        Ok(records)
    }

    pub(super) fn bounds(&self, battle: BattleId) -> Result<Bounds> {
        let sql = "SELECT (SELECT ifnull(max(seat), 0) FROM _seats WHERE battle_id = ?1),
                          (SELECT count(*) FROM _classes WHERE battle_id = ?1),
                          (SELECT count(*) FROM _species WHERE battle_id = ?1)";
        let (seats, classes, species) = self
            .connection
            .prepare_cached(sql)?
            .query_row([battle], |row| row.try_into())?;
        Ok(Bounds {
            seats,
            classes,
            species,
        })
    }
}

impl Writer<'_> {
    pub(super) fn insert<R: Record>(&self, battle: BattleId, records: &[R]) -> Result<()> {
        let Layout {
            table,
            columns,
            is_tally,
            ..
        } = R::LAYOUT;
        // The whole transaction is undone on an error. FAIL spares SQLite a journal for undoing one statement.
        let on_conflict = if is_tally { "REPLACE" } else { "FAIL" };
        let row = format!("(?1{})", ", ?".repeat(columns.split(',').count()));
        let (many, rest) = records.split_at(records.len() - records.len() % ROWS_A_STATEMENT);
        for (records, at_once) in [(many, ROWS_A_STATEMENT), (rest, 1)]
            .into_iter()
            .filter(|(records, _)| !records.is_empty())
        {
            let values = std::iter::repeat_n(&row, at_once).join(", ");
            let sql = format!(
                "INSERT OR {on_conflict} INTO {table} (battle_id, {columns}) VALUES {values}"
            );
            let mut statement = self.connection.prepare_cached(&sql)?;
            statement.raw_bind_parameter(1, battle)?;
            for chunk in records.chunks(at_once) {
                let mut parameter = 1;
                for record in chunk {
                    for cell in record.cells().as_ref() {
                        parameter += 1;
                        statement.raw_bind_parameter(parameter, cell)?;
                    }
                }
                statement.raw_execute()?;
            }
        }
        Ok(())
    }
}
