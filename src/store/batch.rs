//! What some steps of a battle add to its record.

use std::any::Any;
use std::ops::Range;

use super::StoredValue;
use super::layout::{Record, RowSet};
use crate::model::Seat;

/// The rows of some steps of a battle, committed whole or not at all.
pub struct Batch {
    /// From the number of steps played before it to the number after it.
    pub steps: Range<u64>,
    pub progress: BattleState,
    pub(super) tables: Vec<Box<dyn RowSet>>,
    /// Rows of earlier batches, which are deleted before the new ones are inserted.
    pub(super) removed: Vec<Box<dyn RowSet>>,
}

/// Where a battle stands after a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BattleState {
    Playing,
    /// With the champion, if there is just one.
    Finished(Option<Seat>),
}

impl Batch {
    /// Keeps each transaction short, and memory flat however long the battle.
    pub const FULL_AT_ROWS: usize = 50_000;

    /// About what a row of numbers takes on the disk.
    pub const BYTES_A_ROW: u64 = 28;

    pub fn new(steps: Range<u64>, progress: BattleState) -> Self {
        Self {
            steps,
            progress,
            tables: Vec::new(),
            removed: Vec::new(),
        }
    }

    /// For the rows that a battle has before its first step.
    pub fn opening() -> Self {
        Self::new(0..0, BattleState::Playing)
    }

    /// Adds the rows of one table, in the order that its layout gives.
    pub fn with<R: Record>(mut self, records: Vec<R>) -> Self {
        self.tables.push(Box::new(records));
        self
    }

    /// Deletes rows of a table that has a key. They must be sorted by that key.
    pub fn without<R: Record>(mut self, records: Vec<R>) -> Self {
        self.removed.push(Box::new(records));
        self
    }

    pub fn rows<R: Record>(&self) -> &[R] {
        let mut tables = self.tables.iter().map(|rows| &**rows as &dyn Any);
        let found = tables.find_map(<dyn Any>::downcast_ref::<Vec<R>>);
        found.map_or(&[], Vec::as_slice)
    }

    /// Roughly what its rows take on the disk.
    pub fn estimated_bytes(&self) -> u64 {
        const PAGE: u64 = 4096;
        let mut fields = Vec::new();
        for rows in &self.tables {
            (0..rows.count()).for_each(|index| rows.push_fields(index, &mut fields));
        }
        let beyond_a_number = |field: &StoredValue| match field {
            // A row of more than a quarter of a page gets whole pages to itself.
            StoredValue::Text(text) if text.len() as u64 > PAGE / 4 - 100 => {
                (text.len() as u64).next_multiple_of(PAGE) + PAGE / 8
            }
            StoredValue::Text(text) => text.len() as u64 * 5 / 4,
            StoredValue::Null | StoredValue::Integer(_) => 0,
        };
        let rows: usize = self.tables.iter().map(|rows| rows.count()).sum();
        rows as u64 * Self::BYTES_A_ROW + fields.iter().map(beyond_a_number).sum::<u64>()
    }

    pub fn steps_played(&self) -> u64 {
        self.steps.end - self.steps.start
    }

    pub fn is_last(&self) -> bool {
        self.progress != BattleState::Playing
    }
}

impl BattleState {
    pub fn champion(self) -> Option<Seat> {
        match self {
            Self::Playing => None,
            Self::Finished(champion) => champion,
        }
    }
}
