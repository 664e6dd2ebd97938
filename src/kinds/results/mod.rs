//! Matches that were played elsewhere, imported as one finished battle. Its rows are those of a
//! tournament's entries, but it has no format and no champion. Its report ranks them as a league's.

pub mod import;
mod names;
mod narration;
mod report;
mod scoring;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;

pub use self::scoring::Scoring;
use super::duels::rows::{ClassRow, Foes, SeatRow};
use super::duels::{self, Contestants, Standing, definition};
use super::tournament::engine::log::{Decision, Entry, EntryAction};
use super::tournament::engine::scoreboard::{Match, Round, Scoreboard};
use super::tournament::entry_rows::SetRow;
use super::tournament::rows::MatchRow;
use super::{Battle, Engine, Kind, Plan};
use crate::error::Result;
use crate::message::Setting;
use crate::model::time::EntryTime;
use crate::model::{BattleId, MatchId, Points, Seat, Seed, Setup};
use crate::store::{Batch, BattleState, Record, Store};

pub(super) static KIND: Kind = Kind {
    name: "results",
    about: "Matches from a file",
    aliases: &[],
    step_noun: "match",
    engine_version: 1,
    tables: &[
        ClassRow::LAYOUT,
        SeatRow::LAYOUT,
        Foes::LAYOUT,
        Standing::LAYOUT,
        MatchRow::LAYOUT,
        Entry::LAYOUT,
        SetRow::LAYOUT,
        Scoring::LAYOUT,
    ],
    settings: &[&[Setting::Top, Setting::Narration]],
    prepare: None,
    redefine: definition::redefine,
    definition_with: definition::with_values,
    setup_facts: |_, _| Ok(Default::default()),
    check_entries: None,
    has_odds: false,
    eliminates: false,
    sections: &["standings", "cross_table", "matches"],
    watching_pace: Duration::from_millis(300),
    recall: |store, battle| {
        Ok(Box::new(ResultsPlan {
            contestants: Contestants::recall(store, battle)?,
            imported: ImportedMatches::read(store, battle.id)?,
            scoring: Scoring::read(store, battle.id)?,
        }))
    },
    lengthen: None,
    progress: None,
    duels: Some(super::tournament::past::duels),
    report: report::report,
    outcome: |store, battle, _| report::outcome(store, battle),
    narrator: narration::ResultsNarrator::after,
};

/// The results, in the order of their file.
#[derive(Clone)]
struct ImportedMatches {
    decisions: Arc<[Decision]>,
    entered_at: EntryTime,
}

struct ResultsPlan {
    contestants: Contestants,
    imported: ImportedMatches,
    scoring: Scoring,
}

/// The engine that writes imported matches out as rows, one match a step.
struct ResultsEngine {
    imported: ImportedMatches,
    size: usize,
    done: usize,
}

impl ImportedMatches {
    fn read(store: &Store, battle: BattleId) -> Result<Self> {
        let entries = Entry::all(store, battle)?;
        let decision = |(index, entry): (usize, &Entry)| {
            let decision = entry.action.decision()?.clone();
            (decision.id == MatchId::from_index(index) && decision.is_sound()).then_some(decision)
        };
        let decisions: Option<_> = entries.iter().enumerate().map(decision).collect();
        let (decisions, first) = decisions
            .zip(entries.first())
            .ok_or_else(|| Store::damaged(battle))?;
        Ok(Self {
            decisions,
            entered_at: first.entered_at.clone(),
        })
    }

    /// What its matches add up to, for each of `size` seats.
    fn scoreboard(&self, size: usize) -> Scoreboard {
        let matches = self.decisions.iter().map(played).collect();
        Scoreboard::new(size, Points::default(), matches)
    }
}

/// The views recognise an imported match by its round number 0.
fn played(decision: &Decision) -> Match {
    Match {
        sides: decision.sides.map(Some),
        status: decision.status(),
        outcome: decision.outcome(),
        step: Some(decision.id.0.into()),
        ..Match::unseated(Round::main(0), None)
    }
}

impl Plan for ResultsPlan {
    fn setup(&self, seed: Seed) -> Result<Setup> {
        self.contestants
            .setup(&KIND, seed, self.imported.decisions.len() as u64)
    }

    fn opening_bytes(&self) -> u64 {
        self.contestants.opening_bytes()
    }

    fn estimated_rows(&self, matches: Range<u64>) -> u64 {
        // Each match has its own row, an entry and two rows of `_foes`.
        4 * (matches.end - matches.start)
    }

    fn try_out(&self) -> Result<()> {
        Ok(())
    }

    fn start(&self, _: Seed) -> Result<(Box<dyn Engine>, Batch)> {
        let cast = &self.contestants.cast;
        let engine = ResultsEngine {
            imported: self.imported.clone(),
            size: cast.size(),
            done: 0,
        };
        Ok((
            Box::new(engine),
            duels::rows::opening(cast, |_| None).with(self.scoring.rows()),
        ))
    }

    fn restore(&self, _: &Store, battle: &Battle) -> Result<Box<dyn Engine>> {
        // An import is one transaction, so it is never unfinished.
        Err(Store::damaged(battle.id))
    }

    fn has_chance(&self) -> bool {
        false
    }

    fn is_narrated(&self) -> bool {
        false
    }
}

impl Engine for ResultsEngine {
    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let (decisions, entered_at) = (&self.imported.decisions, &self.imported.entered_at);
        let (first, left) = (self.done, &decisions[self.done..]);
        let most = max_steps.min(Batch::FULL_AT_ROWS as u64) as usize;
        let copied = &left[..left.len().min(most)];
        self.done += copied.len();
        let entry = |decision: &Decision| Entry {
            step: decision.id.0.into(),
            number: decision.id.0,
            ..Entry::new(EntryAction::Decide(decision.clone()), entered_at.clone())
        };
        let row = |decision: &Decision| MatchRow(decision.id, played(decision));
        let matches = copied.iter().map(row).collect_vec();
        let duels = matches
            .iter()
            .filter_map(|MatchRow(id, one)| Some((id.0.into(), one.duellists()?)));
        let (progress, standings) = match self.done == decisions.len() {
            true => (
                BattleState::Finished(None),
                standings(&self.imported.scoreboard(self.size)),
            ),
            false => (BattleState::Playing, Vec::new()),
        };
        let batch = Batch::new(first as u64..self.done as u64, progress)
            .with(Foes::of_duels(duels))
            .with(matches)
            .with(standings);
        Ok(Entry::add_to(batch, copied.iter().map(entry).collect()))
    }
}

fn standings(scoreboard: &Scoreboard) -> Vec<Standing> {
    let standing = |seat| Standing {
        tally: scoreboard.account(seat).tally,
        ..Standing::fresh(seat)
    };
    Seat::all(scoreboard.size()).map(standing).collect()
}
