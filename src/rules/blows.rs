//! Duels of one exchange: their two attacks and two guards, before luck.

use itertools::izip;

use super::formulas::{Formulas, SlotInput, key_of};
use super::inheritance::rounded;
use crate::error::Result;
use crate::formula::{FightState, FormulaKind};
use crate::model::{Blows, Seat};
use crate::rng::Key;

impl Formulas {
    pub fn blows(&mut self, pair: [Seat; 2], key: Key) -> Result<Blows> {
        let (mut attacks, mut guards) = ([0.0; 2], [0.0; 2]);
        self.exchange(&pair, &[key], &[0, 1], &mut attacks, &mut guards);
        known(&attacks, &guards).map_or_else(|| self.walk_blows(pair, key), Ok)
    }

    /// Like [`Self::blows`] for each pair until one fails, but batched, and so several times as fast.
    /// Rules without dice need no keys.
    pub fn many_blows(
        &mut self,
        pairs: &[[Seat; 2]],
        keys: &[Key],
        mut each: impl FnMut(usize, Blows),
    ) -> Result<()> {
        let seats = pairs.as_flattened();
        let (mut attacks, mut guards) = (vec![0.0; seats.len()], vec![0.0; seats.len()]);
        let slots = self.by_class(seats);
        self.exchange(seats, keys, &slots, &mut attacks, &mut guards);
        let results = izip!(pairs, attacks.as_chunks().0, guards.as_chunks().0);
        for (at, (&pair, attacks, guards)) in results.enumerate() {
            let blows = match known(attacks, guards) {
                Some(blows) => blows,
                None => self.walk_blows(pair, keys.get(at).copied().unwrap_or_default())?,
            };
            each(at, blows);
        }
        Ok(())
    }

    fn exchange(
        &mut self,
        seats: &[Seat],
        keys: &[Key],
        slots: &[u32],
        attacks: &mut [f64],
        guards: &mut [f64],
    ) {
        let attack = |slot| input(seats, keys, slot, FormulaKind::Attack, 0);
        self.run(FormulaKind::Attack, slots, attack, attacks);
        let defence = |slot: usize| {
            let incoming = rounded(attacks[slot ^ 1]);
            input(seats, keys, slot, FormulaKind::Defend, incoming)
        };
        self.run(FormulaKind::Defend, slots, defence, guards);
    }

    #[cold]
    pub fn walk_blows(&self, pair: [Seat; 2], key: Key) -> Result<Blows> {
        let walk = |side, kind, incoming| {
            self.walk(kind, input(&pair, &[key], side, kind, incoming))
                .map(rounded)
        };
        let a_attack = walk(0, FormulaKind::Attack, 0)?;
        let b_attack = walk(1, FormulaKind::Attack, 0)?;
        Ok(Blows {
            a_attack: a_attack.into(),
            b_attack: b_attack.into(),
            a_guard: walk(0, FormulaKind::Defend, b_attack)?.into(),
            b_guard: walk(1, FormulaKind::Defend, a_attack)?.into(),
        })
    }
}

/// Slots 2n and 2n + 1 are the two sides of pair n, so `slot ^ 1` is the foe's.
#[inline(always)]
fn input(seats: &[Seat], keys: &[Key], slot: usize, kind: FormulaKind, incoming: u32) -> SlotInput {
    let duel = keys.get(slot / 2);
    let key = duel.map(|duel| key_of(*duel, 0, slot % 2, kind));
    let state = FightState {
        key: key.unwrap_or_default(),
        ..FightState::default()
    };
    SlotInput {
        me: seats[slot],
        foe: seats[slot ^ 1],
        incoming,
        state,
    }
}

#[inline(always)]
fn known(attacks: &[f64; 2], guards: &[f64; 2]) -> Option<Blows> {
    let sum = attacks[0] + guards[0] + attacks[1] + guards[1];
    (!sum.is_nan()).then_some(Blows {
        a_attack: rounded(attacks[0]).into(),
        a_guard: rounded(guards[0]).into(),
        b_attack: rounded(attacks[1]).into(),
        b_guard: rounded(guards[1]).into(),
    })
}
