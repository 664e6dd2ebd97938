//! Dominated fighters, counters, and cycles such as rock-paper-scissors.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rayon::prelude::*;

use super::scores::Scores;

/// For each fighter, the strongest that Pareto-dominates it: no worse against any foe, the two themselves included,
/// no more costly, and better in one of these. `ranked` has the strongest first.
pub fn dominators(
    scores: &Scores,
    ranked: &[usize],
    costs: Option<&[Option<f64>]>,
    is_ahead: impl Fn(usize, usize) -> bool + Sync,
) -> Vec<Option<usize>> {
    let totals = (0..scores.size)
        .map(|own| scores.total_lead(own))
        .collect_vec();
    let dominates = |better: usize, worse: usize| {
        let is_cheaper = match costs.map(|costs| (costs[better], costs[worse])) {
            None => false,
            Some((Some(own), Some(other))) if own <= other => own < other,
            Some(_) => return false,
        };
        // For a fighter that is no worse anywhere, being ahead overall means being better somewhere.
        (is_cheaper || is_ahead(better, worse))
            && (0..scores.size).all(|foe| scores.lead(better, foe) >= scores.lead(worse, foe))
    };
    let dominator = |worse: usize| {
        let mut no_weaker = ranked
            .iter()
            .copied()
            .take_while(|&other| totals[other] >= totals[worse]);
        no_weaker.find(|&better| dominates(better, worse))
    };
    (0..scores.size).into_par_iter().map(dominator).collect()
}

/// The foe that `own` does worst against, if any beats it. Of several, the strongest.
pub fn best_counter(scores: &Scores, ranked: &[usize], own: usize) -> Option<usize> {
    let worst = ranked
        .iter()
        .copied()
        .min_by_key(|&foe| scores.lead(own, foe));
    worst.filter(|&foe| scores.lead(own, foe) < 0)
}

/// Up to `most` triples in which each beats the next, and the last the first. Those whose narrowest win is
/// widest come first, and then those of the strongest. `beats` gives a win rate, if it is a clear win.
pub fn cycles(
    ranked: &[usize],
    most: usize,
    beats: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<[usize; 3]> {
    let size = ranked.len();
    let ranks = (0..size as u16)
        .cartesian_product(0..size as u16)
        .filter(|(a, b)| a != b);
    let wins = ranks
        .filter_map(|(a, b)| Some((beats(ranked[a as usize], ranked[b as usize])? as f32, a, b)));
    let mut wins = wins.collect_vec();
    wins.par_sort_unstable_by_key(|&(rate, a, b)| (Reverse(rate.to_bits()), a.max(b), a, b));
    // Wins are added from the widest down, so a cycle is closed by its narrowest win.
    let (mut beaten, mut beaters) = (
        vec![FixedBitSet::with_capacity(size); size],
        vec![FixedBitSet::with_capacity(size); size],
    );
    let closing = wins.into_iter().filter_map(|(_, a, b)| {
        let (a, b) = (a as usize, b as usize);
        beaten[a].insert(b);
        beaters[b].insert(a);
        if beaten[b].is_disjoint(&beaters[a]) {
            return None;
        }
        let mut cycle = [a, b, beaten[b].intersection(&beaters[a]).next()?];
        let strongest = cycle.iter().position_min()?;
        cycle.rotate_left(strongest);
        Some(cycle.map(|rank| ranked[rank]))
    });
    closing.take(most).collect()
}
