//! `tourney import`.

mod results;
mod rosters;

use std::path::{Path, PathBuf};

use crate::cli::args::database::Database;
use crate::cli::args::flags;
use crate::cli::args::reading::ReadingArgs;
use crate::cli::ui::terminal::{say, say_styled};
use crate::error::{Error, Result};
use crate::model::RosterKind;
use crate::roster::{Decimal, Declared};
use crate::store::{Access, Store};

/// Read rosters or past results from text, workbook or JSON files into the database
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney import participants.txt heroes.csv
  tourney import monsters.xlsx --map name=Monster --dry-run
  tourney import season.csv --as results --roster club")]
pub struct Args {
    /// The files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The roster's name [default: the file's, without its extension]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    roster: Option<String>,
    /// The kind of roster, or results of matches [default: a roster, by its columns]
    #[arg(long = "as", value_name = "KIND", value_parser = flags::named::<RosterKind>())]
    kind: Option<RosterKind>,

    /// For results: the name of their battle [default: the file's]
    #[arg(long, value_name = "TEXT", value_parser = flags::battle_name)]
    name: Option<String>,
    /// For results: take the place of those imported under that name
    #[arg(long)]
    replace: bool,
    /// The columns that identify a fighter from one version to the next
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    key: Vec<String>,
    /// The mark that starts a fraction [default: detected]
    #[arg(long, value_name = "MARK", value_parser = flags::named::<Decimal>())]
    decimal: Option<Decimal>,

    /// Keep a column as it is written, or read it as numbers, 1/8 and 80% too
    #[arg(long = "type", value_name = "COLUMN=text|number", value_parser = parse_type)]
    types: Vec<(String, Declared)>,

    #[command(flatten)]
    reading: ReadingArgs,

    /// Store the good rows, and list the faulty ones
    #[arg(long)]
    skip_bad: bool,
    /// Show what would be stored, and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// What a file is called in messages, and what it gives its name to.
struct Named {
    source: String,
    stem: String,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    if args.kind == Some(RosterKind::Results) {
        let for_rosters = [
            ("--key", !args.key.is_empty()),
            ("--decimal", args.decimal.is_some()),
            ("--type", !args.types.is_empty()),
        ];
        flags::refuse(&for_rosters, "results")?;
        return results::run(args, database);
    }
    let for_results = [
        ("--name", args.name.is_some()),
        ("--replace", args.replace),
        ("--date-format", args.reading.date_format.is_some()),
    ];
    flags::refuse(&for_results, "a roster, only to --as results")?;
    rosters::run(args, database)
}

impl Args {
    /// For a dry run, and so that a refusal is found before a database is created. Returns whether to go on and store.
    fn rehearse(
        &self,
        database: &Database,
        compare: impl FnOnce(&Store) -> Result<()>,
    ) -> Result<bool> {
        let existing = database.open(if self.dry_run {
            Access::Inspect
        } else {
            Access::Read
        })?;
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

impl Named {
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

fn parse_type(text: &str) -> Result<(String, Declared), &'static str> {
    let read = |(column, word): (&str, &str)| {
        let declared = <Declared as crate::model::Named>::from_name(&word.trim().to_lowercase())?;
        Some((column.trim().to_owned(), declared))
    };
    let parts = text.rsplit_once('=');
    parts
        .and_then(read)
        .ok_or("write a column, then =text or =number")
}
