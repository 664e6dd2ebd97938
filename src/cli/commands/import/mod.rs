//! `tourney import`.

mod results;
mod rosters;
mod trf;

use std::path::{Path, PathBuf};

use crate::actions::import::{ImportRequest, UserFile};
use crate::actions::start::battle_name;
use crate::cli::args::table_flags::TableArgs;
use crate::cli::args::{files, flags};
use crate::cli::context::Context;
use crate::cli::ui::terminal::{say, say_styled};
use crate::error::{Error, Result};
use crate::input::results::MAX_RESULTS_BYTES;
use crate::input::roster::MAX_FILE_BYTES;
use crate::input::trf::{MAX_TRF_BYTES, looks_like_trf};
use crate::kinds::{Scoring, Tiebreak};
use crate::model::{Points, RosterKind};

/// Read rosters, past results or a Swiss from text, workbook, JSON, PGN or TRF files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney import participants.txt heroes.csv
  tourney import monsters.xlsx --map name=Monster --dry-run
  tourney import season.csv --as results --roster club
  tourney import open.trf --tiebreak buchholz-cut-1,buchholz")]
pub struct ImportArgs {
    /// The files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The roster's name [default: the file's, without its extension]
    #[arg(long, value_name = "NAME", value_parser = parse_name)]
    roster: Option<String>,
    /// For results or a TRF: the name of their battle [default: the file's]
    #[arg(long, value_name = "TEXT", value_parser = battle_name)]
    name: Option<String>,
    /// For results: take the place of those imported under that name
    #[arg(long)]
    replace: bool,

    /// For results: what a result is worth in their table [default: 3,1,0; for chess 1,0.5,0]
    #[arg(long, value_name = "WIN,TIE,LOSS")]
    points: Option<Points>,
    /// For results or a TRF: what ranks those who are level on points, in order
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = flags::named::<Tiebreak>())]
    tiebreak: Vec<Tiebreak>,
    #[command(flatten)]
    table: TableArgs,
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

pub fn run(args: &ImportArgs, context: &Context) -> Result<()> {
    let request = ImportRequest {
        roster: args.roster.as_deref(),
        options: args.table.options(),
        skips_bad: args.skip_bad,
        is_dry_run: args.dry_run,
        forgets_options: args.forget_flags,
        name: args.name.as_deref(),
        may_replace: args.replace,
        scoring: Scoring::new(args.points, &args.tiebreak)?,
    };
    let files = |limit| args.files.iter().map(move |path| read(path, limit));
    let is_trf = args.files.iter().any(|path| is_trf(path));
    if is_trf {
        let of_tables = "--as --key --decimal --type --map --delimiter --sheet --header --no-header --skip-rows --date-format";
        context.refuse(
            &[of_tables, "--replace --points --forget-flags --skip-bad"],
            "a TRF",
        )?;
        let [path] = &args.files[..] else {
            return Err(Error::usage("a TRF is a whole tournament").hint("import one at a time"));
        };
        trf::run(
            &request,
            read(path, MAX_TRF_BYTES)?,
            &args.tiebreak,
            context,
        )?;
    } else if args.table.kind == Some(RosterKind::Results) {
        context.refuse(&["--key --decimal --type --forget-flags"], "results")?;
        results::run(&request, &mut files(MAX_RESULTS_BYTES), context)?;
    } else {
        let for_results = "--name --replace --date-format --points --tiebreak";
        context.refuse(&[for_results], "a roster, only to --as results")?;
        rosters::run(&request, &mut files(MAX_FILE_BYTES), context)?;
    }
    if args.dry_run {
        say("This was a dry run: nothing was written.")?;
    }
    Ok(())
}

/// By its extension, or by its first lines, since programs also call it `.txt`.
fn is_trf(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    ["trf", "trfx"].iter().any(|own| extension == *own)
        || extension == "txt" && path.is_file() && looks_like_trf(&files::start_of(path))
}

fn read(path: &Path, limit: u64) -> Result<UserFile> {
    let name = if path == Path::new("-") {
        Path::new("stdin")
    } else {
        path
    };
    Ok(UserFile {
        source: name.display().to_string(),
        stem: name.file_stem().unwrap_or_default().display().to_string(),
        bytes: files::read(path, limit)?,
        input: files::input(path),
    })
}

fn detail(text: &str) -> Result<()> {
    say_styled(text, "  ", &console::Style::new())
}

fn parse_name(text: &str) -> Result<String, &'static str> {
    Some(text.trim().to_owned())
        .filter(|name| !name.is_empty())
        .ok_or("a name cannot be blank")
}
