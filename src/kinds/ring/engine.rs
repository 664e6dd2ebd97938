//! Plays the rounds of a ring battle.

use std::sync::Arc;
use std::time::Duration;

use super::MOST_NARRATED;
use super::rows::RingRound;
use super::steps::MOST_DRAWN_NODES;
use crate::circle::{Circle, NodeId, Ranks};
use crate::error::Result;
use crate::kinds::duels::fights::FightRows;
use crate::kinds::duels::rows::Foes;
use crate::kinds::duels::{Referees, Standing};
use crate::kinds::{Engine, Remainder};
use crate::model::{DecidedBy, Fight, Seat, Side};
use crate::report::RingStep;
use crate::rng::{Dice, Key, Purpose};
use crate::rules::{Cast, Referee};
use crate::store::{Batch, BattleState};

/// The most rounds in one batch.
const MOST_ROUNDS: u64 = 250_000;

/// How the fighter at a distance from the head is found. Both ways find the same one.
#[derive(Clone, Copy, Debug, PartialEq)]
enum NodeSearch {
    /// Link by link, as the narration tells it.
    Walk,
    /// By the index of ranks, since walking a ring of a million would take hours.
    LookUp,
}

/// The engine that plays the rounds of a ring battle.
pub struct RingEngine {
    referees: Referees,
    ring: Circle<Seat>,
    /// By seat. Seats stay in order from the head, so a seat's rank is its distance from the head.
    nodes: Vec<NodeId>,
    ranks: Ranks,
    standings: Vec<Standing>,
    rounds: u64,
}

impl Engine for RingEngine {
    fn remainder(&self) -> Option<Remainder<'_>> {
        Some(Remainder::Survivors(self.cast(), self.survivors()))
    }

    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let (before, mut rounds, mut fights) = (self.rounds, Vec::new(), FightRows::default());
        let most = max_steps.min(MOST_ROUNDS) as usize;
        while self.ring.len() > 1 && rounds.len() < most && fights.count() < 4 * Batch::FULL_AT_ROWS
        {
            match self.play_round(self.search(max_steps)) {
                Ok((round, fight)) => {
                    fights.add((round.round, 1), fight);
                    rounds.push(round);
                }
                Err(error) if rounds.is_empty() => return Err(error),
                Err(_) => break,
            }
        }
        let pair = |round: &RingRound| (round.round, [round.duel.a, round.duel.b]);
        let foes = Foes::of_duels(rounds.iter().map(pair));
        let batch = |state| fights.add_to(Batch::new(before..self.rounds, state));
        if self.ring.len() > 1 {
            return Ok(batch(BattleState::Playing).with(rounds).with(foes));
        }
        let champion = self.clockwise(0, NodeSearch::Walk);
        let batch = batch(BattleState::Finished(Some(champion)));
        self.standings[champion.index()].place = Some(1);
        Ok(batch.with(rounds).with(foes).with(self.standings.clone()))
    }

    /// On average, j and k together follow about as many links as there were nodes.
    fn time_to_draw(&self) -> Option<Duration> {
        let beats = RingStep::BEATS_BESIDE_WALKS + self.ring.len() as u32 + 2;
        (self.ring.len() < MOST_DRAWN_NODES).then(|| RingStep::USUAL_BEAT * beats)
    }

    /// A batch's rows of `Foes` are scattered over their table, so every commit rewrites most of its pages.
    fn least_batch(&self) -> u64 {
        let size = self.standings.len() as u64;
        if size > MOST_ROUNDS {
            (size / 4).min(MOST_ROUNDS)
        } else {
            1
        }
    }
}

impl RingEngine {
    pub fn start(referees: Referees) -> Self {
        let size = referees.cast().size();
        let mut ring = Circle::new();
        let nodes = Seat::all(size).map(|seat| ring.push_back(seat)).collect();
        let standings = Seat::all(size).map(Standing::fresh).collect();
        Self {
            referees,
            ring,
            nodes,
            ranks: Ranks::full(size),
            standings,
            rounds: 0,
        }
    }

    /// The battle after these rounds, or `None` if they cannot have been played in it.
    pub fn restore(mut self, rounds: &[RingRound]) -> Option<Self> {
        for round in rounds {
            let (winner, loser) = round.duel.winner_and_loser()?;
            let standing = |seat: Seat| self.standings.get(seat.index());
            let is_in = |seat| standing(seat).is_some_and(|standing| standing.place.is_none());
            if winner == loser || !is_in(winner) || !is_in(loser) {
                return None;
            }
            self.eliminate(winner, loser);
        }
        Some(self)
    }

