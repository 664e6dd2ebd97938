//! How things stood before each event of a landscape, and after it.

use itertools::Itertools;

use super::charts::TraitCourse;
use super::report::Lifeline;
use crate::model::{Cell, Named, row};
use crate::report::Section;
use crate::scenario::Scenario;

/// The ticks from just before some events to just before the next, or to the end.
pub struct Aftermath {
    /// The labels of the events that share its first tick.
    pub events: String,
    pub before: u64,
    pub until: u64,
}

impl Aftermath {
    /// Of the events up to the tick `last`.
    pub fn all(scenario: &Scenario, last: u64) -> Vec<Self> {
        let past = scenario.events.partition_point(|event| event.tick <= last);
        let at_once = scenario.events[..past].chunk_by(|a, b| a.tick == b.tick);
        let ends = at_once.clone().skip(1).map(|events| events[0].tick - 1);
        let aftermaths = at_once.zip(ends.chain([last])).map(|(events, until)| Self {
            events: events.iter().map(|event| &event.label).join(", "),
            before: events[0].tick - 1,
            until,
        });
        aftermaths.collect()
    }
}

pub fn section(
    aftermaths: &[Aftermath],
    lifelines: &[Lifeline],
    traits: &[TraitCourse],
) -> Section {
    let columns = "event tick species measure before after until_tick";
    let mut section = Section::empty("effects", "Before and after each event", columns);
    for Aftermath {
        events,
        before,
        until,
    } in aftermaths
    {
        let mut add = |species: &str, measure: &str, at: &dyn Fn(u64) -> Cell| {
            section.push_row([row![
                events,
                before + 1,
                species,
                measure,
                at(*before),
                at(*until),
                *until
            ]])
        };
        for life in lifelines {
            add(&life.species.name, "population", &|tick| {
                life.population_at(tick).into()
            });
        }
        for course in traits {
            let mean = |tick| {
                course
                    .mean_at(tick)
                    .map(|mean| Cell::Rounded(mean, 2))
                    .into()
            };
            add(
                &course.species,
                &format!("mean {}", course.of.name()),
                &mean,
            );
        }
    }
    match aftermaths {
        [] => section.only_for(crate::report::Audience::Programs),
        _ => section.sparing("tick until_tick").noting("Before is the tick before the event. After is the tick before the next event, or the last."),
    }
}
