//! `tourney verify`.

use std::fs::File;
use std::io;
use std::path::Path;

use crate::actions::find::BattleRef;
use crate::actions::verify::verify;
use crate::cli::context::{Context, choose_battle};
use crate::cli::ui::terminal::{self, say};
use crate::error::{DatabaseFault, Error, Reason, Result};
use crate::kinds;
use crate::message::Message;
use crate::model::BattleId;
use crate::model::words::count;
use crate::store::{Access, Discrepancy, Store};

/// Recompute battles, and compare every stored row
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney verify --all")]
pub struct VerifyArgs {
    /// The battle, by id or name [default: the latest]
    battle: Option<BattleRef>,
    /// Every battle, those of sweeps too
    #[arg(long, conflicts_with = "battle")]
    all: bool,
    /// Leave out the integrity check, which reads the whole file
    #[arg(long)]
    quick: bool,
}

/// A sentence for each battle.
#[derive(Default)]
struct Verdicts {
    verified: Vec<String>,
    differing: Vec<Message>,
}

pub fn run(args: &VerifyArgs, context: &Context) -> Result<()> {
    let checked = check(args, context);
    checked
        .and_then(|findings| tell(args, findings, context))
        .map_err(|error| match error.reason {
            Reason::CheckFailed => unreadable(context.path()).unwrap_or(error),
            _ => error,
        })
}

fn check(args: &VerifyArgs, context: &Context) -> Result<Verdicts> {
    if !args.quick {
        let store = context.open_existing(Access::AsItIs)?;
        store.in_snapshot(|| check_integrity(&store, context))?;
    }
    let store = context.open_existing(Access::Inspect)?;
    store.in_snapshot(|| {
        let ids = match args.all {
            true => store.battle_ids()?,
            false => vec![choose_battle(&store, args.battle.as_ref(), None)?.id],
        };
        check_battles(&store, &ids)
    })
}

fn failed(cause: String, context: &Context) -> Error {
    let restore = context.command("restore FILE");
    Error::new(Reason::CheckFailed, cause).hint(format!(
        "the file was changed from outside, or is damaged; `{restore}` puts a backup in its place"
    ))
}

/// SQLite takes a page that the disk will not give for a damaged one, so this asks the disk itself.
/// Call it with no connection open, since closing a file drops all of a process's locks on it.
fn unreadable(path: &Path) -> Option<Error> {
    let cause = File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut io::sink()))
        .err()?;
    Some(Error::database(
        DatabaseFault::Io,
        format!("the disk refused a read ({cause})"),
    ))
}

fn check_integrity(store: &Store, context: &Context) -> Result<()> {
    let problems = terminal::spinning("Checking the file", || {
        store.integrity_problems(&kinds::all_tables())
    })?;
    if problems.is_empty() {
        return Ok(());
    }
    let cause = format!("{} fails its integrity check", context.path().display());
    Err(failed(cause, context).details(problems))
}

fn check_battles(store: &Store, ids: &[BattleId]) -> Result<Verdicts> {
    let (mut findings, bar) = (Verdicts::default(), terminal::progress("", 1));
    for &id in ids {
        bar.set_message(format!("Battle {id}"));
        let (battle, found) = verify(store, id, |steps, of| {
            bar.set_length(of);
            bar.set_position(steps);
        })?;
        let Some(Discrepancy { step, what }) = found else {
            let steps = battle.kind.count_steps(battle.steps);
            findings
                .verified
                .push(format!("Battle {battle} is verified: {steps}."));
            continue;
        };
        findings.differing.push(match step {
            Some(step) => message!(
                "battle {battle} first differs at {} {step}: {}",
                battle.kind.step_noun,
                what
            ),
            None => message!("battle {battle} differs: {}", what),
        });
    }
    Ok(findings)
}

fn tell(args: &VerifyArgs, verdicts: Verdicts, context: &Context) -> Result<()> {
    let (verified, differing) = (verdicts.verified, verdicts.differing);
    let battles = count(verified.len() + differing.len(), "battle");
    // The verdict counts for more than whether anyone still reads the list.
    let listed = verified.iter().try_for_each(say);
    if !differing.is_empty() {
        let cause = format!("{} of {battles} failed verification", differing.len());
        return Err(failed(cause, context).details(differing));
    }
    listed?;
    say(match args.quick {
        true => format!(
            "Every row of {battles} is as recomputed. The rest of the file was not checked."
        ),
        false => format!(
            "The file passes SQLite's integrity check, and every row of {battles} is as recomputed."
        ),
    })
}
