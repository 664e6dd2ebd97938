//! All that playing every pair shows.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, Normal};

use super::equilibrium::{self, Equilibrium};
use super::labels;
use super::scores::{PlaySettings, Scores};
use super::stats::StatWorth;
use super::{BalanceSubject, rivals};
use crate::error::Result;
use crate::kinds::duels::groups::{WinRecord, strongest_first};
use crate::sorting::OrderInPlace;

const MOST_CYCLES: usize = 10;

/// How a set of picks, which are fighters or groups, do against each other.
pub struct PickResults {
    pub names: Vec<String>,
    pub records: Vec<WinRecord>,
    /// The strongest first.
    pub ranked: Vec<usize>,
    pub equilibrium: Option<Equilibrium>,
    pub cycles: Vec<[usize; 3]>,
}

/// Everything that playing every pair of a cast shows about its balance.
pub struct Findings<'a> {
    pub subject: &'a BalanceSubject,
    pub scores: Scores,
    pub fighters: PickResults,
    pub groups: PickResults,
    /// By group, then by the foes' group. Empty if every fighter is a group.
    pub matchups: Vec<Vec<WinRecord>>,
    /// The name of the attribute, and each fighter's value.
    pub costs: Option<(&'a str, Vec<Option<f64>>)>,
    /// By fighter, the win rate that its cost calls for, if all have a cost above 0.
    pub fair_rates: Option<Vec<f64>>,
    pub dominators: Vec<Option<usize>>,
    /// The largest effect first.
    pub stats: Vec<StatWorth<'a>>,
}

/// The stats are averages over everyone, and need far fewer trials than a pair does.
fn trials_of_stats(subject: &BalanceSubject, trials: u32) -> u32 {
    trials.div_ceil(2 * subject.stats().len().max(1) as u32)
}

/// How many duels [`Findings::of`] plays.
pub fn duels(subject: &BalanceSubject, trials: u32) -> u64 {
    let for_stats = 2 * subject.stats().len() as u64 * u64::from(trials_of_stats(subject, trials));
    subject.cast.pairs() * (u64::from(trials) + for_stats)
}

impl<'a> Findings<'a> {
    /// `cost` is the position of an attribute.
    pub fn of(
        subject: &'a BalanceSubject,
        cost: Option<usize>,
        play: PlaySettings,
    ) -> Result<Self> {
        let name_of = |attribute: usize| &*subject.roster.attributes[attribute].name;
        let scores = Scores::of(&subject.cast, play)?;
        let has_chance = subject.cast.rules.has_chance();
        let fighters = PickResults::of_fighters(subject, &scores);
        let matchups = scores.matchups(&subject.groups);
        let groups = PickResults::of_groups(subject, &scores, &matchups);

        let trials = trials_of_stats(subject, play.trials);
        let worth = |attribute| StatWorth::of(subject, attribute, PlaySettings { trials, ..play });
        let mut stats: Vec<_> = subject.stats().into_iter().map(worth).try_collect()?;
        let size_of = |stat: &StatWorth| stat.known_gain().map_or(-1.0, f64::abs);
        stats.order_by(|a, b| size_of(b).total_cmp(&size_of(a)));

        let is_ahead = |own: usize, other: usize| {
            let [own, other] = [own, other].map(|fighter| fighters.records[fighter]);
            let by_chance = if has_chance {
                3.0 * (own.error() + other.error())
            } else {
                0.0
            };
            own.rate() - other.rate() > by_chance
        };
        let costs = cost
            .map(|cost| subject.numbers(cost).map(|values| (name_of(cost), values)))
            .transpose()?;
        let alone = (0..subject.cast.size()).map(|own| vec![own]).collect_vec();
        Ok(Self {
            fair_rates: cost.and_then(|cost| subject.fair_rates(cost, &alone).ok()),
            dominators: rivals::dominators(
                &scores,
                &fighters.ranked,
                costs.as_ref().map(|(_, values)| &values[..]),
                is_ahead,
            ),
            groups,
            subject,
            scores,
            fighters,
            matchups,
            costs,
            stats,
        })
    }
}

/// Returns a function that gives a record's win rate, if the win is statistically significant.
///
/// Among thousands of pairs, chance alone would make cycles, so this is a sign test with Bonferroni's correction.
fn clear_win(picks: usize, has_chance: bool) -> impl Fn(WinRecord) -> Option<f64> {
    let pairs = (picks * picks.saturating_sub(1) / 2).max(1) as f64;
    let errors = if has_chance {
        -Normal::standard().inverse_cdf(0.025 / pairs)
    } else {
        0.0
    };
    move |record: WinRecord| {
        let (wins, losses) = (record.tally.wins as f64, record.tally.losses as f64);
        (wins - losses > errors * (wins + losses).sqrt()).then(|| record.rate())
    }
}

impl PickResults {
    fn of_fighters(BalanceSubject { cast, .. }: &BalanceSubject, scores: &Scores) -> Self {
        let records = (0..cast.size())
            .map(|own| scores.overall(own))
            .collect_vec();
        let ranked = strongest_first(&records);
        let gain = |own: usize, foe: usize| 2.0 * scores.rate(own, foe) - 1.0;
        let clear_win = clear_win(cast.size(), cast.rules.has_chance());
        let beats = |own: usize, foe: usize| clear_win(scores.record(own, foe));
        Self {
            names: labels(&cast.fighters),
            equilibrium: equilibrium::solve(cast.size(), ranked[0], gain),
            cycles: rivals::cycles(&ranked, MOST_CYCLES, beats),
            records,
            ranked,
        }
    }

    fn of_groups(subject: &BalanceSubject, scores: &Scores, matchups: &[Vec<WinRecord>]) -> Self {
        let BalanceSubject { cast, groups, .. } = subject;
        let records = scores.of_groups(groups);
        let ranked = strongest_first(&records);
        let compared = matchups.len();
        let has_a_game = compared > 1 && groups.overlap().is_none();
        let gain = |own: usize, foes: usize| 2.0 * matchups[own][foes].rate() - 1.0;
        let clear_win = clear_win(groups.count(), cast.rules.has_chance());
        let beats = |own: usize, foes: usize| clear_win(matchups[own][foes]);
        Self {
            names: groups.names.clone(),
            equilibrium: has_a_game
                .then(|| equilibrium::solve(compared, ranked[0], gain))
                .flatten(),
            cycles: rivals::cycles(&ranked[..compared], MOST_CYCLES, beats),
            records,
            ranked,
        }
    }

    pub fn share(&self, pick: usize) -> Option<f64> {
        self.equilibrium.as_ref().map(|mix| mix.shares[pick])
    }
}
