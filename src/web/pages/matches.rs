//! All matches of a tournament, one of them, and the entering of its result.

use axum::http::StatusCode;
use axum::response::Response;
use maud::html;

use super::{amend, battle, cards};
use crate::error::{Error, Reason, Result};
use crate::kinds::EntryRequest;
use crate::model::words::excerpt;
use crate::model::{
    FullScore, MatchEnding, MatchId, Named, Score, Seat, SeatedResult, read_halves,
};
use crate::web::form::WebForm;
use crate::web::reply::{self, Document};
use crate::web::visit::Visit;
use crate::web::wording::for_a_page;

pub fn list(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    followed.tournament()?;
    let report =
        for_a_page(visit.read_battle(|store, battle| battle::report_for(visit, store, battle))?);
    let matches = report
        .sections
        .into_iter()
        .find(|section| section.key == "matches");
    // A result may have no score, so a phone keeps the winner.
    let matches = matches.map(|section| {
        section.sparing("a_seat b_seat winner_seat stage round in_detail remark status")
    });
    let sections = battle::linking(visit, &followed).draw(&matches)?;
    Ok(battle::framed(
        visit,
        &followed,
        "/matches",
        html! {
            @if visit.is_host() { p.aside #advice { "To correct a result, open its match by its number." } }
            (sections)
        },
    ))
}

pub fn page(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    let (battle, overview, id) = (
        &followed.battle,
        followed.tournament()?,
        MatchId(visit.params.id("match")?),
    );
    let one = overview
        .find(id)
        .ok_or_else(|| Error::missing(format!("there is no match {id}")))?;
    let form = cards::result_form(battle, overview, &one, &visit.form);
    let may_correct =
        visit.is_host() && one.result.is_some() && one.seats.iter().all(Option::is_some);
    Ok(battle::framed(
        visit,
        &followed,
        &format!("/matches/{id}"),
        html! {
            section #match.narrow {
                h2 { "Match " (id) }
                @if one.is_ready && visit.may_enter(battle) { (form) } @else { (cards::card(battle, overview, &one)) }
                @if one.result.is_some() && visit.may_enter(battle) && !visit.is_host() { p.note { "If this is wrong, the host can correct it." } }
            }
            @if may_correct { section #correction.narrow { h2 { "Correct it" } (form) } }
        },
    ))
}

pub fn enter(visit: &Visit) -> Result<Response> {
    if !visit.may_enter(&visit.followed()?.battle) {
        return Ok(reply::refuse(
            StatusCode::FORBIDDEN,
            visit.role,
            "The rules play this battle, so only the host can enter a result.",
        ));
    }
    let form = &visit.form;
    let ending = form.text("ending").map(|word| {
        MatchEnding::from_name(word)
            .ok_or_else(|| Error::usage("that is no way for a match to end"))
    });
    let result = SeatedResult {
        id: MatchId(visit.params.id("match")?),
        seats: [Seat(form.id("a_seat")?), Seat(form.id("b_seat")?)],
        score: score(form)?,
        ending: ending.transpose()?,
        replaces: form.id("replaces").ok().filter(|_| visit.is_host()),
    };
    if result.score.is_none() && result.ending.is_none() {
        return Err(Error::usage("there is no result to save")
            .hint("choose the winner, or give both scores"));
    }
    let (is_correction, typed) = (
        result.replaces.is_some(),
        result.score.as_ref().map(|score| score.total),
    );
    amend::submit(visit, &EntryRequest::Seated(result)).map_err(|mut error| {
        if error.reason == Reason::Conflict && visit.questions.borrow().is_empty() {
            let typed = typed.map_or("result".to_owned(), |score| score.to_string());
            let way = match (visit.is_host(), is_correction) {
                (true, true) => "send it again if it is still right",
                (true, false) => "to correct a result, open its match under Matches",
                (false, _) => "if it is right, tell the host",
            };
            error.hints = vec![format!("your {typed} was not saved; {way}").into()];
        }
        error
    })?;
    Ok(reply::done(
        visit,
        &format!("/battles/{}", visit.battle_id()?),
    ))
}

/// As one text, or as a number for each side, since a phone's number pad has no dash.
fn score(form: &WebForm) -> Result<Option<FullScore>> {
    let senseless =
        |text, how: &str| Error::usage(format!("{} is no score", excerpt(text))).hint(how);
    let half = |text| {
        read_halves(text)
            .ok_or_else(|| senseless(text, "give a whole number, or a half such as 1.5"))
    };
    let total = match ["a_score", "b_score"].map(|name| form.text(name)) {
        [None, None] => None,
        [Some(a), Some(b)] => Some(
            Score::from_halves([half(a)?, half(b)?])
                .ok_or_else(|| senseless(a, "give smaller numbers"))?,
        ),
        _ => return Err(Error::usage("only one side has a score").hint("give both, or neither")),
    };
    let written = form.text("score").map(|text| {
        text.parse::<FullScore>()
            .map_err(|how| senseless(text, how))
    });
    match (written.transpose()?, total) {
        (Some(written), Some(total)) if written.total != total => Err(Error::usage(format!(
            "the scores say {total}, but the sets or the shoot-out say {}",
            written.total
        ))
        .hint("mend one of them")),
        (written, total) => Ok(written.or(total.map(Into::into))),
    }
}
