//! Who takes part in a tournament.

use itertools::Itertools;

use super::state::Tournament;
use crate::model::{CareerId, Fighter, FighterId, Seat};

/// A fighter as it takes part in a tournament. Its seat is its identity there, and is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// Its rank in the draw, from 1.
    pub seed: u32,
    pub status: EntrantStatus,
    /// The round that was in play when it joined.
    pub joined_round: u32,
    /// The points that were given or taken by hand, in hundredths.
    pub adjustment: i64,
    /// `None` while it is the fighter that the tournament opened with.
    pub identity: Option<Identity>,
}

/// Whether an entrant still plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntrantStatus {
    Playing,
    Withdrawn,
    /// Withdrawn, and its matches have left the table.
    Void,
    /// Its late entry was undone, so only the log knows of it.
    Removed,
}

/// The fighter in a seat, which has the entrant's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub fighter: FighterId,
    pub career: CareerId,
}

impl From<&Fighter> for Identity {
    fn from(fighter: &Fighter) -> Self {
        Self {
            fighter: fighter.id,
            career: fighter.career,
        }
    }
}

impl Entrant {
    /// One of the opening field, whose seat is its seed.
    pub fn opening(seat: Seat) -> Self {
        Self {
            seed: seat.0,
            status: EntrantStatus::Playing,
            joined_round: 1,
            adjustment: 0,
            identity: None,
        }
    }

    pub fn has_withdrawn(&self) -> bool {
        matches!(self.status, EntrantStatus::Withdrawn | EntrantStatus::Void)
    }
}

impl Tournament {
    pub fn entrant(&self, seat: Seat) -> &Entrant {
        &self.entrants[seat.index()]
    }

    /// The seats of all entrants, in order.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone {
        let all = (0..self.entrants.len()).map(Seat::from_index);
        all.filter(|seat| self.has_entrant(*seat))
    }

    pub fn has_entrant(&self, seat: Seat) -> bool {
        let entrant = self.entrants.get(seat.index());
        entrant.is_some_and(|entrant| entrant.status != EntrantStatus::Removed)
    }

    pub fn is_playing(&self, seat: Seat) -> bool {
        self.entrant(seat).status == EntrantStatus::Playing
    }

    /// The seats of those who have not withdrawn.
    pub fn playing(&self) -> impl Iterator<Item = Seat> + Clone {
        self.seats().filter(|seat| self.is_playing(*seat))
    }

    /// The seats of all entrants, the top seed first.
    pub fn by_seed(&self) -> Vec<Seat> {
        let mut seats = self.seats().collect_vec();
        seats.sort_by_key(|seat| self.entrant(*seat).seed);
        seats
    }

    /// An entrant's points from all its matches and adjustments, in hundredths.
    pub fn points(&self, seat: Seat) -> i64 {
        self.scoreboard.account(seat).points + self.entrant(seat).adjustment
    }
}
