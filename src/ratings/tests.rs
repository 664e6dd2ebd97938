//! Ratings checked against figures worked out elsewhere, and against players whose strengths are known.

use itertools::Itertools;

use super::bradley_terry::{Evidence, Meetings, Prior};
use super::pools::Pools;
use super::posterior::normal;
use super::scale::{MOST_FOR_ALL_ERRORS, Ratings, interval};
use super::*;
use crate::model::statistics::mean;
use crate::model::{Seed, Tally};
use crate::rng::{Dice, Key, Purpose};

/// Each duel is its winner and its loser.
fn evidence(size: usize, duels: impl IntoIterator<Item = [usize; 2]>) -> (Evidence, Vec<Tally>) {
    let (mut meetings, mut records) = (Meetings::default(), vec![Tally::default(); size]);
    for [winner, loser] in duels {
        meetings.add([winner as u32, loser as u32]);
        records[winner].wins += 1;
        records[loser].losses += 1;
    }
    let mut groups = meetings.split(records.iter().map(|record| (record, 0)));
    (groups.remove(0), records)
}

/// Made-up players, whose strengths are known.
pub struct Players {
    pub strengths: Vec<f64>,
    dice: Dice,
    duels: Vec<[usize; 2]>,
}

impl Players {
    /// Their strengths are normal, and another `number` gives others.
    pub fn new(size: usize, spread: f64, number: u64) -> Self {
        let strength = |player| spread * normal(Key::of_duel(Seed(7), number, player));
        Self {
            strengths: (0..size as u64).map(strength).collect(),
            dice: Dice::new(Seed(7), Purpose::Trial, number),
            duels: Vec::new(),
        }
    }

    /// Clubs of 20 whose levels differ, with 20 games each at home, and one in ten players a game abroad.
    fn in_clubs(size: usize, number: u64) -> Self {
        const CLUB: usize = 20;
        let mut players = Self::new(size, 0.8, number);
        let levels = Self::new(size / CLUB, 0.5, !number);
        for (club, level) in levels.strengths.iter().enumerate() {
            let members = club * CLUB..(club + 1) * CLUB;
            players.strengths[members.clone()]
                .iter_mut()
                .for_each(|own| *own += level);
            players.play_rounds(members, 20);
        }
        for visitor in (0..size).step_by(10) {
            let host = (visitor + CLUB + players.dice.index(size - 2 * CLUB)) % size;
            players.play(visitor, host);
        }
        players
    }

    fn play(&mut self, a: usize, b: usize) {
        let lead = self.strengths[a] - self.strengths[b];
        let has_won = self.dice.chance(chance(lead));
        self.duels.push(if has_won { [a, b] } else { [b, a] });
    }

    /// In each round, the players are paired at random.
    pub fn play_rounds(&mut self, players: std::ops::Range<usize>, rounds: usize) {
        for _ in 0..rounds {
            let order = self.dice.sample(players.len(), players.len());
            for (a, b) in order.into_iter().tuples() {
                self.play(players.start + a, players.start + b);
            }
        }
    }

    fn evidence(&self) -> Evidence {
        evidence(self.strengths.len(), self.duels.iter().copied()).0
    }

    pub fn form(&self) -> Form {
        Form::of_evidence(self.evidence())
    }

    /// For each of the first players that has an interval, whether it holds the true rating.
    fn are_covered(&self, most_solved: usize) -> Vec<bool> {
        let ratings = Ratings::of_pools(vec![self.evidence()]).unwrap();
        let errors = ratings.errors(&(0..self.strengths.len()).collect_vec(), most_solved);
        let centre = mean(&self.strengths);
        let is_covered = |(player, error): (usize, Option<f64>)| {
            let ends = interval(ratings.values[player], error?);
            let truth = AVERAGE + POINTS_A_LOGIT * (self.strengths[player] - centre);
            Some((ends.low..ends.high).contains(&truth))
        };
        let errors = errors.into_iter().enumerate();
        errors.filter_map(is_covered).collect()
    }
}

#[track_caller]
fn assert_covers(what: &str, fields: impl Iterator<Item = Players>) {
    let covered = fields.flat_map(|players| players.are_covered(0));
    let share = mean(&covered.map(f64::from).collect_vec());
    println!("{what}: {share:.3}");
    assert!((0.92..0.995).contains(&share), "{what}: {share}");
}

#[test]
fn one_win_gives_the_figures_of_a_general_solver() {
    let ratings = Ratings::of_pools(vec![evidence(2, [[0, 1]]).0]).unwrap();
    let figures = ratings.values.iter().zip(ratings.errors(&[0, 1], 0));
    let figures = figures.map(|(rating, error)| format!("{rating:.2} {:.2}", error.unwrap()));
    assert_eq!(figures.collect_vec(), ["1631.38 171.45", "1368.62 171.45"]);
}

#[test]
fn elo_moves_by_how_unexpected_a_result_is() {
    let gain = elo::gain([1500.0, 1700.0], 1.0, elo::USUAL_K);
    let after = format!("{:.3} {:.3}", 1500.0 + gain, 1700.0 - gain);
    assert_eq!(after, "1524.312 1675.688");
}

