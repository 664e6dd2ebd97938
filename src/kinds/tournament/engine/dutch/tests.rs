//! The pairing against a literal reading of the rules, which tries every candidate of every bracket in order.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::*;
use crate::model::Seed;
use crate::rng::{Dice, Purpose};

/// What a candidate comes to in each criterion, in their order. Less is better.
type Quality = Vec<Vec<i64>>;

struct Enumeration<'a> {
    field: &'a DutchField,
    /// By the players who are left: the least points that the bye can go to, or 0 if there is none.
    completions: BTreeMap<Vec<usize>, Option<i64>>,
    /// By the first rank of a bracket and its movers: its best C5 to C7.
    outlooks: BTreeMap<(usize, Vec<usize>), Option<Quality>>,
}

#[derive(Clone, Default)]
struct Tried {
    pairs: Vec<[usize; 2]>,
    floaters: Vec<usize>,
}

fn without(all: &[usize], some: &[usize]) -> Vec<usize> {
    all.iter()
        .copied()
        .filter(|one| !some.contains(one))
        .collect()
}

fn descending(values: impl Iterator<Item = i64>) -> Vec<i64> {
    values.sorted().rev().collect()
}

impl Enumeration<'_> {
    fn points(&self, rank: usize) -> i64 {
        self.field.players[rank].points
    }

    fn may_meet(&self, a: usize, b: usize) -> bool {
        self.field.may_meet(a.min(b), a.max(b))
    }

    fn group(&self, first: usize) -> Vec<usize> {
        (first..self.field.players.len())
            .filter(|rank| self.points(*rank) == self.points(first))
            .collect()
    }

    fn completion(&mut self, left: Vec<usize>) -> Option<i64> {
        if let Some(known) = self.completions.get(&left) {
            return *known;
        }
        let mut ways = vec![left.is_empty().then_some(0)];
        for &one in &left {
            if left.len() % 2 == 1 && self.field.players[one].may_have_bye {
                ways.push(
                    self.completion(without(&left, &[one]))
                        .map(|_| self.points(one)),
                );
            } else if left.len().is_multiple_of(2) && one != left[0] && self.may_meet(left[0], one)
            {
                ways.push(self.completion(without(&left, &[left[0], one])));
            }
        }
        let least = ways.into_iter().flatten().min();
        self.completions.insert(left, least);
        least
    }

    /// Each order of S2 that pairs all of S1, with those of S2 who are left.
    fn transpositions(&self, s1: &[usize], s2: &[usize]) -> Vec<Tried> {
        let Some((&first, later)) = s1.split_first() else {
            return vec![Tried {
                pairs: Vec::new(),
                floaters: s2.to_vec(),
            }];
        };
        let foes = s2.iter().filter(|&&foe| self.may_meet(first, foe));
        let with = |&foe: &usize| {
            let rest = self.transpositions(later, &without(s2, &[foe])).into_iter();
            rest.update(move |tried| tried.pairs.push([first.min(foe), first.max(foe)]))
        };
        foes.flat_map(with).collect()
    }

    /// Gives `each` the candidates of a bracket without movers in order, until it says that one is perfect.
    fn homogeneous(
        &mut self,
        players: &[usize],
        pairs: usize,
        each: &mut dyn FnMut(&mut Self, Tried) -> bool,
    ) -> bool {
        let exchanges = (0..players.len()).combinations(pairs).sorted_by_key(|s1| {
            let out = (0..pairs)
                .rev()
                .filter(|at| !s1.contains(at))
                .map(Reverse)
                .collect_vec();
            let taken = s1.iter().copied().filter(|at| *at >= pairs).collect_vec();
            (taken.len(), s1.iter().sum::<usize>(), out, taken)
        });
        exchanges.into_iter().any(|s1| {
            let s1 = s1.iter().map(|at| players[*at]).collect_vec();
            self.transpositions(&s1, &without(players, &s1))
                .into_iter()
                .any(|tried| each(self, tried))
        })
    }

    /// The same for any bracket, with exactly so many pairs.
    fn candidates(
        &mut self,
        movers: &[usize],
        residents: &[usize],
        pairs: usize,
        each: &mut dyn FnMut(&mut Self, Tried) -> bool,
    ) {
        for s1 in (0..=movers.len().min(pairs))
            .rev()
            .flat_map(|count| movers.iter().copied().combinations(count))
        {
            for with_movers in self.transpositions(&s1, residents) {
                let is_done = self.homogeneous(
                    &with_movers.floaters,
                    pairs - s1.len(),
                    &mut |own, mut tried| {
                        tried.pairs.extend(&with_movers.pairs);
                        tried.floaters = [without(movers, &s1), tried.floaters].concat();
                        each(own, tried)
                    },
                );
                if is_done {
                    return;
                }
            }
        }
    }

    /// C4 to C7. `None` if the round cannot be completed with the best bye.
    fn of_floaters(&mut self, floaters: &[usize], end: usize) -> Option<Quality> {
        let size = self.field.players.len();
        let best_bye = self.completion((0..size).collect());
        let bye = self.completion(floaters.iter().copied().chain(end..size).collect())?;
        let scores = descending(floaters.iter().map(|rank| self.points(*rank)));
        (Some(bye) == best_bye).then(|| vec![vec![floaters.len() as i64], scores])
    }

    /// C8.
    fn outlook(&mut self, movers: &[usize], first: usize) -> Option<Quality> {
        let (key, residents) = ((first, movers.to_vec()), self.group(first));
        if let Some(known) = self.outlooks.get(&key) {
            return known.clone();
        }
        let mut best = residents.is_empty().then(Vec::new);
        for pairs in (0..=(movers.len() + residents.len()) / 2).rev() {
            if best.is_none() {
                self.candidates(movers, &residents, pairs, &mut |own, tried| {
                    let quality = own.of_floaters(&tried.floaters, first + residents.len());
                    let is_perfect =
                        quality.is_some() && tried.floaters.iter().all(|rank| *rank >= first);
                    best = [best.take(), quality].into_iter().flatten().min();
                    is_perfect
                });
            }
        }
        self.outlooks.insert(key, best.clone());
        best
    }

    /// C9 to C21.
    fn of_pairs(&mut self, tried: &Tried, first: usize) -> Quality {
        let (field, size) = (self.field, self.field.players.len());
        let gets_the_bye =
            size % 2 == 1 && self.completion((0..size).collect()) >= Some(self.points(first));
        let player = |rank: usize| &field.players[rank];
        let mut quality = vec![match tried.floaters[..] {
            [only] if gets_the_bye => vec![player(only).unplayed_rounds as i64],
            _ => vec![0],
        }];
        let sides = tried.pairs.iter().flat_map(|&[a, b]| {
            let (side, is_at_the_top) = (
                field.side_of_upper(a, b),
                player(a).is_top_scorer || player(b).is_top_scorer,
            );
            [(a, side), (b, side.other())]
                .map(|(rank, side)| (&player(rank).colours, side, is_at_the_top))
        });
        let count = |holds: &dyn Fn(&ColourHistory, Side, bool) -> bool| {
            vec![
                sides
                    .clone()
                    .filter(|&(colours, side, top)| holds(colours, side, top))
                    .count() as i64,
            ]
        };
        let misses = |colours: &ColourHistory, side, least| {
            colours
                .preference()
                .is_some_and(|own| own.side != side && own.strength >= least)
        };
        quality.push(count(&|colours, side, top| {
            top && colours.would_be_lopsided(side)
        }));
        quality.push(count(&|colours, side, top| {
            top && colours.would_be_the_third(side)
        }));
        quality.push(count(&|colours, side, _| {
            misses(colours, side, Strength::Mild)
        }));
        quality.push(count(&|colours, side, _| {
            misses(colours, side, Strength::Strong)
        }));

        let (has_floated, difference) = (
            |rank, ago: usize, float| player(rank).floats[ago] == Some(float),
            |mover| player(mover).points - player(first).points,
        );
        let with_movers = tried.pairs.iter().filter(|[upper, _]| *upper < first);
        let up_again = |ago| {
            with_movers
                .clone()
                .filter(move |[_, foe]| has_floated(*foe, ago, Float::Up))
        };
        let down_again = |ago| {
            tried
                .floaters
                .iter()
                .copied()
                .filter(move |rank| has_floated(*rank, ago, Float::Down))
        };
        for ago in [0, 1] {
            quality.push(vec![
                down_again(ago).filter(|rank| *rank >= first).count() as i64
            ]);
            quality.push(vec![up_again(ago).count() as i64]);
        }
        for ago in [0, 1] {
            let paired = with_movers
                .clone()
                .map(|[mover, _]| *mover)
                .filter(|mover| has_floated(*mover, ago, Float::Down));
            let further = down_again(ago)
                .filter(|rank| *rank < first)
                .map(|mover| 2 * difference(mover) + 1);
            quality.push(descending(
                paired.map(|mover| 2 * difference(mover)).chain(further),
            ));
            quality.push(descending(
                up_again(ago).map(|[mover, _]| difference(*mover)),
            ));
        }
        quality
    }

    fn pair(&mut self) -> Option<DutchPairing> {
        self.completion((0..self.field.players.len()).collect())?;
        let (mut all, mut first) = (Tried::default(), 0);
        while first < self.field.players.len() {
            let (residents, mut best) = (self.group(first), None::<(Quality, Tried)>);
            let end = first + residents.len();
            for pairs in (0..=(all.floaters.len() + residents.len()) / 2).rev() {
                if best.is_none() {
                    self.candidates(&all.floaters, &residents, pairs, &mut |own, tried| {
                        let Some(of_floaters) = own.of_floaters(&tried.floaters, end) else {
                            return false;
                        };
                        let of_pairs = own.of_pairs(&tried, first);
                        let is_perfect = tried.floaters.is_empty()
                            && of_pairs.iter().flatten().all(|cost| *cost == 0);
                        let quality = [
                            of_floaters,
                            own.outlook(&tried.floaters, end).unwrap(),
                            of_pairs,
                        ]
                        .concat();
                        if best.as_ref().is_none_or(|(least, _)| quality < *least) {
                            best = Some((quality, tried));
                        }
                        is_perfect
                    });
                }
            }
            let (_, tried) = best.unwrap();
            all.pairs.extend(tried.pairs);
            (all.floaters, first) = (tried.floaters, end);
        }
        Some(self.field.onto_boards(all.pairs, all.floaters.pop()))
    }
}

