//! Decides duels between the members of a cast.

use std::sync::Arc;

use itertools::Itertools;

use super::blows::Calculator;
use super::{Cast, Rules};
use crate::error::Result;
use crate::formula::Purpose;
use crate::model::{Blows, ClassId, DecidedBy, Duel, Seat, Side};
use crate::rng::Dice;

/// How a duel between two classes is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Beats(Side),
    Formulas,
    Tie,
}

#[derive(Clone)]
pub struct Referee {
    calculator: Calculator,
    /// By the class of `a`, then the class of `b`.
    rulings: Vec<Vec<Ruling>>,
    /// As most rules have it. Then no ruling has to be looked up.
    is_all_formulas: bool,
}

impl Referee {
    /// How many pairs are best handed to [`Self::duels`] at a time.
    pub const BLOCK: usize = 512;

    /// `duels` is about how many it will decide. That changes its speed, and no result.
    pub fn new(cast: Arc<Cast>, duels: u64) -> Self {
        let rules = &cast.rules;
        let has_formulas = rules
            .class_ids()
            .map(|class| !rules.chain(class, Purpose::Attack).is_empty())
            .collect_vec();
        let ruling = |a: ClassId, b: ClassId| match (rules.beats(a, b), rules.beats(b, a)) {
            (true, false) => Ruling::Beats(Side::A),
            (false, true) => Ruling::Beats(Side::B),
            _ if has_formulas[a.index()] && has_formulas[b.index()] => Ruling::Formulas,
            _ => Ruling::Tie,
        };
        let against_all = |a| rules.class_ids().map(|b| ruling(a, b)).collect();
        let rulings: Vec<Vec<Ruling>> = rules.class_ids().map(against_all).collect();
        Self {
            is_all_formulas: rulings
                .iter()
                .flatten()
                .all(|ruling| *ruling == Ruling::Formulas),
            rulings,
            calculator: Calculator::new(cast, duels),
        }
    }

    pub fn cast(&self) -> &Arc<Cast> {
        self.calculator.cast()
    }

    pub fn ruling(&self, a: ClassId, b: ClassId) -> Ruling {
        self.rulings[a.index()][b.index()]
    }

    fn ruling_between(&self, a: Seat, b: Seat) -> Ruling {
        self.ruling(self.cast().class(a), self.cast().class(b))
    }

    /// Decides one duel. `roll_luck` is called only if luck plays a part, with the most that it may add.
    pub fn duel(
        &mut self,
        a: Seat,
        b: Seat,
        roll_luck: impl FnOnce(i64) -> [i64; 2],
    ) -> Result<Duel> {
        let ruling = self.ruling_between(a, b);
        let blows = (ruling == Ruling::Formulas).then(|| self.calculator.blows(a, b));
        Ok(decide(
            &self.cast().rules,
            [a, b],
            ruling,
            blows.transpose()?,
            roll_luck,
        ))
    }

    /// Like [`Self::duel`] for each pair in turn, and several times as fast. `roll_luck` is also told
    /// which pair it is. Those before a faulty one are handed to `decided` all the same.
    pub fn duels(
        &mut self,
        pairs: &[[Seat; 2]],
        roll_luck: impl Fn(usize, i64) -> [i64; 2],
        mut decided: impl FnMut(Duel),
    ) -> Result<()> {
        let cast = self.cast().clone();
        let mut settle = |at: usize, ruling, blows| {
            decided(decide(&cast.rules, pairs[at], ruling, blows, |most| {
                roll_luck(at, most)
            }))
        };
        if self.is_all_formulas {
            for (at, blows) in self.calculator.many_blows(pairs).enumerate() {
                settle(at, Ruling::Formulas, Some(blows?));
            }
            return Ok(());
        }

        let rulings = pairs
            .iter()
            .map(|&[a, b]| self.ruling_between(a, b))
            .collect_vec();
        let mut by_formulas = Vec::with_capacity(pairs.len());
        let has_blows = pairs
            .iter()
            .zip(&rulings)
            .filter(|(_, ruling)| **ruling == Ruling::Formulas);
        by_formulas.extend(has_blows.map(|(pair, _)| *pair));
        let mut all_blows = self.calculator.many_blows(&by_formulas);
        for (at, ruling) in rulings.into_iter().enumerate() {
            let blows = match ruling {
                Ruling::Formulas => all_blows.next().transpose()?,
                Ruling::Beats(_) | Ruling::Tie => None,
            };
            settle(at, ruling, blows);
        }
        Ok(())
    }

    /// Fails with the first pair for which a formula has no result. `progress` is told of each fighter.
    /// Returns how many foes each was tried against, if there are too many pairs to try all.
    pub fn try_pairs(cast: &Arc<Cast>, progress: impl Fn()) -> Result<Option<usize>> {
        const MOST_PAIRS: u64 = 50_000_000;
        let size = cast.size();
        let foes_each = (cast.pairs() > MOST_PAIRS).then(|| (MOST_PAIRS as usize / size).max(1));
        let mut referee = Self::new(cast.clone(), cast.pairs().min(MOST_PAIRS));
        let mut block = Vec::new();
        for a in Seat::all(size) {
            let foes = (a.index() + 1..size).take(foes_each.unwrap_or(size));
            block.extend(foes.map(|b| [a, Seat::from_index(b)]));
            if block.len() >= Self::BLOCK || a.index() + 1 == size {
                referee.duels(&block, |_, _| [0, 0], |_| ())?;
                block.clear();
            }
            progress();
        }
        Ok(foes_each)
    }

    /// The luck of both fighters, each from 0 to `most`.
    pub fn roll(dice: &mut Dice, most: i64) -> [i64; 2] {
        [dice.between(0, most), dice.between(0, most)]
    }

    /// In duels. Every roll of luck is gone through.
    pub fn cost_of_a_chance(&self) -> u64 {
        2 + self.cast().rules.luck() as u64 / 32
    }

    /// The chance that `a` beats `b` where a tie goes to a coin.
    pub fn chance(&mut self, a: Seat, b: Seat) -> Result<f64> {
        Ok(match self.ruling_between(a, b) {
            Ruling::Beats(Side::A) => 1.0,
            Ruling::Beats(Side::B) => 0.0,
            Ruling::Tie => 0.5,
            Ruling::Formulas => {
                let blows = self.calculator.blows(a, b)?;
                let rules = &self.cast().rules;
                rules.verdict().chance_of_a(blows, rules.luck())
            }
        })
    }
}

/// `blows` are there when the formulas decide.
#[inline]
fn decide(
    rules: &Rules,
    [a, b]: [Seat; 2],
    ruling: Ruling,
    mut blows: Option<Blows>,
    roll_luck: impl FnOnce(i64) -> [i64; 2],
) -> Duel {
    if let Some(blows) = blows.as_mut().filter(|_| rules.luck() > 0) {
        let [for_a, for_b] = roll_luck(rules.luck());
        blows.a_attack += for_a;
        blows.b_attack += for_b;
    }
    let decision = match ruling {
        Ruling::Beats(side) => Some((side, DecidedBy::Beats)),
        Ruling::Tie => None,
        Ruling::Formulas => blows
            .and_then(|blows| rules.verdict().winner(blows))
            .map(|side| (side, DecidedBy::Formula)),
    };
    Duel {
        a,
        b,
        decision,
        blows,
    }
}
