//! The populations of two landscapes, on one scale.

use itertools::Itertools;

use super::change;
use crate::error::Result;
use crate::kinds::Battle;
use crate::kinds::landscape::charts;
use crate::kinds::landscape::report::Lifeline;
use crate::model::{Cell, Table, row};
use crate::report::{Chart, LineChart, Section, Series, TextLayout};
use crate::store::Store;

/// `parting` is the last tick that the two battles share.
pub fn section(store: &Store, [a, b]: [&Battle; 2], parting: Option<u64>) -> Result<Section> {
    let sides = [Lifeline::all(store, a)?, Lifeline::all(store, b)?];
    let table = Table::new("species a_last b_last a_mean b_mean change", []);
    let mut section = Section::new("species", "Populations", table).sparing("change");
    let names = sides.iter().flatten().map(|life| &life.species.name);
    for name in names.unique() {
        let is_it = |life: &&Lifeline| life.species.name == *name;
        let lives @ [in_a, in_b] = sides.each_ref().map(|side| side.iter().find(is_it));
        let (a_mean, b_mean) = (in_a.map(|life| life.mean(a)), in_b.map(|life| life.mean(b)));
        let mut cells = row![name, in_a.map(Lifeline::last), in_b.map(Lifeline::last)];
        for mean in [a_mean, b_mean, change(a_mean, b_mean)] {
            cells.push(mean.map(|mean| Cell::Rounded(mean, 1)).into());
        }
        section.table.rows.push(cells);
        let last_x = a.steps.max(b.steps) as usize;
        let chart = chart(name, lives, parting).in_text(TextLayout::ComparedCounts { last_x });
        section.charts.push(Chart::Lines(chart));
    }
    Ok(section.noting("The change is of the means: b_mean less a_mean."))
}

/// One species in battle a and in battle b.
fn chart(name: &str, lives: [Option<&Lifeline>; 2], parting: Option<u64>) -> LineChart {
    let series = ["a", "b"]
        .into_iter()
        .zip(lives)
        .filter_map(|(label, life)| {
            Some(Series {
                name: label.to_owned(),
                is_dotted: label == "a",
                ..charts::population(life?)
            })
        });
    let mut chart = LineChart::new("tick", name, series);
    let mark = parting.map(|tick| (tick as f64, format!("they part at {tick}")));
    chart.marks.extend(mark);
    chart
}