/// Plays a made-up Swiss with forfeits and absences, and gives `each` the field of each round, until it finds no pairing.
fn play(
    size: usize,
    rounds: usize,
    dice: &mut Dice,
    mut each: impl FnMut(&DutchField) -> Option<DutchPairing>,
) {
    let newcomer = |number| DutchPlayer {
        number,
        may_have_bye: true,
        ..DutchPlayer::default()
    };
    let (mut all, mut has_met) = (
        (1..=size).map(newcomer).collect_vec(),
        vec![vec![false; size]; size],
    );
    let (win, tie) = [(2, 1), (3, 1)][dice.index(2)];
    for round in 0..rounds {
        let mut present = (0..size)
            .filter(|at| *at < 2 || dice.index(9) > 0)
            .collect_vec();
        present.sort_by_key(|at| Reverse(all[*at].points));
        let is_top =
            |player: &DutchPlayer| round + 1 == rounds && 2 * player.points > win * round as i64;
        let field = DutchField {
            players: present
                .iter()
                .map(|at| DutchPlayer {
                    is_top_scorer: is_top(&all[*at]),
                    ..all[*at].clone()
                })
                .collect(),
            is_barred: present
                .iter()
                .map(|a| present.iter().map(|b| has_met[*a][*b]).collect())
                .collect(),
            first_side: Side::A,
        };
        let Some(pairing) = each(&field) else { return };
        // By player: its points, and its side and its foe's points if it played.
        let mut results = (0..size)
            .map(|_| ([0, tie][dice.index(2)], None))
            .collect_vec();
        pairing
            .bye
            .iter()
            .for_each(|rank| results[present[*rank]] = (win, None));
        for [a, b] in pairing
            .boards
            .iter()
            .map(|board| board.map(|rank| present[rank]))
        {
            let ((of_a, of_b), is_played) = (
                [(win, 0), (0, win), (tie, tie)][dice.index(3)],
                dice.index(10) > 0,
            );
            (has_met[a][b], has_met[b][a]) = (is_played, is_played);
            results[a] = (of_a, is_played.then_some((Side::A, all[b].points)));
            results[b] = (of_b, is_played.then_some((Side::B, all[a].points)));
        }
        for (player, (points, game)) in all.iter_mut().zip(results) {
            match game {
                Some((side, foes_points)) => player.note_game(side, foes_points),
                None => player.note_unplayed(points > 0, points == win),
            }
            player.points += points;
        }
    }
}

