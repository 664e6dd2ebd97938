//! Gives the matches that are ready the tables, courts or consoles that are free.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::scoreboard::Match;
use super::state::Tournament;
use crate::model::Seat;

/// So that a large league is not searched to its end after every match.
const MOST_LOOKED_AT: usize = 5000;

impl Tournament {
    /// In the order of play, each ready match whose fighters are both idle takes the lowest free station.
    pub(super) fn assign_stations(&mut self) {
        let Some(stations) = self.settings.stations else {
            return;
        };
        let scoreboard = &self.scoreboard;
        let wanted = scoreboard.ready_count().min(stations.count as usize);
        let missing = wanted.saturating_sub(scoreboard.at_stations().len());
        let free = scoreboard.free_stations(stations);
        let mut called = BTreeSet::new();
        let waiting = scoreboard.ready_where(|one| one.station.is_none());
        let can_start = waiting.take(MOST_LOOKED_AT).filter(|(_, one)| {
            let is_idle =
                |seat: Seat| scoreboard.account(seat).at_stations == 0 && !called.contains(&seat);
            let can_start = one.seats().all(is_idle);
            if can_start {
                called.extend(one.seats());
            }
            can_start
        });
        let starting = free
            .zip(can_start)
            .take(missing)
            .map(|(station, (id, one))| {
                (
                    id,
                    Match {
                        station: Some(station),
                        ..*one
                    },
                )
            });
        for (id, one) in starting.collect_vec() {
            self.scoreboard.set(id, Some(one));
        }
    }
}
