//! `tourney delete`.

use indicatif::DecimalBytes;

use crate::battle::delete::Deletion;
use crate::cli::args::database::Database;
use crate::cli::ui::{prompt, terminal};
use crate::command::command;
use crate::error::{Error, Result};
use crate::model::ExperimentId;
use crate::store::Access;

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
    let deletion = match args.what {
        What::Battle => {
            let Ok(named) = args.which.parse();
            Deletion::of_battle(&store, &named)?
        }
        What::Roster => Deletion::of_roster(&store, &args.which)?,
        What::Experiment => Deletion::of_experiment(&store, experiment_id(&args.which)?)?,
    };
    prompt::confirm(&format!("this will delete {deletion} for good"), args.yes)?;
    let before = store.bytes_in_use()?;
    terminal::spinning("Deleting", || {
        deletion.carry_out(&store).and_then(|()| store.shrink())
    })?;
    let freed = DecimalBytes(before.saturating_sub(store.bytes_in_use()?));
    terminal::say(format!("Deleted {deletion}, which freed {freed}."))
}

fn experiment_id(text: &str) -> Result<ExperimentId> {
    text.parse().map(ExperimentId).map_err(|_| {
        Error::usage(format!("`{text}` is not an experiment's id"))
            .hint(format!("`{}` shows the ids", command("list experiments")))
    })
}
