//! The values of formulas, and SQLite's coercions between their types.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use super::numerals;
use super::tree::{Affinity, Arithmetic};

/// A dynamically typed value, as in SQLite but without blobs.
#[derive(Clone, Debug, PartialEq)]
pub enum FormulaValue {
    Null,
    /// Comes only from a comparison, a `CAST` or digits in a text.
    Integer(i64),
    /// Never NaN.
    Real(f64),
    Text(Arc<str>),
}

impl From<bool> for FormulaValue {
    fn from(truth: bool) -> Self {
        Self::Integer(truth.into())
    }
}

impl From<f64> for FormulaValue {
    fn from(number: f64) -> Self {
        if number.is_nan() {
            Self::Null
        } else {
            Self::Real(number)
        }
    }
}

impl<T: Into<FormulaValue>> From<Option<T>> for FormulaValue {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl FormulaValue {
    /// The value if it is a number, without coercing text.
    pub(super) fn number(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Real(number) => Some(number),
            Self::Null | Self::Text(_) => None,
        }
    }

    /// The value coerced to a real. Text counts as the number that it starts with.
    pub(super) fn as_real(&self) -> Option<f64> {
        match self {
            Self::Text(text) => Some(numerals::leading_real(text)),
            _ => self.number(),
        }
    }

    pub(super) fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Null => None,
            Self::Integer(number) => Some(*number),
            Self::Real(number) => Some(*number as i64),
            Self::Text(text) => Some(numerals::leading_integer(text)),
        }
    }

    pub(super) fn as_truth(&self) -> Option<bool> {
        self.as_real().map(|number| number != 0.0)
    }

    /// As `||` and `LIKE` see it, with 3.0 spelt `3.0`.
    pub(super) fn as_text(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Real(number) => Some(numerals::spell(*number).into()),
            _ => self.as_key(),
        }
    }

    /// As a table, `length` and `instr` see it, with 3.0 spelt `3`.
    pub(super) fn as_key(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Null => None,
            Self::Integer(number) => Some(number.to_string().into()),
            Self::Real(number) => Some(number.to_string().into()),
            Self::Text(text) => Some(Cow::Borrowed(text)),
        }
    }

    pub(super) fn cast(self, to: Affinity) -> Self {
        match (to, &self) {
            (Affinity::Integer, _) => self.as_integer().map_or(Self::Null, Self::Integer),
            (Affinity::Real, _) => self.as_real().into(),
            (Affinity::Numeric, Self::Text(text)) => match numerals::leading_number(text) {
                Self::Real(whole) if whole.fract() == 0.0 && whole.abs() < (1u64 << 51) as f64 => {
                    Self::Integer(whole as i64)
                }
                number => number,
            },
            (Affinity::Numeric, _) => self,
            (Affinity::Text, _) => self
                .as_text()
                .map_or(Self::Null, |text| Self::Text(text.into())),
        }
    }

    pub(super) fn calculate(&self, operation: Arithmetic, other: &Self) -> Self {
        let as_number = |value: &Self| match value {
            Self::Text(text) => numerals::leading_number(text),
            number => number.clone(),
        };
        let (left, right) = (as_number(self), as_number(other));
        if let (Self::Integer(left), Self::Integer(right)) = (&left, &right)
            && let Some(exact) = operation.on_integers(*left, *right)
        {
            return Self::Integer(exact);
        }
        if operation == Arithmetic::Remainder {
            let both = self.as_integer().zip(other.as_integer());
            let remainder = both.and_then(|(left, right)| operation.on_integers(left, right));
            return remainder.map(|remainder| remainder as f64).into();
        }
        let both = left.number().zip(right.number());
        both.map(|(left, right)| operation.on_reals(left, right))
            .into()
    }

    /// NULL comes first, then numbers, then text.
    pub(super) fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Null, Self::Null) => Ordering::Equal,
            (Self::Text(left), Self::Text(right)) => left.cmp(right),
            (Self::Null, _) | (_, Self::Text(_)) => Ordering::Less,
            (_, Self::Null) | (Self::Text(_), _) => Ordering::Greater,
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            (Self::Real(left), Self::Real(right)) => (left + 0.0).total_cmp(&(right + 0.0)),
            (Self::Integer(left), Self::Real(right)) => {
                // Beyond 2^53 a real may stand for several integers, and is itself whole.
                let roughly = (*left as f64).total_cmp(&(right + 0.0));
                roughly.then(i128::from(*left).cmp(&(*right as i128)))
            }
            (Self::Real(_), Self::Integer(_)) => other.order(self).reverse(),
        }
    }
}

impl Arithmetic {
    /// `None` where there is no result, or it is too large.
    fn on_integers(self, left: i64, right: i64) -> Option<i64> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => None,
            Self::Remainder => (right != 0).then(|| left.wrapping_rem(right)),
        }
    }

    /// NaN stands for NULL, on the way in and out.
    #[inline(always)]
    pub(super) fn on_reals(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide if right == 0.0 => f64::NAN,
            Self::Divide => left / right,
            Self::Remainder if left.is_nan() => f64::NAN,
            Self::Remainder => self
                .on_integers(left as i64, right as i64)
                .map_or(f64::NAN, |remainder| remainder as f64),
        }
    }
}

/// From `libm`, which gives the same bits on every machine. NaN stands for NULL.
pub fn ln(number: f64) -> f64 {
    if number > 0.0 {
        libm::log(number)
    } else {
        f64::NAN
    }
}

/// From `libm`, like [`ln`]. A base of -0 counts as 0, since lanes do not preserve its sign.
pub fn pow(base: f64, exponent: f64) -> f64 {
    if base.is_nan() || exponent.is_nan() {
        f64::NAN
    } else {
        libm::pow(base + 0.0, exponent)
    }
}
