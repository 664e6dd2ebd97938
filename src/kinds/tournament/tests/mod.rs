mod brackets;
mod record;
mod tables;

use super::engine::Tournament;
use super::engine::board::{Outcome, Status};
use super::settings::{Format, Terms, Wishes};
use crate::model::{MatchId, Seat};

fn tournament(format: Format, wishes: &Wishes, size: usize) -> Tournament {
    Tournament::new(Terms::new(format, wishes, size).unwrap(), size)
}

fn win(tournament: &mut Tournament, id: MatchId, winner: Option<Seat>) {
    tournament.decide(
        id,
        Status::Entered,
        Outcome {
            score: None,
            winner,
        },
    );
}
