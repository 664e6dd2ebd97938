//! Across battles, for the host: the history, an event, careers, head-to-head and ratings.

use axum::response::Response;
use itertools::Itertools;
use maud::{Markup, html};

use crate::actions::find;
use crate::analysis::ratings::fighter;
use crate::analysis::ratings::report::{self as rated, RatingsOptions};
use crate::analysis::{career as careers, event as events, history};
use crate::error::{Error, Result};
use crate::kinds::{Battle, Overview};
use crate::message::Setting;
use crate::model::words::printable;
use crate::model::{CareerId, FighterRef, read_points};
use crate::output::html;
use crate::ratings::{Origins, RatingMethod, RatingScope, elo};
use crate::report::Report;
use crate::store::{Career, HistoryFilter, Store};
use crate::web::layout::{PageFrame, address};
use crate::web::reply::{self, Document};
use crate::web::sections::Linking;
use crate::web::visit::Visit;
use crate::web::wording::{PageWords, for_a_page, sentences};

/// `section` is the host's section that it belongs to.
fn framed(
    visit: &Visit,
    section: &str,
    report: Report,
    career: Option<CareerId>,
    actions: Markup,
) -> Result<Document> {
    let report = for_a_page(report);
    let linking = Linking {
        career,
        ..Linking::for_visitor(visit)
    };
    let frame = PageFrame {
        title: &report.title,
        section,
        ..PageFrame::default()
    };
    Ok(frame.around(
        visit.role,
        html! {
            header { h1 { (printable(&report.title)) } (html::sentences(&report, &PageWords)) }
            div.actions { (actions) }
            (linking.draw(html::sections(&report))?)
        },
    ))
}

pub fn page(visit: &Visit) -> Result<Document> {
    let (report, events) = visit.read(|store| {
        Ok((
            history::report(store, &HistoryFilter::default(), None)?,
            store.events()?,
        ))
    })?;
    framed(
        visit,
        "History",
        report,
        None,
        html! {
            form.finder action="/careers" { label.entry { span { "A career, by its name" } input name="name" required; } button { "Show" } }
            @if !events.is_empty() {
                p.files { b { "Events" } @for event in events.iter().rev().take(50) { a href=(address("/event", &[("event", event)])) { (printable(event)) } } }
            }
        },
    )
}

pub fn event(visit: &Visit) -> Result<Document> {
    let (form, name) = (
        &visit.form,
        visit.form.given(Setting::Event).unwrap_or_default(),
    );
    let worths = form.read_with(Setting::PlacePoints, |text| {
        text.split(',').map(read_points).try_collect()
    })?;
    let worths: Vec<i64> = worths.unwrap_or_default();
    let (report, next_stage) = visit.read(|store| {
        let battles = find::event(store, name)?;
        Ok((
            events::report(store, &battles, &worths, None)?,
            next_stage(store, name, &battles)?,
        ))
    })?;
    framed(
        visit,
        "History",
        report,
        None,
        html! {
            (next_stage)
            details open[!worths.is_empty()] {
                summary { "The table of a season" }
                form.finder action="/event" {
                    input type="hidden" name="event" value=(name);
                    (form.text_field(Setting::PlacePoints, "10,6,4,3")) button { "Show" }
                }
            }
        },
    )
}

/// The way from groups to their knockout, which keeps their event and their stations. An event of several kinds has had it.
fn next_stage(store: &Store, event: &str, groups: &[Battle]) -> Result<Markup> {
    if groups.iter().any(|battle| !battle.is_finished()) {
        return Ok(
            html! { a.button href="/" { "Enter results" } a.button.plain href="/screen" { "Screen" } },
        );
    }
    let mut last_station = None;
    for battle in groups {
        last_station = last_station
            .max(Overview::read(store, battle)?.and_then(|overview| overview.last_station()));
    }
    let (name, stations) = (format!("{event} knockout"), last_station.iter().join(""));
    let query = [
        ("from_event", event),
        ("event", event),
        ("name", &name),
        ("stations", &stations),
    ];
    Ok(
        html! { @if groups.iter().map(|battle| battle.kind).all_equal() { a.button href=(address("/start", &query)) { "Go on to a knockout" } } },
    )
}

fn origins(visit: &Visit) -> Origins {
    Origins::only_simulated_if(visit.form.given(Setting::Simulated).is_some())
}

pub fn find_career(visit: &Visit) -> Result<Response> {
    let wanted: FighterRef = visit
        .form
        .text("name")
        .unwrap_or_default()
        .parse()
        .map_err(Error::usage)?;
    let career = visit.read(|store| store.career(&wanted, None))?;
    Ok(reply::redirect(&format!("/careers/{}", career.id)))
}

fn ratings_link(career: &Career) -> Markup {
    html! { a.button.plain href=(address("/ratings", &[("roster", &career.roster)])) { "Ratings of " (printable(&career.roster)) } }
}

pub fn career(visit: &Visit) -> Result<Document> {
    let (career, mut report) = visit.read(|store| {
        let career = find::career(store, CareerId(visit.params.id("career")?))?;
        let mut report = careers::report(store, &career, None)?;
        fighter::add_to(&mut report, store, &career, origins(visit), None)?;
        Ok((career, report))
    })?;
    report.title = career.name.clone();
    let actions = html! { (ratings_link(&career)) form.finder { (visit.form.check_box(Setting::Simulated)) button { "Show" } } };
    framed(visit, "History", report, Some(career.id), actions)
}

pub fn versus(visit: &Visit) -> Result<Document> {
    let (both, mut report) = visit.read(|store| {
        let find = |name| find::career(store, CareerId(visit.params.id(name)?));
        let (own, foe) = (find("career")?, find("foe")?);
        let report = careers::head_to_head(store, &own, &foe)?;
        Ok(([own, foe], report))
    })?;
    report.title = format!("{} versus {}", both[0].name, both[1].name);
    framed(
        visit,
        "History",
        report,
        None,
        html! {
            @for one in &both { a.button.plain href={ "/careers/" (one.id) } { (printable(&one.name)) } }
            (ratings_link(&both[0]))
        },
    )
}

pub fn ratings(visit: &Visit) -> Result<Document> {
    let options = RatingsOptions {
        method: RatingMethod::BradleyTerry,
        k: elo::USUAL_K,
        min_duels: 0,
        top: None,
    };
    let (rosters, report) = visit.read(|store| {
        let roster = visit
            .form
            .given(Setting::Roster)
            .map(|name| find::roster(store, name))
            .transpose()?;
        let scope = RatingScope {
            roster: roster.map(|roster| roster.name),
            origins: origins(visit),
            ..RatingScope::default()
        };
        // With no duels yet, the page says so and still offers the other rosters.
        let unrated = |error| Report::new("Ratings", "", Vec::new()).leading(sentences(&error));
        Ok((
            store.rosters()?,
            rated::report(store, &scope, &options).unwrap_or_else(unrated),
        ))
    })?;
    let names = rosters.iter().map(|roster| (&*roster.name, &*roster.name));
    let choices = itertools::chain([("", "All")], names).collect_vec();
    framed(
        visit,
        "Ratings",
        report,
        None,
        html! {
            form.finder action="/ratings" { (visit.form.choice(Setting::Roster, &choices)) (visit.form.check_box(Setting::Simulated)) button { "Show" } }
        },
    )
}
