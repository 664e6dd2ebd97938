//! Ratings and likely strengths for the fighters of a tournament, from their roster's history.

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
use crate::sorting::Ordered;
use crate::store::Store;

/// The evidence on how strong a tournament's fighters are, from which strengths are drawn for its odds.
pub struct Form {
    /// The evidence of all the pools that the fighters are in.
    evidence: Evidence,
    /// By seat, the fighter's number in `evidence`. `None` for one who has no duel that counts.
    seats: Vec<Option<usize>>,
    /// What the ratings rest on, unless none of the fighters has one.
    pub basis: Option<Message>,
    pub warnings: Vec<Error>,
}

/// The duels of a roster, and where some of its fighters are among them.
struct RosterPast {
    history: DuelHistory,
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

impl RosterPast {
    fn read(store: &Store, roster: &str, fighters: &[Fighter], origins: Origins) -> Result<Self> {
        let mut meetings = Meetings::default();
        let scope = RatingScope::of_roster(roster, origins);
        let history = DuelHistory::read(store, &scope, |contest| meetings.add(contest.sides))?;
        let position = |fighter: &Fighter| history.records.get_index_of(&fighter.career);
        Ok(Self {
            positions: fighters.iter().map(position).collect(),
            history,
            meetings,
        })
    }

    /// The pools that the fighters are in.
    fn pools(&self) -> Vec<usize> {
        let positions = self.positions.iter().flatten();
        let pools = positions.map(|&position| self.history.pools[position]);
        pools.ordered().dedup().collect()
    }

    /// `unrated` says what becomes of those who have no rating.
    fn warnings(&self, fighters: &[Fighter], unrated: &str) -> Vec<Error> {
        let newcomers = Vec::from_iter(self.positions.iter().positions(Option::is_none));
        let pools = self.pools().len();
        let mut warnings = Vec::new();
        if !newcomers.is_empty() && pools > 0 {
            let names = first_few(newcomers.iter().map(|&at| &fighters[at].name), 5);
            let who = count(newcomers.len(), "fighter");
            warnings.push(format!("there is no rating for {who} ({names}), {unrated}"));
        }
        if pools > 1 {
            let apart = format!("the fighters are of {pools} pools that no chain of duels links");
            warnings.push(apart + ", and no pool is taken to be stronger than the next");
        }
        warnings.into_iter().map(Error::failed).collect()
    }
}

impl Seeding {
    pub fn of(store: &Store, roster: &str, fighters: &[Fighter], origins: Origins) -> Result<Self> {
        let past = RosterPast::read(store, roster, fighters, origins)?;
        if past.pools().is_empty() {
            let import = Action::ImportResults(Some(roster.to_owned()));
            let cause = "none of these fighters has a duel that counts, so none has a rating";
            let to_import = message!("play some first, or bring past results with `{}`", import);
            let error = Error::failed(cause).hint(to_import);
            let to_simulate = message!("{} takes the roster's simulated duels", Setting::Simulated);
            return Err(match past.history.has_left_out {
                true => error.hint(to_simulate),
                false => error,
            });
        }
        let warnings = past.warnings(fighters, "seeded last");
        let ratings = Ratings::of_history(past.meetings, &past.history)?;
        // Rounded, so that the last digits of the fit do not put equals in an order.
        let rating = |position: usize| (ratings.values[position] * 1e4).round() / 1e4;
        Ok(Self {
            ratings: past.positions.iter().map(|at| at.map(rating)).collect(),
            basis: past.history.basis(),
            warnings,
        })
    }
}

impl Form {
    pub fn of(store: &Store, roster: &str, fighters: &[Fighter], origins: Origins) -> Result<Self> {
        let past = RosterPast::read(store, roster, fighters, origins)?;
        let warnings = past.warnings(fighters, "who could be as strong as anyone");
        let (pools, history) = (past.pools(), past.history);
        // Group 0 has the pools that the fighters are in, and group 1 all others.
        let group = |pool| usize::from(pools.binary_search(pool).is_err());
        let records = history
            .records
            .values()
            .zip(history.pools.iter().map(group));
        let groups = past.meetings.split(records);
        let evidence = groups.into_iter().next().unwrap_or_default();
        let member =
            |position: &Option<usize>| evidence.members.binary_search(position.as_ref()?).ok();
        Ok(Self {
            seats: past.positions.iter().map(member).collect(),
            basis: (!pools.is_empty()).then(|| history.basis()),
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

    /// Draws about `count` sets of strengths from the posterior, or fewer for a history of very many pairs.
    pub fn draw(&self, count: usize, seed: Seed) -> Result<Vec<Strengths>> {
        const MOST_PAIRS_IN_ALL: usize = 40_000_000;
        const FEWEST: usize = 40;
        let affordable = MOST_PAIRS_IN_ALL / self.evidence.pairs().max(1);
        let count = count.min(affordable.max(FEWEST));
        posterior::draw(&self.evidence, &self.seats, count, seed)
    }

    /// Equal strengths, under which every match is a coin toss.
    pub fn even(&self) -> Strengths {
        Strengths {
            by_seat: vec![0.0; self.seats.len()],
            tie_share: 0.0,
        }
    }
}
