//! The entries that people have made, and the journal that undoes them.

use chrono::NaiveDate;
use itertools::Itertools;

use super::amendment::Amendment;
use super::amendment_check::AmendmentCheck;
use super::journal::Change;
use super::scoreboard::{Match, MatchBefore, Outcome, Status};
use super::state::Tournament;
use crate::model::time::EntryTime;
use crate::model::{BattleId, FullScore, MatchId, Score, Seat, Side};

/// What an entry does to a tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryAction {
    Decide(Decision),
    Withdraw(Seat),
    Amend(Box<Amendment>),
    /// Pairs the round of a Swiss that waits, or else the last one anew.
    Pair,
    Undo,
}

/// The result of a match, with its fighters and its score in the order in which they were entered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    pub id: MatchId,
    pub sides: [Seat; 2],
    pub score: Option<FullScore>,
    pub winner: Option<Seat>,
    pub is_forfeit: bool,
    /// If a day was given with it.
    pub played_on: Option<NaiveDate>,
}

/// A checked result, withdrawal, amendment, pairing or undo, as it is stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub step: u64,
    /// From 1.
    pub number: u32,
    pub action: EntryAction,
    /// Whether it took the place of a result.
    pub is_correction: bool,
    /// The entry that it took back.
    pub undoes: Option<u32>,
    /// Whether it is a correction that also paired the next round anew, as those of release 2 did.
    pub pairs_anew: bool,
    pub entered_at: EntryTime,
}

/// All entries of a tournament, with an undo journal.
#[derive(Default)]
pub struct EntryLog {
    pub entries: Vec<Entry>,
    /// The index of each entry that is not undone, with the length of the journal before it.
    standing: Vec<(usize, usize)>,
    /// Every change since the first entry in `standing`.
    journal: Vec<Change>,
}

impl EntryAction {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Decide(decision) if decision.is_forfeit => "forfeit",
            Self::Decide(_) => "result",
            Self::Withdraw(_) => "withdraw",
            Self::Amend(amendment) => amendment.name(),
            Self::Pair => "pair",
            Self::Undo => "undo",
        }
    }

    /// The fighters whom it names.
    pub fn sides(&self) -> [Option<Seat>; 2] {
        match self {
            Self::Decide(decision) => decision.sides.map(Some),
            Self::Withdraw(seat) => [Some(*seat), None],
            Self::Amend(amendment) => [0, 1].map(|at| amendment.seats().get(at).copied()),
            Self::Pair | Self::Undo => [None, None],
        }
    }

    pub fn decision(&self) -> Option<&Decision> {
        match self {
            Self::Decide(decision) => Some(decision),
            _ => None,
        }
    }

    pub fn amendment(&self) -> Option<&Amendment> {
        match self {
            Self::Amend(amendment) => Some(amendment),
            _ => None,
        }
    }

    /// The match that it is about.
    pub fn match_id(&self) -> Option<MatchId> {
        match self.amendment() {
            Some(Amendment::Schedule(id, _)) => Some(*id),
            _ => Some(self.decision()?.id),
        }
    }
}

impl Entry {
    /// The step and the number are 0 until the entry is applied.
    pub fn new(action: EntryAction, entered_at: EntryTime) -> Self {
        Self {
            step: 0,
            number: 0,
            action,
            is_correction: false,
            undoes: None,
            pairs_anew: false,
            entered_at,
        }
    }

    /// The day given with it, or else that on which it was entered.
    pub fn day(&self) -> Option<NaiveDate> {
        self.given_day().or_else(|| self.entered_at.day())
    }

    pub fn given_day(&self) -> Option<NaiveDate> {
        match self.action.amendment() {
            Some(Amendment::Schedule(_, day)) => Some(*day),
            _ => self.action.decision()?.played_on,
        }
    }
}

impl Decision {
    pub fn status(&self) -> Status {
        if self.is_forfeit {
            Status::Forfeit
        } else {
            Status::Entered
        }
    }

    pub fn outcome(&self) -> Outcome {
        Outcome {
            score: self.score.as_ref().map(|score| score.total),
            winner: self.winner,
        }
    }

    /// Its score in the order of the match's own sides.
    pub fn score_in(&self, one: &Match) -> Option<FullScore> {
        let is_turned = one.sides[0] != Some(self.sides[0]);
        Some(self.score.clone()?.swapped_if(is_turned))
    }

    pub(super) fn outcome_in(&self, one: &Match) -> Outcome {
        Outcome {
            score: self.score_in(one).map(|score| score.total),
            winner: self.winner,
        }
    }

    /// ` (11-9, 11-5)`, with the winner's points first. Empty if it has neither sets nor a shoot-out.
    pub fn detail(&self) -> String {
        let detail = self
            .score
            .clone()
            .and_then(|score| score.won_by(Side::A).detail());
        detail.map_or(String::new(), |detail| format!(" ({detail})"))
    }

