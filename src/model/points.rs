//! The points of a table, which are kept in hundredths so that sums compare exactly.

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
