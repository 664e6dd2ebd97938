//! The command line: one file a command, and the only owner of the terminal, signals and exit codes.

mod args;
mod brief_help;
mod command_line;
mod commands;
pub(crate) mod context;
mod ui;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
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
    let matches = match parser.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        Err(error) => return show_usage(&error),
    };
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

/// Prints the help or the mistake at which parsing has stopped.
fn show_usage(error: &clap::Error) -> ExitCode {
    let arguments = Vec::from_iter(std::env::args_os());
    let brief = match error.kind() {
        ErrorKind::DisplayHelp => brief_help::asked_by(arguments, Cli::command()),
        _ if arguments.len() == 1 => Some(brief_help::OVERVIEW.to_owned()),
        _ => None,
    };
    // With the stream gone there is nobody left to tell.
    _ = match brief {
        Some(text) if error.use_stderr() => io::stderr().write_all(text.as_bytes()),
        Some(text) => io::stdout().write_all(text.as_bytes()),
        None => error.print(),
    };
    ExitCode::from(error.exit_code() as u8)
}
