//! Tells what an import of results did.

use super::detail;
use crate::actions::import::results::{ReadResults, import};
use crate::actions::import::{ImportRequest, UserFiles};
use crate::cli::context::Context;
use crate::cli::ui::terminal::{self, say};
use crate::error::Result;
use crate::kinds::ResultsChange;
use crate::model::BattleId;
use crate::model::words::{count, first_few};

pub fn run(request: &ImportRequest, files: UserFiles, context: &Context) -> Result<()> {
    let imported = import(context, request, files)?;
    for (read, change, battle) in &imported {
        summarise(read, change, *battle)?;
    }
    let Some((_, first, battle)) = imported.first().filter(|_| !request.is_dry_run) else {
        return Ok(());
    };
    if let Some(id) = battle {
        terminal::say_command("  The table:", context.command("report").operand(id))?;
    }
    let ratings = context.command("ratings").flag("--roster", &first.roster);
    terminal::say_command("  Next:", ratings)
}

/// A dry run has no `battle`.
fn summarise(read: &ReadResults, change: &ResultsChange, battle: Option<BattleId>) -> Result<()> {
    let (source, name, results) = (&read.file.source, &read.name, &read.results);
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
        Some(earlier) if change.is_identical && change.is_rescored => {
            format!("unchanged from battle {earlier}, whose table is scored anew")
        }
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
    detail(&format!("Read: {}", results.reading))?;
    if !results.left_out.is_empty() {
        detail(&format!("Left out: {}", first_few(&results.left_out, 12)))?;
    }
    if let Some(first) = change.first_match() {
        detail(&format!("First: {first}"))?;
    }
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
