//! `tourney show`.

use std::io::{self, Write};

use crate::actions::cast::Pool;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::Result;
use crate::narration::Narration;
use crate::rules::{Rules, StarterRules};
use crate::scenario::Scenario;

/// Print rules, a scenario or a narration, as a start for your own
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney show rules heroes > my.toml
  tourney show rules --for monsters > my.toml")]
pub struct ShowArgs {
    /// Which kind of file
    #[arg(value_enum)]
    what: Showable,
    /// Its name; `tourney list rules`, `scenarios` and `narrations` have them
    #[arg(required_unless_present = "roster")]
    name: Option<String>,
    /// Write rules that fit the columns of this roster
    #[arg(long = "for", value_name = "ROSTER", conflicts_with = "name")]
    roster: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Showable {
    Rules,
    #[value(alias = "scenarios")]
    Scenario,
    #[value(alias = "narrations")]
    Narration,
}

pub fn run(args: &ShowArgs, context: &Context) -> Result<()> {
    if !matches!(args.what, Showable::Rules) {
        context.refuse(&["--for"], "a scenario or a narration")?;
    }
    let name = args.name.as_deref().unwrap_or_default();
    let text = match (args.what, &args.roster) {
        (_, Some(roster)) => {
            let pool = context.read(|store| Pool::called(store, roster))?;
            let rules = StarterRules::for_roster(&pool.roster, &pool.fighters)?;
            rules.reading.iter().for_each(terminal::note);
            rules.text
        }
        (Showable::Rules, None) => Rules::built_in(name)?.text,
        (Showable::Scenario, None) => Scenario::built_in(name)?.text,
        (Showable::Narration, None) => Narration::built_in(name)?.text,
    };
    Ok(io::stdout().write_all(text.as_bytes())?)
}
