//! Duels of attrition. A batch of fights advances turn by turn in lockstep, so that formulas run in full lanes.

use std::borrow::Cow;

use itertools::Itertools;

use super::formulas::{Ask, Formulas, key_of, luck_of};
use super::inheritance::rounded;
use crate::error::Error;
use crate::formula::{FightState, FormulaKind};
use crate::model::{Fight, Seat, Side, Strike};
use crate::rng::Key;

/// Fights in progress. Slots 2n and 2n + 1 are the two sides of fight n, so `slot ^ 1` is the foe's.
struct Melee<'a> {
    formulas: &'a mut Formulas,
    seats: &'a [Seat],
    keys: &'a [Key],
    keeps_strikes: bool,
    /// Truncated at the first fight in which a formula fails.
    fights: Vec<Fight>,
    fault: Option<Error>,
    turn: u32,
    /// Indexed by slot, like `guards`.
    attacks: Vec<f64>,
    guards: Vec<f64>,
}

impl Formulas {
    /// Plays a fight for each pair. If a formula fails, returns only the fights before that one, and the error.
    pub fn fights(
        &mut self,
        pairs: &[[Seat; 2]],
        keys: &[Key],
        keeps_strikes: bool,
    ) -> (Vec<Fight>, Option<Error>) {
        let seats = pairs.as_flattened();
        let bouts = self.by_class(seats);
        let mut melee = Melee {
            formulas: self,
            seats,
            keys,
            keeps_strikes,
            fights: vec![Fight::default(); pairs.len()],
            fault: None,
            turn: 0,
            attacks: vec![0.0; seats.len()],
            guards: vec![0.0; seats.len()],
        };
        melee.fight(bouts);
        (melee.fights, melee.fault)
    }
}

impl Melee<'_> {
    fn fight(&mut self, mut bouts: Vec<u32>) {
        let mut values = vec![0.0; self.seats.len()];
        self.evaluate(FormulaKind::Health, &bouts, &mut values);
        for (fight, healths) in self.fights.iter_mut().zip(values.as_chunks().0) {
            fight.full_healths = healths.map(|health| rounded(health).max(1));
            fight.healths = fight.full_healths;
        }

        let (mut strikers, mut struck) = (Vec::new(), Vec::new());
        for turn in 1..=self.formulas.cast.rules.max_turns() {
            self.turn = turn;
            self.evaluate(FormulaKind::Initiative, &bouts, &mut values);
            for is_first in [true, false] {
                let strikes_now = |bout: usize| is_first == (values[bout] >= values[bout ^ 1]);
                select(&bouts, &mut strikers, strikes_now);
                select(&bouts, &mut struck, |bout| strikes_now(bout ^ 1));
                self.strike(&strikers, &struck);

                select(&bouts, &mut struck, |bout| self.goes_on(bout));
                std::mem::swap(&mut bouts, &mut struck);
                if bouts.is_empty() {
                    return;
                }
            }
        }
    }

    fn goes_on(&self, bout: usize) -> bool {
        self.fights
            .get(bout / 2)
            .is_some_and(|fight| !fight.has_knockout())
    }

    /// All numbers are computed before any health changes, so simultaneous strikers see the same state.
    fn strike(&mut self, strikers: &[u32], struck: &[u32]) {
        let mut attacks = std::mem::take(&mut self.attacks);
        let mut guards = std::mem::take(&mut self.guards);
        self.evaluate(FormulaKind::Attack, strikers, &mut attacks);
        self.attacks = attacks;
        self.evaluate(FormulaKind::Defend, struck, &mut guards);

        let luck = self.formulas.cast.rules.luck() as u64;
        let mut in_order = Cow::from(strikers);
        if self.keeps_strikes {
            // Of two simultaneous strikes, side a's is recorded first.
            in_order.to_mut().sort_unstable();
        }
        for bout in in_order.iter().map(|&bout| bout as usize) {
            let (side, turn) = (bout % 2, self.turn);
            let Some(fight) = self.fights.get_mut(bout / 2) else {
                continue;
            };
            let (mut attack, guard) = (rounded(self.attacks[bout]), rounded(guards[bout ^ 1]));
            if luck > 0 && attack > 0 {
                attack += luck_of(self.keys[bout / 2], turn, side, luck) as u32;
            }
            let foe_health = fight.healths[side ^ 1].saturating_sub(attack.saturating_sub(guard));
            (fight.turns, fight.healths[side ^ 1]) = (turn, foe_health);
            if self.keeps_strikes {
                fight.strikes.push(Strike {
                    turn,
                    side: [Side::A, Side::B][side],
                    attack,
                    guard,
                    foe_health,
                });
            }
        }
        self.guards = guards;
    }

    fn evaluate(&mut self, purpose: FormulaKind, bouts: &[u32], results: &mut [f64]) {
        let ask = |fights: &[Fight], bout: usize| {
            let side = bout % 2;
            let healths = fights.get(bout / 2).map_or([0; 2], |fight| {
                [fight.healths[side], fight.healths[side ^ 1]]
            });
            Ask {
                me: self.seats[bout],
                foe: self.seats[bout ^ 1],
                incoming: if purpose == FormulaKind::Defend {
                    rounded(self.attacks[bout ^ 1])
                } else {
                    0
                },
                moment: FightState {
                    key: key_of(self.keys[bout / 2], self.turn, side, purpose),
                    turn: self.turn,
                    healths,
                },
            }
        };
        self.formulas
            .run(purpose, bouts, |bout| ask(&self.fights, bout), results);

        let unknown = bouts
            .iter()
            .map(|&bout| bout as usize)
            .filter(|&bout| results[bout].is_nan());
        // Sorted, so that the error reported does not depend on which other fights share the batch.
        for bout in unknown.sorted_unstable() {
            if bout / 2 < self.fights.len() {
                match self.formulas.walk(purpose, ask(&self.fights, bout)) {
                    Ok(value) => results[bout] = value,
                    Err(error) => {
                        self.fights.truncate(bout / 2);
                        self.fault = Some(error);
                    }
                }
            }
        }
    }
}

/// A branchless filter: which slots are kept depends on dice, so a branch would be mispredicted.
#[inline(always)]
fn select(bouts: &[u32], kept: &mut Vec<u32>, keeps: impl Fn(usize) -> bool) {
    kept.resize(bouts.len(), 0);
    let mut count = 0;
    for &bout in bouts {
        kept[count] = bout;
        count += usize::from(keeps(bout as usize));
    }
    kept.truncate(count);
}
