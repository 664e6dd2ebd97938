//! `tourney delete`.

use indicatif::DecimalBytes;

use crate::battle::find::{self, BattleRef};
use crate::cli::args::database::Database;
use crate::cli::ui::{prompt, terminal};
use crate::error::{Error, Result};
use crate::kinds;
use crate::model::ExperimentId;
use crate::model::words::count;
use crate::store::{Access, Store, Writer};

/// Delete a battle, a roster or an experiment, and give its space back
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney delete battle 3 --yes")]
pub struct Args {
    /// What kind of thing to delete
    #[arg(value_enum)]
    what: What,
    /// Its id or name
    which: String,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    Battle,
    Roster,
    Experiment,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    let store = database.open_existing(Access::Change)?;
    match args.what {
        What::Battle => {
            let Ok(named) = args.which.parse::<BattleRef>();
            let battle = find::battle(&store, &named)?;
            find::check_stands_alone(&battle, "delete experiment")?;
            delete(
                args,
                &store,
                &format!("battle {battle} ({})", battle.ingredients()),
                |writer| writer.delete_battle(battle.id, &kinds::all_tables()),
            )
        }
        What::Roster => {
            let roster = store.find_roster(&args.which)?;
            store.check_roster_is_unused(&roster.name)?;
            let what = format!(
                "the roster {} ({})",
                roster.name,
                count(roster.version, "version")
            );
            delete(args, &store, &what, |writer| {
                writer.delete_roster(&roster.name)
            })
        }
        What::Experiment => {
            let not_an_id = |_| {
                Error::usage(format!("`{}` is not an experiment's id", args.which))
                    .hint("`tourney list experiments` shows the ids")
            };
            let id = ExperimentId(args.which.parse().map_err(not_an_id)?);
            let what = format!(
                "experiment {id} ({})",
                count(find::experiment(&store, id)?.len(), "battle")
            );
            delete(args, &store, &what, |writer| {
                writer.delete_experiment(id, &kinds::all_tables())
            })
        }
    }
}

fn delete(
    args: &Args,
    store: &Store,
    what: &str,
    remove: impl FnOnce(&Writer) -> Result<()>,
) -> Result<()> {
    prompt::confirm(&format!("this will delete {what} for good"), args.yes)?;
    let before = store.bytes_in_use()?;
    terminal::spinning("Deleting", || {
        store.write(remove).and_then(|()| store.shrink())
    })?;
    terminal::say(format!(
        "Deleted {what}, which freed {}.",
        DecimalBytes(before.saturating_sub(store.bytes_in_use()?))
    ))
}
