//! A landscape's course in time: its populations, its cycles and its traits.

use itertools::Itertools;

use super::past;
use super::report::Lifeline;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{Cell, Named, Table, row};
use crate::report::{Chart, LineChart, Section, Series, TextLayout};
use crate::scenario::{Living, Scenario};
use crate::store::Store;

/// A chart over the ticks up to `last`, with their events marked.
pub fn over_time(scenario: &Scenario, last: u64, y_title: &str, series: Vec<Series>) -> LineChart {
    let events = scenario.events.iter().filter(|event| event.tick <= last);
    let marks = events.map(|event| (event.tick as f64, event.label.clone()));
    LineChart {
        marks: marks.collect(),
        ..LineChart::new("tick", y_title, series)
    }
}

pub fn population(life: &Lifeline) -> Series {
    let points = life.populations().enumerate();
    let points = points.map(|(tick, alive)| [tick as f64, alive as f64]);
    Series::line(&life.species.name, life.species.color, points.collect())
}

pub fn populations(scenario: &Scenario, lifelines: &[Lifeline]) -> LineChart {
    let series = lifelines.iter().map(population).collect_vec();
    let last = series.first().map_or(0, |line| line.points.len() - 1);
    let chart = over_time(scenario, last as u64, "population", series);
    chart.scaled_for_all().in_text(TextLayout::Counts)
}

/// A phase plot of the last consumer in the file against its first food, which is the top of a usual food chain.
pub fn phases(lifelines: &[Lifeline]) -> Option<LineChart> {
    let (eater, food) = lifelines
        .iter()
        .rev()
        .find_map(|life| match &life.species.living {
            Living::Consumer(consumer) if life.populations().any(|alive| alive > 0) => {
                Some((life, &lifelines[consumer.diet.first()?.index()]))
            }
            _ => None,
        })?;
    let points = food.populations().zip(eater.populations());
    let points = points.map(|(food, eaters)| [food as f64, eaters as f64]);
    let mut path = Series::line("", eater.species.color, points.collect());
    path.ends_in_a_dot = true;
    let caption = "Each tick is a point, and the dot is the last. A cycle shows as a loop.";
    Some(LineChart::new(&food.species.name, &eater.species.name, [path]).captioned(caption))
}

/// Programs get every tick, and people a chart of each trait.
pub fn traits(store: &Store, battle: &Battle, scenario: &Scenario) -> Result<Section> {
    let table = Table::new("tick species trait mean spread", []);
    let mut section = Section::new("traits", "Traits", table).only_drawn();
    for (id, species) in scenario.species_ids().zip(&scenario.species) {
        for of in species.heredity.iter().map(|heredity| heredity.of) {
            let course = past::trait_over_time(store, battle, id, of)?
                .into_iter()
                .enumerate();
            let course = course
                .filter_map(|(tick, figures)| Some((tick, figures?)))
                .collect_vec();
            let Some((&(first, [before, _]), &(last, [after, spread]))) =
                course.first().zip(course.last())
            else {
                continue;
            };
            let title = format!("{} of {}", of.name(), species.name);
            section.notes.push(message!(
    "The mean {title} went from {before:.2} to {after:.2}, with a spread of {spread:.2}."
));
            let mut series = Series::line("", species.color, Vec::new());
            for (tick, [mean, spread]) in course.iter().copied() {
                let mut cells = row![tick, &species.name, of.name()];
                cells.extend([mean, spread].map(|figure| Cell::Rounded(figure, 3)));
                section.table.rows.push(cells);
                series.points.push([tick as f64, mean]);
                series.band.push([mean - spread, mean + spread]);
            }
            let caption = "The line is the mean of the living, and the band a standard \
                           deviation to either side.";
            let layout = TextLayout::Trend([first, last].map(|tick| format!("tick {tick}")));
            let chart = over_time(scenario, battle.steps, &title, vec![series]).captioned(caption);
            section.charts.push(Chart::Lines(chart.in_text(layout)));
        }
    }
    Ok(section)
}
