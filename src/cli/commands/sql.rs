//! `tourney sql`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::analysis::{listing, query};
use crate::cli::args::database::Database;
use crate::cli::args::files;
use crate::cli::args::printing::OutputArgs;
use crate::cli::ui::signals;
use crate::command::command;
use crate::error::{Error, Fault, Result};
use crate::model::definition::Override;
use crate::report::Report;
use crate::store::Access;

/// Query the database; it cannot be changed from here
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney sql --schema
  tourney sql 'SELECT * FROM rounds WHERE battle_id = :id' --param id=1")]
pub struct Args {
    /// One statement, or - to read it from standard input
    #[arg(conflicts_with_all = ["file", "schema"])]
    query: Option<String>,
    /// Read the statement from this file
    #[arg(long, value_name = "F", conflicts_with = "schema")]
    file: Option<PathBuf>,
    /// The value of :NAME in the statement
    #[arg(long, value_name = "NAME=VALUE")]
    param: Vec<Override>,
    /// Give up after this many seconds
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    timeout: Option<Duration>,
    /// Describe each view and column
    #[arg(long)]
    schema: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: &Args, database: &Database) -> Result<()> {
    let output = args.output.prepare(database)?;
    if args.schema {
        return match listing::schema(output.format.is_for_people())? {
            sections if sections.len() == 1 => output.list(&sections[0]),
            sections => output.report(Report::new("Views", "view", sections)),
        };
    }
    let sql = match (args.query.as_deref(), &args.file) {
        (_, Some(path)) => files::read_text(path)?,
        (None, None) if io::stdin().is_terminal() => {
            return Err(Error::usage("there is no query").hint(format!(
                "try `{}`, or `{}`",
                command("sql 'SELECT * FROM battles'"),
                command("sql --schema")
            )));
        }
        (Some("-") | None, None) => files::read_text(Path::new("-"))?,
        (Some(query), None) => query.to_owned(),
    };
    let mut store = database.open_existing(Access::Read)?;
    signals::catch();
    let (started, timeout) = (Instant::now(), args.timeout.unwrap_or(Duration::MAX));
    let should_stop = move || signals::caught().is_some() || started.elapsed() > timeout;
    let result = query::run(
        &mut store,
        &sql,
        &args.param,
        should_stop,
        |columns, rows| output.print(|printer| printer.rows(columns, rows)),
    );
    result.map_err(|error| match error.fault {
        Fault::Interrupted if signals::caught().is_none() => Error::failed(format!(
            "the query ran into its timeout of {} s",
            timeout.as_secs_f64()
        ))
        .hint("narrow it, as with WHERE battle_id = 1, or raise --timeout"),
        _ => error,
    })
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or("give a number of seconds above 0")
}
