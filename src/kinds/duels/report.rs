//! What the reports of all kinds with fighters share.

use super::{Lineup, Standing, lengths, sitting_out};
use crate::error::Result;
use crate::kinds::{Battle, Request};
use crate::message::{Message, Setting};
use crate::model::words::{count, thousands};
use crate::model::{Cell, Tally, row};
use crate::report::Report;
use crate::store::Store;

/// The cells `place seat fighter_id career_id name class wins losses ties`, followed by `last`.
pub fn standing_row(
    place: Option<u32>,
    &Standing { seat, tally, .. }: &Standing,
    lineup: &Lineup,
    last: Cell,
) -> Vec<Cell> {
    let (contender, Tally { wins, losses, ties }) = (lineup.at(seat), tally);
    row![
        place,
        seat,
        contender.fighter,
        contender.career,
        &contender.name,
        lineup.class_name(seat),
        wins,
        losses,
        ties,
        last
    ]
}

pub fn record(tally: Tally) -> String {
    let (wins, losses) = (count(tally.wins, "win"), count(tally.losses, "loss"));
    format!("{wins}, {losses} and {}", count(tally.ties, "tie"))
}

/// How many of these sorted places a limit of `top` rows keeps. A shared place is kept whole, with a note.
pub fn best_places(places: &[Option<u32>], top: Option<usize>) -> (usize, Option<Message>) {
    let Some(top) = top.filter(|top| *top < places.len()) else {
        return (places.len(), None);
    };
    let Some(last) = places[..top].last().copied().flatten() else {
        return (top, None);
    };
    let shares_it = |place: &&Option<u32>| **place == Some(last);
    let kept = top + places[top..].iter().take_while(shares_it).count();
    let note = (kept > top).then(|| {
        let sharers = thousands(places.iter().filter(shares_it).count());
        message!(
            "{} {top} gives {}, since {sharers} share place {last}.",
            Setting::Top,
            count(kept, "row")
        )
    });
    (kept, note)
}

/// Adds the sections that only some battles have: how long their fights were, and who sat out.
pub fn with_shared_sections(
    report: Report,
    store: &Store,
    battle: &Battle,
    request: &Request,
) -> Result<Report> {
    if request.is_public {
        return Ok(report);
    }
    sitting_out::add_to_battle(lengths::add_to(report, store, battle.id)?, store, battle)
}
