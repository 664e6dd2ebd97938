//! What a roster's past says of its next matches.

use itertools::Itertools;

use super::bradley_terry::Meetings;
use super::chance;
use super::field::{Field, Scope};
use crate::command::command;
use crate::error::{Error, Result};
use crate::model::words::{count, first_few};
use crate::model::{Fighter, Seat};
use crate::store::Store;

pub struct Form {
    /// In logits, by seat. `None` for one who has no duel on record.
    pub strengths: Vec<Option<f64>>,
    /// How many duels they rest on.
    pub duels: u64,
    pub warnings: Vec<Error>,
    /// The share of a weaker side's points that has come from ties.
    tie_share: f64,
}

impl Form {
    /// `unrated` says what becomes of those who have no rating.
    pub fn of(store: &Store, roster: &str, fighters: &[Fighter], unrated: &str) -> Result<Self> {
        let mut meetings = Meetings::default();
        let field = Field::read(store, &Scope::of_roster(roster), |contest| {
            meetings.add(contest.sides)
        })?;
        let positions = fighters
            .iter()
            .map(|fighter| field.records.get_index_of(&fighter.career))
            .collect_vec();
        if positions.iter().all(Option::is_none) {
            let import = command("import FILE --as results").flag("--roster", roster);
            return Err(Error::failed(
                "none of these fighters has a duel on record, so none has a rating",
            )
            .hint(format!(
                "play some first, or bring past results with `{import}`"
            )));
        }
        let newcomers = positions.iter().positions(Option::is_none).collect_vec();
        let pools = positions
            .iter()
            .flatten()
            .map(|&position| field.pools[position])
            .unique()
            .count();
        let warnings = [
            (!newcomers.is_empty()).then(|| {
                let names = first_few(newcomers.iter().map(|&at| &fighters[at].name), 5);
                format!(
                    "there is no rating for {} ({names}), {unrated}",
                    count(newcomers.len(), "fighter")
                )
            }),
            (pools > 1).then(|| {
                let apart =
                    format!("the fighters are of {pools} pools that no chain of duels links");
                format!("{apart}, and each pool is taken to be as strong as the next")
            }),
        ];
        let fit = meetings.fit(field.records.values())?;
        // Rounded, so that the last digits of the fit do not put equals in an order.
        let strength = |position: usize| (fit.strengths[position] * 1e6).round() / 1e6;
        let ties = field.records.values().map(|tally| tally.ties).sum::<u64>() / 2;
        Ok(Self {
            strengths: positions
                .iter()
                .map(|position| position.map(strength))
                .collect(),
            duels: field.duels,
            warnings: warnings.into_iter().flatten().map(Error::failed).collect(),
            tie_share: (ties as f64 / fit.most_ties()).min(1.0),
        })
    }

    /// That `a` wins a match which must have a winner. One without a rating has the strength of the made-up foe.
    pub fn chance(&self, a: Seat, b: Seat) -> f64 {
        let [a, b] = [a, b].map(|seat| self.strengths[seat.index()].unwrap_or(0.0));
        chance(a - b)
    }

    /// That they tie, where they may. Each side's chance to win is then less by half of it.
    pub fn chance_of_a_tie(&self, a: Seat, b: Seat) -> f64 {
        self.tie_share * 2.0 * self.chance(a, b).min(self.chance(b, a))
    }
}
