//! Decides duels between the members of a cast.

use std::sync::Arc;

use itertools::Itertools;

use super::formulas::{Formulas, luck_of};
use super::{Cast, Rules};
use crate::error::Result;
use crate::formula::FormulaKind;
use crate::model::{Blows, ClassId, DecidedBy, Duel, Fight, Seat, Side, Tally};
use crate::rng::{Dice, Key};

/// A fight costs about as much as this many exchanges.
const EXCHANGES_PER_FIGHT: u64 = 16;

/// How a duel between two classes is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Beats(Side),
    Formulas,
    Tie,
}

/// Decides duels between the fighters of a cast, one at a time or in batches.
#[derive(Clone)]
pub struct Referee {
    formulas: Formulas,
    /// Indexed by the class of `a`, then the class of `b`.
    rulings: Vec<Vec<Ruling>>,
    /// Whether formulas decide every pairing, as in most rules. Then no ruling has to be looked up.
    is_all_formulas: bool,
    keeps_strikes: bool,
}

impl Referee {
    /// `duels` estimates how many duels will be decided. It affects speed, never a result.
    pub fn new(cast: Arc<Cast>, duels: u64) -> Self {
        let rules = &cast.rules;
        let has_attack = |class| !rules.chain(class, FormulaKind::Attack).is_empty();
        let has_formulas = rules.class_ids().map(has_attack).collect_vec();
        let ruling = |a: ClassId, b: ClassId| match (rules.beats(a, b), rules.beats(b, a)) {
            (true, false) => Ruling::Beats(Side::A),
            (false, true) => Ruling::Beats(Side::B),
            _ if has_formulas[a.index()] && has_formulas[b.index()] => Ruling::Formulas,
            _ => Ruling::Tie,
        };
        let against_all = |a| rules.class_ids().map(|b| ruling(a, b)).collect();
        let rulings: Vec<Vec<Ruling>> = rules.class_ids().map(against_all).collect();
        let uses = duels.saturating_mul(2 * rules.cost_of_a_duel());
        let is_by_formulas = |ruling: &Ruling| *ruling == Ruling::Formulas;
        Self {
            is_all_formulas: rulings.iter().flatten().all(is_by_formulas),
            rulings,
            formulas: Formulas::new(cast, uses),
            keeps_strikes: false,
        }
    }

    pub fn keeping_strikes(mut self, keeps_strikes: bool) -> Self {
        self.keeps_strikes = keeps_strikes;
        self
    }

    pub fn cast(&self) -> &Arc<Cast> {
        &self.formulas.cast
    }

    /// How many pairs are best handed to [`Self::duels`] at a time.
    pub fn block(&self) -> usize {
        /// The most turns of all fights of a block together, which bounds its time and its strikes' memory.
        const MOST_TURNS: usize = 250_000;
        match &self.cast().rules {
            rules if rules.has_fights() => (MOST_TURNS / rules.max_turns() as usize).min(2048),
            _ => 512,
        }
    }

    pub fn ruling(&self, a: ClassId, b: ClassId) -> Ruling {
        self.rulings[a.index()][b.index()]
    }

    fn ruling_between(&self, [a, b]: [Seat; 2]) -> Ruling {
        self.ruling(self.cast().class(a), self.cast().class(b))
    }

    /// Decides one duel, whose throws `key` fixes. `roll_luck` is called only if luck plays a part in
    /// a single exchange, with the most that it may add.
    pub fn duel(
        &mut self,
        pair: [Seat; 2],
        key: Key,
        roll_luck: impl FnOnce(i64) -> [i64; 2],
    ) -> Result<(Duel, Option<Fight>)> {
        let ruling = self.ruling_between(pair);
        if ruling == Ruling::Formulas && self.cast().rules.has_fights() {
            let (mut fights, fault) = self.formulas.fights(&[pair], &[key], self.keeps_strikes);
            let fight = fights.pop();
            return fault.map_or(Ok((after_fight(pair, ruling, fight.as_ref()), fight)), Err);
        }
        let blows = (ruling == Ruling::Formulas).then(|| self.formulas.blows(pair, key));
        let blows = blows.transpose()?;
        let duel = decide(&self.cast().rules, pair, ruling, blows, roll_luck);
        Ok((duel, None))
    }

