//! Each fighter's chance to win a tournament, and to reach each round of a knockout.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;
use statrs::distribution::{Binomial, DiscreteCDF};

use super::{Arc, Odds, OddsMethod, RingQuestion, Sampling, TrialProgress};
use crate::error::{Error, Result};
use crate::kinds::tournament::engine::Tournament;
use crate::kinds::tournament::engine::bracket::{Bracket, Feed};
use crate::kinds::tournament::engine::scoreboard::{Outcome, Round, Stage, Status};
use crate::model::statistics::Estimate;
use crate::model::{MatchId, Seat, Seed};
use crate::ratings::Strengths;
use crate::rng::Key;
use crate::rules::{Cast, DryRun, Referee};

/// About how many duels can be worked out in a few seconds.
const WORK_LIMIT: u64 = 40_000_000;

/// Who may come out of a match, each with its chance. `None` is nobody.
type Chances = Vec<(Option<Seat>, f64)>;

/// A figure for each seat, for each round of a knockout after the first and lastly for the title.
pub(super) type Reach = Vec<Vec<f64>>;

/// The odds of a tournament: for the title, and for reaching each round.
pub struct Forecast {
    pub titles: Odds,
    /// The name of each round after the first, with each seat's chance to reach it.
    pub rounds: Vec<(String, Vec<Estimate>)>,
}

/// What decides the matches that are yet to be played: the rules, or ratings.
#[derive(Clone)]
pub(super) enum MatchModel<'a> {
    Rules(Box<Referee>),
    Ratings(&'a Strengths),
}

impl Forecast {
    /// `rounds` are those after the first.
    pub(super) fn new(
        tournament: &Tournament,
        mut titles: Odds,
        rounds: Vec<Vec<Estimate>>,
    ) -> Self {
        titles
            .fighters
            .retain(|(seat, _)| tournament.has_entrant(*seat));
        let names = (2..).map(|number| tournament.round_name(Round::main(number)));
        Self {
            titles,
            rounds: names.zip(rounds).collect(),
        }
    }
}

/// The odds of a tournament that its rules decide.
pub fn forecast(
    tournament: &Tournament,
    cast: &Arc<Cast>,
    sampling: Sampling,
    progress: TrialProgress,
) -> Result<Forecast> {
    let model = |duels| MatchModel::Rules(Referee::new(cast.clone(), duels).into());
    let bracket = tournament
        .single_elimination()
        .filter(|_| !sampling.is_forced && cast.rules.has_exact_chances());
    let exact =
        bracket.map(|bracket| solve(tournament, bracket, model(cast.pairs().min(WORK_LIMIT))));
    let (method, trials, mut reach) = match exact.transpose()?.flatten() {
        Some(reach) => (OddsMethod::Exact, 0, reach),
        None => {
            let usual = || usual_trials(tournament, cast.rules.cost_of_a_duel());
            let trials = sampling.trials.unwrap_or_else(usual);
            let model =
                model(trials.saturating_mul(tournament.settings.planned_matches(cast.size())));
            let reach = sample(tournament, &model, trials, sampling.seed, progress)?;
            (OddsMethod::MonteCarlo, trials, reach)
        }
    };
    let everyone = RingQuestion::among(cast, Seat::all(cast.size()).collect());
    let titles = everyone.summarise(method, trials, &reach.pop().unwrap_or_default());
    let estimate = |figure: &f64| method.estimate(*figure, trials);
    let rounds = reach.iter().map(|all| all.iter().map(estimate).collect());
    Ok(Forecast::new(tournament, titles, rounds.collect()))
}

fn no_reach(tournament: &Tournament) -> Reach {
    let size = tournament.scoreboard.size();
    let rounds = tournament.single_elimination().map_or(1, Bracket::rounds);
    vec![vec![0.0; size]; rounds as usize]
}

