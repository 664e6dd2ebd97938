//! The fighters of a roster who cannot fight, for lack of a value that the rules need.

use itertools::Itertools;

use super::roster;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::words::count;
use crate::model::{Attribute, Fighter, Roster, Table, Value, find_attribute, row};
use crate::report::{Report, Section};
use crate::rules::{Cast, Rules};
use crate::store::Store;

const PREVIEWED: usize = 10;

/// Who sat out is not stored, but derived from the battle's roster and rules, which never change.
pub fn add_to_battle(report: Report, store: &Store, battle: &Battle) -> Result<Report> {
    let rules = Rules::load(battle.definition(), &[])?;
    if rules.needs().is_empty() {
        return Ok(report);
    }
    let roster = roster(store, battle)?;
    let with_gaps = store.fighters_with_gaps(roster.id)?;
    add_to(report, &rules, &roster.attributes, &with_gaps)
}

pub fn add_to_cast(report: Report, cast: &Cast, roster: &Roster) -> Result<Report> {
    add_to(report, &cast.rules, &roster.attributes, &cast.sitting_out)
}

/// Counts and names those of `fighters` who sit out, if any do.
fn add_to(
    mut report: Report,
    rules: &Rules,
    attributes: &[Attribute],
    fighters: &[Fighter],
) -> Result<Report> {
    let column = |need: &String| find_attribute(attributes, need).ok();
    let needed = rules.needs().iter().filter_map(column).collect_vec();
    let mut rows = Vec::new();
    for fighter in fighters {
        let values = fighter.values.unpack()?;
        let is_blank = |at: &&usize| values.get(**at) == Some(&Value::Null);
        let lacking = needed.iter().filter(is_blank);
        let lacking = lacking.map(|at| &attributes[*at].name).join(", ");
        if !lacking.is_empty() {
            rows.push(row![fighter.id, fighter.career, &fighter.name, lacking]);
        }
    }
    if !rows.is_empty() {
        let many = count(rows.len(), "fighter");
        report.lead.push(message!(
            "{many} of the roster sat out, for lack of a value that the rules need."
        ));
        let table = Table::new("fighter_id career_id name lacks", rows);
        let section = Section::new("sitting_out", "Sitting out", table);
        let section = section.hiding("fighter_id career_id").previewing(PREVIEWED);
        report.sections.push(section);
    }
    Ok(report)
}
