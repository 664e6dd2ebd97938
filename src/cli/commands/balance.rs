//! `tourney balance`.

use crate::actions::cast::SampleUse;
use crate::analysis::balance::findings::{self, Findings};
use crate::analysis::balance::report::has_pairs;
use crate::analysis::balance::scores::PlaySettings;
use crate::cli::args::flags;
use crate::cli::args::printing::SectionArgs;
use crate::cli::args::subject::SubjectArgs;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::Result;
use crate::kinds::duels::sitting_out;
use crate::model::WinRateBand;

const USUAL_TRIALS: u32 = 1000;
/// In strikes: about a second's.
const USUAL_WORK: u64 = 20_000_000;

/// Play every pair without recording, and say what is unfair
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney balance --rules arena
  tourney balance --rules my.toml --cost price -o balance.html
  tourney balance --rules my.toml --each --fail-outside 40..60")]
pub struct BalanceArgs {
    #[command(flatten)]
    subject: SubjectArgs,
    /// Exit with 3 if a group's win rate is outside this band
    #[arg(long, value_name = "LOW..HIGH", value_parser = WinRateBand::around_even)]
    fail_outside: Option<WinRateBand>,
    /// Keep only the N strongest fighters
    #[arg(long, value_name = "N", value_parser = flags::positive())]
    top: Option<usize>,
    #[command(flatten)]
    output: SectionArgs,
}

pub fn run(args: &BalanceArgs, context: &Context) -> Result<()> {
    let output = args.output.prepare(context)?;
    let sample_use = SampleUse::for_check(args.fail_outside.is_some());
    let (mut subject, _) = args.subject.subject(sample_use, true, context)?;
    let cost = args.subject.cost(&subject)?;
    if let Some(cost) = cost.filter(|_| args.fail_outside.is_some()) {
        subject.price_by(cost)?;
    }
    let has_pairs = has_pairs(subject.cast.size(), output.section())?;
    let trials = args
        .subject
        .trials(&subject, || subject.trials(USUAL_TRIALS, USUAL_WORK));
    let duels = findings::duels(&subject, trials);
    args.subject.confirm(
        &subject,
        duels,
        "give fewer --trials, or fewer fighters",
        context,
    )?;

    let bar = terminal::progress("Playing every pair", duels);
    let progress = &|played| {
        bar.inc(played);
        Ok(())
    };
    let findings = Findings::of(
        &subject,
        cost,
        PlaySettings {
            trials,
            seed: args.subject.seed,
            progress,
        },
    )?;
    drop(bar);
    let mut report = findings.report(args.top, has_pairs);
    report.check = args
        .fail_outside
        .map(|band| subject.groups.judge(&findings.groups.records, band));
    output.report(sitting_out::add_to_cast(
        report,
        &subject.cast,
        &subject.roster,
    )?)
}
