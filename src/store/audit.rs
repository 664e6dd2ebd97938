//! Compares a battle's stored rows with recomputed ones, field by field.

use itertools::Itertools;
use rusqlite::Statement;
use rusqlite::fallible_streaming_iterator::FallibleStreamingIterator;
use rusqlite::types::ValueRef;

use super::layout::{RowSet, StoredValue, TableLayout, TableRole};
use super::{Batch, Store, values};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::model::words::excerpt;
use crate::model::{BattleId, Cell};

/// The first difference between a battle's stored rows and the recomputed ones.
#[derive(Debug)]
pub struct Discrepancy {
    /// `None` for a row that belongs to no step.
    pub step: Option<u64>,
    pub what: Message,
}

/// A comparison in progress, with a cursor in each of a battle's tables that advances as batches arrive.
pub struct Audit<'a>(Vec<TableCursor<'a>>);

impl Store {
    /// Call this within a snapshot. A table that no batch fills must have no row of the battle.
    pub fn audit<T>(
        &self,
        battle: BattleId,
        tables: &[&'static TableLayout],
        compare: impl FnOnce(&mut Audit) -> Result<T>,
    ) -> Result<T> {
        let select = |layout: &&TableLayout| self.connection.prepare(&layout.select(""));
        let mut statements: Vec<Statement> = tables.iter().map(select).try_collect()?;
        let cursors = std::iter::zip(&mut statements, tables)
            .map(|(statement, layout)| TableCursor::new(statement, layout, battle));
        compare(&mut Audit(cursors.try_collect()?))
    }
}

impl Audit<'_> {
    /// Compares the rows of a batch's steps, and keeps its other rows for the end.
    pub fn batch(&mut self, batch: Batch) -> Result<Option<Discrepancy>> {
        for gone in batch.removed.iter().filter(|gone| gone.count() > 0) {
            let expected = self.0.iter_mut().filter_map(|it| it.expected.as_mut());
            expected.for_each(|rows| rows.discard(&**gone));
        }
        for rows in batch.tables {
            let table = rows.layout().table;
            let unlisted = || Error::failed(format!("{table} is among the tables of no kind"));
            let cursor = self.0.iter_mut().find(|it| it.layout.table == table);
            cursor.ok_or_else(unlisted)?.expect(rows);
        }
        let last_step = batch.steps.end.try_into().unwrap_or(i64::MAX);
        self.earliest(last_step, |role| role == TableRole::Steps)
    }

    /// After the last batch: no row may be left over, and the tables that are not in the order of steps must agree.
    pub fn close(&mut self) -> Result<Option<Discrepancy>> {
        self.earliest(i64::MAX, |_| true)
    }

    fn earliest(
        &mut self,
        last_step: i64,
        is_due: fn(TableRole) -> bool,
    ) -> Result<Option<Discrepancy>> {
        let due = self.0.iter_mut().filter(|it| is_due(it.layout.role));
        let found: Vec<_> = due.map(|cursor| cursor.compare(last_step)).try_collect()?;
        let step = |discrepancy: &Discrepancy| discrepancy.step.unwrap_or(u64::MAX);
        Ok(found.into_iter().flatten().min_by_key(step))
    }
}

struct TableCursor<'a> {
    layout: &'static TableLayout,
    /// At the next stored row to be compared.
    rows: rusqlite::Rows<'a>,
    /// The recomputed rows that are yet to be compared.
    expected: Option<Box<dyn RowSet>>,
}

impl<'a> TableCursor<'a> {
    fn new(
        statement: &'a mut Statement,
        layout: &'static TableLayout,
        battle: BattleId,
    ) -> Result<Self> {
        let mut rows = statement.query([battle])?;
        rows.advance()?;
        Ok(Self {
            layout,
            rows,
            expected: None,
        })
    }

    /// A copy of the next stored row, or nothing after the last.
    fn stored(&self) -> Result<Vec<Cell>> {
        let cells = self.rows.get().map(values::read_cells).transpose()?;
        Ok(cells.unwrap_or_default())
    }

