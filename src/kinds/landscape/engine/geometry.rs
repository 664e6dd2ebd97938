//! Points, steps and shapes in fixed point (thousandths), so that every machine computes the same.

use std::ops::{Add, Sub};

use crate::rng::Dice;
use crate::scenario::{Milli, Point, Shape};

pub const fn point(x: Milli, y: Milli) -> Point {
    Point { x, y }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Point {
    pub fn length_squared(self) -> i64 {
        self.dot(self)
    }

    fn dot(self, other: Self) -> i64 {
        self.x * other.x + self.y * other.y
    }

    fn cross(self, other: Self) -> i64 {
        self.x * other.y - self.y * other.x
    }

    /// A step in this direction, of at most `length`.
    pub fn scaled_to(self, length: Milli) -> Self {
        let own = self.length_squared().isqrt() + 1;
        point(self.x * length / own, self.y * length / own)
    }

    /// This direction, then turned by 45° to either side, by 90° to either side, and by 180°.
    pub fn with_detours(self) -> [Self; 6] {
        let Self { x, y } = self;
        [
            (x, y),
            (x - y, x + y),
            (x + y, y - x),
            (-y, x),
            (y, -x),
            (-x, -y),
        ]
        .map(|(x, y)| Self { x, y })
    }

    /// Uniform within a disc around the origin, by rejection sampling.
    pub fn random_within(radius: Milli, dice: &mut Dice) -> Self {
        loop {
            let x = dice.between(-radius, radius);
            let y = dice.between(-radius, radius);
            if x * x + y * y <= radius * radius {
                return point(x, y);
            }
        }
    }
}

impl Shape {
    /// Half the size of its bounding box.
    pub fn half_size(self) -> Point {
        match self {
            Self::Circle { radius } => point(radius, radius),
            Self::Rect { width, height } => point((width + 1) / 2, (height + 1) / 2),
        }
    }

    /// Whether the line segment touches this shape. Both ends are relative to the shape's centre.
    pub fn meets(self, from: Point, to: Point) -> bool {
        let half = self.half_size();
        let misses = |a: Milli, b: Milli, half: Milli| a.min(b) > half || a.max(b) < -half;
        if misses(from.x, to.x, half.x) || misses(from.y, to.y, half.y) {
            return false;
        }
        let step = to - from;
        match self {
            Self::Rect { .. } => {
                step.cross(from).abs() <= half.x * step.y.abs() + half.y * step.x.abs()
            }
            Self::Circle { radius } if step.dot(from) >= 0 => {
                from.length_squared() <= radius * radius
            }
            Self::Circle { radius } if step.dot(to) <= 0 => to.length_squared() <= radius * radius,
            Self::Circle { radius } => {
                i128::from(step.cross(from)).pow(2)
                    <= i128::from(radius * radius) * i128::from(step.length_squared())
            }
        }
    }
}
