//! The command line: one file a command, and the only owner of the terminal, signals and exit codes.

mod backup;
mod battle;
mod check;
mod completions;
mod delete;
mod import;
mod list;
mod odds;
mod render;
mod replay;
mod report;
mod shared;
mod show;
mod sql;
mod sweep;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::shared::database::Database;
use self::shared::{signals, terminal};
use crate::error::{Fault, Result};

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

#[derive(Subcommand)]
enum Command {
    Import(import::Args),
    Battle(battle::Args),
    Report(report::Args),
    Sql(sql::Args),
    List(list::Args),
    Show(show::Args),
    Check(check::Args),
    Replay(replay::Args),
    Render(render::Args),
    Odds(odds::Args),
    Sweep(sweep::Args),
    Verify(verify::Args),
    Delete(delete::Args),
    Backup(backup::Args),
    Completions(completions::Args),
}

pub fn main() -> ExitCode {
    let Cli { db, command } = Cli::parse();
    signals::survive_size_limit();
    let database = Database::new(db.or_else(|| {
        std::env::var_os("TOURNEY_DB")
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
    }));
    let fault = run(command, &database).err().map(|mut error| {
        if error.fault == Fault::Database {
            error = error.at(database.path().display());
        }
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
        (None, Some(Fault::Failed | Fault::Database | Fault::Interrupted)) => 1,
    })
}

fn run(command: Command, database: &Database) -> Result<()> {
    match command {
        Command::Import(args) => import::run(&args, database),
        Command::Battle(args) => battle::run(&args, database),
        Command::Report(args) => report::run(&args, database),
        Command::Sql(args) => sql::run(&args, database),
        Command::List(args) => list::run(&args, database),
        Command::Show(args) => show::run(&args),
        Command::Check(args) => check::run(&args, database),
        Command::Replay(args) => replay::run(&args, database),
        Command::Render(args) => render::run(&args, database),
        Command::Odds(args) => odds::run(&args, database),
        Command::Sweep(args) => sweep::run(&args, database),
        Command::Verify(args) => verify::run(&args, database),
        Command::Delete(args) => delete::run(&args, database),
        Command::Backup(args) => backup::run(&args, database),
        Command::Completions(args) => completions::run(&args),
    }
}
