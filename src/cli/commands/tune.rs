//! `tourney tune`.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::actions::cast::{Pool, SampleUse};
use crate::analysis::balance::scores::PlaySettings;
use crate::analysis::listing;
use crate::analysis::tune::{SearchResult, StopReason, Tuning, TuningRange};
use crate::cli::args::overwrite::Overwrite;
use crate::cli::args::printing::{Output, OutputArgs, SectionArgs};
use crate::cli::args::subject::SubjectArgs;
use crate::cli::args::target::OutputFile;
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Result};
use crate::kinds::duels::groups::WinRecord;
use crate::kinds::duels::sitting_out;
use crate::message::Message;
use crate::model::WinRateBand;
use crate::model::words::count;

/// Look for a small change that brings every group's win rate into a band
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).multiple(true))]
#[command(
    override_usage = "tourney tune [OPTIONS] --target <LOW..HIGH> --range <KEY=LOW..HIGH>
       tourney tune [OPTIONS] --target <LOW..HIGH> --adjust <ATTR=LOW..HIGH>"
)]
#[command(after_help = "Examples:
  tourney tune --rules my.toml --by type --target 45..55 --range 'buff.*=0.5..2' --rules-out new.toml
  tourney tune --rules my.toml --each --target 45..55 --adjust hp=0.7..1.3 --roster-out new.csv
  tourney tune --rules my.toml --cost price --target 45..55 --adjust hp=0.5..2")]
pub struct TuneArgs {
    /// The band, in percent; with --cost it is moved from 50 to each group's fair rate
    #[arg(long, value_name = "LOW..HIGH", value_parser = WinRateBand::around_even)]
    target: WinRateBand,
    /// A parameter or a cell that may change; TABLE.* is all the cells of a table
    #[arg(long, value_name = "KEY=LOW..HIGH", group = "what")]
    range: Vec<TuningRange>,
    /// An attribute that may be multiplied, by a factor for each group
    #[arg(long, value_name = "ATTR=LOW..HIGH", group = "what")]
    adjust: Vec<TuningRange>,
    /// Write the tuned rules here, with their comments
    #[arg(long, value_name = "FILE")]
    rules_out: Option<PathBuf>,
    /// Write the tuned roster here, as .csv or .json
    #[arg(long, value_name = "FILE")]
    roster_out: Option<PathBuf>,
    /// The most royales that the search may play [default: 200, or more for many numbers]
    #[arg(long, value_name = "ROYALES", value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    budget: Option<u64>,
    /// Tell each improvement as it is found
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    output: SectionArgs,
}