/// The pairing of a field, which has to be the enumeration's.
fn checked_pairing(field: &DutchField, seed: i64) -> Option<DutchPairing> {
    let mut enumeration = Enumeration {
        field,
        completions: BTreeMap::new(),
        outlooks: BTreeMap::new(),
    };
    let pairing = field.pair(&|_| ());
    assert_eq!(
        pairing,
        enumeration.pair(),
        "seed {seed}: {:?}",
        field.players
    );
    pairing
}

/// A last round with more lopsided colours, floats and different scores than a played event has.
fn awkward_field(size: usize, dice: &mut Dice) -> DutchField {
    let (scores, barred_in_ten) = (1 + dice.index(5), dice.index(6));
    let least_at_the_top = dice.index(scores + 1) as i64;
    let player = |number| {
        let points = dice.index(scores) as i64;
        let mut colours = ColourHistory::default();
        (0..dice.index(7)).for_each(|_| colours.push([Side::A, Side::B][dice.index(2)]));
        DutchPlayer {
            points,
            number,
            colours,
            floats: [(); 2].map(|()| [None, Some(Float::Down), Some(Float::Up)][dice.index(3)]),
            may_have_bye: dice.index(4) > 0,
            unplayed_rounds: dice.index(3),
            is_top_scorer: points >= least_at_the_top,
        }
    };
    let mut players = (1..=size).map(player).collect_vec();
    players.sort_by_key(|player| Reverse(player.points));
    let row = |_| (0..size).map(|_| dice.index(10) < barred_in_ten).collect();
    DutchField {
        players,
        is_barred: (0..size).map(row).collect(),
        first_side: Side::A,
    }
}

