//! Swiss and leagues: their pairings, and their tie-breaks.

use std::cmp::Reverse;

use itertools::Itertools;

use super::*;
use crate::kinds::tournament::engine::ranking::PARTS_OF_ONE;
use crate::kinds::tournament::engine::scoreboard::Match;
use crate::kinds::tournament::engine::swiss_pairing::{Pair, PairedBy, RoundPairs};
use crate::kinds::tournament::settings::Tiebreak;
use crate::model::{Seed, in_points};
use crate::rng::{Dice, Purpose};

fn add_round(swiss: &mut Tournament, round: u32, pairs: &[Pair]) {
    let (pairs, paired_by) = (pairs.to_vec(), PairedBy::Given);
    swiss.add_round(round, &RoundPairs { pairs, paired_by });
}

/// Earlier meetings, the byes and the rank of who has the bye, points squared, and errors squared.
fn cost(swiss: &Tournament, pairs: &[Pair]) -> [i64; 5] {
    let points = |seat: Seat| swiss.scoreboard.account(seat).points;
    let everyone = pairs.iter().flat_map(|&(a, b)| [Some(a), b]).flatten();
    let ranked = Vec::from_iter(everyone.sorted_by_key(|&seat| (Reverse(points(seat)), seat)));
    let rank = |seat| ranked.iter().position(|other| *other == seat).unwrap() as i64;
    let times = |a, b| {
        let is_theirs = |one: &&Match| one.sides == [Some(a), b] || one.sides == [b, Some(a)];
        swiss.scoreboard.matches().iter().filter(is_theirs).count() as i64
    };
    let mut cost = [0; 5];
    for &(a, b) in pairs {
        let Some(foe) = b else {
            (cost[1], cost[2]) = (times(a, None), -rank(a));
            continue;
        };
        let is_level = |other: &Seat| points(*other) == points(a);
        let group = ranked.iter().copied().filter(is_level).count() as i64;
        let ideal = if is_level(&foe) { group / 2 } else { 0 };
        cost[0] += times(a, b);
        cost[3] += (points(a) - points(foe)).pow(2);
        cost[4] += ((rank(a) - rank(foe)).abs() - ideal).pow(2);
    }
    cost
}

/// Every perfect matching of an even field, whose last member may be the bye.
fn all_pairings(field: &[Option<Seat>]) -> Vec<Vec<Pair>> {
    let Some((first, others)) = field.split_first() else {
        return vec![Vec::new()];
    };
    let with_foe = |at: usize| {
        let rest = all_pairings(&[&others[..at], &others[at + 1..]].concat());
        rest.into_iter()
            .update(move |pairs| pairs.push((first.unwrap(), others[at])))
    };
    (0..others.len()).flat_map(with_foe).collect()
}

#[test]
fn each_round_of_a_swiss_costs_what_the_best_of_all_pairings_does() {
    let (mut rounds, mut dead_ends) = (0, 0);
    for (size, seed) in (2..=10).cartesian_product(0..12) {
        let mut dice = Dice::new(Seed(seed), Purpose::Trial, size as u64);
        let points = ["1,0.5,0", "3,1,0", "100,0.01,0"][seed as usize % 3];
        let options = TournamentOptions {
            rounds: Some((size as u32 - 1) | 1),
            points: points.parse().ok(),
            ..TournamentOptions::default()
        };
        let mut swiss = tournament(TournamentFormat::Swiss, &options, size);
        while let Some(round) = swiss.waiting_round() {
            let pairer = swiss.least_cost_pairer(round);
            let mut field = swiss.playing().map(Some).collect_vec();
            field.resize(field.len().next_multiple_of(2), None);
            let costs = all_pairings(&field)
                .into_iter()
                .map(|pairs| (cost(&swiss, &pairs), pairs));
            let ((least, _), (most, worst)) = costs.minmax().into_option().unwrap();

            let pairs = pairer.best_pairs();
            assert_eq!(cost(&swiss, &pairs), least, "round {round} of {size}");
            assert!(pairer.is_best(&pairs) && pairer.is_best(&worst) == (most == least));
            rounds += 1;
            dead_ends += usize::from(least[0] > 0 && pairer.size() == size);

            add_round(&mut swiss, round, &pairs);
            if seed % 4 == 0 && dice.below(4) == 0 {
                swiss.withdraw(Seat::from_index(dice.index(size)));
            }
            while let Some((id, [a, b])) = swiss.next_to_play() {
                win(&mut swiss, id, [Some(a), Some(b), None][dice.index(3)]);
            }
        }
    }
    assert!(rounds > 400, "{rounds} rounds");
    assert!(dead_ends > 3, "{dead_ends} dead ends");
}

