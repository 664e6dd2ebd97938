//! `tourney show`.

use std::io::{self, Write};

use crate::error::Result;
use crate::narration::Narration;
use crate::rules::Rules;
use crate::scenario::Scenario;

/// Print built-in rules, a scenario or a narration, as a start for your own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney show rules heroes > my.toml")]
pub struct ShowArgs {
    /// Which kind of file
    #[arg(value_enum)]
    what: Showable,
    /// Its name; `tourney list rules`, `scenarios` and `narrations` have them
    name: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Showable {
    Rules,
    #[value(alias = "scenarios")]
    Scenario,
    #[value(alias = "narrations")]
    Narration,
}

pub fn run(args: &ShowArgs) -> Result<()> {
    let source = match args.what {
        Showable::Rules => Rules::built_in(&args.name)?,
        Showable::Scenario => Scenario::built_in(&args.name)?,
        Showable::Narration => Narration::built_in(&args.name)?,
    };
    Ok(io::stdout().write_all(source.text.as_bytes())?)
}
