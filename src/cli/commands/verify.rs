//! `tourney verify`.

use crate::battle::find::BattleRef;
use crate::battle::verify::verify;
use crate::cli::args::database::{Database, choose_battle};
use crate::cli::ui::terminal::{self, say};
use crate::command::command;
use crate::error::{Error, Fault, Result};
use crate::kinds;
use crate::model::words::count;
use crate::store::{Access, Discrepancy};

/// Recompute battles, and compare every stored row
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney verify --all")]
pub struct Args {
    /// The battle, by id or name [default: the latest]
    battle: Option<BattleRef>,
    /// Every battle, those of sweeps too
    #[arg(long, conflicts_with = "battle")]
    all: bool,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    let store = database.open_existing(Access::Read)?;
    let failed = |cause: String| {
        Error::new(Fault::CheckFailed, cause).hint(format!(
            "the file was changed from outside, or is damaged; `{}` puts a backup in its place",
            command("restore FILE")
        ))
    };
    let problems = terminal::spinning("Checking the file", || {
        store.integrity_problems(&kinds::all_tables())
    })?;
    if !problems.is_empty() {
        return Err(failed(format!(
            "{} fails its integrity check",
            database.path().display()
        ))
        .details(problems));
    }
    let ids = if args.all {
        store.battle_ids()?
    } else {
        vec![choose_battle(&store, args.battle.as_ref(), None)?.id]
    };
    let (mut verified, mut differing) = (Vec::new(), Vec::new());
    let bar = terminal::progress("", 1);
    for &id in &ids {
        bar.set_message(format!("Battle {id}"));
        let (battle, found) = verify(&store, id, |steps, of| {
            bar.set_length(of);
            bar.set_position(steps);
        })?;
        match found {
            None => verified.push(format!(
                "Battle {battle} is verified: {}.",
                battle.kind.count_steps(battle.steps)
            )),
            Some(Discrepancy {
                step: Some(step),
                what,
            }) => differing.push(format!(
                "battle {battle} first differs at {} {step}: {what}",
                battle.kind.step_noun
            )),
            Some(Discrepancy { step: None, what }) => {
                differing.push(format!("battle {battle} differs: {what}"))
            }
        }
    }
    drop(bar);
    // The verdict counts for more than whether anyone still reads the list.
    let listed = verified.iter().try_for_each(say);
    if !differing.is_empty() {
        return Err(failed(format!(
            "{} of {} failed verification",
            differing.len(),
            count(ids.len(), "battle")
        ))
        .details(differing));
    }
    listed.and_then(|()| {
        say(format!(
            "The file passes SQLite's integrity check, and every row of {} is as recomputed.",
            count(ids.len(), "battle")
        ))
    })
}