#[test]
fn intervals_hold_the_true_rating_about_as_often_as_they_claim() {
    for (size, duels_each, fields) in [(8, 4, 250), (8, 14, 250), (40, 20, 50), (100, 200, 20)] {
        let field = |number| {
            let mut players = Players::new(size, 1.0, number);
            players.play_rounds(0..size, duels_each);
            players
        };
        let what = format!("{size} with {duels_each} duels each");
        assert_covers(&what, (0..fields).map(field));
    }
    let clubs = (0..3).map(|number| Players::in_clubs(1200, number));
    assert_covers("1,200 in clubs", clubs);
}

#[test]
#[ignore = "takes a minute"]
fn intervals_hold_for_thousands_in_loosely_joined_clubs() {
    let clubs = (0..2).map(|number| Players::in_clubs(3000, number));
    assert_covers("3,000 in clubs", clubs);
}

#[test]
fn the_inverse_and_a_solving_give_the_same_errors() {
    let evidence = Players::in_clubs(620, 0).evidence();
    let hessian = evidence.fit(Prior::OneTie, vec![0.0; 620]).unwrap().hessian;
    let variances = hessian.variances().unwrap();
    for (player, variance) in variances.into_iter().enumerate().step_by(7) {
        assert!((hessian.variance(player).unwrap() / variance - 1.0).abs() < 1e-7);
    }
}

#[test]
fn a_pool_too_large_for_all_intervals_has_those_that_are_asked_for() {
    let covered = Players::in_clubs(MOST_FOR_ALL_ERRORS + 20, 0).are_covered(100);
    assert_eq!(covered.len(), 100);
    assert!(covered.iter().filter(|is_covered| **is_covered).count() >= 88);
}

#[test]
fn drawn_strengths_are_as_spread_as_a_sum_over_all_that_could_be() {
    // Two players, of whom the first has won 7 of 10. Their gap is normal, with twice the variance of a strength.
    let duels = [[0, 1]; 7].into_iter().chain([[1, 0]; 3]);
    let form = Form::of_evidence(evidence(2, duels).0);
    let sets = form.draw(20_000, Seed(1)).unwrap();
    let gaps = Vec::from_iter(sets.iter().map(|set| set.by_seat[0] - set.by_seat[1]));
    let (mut total, mut moments) = (0.0, [0.0; 2]);
    for (step, gap) in (0..12).cartesian_product((-800..=800).map(|at| f64::from(at) / 100.0)) {
        let spread = 0.1 * 40f64.powf(f64::from(step) / 11.0);
        let prior =
            (-(spread.ln() / 0.7).powi(2) / 2.0 - (gap / spread).powi(2) / 4.0).exp() / spread;
        let weight = prior * chance(gap).powi(7) * chance(-gap).powi(3);
        total += weight;
        moments = [moments[0] + weight * gap, moments[1] + weight * gap * gap];
    }
    // The mean gap and its root mean square. Laplace's approximation makes both a little too small.
    let squares = gaps.iter().map(|gap| gap * gap).collect_vec();
    for (drawn, exact) in [
        (mean(&gaps), moments[0] / total),
        (mean(&squares).sqrt(), (moments[1] / total).sqrt()),
    ] {
        assert!((drawn / exact - 1.0).abs() < 0.1, "{drawn} {exact}");
    }
}

#[test]
fn records_without_an_upset_settle_in_their_order() {
    let ordered = (0..300).array_combinations().collect_vec();
    let chain = (1..500).flat_map(|b| [[b - 1, b]; 20]).collect_vec();
    for (size, duels) in [(300, ordered), (500, chain), (2, vec![[0, 1]; 300_000])] {
        let (evidence, records) = evidence(size, duels.iter().copied());
        let fit = evidence.fit(Prior::OneTie, vec![0.0; size]).unwrap();
        // At the top of the likelihood, everyone is expected to have the points that it has.
        let mut expected = Vec::from_iter(fit.strengths.iter().map(|own| chance(*own) - 0.5));
        for [a, b] in duels {
            expected[a] += chance(fit.strengths[a] - fit.strengths[b]);
            expected[b] += chance(fit.strengths[b] - fit.strengths[a]);
        }
        for (expected, record) in expected.iter().zip(records) {
            let error = expected - record.wins as f64;
            assert!(error.abs() < 1e-4, "{size}: {expected}");
        }
        assert!(fit.strengths[0] > fit.strengths[size - 1]);
        assert!(size == 500 || fit.strengths.is_sorted_by(|a, b| a > b));
        let variances = fit.hessian.variances().unwrap();
        assert!(variances.iter().all(|own| own.is_finite() && *own > 0.0));
    }
}

#[test]
fn pools_are_numbered_from_the_largest() {
    let mut pools = Pools::default();
    [[0, 1], [2, 3], [4, 5], [6, 7], [5, 2]]
        .into_iter()
        .for_each(|sides| pools.join(sides));
    assert_eq!(pools.numbers(), [2, 2, 1, 1, 1, 1, 3, 3]);
}
