//! The report of a royale. It reads the running tallies, and never the combats.

use itertools::Itertools;

use super::balance;
use super::engine::ranking;
use crate::error::Result;
use crate::kinds::duels::report::{best_places, record, standing_row, with_shared_sections};
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::{Battle, Fairness, Request};
use crate::model::words::{count, first_few, percent, thousands};
use crate::model::{Cell, Table, Tally, row};
use crate::report::{Audience, Order, Report, Section, tally_cells};
use crate::store::Store;

pub fn report(store: &Store, battle: &Battle, request: &Request) -> Result<Report> {
    let by_class = Fairness::default();
    let Fairness { by, min_size, band } = *request.fairness.as_ref().unwrap_or(&by_class);
    let mut grouping = balance::groups(store, battle, by)?;
    grouping.min_size = min_size.max(1);
    let (records, pairs) = balance::records(store, battle, &grouping)?;
    let lineup = Lineup::read(store, battle)?;
    let standings = Standing::all(store, battle.id)?;
    let ties: u64 = standings.iter().map(|standing| standing.tally.ties).sum();
    let lead = format!(
        "{}, {}, {} of them tied.",
        count(standings.len(), "fighter"),
        count(battle.steps, "combat"),
        thousands(ties / 2)
    );
    let mut classes = classes(&lineup, &standings);
    if lineup.classes.len() == 1 {
        classes.audience = Audience::Programs;
    }
    let table = standings_section(&lineup, &standings, request.top, battle.is_finished());
    let [groups, matchups] = balance::sections(&grouping, &records, &pairs);
    let matchups = matchups.only_for(Audience::Pages);
    // Unless they are asked for, the groups stay out of a text.
    let (main, sections) = if request.fairness.is_some() {
        let [classes, table] = [classes, table].map(|one| one.only_for(Audience::Programs));
        ("groups", vec![groups, matchups, classes, table])
    } else {
        let groups = groups.only_for(Audience::Programs);
        ("standings", vec![classes, groups, matchups, table])
    };
    let names_champion = request.fairness.is_none() && battle.is_finished();
    let champion = names_champion.then(|| first_place(&lineup, &standings));
    let report = with_shared_sections(
        battle.report(main, sections).leading([lead]),
        store,
        battle,
        request,
    )?;
    Ok(Report {
        check: band.map(|band| balance::judge(battle, &grouping, &records, band)),
        warnings: Vec::from_iter(grouping.warning),
        ..report.crowning(champion)
    })
}

pub fn outcome(store: &Store, battle: &Battle) -> Result<Vec<String>> {
    let standings = Standing::all(store, battle.id)?;
    let fighters = count(standings.len(), "fighter");
    let combats = count(battle.steps, "combat");
    Ok(vec![
        format!("{fighters} fought {combats}."),
        first_place(&Lineup::read(store, battle)?, &standings),
    ])
}

fn first_place(lineup: &Lineup, standings: &[Standing]) -> String {
    let best_first = ranking(standings).into_iter().rev();
    let first = best_first
        .take_while(|(_, place)| *place == 1)
        .map(|(seat, _)| seat.index())
        .collect_vec();
    let labels = lineup.labels();
    let names = first_few(first.iter().map(|&seat| &labels[seat]), 5);
    match first[..] {
        [seat] => format!("Champion: {names}, with {}.", record(standings[seat].tally)),
        _ => format!("{} share first place: {names}", first.len()),
    }
}

/// By class: its members, and their combined record.
pub fn class_tallies(lineup: &Lineup, standings: &[Standing]) -> Vec<(usize, Tally)> {
    let mut classes = vec![(0, Tally::default()); lineup.classes.len()];
    for standing in standings {
        let (members, tally) = &mut classes[lineup.at(standing.seat).class.index()];
        *members += 1;
        *tally += standing.tally;
    }
    classes
}

fn classes(lineup: &Lineup, standings: &[Standing]) -> Section {
    let classes = lineup
        .classes
        .iter()
        .zip(class_tallies(lineup, standings))
        .collect_vec();
    let children = classes
        .iter()
        .filter(|(class, (members, _))| class.parent.is_some() && *members > 0);
    let rate = |tally: &Tally| tally.win_rate().map(f64::to_bits);
    let best = children
        .clone()
        .max_set_by_key(|(_, (_, tally))| rate(tally));
    let best_rate = best.first().and_then(|(_, (_, tally))| tally.win_rate());
    let best = best_rate.map(|rate| {
        let names = best.iter().map(|(class, _)| &class.name).join(", ");
        format!(
            "Child class with the best win rate: {names} ({}).",
            percent(rate)
        )
    });
    let leaders = children.max_set_by_key(|(_, (_, tally))| tally.wins);
    let rows = classes.iter().map(|entry @ (class, (members, tally))| {
        let parent = class
            .parent
            .map(|parent| &lineup.classes[parent.index()].name);
        let (who, is_top) = (
            row![&class.name, parent, *members],
            leaders.contains(&entry),
        );
        let rate = tally.win_rate().map(Cell::Share);
        [who, tally_cells(*tally), row![is_top, rate]].concat()
    });
    let names = leaders.iter().map(|(class, _)| &class.name).join(", ");
    let note = match leaders[..] {
        [] => "No child class took part.".to_owned(),
        [(_, (_, tally))] => format!(
            "Child class with the most wins: {names} ({}).",
            thousands(tally.wins)
        ),
        [(_, (_, tally)), ..] => format!(
            "Child classes with the most wins: {names} ({} each).",
            thousands(tally.wins)
        ),
    };
    let table = Table::new(
        "class extends members wins losses ties is_top_child win_rate",
        rows,
    );
    let section = Section::new("classes", "Classes", table)
        .hiding("is_top_child")
        .sparing("extends members class ties losses wins")
        .hiding_if_empty("extends")
        .noting(note);
    best.into_iter().fold(section, Section::noting)
}

fn standings_section(
    lineup: &Lineup,
    standings: &[Standing],
    top: Option<usize>,
    is_final: bool,
) -> Section {
    let ascending = ranking(standings);
    let places = ascending.iter().rev().map(|(_, place)| Some(*place));
    let (kept, note) = best_places(&places.collect_vec(), top);
    let rows = ascending[ascending.len() - kept..]
        .iter()
        .map(|&(seat, place)| {
            let standing = &standings[seat.index()];
            let ratio = Cell::Rounded(standing.tally.ratio(), 4);
            standing_row(Some(place), standing, lineup, ratio)
        });
    let title = if is_final {
        "Standings"
    } else {
        "Standings so far"
    };
    let columns = "place seat fighter_id career_id name class wins losses ties ratio";
    let section = Section::standings(title, Table::new(columns, rows))
        .hiding("fighter_id career_id")
        .ordered(Order::Ascending("win/loss ratio"))
        .topped(top);
    note.into_iter().fold(section, Section::noting)
}
