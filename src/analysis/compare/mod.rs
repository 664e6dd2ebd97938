//! Two battles side by side: what was different, and who rose and fell.

mod parting;
mod setups;
mod species;

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::royale::report::class_tallies;
use crate::kinds::{Battle, last_shared_step};
use crate::model::statistics::Estimate;
use crate::model::words::count;
use crate::model::{CareerId, Cell, Table, row};
use crate::report::{Audience, Chart, Report, Section};
use crate::sorting::OrderInPlace;
use crate::store::Store;

/// How many of the fighters who rose or fell most are charted.
const MOST_DRAWN: usize = 5;

/// `section` is the one that was asked for, if any.
pub fn report(
    store: &Store,
    battles: [&Battle; 2],
    top: Option<usize>,
    section: Option<&str>,
) -> Result<Report> {
    let [a, b] = battles;
    let shared = last_shared_step(store, battles)?;
    let parting = shared.filter(|step| *step < a.steps.max(b.steps));
    let (main, changes) = match battles.map(|battle| battle.kind.has_fighters()) {
        [false, false] => ("species", species::sections(store, battles, parting)?),
        [true, true] => {
            let mut sections = classes_and_fighters(store, battles, parting, top)?;
            // `flipped` reads every duel of both battles, so it is made only if no other section is the one asked for.
            let is_usual = |key: &str| {
                ["definitions", "classes", "fighters", "fork"].contains(&&*key.to_lowercase())
            };
            if section.is_some_and(|key| !is_usual(key)) {
                sections.push(flipped(store, battles)?);
            }
            ("fighters", sections)
        }
        [true, false] | [false, true] => {
            return Err(Error::usage(format!(
                "battle {a} is a {}, and battle {b} a {}",
                a.kind, b.kind
            ))
            .hint("compare a landscape with another landscape"));
        }
    };
    let fork = Table::new("last_shared_step", shared.map(|step| row![step]));
    let fork = Section::new("fork", "Where they part", fork);
    let noun = a.kind.step_noun;
    let kinship = shared.map(|step| match parting {
        Some(_) => format!("They part after {noun} {step}."),
        None => format!("They are the same in every {noun}."),
    });
    let sections = std::iter::once(setups::differences(store, battles)?)
        .chain(changes)
        .chain([fork.only_for(Audience::Programs)])
        .collect();
    let lead = [("a", a), ("b", b)]
        .map(|(label, battle)| format!("{label} is battle {battle}: {}.", battle.ingredients()));
    let caveat = battles
        .into_iter()
        .filter_map(Battle::caveat)
        .reduce(|first, second| message!("{} {}", first, second));
    let title = format!("Battle {} and battle {} compared", a.id, b.id);
    let report = Report::new(title, main, sections)
        .leading(lead)
        .leading(kinship);
    Ok(Report { caveat, ..report })
}

fn flipped(store: &Store, [a, b]: [&Battle; 2]) -> Result<Section> {
    let table = store.flipped(a.id, b.id)?;
    let note = format!(
        "{} came out differently. A result is that of the fighter named first.",
        count(table.rows.len(), "duel")
    );
    Ok(Section::new("flipped", "Duels whose result changed", table)
        .hiding("career_id foe_career_id a_step b_step")
        .noting(note))
}

fn change(a: Option<f64>, b: Option<f64>) -> Option<f64> {
    Some(b? - a?)
}

fn rates_and_change(a: Option<f64>, b: Option<f64>) -> Vec<Cell> {
    [a, b, change(a, b)]
        .map(|share| share.map(Cell::Share).into())
        .to_vec()
}

/// The win rates in a and in b, on one scale.
fn side_by_side<'a>(rates: impl Iterator<Item = (&'a String, [Option<f64>; 2])>) -> Chart {
    let bars = rates.flat_map(|(name, rates)| {
        let labelled = ["a", "b"].into_iter().zip(rates);
        labelled.filter_map(move |(label, rate)| {
            Some((format!("{name} in {label}"), Estimate::exact(rate?)))
        })
    });
    Chart::Rates(bars.collect())
}

