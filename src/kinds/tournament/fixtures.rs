//! The matches of a stored tournament that wait for a result.

use itertools::Itertools;

use super::engine::scoreboard::Match;
use super::report::StoredTournament;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{FighterRef, MatchId};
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
    pub is_manual: bool,
    /// In a league, those of the earliest round that has any. Otherwise all that are ready.
    pub due: Vec<Fixture>,
}

pub fn fixtures(store: &Store, battle: &Battle) -> Result<Fixtures> {
    let stored = StoredTournament::new(store, battle)?;
    let (wording, tournament) = (stored.wording(), &stored.tournament);
    let due = match tournament.bracket {
        Some(_) => tournament.scoreboard.ready().collect_vec(),
        None => tournament.scoreboard.ready_in_round().collect(),
    };
    let fixture = |(id, one): (MatchId, &Match)| {
        let pair = one.pair()?;
        Some(Fixture {
            id,
            sides: pair.map(|seat| FighterRef::Id(stored.lineup.at(seat).fighter)),
            names: pair.map(|seat| wording.label(seat).to_owned()),
            title: wording.fixture(id, one),
            is_in_earliest_round: tournament.scoreboard.next()?.1.round == one.round,
        })
    };
    Ok(Fixtures {
        is_manual: tournament.settings.is_manual,
        due: due.into_iter().filter_map(fixture).collect(),
    })
}
