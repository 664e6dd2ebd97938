//! Elo's running ratings: after each duel, points pass to whoever did better than expected.

use super::history::RatedDuel;
use super::{AVERAGE, POINTS_A_LOGIT, chance};

/// The most points that one duel can move.
pub const USUAL_K: f64 = 32.0;

/// The final ratings of `size` fighters. `each` is called with a duel, side a's gain, and the ratings after it.
pub fn run(
    mut contests: Vec<RatedDuel>,
    size: usize,
    k: f64,
    mut each: impl FnMut(&RatedDuel, f64, &[f64]),
) -> Vec<f64> {
    contests.sort_unstable_by_key(|contest| (contest.day, contest.battle, contest.number));
    let mut ratings = vec![AVERAGE; size];
    for contest in &contests {
        let [a, b] = contest.sides.map(|side| side as usize);
        let gain = gain([ratings[a], ratings[b]], contest.score(), k);
        ratings[a] += gain;
        ratings[b] -= gain;
        each(contest, gain, &ratings);
    }
    ratings
}

pub(super) fn gain([own, foes]: [f64; 2], score: f64, k: f64) -> f64 {
    k * (score - chance((own - foes) / POINTS_A_LOGIT))
}
