//! A tournament as it stands, and what follows from each result.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::bracket::{Bracket, Feed};
use super::league;
use super::scoreboard::{Match, Outcome, Round, Scoreboard, Stage, Status};
use super::swiss_pairing::{Pair, SwissPairer};
use crate::error::Result;
use crate::kinds::tournament::TournamentFormat;
use crate::kinds::tournament::settings::{FormatSettings, TournamentSettings};
use crate::model::{DecidedBy, Duel, Fight, MatchId, Score, Seat, Seed, Side};
use crate::rng::{Dice, Key, Purpose};
use crate::rules::Referee;

/// The duels of one match, each with its fight if it had one.
pub type Games = Vec<(Duel, Option<Fight>)>;

/// The state of a tournament: its settings, its bracket and its matches.
#[derive(Clone)]
pub struct Tournament {
    pub settings: Arc<TournamentSettings>,
    /// `None` in a Swiss or a league.
    pub bracket: Option<Arc<Bracket>>,
    pub scoreboard: Scoreboard,
    /// The step that is being taken, or was taken last.
    pub step: u64,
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
        tournament
    }

    /// A tournament with exactly these matches.
    pub fn of(settings: TournamentSettings, size: usize, matches: Vec<Match>) -> Self {
        let bracket = match settings.shape {
            FormatSettings::Knockout { has_third_place } => {
                Some(Bracket::single(size, has_third_place))
            }
            FormatSettings::Double { has_reset } => Some(Bracket::double(size, has_reset)),
            FormatSettings::Swiss { .. } | FormatSettings::League { .. } => None,
        };
        Self {
            scoreboard: Scoreboard::new(size, settings.points, matches),
            bracket: bracket.map(Arc::new),
            settings: settings.into(),
            step: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.scoreboard.next().is_none()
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
            ..before
        };
        self.scoreboard.set(id, Some(after));

        if let Some(bracket) = self.bracket.clone() {
            self.fill(&bracket, bracket.fixture(id).onward());
        }
    }

    /// Forfeits the fighter's matches, now and as they come.
    pub fn withdraw(&mut self, seat: Seat) {
        self.scoreboard.set_withdrawn(seat, true);
        let ready = self.scoreboard.ready();
        let own = ready.filter(|(_, ready)| ready.seats().contains(&seat));
        for (id, ready) in own.map(|(id, ready)| (id, *ready)).collect_vec() {
            let forfeited = self.seated_match(ready.round, ready.sides);
            self.decide(id, forfeited.status, forfeited.outcome);
        }
    }

    /// The pairer of the next round, if this is a Swiss that has to be paired before play goes on.
    pub fn next_round_pairer(&self) -> Option<SwissPairer> {
        let is_due = self.is_over() && self.rounds_to_pair() > 0;
        let pairer = is_due.then(|| SwissPairer::new(&self.scoreboard, self.rounds_paired() + 1));
        pairer.filter(|pairer| pairer.size() >= 2)
    }

    pub fn add_round(&mut self, number: u32, pairs: &[Pair]) {
        for &(a, b) in pairs {
            self.scoreboard
                .push(self.seated_match(Round::main(number), [Some(a), b]));
        }
    }

    pub fn rounds_paired(&self) -> u32 {
        let last = self.scoreboard.matches().last();
        last.map_or(0, |last| last.round.number)
    }

    pub fn rounds_to_pair(&self) -> u32 {
        match self.settings.shape {
            FormatSettings::Swiss { rounds } => rounds.saturating_sub(self.rounds_paired()),
            _ => 0,
        }
    }

    /// A match whose sides are known. Unless both can play, it is decided at once as a bye or a forfeit.
    fn seated_match(&self, round: Round, sides: [Option<Seat>; 2]) -> Match {
        let ready = Match::undecided(round, sides, Status::Ready);
        let is_staying = |seat: &Seat| !self.scoreboard.account(*seat).has_withdrawn;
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
            ..ready
        }
    }

    /// Reseats these matches and, transitively, those that they feed. A match whose fighters stay keeps its result.
    fn fill(&mut self, bracket: &Bracket, matches: impl Iterator<Item = MatchId>) {
        let mut pending: BTreeSet<MatchId> = matches.collect();
        while let Some(id) = pending.pop_first() {
            let fixture = bracket.fixture(id);
            let sides = fixture.feeds.map(|feed| feed.seat(&self.scoreboard));
            let is_awaited = |feed: &Feed| feed.awaited(&self.scoreboard).is_some();
            let new = match fixture.feeds.iter().any(is_awaited) {
                true => Match::undecided(fixture.round, sides, Status::Waiting),
                false => self.seated_match(fixture.round, sides),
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

    /// The matches of the round of a Swiss that was paired last.
    fn last_round(&self) -> &[Match] {
        let (matches, last) = (self.scoreboard.matches(), self.rounds_paired());
        match self.settings.shape {
            FormatSettings::Swiss { .. } => {
                &matches[matches.partition_point(|one| one.round.number < last)..]
            }
            _ => &[],
        }
    }

    /// Whether this is a Swiss whose last round has no result, but for the forfeits of those who have withdrawn.
    pub fn can_pair_anew(&self) -> bool {
        let has_withdrawn = |seat| self.scoreboard.account(seat).has_withdrawn;
        let is_open = |one: &Match| {
            !one.has_result() || one.status == Status::Forfeit && one.seats().any(has_withdrawn)
        };
        let staying = Seat::all(self.scoreboard.size()).filter(|seat| !has_withdrawn(*seat));
        !self.last_round().is_empty()
            && self.last_round().iter().all(is_open)
            && staying.count() >= 2
    }

    pub fn unpair_last_round(&mut self) {
        (0..self.last_round().len()).for_each(|_| self.scoreboard.pop());
    }

    /// The tournament as points and tie-breaks see it: a Swiss round, with its bye, counts only once it has a result.
    pub fn as_counted(&self) -> Cow<'_, Self> {
        let last = self.last_round();
        if last.is_empty() || last.iter().any(Match::has_result) || self.settings.is_of_release_2()
        {
            return Cow::Borrowed(self);
        }
        let mut counted = self.clone();
        counted.unpair_last_round();
        Cow::Owned(counted)
    }
}
