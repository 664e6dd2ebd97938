//! Rounds, matches and entries in words.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::engine::bracket::Feed;
use super::engine::log::{Decision, Entry, EntryAction};
use super::engine::scoreboard::{Match, Round, Stage, Status};
use super::engine::swiss_pairing::PairedBy;
use super::engine::{Step, StepKind, Tournament};
use super::settings::TournamentFormat;
use crate::kinds::{Line, duels};
use crate::model::words::shortlist;
use crate::model::{MatchId, Score, Seat, count_points};
use crate::sorting::Ordered;

pub const NO_DUTCH_PAIRING: &str = "The Dutch system allows no pairing of this round, so the pairing with the fewest conflicts, such as rematches, is used.";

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
        let main_rounds = self.main_rounds();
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

    /// By seat, from the names by seat. A latecomer whose entry was undone is nobody's namesake.
    pub fn labels<'a>(&self, names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
        let seated = names
            .zip(1..)
            .map(|(name, seat)| (name, self.has_entrant(Seat(seat))));
        let labels = duels::labels(
            seated
                .clone()
                .map(|(name, is_in)| if is_in { name } else { "" }),
        );
        let label = |((name, is_in), label): ((&str, bool), String)| {
            if is_in { label } else { name.to_owned() }
        };
        seated.zip(labels).map(label).collect()
    }

    /// `A Swiss of 12, in 4 rounds, best of 3`.
    pub fn summary(&self) -> String {
        self.settings
            .summary(self.seats().count(), self.swiss_rounds())
    }

    /// The matches of a Swiss whose fighters have met before. To the Dutch system a forfeit is no meeting.
    pub fn rematches(&self) -> Vec<MatchId> {
        let mut met = BTreeSet::new();
        let is_swiss = self.settings.format() == TournamentFormat::Swiss;
        let matches = self.scoreboard.numbered().take_while(|_| is_swiss);
        let meetings = matches
            .filter(|(_, one)| one.status != Status::Forfeit || self.settings.is_of_release_2());
        let pairs = meetings.filter_map(|(id, one)| Some((id, one.pair()?)));
        let again = pairs.filter(|&(_, [a, b])| !met.insert((a.min(b), a.max(b))));
        again.map(|(id, _)| id).collect()
    }
}

