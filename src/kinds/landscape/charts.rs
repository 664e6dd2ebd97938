//! A landscape's course in time: its populations, its cycles and its traits.

use itertools::Itertools;

use super::past;
use super::report::Lifeline;
use crate::error::Result;
use crate::kinds::{Battle, Medium};
use crate::message::Message;
use crate::model::{Cell, Named, Table, row};
use crate::report::{Chart, Plot, Section, Series};
use crate::scenario::{Living, Scenario};
use crate::store::Store;

/// An empty plot over the ticks up to `last`, with their events.
pub fn over_time(scenario: &Scenario, last: u64, up: &str) -> Plot {
    let events = scenario.events.iter().filter(|event| event.tick <= last);
    Plot {
        marks: events
            .map(|event| (event.tick as f64, event.label.clone()))
            .collect(),
        ..Plot::new("tick", up)
    }
}

pub fn population(life: &Lifeline) -> Series {
    let points = life.populations().enumerate();
    let points = points.map(|(tick, alive)| [tick as f64, alive as f64]);
    Series::line(&life.species.name, life.species.color, points.collect())
}

pub fn populations(scenario: &Scenario, lifelines: &[Lifeline]) -> Plot {
    let last = lifelines
        .first()
        .map_or(0, |life| life.populations().count() - 1);
    over_time(scenario, last as u64, "population")
        .with(lifelines.iter().map(population))
        .scaled_for_all()
}

/// The last eater of the file against its first food, which is the top of a usual food chain.
pub fn phases(lifelines: &[Lifeline]) -> Option<Plot> {
    let (eater, food) = lifelines
        .iter()
        .rev()
        .find_map(|life| match &life.species.living {
            Living::Consumer(consumer) if life.populations().any(|alive| alive > 0) => {
                Some((life, &lifelines[consumer.diet.first()?.index()]))
            }
            _ => None,
        })?;
    let points = food
        .populations()
        .zip(eater.populations())
        .map(|(food, eaters)| [food as f64, eaters as f64]);
    let path = Series {
        ends_in_a_dot: true,
        ..Series::line("", eater.species.color, points.collect())
    };
    let caption = "Each tick is a point, and the dot is the last. A cycle shows as a loop.";
    Some(
        Plot {
            caption,
            ..Plot::new(&food.species.name, &eater.species.name)
        }
        .with([path]),
    )
}

/// Programs get every tick, and people a chart of each trait.
pub fn traits(
    store: &Store,
    battle: &Battle,
    scenario: &Scenario,
    medium: Medium,
) -> Result<Section> {
    let (mut rows, mut charts, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    for (id, species) in scenario.species_ids().zip(&scenario.species) {
        for of in species.heredity.iter().map(|heredity| heredity.of) {
            let course = past::course_of(store, battle, id, of)?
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
            notes.push(format!(
                "The mean {title} went from {before:.2} to {after:.2}, with a \
                 spread of {spread:.2}."
            ));
            let cells = |&(tick, figures): &(usize, [f64; 2])| {
                [
                    row![tick, &species.name, of.name()],
                    figures.map(|figure| Cell::Rounded(figure, 3)).to_vec(),
                ]
                .concat()
            };
            rows.extend(course.iter().map(cells));
            let means = course.iter().map(|&(tick, [mean, _])| [tick as f64, mean]);
            charts.push(match medium {
                Medium::Text => Chart::Course {
                    values: means.map(|[_, mean]| mean).collect(),
                    ends: [first, last].map(|tick| format!("tick {tick}")),
                },
                Medium::Page => {
                    let band = course
                        .iter()
                        .map(|(_, [mean, spread])| [mean - spread, mean + spread])
                        .collect();
                    let caption = "The line is the mean of the living, and the band a standard \
                         deviation to either side.";
                    let series = Series {
                        band,
                        ..Series::line("", species.color, means.collect())
                    };
                    Chart::Plot(
                        Plot {
                            caption,
                            ..over_time(scenario, battle.steps, &title)
                        }
                        .with([series]),
                    )
                }
            });
        }
    }
    let section = Section::new(
        "traits",
        "Traits",
        Table::new("tick species trait mean spread", rows),
    );
    Ok(Section {
        charts,
        notes: Vec::from_iter(notes.iter().map(Message::from)),
        ..section.only_drawn()
    })
}
