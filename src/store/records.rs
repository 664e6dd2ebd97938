//! Writing and reading the rows of any of a battle's tables.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rusqlite::{Row, params, params_from_iter};

use super::layout::{Record, RowSet, TableLayout, TableRole};
use super::{Store, Writer};
use crate::error::Result;
use crate::model::BattleId;

/// Inserting this many rows in one statement is half again as fast as one at a time.
pub const ROWS_A_STATEMENT: usize = 128;

/// The range that leaves no row out.
pub const EVERY: RangeInclusive<u64> = 0..=u64::MAX;

/// A record that is read back whole.
pub trait Readable: Record {
    /// From the columns of its layout.
    fn read(row: &Row) -> rusqlite::Result<Self>;
}

impl TableLayout {
    /// The rows of one battle that meet a further condition.
    pub fn select(&self, condition: &str) -> String {
        let (columns, order) = (self.columns.join(", "), self.order.join(", "));
        let table = self.table;
        format!("SELECT {columns} FROM {table} WHERE battle_id = ? {condition} ORDER BY {order}")
    }

    fn insert(&self, rows: usize) -> String {
        // The whole transaction is undone on an error. FAIL spares SQLite a journal for undoing one statement.
        let on_conflict = match self.role {
            TableRole::Opening | TableRole::Steps | TableRole::Lookup => "FAIL",
            TableRole::Tally => "REPLACE",
        };
        let (table, columns) = (self.table, self.columns.join(", "));
        let row = format!("(?1{})", ", ?".repeat(self.columns.len()));
        let values = std::iter::repeat_n(row, rows).join(", ");
        format!("INSERT OR {on_conflict} INTO {table} (battle_id, {columns}) VALUES {values}")
    }
}

impl Store {
    /// Calls `each` with the rows whose first column, usually the step, is within the range.
    ///
    /// `fits` says whether a row points only at things that exist, so that a damaged one is an error and not a panic.
    pub fn scan<R: Readable>(
        &self,
        battle: BattleId,
        range: RangeInclusive<u64>,
        fits: impl Fn(&R) -> bool,
        mut each: impl FnMut(R),
    ) -> Result<()> {
        let in_range = format!("AND {} BETWEEN ? AND ?", R::LAYOUT.columns[0]);
        let sql = R::LAYOUT.select(&in_range);
        let mut statement = self.connection.prepare_cached(&sql)?;
        let last = i64::try_from(*range.end()).unwrap_or(i64::MAX);
        let mut rows = statement.query(params![battle, range.start(), last])?;
        while let Some(row) = rows.next()? {
            let sound = R::read(row).ok().filter(&fits);
            each(sound.ok_or_else(|| Self::damaged(battle))?);
        }
        Ok(())
    }

    /// The rows that [`Self::scan`] visits.
    pub fn collect<R: Readable>(
        &self,
        battle: BattleId,
        range: RangeInclusive<u64>,
        fits: impl Fn(&R) -> bool,
    ) -> Result<Vec<R>> {
        let mut records = Vec::new();
        self.scan(battle, range, fits, |record| records.push(record))?;
        Ok(records)
    }

    /// How many rows a battle has in a table.
    pub fn count_rows(&self, battle: BattleId, layout: &TableLayout) -> Result<usize> {
        let sql = format!("SELECT count(*) FROM {} WHERE battle_id = ?", layout.table);
        self.value(&sql, [battle])
    }
}

impl Writer<'_> {
    pub(super) fn insert(&self, battle: BattleId, rows: &dyn RowSet) -> Result<()> {
        let in_bulk = rows.count() - rows.count() % ROWS_A_STATEMENT;
        let mut fields = Vec::new();
        for (range, at_once) in [(0..in_bulk, ROWS_A_STATEMENT), (in_bulk..rows.count(), 1)] {
            if range.is_empty() {
                continue;
            }
            let sql = rows.layout().insert(at_once);
            let mut statement = self.connection.prepare_cached(&sql)?;
            statement.raw_bind_parameter(1, battle)?;
            let mut bound = Vec::new();
            for first in range.step_by(at_once) {
                fields.clear();
                (first..first + at_once).for_each(|index| rows.push_fields(index, &mut fields));
                for (at, field) in fields.iter().enumerate() {
                    // A parameter keeps its value, and most columns change seldom.
                    if bound.get(at) != Some(field) {
                        statement.raw_bind_parameter(at + 2, field)?;
                    }
                }
                statement.raw_execute()?;
                std::mem::swap(&mut bound, &mut fields);
            }
        }
        Ok(())
    }

    pub(super) fn remove(&self, battle: BattleId, rows: &dyn RowSet) -> Result<()> {
        let TableLayout { table, order, .. } = rows.layout();
        let key = order.iter().map(|key| format!("AND {key} = ?")).join(" ");
        let sql = format!("DELETE FROM {table} WHERE battle_id = ? {key}");
        for index in 0..rows.count() {
            let mut fields = vec![battle.0.into()];
            rows.push_fields(index, &mut fields);
            self.connection
                .prepare_cached(&sql)?
                .execute(params_from_iter(&fields[..=order.len()]))?;
        }
        Ok(())
    }

    /// Deletes what one step wrote to a table of steps.
    pub fn delete_step(&self, battle: BattleId, layout: &TableLayout, step: u64) -> Result<()> {
        let (table, column) = (layout.table, layout.columns[0]);
        let sql = format!("DELETE FROM {table} WHERE battle_id = ? AND {column} = ?");
        self.connection.execute(&sql, params![battle, step])?;
        Ok(())
    }
}
