//! Odds as tables and as a line of narration.

use itertools::Itertools;

use super::duel::DuelOdds;
use super::tournament::Forecast;
use super::{Odds, OddsMethod};
use crate::kinds::duels;
use crate::message::Message;
use crate::model::statistics::Estimate;
use crate::model::words::{count, first_few, percent};
use crate::model::{Cell, row};
use crate::ratings::Form;
use crate::report::{Audience, Chart, Report, Section, with_interval};
use crate::rules::Cast;
use crate::sorting::Ordered;

const FAVOURITES: usize = 20;

pub fn report(title: String, cast: &Cast, odds: &Odds, top: Option<usize>) -> Report {
    let (hidden, lead) = match odds.method {
        OddsMethod::Exact => ("low high method", "These odds are exact.".to_owned()),
        OddsMethod::MonteCarlo => {
            let battles = count(odds.trials, "simulated battle");
            let lead = format!("Estimated from {battles}; low and high are a 95% interval.");
            ("method", lead)
        }
    };
    let section = |key, title: &str, columns: &str| {
        let columns = format!("{columns} probability low high method");
        let section = Section::empty(key, title, &columns).hiding(hidden);
        section.sparing("fighter_id members class")
    };
    let method = || row![odds.method.to_string()];

    let (mut classes, mut bars) = (section("classes", "Classes", "class members"), Vec::new());
    if cast.rules.class_ids().count() == 1 {
        classes.audience = Audience::Programs;
    }
    let by_chance = odds
        .classes
        .iter()
        .ordered_by(|a, b| b.2.value.total_cmp(&a.2.value));
    for &(class, members, chance) in by_chance {
        let name = &cast.rules.class(class).name;
        classes.push_row([row![name, members], chance_cells(chance), method()]);
        bars.push((name.clone(), chance));
    }
    classes.charts.push(Chart::Bars(bars));

    let mut fighters = section("fighters", "Fighters", "name fighter_id class");
    let mut bars = Vec::new();
    for &(seat, chance) in odds.favourites(top) {
        let (fighter, class) = (cast.fighter(seat), cast.rules.class(cast.class(seat)));
        let who = row![&fighter.name, fighter.id, &class.name];
        fighters.push_row([who, chance_cells(chance), method()]);
        bars.extend((bars.len() < FAVOURITES).then(|| (fighter.name.clone(), chance)));
    }
    fighters.charts.push(Chart::Bars(bars));
    let sections = vec![classes, fighters.previewing(top.unwrap_or(FAVOURITES))];
    let mut report = Report::new(title, "fighters", sections).leading([lead]);
    if let Some(duel) = &odds.duel {
        report.sections.push(of_duel(cast, duel));
        report
            .lead
            .extend(duel.lengths.sentence().map(Message::from));
    }
    report
}

/// `probability low high`.
fn chance_cells(Estimate { value, low, high }: Estimate) -> Vec<Cell> {
    [value, low, high].map(Cell::Share).to_vec()
}

fn of_duel(cast: &Cast, duel: &DuelOdds) -> Section {
    let columns =
        "name fighter_id win win_low win_high tie tie_low tie_high loss loss_low loss_high";
    let mut section = Section::empty("duel", "One duel, before a coin settles a tie", columns);
    let [win, tie, loss] = duel.chances().map(|chance| match duel.method {
        OddsMethod::Exact => vec![Cell::Share(chance.value); 3],
        OddsMethod::MonteCarlo => with_interval(chance, Cell::Share),
    });
    let [a, b] = duel.pair.map(|seat| cast.fighter(seat));
    section.push_row([row![&a.name, a.id], win.clone(), tie.clone(), loss.clone()]);
    section.push_row([row![&b.name, b.id], loss, tie, win]);
    section.hiding("fighter_id win_low win_high tie_low tie_high loss_low loss_high")
}

pub fn of_tournament(
    title: String,
    cast: &Cast,
    Forecast { titles, rounds }: &Forecast,
    top: Option<usize>,
) -> Report {
    let mut report = report(title, cast, titles, top);
    let claimed = titles.fighters.iter().map(|(_, chance)| chance.value);
    let unclaimed = 1.0 - claimed.sum::<f64>();
    if unclaimed > 1e-9 {
        report.lead.push(message!(
            "With a chance of {}, nobody has first place alone.",
            percent(unclaimed)
        ));
    }
    if rounds.is_empty() {
        return report;
    }
    let names = rounds.iter().map(|(name, _)| name.as_str());
    let names = names.chain(["title"]).collect_vec();
    // No more rounds fit a terminal.
    let early = rounds.len().saturating_sub(4);
    let late = names[early..]
        .iter()
        .map(|name| name.replace([' ', '-'], "_"));
    let title = "The chance to reach each round";
    let mut wide = Section::empty("reach", title, "seat name").sparing("seat");
    wide.table.columns.extend(late);
    let columns = "seat name fighter_id round probability low high";
    let mut long = Section::empty("rounds", title, columns)
        .sparing("seat round")
        .hiding("fighter_id")
        .only_for(Audience::Programs);
    for &(seat, of_title) in titles.favourites(top) {
        let fighter = cast.fighter(seat);
        let chances = rounds.iter().map(|(_, by_seat)| by_seat[seat.index()]);
        let chances = chances.chain([of_title]).collect_vec();
        let shares = chances[early..].iter().map(|one| Cell::Share(one.value));
        wide.push_row([row![seat, &fighter.name], shares.collect()]);
        for (round, chance) in names.iter().zip(chances) {
            let who = row![seat, &fighter.name, fighter.id, *round];
            long.push_row([who, chance_cells(chance)]);
        }
    }
    let wide = wide.previewing(top.unwrap_or(FAVOURITES));
    report.sections.extend([wide, long]);
    report
}

/// Says that a report's odds come from ratings, under which there are no classes.
pub fn resting_on(form: Form, mut report: Report) -> Report {
    report.basis = Some(match form.basis {
        Some(basis) => message!("People play it, so its odds rest on {}", basis),
        None => "No player has a result yet, so these odds take all players to be equally strong."
            .into(),
    });
    report.lead[0] =
        "Their strengths are not known: 95 times in 100, the true chance is between low and high."
            .into();
    report.warnings.extend(form.warnings);
    report.sections.retain(|section| section.key != "classes");
    for section in &mut report.sections {
        section.hidden.push("class".into());
    }
    report
}

/// The favourites and the classes in a sentence each.
pub fn summary(cast: &Cast, odds: &Odds) -> [String; 2] {
    let labels = duels::labels(cast.fighters.iter().map(|fighter| &*fighter.name));
    let list = |chances: Vec<(&String, f64)>| {
        let best = chances
            .iter()
            .ordered_by(|a, b| b.1.total_cmp(&a.1))
            .map(|(name, chance)| format!("{name} {}", percent(*chance)));
        first_few(best, 4)
    };
    let about = match odds.method {
        OddsMethod::Exact => "",
        OddsMethod::MonteCarlo => " (estimated)",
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
