//! Odds as tables and as a line of narration.

use itertools::Itertools;

use super::duel::DuelOdds;
use super::tournament::Forecast;
use super::{Odds, OddsMethod};
use crate::kinds::duels;
use crate::message::Message;
use crate::model::statistics::Estimate;
use crate::model::words::{count, first_few, percent};
use crate::model::{Cell, Seat, Table, row};
use crate::ratings::Form;
use crate::report::{Audience, Chart, Report, Section, with_interval};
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
    let fighters = odds.favourites(top);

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
        OddsMethod::Exact => ("low high method", "These odds are exact.".to_owned()),
        OddsMethod::MonteCarlo => (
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
        .sparing("fighter_id members class")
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
        .sparing("fighter_id members class")
        .previewing(top.unwrap_or(FAVOURITES))
        .charting(Chart::Bars(favourites.collect())),
    ];
    let mut report = Report::new(title, "fighters", sections).leading([lead]);
    if let Some(duel) = &odds.duel {
        report.sections.push(of_duel(cast, duel));
        report
            .lead
            .extend(duel.lengths.sentence().map(Message::from));
    }
    report
}

fn of_duel(cast: &Cast, duel: &DuelOdds) -> Section {
    let [win, tie, loss] = duel.chances();
    let rows = duel
        .pair
        .into_iter()
        .zip([[win, tie, loss], [loss, tie, win]])
        .map(|(seat, chances)| {
            let fighter = cast.fighter(seat);
            let cells = chances.into_iter().flat_map(|chance| match duel.method {
                OddsMethod::Exact => vec![Cell::Share(chance.value); 3],
                OddsMethod::MonteCarlo => with_interval(chance, Cell::Share),
            });
            row![&fighter.name, fighter.id]
                .into_iter()
                .chain(cells)
                .collect()
        });
    let columns =
        "name fighter_id win win_low win_high tie tie_low tie_high loss loss_low loss_high";
    Section::new(
        "duel",
        "One duel, before a coin settles a tie",
        Table::new(columns, rows),
    )
    .hiding("fighter_id win_low win_high tie_low tie_high loss_low loss_high")
}

pub fn of_tournament(
    title: String,
    cast: &Cast,
    Forecast { titles, rounds }: &Forecast,
    top: Option<usize>,
) -> Report {
    let mut report = report(title, cast, titles, top);
    let unclaimed = 1.0
        - titles
            .fighters
            .iter()
            .map(|(_, chance)| chance.value)
            .sum::<f64>();
    if unclaimed > 1e-9 {
        report.lead.push(message!(
            "With a chance of {}, nobody has first place alone.",
            percent(unclaimed)
        ));
    }
    if rounds.is_empty() {
        return report;
    }
    let ranked = titles.favourites(top);
    let names = || {
        rounds
            .iter()
            .map(|(name, _)| name.as_str())
            .chain(["title"])
    };
    let chances = |&(seat, title): &(Seat, Estimate)| {
        rounds
            .iter()
            .map(move |(_, by_seat)| by_seat[seat.index()])
            .chain([title])
    };

    // No more fit a terminal.
    let early = rounds.len().saturating_sub(4);
    let wide = ranked.iter().map(|entry @ (seat, _)| {
        let shares = chances(entry)
            .skip(early)
            .map(|chance| Cell::Share(chance.value));
        row![*seat, &cast.fighter(*seat).name]
            .into_iter()
            .chain(shares)
            .collect()
    });
    let columns = ["seat", "name"]
        .into_iter()
        .chain(names().skip(early))
        .map(|name| name.replace([' ', '-'], "_"));
    let wide = Table {
        columns: columns.collect(),
        rows: wide.collect(),
    };
    let long = ranked.iter().flat_map(|entry @ (seat, _)| {
        let fighter = cast.fighter(*seat);
        names()
            .zip(chances(entry))
            .map(move |(round, Estimate { value, low, high })| {
                row![
                    *seat,
                    &fighter.name,
                    fighter.id,
                    round,
                    Cell::Share(value),
                    Cell::Share(low),
                    Cell::Share(high)
                ]
            })
    });
    let long = Table::new("seat name fighter_id round probability low high", long);
    report.sections.extend([
        Section::new("reach", "The chance to reach each round", wide)
            .sparing("seat")
            .previewing(top.unwrap_or(FAVOURITES)),
        Section::new("rounds", "The chance to reach each round", long)
            .sparing("seat round")
            .hiding("fighter_id")
            .only_for(Audience::Programs),
    ]);
    report
}

/// Says that a report's odds come from ratings, under which there are no classes.
pub fn resting_on(form: Form, mut report: Report) -> Report {
    report.basis = Some(match form.basis {
        Some(basis) => message!("People play it, so its odds rest on {}", basis),
        None => "People play it, and none of them has a result yet, so these are the even odds of the draw.".into(),
    });
    report.lead[0] =
        "Their strengths are not known: 95 times in 100, the true chance is between low and high."
            .into();
    report.warnings.extend(form.warnings);
    report.sections.retain(|section| section.key != "classes");
    report
        .sections
        .iter_mut()
        .for_each(|section| section.hidden.push("class".into()));
    report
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
    let about = if odds.method == OddsMethod::Exact {
        ""
    } else {
        " (estimated)"
    };
    let fighters = odds
        .fighters
        .iter()
        .map(|(seat, chance)| (&labels[seat.index()], chance.value));
    let classes = odds
        .classes
        .iter()
        .map(|(class, _, chance)| (&cast.rules.class(*class).name, chance.value));
    [
        format!("Odds{about}: {}", list(fighters.collect())),
        format!("By class: {}", list(classes.collect())),
    ]
}