#[test]
fn side_a_goes_to_whoever_has_had_it_less() {
    let mut swiss = tournament(TournamentFormat::Swiss, &TournamentOptions::default(), 4);
    let first = swiss.least_cost_pairer(1).best_pairs();
    assert_eq!(first, [(Seat(1), Some(Seat(3))), (Seat(2), Some(Seat(4)))]);
    add_round(&mut swiss, 1, &first);
    win(&mut swiss, MatchId(1), Some(Seat(1)));
    win(&mut swiss, MatchId(2), Some(Seat(4)));
    let second = swiss.least_cost_pairer(2).best_pairs();
    assert_eq!(second, [(Seat(4), Some(Seat(1))), (Seat(3), Some(Seat(2)))]);
}

/// Each line as `place. seat: points tie-breaks`.
fn table(tournament: &Tournament) -> Vec<String> {
    let lines = tournament.table().into_iter().map(|line| {
        let points = in_points(tournament.scoreboard.account(line.seat).points);
        let value = |parts: &i64| *parts as f64 / PARTS_OF_ONE as f64;
        let tiebreaks = line.tiebreaks.iter().map(value).join(" ");
        format!("{}. {}: {points} {tiebreaks}", line.place, line.seat)
    });
    lines.collect()
}

#[test]
fn a_swiss_is_ranked_with_a_bye_a_forfeit_and_a_withdrawal() {
    let mut swiss = tournament(TournamentFormat::Swiss, &TournamentOptions::default(), 5);
    let pairs = |pairs: &[(u32, u32)]| {
        let pair = |&(a, b): &(u32, u32)| (Seat(a), (b > 0).then_some(Seat(b)));
        pairs.iter().map(pair).collect_vec()
    };
    add_round(&mut swiss, 1, &pairs(&[(1, 3), (2, 4), (5, 0)]));
    win(&mut swiss, MatchId(1), Some(Seat(1)));
    win(&mut swiss, MatchId(2), None);
    add_round(&mut swiss, 2, &pairs(&[(5, 1), (4, 3), (2, 0)]));
    win(&mut swiss, MatchId(4), Some(Seat(1)));
    // Seat 3 forfeits to 4, and is not paired in round 3.
    swiss.withdraw(Seat(3));
    add_round(&mut swiss, 3, &pairs(&[(1, 2), (4, 5)]));
    win(&mut swiss, MatchId(7), None);
    win(&mut swiss, MatchId(8), Some(Seat(5)));

    // As a foe, 3 counts 0.5 for the round that it missed. A bye counts 1.5, three ties.
    let expected = [
        // Beat 3 and 5, tied 2: 0.5 + 2 + 2, and 0.5 + 2 + 1.
        "1. 1: 2.5 4.5 3.5 2",
        // Tied 4, had a bye, tied 1: 1.5 + 1.5 + 2.5, and 0.75 + 1.5 + 1.25.
        "2. 2: 2 5.5 3.5 0",
        // Had a bye, lost to 1, beat 4: 1.5 + 2.5 + 1.5, and 1.5 + 1.5.
        "3. 5: 2 5.5 3 1",
        // Tied 2, won by forfeit from 3, lost to 5: 2 + 0.5 + 2, and 1 + 0.5.
        "4. 4: 1.5 4.5 1.5 0",
        "5. 3: 0 4 0 0",
    ];
    let mut of_release_2 = swiss.clone();
    std::sync::Arc::make_mut(&mut of_release_2.settings).engine_version = 1;
    assert_eq!(table(&of_release_2), expected);
    // By FIDE's rules, the forfeit counts for 3 as no more than its own points, and the round that it missed as those too.
    assert_eq!(table(&swiss)[..4], expected[..4]);
    assert_eq!(table(&swiss)[4], "5. 3: 0 2.5 0 0");
}

