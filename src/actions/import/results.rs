//! Imports the results of past matches, each file as a finished battle.

use itertools::Itertools;

use super::{ImportRequest, UserFile, UserFiles, none_stored};
use crate::actions::FrontEnd;
use crate::actions::start::battle_name;
use crate::error::{Error, Result};
use crate::input::results::{Destination, Results, read_results};
use crate::kinds::{ResultsChange, ResultsImport};
use crate::message::Setting;
use crate::model::BattleId;
use crate::model::words::fold;
use crate::store::Access;

/// A file of results that has been read.
pub struct ReadResults {
    /// Without its bytes.
    pub file: UserFile,
    /// Of its battle.
    pub name: String,
    pub results: Results,
}

/// Each file with what it changed and its battle. In a dry run, that is what it would change, and no battle.
pub fn import(
    front: &dyn FrontEnd,
    request: &ImportRequest,
    files: UserFiles,
) -> Result<Vec<(ReadResults, ResultsChange, Option<BattleId>)>> {
    let none_stored = none_stored(files.len());
    let files: Result<Vec<_>> = files.map(|file| read(request, file?)).collect();
    let files = files.map_err(none_stored)?;
    if let Some(ReadResults { name, .. }) = files.iter().duplicates_by(|one| fold(&one.name)).next()
    {
        let cause = format!("two of the files would both be the battle `{name}`");
        return Err(Error::usage(cause).hint(message!(
            "import them one at a time, with {}",
            Setting::Name
        )));
    }
    let imports = files.iter().map(
        |ReadResults {
             file,
             name,
             results,
         }| ResultsImport {
            name,
            roster: request.roster,
            // Files that come together are about the same people.
            usual_roster: &files[0].file.stem,
            source: &file.source,
            file: file.input.as_ref(),
            results,
            is_named: request.name.is_some(),
            may_replace: request.may_replace,
            skips_bad: request.skips_bad,
            scoring: &request.scoring,
        },
    );
    let (existing, mut changes) = (request.existing(front)?, Vec::new());
    if request.needs_trial_run(&existing) {
        let compare = |import: ResultsImport| Ok((import.compare(&existing)?, None));
        changes = existing
            .in_snapshot(|| imports.clone().map(compare).collect())
            .map_err(none_stored)?;
    }
    drop(existing);
    if !request.is_dry_run {
        let stored = front.open(Access::Create)?.write(|writer| {
            let _spinner = front.progress("Storing the results", 0);
            imports.map(|import| import.store(writer)).collect()
        });
        changes = stored.map_err(none_stored)?;
    }
    for (one, (change, _)) in files.iter().zip(&changes) {
        let notes = one.results.notes.iter().map(Error::failed);
        let warnings = notes.chain(change.seated.warnings.iter().cloned());
        warnings.for_each(|warning| front.warn(&warning.at(&one.file.source)));
    }
    Ok(files
        .into_iter()
        .zip(changes)
        .map(|(one, (change, id))| (one, change, id))
        .collect())
}

fn read(request: &ImportRequest, mut file: UserFile) -> Result<ReadResults> {
    let bytes = std::mem::take(&mut file.bytes);
    let results = read_results(bytes, &request.options, Destination::History);
    // `2024` would read as an id.
    let usual = || battle_name(&file.stem).unwrap_or_else(|_| format!("results-{}", file.stem));
    Ok(ReadResults {
        name: request.name.map_or_else(usual, str::to_owned),
        results: results.map_err(|error| error.at(&file.source))?,
        file,
    })
}
