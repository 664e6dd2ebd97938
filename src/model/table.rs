//! Rows of values on their way to the user.

use super::{BattleId, CareerId, ExperimentId, FighterId, MatchId, Seat, Seed, Value};

/// One value in a table. It converts from all that reports hold, so that rows can be written with [`row!`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Null,
    Flag(bool),
    Integer(i64),
    /// Shown to people with every digit.
    Real(f64),
    /// Shown to people with this many decimals, and to programs in full.
    Rounded(f64, usize),
    /// From 0 to 1. Shown to people as a percentage.
    Share(f64),
    /// Shown to people with its interval, which programs find in columns of its own.
    Ranged(Box<[Cell; 3]>),
    Text(String),
}

/// Rows of cells under named columns.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// `columns` are names with spaces between them.
    pub fn new(columns: &str, rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self {
            columns: words_of(columns),
            rows: rows.into_iter().collect(),
        }
    }

    /// Moves these columns to the front, in this order.
    pub fn lead_with(&mut self, columns: &str) {
        for name in columns.split_whitespace().rev() {
            if let Some(at) = self.columns.iter().position(|own| own == name) {
                self.columns[..=at].rotate_right(1);
                self.rows
                    .iter_mut()
                    .for_each(|row| row[..=at].rotate_right(1));
            }
        }
    }

    /// Adds a last column, with a cell for each row.
    pub fn add_column(&mut self, name: &str, cells: Vec<Cell>) {
        self.columns.push(name.to_owned());
        self.rows
            .iter_mut()
            .zip(cells)
            .for_each(|(row, cell)| row.push(cell));
    }
}

#[inline(never)]
fn words_of(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::model::Cell::from($cell)),*] };
}
pub(crate) use row;

macro_rules! cell_from {
    ($($type:ty),+ => |$value:ident| $cell:expr) => {$(
        impl From<$type> for Cell {
            fn from($value: $type) -> Self {
                $cell
            }
        }
    )+};
}

cell_from!(bool => |value| Self::Flag(value));
cell_from!(i64 => |value| Self::Integer(value));
cell_from!(u32, u64, usize => |value| Self::Integer(value as i64));
cell_from!(f64 => |value| Self::Real(value));
cell_from!(String => |value| Self::Text(value));
cell_from!(&str, &String => |value| Self::Text(value.into()));
cell_from!(BattleId, CareerId, ExperimentId, FighterId, MatchId, Seat, Seed => |id| Self::from(id.0));
cell_from!(Value => |value| match value {
    Value::Null => Self::Null,
    Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => Self::Integer(number as i64),
    Value::Number(number) => Self::Real(number),
    Value::Text(text) => Self::Text(text),
});

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
