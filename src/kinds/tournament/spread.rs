//! Orders the qualifiers of a bracket so that those of one group meet as late as they can.
//!
//! Only seeds of one tier change places. The best order has the fewest pairs of group-mates who could meet in round 1,
//! then in round 2, and so on. Swaps find a good order, and branch and bound then finds the best, if the field is small.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::engine::bracket::seed_order;
use super::qualifying::Qualifier;

/// Bounds the time. A field of 16 needs less than this, and so is searched to the end.
const MOST_TRIES: usize = 3_000_000;
const MOST_SEARCHED: usize = 32;

/// For each round, the pairs of group-mates who could meet in it or before. Compared lexicographically.
type MateMeetings = [i64; 16];

/// Fills a bracket, and counts the meetings of group-mates as it does.
struct Spreader<'a> {
    /// In the order of their tiers.
    qualifiers: &'a [Qualifier],
    /// By seed.
    slots: Vec<usize>,
    /// All but the final, in which anyone may meet anyone.
    rounds: usize,
    /// By round, part of the bracket and group: how many stand there.
    members: FxHashMap<(usize, usize, usize), i64>,
    meetings: MateMeetings,
    tries: usize,
}

/// By seed, the index of its qualifier. `qualifiers` are in the order of their tiers.
pub fn spread(qualifiers: &[Qualifier]) -> Vec<usize> {
    let bracket = seed_order(qualifiers.len());
    let mut slots = vec![0; qualifiers.len()];
    for (slot, seed) in bracket.iter().enumerate() {
        seed.iter().for_each(|seed| slots[*seed] = slot);
    }
    let mut spreader = Spreader {
        qualifiers,
        slots,
        rounds: bracket.len().ilog2().saturating_sub(1) as usize,
        members: FxHashMap::default(),
        meetings: MateMeetings::default(),
        tries: 0,
    };
    let mut best = spreader.improve_by_swaps();
    if qualifiers.len() <= MOST_SEARCHED {
        spreader.members.clear();
        (spreader.meetings, spreader.tries) = Default::default();
        spreader.search(&mut Vec::new(), &mut best, &spreader.twins());
    }
    best.1
}

