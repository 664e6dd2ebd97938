mod brackets;
mod moves;
mod record;
mod tables;

use super::engine::Tournament;
use super::engine::scoreboard::{Outcome, Status};
use super::settings::{TournamentFormat, TournamentOptions, TournamentSettings};
use crate::model::{MatchId, Seat};

fn tournament(format: TournamentFormat, options: &TournamentOptions, size: usize) -> Tournament {
    let settings = TournamentSettings::new(format, options, size).unwrap();
    Tournament::new(settings, size)
}

fn win(tournament: &mut Tournament, id: MatchId, winner: Option<Seat>) {
    let score = None;
    tournament.decide(id, Status::Entered, Outcome { score, winner });
}
