//! The matches of a stored tournament that wait for a result.

use itertools::Itertools;

use super::engine::Tournament;
use super::engine::scoreboard::Match;
use super::report::StoredTournament;
use super::wording::Wording;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{FighterId, FighterRef, MatchId, Seat};
use crate::sorting::Ordered;
use crate::store::Store;

/// A match that can be played now.
pub struct Fixture {
    pub id: MatchId,
    pub sides: [FighterRef; 2],
    pub names: [String; 2],
    /// `Match 3, semi-final: Ann v Bob`.
    pub title: String,
    pub is_in_earliest_round: bool,
}

/// What is to be played next.
pub struct Fixtures {
    /// `a Swiss of 12, in 4 rounds`.
    pub summary: String,
    /// The round of a Swiss that waits to be paired.
    pub waiting_round: Option<u32>,
    pub due: Vec<Fixture>,
}

pub fn fixtures(store: &Store, battle: &Battle) -> Result<Fixtures> {
    let stored = StoredTournament::new(store, battle)?;
    Ok(fixtures_of(stored.wording(), &|seat| {
        stored.lineup.at(seat).fighter
    }))
}

/// In a league, the matches at stations and those of the earliest round that has any. Otherwise all that are ready.
pub(super) fn due(tournament: &Tournament) -> Vec<(MatchId, &Match)> {
    let scoreboard = &tournament.scoreboard;
    let mut due = match tournament.bracket {
        Some(_) => scoreboard.ready().collect_vec(),
        None => scoreboard.ready_in_round().collect(),
    };
    due.retain(|(_, one)| one.station.is_none());
    due.splice(
        0..0,
        scoreboard
            .at_stations()
            .ordered_by_key(|(_, one)| one.station),
    );
    due
}

pub(super) fn fixtures_of(wording: Wording, fighter_at: &dyn Fn(Seat) -> FighterId) -> Fixtures {
    let tournament = wording.tournament;
    let earliest_round = tournament.current_round();
    let fixture = |(id, one): (MatchId, &Match)| {
        let pair = one.pair()?;
        Some(Fixture {
            id,
            sides: pair.map(|seat| FighterRef::Id(fighter_at(seat))),
            names: pair.map(|seat| wording.label(seat).to_owned()),
            title: wording.fixture(id, one),
            is_in_earliest_round: earliest_round == Some(one.round),
        })
    };
    Fixtures {
        summary: tournament.summary().replacen('A', "a", 1),
        waiting_round: tournament.waiting_round(),
        due: due(tournament).into_iter().filter_map(fixture).collect(),
    }
}
