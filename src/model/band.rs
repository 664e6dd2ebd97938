//! The win rates that count as fair.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Tally;
use super::words::percent;

/// A range of win rates in percent, both ends included.
#[derive(Clone, Copy, Debug)]
pub struct WinRateBand {
    pub low: f64,
    pub high: f64,
}

impl WinRateBand {
    /// Whether the tally's win rate is in the band. It avoids a division, so that a rate exactly on the edge is inside.
    pub fn holds(self, tally: Tally) -> bool {
        let points = 50.0 * (2 * tally.wins + tally.ties) as f64;
        let duels = tally.duels() as f64;
        (self.low * duels..=self.high * duels).contains(&points)
    }

    /// By how many points a share is above the band, or with a minus below it. 0 is inside.
    pub fn excess(self, share: f64) -> f64 {
        100.0 * share - (100.0 * share).clamp(self.low, self.high)
    }

    /// Formats a share that lies outside the band, with enough decimals not to round onto the edge.
    pub fn percent_outside(self, share: f64) -> String {
        let is_outside = |decimals: &usize| {
            let shown = format!("{:.decimals$}", share * 100.0).parse();
            shown.is_ok_and(|shown: f64| !(self.low..=self.high).contains(&shown))
        };
        match (1..=12).find(is_outside) {
            Some(1) | None => percent(share),
            Some(decimals) => format!("{:.decimals$}%", share * 100.0),
        }
    }

    /// Parses a band that all groups are to be in, which therefore must include 50%.
    pub fn around_even(text: &str) -> Result<Self, String> {
        let band: Self = text.parse()?;
        match (band.low..=band.high).contains(&50.0) {
            true => Ok(band),
            false => {
                Err("the band leaves out 50%, which is what a fair group wins; try 45..55".into())
            }
        }
    }
}

impl Display for WinRateBand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..{}", self.low, self.high)
    }
}

impl FromStr for WinRateBand {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let end = |text: &str| text.trim().trim_end_matches('%').parse::<f64>().ok();
        let ends = text.split_once("..");
        match ends.and_then(|(low, high)| end(low).zip(end(high))) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rate_just_outside_is_not_rounded_onto_the_edge() {
        let band: WinRateBand = "49..51".parse().unwrap();
        let shown = [0.4897, 0.510_004, 0.3261].map(|share| band.percent_outside(share));
        assert_eq!(shown, ["48.97%", "51.0004%", "32.6%"]);
    }
}
