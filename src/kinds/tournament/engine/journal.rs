//! The changes that a step makes to a tournament, from which an undo restores it.

use std::sync::Arc;

use super::bracket::Bracket;
use super::entrants::{Entrant, EntrantStatus};
use super::scoreboard::MatchBefore;
use super::state::Tournament;
use crate::model::Seat;

/// One part of a tournament, as it was before it was changed.
#[derive(Clone)]
pub enum Change {
    Match(MatchBefore),
    Entrant(Seat, Entrant),
    Bracket(Arc<Bracket>),
    /// The last amendment was not there.
    Amendment,
}

impl Tournament {
    pub(super) fn change_entrant(&mut self, seat: Seat, change: impl FnOnce(&mut Entrant)) {
        let entrant = &mut self.entrants[seat.index()];
        self.changes.push(Change::Entrant(seat, *entrant));
        change(entrant);
    }

    /// Gives an entrant the next seat, or the one that it had before its entry was undone.
    pub(super) fn seat_entrant(&mut self, seat: Seat, entrant: Entrant) {
        if seat.index() == self.entrants.len() {
            let status = EntrantStatus::Removed;
            self.entrants.push(Entrant { status, ..entrant });
            self.scoreboard.add_seat();
        }
        self.change_entrant(seat, |seated| *seated = entrant);
    }

    pub(super) fn set_bracket(&mut self, bracket: Arc<Bracket>) {
        let old = self.bracket.replace(bracket);
        self.changes.extend(old.map(Change::Bracket));
    }

    /// Takes one change back. Changes are taken back in the reverse of their order.
    pub(super) fn restore(&mut self, change: Change) {
        match change {
            Change::Match((id, before)) => self.scoreboard.set(id, before),
            Change::Entrant(seat, before) => self.entrants[seat.index()] = before,
            Change::Bracket(before) => self.bracket = Some(before),
            Change::Amendment => _ = self.amendments.pop(),
        }
    }
}
