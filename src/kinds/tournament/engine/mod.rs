//! Takes a tournament's steps: each plays the next match, or applies an entry.

pub mod amendment;
pub mod amendment_check;
pub mod bracket;
pub mod dutch;
pub mod entrants;
mod foe_tiebreaks;
mod journal;
mod league;
pub mod least_cost;
pub mod log;
mod pending_rows;
pub mod ranking;
mod redraw;
pub mod scoreboard;
mod state;
mod stations;
pub mod swiss_pairing;
mod swiss_rounds;

use std::collections::VecDeque;
use std::sync::Arc;

use self::entrants::Identity;
use self::log::{Entry, EntryAction, EntryLog};
use self::pending_rows::PendingRows;
pub use self::pending_rows::Seating;
use self::scoreboard::{MatchBefore, Status};
pub use self::state::{Games, Tournament};
use self::swiss_pairing::{Pair, PairedBy, RoundPairs};
use super::rows::Pairing;
use super::settings::TournamentSettings;
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::Referees;
use crate::kinds::{Engine, Remainder};
use crate::model::time::EntryTime;
use crate::model::{BattleId, MatchId};
use crate::rules::Cast;
use crate::store::{Batch, BattleState, Store};

/// The entries and Swiss pairings of a stored tournament, which a replay cannot recompute.
#[derive(Clone)]
pub struct StoredInputs {
    pub battle: BattleId,
    pub entries: VecDeque<Entry>,
    pub pairings: VecDeque<Pairing>,
    /// Whether each stored pairing is checked against its method, which takes as long as pairing anew.
    pub verifies_pairings: bool,
}

/// What one step did.
pub struct Step {
    pub kind: StepKind,
    pub changes: Vec<MatchBefore>,
    /// The pairs of the Swiss round that this step led to, if any.
    pub pairs: Option<RoundPairs>,
    /// What the entry did that this step took back, if it is an undo.
    pub undone: Option<EntryAction>,
}

/// Whether a step simulated a match or applied an entry.
pub enum StepKind {
    Played(MatchId, Games),
    Entered(Entry),
}

/// The engine of all four formats of tournament.
pub struct TournamentEngine {
    pub tournament: Tournament,
    pub log: EntryLog,
    /// The last step that [`Engine::advance`] took.
    pub latest: Option<Step>,
    pub seating: Seating,
    referees: Referees,
    stored: Option<StoredInputs>,
    /// The pairs of the next round, if a file has given them.
    given: Option<Vec<Pair>>,
    pending: PendingRows,
}

impl StepKind {
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Played(..) => None,
            Self::Entered(entry) => Some(entry),
        }
    }
}

impl Engine for TournamentEngine {
    fn steps_left_in_round(&self) -> Option<u64> {
        Some(self.tournament.scoreboard.ready_in_round().count() as u64)
    }

