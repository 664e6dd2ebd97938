//! The points of a table, which are kept in hundredths so that sums compare exactly.

use std::fmt::{self, Display};
use std::str::FromStr;

const MOST_POINTS: f64 = 100.0;

/// The points for a win, a tie, a loss and a bye, in hundredths.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Points {
    pub win: i64,
    pub tie: i64,
    pub loss: i64,
    pub bye: i64,
}

impl Points {
    pub const CHESS: Self = Self::new([100, 50, 0]);

    /// A bye is worth a win.
    pub const fn new([win, tie, loss]: [i64; 3]) -> Self {
        Self {
            win,
            tie,
            loss,
            bye: win,
        }
    }

    pub fn as_array(self) -> [i64; 3] {
        [self.win, self.tie, self.loss]
    }

    pub fn are_in_order(self) -> bool {
        let most = MOST_POINTS as i64 * 100;
        [0, self.loss, self.tie, self.win, most].is_sorted() && self.loss < self.win
    }
}

impl FromStr for Points {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<i64>> = text.split(',').map(|one| read_points(one).ok()).collect();
        let Some(&[win, tie, loss]) = numbers.as_deref() else {
            return Err(
                "give the points for a win, a tie and a loss, with at most two decimals, as in 1,0.5,0",
            );
        };
        Some(Self::new([win, tie, loss]))
            .filter(|points| points.are_in_order())
            .ok_or("points run from 0 to 100; a win is worth more than a loss, and a tie lies between them")
    }
}

impl Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [win, tie, loss] = self.as_array().map(in_points);
        write!(f, "{win},{tie},{loss}")
    }
}

/// Hundredths as the number that they stand for.
pub fn in_points(hundredths: i64) -> f64 {
    hundredths as f64 / 100.0
}

/// `1 point`, `0.5 points`.
pub fn count_points(hundredths: i64) -> String {
    let ending = if hundredths.abs() == 100 { "" } else { "s" };
    format!("{} point{ending}", in_points(hundredths))
}

/// Reads a number of points as hundredths: `1`, `-0.25` or `1½`.
pub fn read_points(text: &str) -> Result<i64, &'static str> {
    let fault = "give a number of points, with at most two decimals";
    let plain = text.trim().replace('½', ".5").replace('−', "-");
    let number: f64 = plain.parse().map_err(|_| fault)?;
    let hundredths = (number * 100.0).round() as i64;
    let is_exact = in_points(hundredths) == number && number.abs() < 1e9;
    is_exact.then_some(hundredths).ok_or(fault)
}
