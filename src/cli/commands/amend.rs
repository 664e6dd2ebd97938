//! `tourney amend`.

use crate::actions::find::BattleRef;
use crate::cli::context::Context;
use crate::cli::ui::results;
use crate::error::Result;
use crate::kinds::tournament::entry::EntryRequest;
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
    let battle = results::find_tournament(&store, &args.battle, context)?;
    let summary = results::enter(
        &store,
        battle.id,
        &EntryRequest::PairAnew,
        false,
        false,
        context,
    )?;
    results::tell(&store, &battle, summary, context)
}
