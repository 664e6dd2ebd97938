//! Converts between numbers and text exactly as SQLite 3.55 does.
//!
//! Outside 1e-10 to 1e18, SQLite estimates a number's digits, and its 17th can be one off from these.

use super::FormulaValue;

/// Splits off the number that a text starts with, after any spaces.
fn split_number(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_space);
    let after_sign = |at: usize| at + usize::from(text[at..].starts_with(['+', '-']));
    let after_digits = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = after_digits(after_sign(0));
    if text[end..].starts_with('.') {
        end = after_digits(end + 1);
    }
    if !text[..end].contains(|c: char| c.is_ascii_digit()) {
        return ("", text);
    }
    if text[end..].starts_with(['e', 'E']) {
        let exponent = after_sign(end + 1);
        if after_digits(exponent) > exponent {
            end = after_digits(exponent);
        }
    }
    text.split_at(end)
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r')
}

/// The number that a text starts with, or 0.
pub fn leading_number(text: &str) -> FormulaValue {
    let (number, _) = split_number(text);
    match (number.parse(), leading_real(text)) {
        (Ok(whole), _) => FormulaValue::Integer(whole),
        (Err(_), 0.0) if number.is_empty() => FormulaValue::Integer(0),
        (Err(_), real) => FormulaValue::Real(real),
    }
}

pub fn leading_real(text: &str) -> f64 {
    let word = text.trim_start_matches(is_space);
    match word.strip_prefix(['+', '-']).unwrap_or(word) {
        "inf" | "Inf" => word.parse().unwrap_or(0.0),
        _ => split_number(text).0.parse().unwrap_or(0.0),
    }
}

/// The integer that a text starts with, up to any point or exponent.
pub fn leading_integer(text: &str) -> i64 {
    let (number, _) = split_number(text);
    let whole = number.split(['.', 'e', 'E']).next().unwrap_or_default();
    // Too many digits for an integer give the largest one.
    whole.parse().unwrap_or_else(|_| leading_real(whole) as i64)
}

/// The number, if the text is nothing else.
pub fn whole_text_as_number(text: &str) -> Option<FormulaValue> {
    let (number, rest) = split_number(text);
    (!number.is_empty() && rest.chars().all(is_space)).then(|| leading_number(number))
}

/// A positive number as `0.DIGITS` times ten to the power of `point`.
struct DecimalDigits {
    digits: String,
    point: i32,
}

impl DecimalDigits {
    fn from_scientific(text: &str) -> Self {
        let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
        Self {
            digits: digits.replace('.', ""),
            point: exponent.parse().unwrap_or(0) + 1,
        }
    }

    /// 18 digits, or 19 where a power of ten lies between the number and the power of two below.
    fn long(number: f64) -> Self {
        let power_of_two = f64::from_bits(number.to_bits() >> 52 << 52);
        let point = |number: f64| Self::from_scientific(&format!("{number:.17e}")).point;
        let digits = 18 + usize::from(point(power_of_two) < point(number));
        Self::from_scientific(&format!("{number:.40e}")).rounded(digits)
    }

    /// Keeps this many digits, and rounds half up.
    fn rounded(self, kept: usize) -> Self {
        let Some(&next) = self.digits.as_bytes().get(kept) else {
            return self;
        };
        let whole = self.digits[..kept].parse().unwrap_or(0u64) + u64::from(next >= b'5');
        let digits = whole.to_string();
        Self {
            point: self.point + digits.len() as i32 - kept as i32,
            digits,
        }
    }
}

/// `round(number, places)`: half away from zero, by the digits that the number really has.
pub fn round(number: f64, places: i64) -> f64 {
    if number.is_nan() || number.abs() > (1u64 << 52) as f64 {
        return number;
    }
    if places <= 0 || number == 0.0 {
        return (number + 0.5f64.copysign(number)) as i64 as f64;
    }
    let decimal = DecimalDigits::long(number.abs());
    let Ok(kept) = usize::try_from(i64::from(decimal.point) + places.min(30)) else {
        return 0.0;
    };
    let DecimalDigits { digits, point } = decimal.rounded(kept);
    let size: f64 = format!("0.{digits}e{point}").parse().unwrap_or(0.0);
    // Adding 0 takes the sign off a zero.
    size.copysign(number) + 0.0
}

/// Formats a real with 17 digits, or with far fewer where those give the same number, and always with a point.
pub fn spell(number: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    if number.is_infinite() {
        return format!("{sign}Inf");
    }
    if number == 0.0 {
        return "0.0".to_owned();
    }
    let long = DecimalDigits::long(number.abs());
    let short = DecimalDigits::from_scientific(&format!("{:e}", number.abs()));
    let is_short_enough = if &long.digits[14..16] == "99" {
        short.digits.len() <= 14
    } else {
        let is_whole = long.point >= long.digits.len() as i32;
        let is_padded = is_whole || &long.digits[13..16] == "000";
        is_padded && short.digits.len() <= 13 && long.digits.starts_with(&short.digits)
    };
    let DecimalDigits { digits, point } = match is_short_enough {
        true => short,
        false => long.rounded(17),
    };
    let digits = digits.trim_end_matches('0');
    let with_point = |at: usize| {
        let padded = format!("{digits:0<width$}", width = at + 1);
        format!("{sign}{}.{}", &padded[..at], &padded[at..])
    };
    match point {
        1..=17 => with_point(point as usize),
        -3..=0 => format!("{sign}0.{}{digits}", "0".repeat(-point as usize)),
        _ => format!("{}e{:+03}", with_point(1), point - 1),
    }
}
