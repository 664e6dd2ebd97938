//! The interface that each kind of battle implements: [`Kind`], [`Plan`] and [`Engine`].

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::duels::ScanDuels;
use super::tournament::engine::Tournament;
use super::{
    Battle, BattleOptions, BattleProgress, CheckedEntries, EntryJob, Narrator, Preparation,
};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::definition::{Override, Source};
use crate::model::words::count;
use crate::model::{BattleRow, MatchId, Seat, Seed, Setup, WinRateBand};
use crate::narration::Narration;
use crate::report::Report;
use crate::rules::Cast;
use crate::scenario::Intervention;
use crate::store::{Batch, Store, TableLayout, Writer};

/// A kind of battle, as a table of its properties and functions. No other code tells kinds apart.
pub struct Kind {
    /// On the command line, and in SQL.
    pub name: &'static str,
    /// A few words for somebody who chooses a kind.
    pub about: &'static str,
    /// Other names that the command line understands.
    pub aliases: &'static [&'static str],
    pub step_noun: &'static str,
    /// Raise it with any change that alters the rows, and keep the old behaviour for stored battles.
    pub engine_version: u32,
    /// Every table that its battles write to.
    pub tables: &'static [&'static TableLayout],
    /// The kind-specific settings that it accepts, in groups that kinds share.
    pub settings: &'static [&'static [Setting]],
    /// The sections of its report, after `battle`.
    pub sections: &'static [&'static str],
    /// The delay between two steps when a person watches.
    pub watching_pace: Duration,
    /// Starts to plan a new battle, which may follow earlier ones. `None` for a kind that is only imported.
    pub prepare: Option<Prepare>,
    /// For a fork with changes: the definition that holds from a step on, and warnings about it.
    pub redefine: Redefine,
    /// A definition with these values set, as it would be stored.
    pub definition_with: fn(Source, &[Override]) -> Result<String>,
    /// What a battle was set up with, besides its definition and its fighters.
    pub setup_facts: fn(&Store, &Battle) -> Result<SetupFacts>,
    /// Checks what people enter. `None` for a kind that takes no entries.
    pub check_entries: Option<CheckEntries>,
    /// Whether [`Engine::remainder`] has an answer.
    pub has_odds: bool,
    /// Whether each duel eliminates its loser.
    pub eliminates: bool,
    /// The plan that a stored battle was started from.
    pub recall: fn(&Store, &Battle) -> Result<Box<dyn Plan>>,
    /// Extends a battle to a later last step. `None` for a kind that cannot be extended.
    pub lengthen: Option<Lengthen>,
    /// Counts a battle's progress, for a kind that does not measure it in steps.
    pub progress: Option<CountProgress>,
    /// `None` for a kind without duels.
    pub duels: Option<ScanDuels>,
    pub report: fn(&Store, &Battle, &Request) -> Result<Report>,
    pub outcome: TellOutcome,
    pub narrator: NewNarrator,
}

type Prepare = for<'a> fn(&Store, &'a BattleOptions, &[Battle]) -> Result<Preparation<'a>>;
type Redefine = fn(&Store, &Battle, Source, &Intervention, u64) -> Result<(String, Vec<Error>)>;
type CheckEntries = fn(&Store, &Battle, &EntryJob) -> Result<CheckedEntries>;
type Lengthen = fn(&Writer, &Battle, u64) -> Result<()>;

type CountProgress = fn(&Store, &BattleRow) -> Result<BattleProgress>;

/// Makes a narrator that starts after the given number of steps.
type NewNarrator = fn(&Store, &Battle, u64, &Rc<Narration>) -> Result<Box<dyn Narrator>>;

/// The settings and entered results by which two battles of one kind are compared.
#[derive(Default)]
pub struct SetupFacts {
    pub values: Vec<(String, String)>,
    /// The results that people entered.
    pub entered: BTreeMap<MatchId, String>,
}

/// How a finished battle came out, in a few sentences. The engine that has just played it may spare reading it back.
type TellOutcome = fn(&Store, &Battle, Option<&dyn Engine>) -> Result<Vec<String>>;

