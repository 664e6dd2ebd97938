//! Importing rosters.

use std::io;
use std::path::Path;

use itertools::Itertools;

use super::{FileName, ImportArgs, detail};
use crate::actions::FrontEnd;
use crate::actions::import::roster::RosterImport;
use crate::analysis::listing;
use crate::cli::args::files;
use crate::cli::args::table_flags::{TableFlags, Written};
use crate::cli::context::Context;
use crate::cli::ui::terminal::{self, say};
use crate::error::{Error, Result};
use crate::input::RowFault;
use crate::input::roster::{self, MAX_FILE_BYTES, RosterReading, Succession};
use crate::model::words::{count, first_few, fold, thousands};
use crate::model::{Roster, RosterKind};
use crate::output::{Format, Printer};
use crate::store::{Access, InputFile, Store};

struct RosterFileRead {
    roster: String,
    source: String,
    reading: RosterReading,
    /// What it was read with.
    flags: TableFlags,
    /// What the roster is to remember.
    to_remember: String,
    input: Option<InputFile>,
}

pub fn run(args: &ImportArgs, context: &Context) -> Result<()> {
    if args.roster.is_some() && args.files.len() > 1 {
        return Err(
            Error::usage("--roster names one roster, and there are several files")
                .hint("import them one at a time"),
        );
    }
    let none_stored = |error| args.none_stored(error);
    let existing = args.existing(context)?;
    let files = args
        .files
        .iter()
        .map(|path| read(args, path, &existing, context));
    let files: Vec<RosterFileRead> = files.try_collect().map_err(none_stored)?;
    if let Some(name) = files
        .iter()
        .map(|file| &file.roster)
        .duplicates_by(|name| fold(name))
        .next()
    {
        return Err(Error::usage(format!(
            "two of the files would both be the roster `{name}`"
        ))
        .hint("import them one at a time, with --roster"));
    }
    let imports = files
        .iter()
        .map(|file| RosterImport {
            name: &file.roster,
            source: &file.source,
            draft: &file.reading.draft,
            key: &file.flags.key,
        })
        .collect_vec();
    let goes_on = args.rehearse(existing, |existing| {
        for (file, import) in files.iter().zip(&imports) {
            let (current, succession) = existing
                .in_snapshot(|| import.compare(existing))
                .map_err(none_stored)?;
            if args.dry_run {
                preview(file, current.as_ref(), &succession, context)?;
            }
        }
        Ok(())
    })?;
    if !goes_on {
        return Ok(());
    }
    // One transaction, so that several files too are imported all or not at all.
    let stored: Vec<(Roster, Succession)> = context
        .open(Access::Create)?
        .write(|writer| {
            let store = |(file, import): (&RosterFileRead, &RosterImport)| {
                let bar = terminal::progress(
                    &format!("Storing {}", import.name),
                    import.draft.entrants.len() as u64,
                );
                let stored = import.store(writer, &|stored| bar.set_position(stored as u64))?;
                if let Some(input) = &file.input {
                    writer.add_roster_file(stored.0.id, input)?;
                }
                writer
                    .remember_flags(stored.0.id, &file.to_remember)
                    .map(|()| stored)
            };
            files.iter().zip(&imports).map(store).try_collect()
        })
        .map_err(none_stored)?;
    for (file, (roster, succession)) in files.iter().zip(&stored) {
        summarise(file, roster.version, succession)?;
        let with_roster = |words| context.command(words).flag("--roster", &roster.name);
        let next = match roster.kind {
            _ if file.reading.looks_like_results => {
                detail("Its columns look like the results of matches, and not like fighters.")?;
                terminal::say_command(
                    "  If they are:",
                    context.command("delete roster").operand(&roster.name),
                )?;
                context.command("import --as results").operand(&file.source)
            }
            _ if roster.attributes.is_empty() => with_roster("battle swiss --manual"),
            _ if !file.reading.suits_default_rules => {
                // By a later version there may be a my.toml, which this would overwrite.
                if roster.version == 1 {
                    detail("These fighters need rules of their own, written for their columns.")?;
                    let show = context.command("show rules plain").without_database();
                    terminal::say_command("  Start from:", format!("{show} > my.toml"))?;
                }
                with_roster("battle royale").flag("--rules", "my.toml")
            }
            RosterKind::Participants => with_roster("battle"),
            RosterKind::Heroes | RosterKind::Custom | RosterKind::Results => {
                with_roster("battle royale")
            }
        };
        terminal::say_command("  Next:", &next)?;
    }
    Ok(())
}

/// Those of the roster's last import that are not given anew.
fn remembered(args: &ImportArgs, roster: &str, store: &Store) -> Result<Written> {
    let text = store.in_snapshot(|| match store.roster_called(roster)? {
        Some(current) if !args.forget_flags => store.flags_of(current.id),
        _ => Ok(String::new()),
    })?;
    Ok(TableFlags::parse_text(&text)?
        .written()
        .besides(&args.table.written()))
}

fn read_with(flags: &TableFlags, bytes: Vec<u8>, source: &str) -> Result<RosterReading> {
    let bar = terminal::progress(&format!("Reading {source}"), 100);
    let progress = |share: f64| bar.set_position((share * 100.0) as u64);
    roster::read(bytes, &flags.options()?, &progress).map_err(|error| error.at(source))
}