/// Propagates exact chances through the bracket. `None` if that would take too long.
pub(super) fn solve(
    tournament: &Tournament,
    bracket: &Bracket,
    mut model: MatchModel,
) -> Result<Option<Reach>> {
    let mut work_left = match &model {
        MatchModel::Rules(referee) => WORK_LIMIT / referee.cast().rules.cost_of_a_chance(),
        MatchModel::Ratings(_) => WORK_LIMIT,
    };
    let (mut winners, mut reach) = (Vec::<Chances>::new(), no_reach(tournament));
    for (one, fixture) in tournament
        .scoreboard
        .matches()
        .iter()
        .zip(&bracket.fixtures)
    {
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
        let Some(left) = work_left.checked_sub((a.len() * b.len()) as u64) else {
            return Ok(None);
        };
        work_left = left;
        winners.push(match one.is_decided() {
            true => vec![(one.outcome.winner, 1.0)],
            false => meet(tournament, one.round, &mut model, &a, &b)?,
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
    round: Round,
    model: &mut MatchModel,
    of_a: &Chances,
    of_b: &Chances,
) -> Result<Chances> {
    let staying = |seat: Option<Seat>| seat.filter(|seat| tournament.is_playing(*seat));
    let mut winners = BTreeMap::new();
    let games = tournament.best_of(round);
    for (&(a, chance_of_a), &(b, chance_of_b)) in of_a.iter().cartesian_product(of_b) {
        let (a, b) = (staying(a), staying(b));
        let a_wins = match (a, b) {
            (Some(a), Some(b)) => model.chance([a, b], games)?,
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

impl MatchModel<'_> {
    /// The chance that the first of a pair wins a match of a knockout.
    fn chance(&mut self, [a, b]: [Seat; 2], games: u32) -> Result<f64> {
        match self {
            Self::Rules(referee) => to_win_most(referee.chance(a, b)?, games),
            // A rating counts matches, however many games they have.
            Self::Ratings(strengths) => Ok(strengths.chance(a, b)),
        }
    }

    fn play(
        &mut self,
        tournament: &Tournament,
        id: MatchId,
        [a, b]: [Seat; 2],
        seed: Seed,
    ) -> Result<Outcome> {
        let strengths = match self {
            Self::Rules(referee) => return Ok(tournament.fight(id, [a, b], referee, seed)?.1),
            Self::Ratings(strengths) => strengths,
        };
        let tie = match tournament.bracket {
            Some(_) => 0.0,
            None => strengths.chance_of_a_tie(a, b),
        };
        let (draw, halfway) = (Key::of_duel(seed, id.0.into(), 1), strengths.chance(a, b));
        let (score, winner) =
            match [halfway - tie / 2.0, halfway + tie / 2.0].map(|bound| draw.chance(bound)) {
                [true, _] => ([1, 0], Some(a)),
                [_, true] => ([0, 0], None),
                _ => ([0, 1], Some(b)),
            };
        Ok(Outcome {
            score: Some(score.into()),
            winner,
        })
    }
}

/// The chance to win a best-of series: a binomial tail, since playing on after it is won changes no winner.
fn to_win_most(chance: f64, games: u32) -> Result<f64> {
    if games == 1 || chance == 0.0 || chance == 1.0 {
        return Ok(chance);
    }
    Ok(Binomial::new(chance, games.into())
        .map_err(Error::failed)?
        .sf(u64::from(games / 2)))
}

/// Roughly how long a forecast takes on one core, where it may be long.
pub fn duration(tournament: &Tournament, cast: &Arc<Cast>, sampling: Sampling) -> Duration {
    let trials = sampling
        .trials
        .unwrap_or_else(|| usual_trials(tournament, cast.rules.cost_of_a_duel()));
    let has_long_duels = !tournament.settings.is_manual && !cast.rules.has_exact_chances();
    let duels = if has_long_duels {
        trials.saturating_mul(games(tournament))
    } else {
        0
    };
    let pairing = trials as f64 * work_of_pairing(tournament) as f64 / WORK_LIMIT as f64;
    DryRun::duration(cast, duels).saturating_add(Duration::from_secs_f64(pairing))
}

fn games(tournament: &Tournament) -> u64 {
    tournament
        .settings
        .planned_matches(tournament.scoreboard.size())
        * u64::from(tournament.settings.best_of)
}

/// The work of pairing the remaining rounds of a Swiss, in units of one duel.
fn work_of_pairing(tournament: &Tournament) -> u64 {
    let size = tournament.scoreboard.size() as u64;
    u64::from(tournament.rounds_to_pair()) * (6 * size * size + size.pow(3) / 100)
}

pub(super) fn usual_trials(tournament: &Tournament, cost_of_a_duel: u64) -> u64 {
    let work = (3 + cost_of_a_duel) * games(tournament) + work_of_pairing(tournament);
    (WORK_LIMIT / work).clamp(20, 100_000)
}

/// How often each seat gets how far. Each trial has its own dice, so threads cannot change the answer.
pub(super) fn sample(
    start: &Tournament,
    model: &MatchModel,
    trials: u64,
    seed: Seed,
    progress: TrialProgress,
) -> Result<Reach> {
    let threads = rayon::current_num_threads();
    let share = |first: usize| {
        let (mut model, mut reach) = (model.clone(), no_reach(start));
        for trial in (first as u64..trials).step_by(threads) {
            let seed = seed.of_trial(trial);
            count_in(&mut reach, &play_out(start.clone(), &mut model, seed)?);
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
        let pairs = total.iter_mut().flatten().zip(share.into_iter().flatten());
        pairs.for_each(|(sum, count)| *sum += count);
    }
    Ok(total)
}

fn play_out(mut tournament: Tournament, model: &mut MatchModel, seed: Seed) -> Result<Tournament> {
    loop {
        if let Some(round) = tournament.waiting_round() {
            tournament.add_round(round, &tournament.pair_round(round, &drop));
        }
        let Some((id, pair)) = tournament.next_to_play() else {
            return Ok(tournament);
        };
        let outcome = model.play(&tournament, id, pair, seed)?;
        tournament.decide(id, Status::Played, outcome);
    }
}

fn count_in(reach: &mut Reach, played: &Tournament) {
    let Some((titles, rounds)) = reach.split_last_mut() else {
        return;
    };
    if let Some(seat) = played.champion() {
        titles[seat.index()] += 1.0;
    }
    for one in played.scoreboard.matches() {
        let after_first = (one.round.number as usize).checked_sub(2);
        let at = after_first.filter(|_| one.round.stage == Stage::Main);
        if let Some(counts) = at.and_then(|at| rounds.get_mut(at)) {
            one.seats().for_each(|seat| counts[seat.index()] += 1.0);
        }
    }
}