/// What is left to play of a battle, which its odds are worked out from.
pub enum Remainder<'a> {
    /// These fighters meet in random pairs, and the loser leaves.
    Survivors(&'a Arc<Cast>, Vec<Seat>),
    Matches(&'a Arc<Cast>, &'a Tournament),
}

/// A battle that has passed its checks, and lacks only a seed.
pub trait Plan: Send + Sync {
    fn setup(&self, seed: Seed) -> Result<Setup>;

    /// Estimated size on disk of the rows before the first step, and of the tallies.
    fn opening_bytes(&self) -> u64;

    /// Roughly how many rows these steps add.
    fn estimated_rows(&self, steps: Range<u64>) -> u64;

    /// Roughly how long its duels take. Zero if it has none, or they are sure to be quick.
    fn time_of_duels(&self) -> Duration {
        Duration::ZERO
    }

    /// A slow dry run that looks for faults. If it is skipped, the battle stops when it meets the fault.
    fn try_out(&self) -> Result<()>;

    /// The engine, and the rows that come before the first step.
    fn start(&self, seed: Seed) -> Result<(Box<dyn Engine>, Batch)>;

    /// The engine of an unfinished battle. Call this within the snapshot in which `battle` was read.
    fn restore(&self, store: &Store, battle: &Battle) -> Result<Box<dyn Engine>>;

    /// Whether another seed may give other rows.
    fn has_chance(&self) -> bool;

    /// Whether people enter all its results, so that nothing is simulated.
    fn is_manual(&self) -> bool {
        false
    }

    /// Whether each step is narrated by default.
    fn is_narrated(&self) -> bool;
}

/// Turns steps into rows, with no I/O and no clock. Where a batch ends never changes a row.
pub trait Engine: Any + Send {
    /// Plays up to `max_steps`, and fewer if the batch fills up or the battle ends.
    ///
    /// A step that fails ends the batch before it, and is reported when it is the first.
    fn advance(&mut self, max_steps: u64) -> Result<Batch>;

    /// The fewest steps that are worth a commit, when nobody watches.
    fn least_batch(&self) -> u64 {
        1
    }

    /// How long the last step takes to show, if it is drawn in steps of its own.
    fn time_to_draw(&self) -> Option<Duration> {
        None
    }

    fn steps_left_in_round(&self) -> Option<u64> {
        None
    }

    fn remainder(&self) -> Option<Remainder<'_>> {
        None
    }
}

/// The options of a battle's report.
#[derive(Default)]
pub struct Request<'a> {
    /// Keep only this many of the best places.
    pub top: Option<usize>,
    pub fairness: Option<Fairness<'a>>,
    /// For a tournament: only this round's pairing sheet, and the standings after it.
    pub round: Option<u32>,
    /// Whether its sentences and charts are for anyone to see, and so tell only names and results.
    pub is_public: bool,
}

/// The options for comparing how groups of fighters did against each other.
#[derive(Default)]
pub struct Fairness<'a> {
    /// The attributes that make the groups. With none, the classes do.
    pub by: &'a [String],
    /// Smaller groups are neither shown nor judged.
    pub min_size: usize,
    pub band: Option<WinRateBand>,
}

impl Kind {
    /// `11 rounds`, `100 ticks`.
    pub fn count_steps(&self, steps: u64) -> String {
        count(steps, self.step_noun)
    }

    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.settings.iter().copied().flatten().copied()
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }

    pub fn has_fighters(&self) -> bool {
        self.duels.is_some()
    }

    pub fn is_imported(&self) -> bool {
        self.prepare.is_none()
    }

    /// Whether none of its duels can be a real result.
    pub fn is_only_simulated(&self) -> bool {
        !self.is_imported() && self.check_entries.is_none()
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl dyn Engine {
    /// For a kind's narrator, which knows its own engine.
    pub(super) fn downcast<E: Engine>(&self) -> Option<&E> {
        (self as &dyn Any).downcast_ref()
    }
}