    /// Like [`Self::duel`] for each pair in turn, and several times as fast. `key` and `roll_luck` are
    /// given the pair's index. If a duel fails, the earlier ones still reach `decided`.
    pub fn duels(
        &mut self,
        pairs: &[[Seat; 2]],
        key: impl Fn(usize) -> Key,
        roll_luck: impl Fn(usize, i64) -> [i64; 2],
        mut decided: impl FnMut(Duel, Option<Fight>),
    ) -> Result<()> {
        let cast = self.cast().clone();
        let rules = &cast.rules;
        let exchange = |at: usize, ruling, blows| {
            decide(rules, pairs[at], ruling, blows, |most| roll_luck(at, most))
        };
        if self.is_all_formulas && !rules.has_dice && !rules.has_fights() {
            return self.formulas.many_blows(pairs, &[], |at, blows| {
                decided(exchange(at, Ruling::Formulas, Some(blows)), None);
            });
        }

        let rulings = Vec::from_iter(pairs.iter().map(|pair| self.ruling_between(*pair)));
        let contested = rulings.iter().positions(|&own| own == Ruling::Formulas);
        let (contested, keys): (Vec<_>, Vec<_>) = contested.map(|at| (pairs[at], key(at))).unzip();
        if rules.has_fights() {
            let (fights, fault) = self.formulas.fights(&contested, &keys, self.keeps_strikes);
            let mut fights = fights.into_iter();
            for (&pair, ruling) in pairs.iter().zip(rulings) {
                match (ruling == Ruling::Formulas).then(|| fights.next()) {
                    Some(None) => break,
                    fight => {
                        let fight = fight.flatten();
                        decided(after_fight(pair, ruling, fight.as_ref()), fight);
                    }
                }
            }
            return fault.map_or(Ok(()), Err);
        }
        let mut all_blows = Vec::with_capacity(contested.len());
        let keep = |_, blows| all_blows.push(blows);
        let fault = self.formulas.many_blows(&contested, &keys, keep);
        let mut all_blows = all_blows.into_iter();
        for (at, ruling) in rulings.into_iter().enumerate() {
            match (ruling == Ruling::Formulas).then(|| all_blows.next()) {
                Some(None) => break,
                blows => decided(exchange(at, ruling, blows.flatten()), None),
            }
        }
        fault
    }

    /// The luck of both fighters, each from 0 to `most`.
    pub fn roll(dice: &mut Dice, most: i64) -> [i64; 2] {
        [dice.between(0, most), dice.between(0, most)]
    }

    /// Like [`Self::roll`], but derived from the duel's key.
    pub fn luck_from_key(key: Key, most: i64) -> [i64; 2] {
        [0, 1].map(|side| luck_of(key, 0, side, most as u64) as i64)
    }

    /// Side a's tally over all the equally likely rolls of luck. The rules must have exact chances.
    pub fn outcomes(&mut self, pair: [Seat; 2]) -> Result<Tally> {
        let (duel, _) = self.duel(pair, Key::default(), |_| [0, 0])?;
        let rules = &self.cast().rules;
        Ok(duel.blows.map_or(duel.tallies().0, |blows| {
            rules.verdict().outcomes(blows, rules.luck())
        }))
    }

    /// The chance that `a` beats `b` where a tie goes to a coin.
    pub fn chance(&mut self, a: Seat, b: Seat) -> Result<f64> {
        Ok(self.outcomes([a, b])?.win_rate().unwrap_or_default())
    }
}

impl Rules {
    /// The rough cost of one duel, in exchanges.
    pub fn cost_of_a_duel(&self) -> u64 {
        if self.has_fights() {
            EXCHANGES_PER_FIGHT
        } else {
            1
        }
    }

    /// The rough cost of one exact chance, in exchanges. It enumerates every roll of luck.
    pub fn cost_of_a_chance(&self) -> u64 {
        2 * self.cost_of_a_duel() + self.luck() as u64 / 32
    }
}

fn by_ruling(ruling: Ruling, by_formulas: Option<Side>) -> Option<(Side, DecidedBy)> {
    match ruling {
        Ruling::Beats(side) => Some((side, DecidedBy::Beats)),
        Ruling::Tie => None,
        Ruling::Formulas => by_formulas.map(|side| (side, DecidedBy::Formula)),
    }
}

/// `fight` is `Some` when the formulas decide.
fn after_fight([a, b]: [Seat; 2], ruling: Ruling, fight: Option<&Fight>) -> Duel {
    Duel {
        a,
        b,
        decision: by_ruling(ruling, fight.and_then(Fight::winner)),
        blows: None,
    }
}

/// `blows` is `Some` when the formulas decide.
#[inline(always)]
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
    let winner = blows.and_then(|blows| rules.verdict().winner(blows));
    Duel {
        a,
        b,
        decision: by_ruling(ruling, winner),
        blows,
    }
}
