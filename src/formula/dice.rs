//! The random functions of formulas: `roll` and `chance`.

use std::str::FromStr;

use super::FormulaValue;
use super::tree::Op;
use crate::error::{Error, Result};
use crate::model::words::{excerpt, thousands};
use crate::rng::Key;

const MOST_DICE: u32 = 1000;
const MOST_SIDES: u32 = 1_000_000_000;

pub const HOW_TO_THROW: &str = "write roll(2, 6), roll('2d6 + 3') or chance(0.25)";

/// One `roll` or `chance` in a formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Throw {
    pub kind: ThrowKind,
    /// Identifies the call site: a hash of its class or `let`, and of its position there.
    pub site: Key,
}

/// Which random function a throw calls, and in which form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ThrowKind {
    /// `roll(count, sides)`.
    Roll,
    /// `roll(text)`, with dice notation such as `2d6 + 3`.
    Written,
    Chance,
}

/// Parsed dice notation, such as `2d6 + 1d4 - 1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DiceNotation {
    /// Each term of dice, with its sign: 1 or -1.
    dice: Vec<(i64, DiceRoll)>,
    bonus: i64,
}

/// A number of identical dice, such as `2d6`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DiceRoll {
    count: u32,
    sides: u32,
}

impl Throw {
    /// How many dice the throw rolls, or a guess if its first argument is not a constant.
    pub fn dice(self, first_argument: &Op) -> u64 {
        match (self.kind, first_argument) {
            (ThrowKind::Chance, _) => 1,
            (_, Op::Constant(FormulaValue::Text(text))) => {
                text.parse().map_or(1, DiceNotation::count)
            }
            (_, Op::Constant(count)) => count.number().unwrap_or(1.0).min(MOST_DICE.into()) as u64,
            _ => u64::from(MOST_DICE) / 10,
        }
    }

    /// Makes the throw. `key` identifies this evaluation of the formula. A NULL argument gives NULL.
    pub fn value(self, key: Key, args: &[FormulaValue]) -> Result<FormulaValue> {
        let key = key.and(self.site);
        let number = |at: usize| match &args[at] {
            FormulaValue::Text(text) => {
                let cause = format!("the text {} stands where dice need a number", excerpt(text));
                Err(Error::failed(cause).hint(HOW_TO_THROW))
            }
            other => Ok(other.number().unwrap_or(f64::NAN)),
        };
        Ok(match (self.kind, &args[0]) {
            _ if args.contains(&FormulaValue::Null) => FormulaValue::Null,
            (ThrowKind::Chance, _) => FormulaValue::Real(key.chance(number(0)?).into()),
            (ThrowKind::Written, FormulaValue::Text(text)) => {
                FormulaValue::Real(text.parse::<DiceNotation>()?.roll(key))
            }
            (ThrowKind::Written, _) => {
                return Err(Error::failed("roll is given one number, and no dice")
                    .hint("write the count and the sides, as in roll(1, 20), or a text, as in roll('1d20')"));
            }
            (ThrowKind::Roll, _) => {
                let (count, sides) = (number(0)?, number(1)?);
                let dice = DiceRoll::new(count, sides)
                    .ok_or_else(|| out_of_range(&format!("roll({count}, {sides})")))?;
                FormulaValue::Real(dice.roll(key) as f64)
            }
        })
    }
}

fn out_of_range(dice: &str) -> Error {
    let (most_dice, most_sides) = (thousands(MOST_DICE), thousands(MOST_SIDES));
    Error::failed(format!("{dice} cannot be thrown")).hint(format!(
        "a roll has 0 to {most_dice} dice, each of 1 to {most_sides} sides"
    ))
}

impl DiceRoll {
    /// Rounds `count` and `sides` half up. `None` if either is out of range.
    #[inline(always)]
    pub fn new(count: f64, sides: f64) -> Option<Self> {
        let whole = |number: f64, least: u32, most: u32| {
            let is_within =
                number > -0.5 && number >= f64::from(least) - 0.5 && number < f64::from(most) + 0.5;
            is_within.then(|| number as u32 + u32::from(number - f64::from(number as u32) >= 0.5))
        };
        Some(Self {
            count: whole(count, 0, MOST_DICE)?,
            sides: whole(sides, 1, MOST_SIDES)?,
        })
    }

    /// Each die has its own key, so adding a die does not change the others.
    #[inline(always)]
    pub fn roll(self, key: Key) -> i64 {
        let face = |die: u32| 1 + key.with(die.into()).below(self.sides.into()) as i64;
        (0..self.count).map(face).sum()
    }
}

impl DiceNotation {
    fn count(self) -> u64 {
        self.dice
            .iter()
            .map(|(_, dice)| u64::from(dice.count))
            .sum()
    }

    pub fn roll(&self, key: Key) -> f64 {
        let numbered = self.dice.iter().zip(0..);
        let rolls = numbered.map(|(&(sign, dice), term)| sign * dice.roll(key.with(term)));
        (rolls.sum::<i64>() + self.bonus) as f64
    }
}

impl FromStr for DiceNotation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let malformed = || {
            Error::failed(format!("{} is not a throw of dice", excerpt(text)))
                .hint("write it as in 2d6 + 3, d20 or 1d8 + 2d4 - 1")
        };
        let number = |digits: &str| {
            let is_digits = digits.bytes().all(|byte| byte.is_ascii_digit());
            let number = digits.parse::<f64>().ok();
            number.filter(|_| is_digits).ok_or_else(malformed)
        };
        let signed = text.replace(['-', '−', '–'], "+-");
        let sum = signed.trim().strip_prefix('+').unwrap_or(&signed);
        let mut notation = Self::default();
        let mut all_dice = 0;
        for term in sum.split('+').map(str::trim) {
            let negated = term.strip_prefix('-');
            let (sign, term) = negated.map_or((1, term), |rest| (-1, rest.trim_start()));
            let Some((count, sides)) = term.split_once('d') else {
                // Capping is safe, since a larger result is refused anyway.
                notation.bonus += sign * number(term)?.min(u32::MAX.into()) as i64;
                continue;
            };
            let count = number(if count.is_empty() { "1" } else { count })?;
            let dice = DiceRoll::new(count, number(sides)?)
                .filter(|dice| all_dice + dice.count.max(1) <= MOST_DICE);
            let dice = dice.ok_or_else(|| out_of_range(&excerpt(text)))?;
            all_dice += dice.count.max(1);
            notation.dice.push((sign, dice));
        }
        Ok(notation)
    }
}
