//! `tourney sql`.

mod prompt;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::analysis::listing;
use crate::analysis::query::{self, SqlScript};
use crate::cli::args::files;
use crate::cli::args::printing::{Output, OutputArgs};
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Reason, Result};
use crate::model::definition::MAX_BYTES;
use crate::model::definition::Override;
use crate::store::{Access, Isolation, Store};

/// Query the database; it cannot be changed from here
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney sql --schema
  tourney sql 'SELECT * FROM rounds WHERE battle_id = :id' --param id=1")]
pub struct SqlArgs {
    /// The SQL, or - to read it from standard input [default: a prompt, at a terminal]
    #[arg(conflicts_with_all = ["file", "schema"])]
    query: Option<String>,
    /// Read the SQL from this file
    #[arg(long, value_name = "F", conflicts_with = "schema")]
    file: Option<PathBuf>,
    /// The value of :NAME in the SQL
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

pub fn run(args: &SqlArgs, context: &Context) -> Result<()> {
    let output = args.output.prepare(context)?;
    if args.schema {
        return match output.format.is_for_people() {
            true => output.report(listing::described_views(&[])?),
            false => output.list(&listing::columns()?),
        };
    }
    let sql = match (args.query.as_deref(), &args.file) {
        (_, Some(path)) => files::read_text(path, MAX_BYTES)?,
        (None, None) if terminal::is_attended() && !output.is_a_file() => {
            return prompt::run(args, context);
        }
        (None, None) if io::stdin().is_terminal() => {
            return Err(Error::usage("there is no query").hint(format!(
                "try `{}`, or `{}`",
                context.command("sql 'SELECT * FROM battles'"),
                context.command("sql --schema")
            )));
        }
        (Some("-") | None, None) => files::read_text(Path::new("-"), MAX_BYTES)?,
        (Some(query), None) => query.to_owned(),
    };
    let mut store = context.open_existing(Access::Read)?;
    let script = SqlScript::new(&sql);
    query::check(&script, &args.param)?;
    signals::catch();
    let (started, timeout) = (Instant::now(), args.timeout.unwrap_or(Duration::MAX));
    store.confine(Isolation::One, move || {
        signals::caught().is_some() || started.elapsed() > timeout
    })?;
    answer(args, &store, &script, output).map_err(|error| match error.reason {
        Reason::Interrupted if signals::caught().is_none() => timed_out(timeout),
        _ => error,
    })
}

fn answer(args: &SqlArgs, store: &Store, script: &SqlScript, output: Output) -> Result<()> {
    output.print(|printer| query::run(store, script, &args.param, &mut printer.results()))
}

fn timed_out(timeout: Duration) -> Error {
    Error::failed(format!(
        "the query ran into its timeout of {} s",
        timeout.as_secs_f64()
    ))
    .hint("narrow it, as with WHERE battle_id = 1, or raise --timeout")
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