#[test]
fn a_league_is_ranked_by_scores_and_then_head_to_head() {
    let ranked = |tiebreaks: &[Tiebreak]| {
        let options = TournamentOptions {
            tiebreaks: tiebreaks.to_vec(),
            ..TournamentOptions::default()
        };
        let mut league = tournament(TournamentFormat::League, &options, 4);
        let scores = [
            (1, 2, 0, 1),
            (1, 3, 2, 1),
            (2, 3, 1, 2),
            (1, 4, 1, 0),
            (2, 4, 1, 0),
        ];
        while let Some((id, [a, b])) = league.next_to_play() {
            let turned = scores.map(|(a, b, of_a, of_b)| (b, a, of_b, of_a));
            let mut both_ways = scores.iter().chain(&turned);
            let found = both_ways.find(|score| (score.0, score.1) == (a.0, b.0));
            let score = found.map(|&(.., of_a, of_b)| [of_a, of_b]);
            let (status, winner) = match score {
                Some([of_a, of_b]) => (Status::Entered, Some(if of_a > of_b { a } else { b })),
                None => (Status::Forfeit, Some(Seat(3))),
            };
            let score = score.map(Into::into);
            league.decide(id, status, Outcome { score, winner });
        }
        table(&league)
    };
    // 1 and 2 have scored 3 and let in 2, and 2 beat 1. A forfeit gave 3 points, but no score.
    assert_eq!(
        ranked(&[]),
        [
            "1. 2: 6 1 3 3",
            "2. 1: 6 1 3 0",
            "3. 3: 6 0 3 0",
            "4. 4: 0 -2 0 0"
        ]
    );
    // The three have beaten each other in a circle.
    assert_eq!(
        ranked(&[Tiebreak::HeadToHead]),
        ["1. 1: 6 3", "1. 2: 6 3", "1. 3: 6 3", "4. 4: 0 0"]
    );
}

#[test]
fn in_a_league_all_meet_once_a_leg_and_take_turns_as_side_a() {
    for size in 2..=21 {
        let options = TournamentOptions {
            legs: Some(2),
            ..TournamentOptions::default()
        };
        let league = tournament(TournamentFormat::League, &options, size);
        let all = league.scoreboard.matches();
        let (first, second) = all.split_at(size * (size - 1) / 2);
        let mut pairs = first.iter().map(|one| one.seats().sorted().collect_vec());
        assert!(pairs.all_unique());
        let turned = second.iter().map(|one| [one.sides[1], one.sides[0]]);
        assert!(first.iter().map(|one| one.sides).eq(turned));

        let rounds = all.chunk_by(|a, b| a.round == b.round).collect_vec();
        assert_eq!(rounds.len(), 2 * ((size - 1) | 1));
        for round in rounds {
            assert!(round.iter().flat_map(Match::seats).all_unique());
        }
        for seat in Seat::all(size) {
            let times = |side: usize| {
                first
                    .iter()
                    .filter(move |one| one.sides[side] == Some(seat))
            };
            let (as_a, as_b) = (times(0).count(), times(1).count());
            assert!(as_a.abs_diff(as_b) <= 1, "seat {seat} of {size}");
        }
    }
}