    fn remainder(&self) -> Option<Remainder<'_>> {
        Some(Remainder::Matches(self.cast(), &self.tournament))
    }

    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let first = self.tournament.step;
        while self.tournament.step - first < max_steps && !self.pending.is_full() {
            match self.take_step() {
                Ok(Some(step)) => {
                    self.pending.note(self.tournament.step, &step);
                    self.latest = Some(step);
                }
                Ok(None) => break,
                // A formula fails before anything has changed, so the next call meets the same error.
                Err(error) if error.reason == Reason::Failed && self.tournament.step > first => {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(self.batch())
    }
}

impl TournamentEngine {
    /// Before the first step, with the pairs of a Swiss's first round.
    pub fn start(
        settings: TournamentSettings,
        referees: Referees,
        opening: Vec<Identity>,
        stored: Option<StoredInputs>,
    ) -> Result<(Self, Option<RoundPairs>)> {
        let mut engine = Self {
            tournament: Tournament::new(settings, opening.len()),
            seating: Seating {
                opening,
                classes: referees.cast().classes.clone(),
            },
            log: EntryLog::default(),
            latest: None,
            referees,
            stored,
            given: None,
            pending: PendingRows::default(),
        };
        let pairs = engine.pair_if_due(false, &drop)?;
        engine.tournament.assign_stations();
        engine.tournament.scoreboard.take_changes();
        Ok((engine, pairs))
    }

    /// Adds the rows that the tournament has before its first step.
    pub fn open(&mut self, batch: Batch, pairs: Option<&RoundPairs>) -> Batch {
        self.pending
            .open(batch, &self.tournament, &self.seating, pairs)
    }

    /// Replays the stored steps up to `step`, and makes no rows. Returns whether it got that far.
    pub fn catch_up(&mut self, step: u64) -> Result<bool> {
        while self.tournament.step < step && self.take_step()?.is_some() {}
        self.pending = PendingRows::after(&self.tournament, &self.seating);
        Ok(self.tournament.step == step)
    }

    pub fn cast(&self) -> &Arc<Cast> {
        self.referees.cast()
    }

    /// The next step, if one can be taken without a new entry. It adds no row.
    pub fn take_step(&mut self) -> Result<Option<Step>> {
        let number = self.tournament.step + 1;
        if let Some(stored) = &mut self.stored
            && stored.entries.front().map(|entry| entry.step) == Some(number)
            && let Some(entry) = stored.entries.pop_front()
        {
            let battle = stored.battle;
            let impossible = || {
                Store::damaged(battle)
                    .details([format!("the entry of step {number} cannot have been made")])
            };
            return self.apply(entry, &drop)?.ok_or_else(impossible).map(Some);
        }
        let is_simulated = !self.tournament.settings.is_manual;
        let Some((id, pair)) = self.tournament.next_to_play().filter(|_| is_simulated) else {
            return Ok(None);
        };
        let (referee, seed) = self.referees.at_mut(number);
        let (games, outcome) = self.tournament.fight(id, pair, referee, *seed)?;
        self.tournament.step = number;
        self.tournament.decide(id, Status::Played, outcome);
        self.finish_step(StepKind::Played(id, games), &drop)
            .map(Some)
    }

    /// Takes a new entry as the next step, whose rows come with the next [`Self::batch`].
    /// `progress` is told how many are paired, if it leads to a round of a Swiss.
    pub fn enter(
        &mut self,
        action: EntryAction,
        entered_at: EntryTime,
        progress: &dyn Fn(usize),
    ) -> Result<Step> {
        let step = self.apply(Entry::new(action, entered_at), progress)?;
        let step =
            step.ok_or_else(|| Error::failed("that cannot be entered as the tournament stands"))?;
        self.pending.note(self.tournament.step, &step);
        Ok(step)
    }

    /// Enters the pairing of the round that waits, with these pairs.
    pub fn enter_given_pairs(&mut self, pairs: Vec<Pair>, entered_at: EntryTime) -> Result<()> {
        let round = self.tournament.waiting_round();
        if !round.is_some_and(|round| self.tournament.pairs_everyone_once(round, &pairs)) {
            let round = self.tournament.rounds_paired() + 1;
            return Err(Error::failed(format!(
                "round {round} cannot have those pairs"
            )));
        }
        self.given = Some(pairs);
        self.enter(EntryAction::Pair, entered_at, &drop).map(drop)
    }

    /// The rows of the steps since the last batch.
    pub fn batch(&mut self) -> Batch {
        // A tournament that was over may have been opened again by a later entry.
        let has_more = self.stored.iter().any(|stored| !stored.entries.is_empty());
        let progress = match self.tournament.is_over() && !has_more {
            true => BattleState::Finished(self.tournament.champion()),
            false => BattleState::Playing,
        };
        self.pending
            .close(&self.tournament, &self.seating, progress)
    }

    fn apply(&mut self, entry: Entry, progress: &dyn Fn(usize)) -> Result<Option<Step>> {
        self.tournament.step += 1;
        let Some(entry) = self.log.apply(&mut self.tournament, entry) else {
            self.tournament.step -= 1;
            return Ok(None);
        };
        self.finish_step(StepKind::Entered(entry), progress)
            .map(Some)
    }

    fn finish_step(&mut self, kind: StepKind, progress: &dyn Fn(usize)) -> Result<Step> {
        let entry = kind.entry();
        let is_asked_for = entry.is_some_and(|entry| entry.action == EntryAction::Pair);
        let pairs = self.pair_if_due(is_asked_for, progress)?;
        self.tournament.assign_stations();
        let changes = self.tournament.scoreboard.take_changes();
        let others = std::mem::take(&mut self.tournament.changes);
        let undone = entry.and_then(|entry| Some(self.log.undone_by(entry)?.action.clone()));
        if undone.is_none() {
            self.log.remember(&changes, others);
        }
        Ok(Step {
            kind,
            changes,
            pairs,
            undone,
        })
    }

    fn pair_if_due(
        &mut self,
        is_asked_for: bool,
        progress: &dyn Fn(usize),
    ) -> Result<Option<RoundPairs>> {
        let (tournament, settings) = (&self.tournament, &self.tournament.settings);
        let is_due =
            |round: &u32| is_asked_for || !settings.is_held && *round > settings.given_rounds;
        let Some(round) = tournament.waiting_round().filter(is_due) else {
            return Ok(None);
        };
        let recorded = self
            .stored
            .as_mut()
            .map(|stored| stored.pairs(tournament, round));
        let given = self.given.take().map(|pairs| RoundPairs {
            pairs,
            paired_by: PairedBy::Given,
        });
        let known = recorded.transpose()?.flatten().or(given);
        let pairs = known.unwrap_or_else(|| tournament.pair_round(round, progress));
        self.tournament.add_round(round, &pairs);
        Ok(Some(pairs))
    }
}

impl StoredInputs {
    /// The stored pairs of the tournament's present step, after checking them. `None` if it has none.
    fn pairs(&mut self, tournament: &Tournament, round: u32) -> Result<Option<RoundPairs>> {
        let is_of_step = |pairing: &&Pairing| pairing.step == tournament.step;
        let Some(paired_by) = self
            .pairings
            .front()
            .filter(is_of_step)
            .map(|first| first.paired_by)
        else {
            return Ok(None);
        };
        let count = self.pairings.iter().take_while(is_of_step).count();
        let pairs = self
            .pairings
            .drain(..count)
            .map(|pairing| pairing.pair)
            .collect();
        let stored = RoundPairs { pairs, paired_by };
        let fault = if !tournament.pairs_everyone_once(round, &stored.pairs) {
            "does not pair everyone once"
        } else if self.verifies_pairings && !tournament.is_rightly_paired(round, &stored) {
            "is not paired as its rules have it"
        } else {
            return Ok(Some(stored));
        };
        Err(Store::damaged(self.battle).details([format!("round {round} {fault}")]))
    }
}
