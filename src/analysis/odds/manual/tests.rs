//! The odds of made-up clubs, held against the chances that their true strengths give.

use super::*;
use crate::kinds::TournamentOptions;
use crate::kinds::tournament::settings::{TournamentFormat, TournamentSettings};
use crate::model::Seed;
use crate::ratings::tests::Players;

const SPREADS: [f64; 5] = [0.3, 0.65, 1.0, 1.35, 1.7];

/// By seat: what is stated of its title, and its true chance.
fn titles(
    format: TournamentFormat,
    size: usize,
    games: usize,
    spread: f64,
    club: u64,
) -> Vec<(Estimate, f64)> {
    const TRIALS: u64 = 10_000;
    let mut players = Players::new(size, spread, club);
    players.play_rounds(0..size, games);
    let settings = TournamentSettings::new(format, &TournamentOptions::default(), size);
    let mut tournament = Tournament::new(settings.unwrap(), size);
    if let Some(round) = tournament.waiting_round() {
        tournament.add_round(round, &tournament.pair_round(round, &drop));
    }
    let sampling = Sampling {
        trials: Some(TRIALS),
        ..Sampling::default()
    };
    let stated = forecast(&tournament, &players.form(), sampling, &|_, _| Ok(())).unwrap();

    let truth = MatchModel::Ratings(&Strengths {
        by_seat: players.strengths,
        tie_share: 0.0,
    });
    let (mut reach, of) = match tournament.single_elimination() {
        Some(bracket) => (solve(&tournament, bracket, truth).unwrap().unwrap(), 1),
        None => (
            sample(&tournament, &truth, TRIALS, Seed(2), &|_, _| Ok(())).unwrap(),
            TRIALS,
        ),
    };
    let true_titles = reach.pop().unwrap();
    let pairs = stated.titles.fighters.into_iter().zip(true_titles);
    let pair = |((_, stated), figure): (_, f64)| (stated, figure / of as f64);
    pairs.map(pair).collect()
}

/// In points: by how much the favourite's stated chance is above its true one.
fn excess(titles: &[(Estimate, f64)]) -> f64 {
    let (stated, truth) = titles
        .iter()
        .max_by(|a, b| a.0.value.total_cmp(&b.0.value))
        .unwrap();
    100.0 * (stated.value - truth)
}

fn coverage(clubs: &[Vec<(Estimate, f64)>]) -> f64 {
    let is_covered =
        |(stated, truth): &(Estimate, f64)| f64::from((stated.low..=stated.high).contains(truth));
    mean(&clubs.iter().flatten().map(is_covered).collect_vec())
}

/// So many for each spread, one spread after the other.
fn clubs(
    format: TournamentFormat,
    size: usize,
    games: usize,
    each: usize,
) -> Vec<Vec<(Estimate, f64)>> {
    let first = 1000 * (100 * size + games);
    let club = |at: usize| titles(format, size, games, SPREADS[at / each], (first + at) as u64);
    (0..SPREADS.len() * each)
        .into_par_iter()
        .map(club)
        .collect()
}

fn mean_excess(clubs: &[Vec<(Estimate, f64)>]) -> f64 {
    mean(&clubs.iter().map(|club| excess(club)).collect_vec())
}

#[test]
fn a_favourite_after_four_games_is_not_flattered() {
    let clubs = clubs(TournamentFormat::Knockout, 8, 4, 40);
    assert!(mean_excess(&clubs).abs() < 5.0 && coverage(&clubs) > 0.92);
}

#[test]
#[ignore = "takes a minute"]
fn the_other_formats_are_as_true() {
    use TournamentFormat::{Double, League, Swiss};
    for (format, games) in itertools::iproduct!([Double, Swiss, League], [4, 20]) {
        let clubs = clubs(format, 8, games, 20);
        let (excess, coverage) = (mean_excess(&clubs), coverage(&clubs));
        println!("{format}, {games} games: {excess:+.1}, covered {coverage:.3}");
        assert!(excess.abs() < 5.0 && coverage > 0.92, "{format} {games}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn the_manual_has_the_table_of_stated_and_true_chances() {
    const EACH: usize = 40;
    let (mut table, mut all) = (String::new(), Vec::new());
    for size in [4, 8, 16, 32] {
        table += &format!("| {size} |");
        for games in [1, 2, 4, 10, 20, 50] {
            let clubs = clubs(TournamentFormat::Knockout, size, games, EACH);
            let [overall, close, wide] =
                [&clubs[..], &clubs[..2 * EACH], &clubs[3 * EACH..]].map(mean_excess);
            assert!(
                overall.abs() < 5.0,
                "{size} players, {games} games: {overall}\n{table}"
            );
            // Adding zero takes the sign off a zero.
            let [overall, close, wide] = [overall, close, wide].map(|points| points.round() + 0.0);
            table += &format!(" **{overall:+}** ({close:+}, {wide:+}) |");
            all.extend(clubs);
        }
        table += "\n";
    }
    let page = include_str!("../../../../docs/ratings.md");
    let covered = format!("{:.0}%", 100.0 * coverage(&all));
    assert!(
        page.contains(&table) && page.contains(&format!("true chance {covered} of the time")),
        "{table}{covered}"
    );
}
