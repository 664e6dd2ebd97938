//! A weight of several digits, for criteria that do not fit one integer.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use integer_blossom::Weight;

/// Compared lexicographically and added digit by digit, with no carry. The blossom algorithm needs no more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WideWeight<const DIGITS: usize>(pub [i128; DIGITS]);

impl<const DIGITS: usize> Weight for WideWeight<DIGITS> {
    const ZERO: Self = Self([0; DIGITS]);
    const ONE: Self = {
        let mut digits = [0; DIGITS];
        digits[DIGITS - 1] = 1;
        Self(digits)
    };

    fn inf() -> Self {
        Self([i128::inf(); DIGITS])
    }

    fn double(self) -> Self {
        self + self
    }

    fn half(self) -> Self {
        Self(self.0.map(|digit| digit / 2))
    }
}

impl<const DIGITS: usize> Add for WideWeight<DIGITS> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

impl<const DIGITS: usize> Sub for WideWeight<DIGITS> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|at| self.0[at] - other.0[at]))
    }
}

impl<const DIGITS: usize> AddAssign for WideWeight<DIGITS> {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const DIGITS: usize> SubAssign for WideWeight<DIGITS> {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
