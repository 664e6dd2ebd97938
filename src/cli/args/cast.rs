//! The flags that say who fights, and under which rules.

use std::path::{Path, PathBuf};

use super::files;
use crate::actions::cast::{CastOptions, SampleUse};
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source};
use crate::model::{FighterRef, RosterKind};
use crate::rules::{Rules, Selection};

pub const FIELD_FLAGS: &str = "--roster --rules --where";
pub const SELECTION_FLAGS: &str = "--challengers --all --pick --pick-file";

#[derive(clap::Args)]
pub struct FieldArgs {
    /// The roster [default: your latest import that suits, else a sample]
    #[arg(long, value_name = "NAME")]
    pub roster: Option<String>,
    /// The rules [default: classic for participants, heroes for heroes]
    #[arg(long, value_name = "NAME|FILE")]
    rules: Option<String>,
    /// Only fighters who meet this condition, such as "speed > 50"
    #[arg(long = "where", value_name = "COND")]
    pub condition: Option<String>,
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
    pub fn cast_options<'a>(
        &'a self,
        settings: &'a [Override],
        usual: RosterKind,
        sample_use: SampleUse,
    ) -> Result<CastOptions<'a>> {
        Ok(CastOptions {
            roster: self.roster.as_deref(),
            rules: self.rules()?,
            settings,
            condition: self.condition.as_deref(),
            usual,
            sample_use,
            allows_luck: false,
        })
    }

    pub fn rules(&self) -> Result<Option<Source>> {
        let read = |rules| files::read_source(rules, Rules::built_in);
        self.rules.as_deref().map(read).transpose()
    }
}

impl SelectionArgs {
    pub fn selection(&self) -> Result<Option<Selection>> {
        let listed = self.pick_file.as_deref().map(read_picks).transpose()?;
        let picks = listed.unwrap_or_else(|| self.pick.clone());
        let picked = (!picks.is_empty()).then_some(Selection::Picked(picks));
        Ok(self
            .challengers
            .map(Selection::Drawn)
            .or(self.all.then_some(Selection::Everyone))
            .or(picked))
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
