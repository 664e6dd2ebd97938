//! Past battles, and the hall of fame.

use crate::error::Result;
use crate::message::Action;
use crate::model::words::count;
use crate::report::{Report, Section};
use crate::store::{HistoryFilter, Store};

pub fn report(store: &Store, filter: &HistoryFilter, top: Option<usize>) -> Result<Report> {
    let battles = store.past_battles(filter)?;
    let limits = [
        filter.kind.map(|kind| format!(" of kind {kind}")),
        filter
            .roster
            .as_ref()
            .map(|roster| format!(" with the roster {roster}")),
        filter.since.as_ref().map(|since| format!(" since {since}")),
    ];
    let limits: String = limits.into_iter().flatten().collect();
    let found = format!("{}{limits}.", count(battles.rows.len(), "battle"));
    let is_empty = battles.rows.is_empty();
    let famous = store.hall_of_fame(filter, top.unwrap_or(usize::MAX))?;
    let sections = vec![
        Section::new("battles", "Battles, the latest first", battles)
            .hiding("roster rules scenario steps seed started_at finished_at")
            .hiding_if_empty("name")
            .sparing("status kind battle_id")
            .previewing(20),
        Section::new(
            "hall_of_fame",
            "Hall of fame, by titles and then wins",
            famous,
        )
        .hiding("career_id roster")
        .sparing("fighter_id ties battles losses wins")
        .previewing(top.unwrap_or(10)),
    ];
    let mut report = Report::new("History", "battles", sections);
    match is_empty {
        true => report.caveat = Some(message!("{found} Run one with `{}`.", Action::Start)),
        false => report.lead.push(found.into()),
    }
    Ok(report)
}
