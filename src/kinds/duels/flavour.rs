//! Which moments of a duel get a line of the narration.

use std::rc::Rc;

use itertools::Itertools;

use super::Lineup;
use super::fights::StepAndGame;
use crate::kinds::Battle;
use crate::model::{Fight, Inputs, Seat, Segments, Strike};
use crate::narration::{Feat, Narration};

/// Dice rolls are not stored, so a hit counts as critical if its attack is this many times the striker's usual one.
const CRITICAL_FACTOR: f64 = 1.75;

/// Picks lines of flavour text about a battle's fighters from a narration.
pub struct Flavour {
    pub lineup: Lineup,
    /// By seat.
    pub labels: Vec<String>,
    narration: Rc<Narration>,
    inputs: Segments<Inputs>,
}

/// How a duel or a match came out, before any coin.
#[derive(Clone, Copy)]
pub enum DuelEnding {
    /// The winner first.
    Win([Seat; 2]),
    Upset([Seat; 2]),
    Tie([Seat; 2]),
}

impl DuelEnding {
    pub fn new([a, b]: [Seat; 2], winner: Option<Seat>, is_upset: bool) -> Self {
        let winner_first = if winner == Some(a) { [a, b] } else { [b, a] };
        match winner {
            None => Self::Tie([a, b]),
            Some(_) if is_upset => Self::Upset(winner_first),
            Some(_) => Self::Win(winner_first),
        }
    }
}

impl Flavour {
    pub fn new(lineup: Lineup, battle: &Battle, narration: &Rc<Narration>) -> Self {
        Self {
            labels: lineup.labels(),
            lineup,
            narration: narration.clone(),
            inputs: battle.inputs(),
        }
    }

    pub fn ending(&self, step: u64, ending: DuelEnding) -> Option<String> {
        let line = |feat, seats: [Seat; 2]| self.line(feat, step, step, &seats, None);
        match ending {
            DuelEnding::Win(seats) => line(Feat::Win, seats),
            DuelEnding::Upset(seats) => line(Feat::Upset, seats).or_else(|| line(Feat::Win, seats)),
            DuelEnding::Tie(seats) => line(Feat::Tie, seats),
        }
    }

    /// `seats` are the striker and its foe.
    pub fn strike(
        &self,
        (step, game): StepAndGame,
        seats: [Seat; 2],
        fight: &Fight,
        strike: &Strike,
    ) -> Option<String> {
        if self.narration.is_plain() || !is_critical(fight, strike) {
            return None;
        }
        let number =
            7 * step + 3 * u64::from(game) + u64::from(2 * strike.turn) + strike.side as u64;
        self.line(Feat::Critical, step, number, &seats, Some(strike.damage()))
    }

    pub fn champion(&self, step: u64, seat: Seat) -> Option<String> {
        self.line(Feat::Champion, step, 0, &[seat], None)
    }

    /// The class of the first seat chooses the list of templates.
    fn line(
        &self,
        feat: Feat,
        step: u64,
        number: u64,
        seats: &[Seat],
        figure: Option<u32>,
    ) -> Option<String> {
        let seed = self.inputs.at(step).seed;
        let lineage = self.lineup.lineage(seats[0]);
        let template = self.narration.line(feat, lineage, seed, number)?;
        let figure = figure.map(|figure| figure.to_string());
        let fighters = seats
            .iter()
            .flat_map(|&seat| [&self.labels[seat.index()], self.lineup.class_name(seat)]);
        Some(template.fill(&fighters.chain(figure.as_deref()).collect_vec()))
    }
}

/// The usual attack is the median of the striker's hits in the fight.
fn is_critical(fight: &Fight, strike: &Strike) -> bool {
    let is_own_hit = |other: &&Strike| other.side == strike.side && other.attack > 0;
    let hits = fight.strikes.iter().filter(is_own_hit);
    let attacks = hits.map(|hit| hit.attack).sorted().collect_vec();
    strike.damage() > 0
        && f64::from(strike.attack) >= CRITICAL_FACTOR * f64::from(attacks[(attacks.len() - 1) / 2])
}
