//! Tells what the import of a TRF did.

use std::rc::Rc;

use super::detail;
use crate::actions::import::trf::import;
use crate::actions::import::{ImportRequest, UserFile};
use crate::cli::context::Context;
use crate::cli::ui::results;
use crate::cli::ui::terminal::say;
use crate::error::Result;
use crate::kinds::{Tiebreak, tournament};

pub fn run(
    request: &ImportRequest,
    file: UserFile,
    tiebreaks: &[Tiebreak],
    context: &Context,
) -> Result<()> {
    let source = file.source.clone();
    let (store, battle) = import(context, request, file, tiebreaks)?;
    let own = match request.is_dry_run {
        true => format!("the battle {}", battle.name.as_deref().unwrap_or_default()),
        false => format!("battle {battle}"),
    };
    let summary = store
        .in_snapshot(|| tournament::fixtures(&store, &battle))?
        .summary;
    say(format!("{source}: {summary}, as {own}."))?;
    detail(&format!(
        "Roster: {}",
        battle.roster_name.as_deref().unwrap_or_default()
    ))?;
    if request.is_dry_run {
        return Ok(());
    }
    results::show_state(&store, battle.id, true, &Rc::default(), context)
}
