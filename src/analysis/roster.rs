//! What a roster is made of.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::actions::cast::Pool;
use crate::error::Result;
use crate::model::statistics::{five_numbers, mean};
use crate::model::words::count;
use crate::model::{AttributeType, Cell, HERO_STATS, Table, Value, row};
use crate::report::{Axis, Boxes, Chart, Report, Section};
use crate::rules::Cast;

/// `cast` is the roster under some rules. `top` is how many values of each text attribute are listed.
pub fn report(
    Pool {
        roster, fighters, ..
    }: &Pool,
    cast: Option<&Cast>,
    top: Option<usize>,
) -> Result<Report> {
    let values: Vec<Vec<Value>> = fighters
        .iter()
        .map(|fighter| fighter.values.unpack())
        .try_collect()?;
    let (mut stats, mut boxes, mut common) = (Vec::new(), Vec::new(), Vec::new());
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
            stats.push(
                [
                    row![&attribute.name, fighters.len() - numbers.len()],
                    figures.to_vec(),
                    row![Cell::Rounded(mean(&numbers), 1)],
                ]
                .concat(),
            );
            boxes.push((attribute.name.clone(), summary));
        } else {
            let counts = present
                .map(Value::to_string)
                .counts()
                .into_iter()
                .sorted_by(|a, b| (Reverse(a.1), &a.0).cmp(&(Reverse(b.1), &b.0)));
            let share = |bearers: usize| Cell::Share(bearers as f64 / fighters.len() as f64);
            // A value that one fighter has alone is not common.
            let listed = counts
                .filter(|(_, bearers)| *bearers > 1)
                .take(top.unwrap_or(3));
            common.extend(
                listed
                    .map(|(value, bearers)| row![&attribute.name, value, bearers, share(bearers)]),
            );
        }
    }
    let main = if stats.is_empty() { "values" } else { "stats" };
    let mut sections = vec![
        Section {
            charts: box_plots(boxes),
            ..Section::new(
                "stats",
                "Numbers",
                Table::new("attribute missing min q1 median q3 max mean", stats),
            )
            .sparing("q1 q3 missing")
        },
        Section::new(
            "values",
            "Common values",
            Table::new("attribute value fighters share", common),
        ),
    ];
    sections.extend(cast.map(|cast| {
        let census = cast.rules.class_ids().zip(cast.census());
        let rows = census.map(|(class, members)| {
            row![
                &cast.rules.class(class).name,
                members,
                Cell::Share(members as f64 / cast.size().max(1) as f64)
            ]
        });
        let section = Section::new(
            "classes",
            format!("Classes under the rules {}", cast.rules.name()),
            Table::new("class members share", rows),
        )
        .sparing("members class");
        match cast.sitting_out.len() {
            0 => section,
            out => section.noting(format!(
                "{} would sit out, for lack of a value that the rules need.",
                count(out, "fighter")
            )),
        }
    }));
    let lead = format!(
        "Version {}: {}.",
        roster.version,
        roster.kind.count(roster.size)
    );
    Ok(Report::new(format!("Roster {}", roster.name), main, sections).leading([lead]))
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
    let charts = [
        Boxes { plots: stats, axis },
        Boxes {
            plots: others,
            axis: None,
        },
    ];
    charts
        .into_iter()
        .filter(|boxes| !boxes.plots.is_empty())
        .map(Chart::Boxes)
        .collect()
}
