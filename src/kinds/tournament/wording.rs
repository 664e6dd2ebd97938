//! Rounds, matches and entries in words.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::engine::bracket::Feed;
use super::engine::log::{Decision, Entry, EntryAction};
use super::engine::scoreboard::{Match, Round, Stage, Status};
use super::engine::{Step, StepKind, Tournament};
use super::settings::TournamentFormat;
use crate::kinds::Line;
use crate::model::words::shortlist;
use crate::model::{MatchId, Score, Seat};
use crate::sorting::Ordered;

/// Puts a tournament's matches and entries into words.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub tournament: &'a Tournament,
    /// By seat.
    pub labels: &'a [String],
}

impl Tournament {
    /// The name of a round in lower case, for use within a sentence.
    pub fn round_name(&self, Round { stage, number }: Round) -> String {
        let main_rounds = self.scoreboard.size().next_power_of_two().ilog2();
        let rounds_after = main_rounds.wrapping_sub(number);
        let name = match (self.settings.format(), stage, rounds_after) {
            (TournamentFormat::Knockout, Stage::Main, 0) => "final",
            (TournamentFormat::Knockout, Stage::Main, 1) => "semi-final",
            (TournamentFormat::Knockout, Stage::Main, 2) => "quarter-final",
            (TournamentFormat::Double, Stage::Main, 0) => "main final",
            (_, Stage::Main, _) => return format!("round {number}"),
            (_, Stage::Losers, _) if number + 2 == 2 * main_rounds => "losers' final",
            (_, Stage::Losers, _) => return format!("losers' round {number}"),
            (_, Stage::GrandFinal, _) if number == 1 => "grand final",
            (_, Stage::GrandFinal, _) => "second grand final",
            (_, Stage::ThirdPlace, _) => "third place",
        };
        name.to_owned()
    }

    /// The matches of a Swiss whose fighters have met before.
    pub fn rematches(&self) -> Vec<MatchId> {
        let mut met = BTreeSet::new();
        let is_swiss = self.settings.format() == TournamentFormat::Swiss;
        let matches = self.scoreboard.numbered().take_while(|_| is_swiss);
        let pairs = matches.filter_map(|(id, one)| Some((id, one.pair()?)));
        let again = pairs.filter(|&(_, [a, b])| !met.insert((a.min(b), a.max(b))));
        again.map(|(id, _)| id).collect()
    }
}

impl Feed {
    pub fn describe(self) -> String {
        match self {
            Self::Seed(seat) => format!("seed {seat}"),
            Self::Winner(id) => format!("winner of {id}"),
            Self::Loser(id) => format!("loser of {id}"),
        }
    }
}

impl Entry {
    /// Its result as a sentence.
    pub fn render(&self, result: String) -> String {
        let detail = self
            .action
            .decision()
            .map(Decision::detail)
            .unwrap_or_default();
        match self.is_correction {
            true => format!("{result}{detail}, as corrected."),
            false => format!("{result}{detail}."),
        }
    }
}

impl Step {
    /// The other matches that this step changed, each as it was before and as it is after.
    pub fn side_effects(
        &self,
        tournament: &Tournament,
    ) -> Vec<(MatchId, Option<Match>, Option<Match>)> {
        let own = match &self.kind {
            StepKind::Played(id, _) => Some(*id),
            StepKind::Entered(entry) => entry.action.decision().map(|decision| decision.id),
        };
        let by_match = self.changes.iter().ordered_by_key(|(id, _)| id);
        let earliest = by_match.dedup_by(|a, b| a.0 == b.0);
        let changes =
            earliest.map(|&(id, before)| (id, before, tournament.scoreboard.get(id).copied()));
        changes
            .filter(|(id, before, after)| Some(*id) != own && before != after)
            .collect()
    }
}

