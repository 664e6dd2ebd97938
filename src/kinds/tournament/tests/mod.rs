mod brackets;
mod record;
mod tables;

use super::engine::Tournament;
use super::engine::board::{Outcome, Status};
use super::settings::{TournamentFormat, TournamentOptions, TournamentSettings};
use crate::model::{MatchId, Seat};

fn tournament(format: TournamentFormat, options: &TournamentOptions, size: usize) -> Tournament {
    Tournament::new(
        TournamentSettings::new(format, options, size).unwrap(),
        size,
    )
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
