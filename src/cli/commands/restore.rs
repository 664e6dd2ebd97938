//! `tourney restore`.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::actions::FrontEnd;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::DatabaseFault::{Damaged, NotADatabase};
use crate::error::{Error, Reason, Result};
use crate::kinds;
use crate::model::words::count;
use crate::store::{Access, Store};

/// Replace the database with a backup; safe even after a crash
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney restore season-1.db")]
pub struct RestoreArgs {
    /// The backup, which is left as it is
    file: PathBuf,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
}

pub fn run(args: &RestoreArgs, context: &Context) -> Result<()> {
    let (path, from) = (context.path(), args.file.display());
    let backup = open_backup(&args.file).map_err(|error| match error.reason {
        Reason::Database(_) => error
            .at(&from)
            .because(Reason::Failed)
            .hint("name a sound backup; nothing was changed"),
        _ => error,
    })?;
    if backup.path() == path.canonicalize().ok().as_deref() {
        return Err(
            Error::usage(format!("{from} is the database itself")).hint("name a backup of it")
        );
    }
    let restored = contents(&backup)?;
    let confirm = |present: &str| {
        let what = format!(
            "this will replace {} ({present}) with {from} ({restored})",
            path.display()
        );
        context.confirm(Error::usage(what))
    };

    let present = context
        .open(Access::AsItIs)
        .and_then(|store| store.path().map(|_| contents(&store)).transpose());
    // A link stays a link.
    let file = path.canonicalize().unwrap_or(path.to_owned());
    let mut model = args.file.clone();
    match present {
        Ok(None) => {}
        Ok(Some(present)) => confirm(&present)?,
        Err(error) if matches!(error.reason, Reason::Database(NotADatabase | Damaged(_))) => {
            confirm("which cannot be read")?;
            model = Store::set_aside(&file)?;
            terminal::note(format!("The old file is kept as {}.", model.display()));
        }
        Err(error) => return Err(error),
    }
    create_like(&file, &model);
    terminal::spinning("Restoring", || backup.restore_to(&file))?;
    terminal::say(format!(
        "Restored {} from {from}: {restored}.",
        path.display()
    ))
}

fn open_backup(file: &Path) -> Result<Store> {
    file.metadata()
        .map_err(|cause| Error::file("read", file, &cause))?;
    let backup = Store::open(file, Access::AsItIs, |_| Ok(()))?;
    if backup.path().is_none() {
        return Err(Error::database(NotADatabase, "this file is empty"));
    }
    let problems = terminal::spinning("Checking the backup", || {
        backup.integrity_problems(&kinds::all_tables())
    })?;
    if !problems.is_empty() {
        return Err(
            Error::database(Damaged(None), "it fails its integrity check").details(problems),
        );
    }
    Ok(backup)
}

fn contents(store: &Store) -> Result<String> {
    let battles = count(store.battle_ids()?.len(), "battle");
    Ok(format!(
        "{battles}, {}",
        count(store.rosters()?.len(), "roster")
    ))
}

/// A new database is as private as its model, and writable even if that is not.
fn create_like(path: &Path, model: &Path) {
    let mut options = File::options();
    #[cfg(unix)]
    if let Ok(model) = model.metadata() {
        use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
        options.mode(model.mode() | 0o600);
    }
    // Either it exists, or opening it will say what is wrong.
    _ = options.write(true).create_new(true).open(path);
}
