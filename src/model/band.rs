//! The win rates that count as fair.

use std::str::FromStr;

/// In percent, with both ends.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub low: f64,
    pub high: f64,
}

impl FromStr for Band {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let end = |text: &str| text.trim().trim_end_matches('%').parse::<f64>().ok();
        match text
            .split_once("..")
            .and_then(|(low, high)| end(low).zip(end(high)))
        {
            Some((low, high)) if 0.0 <= low && low <= high && 1.0 < high && high <= 100.0 => {
                Ok(Self { low, high })
            }
            Some((_, high)) if (0.0..=1.0).contains(&high) => {
                Err("a band is in percent: write 40..60, not 0.4..0.6".into())
            }
            _ => {
                Err("a band is two percentages from 0 to 100, the lower first, as in 35..65".into())
            }
        }
    }
}
