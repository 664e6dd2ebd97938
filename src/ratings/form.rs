//! What a roster's past says of the fighters of a tournament.

use itertools::Itertools;

use super::bradley_terry::{Evidence, Meetings};
use super::history::DuelHistory;
use super::posterior::{self, Strengths};
use super::scale::Ratings;
use super::scope::{Origins, RatingScope};
use crate::error::{Error, Result};
use crate::message::{Action, Message, Setting};
use crate::model::words::{count, first_few};
use crate::model::{Fighter, Seed};
use crate::store::Store;

pub struct Form {
    /// Of the pools that the fighters are in, together.
    evidence: Evidence,
    /// By seat, its number in that. `None` for one who has no duel that counts.
    seats: Vec<Option<usize>>,
    /// What the ratings rest on, unless none of the fighters has one.
    pub basis: Option<Message>,
    pub warnings: Vec<Error>,
}

/// The duels of a roster, and where some of its fighters are among them.
struct Past {
    field: DuelHistory,
    meetings: Meetings,
    positions: Vec<Option<usize>>,
}

/// Ratings to seed by.
#[derive(Default)]
pub struct Seeding {
    /// By seat. `None` for one who has no duel that counts.
    pub ratings: Vec<Option<f64>>,
    pub basis: Message,
    pub warnings: Vec<Error>,
}

impl Past {
    fn read(store: &Store, roster: &str, fighters: &[Fighter], origins: Origins) -> Result<Self> {
        let mut meetings = Meetings::default();
        let field =
            DuelHistory::read(store, &RatingScope::of_roster(roster, origins), |contest| {
                meetings.add(contest.sides)
            })?;
        let position = |fighter: &Fighter| field.records.get_index_of(&fighter.career);
        Ok(Self {
            positions: fighters.iter().map(position).collect(),
            field,
            meetings,
        })
    }

    /// Those of the fighters.
    fn pools(&self) -> Vec<usize> {
        let pools = self
            .positions
            .iter()
            .flatten()
            .map(|&position| self.field.pools[position]);
        pools.sorted_unstable().dedup().collect()
    }

    /// `unrated` says what becomes of those who have no rating.
    fn warnings(&self, fighters: &[Fighter], unrated: &str) -> Vec<Error> {
        let (newcomers, pools) = (
            self.positions
                .iter()
                .positions(Option::is_none)
                .collect_vec(),
            self.pools().len(),
        );
        let warnings = [
            (!newcomers.is_empty() && pools > 0).then(|| {
                let names = first_few(newcomers.iter().map(|&at| &fighters[at].name), 5);
                format!(
                    "there is no rating for {} ({names}), {unrated}",
                    count(newcomers.len(), "fighter")
                )
            }),
            (pools > 1).then(|| {
                let apart =
                    format!("the fighters are of {pools} pools that no chain of duels links");
                format!("{apart}, and no pool is taken to be stronger than the next")
            }),
        ];
        warnings.into_iter().flatten().map(Error::failed).collect()
    }
}

impl Seeding {
    pub fn of(store: &Store, roster: &str, fighters: &[Fighter], origins: Origins) -> Result<Self> {
        let past = Past::read(store, roster, fighters, origins)?;
        if past.pools().is_empty() {
            let import = Action::ImportResults(Some(roster.to_owned()));
            let error = Error::failed(
                "none of these fighters has a duel that counts, so none has a rating",
            )
            .hint(message!(
                "play some first, or bring past results with `{}`",
                import
            ));
            return Err(match past.field.has_left_out {
                true => error.hint(message!(
                    "{} takes the roster's simulated duels",
                    Setting::Simulated
                )),
                false => error,
            });
        }
        let warnings = past.warnings(fighters, "seeded last");
        let ratings = Ratings::of_field(past.meetings, &past.field)?;
        // Rounded, so that the last digits of the fit do not put equals in an order.
        let rating = |position: usize| (ratings.values[position] * 1e4).round() / 1e4;
        Ok(Self {
            ratings: past
                .positions
                .iter()
                .map(|position| position.map(rating))
                .collect(),
            basis: past.field.basis(),
            warnings,
        })
    }
}

impl Form {
    pub fn of(store: &Store, roster: &str, fighters: &[Fighter], origins: Origins) -> Result<Self> {
        let past = Past::read(store, roster, fighters, origins)?;
        let (pools, warnings) = (
            past.pools(),
            past.warnings(fighters, "who could be as strong as anyone"),
        );
        let Past {
            field,
            meetings,
            positions,
        } = past;
        let are_strangers = field
            .pools
            .iter()
            .map(|pool| usize::from(pools.binary_search(pool).is_err()));
        let groups = meetings.split(field.records.values().zip(are_strangers));
        let evidence = groups.into_iter().next().unwrap_or_default();
        let member =
            |position: &Option<usize>| evidence.members.binary_search(position.as_ref()?).ok();
        Ok(Self {
            seats: positions.iter().map(member).collect(),
            basis: (!pools.is_empty()).then(|| field.basis()),
            evidence,
            warnings,
        })
    }

    /// For made-up players, who are seated as they are numbered.
    #[cfg(test)]
    pub fn of_evidence(evidence: Evidence) -> Self {
        Self {
            seats: (0..evidence.size()).map(Some).collect(),
            basis: Some(Message::default()),
            evidence,
            warnings: Vec::new(),
        }
    }

    /// Sets of strengths that could well be the true ones: about `count`, or fewer for a history of very many pairs.
    pub fn draw(&self, count: usize, seed: Seed) -> Result<Vec<Strengths>> {
        const MOST_PAIRS_IN_ALL: usize = 40_000_000;
        const FEWEST: usize = 40;
        let affordable = MOST_PAIRS_IN_ALL / self.evidence.pairs().max(1);
        posterior::draw(
            &self.evidence,
            &self.seats,
            count.min(affordable.max(FEWEST)),
            seed,
        )
    }

    /// Under which every match is a toss of a coin.
    pub fn even(&self) -> Strengths {
        Strengths {
            by_seat: vec![0.0; self.seats.len()],
            tie_share: 0.0,
        }
    }
}
