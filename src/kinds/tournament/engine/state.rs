//! A tournament as it stands, and what follows from each result.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::amendment::StandingAmendment;
use super::bracket::{Bracket, BracketDraw, Feed};
use super::entrants::{Entrant, EntrantStatus};
use super::journal::Change;
use super::league;
use super::scoreboard::{Match, Outcome, Round, Scoreboard, Stage, Status};
use crate::error::Result;
use crate::kinds::tournament::TournamentFormat;
use crate::kinds::tournament::settings::{FormatSettings, TournamentSettings};
use crate::model::{DecidedBy, Duel, Fight, MatchId, Score, Seat, Seed, Side};
use crate::rng::{Dice, Key, Purpose};
use crate::rules::Referee;

/// The duels of one match, each with its fight if it had one.
pub type Games = Vec<(Duel, Option<Fight>)>;

/// The state of a tournament: its settings, its entrants, its bracket and its matches.
#[derive(Clone)]
pub struct Tournament {
    pub settings: Arc<TournamentSettings>,
    /// By seat.
    pub entrants: Vec<Entrant>,
    /// `None` in a Swiss or a league.
    pub bracket: Option<Arc<Bracket>>,
    pub scoreboard: Scoreboard,
    /// The step that is being taken, or was taken last.
    pub step: u64,
    pub amendments: Vec<StandingAmendment>,
    /// What the step in hand has changed, besides matches.
    pub(super) changes: Vec<Change>,
}

impl Tournament {
    /// Its bracket, if one loss puts a fighter out.
    pub fn single_elimination(&self) -> Option<&Bracket> {
        let is_knockout = self.settings.format() == TournamentFormat::Knockout;
        self.bracket.as_deref().filter(|_| is_knockout)
    }

    /// Before the first step. A Swiss has yet to be paired.
    pub fn new(settings: TournamentSettings, size: usize) -> Self {
        let matches = match settings.shape {
            FormatSettings::League { legs } => league::fixtures(size, legs),
            _ => Vec::new(),
        };
        let mut tournament = Self::of(settings, size, matches);
        if let Some(bracket) = tournament.bracket.clone() {
            let all = (0..bracket.fixtures.len()).map(MatchId::from_index);
            tournament.fill(&bracket, all);
        }
        tournament.scoreboard.take_changes();
        tournament
    }

