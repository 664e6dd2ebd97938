//! Pairs a round of a Swiss as a minimum-weight perfect matching. It stands in where the Dutch system allows no pairing,
//! pairs the Swiss of release 2, and is quick enough for the trials of odds.

use std::cmp::Reverse;

use integer_blossom::min_weight_perfect_matching;
use itertools::Itertools;

use super::scoreboard::Status;
use super::state::Tournament;
use super::swiss_pairing::Pair;
use crate::model::Seat;

/// Compared lexicographically: earlier meetings, the bye, the squared difference in points, and the squared
/// distance from the ideal gap in rank.
type Cost = [i64; 4];

/// A meeting of two who are to be kept apart weighs as much as this many rematches.
const AVOIDED: u8 = 100;

/// Pairs one round of a Swiss, from the fighters' points and earlier meetings.
pub struct LeastCostPairer {
    /// Sorted by points, the most first, then by seed.
    ranked: Vec<RankedPlayer>,
    /// Each seat's index in `ranked`, or `None` if it is not in this round.
    ranks: Vec<Option<usize>>,
    /// How often two have met, by the upper rank and then the lower.
    meetings: Vec<Vec<u8>>,
}

struct RankedPlayer {
    seat: Seat,
    /// Divided by the greatest common divisor of everyone's points, which keeps the costs small.
    points: i64,
    /// How many fighters have these points.
    group: usize,
    byes: usize,
    times_as_a: usize,
}

/// For each rank, that of its foe. The rank after the last stands for the bye.
struct Matching(Vec<usize>);

impl LeastCostPairer {
    pub fn new(tournament: &Tournament, mut seats: Vec<Seat>) -> Self {
        let scoreboard = &tournament.scoreboard;
        let points = |seat: &Seat| tournament.points(*seat);
        seats.sort_by_key(|seat| (Reverse(points(seat)), tournament.entrant(*seat).seed));
        let unit = seats.iter().map(points).fold(0, gcd).abs().max(1);

        let mut pairer = Self {
            ranked: Vec::new(),
            ranks: vec![None; scoreboard.size()],
            meetings: vec![vec![0; seats.len()]; seats.len()],
        };
        for group in seats.chunk_by(|a, b| points(a) == points(b)) {
            for &seat in group {
                pairer.ranks[seat.index()] = Some(pairer.ranked.len());
                let (points, group) = (points(&seat) / unit, group.len());
                pairer.ranked.push(RankedPlayer {
                    seat,
                    points,
                    group,
                    byes: 0,
                    times_as_a: 0,
                });
            }
        }
        for earlier in scoreboard.matches() {
            let [a, b] = earlier.sides.map(|side| pairer.ranks[side?.index()]);
            let Some(a) = a else { continue };
            match earlier.pair() {
                Some(_) => pairer.ranked[a].times_as_a += 1,
                None => pairer.ranked[a].byes += usize::from(earlier.status == Status::Bye),
            }
            if let Some(b) = b {
                pairer.meetings[a.min(b)][a.max(b)] += 1;
            }
        }
        for pair in tournament.avoided() {
            if let [Some(a), Some(b)] = pair.map(|seat| pairer.ranks[seat.index()]) {
                pairer.meetings[a.min(b)][a.max(b)] += AVOIDED;
            }
        }
        pairer
    }

    pub fn size(&self) -> usize {
        self.ranked.len()
    }

    /// An optimal pairing of the round, from the top rank down, with the bye last.
    pub fn best_pairs(&self) -> Vec<Pair> {
        self.assign_sides(&self.solve())
    }

    /// These pairs, ordered as [`Self::best_pairs`] would order them, or `None` unless they hold everyone once.
    pub fn normalise(&self, pairs: &[Pair]) -> Option<Vec<Pair>> {
        Some(self.assign_sides(&self.matching_of(pairs)?))
    }

    /// Compares costs, since several pairings may be optimal and the solver returns any of them.
    pub fn is_best(&self, pairs: &[Pair]) -> bool {
        let cost = self.matching_of(pairs).map(|given| self.total(&given));
        cost == Some(self.total(&self.solve()))
    }

    fn slots(&self) -> usize {
        self.size().next_multiple_of(2)
    }

    fn cost(&self, upper: usize, lower: usize) -> Cost {
        let a = &self.ranked[upper];
        let Some(b) = self.ranked.get(lower) else {
            let from_the_bottom = lower - 1 - upper;
            return [0, (a.byes * self.size() + from_the_bottom) as i64, 0, 0];
        };
        let ideal_gap = if a.points == b.points { a.group / 2 } else { 0 };
        let error = (lower - upper) as i64 - ideal_gap as i64;
        let meetings = self.meetings[upper][lower].into();
        [meetings, 0, (a.points - b.points).pow(2), error.pow(2)]
    }

    fn total(&self, matching: &Matching) -> Cost {
        matching.pairs().fold([0; 4], |sum, (upper, lower)| {
            let cost = self.cost(upper, lower);
            std::array::from_fn(|at| sum[at] + cost[at])
        })
    }

    fn solve(&self) -> Matching {
        let slots = self.slots();
        let pairs =
            || (0..slots).flat_map(|upper| (upper + 1..slots).map(move |lower| (upper, lower)));
        let mut worst = [0; 4];
        for cost in pairs().map(|(upper, lower)| self.cost(upper, lower)) {
            worst = std::array::from_fn(|at| cost[at].max(worst[at]));
        }
        // Packs a cost into one mixed-radix number, with each base too large for a sum to carry.
        let most_terms = [slots / 2, 1, slots / 2, slots / 2];
        let weigh = |cost: Cost| {
            let base = |at: usize| i128::from(worst[at]) * most_terms[at] as i128 + 1;
            (0..4).fold(0, |weight, at| weight * base(at) + i128::from(cost[at]))
        };
        let mut weights = vec![0; slots * slots];
        for (upper, lower) in pairs() {
            weights[upper * slots + lower] = weigh(self.cost(upper, lower));
        }
        // `i64` is faster than `i128`, but the solver needs headroom for its sums.
        if weigh(worst) < i128::from(i64::MAX / 64) {
            let narrow = Vec::from_iter(weights.into_iter().map(|weight| weight as i64));
            return Matching(min_weight_perfect_matching(&narrow, slots));
        }
        Matching(min_weight_perfect_matching(&weights, slots))
    }

    fn matching_of(&self, pairs: &[Pair]) -> Option<Matching> {
        let rank = |seat: Seat| *self.ranks.get(seat.index())?;
        let mut foes = vec![None; self.slots()];
        for &(a, b) in pairs {
            let (a, b) = (rank(a)?, b.map_or(Some(self.size()), rank)?);
            for (own, foe) in [(a, b), (b, a)] {
                if foes.get_mut(own)?.replace(foe).is_some() {
                    return None;
                }
            }
        }
        foes.into_iter().collect::<Option<_>>().map(Matching)
    }

    fn assign_sides(&self, matching: &Matching) -> Vec<Pair> {
        let sides =
            |(upper, lower): (usize, usize)| match (&self.ranked[upper], self.ranked.get(lower)) {
                (upper, Some(lower)) if lower.times_as_a < upper.times_as_a => {
                    (lower.seat, Some(upper.seat))
                }
                (upper, lower) => (upper.seat, lower.map(|lower| lower.seat)),
            };
        let pairs = matching.pairs().map(sides);
        pairs.sorted_by_key(|(_, b)| b.is_none()).collect()
    }
}

impl Matching {
    /// The upper rank, then the lower.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let both_ways = self.0.iter().copied().enumerate();
        both_ways.filter(|(own, foe)| own < foe)
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
