//! Tells what an import of rosters did, and what to do next.

use std::io;

use itertools::Itertools;

use super::detail;
use crate::actions::import::roster::{ReadRoster, import};
use crate::actions::import::{ImportRequest, UserFiles};
use crate::analysis::listing;
use crate::cli::context::Context;
use crate::cli::ui::terminal::{self, say};
use crate::error::Result;
use crate::input::roster::Succession;
use crate::model::words::{first_few, thousands};
use crate::model::{RosterDraft, RosterKind};
use crate::output::{Format, Printer};

pub fn run(request: &ImportRequest, files: UserFiles, context: &Context) -> Result<()> {
    for (roster, version, succession) in import(context, request, files)? {
        summarise(&roster, version, &succession)?;
        let (reading, draft) = (&roster.reading, &roster.reading.draft);
        if request.is_dry_run {
            preview(draft, context)?;
            continue;
        }
        let with_roster = |words| context.command(words).flag("--roster", &roster.name);
        let next = match draft.kind {
            _ if reading.looks_like_results => {
                detail("Its columns look like the results of matches, and not like fighters.")?;
                terminal::say_command(
                    "  If they are:",
                    context.command("delete roster").operand(&roster.name),
                )?;
                context
                    .command("import --as results")
                    .operand(&roster.file.source)
            }
            _ if draft.attributes.is_empty() => {
                terminal::say_command("  By luck:", with_roster("battle"))?;
                with_roster("battle swiss --manual")
            }
            _ if !reading.suits_default_rules => {
                // By a later version there may be a my.toml, which this would overwrite.
                if version == 1 {
                    detail("These fighters need rules of their own, written for their columns.")?;
                    let show = context.command("show rules").flag("--for", &roster.name);
                    terminal::say_command("  Start from:", format!("{show} > my.toml"))?;
                }
                let is_rating = |name: &&String| ["rating", "elo"].contains(&name.as_str());
                if let Some(rating) = draft.attributes.iter().map(|one| &one.name).find(is_rating) {
                    let swiss = with_roster("battle swiss --manual").flag("--seed-by", rating);
                    terminal::say_command("  If people play:", swiss)?;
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

fn summarise(read: &ReadRoster, version: u32, succession: &Succession) -> Result<()> {
    const LISTED: usize = 5;
    let (roster, source, reading) = (&read.name, &read.file.source, &read.reading);
    let (draft, format, missing) = (&reading.draft, &reading.format, &reading.missing);
    let (added, removed, changed) = (succession.added, &succession.removed, succession.changed);
    let what = format!("{source}: {}", draft.kind.count(draft.entrants.len()));
    say(match version {
        _ if succession.is_identical => {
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
        let advice = if added > 0 {
            ". A renamed fighter starts a new career, unless --key names a column that stays."
        } else {
            ""
        };
        detail(&format!("Removed: {names}{advice}"))?;
    }
    detail(&format!("Format: {format}"))?;
    if !missing.is_empty() {
        let counted = |(name, lacking): &(_, usize)| format!("{name} {}", thousands(*lacking));
        let missing = missing.iter().map(counted).join(", ");
        detail(&format!("Missing values: {missing}"))?;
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

fn preview(draft: &RosterDraft, context: &Context) -> Result<()> {
    let first_few = &draft.entrants[..draft.entrants.len().min(3)];
    let first_rows = listing::entrants_table(&draft.attributes, first_few)?;
    say("")?;
    Printer {
        out: &mut io::stdout(),
        format: Format::Table,
        width: terminal::width(),
        is_raw: false,
        is_terminal: true,
        renderer: context,
    }
    .section(&first_rows)?;
    say("")
}
