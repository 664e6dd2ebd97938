use super::*;
use crate::input::roster::SAMPLES;
use crate::kinds::duels::Referees;
use crate::kinds::ring::engine::RingEngine;
use crate::kinds::tournament::engine::TournamentEngine;
use crate::kinds::tournament::engine::log::EntryAction;
use crate::kinds::tournament::settings::{TournamentFormat, TournamentSettings};
use crate::kinds::{Engine, TournamentOptions};
use crate::model::time::EntryTime;
use crate::rules::Selection;
use crate::testing::{cast, rules};

fn participants(counts: [usize; 3]) -> Cast {
    let classes = ["Warrior", "Mage", "Rogue"].into_iter().zip(counts);
    let lines = classes
        .flat_map(|(class, count)| (0..count).map(move |n| format!("{class} {n},{class}")))
        .join("\n");
    let csv = format!("name,class\n{lines}");
    cast(rules("classic", &[]).unwrap(), &csv, None).unwrap()
}

fn lucky_heroes(size: usize) -> Cast {
    let everyone = cast(rules("heroes", &["luck=60"]).unwrap(), SAMPLES[1].2, None).unwrap();
    everyone.select(&Selection::Drawn(size), Seed(4)).unwrap()
}

fn question(cast: Cast, drawn: usize) -> RingQuestion {
    RingQuestion {
        candidates: (1..=cast.size() as u32).map(Seat).collect(),
        cast: cast.into(),
        drawn,
    }
}

fn exact(question: &RingQuestion) -> Odds {
    let odds = question
        .answer(Sampling::default(), &|_, _| Ok(()))
        .unwrap();
    assert_eq!(odds.method, OddsMethod::Exact);
    odds
}

fn sampled(question: &RingQuestion, trials: u64) -> Vec<Estimate> {
    let sampling = Sampling {
        trials: Some(trials),
        is_forced: true,
        ..Sampling::default()
    };
    let odds = question.answer(sampling, &|_, _| Ok(())).unwrap();
    odds.fighters.into_iter().map(|(_, odds)| odds).collect()
}

fn chances(odds: &Odds) -> Vec<f64> {
    odds.fighters
        .iter()
        .map(|(_, estimate)| estimate.value)
        .collect()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let mut gaps = found.iter().zip_eq(expected).map(|(a, b)| (a - b).abs());
    let is_close = gaps.all(|gap| gap < tolerance);
    assert!(is_close, "{found:?} is not {expected:?}");
}

#[test]
fn class_odds_are_the_known_ones() {
    for (counts, expected) in [
        ([3, 2, 1], [12.0 / 25.0, 3.0 / 25.0, 2.0 / 5.0]),
        ([10, 5, 2], [0.346294, 0.074524, 0.579181]),
    ] {
        let odds = exact(&question(participants(counts), counts.iter().sum()));
        let found = odds.classes.iter().map(|(.., estimate)| estimate.value);
        assert_close(&found.collect_vec(), &expected, 5e-7);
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
        let singly = question.candidates.chunks(1).map(Vec::from).collect_vec();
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
            let mut ring = RingEngine::start(referees(&question.cast, seed as _));
            let champion = ring.advance(u64::MAX).unwrap().progress.champion();
            shares[champion.unwrap().index()] += 1.0 / BATTLES as f64;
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
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap().install(|| sampled(&question, 5000))
    };
    assert_eq!(on(1), on(7));
}

/// After two matches, and the withdrawal of a seed whose foe is not known yet.
fn knockout_under_way(cast: &Arc<Cast>, best_of: u32) -> TournamentEngine {
    let options = TournamentOptions {
        best_of: Some(best_of),
        has_third_place: true,
        ..TournamentOptions::default()
    };
    let settings =
        TournamentSettings::new(TournamentFormat::Knockout, &options, cast.size()).unwrap();
    let (mut engine, _) = TournamentEngine::start(
        settings,
        referees(cast, 1),
        cast.fighters.iter().map(Into::into).collect(),
        None,
    )
    .unwrap();
    engine.advance(2).unwrap();
    let withdrawal = EntryAction::Withdraw(Seat(3));
    engine.enter(withdrawal, EntryTime::now(), &drop).unwrap();
    engine
}

fn forecast(engine: &TournamentEngine, sampling: Sampling) -> tournament::Forecast {
    tournament::forecast(&engine.tournament, engine.cast(), sampling, &|_, _| Ok(())).unwrap()
}

