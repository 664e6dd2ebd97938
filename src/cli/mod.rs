//! The command line: one file a command, and the only owner of the terminal, signals and exit codes.

mod args;
mod command_line;
mod commands;
pub(crate) mod context;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::commands::Subcommand;
use self::context::Context;
use self::ui::signals;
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
    let mut parser = Cli::command();
    let matches = parser.get_matches_mut();
    let Cli { db, command } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::survive_size_limit();
    let usual = std::env::var_os("TOURNEY_DB").filter(|path| !path.is_empty());
    let context = Context::new(
        db.or(usual.map(PathBuf::from)),
        args::flags::given(&parser, &matches),
    );
    let failure = command.run(&context).err().map(|error| {
        let reason = error.reason;
        if !matches!(reason, Reason::ClosedPipe | Reason::Interrupted) {
            context.show_error(error);
        }
        reason
    });
    ExitCode::from(match (signals::caught(), failure) {
        (Some(signal), _) => 128 + signal,
        (None, None | Some(Reason::ClosedPipe)) => 0,
        (None, Some(Reason::Usage)) => 2,
        (None, Some(Reason::CheckFailed)) => 3,
        (None, Some(_)) => 1,
    })
}