    /// Those still in, from head to tail.
    pub fn survivors(&self) -> Vec<Seat> {
        self.ring.iter().collect()
    }

    pub fn cast(&self) -> &Arc<Cast> {
        self.referees.cast()
    }

    /// Walks whenever the ring may be narrated: it is small, or is played a round at a time.
    fn search(&self, max_steps: u64) -> NodeSearch {
        if self.ring.len() <= MOST_NARRATED || max_steps == 1 {
            NodeSearch::Walk
        } else {
            NodeSearch::LookUp
        }
    }

    fn play_round(&mut self, search: NodeSearch) -> Result<(RingRound, Option<Fight>)> {
        let (round, size) = (self.rounds + 1, self.ring.len());
        let (_, seed) = *self.referees.at(round);
        let mut dice = Dice::new(seed, Purpose::Pairing, round);
        let j = 1 + dice.index(size);
        let k = loop {
            let k = 1 + dice.index(size);
            if !(j + k).is_multiple_of(size) {
                break k;
            }
        };
        let (a, b) = (self.clockwise(j, search), self.counter_clockwise(k, search));
        let (referee, _) = self.referees.at_mut(round);
        let (mut duel, fight) = referee.duel([a, b], Key::of_duel(seed, round, 1), |most| {
            Referee::roll(&mut Dice::new(seed, Purpose::Luck, round), most)
        })?;
        let toss = || match Dice::new(seed, Purpose::Coin, round).below(2) {
            0 => (Side::A, DecidedBy::Coin),
            _ => (Side::B, DecidedBy::Coin),
        };
        match duel.decision.get_or_insert_with(toss) {
            (Side::A, _) => self.eliminate(a, b),
            (Side::B, _) => self.eliminate(b, a),
        }
        let (j, k) = (j as u32, k as u32);
        Ok((RingRound { round, j, k, duel }, fight))
    }

    fn clockwise(&self, steps: usize, search: NodeSearch) -> Seat {
        self.walk(steps, Circle::clockwise, search)
            .unwrap_or_else(|| self.look_up(steps))
    }

    fn counter_clockwise(&self, steps: usize, search: NodeSearch) -> Seat {
        self.walk(steps, Circle::counter_clockwise, search)
            .unwrap_or_else(|| self.look_up(self.ring.len() - steps))
    }

    fn walk(
        &self,
        steps: usize,
        step: fn(&Circle<Seat>, NodeId) -> NodeId,
        search: NodeSearch,
    ) -> Option<Seat> {
        let head = self.ring.head().filter(|_| search == NodeSearch::Walk)?;
        Some(self.ring[(0..steps).fold(head, |node, _| step(&self.ring, node))])
    }

    fn look_up(&self, steps_clockwise: usize) -> Seat {
        Seat::from_index(self.ranks.nth(steps_clockwise % self.ring.len()))
    }

    fn eliminate(&mut self, winner: Seat, loser: Seat) {
        self.rounds += 1;
        self.standings[winner.index()].tally.wins += 1;
        let out = &mut self.standings[loser.index()];
        out.tally.losses = 1;
        out.place = Some(self.ring.len() as u32);
        out.eliminated_round = Some(self.rounds);
        self.ring.remove(self.nodes[loser.index()]);
        self.ranks.remove(loser.index());
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::model::Seed;
    use crate::testing::{cast, rules};

    /// The index is filled anew before each batch, which makes it wrong from the second on.
    fn rounds(size: usize, stride: u64) -> Vec<RingRound> {
        let csv = (0..size).map(|at| format!("F{at},Mage\n")).join("");
        let cast = cast(rules("classic", &[]).unwrap(), &csv, None).unwrap();
        let referees = Referees::single((Referee::new(cast.into(), 1), Seed(5)));
        let mut engine = RingEngine::start(referees);
        let mut rounds = Vec::new();
        while engine.ring.len() > 1 {
            engine.ranks = Ranks::full(size);
            rounds.extend_from_slice(engine.advance(stride).unwrap().rows());
        }
        rounds
    }

    #[test]
    fn a_ring_that_is_told_never_asks_its_index() {
        assert_eq!(rounds(MOST_NARRATED, 5), rounds(MOST_NARRATED, u64::MAX));
        assert_eq!(rounds(300, 1), rounds(300, u64::MAX));
    }
}
