//! `tourney import`.

mod results;
mod rosters;

use std::path::{Path, PathBuf};

use crate::actions::FrontEnd;
use crate::cli::args::flags;
use crate::cli::args::table_flags::TableFlags;
use crate::cli::context::Context;
use crate::cli::ui::terminal::{say, say_styled};
use crate::error::{Error, Result};
use crate::model::RosterKind;
use crate::store::{Access, Store};

/// Read rosters or past results from text, workbook or JSON files into the database
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney import participants.txt heroes.csv
  tourney import monsters.xlsx --map name=Monster --dry-run
  tourney import season.csv --as results --roster club")]
pub struct ImportArgs {
    /// The files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The roster's name [default: the file's, without its extension]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    roster: Option<String>,
    /// For results: the name of their battle [default: the file's]
    #[arg(long, value_name = "TEXT", value_parser = flags::battle_name)]
    name: Option<String>,
    /// For results: take the place of those imported under that name
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    table: TableFlags,
    /// Use none of the flags that the roster was last imported with
    #[arg(long)]
    forget_flags: bool,

    /// Store the good rows, and list the faulty ones
    #[arg(long)]
    skip_bad: bool,
    /// Show what would be stored, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// What a file is called in messages, and what it gives its name to.
struct FileName {
    source: String,
    stem: String,
}

pub fn run(args: &ImportArgs, context: &Context) -> Result<()> {
    if args.table.kind == Some(RosterKind::Results) {
        let for_rosters = [
            ("--key", !args.table.key.is_empty()),
            ("--decimal", args.table.decimal.is_some()),
            ("--type", !args.table.types.is_empty()),
            ("--forget-flags", args.forget_flags),
        ];
        flags::refuse(&for_rosters, "results")?;
        return results::run(args, context);
    }
    let for_results = [
        ("--name", args.name.is_some()),
        ("--replace", args.replace),
        ("--date-format", args.table.reading.date_format.is_some()),
    ];
    flags::refuse(&for_results, "a roster, only to --as results")?;
    rosters::run(args, context)
}

impl ImportArgs {
    /// The database as it is, or an empty stand-in.
    fn existing(&self, context: &Context) -> Result<Store> {
        context.open(if self.dry_run {
            Access::Inspect
        } else {
            Access::Read
        })
    }

    /// For a dry run, and so that a refusal is found before a database is created. Returns whether to go on and store.
    fn rehearse(
        &self,
        existing: Store,
        compare: impl FnOnce(&Store) -> Result<()>,
    ) -> Result<bool> {
        if self.dry_run || existing.path().is_none() {
            compare(&existing)?;
        }
        if self.dry_run {
            say("This was a dry run: nothing was written.")?;
        }
        Ok(!self.dry_run)
    }

    fn none_stored(&self, error: Error) -> Error {
        match self.files.len() {
            1 => error,
            several => error.details([format!("none of the {several} files was stored")]),
        }
    }
}

impl FileName {
    fn of(path: &Path) -> Self {
        let path = if path == Path::new("-") {
            Path::new("stdin")
        } else {
            path
        };
        Self {
            source: path.display().to_string(),
            stem: path.file_stem().unwrap_or_default().display().to_string(),
        }
    }
}

fn detail(text: &str) -> Result<()> {
    say_styled(text, "  ", &console::Style::new())
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned())
        .filter(|name| !name.is_empty())
        .ok_or("a name cannot be blank")
}
