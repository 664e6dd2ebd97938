//! The flags that say whose balance is in question, and how it is measured.

use super::cast::{FieldArgs, SelectionArgs};
use super::flags;
use crate::actions::cast::{self, Pool, SampleUse, choose_pool, select, warn_about};
use crate::actions::{FrontEnd, LONG, on_all_cores};
use crate::analysis::balance::{BalanceSubject, MOST_TRIALS};
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::{Error, Result};
use crate::kinds::duels::groups::By;
use crate::model::definition::Override;
use crate::model::words::count;
use crate::model::{RosterKind, Seed};
use crate::rules::{DryRun, Selection};

#[derive(clap::Args)]
pub struct SubjectArgs {
    #[command(flatten)]
    field: FieldArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    /// Change one value of the rules, or of a fighter, as in Ogre.hp=40
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// Group fighters by these attributes, not by class
    #[arg(long, value_name = "ATTR[,ATTR]", value_delimiter = ',')]
    by: Vec<String>,
    /// Make every fighter a group of its own
    #[arg(long, conflicts_with_all = ["by", "min_size"])]
    each: bool,
    /// Pass over groups with fewer members
    #[arg(long, value_name = "N")]
    min_size: Option<usize>,
    /// The attribute that says what a fighter costs; a fair one then wins in proportion to that
    #[arg(long, value_name = "ATTR")]
    cost: Option<String>,
    /// With dice or luck, how often each pair fights [default: by the size of the job]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_TRIALS)))]
    trials: Option<u32>,
    /// The seed of those fights
    #[arg(long, value_name = "N", value_parser = flags::seed(), default_value = "1")]
    pub seed: Seed,
    /// Go ahead even if it may take more than five minutes
    #[arg(short, long)]
    yes: bool,
}

impl SubjectArgs {
    /// With its whole roster.
    pub fn subject(
        &self,
        sample_use: SampleUse,
        takes_what_ifs: bool,
        context: &Context,
    ) -> Result<(BalanceSubject, Pool)> {
        let cast_options = self
            .field
            .cast_options(&self.set, RosterKind::Heroes, sample_use)?;
        let (pool, chosen) = context.read(|store| {
            Ok((
                choose_pool(store, &cast_options, context)?,
                cast::up_to_date(store, self.selection.selection()?)?,
            ))
        })?;
        let eligible = cast_options.cast(pool.clone())?;
        if eligible.rules.changes_fighters() && !takes_what_ifs {
            let cause = "a what-if on a fighter would not be in the files that are written";
            return Err(Error::usage(cause).hint("change it in the roster's file, and import that"));
        }
        let selection = chosen.unwrap_or(Selection::Everyone);
        warn_about(&eligible, &selection, context);
        let cast = select(eligible, &selection, self.seed, &pool.roster)?;
        let by = if self.each {
            By::Each
        } else {
            By::Attributes(self.by.clone())
        };
        Ok((
            BalanceSubject::new(cast, pool.roster.clone(), by, self.min_size.unwrap_or(1))?,
            pool,
        ))
    }

    /// The position of the attribute that holds the costs.
    pub fn cost(&self, subject: &BalanceSubject) -> Result<Option<usize>> {
        let cost = self.cost.as_ref().map(|name| subject.number_called(name));
        cost.transpose().map_err(|error| error.at("--cost"))
    }

    pub fn has_settings(&self) -> bool {
        !self.set.is_empty()
    }

    pub fn trials(&self, subject: &BalanceSubject, usual: impl FnOnce() -> u32) -> u32 {
        match (self.trials, subject.cast.rules.has_chance()) {
            (Some(trials), true) => trials,
            (None, _) => usual(),
            (Some(_), false) => {
                terminal::note("These rules have no dice and no luck, so one trial tells all.");
                1
            }
        }
    }

    /// `advice` says how to make it fewer.
    pub fn confirm(
        &self,
        subject: &BalanceSubject,
        duels: u64,
        advice: &str,
        context: &Context,
    ) -> Result<()> {
        let time = on_all_cores(DryRun::duration(&subject.cast, duels));
        let job = format!("plays up to {}", count(duels, "duel"));
        context.confirm_time(&job, time, LONG, advice)
    }
}
