//! `tourney list`.

use itertools::Itertools;

use crate::actions::cast::Pool;
use crate::analysis::listing;
use crate::cli::args::overwrite::Content;
use crate::cli::args::printing::OutputArgs;
use crate::cli::context::Context;
use crate::error::Result;
use crate::input::roster::SAMPLES;
use crate::store::Store;

/// List battles, rosters, fighters, experiments, or what is built in
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tourney list\n  tourney list fighters --roster sample-heroes -o heroes.csv"
)]
pub struct ListArgs {
    /// What to list
    #[arg(value_enum, default_value_t = Listable::Battles)]
    what: Listable,
    /// For fighters: only this roster, with all its attributes
    #[arg(long, value_name = "NAME")]
    roster: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Listable {
    Battles,
    Rosters,
    Fighters,
    Experiments,
    Rules,
    Scenarios,
    Narrations,
}

pub fn run(args: &ListArgs, context: &Context) -> Result<()> {
    if args.what != Listable::Fighters {
        context.refuse(&["--roster"], "this list")?;
    }
    let content = args
        .roster
        .as_deref()
        .map_or(Content::Other, Content::Fighters);
    let output = args.output.prepare_for(content, context)?;
    let is_for_people = output.format.is_for_people();
    let section = match (args.what, &args.roster) {
        (Listable::Battles, _) if is_for_people => {
            context.read(listing::battles_with_sweeps_folded)?
        }
        (Listable::Battles, _) => context.read(listing::battles)?,
        (Listable::Rosters, _) => context.read(listing::rosters)?,
        (Listable::Fighters, Some(name)) => {
            let pool = context.read(|store| Pool::called(store, name))?;
            return output.wide_list(listing::roster_fighters(&pool)?);
        }
        (Listable::Fighters, None) => listing::fighters(&context.read(current_pools)?),
        (Listable::Experiments, _) => context.read(listing::experiments)?,
        (Listable::Rules, _) => listing::rules()?,
        (Listable::Scenarios, _) => listing::scenarios()?,
        (Listable::Narrations, _) => listing::narrations()?,
    };
    output.list(&section)
}

/// Every current roster, or the samples if there is none.
fn current_pools(store: &Store) -> Result<Vec<Pool>> {
    let mut names = store
        .rosters()?
        .into_iter()
        .rev()
        .map(|roster| roster.name)
        .collect_vec();
    if names.is_empty() {
        names.extend(SAMPLES.map(|(name, ..)| name.to_owned()));
    }
    names.iter().map(|name| Pool::called(store, name)).collect()
}
