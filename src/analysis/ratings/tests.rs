//! Ratings held against figures worked out elsewhere, and against players whose strengths are known.

use itertools::Itertools;

use super::bradley_terry::{Fit, MOST_FOR_EXACT_ERRORS, Meetings};
use super::pools::Pools;
use super::*;
use crate::model::statistics::mean;
use crate::model::{Seed, Tally};
use crate::rng::{Dice, Purpose};

/// Each duel is its winner and its loser.
fn fit(size: usize, duels: impl IntoIterator<Item = [usize; 2]>) -> (Fit, Vec<Tally>) {
    let (mut meetings, mut records) = (Meetings::default(), vec![Tally::default(); size]);
    for [winner, loser] in duels {
        meetings.add([winner as u32, loser as u32]);
        records[winner].wins += 1;
        records[loser].losses += 1;
    }
    (meetings.fit(records.iter()).unwrap(), records)
}

#[test]
fn one_win_gives_the_figures_of_a_general_solver() {
    let (fit, _) = fit(2, [[0, 1]]);
    let figures = (0..2)
        .map(fit.estimator())
        .map(|(rating, error)| format!("{:.2} {error:.2}", rating.value));
    assert_eq!(figures.collect_vec(), ["1631.38 171.45", "1368.62 171.45"]);
}

#[test]
fn elo_moves_by_how_unexpected_a_result_is() {
    let gain = elo::gain([1500.0, 1700.0], 1.0, elo::USUAL_K);
    assert_eq!(
        format!("{:.3} {:.3}", 1500.0 + gain, 1700.0 - gain),
        "1524.312 1675.688"
    );
}

/// The share of made-up players whose interval holds their true rating.
fn coverage(size: usize, duels_each: usize, fields: u64) -> f64 {
    let mut covered = 0;
    for field in 0..fields {
        let mut dice = Dice::new(Seed(7), Purpose::Trial, field);
        let strengths = (0..size)
            .map(|_| dice.between(-1500, 1500) as f64 / 1000.0)
            .collect_vec();
        let duel = |_| {
            let [a, b] = dice.sample(size, 2)[..].try_into().unwrap();
            if dice.chance(chance(strengths[a] - strengths[b])) {
                [a, b]
            } else {
                [b, a]
            }
        };
        let (fit, _) = fit(size, (0..size * duels_each / 2).map(duel));
        let (estimate, centre) = (fit.estimator(), mean(&strengths));
        let is_covered = |player: &usize| {
            let (rating, _) = estimate(*player);
            (rating.low..rating.high)
                .contains(&(AVERAGE + POINTS_A_LOGIT * (strengths[*player] - centre)))
        };
        covered += (0..size).filter(is_covered).count();
    }
    covered as f64 / (size as u64 * fields) as f64
}

#[test]
fn intervals_hold_the_true_rating_about_as_often_as_they_claim() {
    for (size, duels_each, fields) in [
        (8, 14, 250),
        (40, 20, 50),
        (100, 200, 20),
        (MOST_FOR_EXACT_ERRORS + 500, 60, 2),
    ] {
        let share = coverage(size, duels_each, fields);
        println!("{size} players with {duels_each} duels each: {share}");
        assert!((0.92..0.995).contains(&share), "{size}: {share}");
    }
}

#[test]
fn records_without_an_upset_settle_in_their_order() {
    let ordered = (0..300).array_combinations().collect_vec();
    let chain = (0..500)
        .tuple_windows()
        .flat_map(|(a, b)| [[a, b]; 20])
        .collect_vec();
    for (size, duels) in [(300, ordered), (500, chain), (2, vec![[0, 1]; 300_000])] {
        let (fit, records) = fit(size, duels.iter().copied());
        // At the top of the likelihood, everyone is expected to have the points that it has.
        let mut expected = fit
            .strengths
            .iter()
            .map(|strength| chance(*strength) - 0.5)
            .collect_vec();
        for [a, b] in duels {
            expected[a] += chance(fit.strengths[a] - fit.strengths[b]);
            expected[b] += chance(fit.strengths[b] - fit.strengths[a]);
        }
        for (expected, record) in expected.iter().zip(records) {
            assert!(
                (expected - record.wins as f64).abs() < 1e-4,
                "{size}: {expected}"
            );
        }
        assert!(fit.strengths[0] > fit.strengths[size - 1]);
        assert!(size == 500 || fit.strengths.is_sorted_by(|a, b| a > b));
        assert!(
            (0..size)
                .map(fit.estimator())
                .all(|(_, error)| error.is_finite() && error > 0.0)
        );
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
