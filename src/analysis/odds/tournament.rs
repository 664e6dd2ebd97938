//! Each fighter's chance to win a simulated tournament, and to reach each round of a knockout.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::{Method, Odds, Question, Sampling};
use crate::error::{Error, Result};
use crate::kinds::tournament::engine::board::{Round, Stage, Status};
use crate::kinds::tournament::engine::bracket::{Bracket, Feed};
use crate::kinds::tournament::engine::{Director, Tournament};
use crate::kinds::tournament::terms::Format;
use crate::model::statistics::Estimate;
use crate::model::{Seat, Seed};
use crate::rng::{Dice, Purpose};
use crate::rules::{Cast, Referee};

/// About how many duels can be worked out in a few seconds.
const PATIENCE: u64 = 40_000_000;

/// Who may come out of a match, each with its chance. `None` is nobody.
type Chances = Vec<(Option<Seat>, f64)>;

/// For each round of a knockout after the first, and last for the title: a figure for each seat.
type Reach = Vec<Vec<f64>>;

pub struct Forecast {
    pub titles: Odds,
    /// The name of each round after the first, with each seat's chance to reach it.
    pub rounds: Vec<(String, Vec<Estimate>)>,
}

/// `progress` is told of trials as they are done, and of how many there are.
pub fn forecast(
    director: &Director,
    sampling: Sampling,
    progress: &(dyn Fn(u64, u64) -> Result<()> + Sync),
) -> Result<Forecast> {
    let (tournament, cast) = (&director.tournament, director.cast());
    let exact = match knockout_bracket(tournament)
        .filter(|_| !sampling.is_forced && cast.rules.has_exact_chances())
    {
        Some(bracket) => solve(tournament, bracket, cast)?,
        None => None,
    };
    let (method, trials, mut reach) = match exact {
        Some(reach) => (Method::Exact, 0, reach),
        None => {
            let trials = sampling
                .trials
                .unwrap_or_else(|| usual_trials(tournament, cast));
            (
                Method::MonteCarlo,
                trials,
                sample(tournament, cast, trials, sampling.seed, progress)?,
            )
        }
    };
    let estimate = |figure| match method {
        Method::Exact => Estimate::exact(figure),
        Method::MonteCarlo => Estimate::wilson(figure, trials),
    };
    let everyone = Question {
        cast: cast.clone(),
        candidates: Seat::all(cast.size()).collect(),
        drawn: cast.size(),
    };
    let titles = everyone.summarise(method, trials, &reach.pop().unwrap_or_default(), estimate);
    let rounds = reach.into_iter().zip(2..).map(|(figures, number)| {
        (
            tournament.round_name(Round::main(number)),
            figures.into_iter().map(estimate).collect(),
        )
    });
    Ok(Forecast {
        titles,
        rounds: rounds.collect(),
    })
}

fn knockout_bracket(tournament: &Tournament) -> Option<&Bracket> {
    tournament
        .bracket
        .as_deref()
        .filter(|_| tournament.terms.format() == Format::Knockout)
}

fn no_reach(tournament: &Tournament) -> Reach {
    let size = tournament.board.size();
    let rounds = knockout_bracket(tournament).map_or(1, |_| size.next_power_of_two().ilog2());
    vec![vec![0.0; size]; rounds as usize]
}

/// Follows the chances through the bracket. `None` if that would take too long.
fn solve(tournament: &Tournament, bracket: &Bracket, cast: &Arc<Cast>) -> Result<Option<Reach>> {
    let mut referee = Referee::new(cast.clone(), cast.pairs().min(PATIENCE));
    let mut patience = PATIENCE / cast.rules.cost_of_a_chance();
    let (mut winners, mut reach) = (Vec::<Chances>::new(), no_reach(tournament));
    for (one, fixture) in tournament.board.matches().iter().zip(&bracket.fixtures) {
        if one.round.stage == Stage::ThirdPlace {
            winners.push(Chances::new());
            continue;
        }
        let [a, b] = fixture.feeds.map(|feed| match feed {
            Feed::Seed(seat) => vec![(Some(seat), 1.0)],
            Feed::Winner(from) | Feed::Loser(from) => std::mem::take(&mut winners[from.index()]),
        });
        let round = one.round.number as usize;
        if round > 1 {
            credit(&mut reach[round - 2], a.iter().chain(&b));
        }
        let Some(left) = patience.checked_sub((a.len() * b.len()) as u64) else {
            return Ok(None);
        };
        patience = left;
        winners.push(match one.is_decided() {
            true => vec![(one.outcome.winner, 1.0)],
            false => meet(tournament, &mut referee, &a, &b)?,
        });
    }
    if let Some((titles, champions)) = reach.last_mut().zip(winners.last()) {
        credit(titles, champions.iter());
    }
    Ok(Some(reach))
}

