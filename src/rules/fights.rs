//! Duels of attrition. A batch of fights advances turn by turn in lockstep, so that formulas run in full lanes.

use std::borrow::Cow;

use itertools::Itertools;

use super::formulas::{Formulas, SlotInput, key_of, luck_of};
use super::inheritance::rounded;
use crate::error::Error;
use crate::formula::{FightState, FormulaKind};
use crate::model::{Fight, Seat, Side, Strike};
use crate::rng::Key;

/// Fights in progress. Slots 2n and 2n + 1 are the two sides of fight n, so `slot ^ 1` is the foe's.
struct FightBatch<'a> {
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
        let slots = self.by_class(seats);
        let mut batch = FightBatch {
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
        batch.fight(slots);
        (batch.fights, batch.fault)
    }
}

impl FightBatch<'_> {
    fn fight(&mut self, mut slots: Vec<u32>) {
        let mut values = vec![0.0; self.seats.len()];
        self.evaluate(FormulaKind::Health, &slots, &mut values);
        for (fight, healths) in self.fights.iter_mut().zip(values.as_chunks().0) {
            fight.full_healths = healths.map(|health| rounded(health).max(1));
            fight.healths = fight.full_healths;
        }

        let (mut strikers, mut struck) = (Vec::new(), Vec::new());
        for turn in 1..=self.formulas.cast.rules.max_turns() {
            self.turn = turn;
            self.evaluate(FormulaKind::Initiative, &slots, &mut values);
            for is_first in [true, false] {
                let strikes_now = |slot: usize| is_first == (values[slot] >= values[slot ^ 1]);
                select(&slots, &mut strikers, strikes_now);
                select(&slots, &mut struck, |slot| strikes_now(slot ^ 1));
                self.strike(&strikers, &struck);

                select(&slots, &mut struck, |slot| self.goes_on(slot));
                std::mem::swap(&mut slots, &mut struck);
                if slots.is_empty() {
                    return;
                }
            }
        }
    }

    fn goes_on(&self, slot: usize) -> bool {
        self.fights
            .get(slot / 2)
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
        for slot in in_order.iter().map(|&slot| slot as usize) {
            let (side, turn) = (slot % 2, self.turn);
            let Some(fight) = self.fights.get_mut(slot / 2) else {
                continue;
            };
            let (mut attack, guard) = (rounded(self.attacks[slot]), rounded(guards[slot ^ 1]));
            if luck > 0 && attack > 0 {
                attack += luck_of(self.keys[slot / 2], turn, side, luck) as u32;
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

    fn evaluate(&mut self, kind: FormulaKind, slots: &[u32], results: &mut [f64]) {
        let input = |fights: &[Fight], slot: usize| {
            let side = slot % 2;
            let healths = fights.get(slot / 2).map_or([0; 2], |fight| {
                [fight.healths[side], fight.healths[side ^ 1]]
            });
            SlotInput {
                me: self.seats[slot],
                foe: self.seats[slot ^ 1],
                incoming: if kind == FormulaKind::Defend {
                    rounded(self.attacks[slot ^ 1])
                } else {
                    0
                },
                state: FightState {
                    key: key_of(self.keys[slot / 2], self.turn, side, kind),
                    turn: self.turn,
                    healths,
                },
            }
        };
        self.formulas
            .run(kind, slots, |slot| input(&self.fights, slot), results);

        let unknown = slots
            .iter()
            .map(|&slot| slot as usize)
            .filter(|&slot| results[slot].is_nan());
        // Sorted, so that the error reported does not depend on which other fights share the batch.
        for slot in unknown.sorted_unstable() {
            if slot / 2 < self.fights.len() {
                match self.formulas.walk(kind, input(&self.fights, slot)) {
                    Ok(value) => results[slot] = value,
                    Err(error) => {
                        self.fights.truncate(slot / 2);
                        self.fault = Some(error);
                    }
                }
            }
        }
    }
}

/// A branchless filter: which slots are kept depends on dice, so a branch would be mispredicted.
#[inline(always)]
fn select(slots: &[u32], kept: &mut Vec<u32>, keeps: impl Fn(usize) -> bool) {
    kept.resize(slots.len(), 0);
    let mut count = 0;
    for &slot in slots {
        kept[count] = slot;
        count += usize::from(keeps(slot as usize));
    }
    kept.truncate(count);
}