    /// A tournament with its opening field and exactly these matches.
    pub fn of(settings: TournamentSettings, size: usize, matches: Vec<Match>) -> Self {
        let draw = BracketDraw::of_seeds(&Seat::all(size).collect_vec());
        let bracket = Bracket::new(settings.shape, draw);
        Self {
            entrants: Seat::all(size).map(Entrant::opening).collect(),
            amendments: Vec::new(),
            changes: Vec::new(),
            scoreboard: Scoreboard::new(size, settings.points, matches),
            bracket: bracket.map(Arc::new),
            settings: settings.into(),
            step: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.scoreboard.is_settled() && self.waiting_round().is_none()
    }

    /// The round of the next match, or else the one that waits to be paired, or else the last.
    pub fn current_round(&self) -> Option<Round> {
        let next = self.scoreboard.next().map(|(_, next)| next.round);
        let last = || Some(self.scoreboard.matches().last()?.round);
        next.or_else(|| self.waiting_round().map(Round::main))
            .or_else(last)
    }

    /// The latest round that has a result, or 0.
    pub fn last_round_begun(&self) -> u32 {
        let matches = self.scoreboard.matches().iter();
        let begun = matches.filter(|one| one.has_result() && !one.is_by_withdrawal);
        begun
            .map(|one| self.main_round_of(one.round))
            .max()
            .unwrap_or(0)
    }

    /// The rounds of the main bracket, or 0 if there is none.
    pub fn main_rounds(&self) -> u32 {
        self.bracket.as_ref().map_or(0, |bracket| bracket.rounds())
    }

    /// The main round that a round goes with. The grand final comes after the last.
    pub fn main_round_of(&self, Round { stage, number }: Round) -> u32 {
        match stage {
            Stage::Main => number,
            Stage::Losers => number.div_ceil(2) + 1,
            Stage::ThirdPlace => self.main_rounds(),
            Stage::GrandFinal => self.main_rounds() + 1,
        }
    }

    /// Whether the worse seed won the duel.
    pub fn is_upset(&self, one: &Match) -> bool {
        let seed = |seat: Option<Seat>| seat.map(|seat| self.entrant(seat).seed);
        one.duellists().is_some() && seed(one.outcome.winner) > seed(one.loser())
    }

    /// Whether it is an upset that people are told of, since the seeds are a ranking.
    pub fn is_notable_upset(&self, one: &Match) -> bool {
        self.settings.has_ranked_seeds && self.is_upset(one)
    }

    pub fn next_to_play(&self) -> Option<(MatchId, [Seat; 2])> {
        let (id, next) = self.scoreboard.next()?;
        Some((id, next.pair()?))
    }

    /// The most games that a match of this round has.
    pub fn best_of(&self, round: Round) -> u32 {
        let last = self
            .single_elimination()
            .and_then(|bracket| bracket.fixtures.last());
        let is_final =
            round.stage == Stage::GrandFinal || last.is_some_and(|last| last.round == round);
        let of_finals = self.settings.finals_best_of.filter(|_| is_final);
        of_finals.unwrap_or(self.settings.best_of)
    }

    /// Simulates the games of a match, and returns them with its outcome. Changes nothing.
    pub fn fight(
        &self,
        id: MatchId,
        [a, b]: [Seat; 2],
        referee: &mut Referee,
        seed: Seed,
    ) -> Result<(Games, Outcome)> {
        let (mut games, mut score) = (Vec::new(), [0u32; 2]);
        let best_of = self.best_of(self.scoreboard.matches()[id.index()].round);
        for game in 1..=best_of {
            let dice = |purpose| Dice::for_subject(seed, purpose, id.0.into(), game.into());
            let key = Key::of_duel(seed, id.0.into(), game.into());
            let (mut duel, fight) = referee.duel([a, b], key, |most| {
                Referee::roll(&mut dice(Purpose::Luck), most)
            })?;
            if duel.decision.is_none() && self.bracket.is_some() {
                let side = [Side::A, Side::B][dice(Purpose::Coin).index(2)];
                duel.decision = Some((side, DecidedBy::Coin));
            }
            if let Some((side, _)) = duel.decision {
                score[usize::from(side == Side::B)] += 1;
            }
            games.push((duel, fight));
            if score[0].abs_diff(score[1]) > best_of - game {
                break;
            }
        }
        let score = Score::from(score);
        let outcome = Outcome {
            score: Some(score),
            winner: score.leader().map(|side| side.of([a, b])),
        };
        Ok((games, outcome))
    }

    /// Sets or corrects the result of a match, and reseats the matches that depend on it.
    pub fn decide(&mut self, id: MatchId, status: Status, outcome: Outcome) {
        let before = self.scoreboard.matches()[id.index()];
        let after = Match {
            status,
            outcome,
            step: Some(self.step),
            ..before.undecided(before.sides, status)
        };
        self.set_match(id, after);
    }

    pub(super) fn set_match(&mut self, id: MatchId, new: Match) {
        self.scoreboard.set(id, Some(new));

        if let Some(bracket) = self.bracket.clone() {
            self.fill(&bracket, bracket.fixture(id).onward());
        }
    }

    /// Forfeits the fighter's matches, now and as they come.
    pub fn withdraw(&mut self, seat: Seat) {
        self.change_entrant(seat, |entrant| entrant.status = EntrantStatus::Withdrawn);
        let ready = self.scoreboard.ready();
        let own = ready.filter(|(_, ready)| ready.seats().contains(&seat));
        for (id, ready) in own.map(|(id, ready)| (id, *ready)).collect_vec() {
            self.set_match(id, self.seated(ready, ready.sides));
        }
    }

    /// A match with its sides known. Unless both can play, it is decided at once as a bye or a forfeit.
    pub(super) fn seated(&self, one: Match, sides: [Option<Seat>; 2]) -> Match {
        let ready = one.undecided(sides, Status::Ready);
        let is_staying = |seat: &Seat| self.is_playing(*seat);
        let status = match (ready.seats().all(|seat| is_staying(&seat)), ready.pair()) {
            (true, Some(_)) => return ready,
            (true, None) => Status::Bye,
            (false, _) => Status::Forfeit,
        };
        let outcome = Outcome {
            score: None,
            winner: ready.seats().find(is_staying),
        };
        Match {
            status,
            outcome,
            step: Some(self.step),
            is_by_withdrawal: status == Status::Forfeit,
            ..ready
        }
    }

    /// Reseats these matches and, transitively, those that they feed. A match whose fighters stay keeps its result.
    pub(super) fn fill(&mut self, bracket: &Bracket, matches: impl Iterator<Item = MatchId>) {
        let mut pending: BTreeSet<MatchId> = matches.collect();
        while let Some(id) = pending.pop_first() {
            let fixture = bracket.fixture(id);
            let sides = fixture.feeds.map(|feed| feed.seat(&self.scoreboard));
            let is_awaited = |feed: &Feed| feed.awaited(&self.scoreboard).is_some();
            let unseated = Match::unseated(fixture.round, Some(fixture.board));
            let old = self.scoreboard.get(id).copied().unwrap_or(unseated);
            let new = match fixture.feeds.iter().any(is_awaited) {
                true => old.undecided(sides, Status::Waiting),
                false => self.seated(old, sides),
            };
            let new = Some(new).filter(|_| !fixture.is_reset() || self.needs_reset(id));
            let seating = |one: &Match| (one.sides, one.status == Status::Waiting);
            if self.scoreboard.get(id).map(seating) != new.as_ref().map(seating) {
                self.scoreboard.set(id, new);
                pending.extend(fixture.onward());
            }
        }
    }

    /// Whether the grand final was the first loss of the fighter who came through the main bracket.
    fn needs_reset(&self, reset: MatchId) -> bool {
        let grand_final = &self.scoreboard.matches()[reset.index() - 1];
        let loser = grand_final.loser();
        loser.is_some() && loser == grand_final.sides[0]
    }
}