fn classes_and_fighters(
    store: &Store,
    [a, b]: [&Battle; 2],
    parting: Option<u64>,
    top: Option<usize>,
) -> Result<Vec<Section>> {
    let parting = parting.filter(|step| *step > 0);
    let read = |battle: &Battle| {
        let lineup = Lineup::read(store, battle)?;
        Ok::<_, Error>((lineup, parting::standings_since(store, battle, parting)?))
    };
    let sides = [read(a)?, read(b)?];
    let [in_a, in_b] = sides.each_ref().map(|(lineup, standings)| {
        let classes = lineup.classes.iter().zip(class_tallies(lineup, standings));
        classes
            .map(|(class, (_, tally))| (&class.name, tally.win_rate()))
            .collect_vec()
    });
    let rate =
        |rates: &[(&String, Option<f64>)], name| rates.iter().find(|(class, _)| *class == name)?.1;
    let names = in_a.iter().chain(&in_b).map(|(name, _)| *name).unique();
    let rates = names
        .clone()
        .map(|name| (name, [rate(&in_a, name), rate(&in_b, name)]));
    let chart = side_by_side(rates);
    let mut classes = Section::empty("classes", "Classes", "class a_win_rate b_win_rate change");
    for name in names {
        let rates = rates_and_change(rate(&in_a, name), rate(&in_b, name));
        classes.push_row([row![name], rates]);
    }
    if classes.row_count() == 1 {
        classes.audience = Audience::Programs;
    }
    let classes = classes.charting(chart).sparing("class change");
    let fighters = fighters(&sides, top);
    Ok(match parting {
        Some(_) => {
            let note = "A win rate here covers the duels after they part; a tie is half a win.";
            vec![classes.noting(note), fighters.noting(note)]
        }
        None => {
            let note = "A win rate here covers all of a class's duels; a tie is half a win.";
            vec![classes.noting(note), fighters]
        }
    })
}

fn fighters(
    [(a_lineup, a), (b_lineup, b)]: &[(Lineup, Vec<Standing>); 2],
    top: Option<usize>,
) -> Section {
    let in_a: FxHashMap<CareerId, &Standing> = a
        .iter()
        .map(|standing| (a_lineup.at(standing.seat).career, standing))
        .collect();
    let mut pairs = b
        .iter()
        .filter_map(|after| Some((*in_a.get(&b_lineup.at(after.seat).career)?, after)))
        .collect_vec();
    let in_both = pairs.len();
    pairs.order_by_key(|(before, after)| {
        let change = change(before.tally.win_rate(), after.tally.win_rate());
        Reverse(change.map(|change| change.abs().to_bits()))
    });
    let movers = pairs.iter().take(MOST_DRAWN).map(|(before, after)| {
        let rates = [before, after].map(|standing| standing.tally.win_rate());
        (&b_lineup.at(after.seat).name, rates)
    });
    let chart = side_by_side(movers);
    let columns = "name career_id class a_place b_place a_win_rate b_win_rate change";
    let mut section = Section::empty(
        "fighters",
        "Fighters, by how far they rose or fell",
        columns,
    );
    for (before, after) in pairs.into_iter().take(top.unwrap_or(usize::MAX)) {
        let (who, class) = (b_lineup.at(after.seat), b_lineup.class_name(after.seat));
        let facts = row![&who.name, who.career, class, before.place, after.place];
        let rates = rates_and_change(before.tally.win_rate(), after.tally.win_rate());
        section.push_row([facts, rates]);
    }
    let section = section
        .hiding("career_id class")
        .sparing("a_place b_place change")
        .charting(chart)
        .previewing(20)
        .topped(top);
    match (a.len() - in_both, b.len() - in_both) {
        (0, 0) => section,
        (only_a, only_b) => section.noting(format!(
            "Left out: {only_a} who fought only in a, and {only_b} only in b."
        )),
    }
}
