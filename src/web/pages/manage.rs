//! The host's page of a battle: its entries, who may see it, and its files.

use axum::response::Response;
use maud::{Markup, html};

use super::{amend, battle, download};
use crate::actions::enter::preview_undo;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::words::printable;
use crate::report::Order;
use crate::web::reply::{self, Document};
use crate::web::visit::Visit;
use crate::web::wording::for_a_page;

pub fn page(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    let battle = &followed.battle;
    let (mut report, undo) = visit.read_battle(|store, battle| {
        Ok((
            for_a_page(battle::report_for(visit, store, battle)?),
            preview_undo(store, battle).ok(),
        ))
    })?;
    let files = download::links(battle, followed.overview.as_ref(), &report);
    report
        .sections
        .retain(|section| section.key == "entries" && section.row_count() > 0);
    let log = report.sections.pop().map(|section| {
        section
            .ordered(Order::LatestLast)
            .sparing("note worth for_round undoes match")
    });
    let log = battle::linking(visit, &followed).draw(&log)?;
    Ok(battle::framed(
        visit,
        &followed,
        "/manage",
        html! {
            @if let Some(undo) = undo {
                section #undo {
                    h2 { "Undo the last entry" }
                    p.hint { "If you do:" }
                    ul.effects { @for line in undo.lines { li { (printable(&line.into_text())) } } }
                    (amend::button(battle, "undo", "Undo"))
                }
            }
            @if let Some(overview) = &followed.overview { (amend::forms(battle, overview, &visit.form)) }
            section #sharing {
                h2 { "Who sees it" }
                p { @if visit.is_shared() { "Scorers and watchers see its names and results." } @else { "Only you." } }
                (sharing_button(visit, battle))
            }
            section #files { h2 { "Download" } (files) }
            (log)
        },
    ))
}

pub fn sharing_button(visit: &Visit, battle: &Battle) -> Markup {
    html! {
        form #share method="post" action={ "/battles/" (battle.id) "/share" } data-stays {
            @if visit.is_shared() { button.plain { "Stop sharing" } }
            @else { input type="hidden" name="shared" value="on"; button.plain { "Share with the room" } }
        }
    }
}

pub fn share(visit: &Visit) -> Result<Response> {
    let (id, is_shared) = (visit.battle_id()?, visit.form.text("shared").is_some());
    visit.app.set_shared(&[id], is_shared)?;
    visit.tell(
        if is_shared {
            "Scorers and watchers see it now."
        } else {
            "Only you see it now."
        }
        .to_owned(),
    );
    Ok(reply::done(visit, &format!("/battles/{id}")))
}
