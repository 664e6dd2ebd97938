//! Two battles side by side: what was different, and who rose and fell.

mod setups;

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::landscape::report::Lifeline;
use crate::kinds::royale::report::class_tallies;
use crate::model::words::count;
use crate::model::{CareerId, Cell, Table, row};
use crate::report::{Chart, Curve, Report, Section};
use crate::store::Store;

/// `section` is the one that was asked for, if any.
pub fn report(
    store: &Store,
    battles: [&Battle; 2],
    top: Option<usize>,
    section: Option<&str>,
) -> Result<Report> {
    let [a, b] = battles;
    let (main, changes) = match battles.map(|battle| battle.kind.recipe.has_fighters()) {
        [false, false] => ("species", vec![species(store, battles)?]),
        [true, true] => {
            let mut sections = classes_and_fighters(store, battles, top)?;
            // It reads every duel of both, so it is made only if it may be the one that is meant.
            let is_usual =
                |key: &str| ["definitions", "classes", "fighters"].contains(&&*key.to_lowercase());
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
    let sections = std::iter::once(setups::differences(store, battles)?)
        .chain(changes)
        .collect();
    let lead = [("a", a), ("b", b)]
        .map(|(label, battle)| format!("{label} is battle {battle}: {}.", battle.ingredients()));
    let caveat = battles
        .into_iter()
        .filter_map(Battle::caveat)
        .reduce(|first, second| format!("{first} {second}"));
    Ok(Report {
        caveat,
        ..Report::new(
            format!("Battle {} and battle {} compared", a.id, b.id),
            main,
            sections,
        )
        .leading(lead)
    })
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

fn classes_and_fighters(
    store: &Store,
    [a, b]: [&Battle; 2],
    top: Option<usize>,
) -> Result<Vec<Section>> {
    let read = |battle: &Battle| {
        Ok::<_, Error>((
            Lineup::read(store, battle)?,
            Standing::all(store, battle.id)?,
        ))
    };
    let sides = [read(a)?, read(b)?];
    let [in_a, in_b] = sides.each_ref().map(|(lineup, standings)| {
        let classes = lineup.classes.iter().zip(class_tallies(lineup, standings));
        classes
            .map(|(class, (_, tally))| (&class.name, tally.win_rate()))
            .collect_vec()
    });
    let rate = |rates: &[(&String, Option<f64>)], name| {
        rates
            .iter()
            .find(|(class, _)| *class == name)
            .and_then(|(_, rate)| *rate)
    };
    let names = in_a.iter().chain(&in_b).map(|(name, _)| *name).unique();
    let rows = names.map(|name| {
        [
            row![name],
            rates_and_change(rate(&in_a, name), rate(&in_b, name)),
        ]
        .concat()
    });
    let classes = Section::new(
        "classes",
        "Classes",
        Table::new("class a_win_rate b_win_rate change", rows),
    );
    Ok(vec![
        classes.noting("A win rate here covers all of a class's duels; a tie is half a win."),
        fighters(&sides, top),
    ])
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
    pairs.sort_by_key(|(before, after)| {
        Reverse(
            change(before.tally.win_rate(), after.tally.win_rate())
                .map(|change| change.abs().to_bits()),
        )
    });
    let rows = pairs
        .into_iter()
        .take(top.unwrap_or(usize::MAX))
        .map(|(before, after)| {
            let contender = b_lineup.at(after.seat);
            let facts = row![
                &contender.name,
                contender.career,
                b_lineup.class_name(after.seat),
                before.place,
                after.place
            ];
            [
                facts,
                rates_and_change(before.tally.win_rate(), after.tally.win_rate()),
            ]
            .concat()
        });
    let table = Table::new(
        "name career_id class a_place b_place a_win_rate b_win_rate change",
        rows,
    );
    let section = Section::new("fighters", "Fighters, by how far they rose or fell", table)
        .hiding("career_id class")
        .previewing(20);
    match (a.len() - in_both, b.len() - in_both) {
        (0, 0) => section,
        (only_a, only_b) => section.noting(format!(
            "Left out: {only_a} who fought only in a, and {only_b} only in b."
        )),
    }
}

fn species(store: &Store, [a, b]: [&Battle; 2]) -> Result<Section> {
    let (in_a, in_b) = (Lifeline::all(store, a)?, Lifeline::all(store, b)?);
    let figures = |lifelines: &[Lifeline], battle, name: &String| {
        lifelines
            .iter()
            .find(|life| life.species.name == *name)
            .map(|life| (life.last(), life.mean(battle)))
            .unzip()
    };
    let rows = in_a
        .iter()
        .chain(&in_b)
        .map(|life| &life.species.name)
        .unique()
        .map(|name| {
            let ((a_last, a_mean), (b_last, b_mean)) =
                (figures(&in_a, a, name), figures(&in_b, b, name));
            let [a_mean, b_mean, change] = [a_mean, b_mean, change(a_mean, b_mean)]
                .map(|mean| mean.map(|mean| Cell::Rounded(mean, 1)));
            row![name, a_last, b_last, a_mean, b_mean, change]
        });
    let curves = [("a", &in_a), ("b", &in_b)]
        .into_iter()
        .flat_map(|(label, lifelines)| {
            lifelines.iter().map(move |life| Curve {
                name: format!("{} in {label}", life.species.name),
                ..life.curve()
            })
        });
    let curves = curves
        .sorted_by(|first, second| first.name.cmp(&second.name))
        .collect();
    Ok(Section::new(
        "species",
        "Populations",
        Table::new("species a_last b_last a_mean b_mean change", rows),
    )
    .noting("The change is of the means: b_mean less a_mean.")
    .charting(Chart::Curves(curves)))
}
