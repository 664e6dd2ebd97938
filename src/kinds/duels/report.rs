//! What the reports of all kinds with fighters share.

use super::{Lineup, Standing};
use crate::model::words::count;
use crate::model::{Cell, Tally, row};

/// `place seat fighter_id career_id name class wins losses ties`, and one more.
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
    format!(
        "{}, {} and {}",
        count(tally.wins, "win"),
        count(tally.losses, "loss"),
        count(tally.ties, "tie")
    )
}
