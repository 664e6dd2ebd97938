//! One file a command: its flags, whose comments are the help, and one function.

mod amend;
mod backup;
mod balance;
mod battle;
mod check;
mod completions;
mod delete;
mod fork;
mod import;
mod list;
mod odds;
mod ratings;
mod render;
mod replay;
mod report;
mod restore;
mod result;
mod show;
mod sql;
mod sweep;
mod tune;
mod verify;

use super::args::database::Database;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Import(import::Args),
    Battle(battle::Args),
    Result(result::Args),
    Amend(amend::Args),
    Fork(fork::Args),
    Report(report::Args),
    Ratings(ratings::Args),
    Sql(sql::Args),
    List(list::Args),
    Show(show::Args),
    Check(check::Args),
    Replay(replay::Args),
    Render(render::Args),
    Odds(odds::Args),
    Balance(balance::Args),
    Tune(tune::Args),
    Sweep(sweep::Args),
    Verify(verify::Args),
    Delete(delete::Args),
    Backup(backup::Args),
    Restore(restore::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, database: &Database) -> Result<()> {
        match self {
            Self::Import(args) => import::run(&args, database),
            Self::Battle(args) => battle::run(&args, database),
            Self::Result(args) => result::run(&args, database),
            Self::Amend(args) => amend::run(&args, database),
            Self::Fork(args) => fork::run(&args, database),
            Self::Report(args) => report::run(&args, database),
            Self::Ratings(args) => ratings::run(&args, database),
            Self::Sql(args) => sql::run(&args, database),
            Self::List(args) => list::run(&args, database),
            Self::Show(args) => show::run(&args),
            Self::Check(args) => check::run(&args, database),
            Self::Replay(args) => replay::run(&args, database),
            Self::Render(args) => render::run(&args, database),
            Self::Odds(args) => odds::run(&args, database),
            Self::Balance(args) => balance::run(&args, database),
            Self::Tune(args) => tune::run(&args, database),
            Self::Sweep(args) => sweep::run(&args, database),
            Self::Verify(args) => verify::run(&args, database),
            Self::Delete(args) => delete::run(&args, database),
            Self::Backup(args) => backup::run(&args, database),
            Self::Restore(args) => restore::run(&args, database),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
