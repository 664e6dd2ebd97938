//! Takes a tournament's steps: each plays the next match, or applies an entry.

pub mod board;
pub mod bracket;
mod league;
mod ledger;
pub mod log;
pub mod ranking;
mod state;
pub mod swiss;

use std::collections::VecDeque;
use std::sync::Arc;

use self::board::{Before, Status};
use self::ledger::PendingRows;
use self::log::{Entry, EntryAction, Log};
pub use self::state::{Games, Tournament};
use self::swiss::{Draw, Pair};
use super::rows::Pairing;
use super::settings::TournamentSettings;
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::Referees;
use crate::kinds::{Engine, Remainder};
use crate::model::time::EntryTime;
use crate::model::{BattleId, MatchId};
use crate::rules::Cast;
use crate::store::{Batch, BattleState, Store};

/// What a stored tournament holds that cannot be worked out again, in the order of its steps.
#[derive(Clone)]
pub struct StoredInputs {
    pub battle: BattleId,
    pub entries: VecDeque<Entry>,
    pub pairings: VecDeque<Pairing>,
    /// Whether each pairing is held against the best, which takes as long as finding one.
    pub is_doubted: bool,
}

/// What one step did.
pub struct Step {
    pub deed: StepKind,
    pub changes: Vec<Before>,
    /// The round of a Swiss that it led to.
    pub pairs: Vec<Pair>,
}

pub enum StepKind {
    Played(MatchId, Games),
    Entered(Entry),
}

pub struct TournamentEngine {
    pub tournament: Tournament,
    pub log: Log,
    /// The last step that [`Engine::advance`] took.
    pub latest: Option<Step>,
    panel: Referees,
    script: Option<StoredInputs>,
    ledger: PendingRows,
}

impl Engine for TournamentEngine {
    fn steps_left_in_round(&self) -> Option<u64> {
        Some(self.tournament.board.ready_in_round().count() as u64)
    }

    fn remainder(&self) -> Option<Remainder<'_>> {
        Some(Remainder::Matches(self.cast(), &self.tournament))
    }

    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let first = self.tournament.step;
        while self.tournament.step - first < max_steps && !self.ledger.is_full() {
            match self.take_step() {
                Ok(Some(step)) => {
                    self.ledger.note(self.tournament.step, &step);
                    self.latest = Some(step);
                }
                Ok(None) => break,
                // Only a formula fails before it has changed anything, and so again the next time.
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
        panel: Referees,
        script: Option<StoredInputs>,
    ) -> Result<(Self, Vec<Pair>)> {
        let mut engine = Self {
            tournament: Tournament::new(settings, panel.cast().size()),
            log: Log::default(),
            latest: None,
            panel,
            script,
            ledger: PendingRows::default(),
        };
        let pairs = engine.pair_if_due()?;
        engine.tournament.board.take_changes();
        Ok((engine, pairs))
    }

    /// Adds the rows that the tournament has before its first step.
    pub fn open(&mut self, batch: Batch, pairs: &[Pair]) -> Batch {
        self.ledger.open(batch, &self.tournament, pairs)
    }

    /// Takes the steps up to this one, whose rows are stored. Returns whether there were so many.
    pub fn catch_up(&mut self, step: u64) -> Result<bool> {
        while self.tournament.step < step && self.take_step()?.is_some() {}
        self.ledger = PendingRows::after(&self.tournament);
        Ok(self.tournament.step == step)
    }

    pub fn cast(&self) -> &Arc<Cast> {
        self.panel.cast()
    }

    /// The next step, if one can be taken without a new entry. It adds no row.
    pub fn take_step(&mut self) -> Result<Option<Step>> {
        let number = self.tournament.step + 1;
        if let Some(script) = &mut self.script
            && script.entries.front().map(|entry| entry.step) == Some(number)
            && let Some(entry) = script.entries.pop_front()
        {
            let fault = format!("the entry of step {number} cannot have been made");
            let impossible = Store::damaged(script.battle).details([fault]);
            return self.apply(entry)?.ok_or(impossible).map(Some);
        }
        let is_simulated = !self.tournament.settings.is_manual;
        let Some((id, pair)) = self.tournament.next_to_play().filter(|_| is_simulated) else {
            return Ok(None);
        };
        let (referee, seed) = self.panel.at_mut(number);
        let (games, outcome) = self.tournament.fight(id, pair, referee, *seed)?;
        self.tournament.step = number;
        self.tournament.decide(id, Status::Played, outcome);
        self.conclude(StepKind::Played(id, games)).map(Some)
    }

    /// Takes a new entry as the next step, whose rows come with the next [`Self::batch`].
    pub fn enter(&mut self, action: EntryAction, entered_at: EntryTime) -> Result<Step> {
        let step = self.apply(Entry::new(action, entered_at))?;
        let step =
            step.ok_or_else(|| Error::failed("that cannot be entered as the tournament stands"))?;
        self.ledger.note(self.tournament.step, &step);
        Ok(step)
    }

    /// The rows of the steps since the last one.
    pub fn batch(&mut self) -> Batch {
        // A tournament that was over may have been opened again by a later entry.
        let has_more = self.script.iter().any(|script| !script.entries.is_empty());
        let progress = match self.tournament.is_over() && !has_more {
            true => BattleState::Finished(self.tournament.champion()),
            false => BattleState::Playing,
        };
        self.ledger.close(&self.tournament, progress)
    }

    fn apply(&mut self, entry: Entry) -> Result<Option<Step>> {
        self.tournament.step += 1;
        let Some(entry) = self.log.apply(&mut self.tournament, entry) else {
            self.tournament.step -= 1;
            return Ok(None);
        };
        self.conclude(StepKind::Entered(entry)).map(Some)
    }

    fn conclude(&mut self, deed: StepKind) -> Result<Step> {
        let pairs = self.pair_if_due()?;
        let changes = self.tournament.board.take_changes();
        if !matches!(&deed, StepKind::Entered(entry) if entry.action == EntryAction::Undo) {
            self.log.remember(&changes);
        }
        Ok(Step {
            deed,
            changes,
            pairs,
        })
    }

    fn pair_if_due(&mut self) -> Result<Vec<Pair>> {
        let Some(draw) = self.tournament.due_draw() else {
            return Ok(Vec::new());
        };
        let step = self.tournament.step;
        let recorded = self.script.as_mut().map(|script| script.pairs(step, &draw));
        let recorded = recorded.transpose()?.flatten();
        let pairs = recorded.unwrap_or_else(|| draw.best());
        self.tournament.add_round(draw.round, &pairs);
        Ok(pairs)
    }
}

impl StoredInputs {
    /// The pairs that were drawn at this step, if it is a stored one.
    fn pairs(&mut self, step: u64, draw: &Draw) -> Result<Option<Vec<Pair>>> {
        let is_of_step = |pairing: &&Pairing| pairing.step == step;
        let count = self.pairings.iter().take_while(is_of_step).count();
        let pairs = Vec::from_iter(self.pairings.drain(..count).map(|pairing| pairing.pair));
        if pairs.is_empty() {
            return Ok(None);
        }
        let fault = match draw.adopt(&pairs) {
            None => "does not pair everyone once",
            Some(pairs) if self.is_doubted && !draw.is_best(&pairs) => {
                "is not paired as well as it could be"
            }
            pairs => return Ok(pairs),
        };
        Err(Store::damaged(self.battle).details([format!("round {} {fault}", draw.round)]))
    }
}
