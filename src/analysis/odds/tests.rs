use super::*;
use crate::kinds::ring::engine::Elimination;
use crate::roster::SAMPLES;
use crate::rules::Selection;
use crate::testing::{cast, rules};

fn participants(counts: [usize; 3]) -> Cast {
    let classes = ["Warrior", "Mage", "Rogue"].into_iter().zip(counts);
    let lines = classes
        .flat_map(|(class, count)| (0..count).map(move |n| format!("{class} {n},{class}")))
        .join("\n");
    cast(
        rules("classic", &[]).unwrap(),
        &format!("name,class\n{lines}"),
        None,
    )
    .unwrap()
}

fn lucky_heroes(size: usize) -> Cast {
    let everyone = cast(rules("heroes", &["luck=60"]).unwrap(), SAMPLES[1].2, None).unwrap();
    everyone.select(&Selection::Drawn(size), Seed(4)).unwrap()
}

fn question(cast: Cast, drawn: usize) -> Question {
    Question {
        candidates: (1..=cast.size() as u32).map(Seat).collect(),
        cast: cast.into(),
        drawn,
    }
}

fn exact(question: &Question) -> Odds {
    let odds = question
        .answer(Sampling::default(), &|_, _| Ok(()))
        .unwrap();
    assert_eq!(odds.method, Method::Exact);
    odds
}

fn sampled(question: &Question, trials: u64) -> Vec<Estimate> {
    let sampling = Sampling {
        trials: Some(trials),
        is_forced: true,
        ..Sampling::default()
    };
    question
        .answer(sampling, &|_, _| Ok(()))
        .unwrap()
        .fighters
        .into_iter()
        .map(|(_, estimate)| estimate)
        .collect()
}

fn chances(odds: &Odds) -> Vec<f64> {
    odds.fighters
        .iter()
        .map(|(_, estimate)| estimate.value)
        .collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found
            .iter()
            .zip_eq(expected)
            .all(|(a, b)| (a - b).abs() < tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn class_odds_are_the_known_ones() {
    for (counts, expected) in [
        ([3, 2, 1], [12.0 / 25.0, 3.0 / 25.0, 2.0 / 5.0]),
        ([10, 5, 2], [0.346294, 0.074524, 0.579181]),
    ] {
        let odds = exact(&question(participants(counts), counts.iter().sum()));
        assert_close(
            &odds
                .classes
                .iter()
                .map(|(.., estimate)| estimate.value)
                .collect_vec(),
            &expected,
            5e-7,
        );
    }
}

#[test]
fn class_counts_and_subsets_agree() {
    for (counts, drawn) in [
        ([3, 2, 1], 6),
        ([10, 5, 2], 17),
        ([6, 4, 1], 5),
        ([3, 3, 0], 2),
    ] {
        let question = question(participants(counts), drawn);
        let singly = question
            .candidates
            .iter()
            .map(|seat| vec![*seat])
            .collect_vec();
        let by_subsets =
            exact::solve(&mut Referee::new(question.cast.clone(), 0), &singly, drawn).unwrap();
        assert_close(&by_subsets, &chances(&exact(&question)), 1e-10);
    }
}

/// Four standard errors of a proportion near one half.
const BATTLES: u64 = 10_000;
const TOLERANCE: f64 = 0.02;

#[test]
fn exact_odds_match_the_champions_of_the_real_engine() {
    for cast in [
        participants([3, 2, 1]),
        participants([10, 5, 2]),
        lucky_heroes(6),
    ] {
        let size = cast.size();
        let question = question(cast, size);
        let mut shares = vec![0.0; size];
        for seed in 0..BATTLES {
            let mut ring = Elimination::start(question.cast.clone(), Seed(seed as _));
            shares[ring
                .advance(u64::MAX)
                .unwrap()
                .progress
                .champion()
                .unwrap()
                .index()] += 1.0 / BATTLES as f64;
        }
        assert_close(&shares, &chances(&exact(&question)), TOLERANCE);
    }
}

#[test]
fn sampling_matches_exact_odds_also_for_a_draw() {
    for question in [
        question(lucky_heroes(8), 8),
        question(lucky_heroes(8), 3),
        question(participants([5, 2, 1]), 4),
    ] {
        let shares = sampled(&question, BATTLES)
            .iter()
            .map(|estimate| estimate.value)
            .collect_vec();
        assert_close(&shares, &chances(&exact(&question)), TOLERANCE);
    }
}

#[test]
fn sampling_gives_the_same_answer_on_any_number_of_threads() {
    let question = question(lucky_heroes(30), 12);
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| sampled(&question, 5000))
    };
    assert_eq!(on(1), on(7));
}
