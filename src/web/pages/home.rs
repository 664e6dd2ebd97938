//! The first page, and the links that lead to it.

use axum::http::{StatusCode, header};
use axum::response::Response;
use maud::{Markup, html};

use super::cards;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::words::{capitalised, printable};
use crate::model::{BattleId, BattleRow};
use crate::store::Store;
use crate::web::layout::{PageFrame, qr_code};
use crate::web::links::Role;
use crate::web::reply::{Document, refuse, response, set_cookie};
use crate::web::visit::Visit;

const MOST_LISTED: usize = 100;
const MOST_FINISHED: usize = 10;

/// Exchanges a link's secret for a cookie, so that it does not stay in the address bar.
pub fn join(visit: &Visit) -> Result<Response> {
    const A_YEAR: u32 = 365 * 24 * 3600;
    let Some(offered) = visit
        .params
        .text("secret")
        .and_then(|secret| visit.links.role_of(secret))
    else {
        let why = "This link is not whole, or the host has made new ones. Ask for it again.";
        return Ok(refuse(StatusCode::FORBIDDEN, visit.role, why));
    };
    let role = visit.role.map_or(offered, |held| held.max(offered));
    let cookie = set_cookie(&visit.app.cookie, visit.links.secret(role), A_YEAR);
    Ok(response(
        StatusCode::SEE_OTHER,
        &[(header::LOCATION, "/"), (header::SET_COOKIE, &cookie)],
        (),
    ))
}

pub fn page(visit: &Visit) -> Result<Document> {
    let (mut finished, on_now): (Vec<_>, Vec<_>) = visit
        .read(|store| listed(visit, store))?
        .into_iter()
        .partition(|(battle, _)| battle.is_finished());
    if visit.is_host() {
        finished.truncate(MOST_FINISHED);
    }
    let tournaments = visit.on_now()?;
    let due = cards::due(visit, &Vec::from_iter(tournaments.iter().map(|one| &**one)));
    let list = |battles: &[(Battle, bool)]| html! { ul.battles { @for (battle, is_shared) in battles { (entry(battle, *is_shared)) } } };
    let frame = PageFrame {
        title: "tourney",
        live: Some("/".into()),
        ..PageFrame::default()
    };
    Ok(frame.around(visit.role, html! {
        header.spread {
            h1 { "What is on" }
            @if visit.is_host() { a.button href="/start" { "Start a battle" } }
        }
        section #now {
            h2 { "On now" }
            @if !on_now.is_empty() {
                (list(&on_now))
                @if tournaments.len() > 1 { p { a href="/screen" { "One screen for all shared tournaments" } } }
            }
            @else if visit.is_host() { p.empty { "Nothing is being played. Paste some names, and a tournament is ready in a minute." } }
            @else { p.empty { "Nothing is being played. This page will show it when something is." } }
        }
        @if !visit.is_host() || tournaments.len() > 1 { (due) }
        @if !finished.is_empty() {
            section #finished {
                h2 { "Finished" }
                (list(&finished))
                @if visit.is_host() { p { a href="/history" { "The whole history" } } }
            }
        }
        @if visit.is_host() { (invitations(visit)) }
    }))
}

/// The latest first, each with whether it is shared.
fn listed(visit: &Visit, store: &Store) -> Result<Vec<(Battle, bool)>> {
    let shared_ids = visit
        .links
        .shared
        .iter()
        .filter_map(|identity| identity.split(' ').next()?.parse().ok());
    let mut rows: Vec<BattleRow> = Vec::new();
    if visit.is_host() {
        rows = store.latest_battles(MOST_LISTED)?;
    }
    for id in shared_ids.map(BattleId) {
        if rows.iter().all(|row| row.id != id) {
            rows.extend(store.battle(id)?);
        }
    }
    rows.sort_by_key(|row| -row.id.0);
    let mut battles = Vec::new();
    for row in rows {
        let stamp = store.battle_stamp(row.id)?;
        let is_shared = stamp.is_some_and(|[identity, _]| visit.links.shared.contains(&identity));
        if is_shared || visit.is_host() {
            battles.push((Battle::read(store, row)?, is_shared));
        }
    }
    Ok(battles)
}

fn entry(battle: &Battle, is_shared: bool) -> Markup {
    html! {
        li {
            a href={ "/battles/" (battle.id) } { (printable(&battle.label())) }
            small {
                (capitalised(battle.kind.name)) " · "
                @match &battle.winner_name {
                    Some(name) => { "won by " (printable(name)) }
                    None => (battle.progress()),
                }
                @if !is_shared { " · not shared" }
            }
        }
    }
}

fn invitations(visit: &Visit) -> Markup {
    let invitation = |role, who: &str, may: &str| {
        let link = visit.app.link(&visit.links, role);
        html! {
            details id={ "link-" (role) } {
                summary { b { (who) } " " (may) }
                div.invitation { (qr_code(&link, &format!("The {role}'s link as a QR code"))) a href=(link) { (link) } }
            }
        }
    };
    html! {
        section #links {
            h2 { "Invite the room" }
            (invitation(Role::Watcher, "Watchers", "see the names and results of shared battles."))
            (invitation(Role::Scorer, "Scorers", "also enter results."))
            @if visit.app.address.ip().is_loopback() {
                p.note { "These links work on this computer only, since the server was not started for the local network." }
            }
        }
    }
}
