//! Places, shapes and amounts, in whole thousandths.

/// Thousandths of a unit of length or energy. A landscape's whole state is such integers.
pub type Milli = i64;
pub const UNIT: Milli = 1000;

pub fn in_units(amount: Milli) -> f64 {
    amount as f64 / UNIT as f64
}

/// A position or a displacement, in thousandths of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: Milli,
    pub y: Milli,
}

/// The outline and size of an obstacle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Circle { radius: Milli },
    Rect { width: Milli, height: Milli },
}