fn referees(cast: &Arc<Cast>, seed: i64) -> Referees {
    Referees::single((Referee::new(cast.clone(), cast.size() as u64), Seed(seed)))
}

#[test]
fn exact_knockout_odds_agree_with_the_champions_of_played_tournaments() {
    const PLAYED: i64 = 20_000;
    for (cast, best_of) in [
        (lucky_heroes(11), 1),
        (lucky_heroes(11), 3),
        (participants([5, 4, 2]), 5),
    ] {
        let cast = Arc::new(cast);
        let options = TournamentOptions {
            best_of: Some(best_of),
            ..TournamentOptions::default()
        };
        let settings =
            TournamentSettings::new(TournamentFormat::Knockout, &options, cast.size()).unwrap();
        let start = |seed| {
            TournamentEngine::start(
                settings.clone(),
                referees(&cast, seed),
                cast.fighters.iter().map(Into::into).collect(),
                None,
            )
            .unwrap()
            .0
        };
        let champions =
            (0..PLAYED).map(|seed| start(seed).advance(u64::MAX).unwrap().progress.champion());
        let titles = champions.flatten().counts();

        let odds = forecast(&start(0), Sampling::default()).titles;
        assert!(odds.method == OddsMethod::Exact && titles.len() > 2);
        for (seat, Estimate { value, .. }) in odds.fighters {
            let share = titles
                .get(&seat)
                .map_or(0.0, |titles| *titles as f64 / PLAYED as f64);
            let error = (value * (1.0 - value) / PLAYED as f64).sqrt();
            assert!(
                (share - value).abs() <= 4.0 * error + 1e-4,
                "seat {seat}: {share}, not {value}"
            );
        }
    }
}

#[test]
fn simulated_and_exact_chances_to_reach_each_round_agree() {
    let engine = knockout_under_way(&lucky_heroes(11).into(), 3);
    let [exact, simulated] = [false, true].map(|is_forced| {
        let sampling = Sampling {
            is_forced,
            trials: Some(20_000),
            ..Sampling::default()
        };
        forecast(&engine, sampling)
    });
    assert_eq!(exact.titles.method, OddsMethod::Exact);
    assert_eq!(simulated.titles.method, OddsMethod::MonteCarlo);
    assert_eq!(exact.titles.fighters[2].1.value, 0.0);
    let rounds = exact.rounds.iter().zip(&simulated.rounds);
    for (((name, exact), (_, simulated)), places) in rounds.zip_eq([8.0, 4.0, 2.0]) {
        let total: f64 = exact.iter().map(|chance| chance.value).sum();
        assert!((total - places).abs() < 1e-9, "{name}");
        for (a, b) in exact.iter().zip(simulated) {
            assert!((a.value - b.value).abs() < 0.015, "{name}");
        }
    }
}

#[test]
fn the_odds_of_a_swiss_agree_with_the_champions_of_played_ones() {
    const PLAYED: i64 = 2000;
    for (size, rounds) in [(5, 3), (9, 4)] {
        let cast = Arc::new(lucky_heroes(size));
        let options = TournamentOptions {
            rounds: Some(rounds),
            ..TournamentOptions::default()
        };
        let settings = TournamentSettings::new(TournamentFormat::Swiss, &options, size).unwrap();
        let start = |seed| {
            let entrants = cast.fighters.iter().map(Into::into).collect();
            TournamentEngine::start(settings.clone(), referees(&cast, seed), entrants, None)
                .unwrap()
                .0
        };
        let champions =
            (0..PLAYED).map(|seed| start(seed).advance(u64::MAX).unwrap().progress.champion());
        let titles = champions.flatten().counts();

        let sampling = Sampling {
            trials: Some(PLAYED as u64),
            ..Sampling::default()
        };
        for (seat, Estimate { value, .. }) in forecast(&start(0), sampling).titles.fighters {
            let share = titles
                .get(&seat)
                .map_or(0.0, |titles| *titles as f64 / PLAYED as f64);
            let error = (2.0 * value * (1.0 - value) / PLAYED as f64).sqrt();
            assert!(
                (share - value).abs() <= 4.0 * error + 3e-4,
                "{size} fighters, seat {seat}: {share}, not {value}"
            );
        }
    }
}
