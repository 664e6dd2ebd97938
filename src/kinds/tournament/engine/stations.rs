//! Gives the matches that are ready the tables, courts or consoles that are free.

use itertools::Itertools;

use super::scoreboard::Match;
use super::state::Tournament;

/// So that a large league is not searched to its end after every match.
const MOST_LOOKED_AT: usize = 5000;

impl Tournament {
    /// In the order of play, each ready match whose fighters are both idle takes the lowest free station.
    pub(super) fn assign_stations(&mut self) {
        let Some(stations) = self.settings.stations else {
            return;
        };
        let scoreboard = &self.scoreboard;
        let taken = scoreboard.at_stations();
        if taken.len() == scoreboard.ready_count().min(stations.count as usize) {
            return;
        }
        let mut is_free = vec![true; stations.count as usize];
        let mut is_idle = vec![true; self.entrants.len()];
        for (_, one) in taken {
            one.station
                .into_iter()
                .for_each(|station| is_free[(station - stations.first) as usize] = false);
            one.seats().for_each(|seat| is_idle[seat.index()] = false);
        }
        let free = is_free.into_iter().positions(|is_free| is_free);
        let can_start = scoreboard.ready().take(MOST_LOOKED_AT).filter(|(_, one)| {
            let can_start = one.seats().all(|seat| is_idle[seat.index()]);
            one.seats()
                .for_each(|seat| is_idle[seat.index()] &= !can_start);
            can_start
        });
        let starting = free.zip(can_start).map(|(index, (id, one))| {
            let station = Some(stations.first + index as u32);
            (id, Match { station, ..*one })
        });
        for (id, one) in starting.collect_vec() {
            self.scoreboard.set(id, Some(one));
        }
    }
}
