//! The odds of a ring battle, as tables and as a line of narration.

use itertools::Itertools;

use super::{Method, Odds};
use crate::kinds::duels;
use crate::model::statistics::Estimate;
use crate::model::words::{count, first_few, percent};
use crate::model::{Cell, Table, row};
use crate::report::{Chart, Report, Section};
use crate::rules::Cast;

const FAVOURITES: usize = 20;

pub fn report(title: String, cast: &Cast, odds: &Odds, top: Option<usize>) -> Report {
    let figures = |Estimate { value, low, high }: Estimate| {
        row![
            Cell::Share(value),
            Cell::Share(low),
            Cell::Share(high),
            odds.method.to_string()
        ]
    };
    let classes = odds
        .classes
        .iter()
        .sorted_by(|a, b| b.2.value.total_cmp(&a.2.value));
    let classes = classes
        .map(|(class, members, chance)| (&cast.rules.class(*class).name, *members, *chance))
        .collect_vec();
    let fighters = odds
        .fighters
        .iter()
        .sorted_by(|a, b| b.1.value.total_cmp(&a.1.value))
        .take(top.unwrap_or(usize::MAX))
        .collect_vec();

    let class_rows = classes
        .iter()
        .map(|(name, members, chance)| [row![*name, *members], figures(*chance)].concat());
    let fighter_rows = fighters.iter().map(|(seat, chance)| {
        let fighter = cast.fighter(*seat);
        [
            row![
                &fighter.name,
                fighter.id,
                &cast.rules.class(cast.class(*seat)).name
            ],
            figures(*chance),
        ]
        .concat()
    });
    let (hidden, lead) = match odds.method {
        Method::Exact => ("low high method", "These odds are exact.".to_owned()),
        Method::MonteCarlo => (
            "method",
            format!(
                "Estimated from {}; low and high are a 95% interval.",
                count(odds.trials, "simulated battle")
            ),
        ),
    };
    let favourites = fighters
        .iter()
        .take(FAVOURITES)
        .map(|(seat, chance)| (cast.fighter(*seat).name.clone(), *chance));
    let sections = vec![
        Section::new(
            "classes",
            "Classes",
            Table::new("class members probability low high method", class_rows),
        )
        .hiding(hidden)
        .charting(Chart::Bars(
            classes
                .iter()
                .map(|(name, _, chance)| ((*name).clone(), *chance))
                .collect(),
        )),
        Section::new(
            "fighters",
            "Fighters",
            Table::new(
                "name fighter_id class probability low high method",
                fighter_rows,
            ),
        )
        .hiding(hidden)
        .previewing(top.unwrap_or(FAVOURITES))
        .charting(Chart::Bars(favourites.collect())),
    ];
    Report::new(title, "fighters", sections).leading([lead])
}

/// The favourites and the classes in a sentence each.
pub fn summary(cast: &Cast, odds: &Odds) -> [String; 2] {
    let labels = duels::labels(cast.fighters.iter().map(|fighter| &*fighter.name));
    let list = |chances: Vec<(&String, f64)>| {
        let best = chances
            .iter()
            .sorted_by(|a, b| b.1.total_cmp(&a.1))
            .map(|(name, chance)| format!("{name} {}", percent(*chance)));
        first_few(best, 4)
    };
    let about = if odds.method == Method::Exact {
        ""
    } else {
        " (estimated)"
    };
    [
        format!(
            "Odds{about}: {}",
            list(
                odds.fighters
                    .iter()
                    .map(|(seat, chance)| (&labels[seat.index()], chance.value))
                    .collect()
            )
        ),
        format!(
            "By class: {}",
            list(
                odds.classes
                    .iter()
                    .map(|(class, _, chance)| (&cast.rules.class(*class).name, chance.value))
                    .collect()
            )
        ),
    ]
}
