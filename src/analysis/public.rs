//! A battle's report for anyone to see: names and results, and nothing else that its roster says or its rules work out.

use crate::error::Result;
use crate::kinds::{Battle, Request};
use crate::report::{Report, Section};
use crate::store::Store;

/// A section that is not named here is private.
const SECTIONS: &str = "battle standings bracket cross_table fixtures pairings matches rounds species deaths ticks events effects traits";

/// So is a column, unless it is one of a cross-table or of a landscape, which has no roster.
const COLUMNS: &str = "battle_id name kind status steps planned_steps \
    place seat seed wins losses ties ratio win_rate played eliminated_round last_match has_withdrawn \
    match_points score_for score_against score_difference score_ratio buchholz buchholz_cut_1 sonneborn_berger head_to_head \
    byes forfeit_wins forfeit_losses absences absence_points adjustment \
    match stage round board station scheduled_on played_on a_from b_from a_seat a_name b_seat b_name a_total b_total \
    a_score b_score score result in_detail remark is_upset winner_seat winner_name loser_seat loser_name ring_size j k";

/// With a `round`, that round's pairing sheet and the standings after it.
pub fn report(store: &Store, battle: &Battle, round: Option<u32>) -> Result<Report> {
    let request = Request {
        round,
        is_public: true,
        ..Request::default()
    };
    let report = (battle.kind.report)(store, battle, &request)?;
    let has = |list: &str, name: &str| list.split_whitespace().any(|own| own == name);
    let narrow = |section: Section| match section.key {
        // There `seed` is the random one, from which the rest of a simulation could be foretold.
        "battle" => section.retaining(|column| has(COLUMNS, column) && column != "seed"),
        key if key == "cross_table" || !battle.kind.has_fighters() => section,
        _ => section.retaining(|column| has(COLUMNS, column)),
    };
    let sections = report.sections.into_iter();
    Ok(Report {
        title: battle.label(),
        name: Some(battle.label()),
        sections: sections
            .filter(|one| has(SECTIONS, one.key))
            .map(narrow)
            .collect(),
        warnings: Vec::new(),
        ..report
    })
}