fn read(
    args: &ImportArgs,
    path: &Path,
    store: &Store,
    context: &Context,
) -> Result<RosterFileRead> {
    let FileName { source, stem } = FileName::of(path);
    let roster = args.roster.clone().unwrap_or(stem);
    let bytes = files::read(path, MAX_FILE_BYTES)?;
    let mut earlier = remembered(args, &roster, store)?;
    // A legacy encoding takes any bytes, and would garble a file that has since been saved as UTF-8.
    if !earlier.is_empty() && !bytes.is_ascii() && str::from_utf8(&bytes).is_ok() {
        earlier = earlier.without("--encoding");
    }
    let to_remember = format!("{earlier} {}", args.table.written())
        .trim()
        .to_owned();
    let mut flags = args.table.clone();
    let reading = if earlier.is_empty() {
        read_with(&flags, bytes, &source)?
    } else {
        terminal::note(format!(
            "Using the flags that the roster {roster} remembers, unless you give --forget-flags: {earlier}"
        ));
        let all = TableFlags::parse_text(&to_remember)?;
        match read_with(&all, bytes.clone(), &source) {
            Ok(reading) => {
                flags = all;
                reading
            }
            Err(misfit) => {
                let reading = read_with(&flags, bytes, &source).map_err(|_| misfit.clone())?;
                context.warn(&Error::failed(message!(
                    "those flags do not fit, and are left out: {}",
                    misfit.cause
                )));
                reading
            }
        }
    };

    let faults = reading
        .faults
        .iter()
        .map(|RowFault { line, problem }| message!("line {line}: {}", problem));
    let (faulty, has_good_rows) = (
        count(reading.faults.len(), "faulty row"),
        !reading.draft.entrants.is_empty(),
    );
    let can_go_on = reading.faults.is_empty() || args.skip_bad && has_good_rows;
    if !can_go_on {
        let hint = if reading.looks_like_results {
            roster::advice_for_results()
        } else if reading.looks_like_names {
            "if each line is one name, give --delimiter none; else mend them".into()
        } else if reading.draft.entrants.len() >= reading.faults.len() / 2 && has_good_rows {
            "mend them, or give --skip-bad to store the other rows".into()
        } else {
            "mend them, or check --delimiter, --header and --skip-rows".into()
        };
        return Err(
            Error::failed(format!("{source} has {faulty}, so nothing was imported"))
                .details(faults)
                .hint(hint),
        );
    }
    let short_name = Path::new(&source)
        .file_name()
        .unwrap_or_default()
        .display()
        .to_string();
    reading
        .notes
        .iter()
        .for_each(|note| context.warn(&Error::failed(message!("{short_name}: {}", note))));
    if !reading.faults.is_empty() {
        terminal::warn(format!("{short_name}: skipped {faulty}"));
        faults.for_each(|fault| terminal::detail(&fault.worded(context)));
    }
    Ok(RosterFileRead {
        roster,
        source,
        reading,
        flags,
        to_remember,
        input: files::input(path),
    })
}

fn summarise(
    RosterFileRead {
        roster,
        source,
        reading,
        ..
    }: &RosterFileRead,
    version: u32,
    succession: &Succession,
) -> Result<()> {
    const LISTED: usize = 5;
    let RosterReading {
        draft,
        format,
        missing,
        ..
    } = reading;
    let Succession {
        added,
        removed,
        changed,
        is_identical,
        ..
    } = succession;
    let what = format!("{source}: {}", draft.kind.count(draft.entrants.len()));
    say(match version {
        _ if *is_identical => {
            format!("{what}, unchanged from version {version} of the roster {roster}.")
        }
        1 => format!("{what}, as the roster {roster}."),
        _ => format!(
            "{what}, as version {version} of the roster {roster}: {added} added, {} removed, {changed} changed.",
            removed.len()
        ),
    })?;
    if !removed.is_empty() {
        let names = first_few(removed, LISTED);
        let advice = if *added > 0 {
            ". A renamed fighter starts a new career, unless --key names a column that stays."
        } else {
            ""
        };
        detail(&format!("Removed: {names}{advice}"))?;
    }
    detail(&format!("Format: {format}"))?;
    if !missing.is_empty() {
        detail(&format!(
            "Missing values: {}",
            missing
                .iter()
                .map(|(name, lacking)| format!("{name} {}", thousands(*lacking)))
                .join(", ")
        ))?;
    }
    let repeated = draft.repeated_names();
    if !repeated.is_empty() {
        let names = repeated
            .iter()
            .take(LISTED)
            .map(|(name, bearers)| format!("{name} ({bearers})"));
        let more = (repeated.len() > LISTED)
            .then(|| format!("and {} more", thousands(repeated.len() - LISTED)));
        detail(&format!("Repeated names: {}", names.chain(more).join(", ")))?;
    }
    Ok(())
}

fn preview(
    file: &RosterFileRead,
    current: Option<&Roster>,
    succession: &Succession,
    context: &Context,
) -> Result<()> {
    summarise(
        file,
        current.map_or(1, |current| {
            current.version + u32::from(!succession.is_identical)
        }),
        succession,
    )?;
    let draft = &file.reading.draft;
    let first_rows = listing::entrants_table(
        &draft.attributes,
        &draft.entrants[..draft.entrants.len().min(3)],
    )?;
    say("")?;
    Printer {
        out: &mut io::stdout(),
        format: Format::Table,
        width: terminal::width(),
        is_raw: false,
        is_terminal: true,
        adviser: context,
    }
    .section(&first_rows)?;
    say("")
}
