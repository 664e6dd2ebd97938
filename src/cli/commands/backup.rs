//! `tourney backup`.

use std::path::PathBuf;

use crate::cli::args::overwrite::Overwrite;
use crate::cli::args::target::OutputFile;
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Result};
use crate::store::{Access, beside};

/// Copy the database as it is at one moment, even while battles run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney backup season-1.db")]
pub struct BackupArgs {
    /// The copy, which must not exist yet
    file: PathBuf,
    /// Replace the file if it does
    #[arg(long)]
    force: bool,
}

pub fn run(args: &BackupArgs, context: &Context) -> Result<()> {
    let mut store = context.open_existing(Access::AsItIs)?;
    if args.file.exists() && !(args.force && args.file.is_file()) {
        return Err(
            Error::failed(format!("{} exists already", args.file.display()))
                .hint("choose a new name, or give --force to replace a file"),
        );
    }
    for log in ["-wal", "-journal"].map(|suffix| beside(&args.file, suffix)) {
        if log.exists() {
            let cause = format!(
                "{} is the write-ahead log of another database, and SQLite would apply it to the copy and damage it",
                log.display()
            );
            let restore = context
                .command("restore")
                .operand(context.path().display())
                .without_database()
                .flag("--db", args.file.display());
            return Err(Error::failed(cause).hint(format!(
                "choose a new name, or replace that database with `{restore}`"
            )));
        }
    }
    let target = OutputFile::new(&args.file, Overwrite { force: args.force }, context)?;
    terminal::spinning("Copying", || {
        target.make(context.path(), |draft| {
            let copied = store.copy_to(draft.path(), || signals::caught().is_some());
            store.check_is_unchanged().and(copied)
        })
    })?;
    terminal::say(format!(
        "Copied {} to {}.",
        context.path().display(),
        args.file.display()
    ))
}
