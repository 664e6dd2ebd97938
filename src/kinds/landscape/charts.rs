//! A landscape's course in time: its populations, its cycles and its traits.

use itertools::Itertools;

use super::effects::Aftermath;
use super::past;
use super::report::Lifeline;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{Cell, Named, Table, row};
use crate::report::{Chart, LineChart, Section, Series, TextLayout};
use crate::scenario::{Color, Living, Scenario, Trait};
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

/// One trait of one species through a whole run.
pub struct TraitCourse {
    pub species: String,
    pub of: Trait,
    color: Color,
    /// By tick, the mean and the standard deviation among the living, if there are any.
    figures: Vec<Option<[f64; 2]>>,
}

impl TraitCourse {
    pub fn all(store: &Store, battle: &Battle, scenario: &Scenario) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for (id, species) in scenario.species_ids().zip(&scenario.species) {
            for of in species.heredity.iter().map(|heredity| heredity.of) {
                all.push(Self {
                    species: species.name.clone(),
                    of,
                    color: species.color,
                    figures: past::trait_over_time(store, battle, id, of)?,
                });
            }
        }
        Ok(all)
    }

    /// `bite of finch`.
    pub fn title(&self) -> String {
        format!("{} of {}", self.of.name(), self.species)
    }

    pub fn mean_at(&self, tick: u64) -> Option<f64> {
        self.figures.get(tick as usize)?.map(|[mean, _]| mean)
    }

    /// The ticks at which any are alive.
    fn living(&self) -> impl DoubleEndedIterator<Item = (u64, [f64; 2])> {
        let ticks = self.figures.iter().enumerate();
        ticks.filter_map(|(tick, figures)| Some((tick as u64, (*figures)?)))
    }

    pub fn means(&self) -> Series {
        let points = self.living().map(|(tick, [mean, _])| [tick as f64, mean]);
        Series::line("", self.color, points.collect())
    }

    /// From start to end by way of each event, at which a trend may turn.
    fn sentence(&self, aftermaths: &[Aftermath]) -> Option<String> {
        const MOST_TOLD: usize = 3;
        let ((first, [start, _]), (last, [end, spread])) =
            (self.living().next()?, self.living().next_back()?);
        let within = aftermaths
            .iter()
            .filter(|one| (first + 1..last).contains(&one.before));
        let turns = within.filter_map(|one| {
            Some(format!(
                "to {:.2} before {} at tick {}, then ",
                self.mean_at(one.before)?,
                one.events,
                one.before + 1
            ))
        });
        let turns = turns.collect_vec();
        let way = match turns.len() {
            ..=MOST_TOLD => turns.concat(),
            all => format!("by way of {all} events "),
        };
        Some(format!(
            "The mean {} went from {start:.2} {way}to {end:.2} at tick {last}, with a standard deviation of {spread:.2}.",
            self.title()
        ))
    }
}

/// Programs get every tick, and people a chart of each trait.
pub fn traits(courses: &[TraitCourse], scenario: &Scenario, last: u64) -> Section {
    let table = Table::new("tick species trait mean spread", []);
    let mut section = Section::new("traits", "Traits", table).only_drawn();
    for course in courses {
        let Some(sentence) = course.sentence(&Aftermath::all(scenario, last)) else {
            continue;
        };
        section.notes.push(sentence.into());
        let mut series = course.means();
        for (tick, [mean, spread]) in course.living() {
            let figures = [mean, spread].map(|figure| Cell::Rounded(figure, 3));
            section.push_row([
                row![tick, &course.species, course.of.name()],
                figures.into(),
            ]);
            series.band.push([mean - spread, mean + spread]);
        }
        let caption =
            "The line is the mean of the living, and the band a standard deviation to either side.";
        let ends = [0, series.points.len() - 1].map(|at| format!("tick {}", series.points[at][0]));
        let chart = over_time(scenario, last, &course.title(), vec![series]).captioned(caption);
        section
            .charts
            .push(Chart::Lines(chart.in_text(TextLayout::Trend(ends))));
    }
    section
}
