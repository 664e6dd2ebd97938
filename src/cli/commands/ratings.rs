//! `tourney ratings`.

use chrono::{DateTime, Utc};
use itertools::Itertools;

use crate::actions::find::{self, BattleRef};
use crate::analysis::ratings::report::{RatingsOptions, report};
use crate::cli::args::flags;
use crate::cli::args::printing::SectionArgs;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::Result;
use crate::kinds::Kind;
use crate::ratings::{Origins, RatingMethod, RatingScope, elo};
use crate::store::Store;

/// Rate fighters by the duels on record, with intervals
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney ratings
  tourney ratings --roster club --since 2026-01-01 --min-duels 5 -o ratings.html
  tourney ratings --method elo --k 20")]
pub struct RatingsArgs {
    /// Only these battles, by id or name [default: all but those of sweeps]
    #[arg(long, num_args = 1..)]
    battle: Vec<BattleRef>,
    /// Only battles of this roster
    #[arg(long, value_name = "NAME")]
    roster: Option<String>,
    /// Only battles of this kind
    #[arg(long, value_parser = flags::kind())]
    kind: Option<&'static Kind>,
    /// Only duels from this time on: 2026-03-01, today, or a span such as 7d
    #[arg(long, value_name = "DATE", value_parser = flags::since)]
    since: Option<DateTime<Utc>>,
    /// Take results that were entered or imported [default: where a roster has any, only those]
    #[arg(long)]
    entered: bool,
    /// Take simulated duels; with --entered, both
    #[arg(long)]
    simulated: bool,
    /// Hide those with fewer duels; their duels still count
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_duels: u64,
    /// Fit all duels at once, or go through them in order
    #[arg(long, value_parser = flags::named::<RatingMethod>(), default_value_t = RatingMethod::BradleyTerry)]
    method: RatingMethod,
    /// For Elo: the most points that one duel can move [default: 32]
    #[arg(long, value_parser = parse_k, allow_negative_numbers = true)]
    k: Option<f64>,
    /// Keep only the N best of each pool
    #[arg(long, value_name = "N", value_parser = flags::positive())]
    top: Option<usize>,
    #[command(flatten)]
    output: SectionArgs,
}

pub fn run(args: &RatingsArgs, context: &Context) -> Result<()> {
    if args.method != RatingMethod::Elo {
        context.refuse(&["--k"], "Bradley-Terry, only to --method elo")?;
    }
    let output = args.output.prepare(context)?;
    let options = RatingsOptions {
        method: args.method,
        k: args.k.unwrap_or(elo::USUAL_K),
        min_duels: args.min_duels,
        top: args.top,
    };
    let rate = |store: &Store| report(store, &scope(args, store)?, &options);
    output.report(
        context.read(|store| terminal::spinning("Working out the ratings", || rate(store)))?,
    )
}

fn scope(args: &RatingsArgs, store: &Store) -> Result<RatingScope> {
    let roster = args.roster.as_ref().map(|name| find::roster(store, name));
    Ok(RatingScope {
        battles: args
            .battle
            .iter()
            .map(|named| find::battle(store, named))
            .try_collect()?,
        roster: roster.transpose()?.map(|roster| roster.name),
        kind: args.kind,
        since: args.since,
        origins: Origins {
            entered: args.entered,
            simulated: args.simulated,
        },
    })
}

fn parse_k(text: &str) -> Result<f64, &'static str> {
    let k = text.parse().ok().filter(|k| *k > 0.0 && *k <= 800.0);
    k.ok_or("K is above 0 and at most 800; 16 to 40 is usual")
}
