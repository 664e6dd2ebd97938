//! The findings held against brute force and exact chances.

use proptest::prelude::*;

use super::findings::Findings;
use super::scores::{PlaySettings, Scores};
use super::*;
use crate::input::{ImportOptions, roster};
use crate::model::{RosterId, RosterKind, Seed};
use crate::testing::{cast, rules, seeded};

fn subject(text: &str, csv: &str, by: By) -> BalanceSubject {
    let draft = roster::read(csv.into(), &ImportOptions::default(), &|_| ())
        .unwrap()
        .draft;
    let roster = Roster {
        id: RosterId(1),
        name: "made-up".into(),
        kind: RosterKind::Custom,
        version: 1,
        size: draft.entrants.len(),
        is_sample: false,
        attributes: draft.attributes,
    };
    let cast = cast(rules(text, &[]).unwrap(), csv, None).unwrap();
    BalanceSubject::new(cast, roster, by, 1).unwrap()
}

fn play(trials: u32, seed: i64) -> PlaySettings<'static> {
    PlaySettings {
        trials,
        seed: Seed(seed),
        progress: &|_| Ok(()),
    }
}

/// `results` says for each pair whether the earlier wins, ties or loses.
fn game(size: usize, results: &[i8], costs: &[u8]) -> BalanceSubject {
    let mut cells = (0..size)
        .array_combinations()
        .zip(results)
        .map(|([a, b], result)| format!("rows.f{a}.f{b} = {}", 1 + result));
    let class = "[[class]]\nname = 'Any'\nattack = 'chart(me.name, foe.name)'\ndefend = '0'";
    let rows = (0..size)
        .map(|at| format!("f{at},{}", costs[at]))
        .join("\n");
    let text = format!("[table.chart]\ndefault = 1\n{}\n{class}", cells.join("\n"));
    subject(&text, &format!("name,price\n{rows}"), By::Each)
}

#[test]
fn rock_paper_scissors_is_a_third_each_and_none_is_needless() {
    let subject = game(3, &[1, -1, 1], &[0; 3]);
    let findings = Findings::of(&subject, None, play(1, 1)).unwrap();
    let mix = findings.fighters.equilibrium.unwrap();
    let is_a_third = |share: &f64| (share - 1.0 / 3.0).abs() < 1e-9;
    assert!(mix.shares.iter().all(is_a_third) && !mix.may_have_others);
    assert_eq!(findings.fighters.cycles, [[0, 1, 2]]);
    assert_eq!(findings.dominators, [None; 3]);

    let twins = game(3, &[0, 1, 1], &[0; 3]);
    let findings = Findings::of(&twins, None, play(1, 1)).unwrap();
    assert!(findings.fighters.equilibrium.unwrap().may_have_others);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn nothing_beats_the_mix(size in 2..60usize, steps in 1..40i32, draws in prop::collection::vec(-1000..=1000i32, 3600)) {
        let gain = |a: usize, b: usize| {
            let of_earlier = f64::from(draws[60 * a.min(b) + a.max(b)] % (steps + 1)) / f64::from(steps);
            of_earlier * f64::from(b.cmp(&a) as i8)
        };
        let shares = equilibrium::solve(size, 0, gain).unwrap().shares;
        prop_assert!(shares.iter().all(|share| *share >= 0.0) && (shares.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        for pick in 0..size {
            prop_assert!((0..size).map(|foe| shares[foe] * gain(pick, foe)).sum::<f64>() < 1e-6);
        }
    }

    #[test]
    fn rivals_are_those_of_a_brute_force_search(
        size in 2..9usize,
        results in prop::collection::vec(prop::sample::select(vec![1i8, 1, 1, 1, 0, -1]), 28),
        costs in prop::collection::vec(0..3u8, 8),
        has_costs: bool,
    ) {
        let subject = game(size, &results, &costs);
        let findings = Findings::of(&subject, has_costs.then_some(0), play(1, 1)).unwrap();
        let mut table = vec![vec![0; size]; size];
        for ([a, b], result) in (0..size).array_combinations().zip(&results) {
            (table[a][b], table[b][a]) = (*result, -result);
        }
        let merits = |own: usize| [&table[own][..], &[-(costs[own] as i8) * i8::from(has_costs)]].concat();
        for own in 0..size {
            let is_better = |other: &usize| merits(*other) != merits(own) && merits(*other).into_iter().zip(merits(own)).all(|(a, b)| a >= b);
            let strongest = findings.fighters.ranked.iter().copied().find(is_better);
            prop_assert_eq!(findings.dominators[own], strongest);
        }
        let is_cycle = |[a, b, c]: [usize; 3]| [table[a][b], table[b][c], table[c][a]] == [1; 3];
        let has_one = (0..size).array_combinations().any(|[a, b, c]| is_cycle([a, b, c]) || is_cycle([a, c, b]));
        prop_assert_eq!(!findings.fighters.cycles.is_empty(), has_one);
        prop_assert!(findings.fighters.cycles.iter().all(|cycle| is_cycle(*cycle)));
    }
}

#[test]
fn intervals_cover_the_exact_rates_of_a_game_of_dice() {
    let sides = [4, 6, 8, 20];
    let chance = |own: u32, foe: u32| {
        let throws = (1..=own)
            .cartesian_product(1..=foe)
            .map(|(a, b)| 0.5 + f64::from(a.cmp(&b) as i8) / 2.0);
        throws.sum::<f64>() / f64::from(own * foe)
    };
    let text = "[[class]]\nname = 'Any'\nattack = 'roll(1, me.sides)'\ndefend = '0'";
    let subject = subject(text, "name,sides\nA,4\nB,6\nC,8\nD,20", By::Each);
    for trials in [10, 200] {
        let mut covered = 0;
        for seed in 0..250 {
            let scores = Scores::of(&subject.cast, play(trials, seed)).unwrap();
            for (at, own) in sides.into_iter().enumerate() {
                let exact = (sides.iter().map(|&foe| chance(own, foe)).sum::<f64>() - 0.5) / 3.0;
                let estimate = scores.overall(at).estimate();
                covered += usize::from((estimate.low..=estimate.high).contains(&exact));
            }
        }
        assert!(
            (925..=980).contains(&covered),
            "{trials}: {covered} of 1000"
        );
    }
}

#[test]
fn a_stat_is_worth_what_a_tenth_more_of_it_wins() {
    let text = "[[class]]\nname = 'Any'\nattack = 'me.might + 0 * me.age'\ndefend = '0'";
    let csv = "name,age,might,unread\nA,1,100,1\nB,1,105,1\nC,1,200,1";
    let subject = subject(text, csv, By::Each);
    // Only A overtakes anyone, and so gains one of its two duels.
    let stats = Findings::of(&subject, None, play(1, 1)).unwrap().stats;
    let shown = stats.iter().map(|stat| {
        format!(
            "{} {} {:.4}",
            stat.name,
            stat.step,
            stat.known_gain().unwrap()
        )
    });
    assert_eq!(
        shown.collect_vec(),
        ["might +10 to +20 0.1667", "age +1 0.0000"]
    );
}
