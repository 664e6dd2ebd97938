//! The command line: one file a command, and the only owner of the terminal, signals and exit codes.

mod args;
mod commands;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::args::database::Database;
use self::commands::Subcommand;
use self::ui::{signals, terminal};
use crate::error::Reason;

/// Ring battles, all-pairs royales and ecosystems, recorded in SQLite
#[derive(Parser)]
#[command(name = "tourney", bin_name = "tourney", version, max_term_width = 100)]
#[command(after_help = "Example:\n  tourney battle    # needs no set-up: it has a sample roster")]
struct Cli {
    /// The database [default: $TOURNEY_DB, else tourney.db]
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    db: Option<PathBuf>,

    #[command(subcommand)]
    command: Subcommand,
}

pub fn main() -> ExitCode {
    let Cli { db, command } = Cli::parse();
    signals::survive_size_limit();
    let database = Database::new(db.or_else(|| {
        std::env::var_os("TOURNEY_DB")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
    }));
    let fault = command.run(&database).err().map(|error| {
        let error = database.explain(error);
        if !matches!(error.reason, Reason::ClosedPipe | Reason::Interrupted) {
            terminal::show_error(&error);
        }
        error.reason
    });
    ExitCode::from(match (signals::caught(), fault) {
        (Some(signal), _) => 128 + signal,
        (None, None | Some(Reason::ClosedPipe)) => 0,
        (None, Some(Reason::Usage)) => 2,
        (None, Some(Reason::CheckFailed)) => 3,
        (
            None,
            Some(Reason::Failed | Reason::Missing | Reason::Database(_) | Reason::Interrupted),
        ) => 1,
    })
}