    /// All of it, in a form in which ½-½ equals a tie without a score.
    pub fn gist(&self) -> Self {
        let score = self.outcome().telling_score().and(self.score.clone());
        Self { score, ..*self }
    }

    /// Whether it only adds sets to a result without a score, which is how release 2 stored one in sets.
    pub fn adds_sets_to(&self, earlier: &Self) -> bool {
        self.has_sets()
            && *earlier
                == Self {
                    score: None,
                    ..*self
                }
    }

    fn has_sets(&self) -> bool {
        self.score
            .as_ref()
            .is_some_and(|score| !score.sets.is_empty())
    }

    /// Whether the match has this result already, perhaps with other sets.
    pub fn repeats(&self, one: &Match) -> bool {
        let is_same_score = match [one.outcome, self.outcome_in(one)].map(Outcome::telling_score) {
            [None, Some(_)] => self.has_sets(),
            // A pairing sheet has no score for a forfeit, and only the winner of a shoot-out.
            [Some(score), None] => self.is_forfeit || score.is_level() && self.winner.is_some(),
            [stored, own] => stored == own,
        };
        one.has_result()
            && (one.status == Status::Forfeit) == self.is_forfeit
            && one.outcome.winner == self.winner
            && is_same_score
    }

    /// Whether its two fighters, its score and its winner go together.
    pub fn is_sound(&self) -> bool {
        let ahead = self.score.as_ref().and_then(FullScore::winner);
        let agrees = match ahead {
            Some(side) => self.winner == Some(side.of(self.sides)),
            None => self.winner.is_none_or(|seat| self.sides.contains(&seat)),
        };
        let is_level_award = self.is_forfeit && self.outcome().score.is_some_and(Score::is_level);
        self.sides[0] != self.sides[1] && agrees && !is_level_award
    }

    fn fits(&self, tournament: &Tournament) -> bool {
        let one = tournament.scoreboard.get(self.id);
        let is_decisive_enough =
            self.winner.is_some() || self.is_forfeit || tournament.bracket.is_none();
        one.is_some_and(|one| one.is_between(self.sides)) && self.is_sound() && is_decisive_enough
    }
}

impl EntryLog {
    pub fn last_standing(&self) -> Option<&Entry> {
        self.standing.last().map(|(index, _)| &self.entries[*index])
    }

    /// The entry that an undo took back.
    pub fn undone_by(&self, undo: &Entry) -> Option<&Entry> {
        self.entries.get(undo.undoes? as usize - 1)
    }

    pub fn at_step(&self, step: u64) -> Option<&Entry> {
        let found = self.entries.binary_search_by_key(&step, |entry| entry.step);
        found.ok().map(|index| &self.entries[index])
    }

    /// Applies an entry as the tournament's current step. Returns `None`, and changes nothing, if it is impossible.
    pub fn apply(&mut self, tournament: &mut Tournament, given: Entry) -> Option<Entry> {
        let action = given.action;
        let mut entry = Entry {
            step: tournament.step,
            number: self.entries.len() as u32 + 1,
            ..Entry::new(action.clone(), given.entered_at)
        };
        let check = AmendmentCheck {
            tournament,
            battle: BattleId(0),
            labels: &[],
        };
        match action {
            EntryAction::Decide(ref decision) => {
                let one = tournament.scoreboard.get(decision.id);
                let one = one.filter(|_| decision.fits(tournament))?;
                entry.is_correction = one.is_decided();
                tournament.decide(decision.id, decision.status(), decision.outcome_in(one));
                if given.pairs_anew && tournament.can_pair_anew() {
                    entry.pairs_anew = true;
                    tournament.unpair_last_round();
                }
            }
            EntryAction::Amend(ref amendment) => {
                check.check(amendment).ok()?;
                tournament.amend(amendment);
            }
            EntryAction::Pair => {
                check.pairing().ok()?;
                if tournament.waiting_round().is_none() {
                    tournament.unpair_last_round();
                }
            }
            EntryAction::Withdraw(seat) if tournament.playing().contains(&seat) => {
                tournament.withdraw(seat)
            }
            EntryAction::Withdraw(_) => return None,
            EntryAction::Undo => entry.undoes = Some(self.undo(tournament)?),
        }
        if action != EntryAction::Undo {
            self.standing.push((self.entries.len(), self.journal.len()));
        }
        self.entries.push(entry.clone());
        Some(entry)
    }

    /// Journals the changes of a step. Call this for every step except an undo.
    pub fn remember(&mut self, matches: &[MatchBefore], others: Vec<Change>) {
        if !self.standing.is_empty() {
            self.journal
                .extend(matches.iter().copied().map(Change::Match).chain(others));
        }
    }

    /// Takes back the last entry that stands, and returns its number.
    fn undo(&mut self, tournament: &mut Tournament) -> Option<u32> {
        let (index, mark) = self.standing.pop()?;
        let changes = self.journal.drain(mark..).rev();
        changes.for_each(|change| tournament.restore(change));
        Some(self.entries[index].number)
    }
}