impl Feed {
    pub fn describe(self, tournament: &Tournament) -> String {
        match self {
            Self::Seed(seat) => format!("seed {}", tournament.entrant(seat).seed),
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

/// A match that a step has changed, as it was before and as it is after.
type ChangedMatch = (MatchId, Option<Match>, Option<Match>);

/// What stays of a match when it gets another number, board, station or day.
fn essence(one: &Match) -> impl Ord + use<> {
    (one.round, one.sides, one.status, one.step)
}

impl Step {
    /// The matches that this step changed, but for the one that it decided.
    fn side_effects(&self, tournament: &Tournament) -> Vec<ChangedMatch> {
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

    /// The other matches that it took away, and those that it brought. One that has only moved is in neither.
    fn gone_and_new(&self, tournament: &Tournament) -> [Vec<(MatchId, Match)>; 2] {
        let changes = self.side_effects(tournament);
        let before = changes
            .iter()
            .filter_map(|&(id, before, _)| Some((id, before?)))
            .collect_vec();
        let after = changes
            .iter()
            .filter_map(|&(id, _, after)| Some((id, after?)))
            .collect_vec();
        [(&before, &after), (&after, &before)].map(|(own, others)| {
            let others = BTreeSet::from_iter(others.iter().map(|(_, one)| essence(one)));
            own.iter()
                .copied()
                .filter(|(_, one)| !others.contains(&essence(one)))
                .collect()
        })
    }

    /// The results that it has taken away.
    pub fn lost_results(&self, tournament: &Tournament) -> Vec<(MatchId, Match)> {
        let [mut gone, _] = self.gone_and_new(tournament);
        gone.retain(|(_, one)| one.has_result());
        gone
    }

    /// Whether it paired a round, or made other matches ready in a way that a result does not.
    pub fn changes_fixtures(&self, tournament: &Tournament) -> bool {
        let action = self
            .undone
            .as_ref()
            .or(self.kind.entry().map(|entry| &entry.action));
        let [_, new] = self.gone_and_new(tournament);
        let is_amendment = matches!(action, Some(EntryAction::Amend(_) | EntryAction::Pair));
        self.pairs.is_some()
            || is_amendment && new.iter().any(|(_, one)| one.status == Status::Ready)
    }

    /// Whether the round that it paired had pairs before.
    fn pairs_anew(&self, tournament: &Tournament) -> bool {
        let by_match = self.changes.iter().unique_by(|(id, _)| *id);
        let mut before = by_match.filter_map(|(_, before)| *before);
        self.pairs.is_some() && before.any(|one| one.round.number == tournament.rounds_paired())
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
                feed.describe(self.tournament)
            }
            (None, _) => "nobody".to_owned(),
        }
    }

    /// `Match 3, semi-final: Ann v Bob`.
    pub fn fixture(self, id: MatchId, one: &Match) -> String {
        let [a, b] = [0, 1].map(|side| self.side(id, one, side));
        let round = self.tournament.round_name(one.round);
        let station = one
            .station
            .map_or(String::new(), |station| format!(", at station {station}"));
        let day = one
            .scheduled_on
            .filter(|_| !one.is_decided())
            .map_or(String::new(), |day| format!(", on {day}"));
        format!("Match {id}, {round}: {a} v {b}{station}{day}")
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
            (Status::Absent, ..) => format!("{everyone} is absent"),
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

    /// What a step's entry did by itself. The pairing of a round that waited is all in its consequences.
    pub fn entry(self, step: &Step) -> Option<String> {
        let (entry, tournament) = (step.kind.entry()?, self.tournament);
        Some(match &entry.action {
            EntryAction::Decide(decision) => {
                let one = &tournament.scoreboard.matches()[decision.id.index()];
                entry.render(self.decided(decision.id, one))
            }
            EntryAction::Withdraw(seat) => format!("{} withdraws.", self.label(*seat)),
            EntryAction::Amend(amendment) => self.amended(amendment),
            EntryAction::Pair if !step.pairs_anew(tournament) => return None,
            EntryAction::Pair => format!(
                "The pairs of round {} are taken back.",
                tournament.rounds_paired()
            ),
            EntryAction::Undo => format!("Entry {} is undone.", entry.undoes.unwrap_or_default()),
        })
    }

    /// All that a step has led to, beyond its own match.
    pub fn consequences(self, step: &Step) -> Vec<Line> {
        let (tournament, round) = (self.tournament, self.tournament.rounds_paired());
        let [gone, new] = step.gone_and_new(tournament);
        let undone = step
            .undone
            .iter()
            .filter_map(|action| self.entry_as_noun(action));
        let lost = gone.iter().filter(|(_, one)| one.has_result());
        let lost = undone
            .chain(lost.map(|(id, one)| self.decided(*id, one)))
            .collect_vec();
        let mut told = shortlist(
            lost.iter().map(|one| format!("Taken back: {one}.")),
            lost.len(),
        );

        let is_swiss = tournament.swiss_rounds().is_some();
        if let Some((_, unpaired)) = gone
            .iter()
            .find(|(_, one)| is_swiss && one.round.number > round)
        {
            told.push(format!(
                "Round {} is no longer paired.",
                unpaired.round.number
            ));
        }
        let is_drawn = |one: &Match| step.pairs.is_some() && one.round.number == round;
        for (_, absence) in gone
            .iter()
            .filter(|(_, one)| is_drawn(one) && one.absence_points > 0)
        {
            let (name, points) = (
                self.names(&Vec::from_iter(absence.seats())),
                count_points(absence.absence_points),
            );
            told.push(format!(
                "{name} no longer has {points} for missing round {round}."
            ));
        }
        let settled = new
            .iter()
            .filter(|(_, one)| one.is_decided() && one.status != Status::Absent && !is_drawn(one));
        let results = settled
            .clone()
            .map(|(id, one)| self.decided(*id, one) + ".");
        told.extend(shortlist(results, settled.count()));

        let changes = step.side_effects(tournament);
        let is_reset =
            |one: Match| one.round.stage == Stage::GrandFinal && one.status == Status::Ready;
        if changes
            .iter()
            .any(|(_, before, after)| before.is_none() && after.is_some_and(is_reset))
        {
            told.push("Each has now lost once, so the grand final is played again.".into());
        }
        if !step.changes_fixtures(tournament) {
            let calls = changes.iter().filter_map(|(id, before, after)| {
                let one = after.filter(|one| {
                    one.station.is_some() && one.station != before.and_then(|one| one.station)
                })?;
                Some(format!("Now on: {}.", self.fixture(*id, &one)))
            });
            told.extend(shortlist(calls.clone(), calls.count()));
        }

        let mut lines = told.into_iter().map(Line::Detail).collect_vec();
        let is_reseated = |(_, before, after): &ChangedMatch| {
            before
                .zip(*after)
                .is_some_and(|(before, after)| before.sides != after.sides)
        };
        if step.pairs.is_some() {
            lines.extend(self.announce_pairing(step.pairs_anew(tournament)));
        } else if is_swiss && step.undone.is_some() && changes.iter().any(is_reseated) {
            lines.push(Line::Heading(format!(
                "Round {round} has its earlier pairs again"
            )));
        }
        lines
    }

    /// Announces the Swiss round that was paired last, with its bye, its absences, and the meetings that it could not avoid.
    pub fn announce_pairing(self, is_redrawn: bool) -> Vec<Line> {
        let round = self.tournament.rounds_paired();
        let matches = self.tournament.scoreboard.numbered();
        let drawn = matches.filter(|(_, one)| one.round.number == round);
        let rematches = self.tournament.rematches();
        let worth = self.tournament.settings.points;
        let news = drawn.filter_map(|(id, one)| {
            let both = || one.seats().map(|seat| self.label(seat)).join(" and ");
            Some(match one.status {
                Status::Bye if worth.bye == worth.win => {
                    format!("{}, which is worth a win.", self.result(one))
                }
                Status::Bye => format!(
                    "{}, which is worth {}.",
                    self.result(one),
                    count_points(worth.bye)
                ),
                Status::Absent => format!(
                    "{}, for {}.",
                    self.result(one),
                    count_points(one.absence_points)
                ),
                _ if self.tournament.is_avoided(one.pair()?) => format!(
                    "{} meet in match {id}, since there is no way to keep them apart.",
                    both()
                ),
                _ if rematches.binary_search(&id).is_ok() => format!(
                    "{} meet again in match {id}, since there is no way round a rematch.",
                    both()
                ),
                _ => return None,
            })
        });
        let anew = if is_redrawn { " anew" } else { "" };
        let heading = Line::Heading(format!("Round {round} is paired{anew}"));
        let mut ways = self
            .tournament
            .last_round()
            .filter_map(|(_, one)| one.paired_by);
        let is_fallback =
            ways.contains(&PairedBy::LeastCost) && !self.tournament.settings.is_of_release_2();
        let news = is_fallback
            .then(|| NO_DUTCH_PAIRING.to_owned())
            .into_iter()
            .chain(news);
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
