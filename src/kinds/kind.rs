//! What a kind of battle has to give.

use std::any::Any;
use std::fmt::{self, Display};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::duels::{Contestants, ScanDuels};
use super::tournament::settings::TournamentFormat;
use super::{Battle, Headway, Narrator};
use crate::error::Result;
use crate::message::Setting;
use crate::model::words::count;
use crate::model::{Band, BattleRow, RosterKind, Seed, Setup};
use crate::narration::Narration;
use crate::report::Report;
use crate::scenario::{Scenario, Schedule};
use crate::store::{Batch, Store, TableLayout, Writer};

pub struct Kind {
    /// On the command line, and in SQL.
    pub name: &'static str,
    /// Other names that the command line understands.
    pub aliases: &'static [&'static str],
    pub step_noun: &'static str,
    /// Raise it with any change that alters the rows, and keep the old behaviour for stored battles.
    pub engine_version: u32,
    /// Every table that its battles write to.
    pub tables: &'static [&'static TableLayout],
    /// Which it takes of the flags that not every kind does, besides those of its recipe.
    pub flags: &'static [Setting],
    /// The sections of its report, after `battle`.
    pub sections: &'static [&'static str],
    /// The time between two steps for a person who watches.
    pub easy_pace: Duration,
    pub recipe: Recipe,
    /// The plan that a stored battle was started from.
    pub recall: fn(&Store, &Battle) -> Result<Box<dyn Plan>>,
    /// Gives a battle a later last step, if this kind can have one.
    pub lengthen: Option<Lengthen>,
    /// How far a battle has got, if that is not told in steps.
    pub headway: Option<CountHeadway>,
    /// `None` for a kind without duels.
    pub duels: Option<ScanDuels>,
    pub report: fn(&Store, &Battle, &Request) -> Result<Report>,
    /// How a finished battle came out, in a few sentences.
    pub outcome: fn(&Store, &Battle) -> Result<Vec<String>>,
    pub narrator: NewNarrator,
}

type Lengthen = fn(&Writer, &Battle, u64) -> Result<()>;

type CountHeadway = fn(&Store, &BattleRow) -> Result<Headway>;

/// Makes a narrator that has followed a battle for this many steps.
type NewNarrator = fn(&Store, &Battle, u64, &Rc<Narration>) -> Result<Box<dyn Narrator>>;

/// What a kind's battles are made from.
pub enum Recipe {
    /// Fighters, under rules.
    Duels {
        usual_roster: RosterKind,
        turnout: Turnout,
        plan: fn(Contestants) -> Box<dyn Plan>,
    },
    /// Fighters in the order of their seeds, under rules and terms.
    Tournament(TournamentFormat),
    /// Results from a file. Nothing is played.
    Imported,
    /// A scenario, for some ticks.
    World {
        plan: fn(Arc<Scenario>, Schedule) -> Box<dyn Plan>,
    },
}

/// Who of a roster fights, unless the user has said.
#[derive(Clone, Copy)]
pub enum Turnout {
    SomeDrawn,
    Everyone,
}

/// A battle that has passed its checks, and lacks only a seed.
pub trait Plan: Send + Sync {
    fn setup(&self, seed: Seed) -> Result<Setup>;

    /// Roughly what the rows before the first step take on the disk, and the tallies.
    fn opening_bytes(&self) -> u64;

    /// Roughly how many rows these steps add.
    fn estimated_rows(&self, steps: Range<u64>) -> u64;

    /// Roughly how long its duels take. Zero if it has none, or they are sure to be quick.
    fn time_of_duels(&self) -> Duration {
        Duration::ZERO
    }

    /// Looks for what would stop it that is slow to find. A battle may start without this, and then stops there.
    fn try_out(&self) -> Result<()>;

    /// The engine, and the rows that come before the first step.
    fn start(&self, seed: Seed) -> Result<(Box<dyn Engine>, Batch)>;

    /// The engine of an unfinished battle. Call this within the snapshot in which `battle` was read.
    fn restore(&self, store: &Store, battle: &Battle) -> Result<Box<dyn Engine>>;

    /// Whether another seed may give other rows.
    fn has_chance(&self) -> bool;

    /// Whether some of its steps may be inputs, which only their own rows hold.
    fn takes_entries(&self) -> bool {
        false
    }

    /// Whether each step is told, even if nobody has asked to see it.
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
}

/// What is wanted of a battle's report.
#[derive(Default)]
pub struct Request<'a> {
    /// Keep only so many of the best places.
    pub top: Option<usize>,
    pub fairness: Option<Fairness<'a>>,
    pub medium: Medium,
}

/// The question how groups of fighters did against each other.
#[derive(Default)]
pub struct Fairness<'a> {
    /// The attributes that make the groups. With none, the classes do.
    pub by: &'a [String],
    /// Smaller groups are neither shown nor judged.
    pub min_size: usize,
    pub band: Option<Band>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Medium {
    #[default]
    Text,
    Page,
}

impl Kind {
    /// `11 rounds`, `100 ticks`.
    pub fn count_steps(&self, steps: u64) -> String {
        count(steps, self.step_noun)
    }

    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        const CAST: &[Setting] = &[
            Setting::Roster,
            Setting::Rules,
            Setting::Where,
            Setting::Challengers,
            Setting::All,
            Setting::Pick,
            Setting::PickFile,
            Setting::Top,
            Setting::Narration,
        ];
        const TOURNAMENT: &[Setting] = &[
            Setting::FromBattle,
            Setting::Advance,
            Setting::SeedBy,
            Setting::Simulated,
            Setting::BestOf,
            Setting::Manual,
            Setting::NextRound,
        ];
        const WORLD: &[Setting] = &[
            Setting::Scenario,
            Setting::Ticks,
            Setting::FramesEvery,
            Setting::Watch,
            Setting::Add,
            Setting::Cull,
        ];
        let of_recipe: &'static [&'static [Setting]] = match self.recipe {
            Recipe::Duels { .. } => &[CAST],
            Recipe::Tournament(_) => &[CAST, TOURNAMENT],
            Recipe::Imported => &[],
            Recipe::World { .. } => &[WORLD],
        };
        of_recipe
            .iter()
            .copied()
            .chain([self.flags])
            .flatten()
            .copied()
    }
}

impl Recipe {
    pub fn has_fighters(&self) -> bool {
        match self {
            Self::Duels { .. } | Self::Tournament(_) | Self::Imported => true,
            Self::World { .. } => false,
        }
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
    /// For what only one kind's engine can tell.
    pub fn as_a<E: Engine>(&self) -> Option<&E> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn into_a<E: Engine>(self: Box<Self>) -> Option<Box<E>> {
        (self as Box<dyn Any>).downcast().ok()
    }
}