    /// Whether the next stored row is this one. Copying each row would take a quarter of the time.
    fn is_at(&self, expected: &[StoredValue]) -> bool {
        let Some(row) = self.rows.get() else {
            return false;
        };
        let mut fields = expected.iter().enumerate();
        fields.all(|(column, field)| match (row.get_ref(column), field) {
            (Ok(ValueRef::Integer(stored)), StoredValue::Integer(number)) => stored == *number,
            (Ok(ValueRef::Text(stored)), StoredValue::Text(text)) => stored == text.as_bytes(),
            (Ok(ValueRef::Null), StoredValue::Null) => true,
            _ => false,
        })
    }

    fn expect(&mut self, rows: Box<dyn RowSet>) {
        match &mut self.expected {
            Some(earlier) => earlier.absorb(rows),
            None => self.expected = Some(rows),
        }
    }

    /// The stored rows up to the end of `last_step` must be exactly those expected.
    fn compare(&mut self, last_step: i64) -> Result<Option<Discrepancy>> {
        if let Some(rows) = self.expected.take() {
            let mut expected = Vec::new();
            for index in 0..rows.count() {
                expected.clear();
                rows.push_fields(index, &mut expected);
                if !self.is_at(&expected) {
                    return Ok(Some(self.describe(&self.stored()?, &expected)));
                }
                self.rows.advance()?;
            }
        }
        let stored = self.stored()?;
        let step = stored.first().map(StoredValue::from);
        let has_more = step.is_some_and(|step| step <= StoredValue::Integer(last_step));
        Ok(has_more.then(|| self.describe(&stored, &[])))
    }

    /// How a stored row differs from `expected`. Either may be empty, for no row.
    fn describe(&self, stored: &[Cell], expected: &[StoredValue]) -> Discrepancy {
        let stored = &stored.iter().map(StoredValue::from).collect_vec()[..];
        let view = self.layout.view;
        let (stored_key, expected_key) = (self.key(stored), self.key(expected));
        let locate = |key: &[(&str, StoredValue)]| {
            key.iter()
                .map(|(column, field)| format!("{column} {}", show(*field)))
                .join(", ")
        };
        let is_extra = expected.is_empty() || !stored.is_empty() && stored_key < expected_key;
        let (row, what) = if stored_key == expected_key {
            let (place, changes) = (locate(&stored_key), self.changes(stored, expected));
            let what = format!("a row of `{view}` is altered ({place}): {changes}");
            (stored, what)
        } else if is_extra {
            let place = locate(&stored_key);
            (stored, format!("`{view}` has a row too many ({place})"))
        } else {
            let place = locate(&expected_key);
            (expected, format!("a row of `{view}` is missing ({place})"))
        };
        let step = match (self.layout.role, row[0]) {
            (TableRole::Steps, StoredValue::Integer(step)) => step.try_into().ok(),
            _ => None,
        };
        Discrepancy {
            step,
            what: what.into(),
        }
    }

    /// The first column, and those that order the table.
    fn key<'f>(&self, row: &[StoredValue<'f>]) -> Vec<(&'static str, StoredValue<'f>)> {
        let TableLayout { columns, order, .. } = self.layout;
        let named = columns.iter().copied().zip(row.iter().copied());
        named
            .filter(|(column, _)| *column == columns[0] || order.contains(column))
            .collect()
    }

    fn changes(&self, stored: &[StoredValue], expected: &[StoredValue]) -> String {
        itertools::izip!(self.layout.columns, stored, expected)
            .filter(|(_, stored, expected)| stored != expected)
            .map(|(column, stored, expected)| {
                format!("{column} is {}, not {}", show(*stored), show(*expected))
            })
            .join("; ")
    }
}

fn show(field: StoredValue) -> String {
    match field {
        StoredValue::Null => "NULL".to_owned(),
        StoredValue::Integer(number) => number.to_string(),
        StoredValue::Text(text) => excerpt(text),
    }
}
