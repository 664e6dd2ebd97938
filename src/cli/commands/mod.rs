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

use std::env::Args;

use super::args::database::Database;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Subcommand {
    Import(import::ImportArgs),
    Battle(battle::BattleArgs),
    Result(result::ResultArgs),
    Amend(amend::AmendArgs),
    Fork(fork::ForkArgs),
    Report(report::ReportArgs),
    Ratings(ratings::RatingsArgs),
    Sql(sql::SqlArgs),
    List(list::ListArgs),
    Show(show::ShowArgs),
    Check(check::CheckArgs),
    Replay(replay::ReplayArgs),
    Render(render::RenderArgs),
    Odds(odds::OddsArgs),
    Balance(balance::BalanceArgs),
    Tune(tune::TuneArgs),
    Sweep(sweep::SweepArgs),
    Verify(verify::VerifyArgs),
    Delete(delete::DeleteArgs),
    Backup(backup::BackupArgs),
    Restore(restore::RestoreArgs),
    Completions(completions::CompletionsArgs),
}

impl Subcommand {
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