impl<'a> Wording<'a> {
    pub fn label(self, seat: Seat) -> &'a str {
        &self.labels[seat.index()]
    }

    /// The name of a side's fighter, or where that fighter will come from.
    pub fn side(self, id: MatchId, one: &Match, side: usize) -> String {
        let feed = || Some(self.tournament.bracket.as_ref()?.fixture(id).feeds[side]);
        match (one.sides[side], feed()) {
            (Some(seat), _) => self.label(seat).to_owned(),
            (None, Some(feed)) if feed.awaited(&self.tournament.scoreboard).is_some() => {
                feed.describe()
            }
            (None, _) => "nobody".to_owned(),
        }
    }

    /// `Match 3, semi-final: Ann v Bob`.
    pub fn fixture(self, id: MatchId, one: &Match) -> String {
        let [a, b] = [0, 1].map(|side| self.side(id, one, side));
        let round = self.tournament.round_name(one.round);
        format!("Match {id}, {round}: {a} v {b}")
    }

    /// `Match 3, semi-final: Ann beats Bob 2-1`.
    pub fn decided(self, id: MatchId, one: &Match) -> String {
        let round = self.tournament.round_name(one.round);
        format!("Match {id}, {round}: {}", self.result(one))
    }

    /// The result of a decided match: `Ann beats Bob 2-1`.
    pub fn result(self, one: &Match) -> String {
        let everyone = one.seats().map(|seat| self.label(seat)).join(" and ");
        let first = one.outcome.winner.or(one.sides[0]);
        let score = first.and_then(|seat| one.score_for(seat));
        let written = score.map_or(String::new(), |score| format!(" {score}"));
        let [winner, loser] =
            [one.outcome.winner, one.loser()].map(|seat| seat.map(|seat| self.label(seat)));
        match (one.status, winner, loser) {
            (Status::Bye, Some(winner), _) => format!("{winner} has a bye"),
            (Status::Bye, None, _) => "nobody is left to play it".to_owned(),
            (Status::Forfeit, Some(winner), Some(loser)) if score.is_some() => {
                format!("{loser} forfeits to {winner}, who is awarded{written}")
            }
            (Status::Forfeit, Some(winner), Some(loser)) => format!("{loser} forfeits to {winner}"),
            (Status::Forfeit, ..) if one.pair().is_some() => format!("{everyone} both forfeit"),
            (Status::Forfeit, ..) => format!("{everyone} forfeits"),
            (_, Some(winner), Some(loser)) if score.is_some_and(Score::is_level) => {
                format!("{winner} beats {loser} in a shoot-out, after{written}")
            }
            (_, Some(winner), Some(loser)) => format!("{winner} beats {loser}{written}"),
            _ => format!("{everyone} tie{written}"),
        }
    }

    /// Lists the matches that can be played, for the error about one that cannot.
    pub fn playable(self) -> Vec<String> {
        let ready = self.tournament.scoreboard.ready();
        let lines = ready.clone().map(|(id, one)| self.fixture(id, one));
        let (heading, listed) = match ready.count() {
            0 => ("No match is left to play.", Vec::new()),
            all => ("These can be played:", shortlist(lines, all)),
        };
        [vec![heading.to_owned()], listed].concat()
    }

    /// What an entry did by itself.
    pub fn entry(self, entry: &Entry) -> String {
        match entry.action {
            EntryAction::Decide(ref decision) => {
                let one = &self.tournament.scoreboard.matches()[decision.id.index()];
                entry.render(self.decided(decision.id, one))
            }
            EntryAction::Withdraw(seat) => format!("{} withdraws.", self.label(seat)),
            EntryAction::Pair => format!(
                "The pairs of round {} are taken back.",
                self.tournament.rounds_paired()
            ),
            EntryAction::Undo => format!("Entry {} is undone.", entry.undoes.unwrap_or_default()),
        }
    }

    /// The results that a step has taken away.
    pub fn reopened(self, step: &Step) -> Vec<String> {
        let changes = step.side_effects(self.tournament).into_iter();
        let lost =
            changes.filter_map(|(id, before, _)| Some((id, before.filter(Match::has_result)?)));
        lost.map(|(id, before)| self.decided(id, &before)).collect()
    }

    /// All that a step has led to, beyond its own match.
    pub fn consequences(self, step: &Step) -> Vec<Line> {
        let reopened = self.reopened(step);
        let taken_back = reopened.iter().map(|one| format!("Taken back: {one}."));
        let mut told = shortlist(taken_back, reopened.len());

        let changes = step.side_effects(self.tournament);
        let is_drawn = |one: &Match| {
            !step.pairs.is_empty() && one.round.number == self.tournament.rounds_paired()
        };
        let after = changes
            .iter()
            .filter_map(|(id, _, after)| Some((*id, after.as_ref()?)));
        let settled = after.filter(|(_, one)| one.is_decided() && !is_drawn(one));
        let results = settled.clone().map(|(id, one)| self.decided(id, one) + ".");
        told.extend(shortlist(results, settled.count()));

        let is_reset =
            |one: Match| one.round.stage == Stage::GrandFinal && one.status == Status::Ready;
        let mut added = changes.iter().filter(|(_, before, _)| before.is_none());
        if added.any(|(_, _, after)| after.is_some_and(is_reset)) {
            told.push("Each has now lost once, so the grand final is played again.".into());
        }
        let mut lines = told.into_iter().map(Line::Detail).collect_vec();
        let was_there =
            |(_, before, _): &(_, Option<Match>, _)| before.is_some_and(|one| is_drawn(&one));
        let is_paired_anew =
            matches!(&step.kind, StepKind::Entered(entry) if entry.action == EntryAction::Pair);
        let is_reseated = |(_, before, after): &(_, Option<Match>, Option<Match>)| matches!((before, after), (Some(before), Some(after)) if before.sides != after.sides);
        if !step.pairs.is_empty() {
            lines.extend(self.announce_pairing(is_paired_anew || changes.iter().any(was_there)));
        } else if self.tournament.settings.format() == TournamentFormat::Swiss
            && changes.iter().any(is_reseated)
        {
            let round = self.tournament.rounds_paired();
            let heading = format!("Round {round} has its earlier pairs again");
            lines.push(Line::Heading(heading));
        }
        lines
    }

    /// Announces the Swiss round that was paired last, with its bye and its rematches.
    pub fn announce_pairing(self, is_redrawn: bool) -> Vec<Line> {
        let round = self.tournament.rounds_paired();
        let matches = self.tournament.scoreboard.numbered();
        let drawn = matches.filter(|(_, one)| one.round.number == round);
        let rematches = self.tournament.rematches();
        let news = drawn.filter_map(|(id, one)| match one.status {
            Status::Bye => Some(format!("{}, which is worth a win.", self.result(one))),
            _ if rematches.binary_search(&id).is_ok() => {
                let both = one.seats().map(|seat| self.label(seat)).join(" and ");
                Some(format!(
                    "{both} meet again in match {id}, since there is no way round a rematch."
                ))
            }
            _ => None,
        });
        let anew = if is_redrawn { " anew" } else { "" };
        let heading = Line::Heading(format!("Round {round} is paired{anew}"));
        itertools::chain([heading], news.map(Line::Detail)).collect()
    }

    /// Where the loser of a match in a bracket goes.
    pub fn loser_destination(self, id: MatchId) -> Option<String> {
        let scoreboard = &self.tournament.scoreboard;
        let bracket = self.tournament.bracket.as_ref()?;
        let one = scoreboard.get(id)?;
        let loser = self.label(one.loser()?);
        let fixture = bracket.fixture(id);
        let next = fixture.loser_goes_to.and_then(|next| scoreboard.get(next));
        let is_last = fixture.winner_goes_to.is_none() || one.round.stage == Stage::GrandFinal;
        match next.map(|next| next.round.stage) {
            _ if is_last => None,
            None => Some(format!("{loser} is out.")),
            Some(Stage::ThirdPlace) => Some(format!("{loser} plays for third place.")),
            Some(Stage::Losers) => Some(format!("{loser} drops to the losers' bracket.")),
            Some(Stage::Main | Stage::GrandFinal) => Some(format!("{loser} has one more chance.")),
        }
    }
}