#[test]
fn late_and_rare_criteria_decide_as_trying_every_candidate_has_them() {
    let is_paired = |&(size, seed): &(usize, i64)| {
        let mut dice = Dice::new(Seed(seed), Purpose::Trial, size as u64);
        checked_pairing(&awkward_field(size, &mut dice), seed).is_some()
    };
    let paired = (4..=8).cartesian_product(0..2000).filter(is_paired).count();
    assert!(paired > 7000, "{paired} fields could be paired");
}

/// Thinning pairs the first two off, who are the only foes of the last two.
#[test]
fn a_thinned_field_that_falls_short_is_matched_whole() {
    let player = |number| DutchPlayer {
        number,
        may_have_bye: true,
        ..DutchPlayer::default()
    };
    let row = |upper| {
        (0..20)
            .map(|lower| lower >= 18 && upper + 18 != lower)
            .collect()
    };
    let mut field = DutchField {
        players: (1..=20).map(player).collect(),
        is_barred: (0..20).map(row).collect(),
        first_side: Side::A,
    };
    let boards = field.pair(&|_| ()).unwrap().boards;
    assert_eq!(boards[..2], [[0, 18], [19, 1]]);

    // Nor may it pair off one who has no foe.
    field.is_barred = (0..20).map(|upper| vec![upper == 0; 20]).collect();
    assert_eq!(field.pair(&|_| ()), None);
    assert_eq!(bracket::least_points_for_the_bye(&field), None);
}

#[test]
fn it_pairs_as_trying_every_candidate_in_order_does() {
    let (mut fields, mut dead_ends) = (0, 0);
    // The largest fields have so many candidates that only a few are tried.
    let small = (2..=10).cartesian_product(0..160);
    for (size, seed) in small.chain((11..=12).cartesian_product(0..10)) {
        let mut dice = Dice::new(Seed(seed), Purpose::Trial, size as u64);
        let rounds = 1 + dice.index(size);
        play(size, rounds, &mut dice, |field| {
            let pairing = checked_pairing(field, seed);
            fields += 1;
            dead_ends += usize::from(pairing.is_none());
            pairing
        });
    }
    assert!(
        fields > 4000 && dead_ends > 100,
        "{fields} fields, {dead_ends} dead ends"
    );
}

#[test]
fn criteria_that_need_several_digits_keep_their_order() {
    use super::costs::EdgeCosts;
    let mut dice = Dice::new(Seed(1), Purpose::Trial, 0);
    for criteria in [3, 8, 20] {
        // Mostly 0, so that late criteria decide, and else large, so that few fit a digit.
        let mut cost = |_| {
            if dice.index(4 * criteria) == 0 {
                1 << 30
            } else {
                0
            }
        };
        let tables = (0..criteria)
            .map(|_| (0..64).map(&mut cost).collect_vec())
            .collect_vec();
        let mut costs = EdgeCosts::new(8, |_, _| true);
        tables.iter().for_each(|table| {
            costs.then_minimise(8, &|a, b| {
                table[8 * a + b] + usize::from(b == 7) * (1 << 30)
            })
        });
        let total = |edges: &[[usize; 2]]| {
            tables
                .iter()
                .map(|table| edges.iter().map(|[a, b]| table[8 * a + b]).sum::<usize>())
                .collect_vec()
        };
        let orders = (0..8)
            .permutations(8)
            .filter(|order| order.chunks(2).all(|edge| edge[0] < edge[1]));
        let least = orders.map(|order| total(order.as_chunks().0)).min();
        assert_eq!(
            Some(total(&costs.cheapest(&(0..8).collect_vec()).unwrap())),
            least
        );
        assert_eq!(costs.has_one_digit(), criteria == 3);
    }
}
