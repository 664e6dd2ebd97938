//! `tourney delete`.

use indicatif::DecimalBytes;

use crate::actions::FrontEnd;
use crate::actions::delete::{Deletion, give_space_back};
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{DatabaseFault, Error, Reason, Result};
use crate::model::ExperimentId;
use crate::store::{Access, Store};

/// Less free space than this comes of ordinary writing.
const LEFT_BY_A_DELETION: u64 = 200_000;

/// Delete a battle, a roster or an experiment, and give its space back
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney delete battle 3 --yes")]
pub struct DeleteArgs {
    /// What kind of thing to delete
    #[arg(value_enum)]
    what: Deletable,
    /// Its id or name
    which: String,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Deletable {
    Battle,
    Roster,
    Experiment,
}

pub fn run(args: &DeleteArgs, context: &Context) -> Result<()> {
    let store = context.open_existing(Access::Change)?;
    let was_cut_short = store.free_bytes()? > LEFT_BY_A_DELETION;
    if was_cut_short {
        let freed = clean_up(args, &store, context)?;
        terminal::say(format!(
            "Finished an earlier clean-up, which freed {freed}."
        ))?;
    }
    let was_cut_short = was_cut_short | erase(args, &store, context)?;
    let deletion = match find(args, &store, context) {
        // It is the command that was cut short, given again.
        Err(error) if was_cut_short && error.reason == Reason::Missing => {
            return terminal::say(format!(
                "Nothing more to do: {}.",
                error.cause.render(context)
            ));
        }
        found => found?,
    };
    context.confirm(Error::usage(format!(
        "this will delete {deletion} for good"
    )))?;
    terminal::spinning("Deleting", || deletion.carry_out(&store)).map_err(|error| {
        let Reason::Database(DatabaseFault::DiskFull | DatabaseFault::Io) = error.reason else {
            return error;
        };
        let room = deletion.room_needed(&store).map(|bytes| {
            format!(
                "deleting it needs about {} free for a moment",
                DecimalBytes(bytes)
            )
        });
        error
            .details([format!("{deletion} was not deleted")])
            .details(room)
    })?;
    let freed = clean_up(args, &store, context)
        .and_then(|freed| erase(args, &store, context).map(|_| freed))
        .map_err(|error| error.details([format!("{deletion} is deleted")]))?;
    terminal::say(format!("Deleted {deletion}, which freed {freed}."))
}

fn find(args: &DeleteArgs, store: &Store, context: &Context) -> Result<Deletion> {
    match args.what {
        Deletable::Battle => {
            let Ok(named) = args.which.parse();
            Deletion::of_battle(store, &named)
        }
        Deletable::Roster => Deletion::of_roster(store, &args.which),
        Deletable::Experiment => {
            Deletion::of_experiment(store, experiment_id(&args.which, context)?)
        }
    }
}

/// Leaves no trace of deleted rosters, which may hold personal data. Returns whether there was any.
///
/// That takes room, so it never stands in the way of deleting a battle to make some.
fn erase(args: &DeleteArgs, store: &Store, context: &Context) -> Result<bool> {
    if !matches!(args.what, Deletable::Roster) || !store.is_erasure_due()? {
        return Ok(false);
    }
    let again = context.command("delete roster").operand(&args.which);
    terminal::spinning("Erasing", || store.erase_deleted_rows()).map_err(|error| {
        let rest = "a deleted roster can still be read in the file, until that is written anew";
        error
            .details([rest.to_owned()])
            .hint(format!("`{again}` then finishes that"))
    })?;
    Ok(true)
}

/// Returns how much the file has shrunk.
fn clean_up(args: &DeleteArgs, store: &Store, context: &Context) -> Result<DecimalBytes> {
    let before = store.free_bytes()?;
    signals::catch();
    let outcome = terminal::spinning("Giving the space back", || {
        give_space_back(store, signals::check)
    });
    let left = store.free_bytes().unwrap_or(before);
    let Err(error) = outcome else {
        return Ok(DecimalBytes(before.saturating_sub(left)));
    };
    // A signal's own error is not shown.
    let reason = if error.reason == Reason::Interrupted {
        Reason::Failed
    } else {
        error.reason
    };
    let again = context
        .command("delete")
        .operand(format!("{:?}", args.what).to_lowercase())
        .operand(&args.which);
    let rest = format!(
        "{} is still to be given back, which needs about 5 MB free",
        DecimalBytes(left)
    );
    Err(error
        .because(reason)
        .details([rest])
        .hint(format!("`{again}`, or any other deletion, finishes that")))
}

fn experiment_id(text: &str, context: &Context) -> Result<ExperimentId> {
    text.parse().map(ExperimentId).map_err(|_| {
        Error::usage(format!("`{text}` is not an experiment's id")).hint(format!(
            "`{}` shows the ids",
            context.command("list experiments")
        ))
    })
}
