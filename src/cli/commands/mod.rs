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
mod serve;
mod show;
mod sql;
mod sweep;
mod tune;
mod verify;

use super::context::Context;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Subcommand {
    Import(import::ImportArgs),
    Battle(Box<battle::BattleArgs>),
    Result(result::ResultArgs),
    Amend(amend::AmendArgs),
    Serve(serve::ServeArgs),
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
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Import(args) => import::run(&args, context),
            Self::Battle(args) => battle::run(&args, context),
            Self::Result(args) => result::run(&args, context),
            Self::Amend(args) => amend::run(&args, context),
            Self::Serve(args) => serve::run(&args, context),
            Self::Fork(args) => fork::run(&args, context),
            Self::Report(args) => report::run(&args, context),
            Self::Ratings(args) => ratings::run(&args, context),
            Self::Sql(args) => sql::run(&args, context),
            Self::List(args) => list::run(&args, context),
            Self::Show(args) => show::run(&args, context),
            Self::Check(args) => check::run(&args, context),
            Self::Replay(args) => replay::run(&args, context),
            Self::Render(args) => render::run(&args, context),
            Self::Odds(args) => odds::run(&args, context),
            Self::Balance(args) => balance::run(&args, context),
            Self::Tune(args) => tune::run(&args, context),
            Self::Sweep(args) => sweep::run(&args, context),
            Self::Verify(args) => verify::run(&args, context),
            Self::Delete(args) => delete::run(&args, context),
            Self::Backup(args) => backup::run(&args, context),
            Self::Restore(args) => restore::run(&args, context),
            Self::Completions(args) => completions::run(&args),
        }
    }
}
