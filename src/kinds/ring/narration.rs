//! A ring battle, round by round.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::MOST_NARRATED;
use super::rows::RingRound;
use super::steps::{MOST_DRAWN_NODES, RingStepper};
use crate::error::Result;
use crate::kinds::duels::fights::{self, StepAndGame};
use crate::kinds::duels::{Commentary, Flavour, Lineup};
use crate::kinds::{Battle, Engine, Line, Narrator, Scene, Show, round_not_played};
use crate::model::{Duel, Fight, Seat};
use crate::narration::Narration;
use crate::report::RingStep;
use crate::store::{Batch, Store};

/// It is an upset to beat a fighter who has won at least this many more rounds.
const UPSET_LEAD: u32 = 2;

/// Tells a ring battle round by round.
pub struct RingNarrator {
    commentary: Commentary,
    /// From head to tail. Empty if the ring is too long to print.
    ring: Vec<Seat>,
    /// By seat, as is the next.
    wins: Vec<u32>,
    is_in: Vec<bool>,
    /// From when the ring is small enough to draw.
    stepper: Option<RingStepper>,
}

impl RingNarrator {
    pub fn after(
        store: &Store,
        battle: &Battle,
        rounds: u64,
        narration: &Rc<Narration>,
    ) -> Result<Box<dyn Narrator>> {
        let lineup = Lineup::read(store, battle)?;
        let size = lineup.contenders.len();
        let mut narrator = Self {
            commentary: Commentary {
                flavour: Flavour::new(lineup, battle, narration),
            },
            wins: vec![0; size],
            is_in: vec![true; size],
            stepper: None,
            ring: Seat::all(size).filter(|_| size <= MOST_NARRATED).collect(),
        };
        narrator.pass_over(store, battle, rounds)?;
        Ok(Box::new(narrator))
    }

    fn pass_over(&mut self, store: &Store, battle: &Battle, rounds: u64) -> Result<()> {
        for round in RingRound::all(store, battle.id, 0..=rounds)? {
            self.steps(&round);
            self.eliminate(&round.duel);
        }
        Ok(())
    }

    fn retell(
        &mut self,
        store: &Store,
        battle: &Battle,
        numbers: RangeInclusive<u64>,
        show: Show,
    ) -> Result<()> {
        let rounds = store.in_snapshot(|| RingRound::all(store, battle.id, numbers.clone()))?;
        if !rounds.iter().map(|round| round.round).eq(numbers) {
            return Err(Store::damaged(battle.id));
        }
        for page in rounds.chunks(fights::PAGE as usize) {
            let steps = page[0].round..=page[page.len() - 1].round;
            let fights = store.in_snapshot(|| fights::read(store, battle.id, steps))?;
            self.tell(page, &fights, show)?;
        }
        Ok(())
    }

    fn tell(
        &mut self,
        rounds: &[RingRound],
        fights: &BTreeMap<StepAndGame, Fight>,
        show: Show,
    ) -> Result<()> {
        rounds.iter().try_for_each(|round| {
            let mut steps = self.steps(round);
            let at_rest = steps.pop();
            let lines = self.round(round, fights.get(&(round.round, 1)));
            let places = self.stepper.as_ref().map_or(&[][..], |one| &one.places);
            let scene = |step| Scene::Ring(places, step);
            // The words come once the picture has shown what they tell.
            let moves = steps.into_iter().map(scene);
            itertools::chain!(moves, [Scene::Lines(lines)], at_rest.map(scene))
                .try_for_each(&mut *show)
        })
    }

    /// None while the ring is too large to draw. Call this before the loser is eliminated.
    fn steps(&mut self, round: &RingRound) -> Vec<RingStep> {
        let (size, before) = (self.is_in.len(), round.round.saturating_sub(1));
        if size > before as usize + MOST_DRAWN_NODES {
            return Vec::new();
        }
        let stepper = self.stepper.get_or_insert_with(|| {
            let seats = Seat::all(size).filter(|seat| self.is_in[seat.index()]);
            let seats = Vec::from_iter(seats.take(MOST_DRAWN_NODES));
            RingStepper::new(&self.commentary.flavour.lineup, &seats, before, true)
        });
        stepper.play(round).unwrap_or_default()
    }

    fn round(&mut self, played: &RingRound, fight: Option<&Fight>) -> Vec<Line> {
        let RingRound { round, j, k, duel } = played;
        let heading = format!("Round {round}: j = {j} clockwise, k = {k} counter-clockwise");
        let mut lines = vec![Line::Heading(heading)];
        let is_upset = duel.winner_and_loser().is_some_and(|(winner, loser)| {
            self.wins[loser.index()] >= self.wins[winner.index()] + UPSET_LEAD
        });
        lines.extend(self.commentary.duel(*round, duel, fight, is_upset));
        if let Some(loser) = self.eliminate(duel) {
            let name = self.commentary.label(loser);
            lines.push(Line::Detail(format!("{name} is eliminated.")));
        }
        lines.extend(self.ring("", |seat| self.commentary.label(seat).to_owned()));
        lines
    }

    fn ring(&self, remark: &str, name: impl Fn(Seat) -> String) -> Option<Line> {
        let label = format!("Ring of {}{remark}:", self.ring.len());
        let names = self.ring.iter().copied().map(name).collect();
        (!self.ring.is_empty()).then_some(Line::Ring(label, names))
    }

    /// Returns the loser.
    fn eliminate(&mut self, duel: &Duel) -> Option<Seat> {
        let (winner, loser) = duel.winner_and_loser()?;
        self.wins[winner.index()] += 1;
        self.is_in[loser.index()] = false;
        self.ring.retain(|seat| *seat != loser);
        Some(loser)
    }
}

impl Narrator for RingNarrator {
    fn opening(&self) -> Vec<Line> {
        let with_class = |seat| self.commentary.with_class(seat);
        Vec::from_iter(self.ring(", from head to tail", with_class))
    }

    fn follow(&mut self, batch: &Batch, _: &dyn Engine, show: Show) -> Result<()> {
        self.tell(batch.rows(), &fights::of_batch(batch), show)
    }

    fn replay(&mut self, store: &Store, battle: &Battle, from: u64, show: Show) -> Result<()> {
        self.retell(store, battle, from.max(1)..=battle.steps, show)
    }

    fn replay_round(
        &mut self,
        store: &Store,
        battle: &Battle,
        round: u64,
        show: Show,
    ) -> Result<()> {
        if !(1..=battle.steps).contains(&round) {
            return Err(round_not_played(battle, round, battle.steps));
        }
        store.in_snapshot(|| self.pass_over(store, battle, round - 1))?;
        self.retell(store, battle, round..=round, show)
    }
}
