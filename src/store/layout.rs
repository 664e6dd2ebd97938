//! How a kind of battle describes its tables, so that the store can write, compare and delete any of them.

use std::any::Any;

use chrono::NaiveDate;
use itertools::{EitherOrBoth, Itertools};

use crate::model::{
    AgentId, CareerId, Cell, ClassId, FighterId, MatchId, ObstacleId, Seat, SpeciesId,
};

/// The description of one of a battle's tables.
pub struct TableLayout {
    pub table: &'static str,
    /// The public view in which its rows are seen.
    pub view: &'static str,
    /// All but `battle_id`.
    pub columns: &'static [&'static str],
    /// The columns by which the engine's rows are sorted.
    pub order: &'static [&'static str],
    pub role: TableRole,
}

/// When a table's rows are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableRole {
    /// Before the first step. Only the amendment of a tournament adds or replaces one later.
    Opening,
    /// By each step. The first column is the step's number.
    Steps,
    /// By steps, but sorted and looked up by another key, which is the first columns.
    Lookup,
    /// Repeatedly, each row replacing the one with its key, which is the first columns.
    Tally,
}

/// One value of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StoredValue<'a> {
    Null,
    Integer(i64),
    Text(&'a str),
}

/// An array of values as [`StoredValue`]s.
macro_rules! fields {
    ($($value:expr),* $(,)?) => { [$($crate::store::StoredValue::from($value)),*] };
}
pub(crate) use fields;

/// A row of one of a battle's tables.
pub trait Record: Clone + Send + 'static {
    const LAYOUT: &'static TableLayout;

    /// In the order of the layout's columns.
    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>>;
}

/// Some rows of one table, whatever their type.
pub trait RowSet: Any + Send {
    fn layout(&self) -> &'static TableLayout;

    fn count(&self) -> usize;

    /// Adds the fields of one row to `fields`.
    fn push_fields<'a>(&'a self, index: usize, fields: &mut Vec<StoredValue<'a>>);

    /// Merges in later rows of the same table, which replace earlier rows with the same key.
    fn absorb(&mut self, later: Box<dyn RowSet>);

    /// Drops the rows whose keys are in `gone`, which is of the same table.
    fn discard(&mut self, gone: &dyn RowSet);
}

impl<R: Record> RowSet for Vec<R> {
    fn layout(&self) -> &'static TableLayout {
        R::LAYOUT
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn push_fields<'a>(&'a self, index: usize, fields: &mut Vec<StoredValue<'a>>) {
        fields.extend(self[index].fields());
    }

    fn absorb(&mut self, later: Box<dyn RowSet>) {
        let Ok(later) = (later as Box<dyn Any>).downcast::<Self>() else {
            return;
        };
        let earlier = std::mem::take(self).into_iter();
        *self = earlier
            .merge_join_by(*later, |a, b| key(a).cmp(key(b)))
            .map(EitherOrBoth::into_right)
            .collect();
    }

    fn discard(&mut self, gone: &dyn RowSet) {
        if let Some(gone) = (gone as &dyn Any).downcast_ref::<Self>() {
            self.retain(|own| {
                gone.binary_search_by(|other| key(other).cmp(key(own)))
                    .is_err()
            });
        }
    }
}

fn key<R: Record>(record: &R) -> impl Iterator<Item = StoredValue<'_>> {
    record.fields().into_iter().take(R::LAYOUT.order.len())
}

macro_rules! field_from {
    ($($type:ty),+ => |$value:ident| $field:expr) => {$(
        impl From<$type> for StoredValue<'_> {
            fn from($value: $type) -> Self {
                $field
            }
        }
    )+};
}

field_from!(i64 => |number| Self::Integer(number));
field_from!(bool, u16, u32, u64, usize => |number| Self::Integer(number as i64));
field_from!(AgentId, CareerId, ClassId, FighterId, MatchId, ObstacleId, Seat, SpeciesId => |id| Self::from(id.0));

/// As the days since 1970.
impl From<NaiveDate> for StoredValue<'_> {
    fn from(day: NaiveDate) -> Self {
        Self::Integer(day.to_epoch_days().into())
    }
}

impl<'a> From<&'a str> for StoredValue<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for StoredValue<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl<'a, T: Into<StoredValue<'a>>> From<Option<T>> for StoredValue<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<'a> From<&'a Cell> for StoredValue<'a> {
    fn from(cell: &'a Cell) -> Self {
        match cell {
            Cell::Integer(number) => Self::Integer(*number),
            Cell::Text(text) => Self::Text(text),
            // A battle's tables are strict, and hold nothing else.
            _ => Self::Null,
        }
    }
}
