//! Changes the draw of a bracket that is under way, and keeps every result whose fighters stay.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::bracket::{Bracket, BracketDraw, BracketPlace, Feed};
use super::entrants::Entrant;
use super::scoreboard::Match;
use super::state::Tournament;
use crate::model::{MatchId, Seat};

/// Trying a bye means drawing the whole bracket.
const MOST_BYES_TRIED: usize = 32;

impl Tournament {
    /// Whether any match has a result that is more than the forfeit of one who has withdrawn.
    pub fn has_begun(&self) -> bool {
        self.results().next().is_some()
    }

    fn results(&self) -> impl Iterator<Item = &Match> {
        let matches = self.scoreboard.matches().iter();
        matches.filter(|one| one.has_result() && !one.is_by_withdrawal)
    }

    /// Moves each match to its number in the new bracket, and reseats those whose fighters change.
    pub(super) fn redraw(&mut self, draw: BracketDraw) {
        let Some((old, new)) = self
            .bracket
            .clone()
            .zip(Bracket::new(self.settings.shape, draw))
        else {
            return;
        };
        let matches = old.fixtures.iter().zip(self.scoreboard.matches());
        let kept: BTreeMap<_, _> = matches
            .map(|(fixture, one)| ((fixture.round, fixture.position), *one))
            .collect();
        let ids = (0..new.fixtures.len()).map(MatchId::from_index);
        for (id, fixture) in ids.clone().zip(&new.fixtures) {
            let board = Some(fixture.board);
            let moved = kept
                .get(&(fixture.round, fixture.position))
                .map(|one| Match { board, ..*one });
            let one =
                moved.or((!fixture.is_reset()).then(|| Match::unseated(fixture.round, board)));
            if self.scoreboard.get(id) != one.as_ref() {
                self.scoreboard.set(id, one);
            }
        }
        let new = Arc::new(new);
        self.set_bracket(new.clone());
        self.fill(&new, ids);
    }

    /// The draw with a newcomer in place of a bye, the worst seed's if it can be. `None` if any would cost a result.
    pub(super) fn draw_with_bye_taken(&self, newcomer: Seat) -> Option<BracketDraw> {
        let draw = &self.bracket.as_ref()?.draw;
        let mut has_played = vec![false; self.entrants.len()];
        self.results()
            .flat_map(Match::seats)
            .for_each(|seat| has_played[seat.index()] = true);
        let empty = draw.slots.iter().positions(Option::is_none);
        let byes = empty.filter_map(|slot| Some((slot, draw.slots[slot ^ 1]?)));
        let mut open = byes
            .filter(|(_, holder)| !has_played[holder.index()])
            .collect_vec();
        open.sort_by_key(|(_, holder)| self.entrant(*holder).seed);

        let results = self.results().count();
        open.into_iter()
            .rev()
            .take(MOST_BYES_TRIED)
            .find_map(|(slot, _)| {
                let (mut draw, mut trial) = (draw.clone(), self.clone());
                draw.slots[slot] = Some(newcomer);
                trial.seat_entrant(newcomer, Entrant::opening(newcomer));
                trial.redraw(draw.clone());
                (trial.results().count() == results).then_some(draw)
            })
    }

    /// The draw with two fighters in each other's places. `None` unless they are in one round, or neither has played.
    pub(super) fn draw_with_swap(&self, pair: [Seat; 2]) -> Option<BracketDraw> {
        let bracket = self.bracket.as_ref()?;
        let place = |seat: Seat| {
            let (id, one) = self.open_match_of(seat)?;
            let (fixture, side) = (bracket.fixture(id), usize::from(one.sides[1] == Some(seat)));
            let (round, position) = (fixture.round, fixture.position);
            Some((
                BracketPlace {
                    round,
                    position,
                    side,
                },
                fixture.feeds[side],
            ))
        };
        let mut draw = bracket.draw.clone();
        match [place(pair[0])?, place(pair[1])?] {
            [(_, Feed::Seed(a)), (_, Feed::Seed(b))] => {
                let slot = |seat| draw.slots.iter().position(|slot| *slot == Some(seat));
                let (a, b) = (slot(a)?, slot(b)?);
                draw.slots.swap(a, b);
            }
            [(a, _), (b, _)] if a.round == b.round => draw.exchanges.push([a, b]),
            _ => return None,
        }
        Some(draw)
    }
}