fn credit<'a>(figures: &mut [f64], chances: impl Iterator<Item = &'a (Option<Seat>, f64)>) {
    for (seat, chance) in chances.filter_map(|&(seat, chance)| Some((seat?, chance))) {
        figures[seat.index()] += chance;
    }
}

fn meet(
    tournament: &Tournament,
    referee: &mut Referee,
    of_a: &Chances,
    of_b: &Chances,
) -> Result<Chances> {
    let staying =
        |seat: Option<Seat>| seat.filter(|seat| !tournament.board.account(*seat).has_withdrawn);
    let mut winners = BTreeMap::new();
    for (&(a, chance_of_a), &(b, chance_of_b)) in of_a.iter().cartesian_product(of_b) {
        let (a, b) = (staying(a), staying(b));
        let a_wins = match (a, b) {
            (Some(a), Some(b)) => to_win_most(referee.chance(a, b)?, tournament.terms.best_of)?,
            (a, _) => f64::from(a.is_some()),
        };
        for (winner, chance) in [(a, a_wins), (b, 1.0 - a_wins)] {
            *winners.entry(winner).or_insert(0.0) += chance_of_a * chance_of_b * chance;
        }
    }
    Ok(winners
        .into_iter()
        .filter(|(_, chance)| *chance > 0.0)
        .collect())
}

/// Playing on after a match is won would change no winner, so all its games may be counted.
fn to_win_most(chance: f64, games: u32) -> Result<f64> {
    if games == 1 || chance == 0.0 || chance == 1.0 {
        return Ok(chance);
    }
    Ok(Binomial::new(chance, games.into())
        .map_err(Error::failed)?
        .sf(u64::from(games / 2)))
}

fn usual_trials(tournament: &Tournament, cast: &Cast) -> u64 {
    let size = tournament.board.size() as u64;
    let games =
        tournament.terms.planned_matches(size as usize) * u64::from(tournament.terms.best_of);
    let pairing = u64::from(tournament.rounds_to_pair()) * (size * size + size.pow(3) / 100);
    (PATIENCE / ((3 + cast.rules.cost_of_a_duel()) * games + pairing)).clamp(20, 100_000)
}

/// How often each seat gets how far. Each trial has its own dice, so threads cannot change the answer.
fn sample(
    start: &Tournament,
    cast: &Arc<Cast>,
    trials: u64,
    seed: Seed,
    progress: &(dyn Fn(u64, u64) -> Result<()> + Sync),
) -> Result<Reach> {
    let duels = trials.saturating_mul(start.terms.planned_matches(cast.size()));
    let (referee, threads) = (
        Referee::new(cast.clone(), duels),
        rayon::current_num_threads(),
    );
    let share = |first: usize| {
        let (mut referee, mut reach) = (referee.clone(), no_reach(start));
        for trial in (first as u64..trials).step_by(threads) {
            let seed = Seed(Dice::new(seed, Purpose::Trial, trial).below(i64::MAX as u64) as i64);
            count_in(&mut reach, &play_out(start.clone(), &mut referee, seed)?);
            progress(1, trials)?;
        }
        Ok(reach)
    };
    let shares: Vec<Reach> = (0..threads)
        .into_par_iter()
        .map(share)
        .collect::<Result<_>>()?;
    let mut total = no_reach(start);
    for share in shares {
        total
            .iter_mut()
            .flatten()
            .zip(share.into_iter().flatten())
            .for_each(|(sum, count)| *sum += count);
    }
    Ok(total)
}

fn play_out(mut tournament: Tournament, referee: &mut Referee, seed: Seed) -> Result<Tournament> {
    while let Some((id, pair)) = tournament.next_to_play() {
        let (_, outcome) = tournament.fight(id, pair, referee, seed)?;
        tournament.decide(id, Status::Played, outcome);
        if let Some(draw) = tournament.due_draw() {
            tournament.add_round(draw.round, &draw.best());
        }
    }
    Ok(tournament)
}

fn count_in(reach: &mut Reach, played: &Tournament) {
    let Some((titles, rounds)) = reach.split_last_mut() else {
        return;
    };
    played
        .champion()
        .into_iter()
        .for_each(|seat| titles[seat.index()] += 1.0);
    for one in played
        .board
        .matches()
        .iter()
        .filter(|one| one.round.stage == Stage::Main)
    {
        if let Some(counts) = (one.round.number as usize)
            .checked_sub(2)
            .and_then(|at| rounds.get_mut(at))
        {
            one.seats().for_each(|seat| counts[seat.index()] += 1.0);
        }
    }
}