pub fn run(args: &TuneArgs, context: &Context) -> Result<()> {
    let output = args.output.prepare(context)?;
    let paths = [
        args.rules_out.as_deref(),
        args.roster_out.as_deref(),
        output.path(),
    ];
    if let Some(path) = paths
        .into_iter()
        .flatten()
        .duplicates_by(|path| std::path::absolute(path).ok())
        .next()
    {
        return Err(
            Error::usage(format!("{} would be written twice", path.display()))
                .hint("give each file a name of its own"),
        );
    }
    let overwrite = args.output.overwrite();
    let rules_out = args
        .rules_out
        .as_ref()
        .map(|path| OutputFile::new(path, overwrite, context))
        .transpose()?;
    let roster_out = args
        .roster_out
        .as_ref()
        .map(|path| roster_file(path, overwrite, context))
        .transpose()?;
    let (mut subject, pool) = args.subject.subject(SampleUse::Never, false, context)?;
    let cost = args.subject.cost(&subject)?;
    let unused_cost = ["cost", "price"]
        .into_iter()
        .find(|name| subject.number_called(name).is_ok());
    match (cost, unused_cost) {
        (Some(cost), _) => subject.price_by(cost)?,
        (None, Some(name)) => terminal::warn(format!(
            "tuning aims at equal win rates and ignores {name}; with --cost {name}, those who cost more are meant to win more"
        )),
        (None, None) => {}
    }
    if cost.is_some()
        && args
            .adjust
            .iter()
            .any(|range| subject.number_called(&range.key).ok() == cost)
    {
        let balance = context.command("balance --cost ATTR");
        return Err(
            Error::usage("the costs set the targets, and so cannot be adjusted").hint(format!(
                "adjust a stat; `{balance}` shows who is too cheap, for you to reprice"
            )),
        );
    }
    let tuning = Tuning::new(&subject, args.target, &args.range, &args.adjust)?;
    let trials = args.subject.trials(&subject, || tuning.usual_trials());
    let budget = args.budget.unwrap_or_else(|| tuning.usual_budget());
    let duels = (budget + 2).saturating_mul(subject.cast.pairs() * u64::from(trials));
    args.subject.confirm(
        &subject,
        duels,
        "give a smaller --budget, fewer --trials, or fewer fighters",
        context,
    )?;

    signals::catch();
    let bar = terminal::progress("Tuning", duels);
    let progress = &|played| {
        bar.inc(played);
        signals::check()
    };
    let improved = |royales, records: &[WinRecord]| {
        let rates = tuning.span(records);
        bar.set_message(format!("Best so far: {rates}"));
        if args.verbose {
            bar.suspend(|| {
                terminal::note(format!(
                    "Better after {}: {rates}.",
                    count(royales, "royale")
                ))
            });
        }
    };
    let outcome = tuning.search(
        PlaySettings {
            trials,
            seed: args.subject.seed,
            progress,
        },
        budget,
        &improved,
    )?;
    drop(bar);

    let is_worth_writing =
        tuning.has_changes(&outcome) || outcome.ending == StopReason::AlreadyFair;
    if !is_worth_writing && (rules_out.is_some() || roster_out.is_some()) {
        terminal::note("Nothing is written, since nothing better was found.");
    }
    let rules_out = rules_out.filter(|_| is_worth_writing);
    let roster_out = roster_out.filter(|_| is_worth_writing);
    if let Some((target, path)) = rules_out.zip(args.rules_out.as_ref()) {
        let text = tuning.rules(&outcome.values)?.text()?;
        target.write(|out| Ok(out.write_all(text.as_bytes())?))?;
        terminal::note(format!("Wrote {}.", path.display()));
    }
    if let Some((file, path)) = roster_out.zip(args.roster_out.as_ref()) {
        write_roster(file, path, pool, &tuning, &outcome, context)?;
    }
    let mut report = tuning.report(&outcome)?;
    let unwritten = [
        (args.subject.has_settings() && args.rules_out.is_none())
            .then_some("These figures assume your --set changes; --rules-out would save those in the rules file."),
        (!args.range.is_empty() && args.rules_out.is_none())
            .then_some("--rules-out FILE writes the tuned rules."),
        (!args.adjust.is_empty() && args.roster_out.is_none())
            .then_some("--roster-out FILE writes the tuned roster."),
    ];
    if tuning.has_changes(&outcome) {
        report
            .lead
            .extend(unwritten.into_iter().flatten().map(Message::from));
    }
    output.report(sitting_out::add_to_cast(
        report,
        &subject.cast,
        &subject.roster,
    )?)
}

fn roster_file(path: &Path, overwrite: Overwrite, context: &Context) -> Result<Output> {
    let file = OutputArgs::to_file(path, overwrite)
        .prepare(context)
        .ok()
        .filter(|file| !file.format.is_for_people());
    // For its own refusal of a path that cannot be written.
    OutputFile::new(path, overwrite, context)?;
    file.ok_or_else(|| {
        Error::usage(format!(
            "--roster-out: {} could not be imported",
            path.display()
        ))
        .hint("end its name in .csv or .json")
    })
}

/// The whole roster, with the ids by which an import carries its careers on.
fn write_roster(
    file: Output,
    path: &Path,
    mut pool: Pool,
    tuning: &Tuning,
    outcome: &SearchResult,
    context: &Context,
) -> Result<()> {
    let tuned = tuning.fighters(&outcome.values)?.into_iter();
    let mut tuned: FxHashMap<_, _> = tuned.map(|fighter| (fighter.id, fighter.values)).collect();
    for fighter in &mut pool.fighters {
        fighter.values = tuned
            .remove(&fighter.id)
            .unwrap_or_else(|| fighter.values.clone());
    }
    file.list(&listing::roster_fighters(&pool)?)?;
    let import = context.command("import").operand(path.display());
    terminal::note(match pool.roster.is_sample {
        true => format!("`{import}` makes it a roster."),
        false => format!(
            "`{}` makes it the next version.",
            import.flag("--roster", &pool.roster.name)
        ),
    });
    Ok(())
}
