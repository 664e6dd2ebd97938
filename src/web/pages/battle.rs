//! A battle's report, live, and the head that all its pages share.

use maud::{Markup, html};

use super::{cards, play};
use crate::analysis::public;
use crate::animation::animate;
use crate::error::Result;
use crate::kinds::{Battle, Overview, Request};
use crate::model::words::printable;
use crate::output::{Format, html};
use crate::report::Report;
use crate::store::Store;
use crate::web::app::FollowedBattle;
use crate::web::layout::{PageFrame, address};
use crate::web::reply::Document;
use crate::web::sections::Linking;
use crate::web::visit::Visit;
use crate::web::wording::{PageWords, for_a_page};

/// The host's has all of it, and anyone else's only names and results.
pub fn report_for(visit: &Visit, store: &Store, battle: &Battle) -> Result<Report> {
    match visit.is_host() {
        true => (battle.kind.report)(store, battle, &Request::default()),
        false => public::report(store, battle, None),
    }
}

pub fn linking(visit: &Visit, followed: &FollowedBattle) -> Linking {
    Linking {
        tournament: followed.overview.as_ref().map(|_| followed.battle.id),
        ..Linking::for_visitor(visit)
    }
}

pub fn page(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    let (battle, overview) = (&followed.battle, followed.overview.as_ref());
    let (mut report, story) = visit.read_battle(|store, battle| {
        let mut report = for_a_page(report_for(visit, store, battle)?);
        animate(&mut report, battle.is_finished(), store, battle, visit)?;
        Ok((report, play::last_step(visit, store, battle)?))
    })?;
    // The head has the progress, the cards the fixtures, and a page of its own the matches.
    report.caveat = None;
    report
        .sections
        .retain(|section| overview.is_none() || !["fixtures", "matches"].contains(&section.key));
    let has_steps = report.ring_steps().is_some();
    let sections = linking(visit, &followed).draw(html::sections(&report))?;
    Ok(framed(
        visit,
        &followed,
        "",
        html! {
            div #about { (html::sentences(&report, &PageWords)) }
            @if visit.is_host() { (for_the_host(visit, &followed)) }
            @if !has_steps { (story) }
            @if let Some(overview) = overview {
                @if !visit.may_enter(battle) || !battle.is_manual { (seat_finder(battle, overview)) }
                (cards::due(visit, &[&followed]))
            }
            (sections)
            // Above a ring's steps, it would give away how they end.
            @if has_steps { (story) }
        },
    ))
}

/// A page of a battle. `tab` is its path below the battle's.
pub fn framed(
    visit: &Visit,
    FollowedBattle { battle, overview }: &FollowedBattle,
    tab: &str,
    content: Markup,
) -> Document {
    let (label, base) = (battle.label(), format!("/battles/{}", battle.id));
    let tabs = [
        ("", "Overview", true),
        ("/matches", "Matches", overview.is_some()),
        ("/screen", "Screen", true),
        ("/print", "Print", true),
        ("/manage", "Manage", visit.is_host()),
    ];
    let round = visit
        .round()
        .filter(|_| tab == "/print")
        .map(|round| format!("?round={round}"));
    let frame = PageFrame {
        title: &label,
        live: Some(format!("{base}{tab}{}", round.unwrap_or_default())),
        ..PageFrame::default()
    };
    frame.around(visit.role, html! {
        header.spread {
            h1 { (printable(&label)) }
            @if !battle.is_finished() {
                label.progress { (battle.progress()) progress value=(battle.progress.done) max=(battle.progress.planned) {} }
            }
        }
        nav.tabs aria-label="This battle" {
            @for (path, name, _) in tabs.iter().filter(|(.., is_there)| *is_there) {
                a href={ (base) (path) } aria-current=[(*path == tab).then_some("page")] { (name) }
            }
        }
        (content)
    })
}

/// What the host is likeliest to do next.
fn for_the_host(visit: &Visit, FollowedBattle { battle, overview }: &FollowedBattle) -> Markup {
    let goes_on = battle.is_finished()
        && battle.kind.has_fighters()
        && !battle.kind.is_imported()
        && battle.event.is_none();
    html! {
        div.actions #actions data-parts {
            @if let Some(round) = overview.as_ref().and_then(Overview::waiting_round) {
                (super::amend::button(battle, "pair", &format!("Pair round {round}")))
            }
            (play::controls(visit, battle))
            @if !visit.is_shared() { (super::manage::sharing_button(visit, battle)) }
            @if let Some(event) = &battle.event {
                a.button.plain href=(address("/event", &[("event", event)])) { "All of " (printable(event)) }
            }
            @if goes_on {
                a.button.plain href=(address("/start", &[("from_battle", &battle.id.to_string())])) { "Go on with the best" }
            }
        }
    }
}

fn seat_finder(battle: &Battle, overview: &Overview) -> Markup {
    /// Of more, the names in the tables have to do.
    const MOST_OFFERED: usize = 2048;
    html! {
        @if overview.entrants.len() <= MOST_OFFERED && !battle.is_finished() {
            form.finder #finder action={ "/battles/" (battle.id) "/seats" } {
                label.entry { span { "Where and whom do I play next?" }
                    select name="seat" required {
                        option value="" { "Choose your name" }
                        @for entrant in &overview.entrants { option value=(entrant.seat) { (printable(&entrant.name)) } }
                    }
                }
                button { "Show" }
            }
        }
    }
}

pub fn json(visit: &Visit) -> Result<Document> {
    /// A watcher may ask for this, so it has a bound.
    const MOST_ROWS: usize = 50_000;
    let report = visit.read_battle(|store, battle| report_for(visit, store, battle))?;
    let bytes = super::download::printed(&report, Format::Json, MOST_ROWS)?;
    Ok(Document {
        media_type: "application/json",
        text: String::from_utf8_lossy(&bytes).into_owned(),
    })
}

/// To pin up: a round's pairing sheet, and the standings.
pub fn sheet(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    let rounds = followed.overview.as_ref().and_then(Overview::rounds);
    let round = rounds.map(|(in_play, _)| visit.round().unwrap_or(in_play));
    let mut report = visit.read_battle(|store, battle| {
        let mut report = for_a_page(public::report(store, battle, round)?);
        animate(&mut report, false, store, battle, visit)?;
        Ok(report)
    })?;
    report.caveat = None;
    let sections = Linking::default().draw(html::sections(&report))?;
    Ok(framed(
        visit,
        &followed,
        "/print",
        html! {
            div #about { (html::sentences(&report, &PageWords)) }
            div.actions {
                button.scripted type="button" data-prints { "Print" }
                @if let Some((_, last @ 2..)) = rounds {
                    nav.rounds aria-label="Round" { "Round"
                        @for own in 1..=last { a href={ "?round=" (own) } aria-current=[(Some(own) == round).then_some("page")] { (own) } }
                    }
                }
            }
            (sections)
        },
    ))
}
