//! The flags that say who fights, and under which rules.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{files, roster_file};
use crate::actions::FrontEnd;
use crate::actions::cast::{Casting, Pool, SampleUse};
use crate::cli::Context;
use crate::cli::ui::terminal;
use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::words::{count, first_few};
use crate::model::{FighterRef, RosterKind};
use crate::rules::{Cast, Rules, Selection};
use crate::store::Store;

/// The size of a ring when nobody has asked for one.
const USUAL_CHALLENGERS: usize = 12;

#[derive(clap::Args)]
pub struct FieldArgs {
    /// The roster [default: your latest import that suits, else a sample]
    #[arg(long, value_name = "NAME")]
    roster: Option<String>,
    /// The rules [default: classic for participants, heroes for heroes]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Only fighters who meet this condition, such as "speed > 50"
    #[arg(long = "where", value_name = "COND")]
    condition: Option<String>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
pub struct SelectionArgs {
    /// Draw this many fighters at random
    #[arg(long, value_name = "N")]
    challengers: Option<usize>,
    /// Take everyone, in file order
    #[arg(long)]
    all: bool,
    /// Take these fighters, by name or as id:123
    #[arg(long, num_args = 1.., value_name = "FIGHTER")]
    pick: Vec<FighterRef>,

    /// Take the fighters that this file names, one on each line
    #[arg(long, value_name = "FILE")]
    pick_file: Option<PathBuf>,
}

impl FieldArgs {
    pub fn casting<'a>(
        &'a self,
        settings: &'a [Override],
        usual: RosterKind,
        sample_use: SampleUse,
    ) -> Result<Casting<'a>> {
        let rules = self
            .rules
            .as_ref()
            .map(|rules| files::read_source(rules, Rules::built_in))
            .transpose()?;
        Ok(Casting {
            roster: self.roster.as_deref(),
            rules,
            settings,
            condition: self.condition.as_deref(),
            usual,
            sample_use,
        })
    }

    pub fn given(&self) -> [(&'static str, bool); 3] {
        [
            ("--roster", self.roster.is_some()),
            ("--rules", self.rules.is_some()),
            ("--where", self.condition.is_some()),
        ]
    }
}

impl SelectionArgs {
    /// An id from an earlier version of a roster stands for the same fighter today.
    pub fn chosen(&self, store: &Store) -> Result<Option<Selection>> {
        let current = |pick: &FighterRef| match pick {
            FighterRef::Id(id) => store.latest_in_career(*id).map(FighterRef::Id),
            name => Ok(name.clone()),
        };
        let listed = self.pick_file.as_deref().map(read_picks).transpose()?;
        let picks: Vec<FighterRef> = listed
            .as_ref()
            .unwrap_or(&self.pick)
            .iter()
            .map(current)
            .try_collect()?;
        let picked = (!picks.is_empty()).then_some(Selection::Picked(picks));
        Ok(self
            .challengers
            .map(Selection::Drawn)
            .or(self.all.then_some(Selection::Everyone))
            .or(picked))
    }

    /// Names are those of the user's own roster, whatever else is wrong with it.
    pub fn sample_use(&self) -> SampleUse {
        match self.pick.is_empty() && self.pick_file.is_none() {
            true => SampleUse::Always,
            false => SampleUse::UnderRules,
        }
    }

    pub fn given(&self) -> [(&'static str, bool); 4] {
        [
            ("--challengers", self.challengers.is_some()),
            ("--all", self.all),
            ("--pick", !self.pick.is_empty()),
            ("--pick-file", self.pick_file.is_some()),
        ]
    }
}

fn read_picks(path: &Path) -> Result<Vec<FighterRef>> {
    const MOST_BYTES: u64 = 64 << 20;
    let text = files::read_text(path, MOST_BYTES)?;
    let lines = text
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let picks: Result<Vec<FighterRef>, String> = lines.map(str::parse).collect();
    match picks.map_err(|cause| Error::failed(cause).at(path.display()))? {
        none if none.is_empty() => Err(Error::failed(format!(
            "{} names no fighter",
            path.display()
        ))
        .hint("write one name on each line")),
        picks => Ok(picks),
    }
}

/// The roster that is to fight. The user is told of imports that were passed over, and of a file that is newer.
pub fn choose_pool(store: &Store, casting: &Casting, context: &Context) -> Result<Pool> {
    const MOST_TOLD: usize = 3;
    store.in_snapshot(|| {
        let pool = casting.pool(store)?;
        let roster = &pool.roster;
        for (name, misfit) in pool.passed_over.iter().take(MOST_TOLD) {
            let which = format!("the roster `{name}` for `{}`", roster.name);
            // One who names rules may well mean another roster, and needs no advice.
            match casting.rules {
                Some(_) => context.note(message!("Passed over {which}: {}.", misfit.cause)),
                None => context.warn(&misfit.clone().at(format!("passed over {which}"))),
            }
        }
        if !roster.is_sample
            && roster.kind != RosterKind::Results
            && let Some(file) = store.file_of_roster(roster.id)?
            && roster_file::has_changed(store, roster, &file)?
        {
            let here = std::env::current_dir().unwrap_or_default();
            let path = file.path.strip_prefix(here).unwrap_or(&file.path).display();
            let import = context
                .command("import")
                .operand(&path)
                .flag("--roster", &roster.name);
            let cause = format!(
                "{path} has changed since the roster `{}` was imported",
                roster.name
            );
            context.warn(&Error::failed(cause).hint(format!("`{import}` brings it up to date")));
        }
        Ok(pool)
    })
}

pub fn usual_challengers(cast: &Cast) -> usize {
    USUAL_CHALLENGERS.min(cast.size())
}

pub fn warn_about(cast: &Cast, selection: &Selection, context: &Context) {
    cast.warnings
        .iter()
        .for_each(|warning| context.warn(warning));
    let out = &cast.sitting_out;
    // To pick one of those is an error of its own.
    if !out.is_empty() && !matches!(selection, Selection::Picked(_)) {
        let names = first_few(out.iter().map(|fighter| &fighter.name), 3);
        let needs = cast.rules.needs().join(", ");
        terminal::warn(format!(
            "{} must sit out ({names}): the rules need {needs}",
            count(out.len(), "fighter")
        ));
    }
}
