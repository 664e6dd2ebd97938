//! A stored battle together with its kind.

use std::fmt::{self, Display};
use std::ops::Deref;

use super::Kind;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::model::definition::Source;
use crate::model::words::{capitalised, count, thousands};
use crate::model::{BattleRow, Fork, Table, row};
use crate::report::{Audience, Report, Section};
use crate::store::Store;

/// A stored battle with its kind and its progress.
#[derive(Clone)]
pub struct Battle {
    row: BattleRow,
    pub kind: &'static Kind,
    pub progress: BattleProgress,
}

/// How far a battle has got.
#[derive(Clone, Copy)]
pub struct BattleProgress {
    pub done: u64,
    pub planned: u64,
    pub noun: &'static str,
}

impl Battle {
    pub fn read(store: &Store, row: BattleRow) -> Result<Self> {
        let Some(kind) = super::called(&row.setup.kind) else {
            let cause = format!("battle {row} is of the unknown kind `{}`", row.setup.kind);
            return Err(Error::failed(cause).hint("upgrade tourney"));
        };
        let progress = match kind.progress {
            Some(count) => count(store, &row)?,
            None => BattleProgress {
                done: row.steps,
                planned: row.setup.planned_steps,
                noun: kind.step_noun,
            },
        };
        Ok(Self {
            row,
            kind,
            progress,
        })
    }

    pub fn definition(&self) -> Source {
        self.source(&self.setup.definition)
    }

    /// Wraps one of the battle's definitions as a source. A fork may have several.
    pub fn source(&self, definition: &str) -> Source {
        Source::stored(format!("the definition of battle {}", self.id), definition)
    }

    pub fn title(&self) -> String {
        format!("Battle {self}: {}", self.ingredients())
    }

    /// Its name, or else `Royale 3`.
    pub fn label(&self) -> String {
        let unnamed = || format!("{} {}", capitalised(self.kind.name), self.id);
        self.name.clone().unwrap_or_else(unnamed)
    }

    /// `Royale: pokemon`.
    fn description(&self) -> String {
        let subject = self.roster_name.as_ref().unwrap_or(&self.setup.title);
        format!("{}: {subject}", capitalised(self.kind.name))
    }

    /// `ring, roster participants, rules classic, seed 7`.
    pub fn ingredients(&self) -> String {
        let (kind, title, seed) = (&self.setup.kind, &self.setup.title, self.setup.seed);
        let roster = self.roster_name.as_deref().unwrap_or_default();
        let ingredients = if self.kind.is_imported() || self.is_manual {
            format!("{kind}, roster {roster}")
        } else if self.kind.has_fighters() {
            format!("{kind}, roster {roster}, rules {title}, seed {seed}")
        } else {
            format!("{kind}, scenario {title}, seed {seed}")
        };
        match &self.fork {
            Some(Fork { parent, step, .. }) => {
                let noun = self.kind.step_noun;
                format!("{ingredients}, forked from battle {parent} at {noun} {step}")
            }
            None => ingredients,
        }
    }

    /// `3 of 11 rounds`.
    pub fn progress(&self) -> String {
        let planned = count(self.progress.planned, self.progress.noun);
        format!("{} of {planned}", thousands(self.progress.done))
    }

    /// The warning that a report of an unfinished battle carries.
    pub fn caveat(&self) -> Option<Message> {
        let (id, progress) = (self.id, self.progress());
        (!self.is_finished())
            .then(|| message!("Battle {id} is unfinished: this is its state after {progress}."))
    }

    /// A report that starts with the facts of this battle.
    pub fn report(&self, main: &'static str, mut sections: Vec<Section>) -> Report {
        let (rules, scenario) = match self.kind.has_fighters() {
            true => (Some(&self.setup.title), None),
            false => (None, Some(&self.setup.title)),
        };
        let facts = row![
            self.id,
            self.name.as_ref(),
            self.kind.name,
            self.status(),
            self.setup.seed,
            self.roster_name.as_ref(),
            rules,
            scenario,
            self.steps,
            self.setup.planned_steps,
            self.winner,
            self.winner_name.as_ref(),
            self.fork.as_ref().map(|fork| fork.parent),
            self.fork.as_ref().map(|fork| fork.step)
        ];
        let columns = "battle_id name kind status seed roster rules scenario steps planned_steps \
                       winner_seat winner_name forked_from forked_at";
        let facts = Section::new("battle", "Battle", Table::new(columns, [facts]))
            .sparing("winner_seat roster rules seed status kind steps winner_name battle_id");
        sections.insert(0, facts.only_for(Audience::Programs));
        Report {
            name: Some(self.name.clone().unwrap_or_else(|| self.description())),
            caveat: self.caveat(),
            ..Report::new(self.title(), main, sections)
        }
    }
}

impl Deref for Battle {
    type Target = BattleRow;

    fn deref(&self) -> &BattleRow {
        &self.row
    }
}

impl Display for Battle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.row.fmt(f)
    }
}
