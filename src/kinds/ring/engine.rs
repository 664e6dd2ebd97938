//! Plays the rounds of a ring battle.

use std::sync::Arc;

use super::rows::Round;
use crate::circle::{Circle, Node, Ranks};
use crate::error::Result;
use crate::kinds::Engine;
use crate::kinds::duels::fights::FightRows;
use crate::kinds::duels::rows::Foes;
use crate::kinds::duels::{Panel, Standing};
use crate::model::{DecidedBy, Fight, Seat, Side};
use crate::rng::{Dice, Key, Purpose};
use crate::rules::{Cast, Referee};
use crate::store::{Batch, Progress};

/// Up to this many steps, walking the ring is as quick as asking its index.
const SHORT_WALK: usize = 16;

/// Of one batch.
const MOST_ROUNDS: u64 = 250_000;

pub struct Elimination {
    panel: Panel,
    ring: Circle<Seat>,
    /// By seat. Seats stay in order from the head, so a seat's rank is its distance from the head.
    nodes: Vec<Node>,
    ranks: Ranks,
    standings: Vec<Standing>,
    rounds: u64,
}

impl Engine for Elimination {
    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let (before, mut rounds, mut fights) = (self.rounds, Vec::new(), FightRows::default());
        let most = max_steps.min(MOST_ROUNDS) as usize;
        while self.ring.len() > 1 && rounds.len() < most && fights.count() < 4 * Batch::FULL_AT_ROWS
        {
            match self.play_round() {
                Ok((round, fight)) => {
                    fights.add((round.round, 1), fight);
                    rounds.push(round);
                }
                Err(error) if rounds.is_empty() => return Err(error),
                Err(_) => break,
            }
        }
        let steps = before..self.rounds;
        let foes = Foes::of_duels(
            rounds
                .iter()
                .map(|round| (round.round, [round.duel.a, round.duel.b])),
        );
        if self.ring.len() > 1 {
            return Ok(fights
                .add_to(Batch::new(steps, Progress::Playing))
                .with(rounds)
                .with(foes));
        }
        let champion = self.clockwise(0);
        self.standings[champion.index()].place = Some(1);
        let batch = fights.add_to(Batch::new(steps, Progress::Finished(Some(champion))));
        Ok(batch.with(rounds).with(foes).with(self.standings.clone()))
    }

    /// The rows of `Foes` go all over their table, so every commit rewrites most of that.
    fn least_batch(&self) -> u64 {
        let size = self.standings.len() as u64;
        if size > MOST_ROUNDS {
            (size / 4).min(MOST_ROUNDS)
        } else {
            1
        }
    }
}

impl Elimination {
    pub fn start(panel: Panel) -> Self {
        let size = panel.cast().size();
        let mut ring = Circle::new();
        let nodes = Seat::all(size).map(|seat| ring.push_back(seat)).collect();
        let standings = Seat::all(size).map(Standing::fresh).collect();
        Self {
            panel,
            ring,
            nodes,
            ranks: Ranks::full(size),
            standings,
            rounds: 0,
        }
    }

    /// The battle after these rounds, or `None` if they cannot have been played in it.
    pub fn restore(mut self, rounds: &[Round]) -> Option<Self> {
        for round in rounds {
            let (winner, loser) = round.duel.winner_and_loser()?;
            let is_in = |seat: Seat| {
                self.standings
                    .get(seat.index())
                    .is_some_and(|standing| standing.place.is_none())
            };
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
        self.panel.cast()
    }

    fn play_round(&mut self) -> Result<(Round, Option<Fight>)> {
        let (round, size) = (self.rounds + 1, self.ring.len());
        let (_, seed) = *self.panel.at(round);
        let mut dice = Dice::new(seed, Purpose::Pairing, round);
        let j = 1 + dice.index(size);
        let k = loop {
            let k = 1 + dice.index(size);
            if !(j + k).is_multiple_of(size) {
                break k;
            }
        };
        let (a, b) = (self.clockwise(j), self.counter_clockwise(k));
        let (referee, _) = self.panel.at_mut(round);
        let (mut duel, fight) = referee.duel([a, b], Key::of_duel(seed, round, 1), |most| {
            Referee::roll(&mut Dice::new(seed, Purpose::Luck, round), most)
        })?;
        let toss = || {
            if Dice::new(seed, Purpose::Coin, round).below(2) == 0 {
                Side::A
            } else {
                Side::B
            }
        };
        match duel
            .decision
            .get_or_insert_with(|| (toss(), DecidedBy::Coin))
        {
            (Side::A, _) => self.eliminate(a, b),
            (Side::B, _) => self.eliminate(b, a),
        }
        let (j, k) = (j as u32, k as u32);
        Ok((Round { round, j, k, duel }, fight))
    }

    fn clockwise(&self, steps: usize) -> Seat {
        self.walk(steps, Circle::clockwise)
            .unwrap_or_else(|| self.look_up(steps))
    }

    fn counter_clockwise(&self, steps: usize) -> Seat {
        self.walk(steps, Circle::counter_clockwise)
            .unwrap_or_else(|| self.look_up(self.ring.len() - steps))
    }

    fn walk(&self, steps: usize, step: fn(&Circle<Seat>, Node) -> Node) -> Option<Seat> {
        let head = self.ring.head().filter(|_| steps <= SHORT_WALK)?;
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
