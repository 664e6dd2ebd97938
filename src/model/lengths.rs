//! Statistics on the lengths of fights.

use std::collections::BTreeMap;

use super::Fight;
use super::words::{count, percent};

/// A histogram of how many turns fights took.
#[derive(Clone, Debug, Default)]
pub struct FightLengths {
    /// How many fights took each number of turns.
    pub by_turns: BTreeMap<u32, u64>,
    pub out_of_turns: u64,
}

impl FightLengths {
    pub fn count(&mut self, fight: &Fight) {
        *self.by_turns.entry(fight.turns).or_default() += 1;
        self.out_of_turns += u64::from(!fight.has_knockout());
    }

    pub fn fights(&self) -> u64 {
        self.by_turns.values().sum()
    }

    pub fn mean(&self) -> f64 {
        let counts = self.by_turns.iter();
        let turns = counts.map(|(turns, fights)| u64::from(*turns) * fights);
        turns.sum::<u64>() as f64 / self.fights() as f64
    }

    /// The least length that this share of the fights do not exceed.
    pub fn quantile(&self, share: f64) -> Option<u32> {
        let (wanted, mut so_far) = (share * self.fights() as f64, 0);
        let reaches = |(_, fights): &(&u32, &u64)| {
            so_far += **fights;
            so_far as f64 >= wanted
        };
        self.by_turns.iter().find(reaches).map(|(turns, _)| *turns)
    }

    pub fn share_out_of_turns(&self) -> f64 {
        self.out_of_turns as f64 / self.fights() as f64
    }

    /// `None` if there was no fight.
    pub fn sentence(&self) -> Option<String> {
        let length = match (self.quantile(0.0)?, self.quantile(1.0)?) {
            (least, most) if least == most => count(most, "turn"),
            (least, most) => format!(
                "{:.1} turns on average, from {least} to {most}",
                self.mean()
            ),
        };
        let unfinished = match self.out_of_turns {
            0 => "none".to_owned(),
            _ => percent(self.share_out_of_turns()),
        };
        Some(format!(
            "Fights lasted {length}, and {unfinished} ran out of turns."
        ))
    }
}
