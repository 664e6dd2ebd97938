//! `tourney amend`.

use crate::actions::enter::{enter, find_tournament};
use crate::actions::find::BattleRef;
use crate::cli::context::Context;
use crate::cli::ui::results;
use crate::error::Result;
use crate::kinds::EntryRequest;
use crate::store::Access;

/// Change a tournament that is under way
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney amend friday --pair")]
pub struct AmendArgs {
    /// The tournament, by id or name
    battle: BattleRef,

    /// Pair the latest round of a Swiss anew, if it has no result
    #[arg(long, required = true)]
    pair: bool,
}

pub fn run(args: &AmendArgs, context: &Context) -> Result<()> {
    let store = context.open_existing(Access::Change)?;
    let battle = find_tournament(&store, &args.battle)?;
    let summary = enter(context, &store, battle.id, &EntryRequest::PairAnew, false)?;
    results::tell(&store, &battle, summary, context)
}