impl Spreader<'_> {
    /// Puts a qualifier at a seed, or with a `sign` of -1 takes it away.
    fn place(&mut self, qualifier: usize, seed: usize, sign: i64) {
        let (group, slot) = (self.qualifiers[qualifier].group, self.slots[seed]);
        for round in 0..self.rounds {
            let members = self
                .members
                .entry((round, slot >> (round + 1), group))
                .or_default();
            self.meetings[round] += sign * (*members + sign.min(0));
            *members += sign;
        }
    }

    fn swap(&mut self, order: &mut [usize], [a, b]: [usize; 2]) {
        [a, b]
            .into_iter()
            .for_each(|seed| self.place(order[seed], seed, -1));
        order.swap(a, b);
        [a, b]
            .into_iter()
            .for_each(|seed| self.place(order[seed], seed, 1));
    }

    fn improve_by_swaps(&mut self) -> (MateMeetings, Vec<usize>) {
        let qualifiers = self.qualifiers;
        let mut order = (0..qualifiers.len()).collect_vec();
        order.iter().for_each(|&seed| self.place(seed, seed, 1));
        loop {
            let before = self.meetings;
            // The worst seeds first, and each with its nearest neighbours first, so that the top seeds stay.
            for seed in (0..order.len()).rev() {
                let of_tier = (0..seed)
                    .rev()
                    .take_while(|other| qualifiers[*other].tier == qualifiers[seed].tier);
                for other in of_tier.take(MOST_TRIES / 8 / order.len()) {
                    let so_far = self.meetings;
                    self.swap(&mut order, [seed, other]);
                    if self.meetings >= so_far {
                        self.swap(&mut order, [seed, other]);
                    }
                    self.tries += 4;
                }
            }
            if self.meetings == before || self.tries > MOST_TRIES {
                return (self.meetings, order);
            }
        }
    }

    /// For each qualifier, the qualifier that has to be placed before it, to spare the search a mirror image:
    /// of groups that have members in the same tiers, the earlier has the better first seed.
    fn twins(&self) -> Vec<Option<usize>> {
        let tiers = |group| {
            self.qualifiers
                .iter()
                .filter(move |one| one.group == group)
                .map(|one| one.tier)
        };
        let is_first = |at: usize| {
            !self.qualifiers[..at]
                .iter()
                .any(|one| one.group == self.qualifiers[at].group)
        };
        let twin = |at: usize| {
            let is_alike = |other: &usize| {
                tiers(self.qualifiers[*other].group).eq(tiers(self.qualifiers[at].group))
            };
            (0..at)
                .rev()
                .filter(|other| is_first(at) && is_first(*other))
                .find(is_alike)
        };
        (0..self.qualifiers.len()).map(twin).collect()
    }

    fn search(
        &mut self,
        order: &mut Vec<usize>,
        best: &mut (MateMeetings, Vec<usize>),
        twins: &[Option<usize>],
    ) {
        self.tries += 1;
        if self.meetings >= best.0 || self.tries > MOST_TRIES {
            return;
        }
        let seed = order.len();
        let Some(tier) = self.qualifiers.get(seed).map(|one| one.tier) else {
            *best = (self.meetings, order.clone());
            return;
        };
        for next in self.qualifiers.iter().positions(|one| one.tier == tier) {
            if !order.contains(&next) && twins[next].is_none_or(|twin| order.contains(&twin)) {
                self.place(next, seed, 1);
                order.push(next);
                self.search(order, best, twins);
                order.pop();
                self.place(next, seed, -1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::FighterId;

    /// `advance` of each group, or as many as it has, and then one more of each of the `best`.
    fn qualifiers(sizes: &[usize], advance: usize, best: &[usize]) -> Vec<Qualifier> {
        let all = (0..=advance).cartesian_product(0..sizes.len());
        let goes_on = |&(tier, group): &(usize, usize)| {
            tier < sizes[group] && (tier < advance || best.contains(&group))
        };
        let qualifier = |(tier, group)| Qualifier {
            fighter: FighterId(0),
            group,
            tier,
        };
        all.filter(goes_on).map(qualifier).collect()
    }

    /// For each round, the pairs of group-mates who would meet in it. `seeds` are by qualifier.
    fn meetings(mates: &[(usize, usize)], slots: &[usize], seeds: &[usize]) -> [u8; 4] {
        let mut counts = [0; 4];
        for &(a, b) in mates {
            counts[(slots[seeds[a]] ^ slots[seeds[b]]).ilog2() as usize] += 1;
        }
        counts
    }

    /// The least that any order within the tiers gives.
    fn brute_force(
        tiers: &[Vec<Vec<usize>>],
        seeds: &mut Vec<usize>,
        cost: &dyn Fn(&[usize]) -> [u8; 4],
    ) -> [u8; 4] {
        let Some((orders, later)) = tiers.split_first() else {
            return cost(seeds);
        };
        let placed = seeds.len();
        let with = |order: &Vec<usize>| {
            seeds.truncate(placed);
            seeds.extend(order);
            brute_force(later, seeds, cost)
        };
        orders.iter().map(with).min().unwrap()
    }

    /// Returns how many fields were compared, of those with at most so many orders.
    fn compare_with_brute_force(most_orders: usize) -> usize {
        let mut compared = 0;
        for (groups, advance, is_uneven) in itertools::iproduct!(2..=8, 1..=8, [false, true]) {
            // In an uneven event the later groups have too few for all their places.
            let size = |group| {
                if is_uneven && 2 * group >= groups {
                    (advance - 1).max(1)
                } else {
                    9
                }
            };
            let sizes = (0..groups).map(size).collect_vec();
            for best in (0..groups).map(|count| {
                (0..groups)
                    .rev()
                    .step_by(2)
                    .chain(0..groups)
                    .unique()
                    .take(count)
                    .collect_vec()
            }) {
                let qualifiers = &qualifiers(&sizes, advance, &best);
                let tiers = (0..qualifiers.len()).chunk_by(|at| qualifiers[*at].tier);
                let tiers = tiers
                    .into_iter()
                    .map(|(_, tier)| tier.collect_vec())
                    .collect_vec();
                // Where all groups are alike, it makes no difference which has which top seed.
                let fixed = usize::from(!is_uneven && best.is_empty());
                let orders = tiers[fixed..].iter().flat_map(|tier| 1..=tier.len());
                if qualifiers.len() > 16 || orders.product::<usize>() > most_orders {
                    continue;
                }
                let orders = |(at, tier): (usize, &Vec<usize>)| {
                    let all = tier.iter().copied().permutations(tier.len());
                    all.take(if at < fixed { 1 } else { usize::MAX })
                        .collect_vec()
                };
                let bracket = seed_order(qualifiers.len());
                let slots = (0..qualifiers.len())
                    .map(|seed| bracket.iter().position(|own| *own == Some(seed)).unwrap())
                    .collect_vec();
                let pairs = (0..qualifiers.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
                let mates = pairs
                    .filter(|&(a, b)| qualifiers[a].group == qualifiers[b].group)
                    .collect_vec();
                let cost = |seeds: &[usize]| meetings(&mates, &slots, seeds);

                let order = spread(qualifiers);
                assert!(order.iter().map(|at| qualifiers[*at].tier).is_sorted());
                let seeds = (0..order.len())
                    .map(|at| order.iter().position(|own| *own == at).unwrap())
                    .collect_vec();
                let least = brute_force(
                    &tiers.iter().enumerate().map(orders).collect_vec(),
                    &mut Vec::new(),
                    &cost,
                );
                assert_eq!(
                    cost(&seeds),
                    least,
                    "{advance} of {sizes:?}, and one more of {best:?}"
                );
                compared += 1;
            }
        }
        compared
    }

    #[test]
    fn group_mates_are_as_far_apart_as_any_order_has_them() {
        assert!(compare_with_brute_force(400_000) > 100);
    }

    #[test]
    #[ignore = "slow"]
    fn so_they_are_in_the_fields_with_the_most_orders() {
        assert!(compare_with_brute_force(60_000_000) > compare_with_brute_force(400_000));
    }
}
