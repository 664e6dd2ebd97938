//! What a roster is made of.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::actions::cast::Pool;
use crate::error::Result;
use crate::model::statistics::{five_numbers, mean};
use crate::model::words::count;
use crate::model::{AttributeType, Cell, HERO_STATS, Value, row};
use crate::report::{Axis, Boxes, Chart, Report, Section};
use crate::rules::Cast;
use crate::sorting::Ordered;

/// `cast` is the roster under some rules. `top` is how many values of each text attribute are listed.
pub fn report(pool: &Pool, cast: Option<&Cast>, top: Option<usize>) -> Result<Report> {
    let (roster, fighters) = (&pool.roster, &pool.fighters);
    let values = fighters.iter().map(|fighter| fighter.values.unpack());
    let values: Vec<Vec<Value>> = values.try_collect()?;
    let columns = "attribute missing min q1 median q3 max mean";
    let mut stats = Section::empty("stats", "Numbers", columns).sparing("q1 q3 missing");
    let mut common = Section::empty("values", "Common values", "attribute value fighters share");
    let mut boxes = Vec::new();
    for (position, attribute) in roster.attributes.iter().enumerate() {
        let present = values
            .iter()
            .filter_map(|values| values.get(position))
            .filter(|value| **value != Value::Null);
        if attribute.holds == AttributeType::Number {
            let mut numbers = present.filter_map(Value::number).collect_vec();
            let Some(summary) = five_numbers(&mut numbers) else {
                continue;
            };
            let figures =
                summary.map(|number| Cell::from(Value::Number((number * 1e6).round() / 1e6)));
            let first = row![&attribute.name, fighters.len() - numbers.len()];
            let mean = Cell::Rounded(mean(&numbers), 1);
            stats.push_row([first, figures.to_vec(), vec![mean]]);
            boxes.push((attribute.name.clone(), summary));
        } else {
            let counts = present
                .map(Value::to_string)
                .counts()
                .into_iter()
                .ordered_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
            let share = |bearers: usize| Cell::Share(bearers as f64 / fighters.len() as f64);
            // A value that one fighter has alone is not common.
            let listed = counts
                .filter(|(_, bearers)| *bearers > 1)
                .take(top.unwrap_or(3));
            for (value, bearers) in listed {
                common.push_row([row![&attribute.name, value, bearers, share(bearers)]]);
            }
        }
    }
    let main = match stats.row_count() {
        0 => common.key,
        _ => stats.key,
    };
    stats.charts = box_plots(boxes);
    let mut sections = vec![stats, common];
    sections.extend(cast.map(classes));
    let lead = format!(
        "Version {}: {}.",
        roster.version,
        roster.kind.count(roster.size)
    );
    Ok(Report::new(format!("Roster {}", roster.name), main, sections).leading([lead]))
}

fn classes(cast: &Cast) -> Section {
    let title = format!("Classes under the rules {}", cast.rules.name());
    let mut section = Section::empty("classes", title, "class members share");
    for (class, members) in cast.rules.class_ids().zip(cast.census()) {
        let share = Cell::Share(members as f64 / cast.size().max(1) as f64);
        section.push_row([row![&cast.rules.class(class).name, members, share]]);
    }
    if !cast.sitting_out.is_empty() {
        let many = count(cast.sitting_out.len(), "fighter");
        let note = format!("{many} would sit out, for lack of a value that the rules need.");
        section.notes.push(note.into());
    }
    section.sparing("members class")
}

/// A hero's six stats are of one scale. Other numbers may be in any unit.
fn box_plots(plots: Vec<(String, [f64; 5])>) -> Vec<Chart> {
    let is_stat = |name: &str| HERO_STATS.contains(&name);
    let has_six = plots.iter().filter(|(name, _)| is_stat(name)).count() == HERO_STATS.len();
    let (stats, others): (Vec<_>, _) = plots
        .into_iter()
        .partition(|(name, _)| has_six && is_stat(name));
    let ends = stats.iter().flat_map(|(_, [min, .., max])| [*min, *max]);
    let axis = Some(Axis::spanning(ends.chain([0.0])));
    [(stats, axis), (others, None)]
        .into_iter()
        .filter(|(plots, _)| !plots.is_empty())
        .map(|(plots, axis)| Chart::Boxes(Boxes { plots, axis }))
        .collect()
}
