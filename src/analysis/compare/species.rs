//! The populations and the traits of two landscapes, from where they part.

use itertools::Itertools;

use super::change;
use crate::error::Result;
use crate::kinds::Battle;
use crate::kinds::landscape::charts::{self, TraitCourse};
use crate::kinds::landscape::past;
use crate::kinds::landscape::report::Lifeline;
use crate::model::{Cell, Named, row};
use crate::report::{Audience, Chart, LineChart, Section, Series, TextLayout};
use crate::store::Store;

/// Two landscapes, and the ticks over which they are compared.
struct LandscapePair<'a> {
    battles: [&'a Battle; 2],
    /// The last tick that they share, if they are forks.
    parting: Option<u64>,
    /// The last that both have.
    until: u64,
    marks: Vec<(f64, String)>,
}

pub fn sections(
    store: &Store,
    battles @ [a, b]: [&Battle; 2],
    parting: Option<u64>,
) -> Result<Vec<Section>> {
    let scenarios = [past::scenario(a)?, past::scenario(b)?];
    let events = scenarios
        .iter()
        .zip(battles)
        .flat_map(|(scenario, battle)| {
            scenario
                .events
                .iter()
                .filter(|event| event.tick <= battle.steps)
        });
    // The change of a fork is where they part.
    let events = events
        .filter(|event| Some(event.tick - 1) != parting)
        .map(|event| (event.tick, event.label.clone()));
    let marks = parting
        .map(|tick| (tick, format!("they part at {tick}")))
        .into_iter()
        .chain(events);
    let pair = LandscapePair {
        battles,
        parting,
        until: Lifeline::known_until(a).min(Lifeline::known_until(b)),
        marks: marks
            .unique()
            .map(|(tick, label)| (tick as f64, label))
            .collect(),
    };
    let lifelines = [Lifeline::all(store, a)?, Lifeline::all(store, b)?];
    let traits = [
        TraitCourse::all(store, a, &scenarios[0])?,
        TraitCourse::all(store, b, &scenarios[1])?,
    ];
    Ok(vec![pair.populations(&lifelines), pair.traits(&traits)])
}

impl LandscapePair<'_> {
    fn populations(&self, sides: &[Vec<Lifeline>; 2]) -> Section {
        let columns = "species a_last b_last a_mean b_mean change a_died_out_tick b_died_out_tick";
        let mut section = Section::empty("species", "Populations", columns);
        let (from, until) = (self.parting.map_or(0, |tick| tick + 1), self.until);
        for name in sides
            .iter()
            .flatten()
            .map(|life| &life.species.name)
            .unique()
        {
            let is_it = |life: &&Lifeline| life.species.name == *name;
            let lives = sides.each_ref().map(|side| side.iter().find(is_it));
            let means = lives.map(|life| life?.mean(from..=until));
            let [last, extinction] = [|life| Some(Lifeline::last(life)), Lifeline::extinction]
                .map(|of| lives.map(|life| of(life?)));
            section.push_row([
                row![name, last[0], last[1]],
                with_change(means, 1),
                row![extinction[0], extinction[1]],
            ]);
            for (label, tick) in ["a", "b"].into_iter().zip(extinction) {
                section.notes.extend(
                    tick.map(|tick| message!("In {label}, {name} died out at tick {tick}.")),
                );
            }
            let last_x = self.battles[0].steps.max(self.battles[1].steps) as usize;
            let chart = self.chart(name, lives.map(|life| life.map(charts::population)));
            section.charts.push(Chart::Lines(
                chart.in_text(TextLayout::ComparedCounts { last_x }),
            ));
        }
        let section = section
            .hiding("a_died_out_tick b_died_out_tick")
            .sparing("change");
        section.noting(match from <= until {
            true => format!(
                "The means are over ticks {from} to {until}, and the change is b_mean less a_mean."
            ),
            false => {
                "There are no means, since only one of the two battles runs past the tick at which they diverge.".to_owned()
            }
        })
    }

    fn traits(&self, sides: &[Vec<TraitCourse>; 2]) -> Section {
        let title = format!("Mean traits at tick {}", self.until);
        let mut section = Section::empty(
            "traits",
            title,
            "species trait at_parting a_mean b_mean change",
        );
        for one in sides.iter().flatten().unique_by(|course| course.title()) {
            let courses = sides
                .each_ref()
                .map(|side| side.iter().find(|own| own.title() == one.title()));
            let shared = self.parting.and_then(|tick| one.mean_at(tick));
            let facts = row![
                &one.species,
                one.of.name(),
                shared.map(|mean| Cell::Rounded(mean, 2))
            ];
            section.push_row([
                facts,
                with_change(courses.map(|course| course?.mean_at(self.until)), 2),
            ]);
            let series = courses
                .map(|course| Some(course?.means()).filter(|means| !means.points.is_empty()));
            section.charts.extend(
                series
                    .iter()
                    .any(Option::is_some)
                    .then(|| Chart::Lines(self.chart(&one.title(), series))),
            );
        }
        match section.row_count() {
            0 => section.only_for(Audience::Programs),
            _ => section.hiding_if_empty("at_parting"),
        }
    }

    /// One figure in battle a and in battle b.
    fn chart(&self, title: &str, series: [Option<Series>; 2]) -> LineChart {
        let labelled = ["a", "b"]
            .into_iter()
            .zip(series)
            .filter_map(|(label, series)| {
                Some(Series {
                    name: label.to_owned(),
                    is_dotted: label == "a",
                    ..series?
                })
            });
        LineChart {
            marks: self.marks.clone(),
            ..LineChart::new("tick", title, labelled)
        }
    }
}

fn with_change([a, b]: [Option<f64>; 2], decimals: usize) -> Vec<Cell> {
    let cell = |figure: Option<f64>| figure.map(|figure| Cell::Rounded(figure, decimals)).into();
    [a, b, change(a, b)].map(cell).into()
}
