//! How the model's types are bound to SQL and read from it.

use chrono::NaiveDate;
use itertools::Itertools;
use rusqlite::Row;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, Null, ToSql, ValueRef};

use super::{StoredValue, fields};
use crate::model::*;

macro_rules! ids {
    ($($id:ident),+) => {$(
        impl ToSql for $id {
            fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(parameter)
            }
        }

        impl FromSql for $id {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                FromSql::column_result(value).map(Self)
            }
        }
    )+};
}
ids!(RosterId, FighterId, CareerId, BattleId, ExperimentId, Seed);
ids!(Seat, MatchId, ClassId, AgentId, SpeciesId, ObstacleId);

macro_rules! names {
    ($($named:ident),+) => {$(
        impl ToSql for $named {
            fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
                self.name().to_sql(parameter)
            }
        }

        impl FromSql for $named {
            fn column_result(value: ValueRef) -> FromSqlResult<Self> {
                Self::from_name(value.as_str()?).ok_or(FromSqlError::InvalidType)
            }
        }
    )+};
}
names!(RosterKind, AttributeType);

impl ToSql for StoredValue<'_> {
    #[inline]
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => Null.to_sql(parameter),
            Self::Integer(number) => number.to_sql(parameter),
            Self::Text(text) => text.to_sql(parameter),
        }
    }
}

#[inline]
pub fn cell(value: ValueRef) -> Cell {
    match value {
        ValueRef::Null => Cell::Null,
        ValueRef::Integer(number) => Cell::Integer(number),
        ValueRef::Real(number) => Cell::Real(number),
        ValueRef::Text(bytes) => Cell::Text(String::from_utf8_lossy(bytes).into_owned()),
        ValueRef::Blob(bytes) => {
            Cell::Text(bytes.iter().map(|byte| format!("{byte:02X}")).join(""))
        }
    }
}

pub fn read_cells(row: &Row) -> rusqlite::Result<Vec<Cell>> {
    (0..row.as_ref().column_count())
        .map(|column| row.get_ref(column).map(cell))
        .collect()
}

/// Wins, losses and ties, from three columns that start at `first`.
pub fn read_tally(row: &Row, first: usize) -> rusqlite::Result<Tally> {
    Ok(Tally {
        wins: row.get(first)?,
        losses: row.get(first + 1)?,
        ties: row.get(first + 2)?,
    })
}

/// Two attacks and two guards, from four columns that start at `first`.
pub fn read_blows(row: &Row, first: usize) -> rusqlite::Result<Option<Blows>> {
    let read = |a_attack| {
        Ok(Blows {
            a_attack,
            a_guard: row.get(first + 1)?,
            b_attack: row.get(first + 2)?,
            b_guard: row.get(first + 3)?,
        })
    };
    row.get::<_, Option<i64>>(first)?.map(read).transpose()
}

pub fn read_day(row: &Row, column: usize) -> rusqlite::Result<Option<NaiveDate>> {
    let day = |days: i32| {
        let out_of_range = rusqlite::Error::IntegralValueOutOfRange(column, days.into());
        NaiveDate::from_epoch_days(days).ok_or(out_of_range)
    };
    row.get::<_, Option<i32>>(column)?.map(day).transpose()
}

/// The columns `a_score`, `b_score` and `halves`, whose bits 0 and 1 add a half to the first and the second.
pub fn score_fields(score: Option<Score>) -> [StoredValue<'static>; 3] {
    let whole = |side: usize| score.map(|score| score.wholes[side]);
    let [a, b] = score.unwrap_or_default().has_halves.map(u32::from);
    fields![whole(0), whole(1), a + 2 * b]
}

/// From the columns of [`score_fields`], at these positions.
pub fn read_score(row: &Row, [a, b, halves]: [usize; 3]) -> rusqlite::Result<Option<Score>> {
    let (Some(a), Some(b)) = (row.get(a)?, row.get(b)?) else {
        return Ok(None);
    };
    let halves: u8 = row.get(halves)?;
    Ok(Some(Score {
        wholes: [a, b],
        has_halves: [halves & 1 != 0, halves & 2 != 0],
    }))
}
