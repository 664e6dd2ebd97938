//! The command line: one file a command, and the only owner of the terminal, signals and exit codes.

mod args;
mod commands;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use self::args::database::Database;
use self::commands::Command;
use self::ui::{signals, terminal};
use crate::error::Fault;

/// Ring battles, all-pairs royales and ecosystems, recorded in SQLite
#[derive(Parser)]
#[command(name = "tourney", bin_name = "tourney", version, max_term_width = 100)]
#[command(after_help = "Example:\n  tourney battle    # needs no set-up: it has a sample roster")]
struct Cli {
    /// The database [default: $TOURNEY_DB, else tourney.db]
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    db: Option<PathBuf>,

    #[command(subcommand)]
    command: Command,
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
        if !matches!(error.fault, Fault::ClosedPipe | Fault::Interrupted) {
            terminal::show_error(&error);
        }
        error.fault
    });
    ExitCode::from(match (signals::caught(), fault) {
        (Some(signal), _) => 128 + signal,
        (None, None | Some(Fault::ClosedPipe)) => 0,
        (None, Some(Fault::Usage)) => 2,
        (None, Some(Fault::CheckFailed)) => 3,
        (None, Some(Fault::Failed | Fault::Missing | Fault::Database(_) | Fault::Interrupted)) => 1,
    })
}
