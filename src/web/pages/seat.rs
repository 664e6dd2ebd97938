//! One entrant's page: where and whom do I play next?

use axum::response::Response;
use maud::html;

use super::{battle, cards};
use crate::error::{Error, Result};
use crate::model::Seat;
use crate::model::words::printable;
use crate::web::reply::{self, Document};
use crate::web::visit::Visit;

/// In a long league, the rest are among the matches.
const MOST_CARDS: usize = 60;

/// A form without script can send a seat only in its query.
pub fn choose(visit: &Visit) -> Result<Response> {
    let seat: u32 = visit.form.id("seat")?;
    Ok(reply::redirect(&format!(
        "/battles/{}/seats/{seat}",
        visit.battle_id()?
    )))
}

pub fn page(visit: &Visit) -> Result<Document> {
    let followed = visit.followed()?;
    let (battle, overview, seat) = (
        &followed.battle,
        followed.tournament()?,
        Seat(visit.params.id("seat")?),
    );
    let entrant = overview
        .entrant(seat)
        .ok_or_else(|| Error::missing(format!("nobody has seat {seat}")))?;
    let [to_play, decided] = overview.matches_of(seat);
    let next = match to_play.first() {
        _ if entrant.has_withdrawn => "Has withdrawn.".to_owned(),
        Some(one) => {
            let foe = printable(&one.names[usize::from(one.seats[0] == Some(seat))]);
            match (&one.place, one.is_ready) {
                (Some(place), true) => format!("Next: {foe}, at {}.", place.to_lowercase()),
                (None, true) if overview.has_stations() => {
                    format!("Next: {foe}, when a station is free.")
                }
                (None, true) => format!("Next: {foe}."),
                (_, false) => format!("Next: the {foe}."),
            }
        }
        None if entrant.has_rounds_left => "Waits for the next round to be paired.".to_owned(),
        None if battle.winner == Some(seat) => "Is the champion.".to_owned(),
        None => "Has no match left.".to_owned(),
    };
    Ok(battle::framed(
        visit,
        &followed,
        &format!("/seats/{seat}"),
        html! {
            section #entrant {
                h2 { (printable(&entrant.name)) }
                p.next { (next) }
                @if let Some(standing) = &entrant.standing { p { (standing) } }
                @if visit.is_host() { p { a href={ "/careers/" (entrant.career) } { "Career" } } }
            }
            @if !to_play.is_empty() {
                section #fixtures {
                    h2 { "To be played" }
                    div.matches data-parts { @for one in to_play.iter().take(MOST_CARDS) {
                        @if one.is_ready && visit.may_enter(battle) && battle.is_manual { (cards::result_form(battle, overview, one, &visit.form)) }
                        @else { (cards::card(battle, overview, one)) }
                    } }
                }
            }
            @if !decided.is_empty() {
                section #results {
                    h2 { "Results, the latest first" }
                    ul.battles { @for one in decided.iter().take(MOST_CARDS) {
                        li {
                            a href={ "/battles/" (battle.id) "/matches/" (one.id) } { @if let Some((_, result)) = &one.result { (printable(result)) } }
                            small { (one.round) }
                        }
                    } }
                }
            }
        },
    ))
}
