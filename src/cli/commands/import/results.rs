//! Importing the results of past matches.

use std::path::Path;

use itertools::Itertools;

use super::{FileName, ImportArgs, detail};
use crate::actions::FrontEnd;
use crate::cli::args::{files, flags};
use crate::cli::context::Context;
use crate::cli::ui::terminal::{self, say};
use crate::error::{Error, Result};
use crate::input::results::{Destination, MAX_RESULTS_BYTES, Results, read_results};
use crate::kinds::results::import::{ResultsChange, ResultsImport};
use crate::model::BattleId;
use crate::model::words::{count, first_few, fold};
use crate::store::{Access, InputFile};

struct ResultsFileRead {
    named: FileName,
    battle: String,
    results: Results,
    input: Option<InputFile>,
}

pub fn run(args: &ImportArgs, context: &Context) -> Result<()> {
    let none_stored = |error| args.none_stored(error);
    let files = args.files.iter().map(|path| read(args, path));
    let files: Vec<ResultsFileRead> = files.try_collect().map_err(none_stored)?;
    if let Some(ResultsFileRead { battle, .. }) =
        files.iter().duplicates_by(|file| fold(&file.battle)).next()
    {
        let cause = format!("two of the files would both be the battle `{battle}`");
        return Err(Error::usage(cause).hint("import them one at a time, with --name"));
    }
    let imports = files.iter().map(|file| ResultsImport {
        name: &file.battle,
        roster: args.roster.as_deref(),
        // Files that come together are about the same people.
        usual_roster: &files[0].named.stem,
        source: &file.named.source,
        file: file.input.as_ref(),
        results: &file.results,
        is_named: args.name.is_some(),
        may_replace: args.replace,
        skips_bad: args.skip_bad,
    });

    let goes_on = args.rehearse(args.existing(context)?, |existing| {
        for import in imports.clone() {
            let change = existing
                .in_snapshot(|| import.compare(existing))
                .map_err(none_stored)?;
            if args.dry_run {
                summarise(&import, &change, None, context)?;
            }
        }
        Ok(())
    })?;
    if !goes_on {
        return Ok(());
    }

    let store = context.open(Access::Create)?;
    let stored: Vec<(ResultsChange, Option<BattleId>)> = store
        .write(|writer| {
            terminal::spinning("Storing the results", || {
                imports
                    .clone()
                    .map(|import| import.store(writer))
                    .try_collect()
            })
        })
        .map_err(none_stored)?;
    for (import, (change, battle)) in imports.zip(&stored) {
        summarise(&import, change, *battle, context)?;
    }
    terminal::say_command(
        "  Next:",
        context
            .command("ratings")
            .flag("--roster", &stored[0].0.roster),
    )
}

fn read(args: &ImportArgs, path: &Path) -> Result<ResultsFileRead> {
    let named = FileName::of(path);
    let bytes = files::read(path, MAX_RESULTS_BYTES)?;
    let results = read_results(bytes, &args.table.reading.options(), Destination::History);
    let results = results.map_err(|error| error.at(&named.source))?;
    // `2024` would read as an id.
    let usual =
        || flags::battle_name(&named.stem).unwrap_or_else(|_| format!("results-{}", named.stem));
    Ok(ResultsFileRead {
        battle: args.name.clone().unwrap_or_else(usual),
        named,
        results,
        input: files::input(path),
    })
}

/// A dry run has no `battle`.
fn summarise(
    import: &ResultsImport,
    change: &ResultsChange,
    battle: Option<BattleId>,
    context: &Context,
) -> Result<()> {
    let ResultsImport {
        source,
        name,
        results,
        ..
    } = import;
    let notes = results.notes.iter().map(Error::failed);
    for warning in notes.chain(change.seated.warnings.iter().cloned()) {
        context.warn(&warning.at(source));
    }
    let known = count(change.seated.known, "match");
    if change.seated.decisions.is_empty() {
        return say(format!(
            "{source}: nothing new; the roster {} has its {known} already.",
            change.roster
        ));
    }
    let own = battle.map_or_else(
        || format!("the battle {name}"),
        |id| format!("battle {id} ({name})"),
    );
    let fate = match &change.earlier {
        Some(earlier) if change.is_identical => format!("unchanged from battle {earlier}"),
        Some(earlier) => format!("as {own}, in the place of battle {}", earlier.id),
        None => format!("as {own}"),
    };
    say(format!("{source}: {}, {fate}.", change.summary()))?;
    let (roster, newcomers) = (&change.roster, change.newcomers().count());
    detail(&match newcomers {
        _ if change.is_of_a_new_roster() => format!("Roster: {roster}, made of these names"),
        0 => format!("Roster: {roster}"),
        _ => format!(
            "Roster: {roster}, with {}: {}",
            count(newcomers, "new name"),
            first_few(change.newcomers(), 8)
        ),
    })?;
    detail(&format!("Format: {}", results.format))?;
    let undated = change
        .seated
        .decisions
        .iter()
        .filter(|one| one.played_on.is_none())
        .count();
    if undated == change.seated.decisions.len() {
        detail("Dates: none, so all count as of today; --map date=COLUMN names them")?;
    } else if undated > 0 {
        detail(&format!(
            "Without a date, and so counted as of today: {}",
            count(undated, "match")
        ))?;
    }
    let passed_over = [
        (results.unplayed, "with no result yet"),
        (change.seated.byes, "with a bye"),
        (change.seated.known, "that the roster has already"),
    ];
    for (rows, why) in passed_over.into_iter().filter(|(rows, _)| *rows > 0) {
        detail(&format!("Passed over: {} {why}", count(rows, "row")))?;
    }
    Ok(())
}
