//! A royale, combat by combat.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::rows::Combat;
use crate::error::Result;
use crate::kinds::duels::fights::{self, PAGE, StepAndGame};
use crate::kinds::duels::{Commentary, Flavour, Lineup};
use crate::kinds::{Battle, Engine, Line, Narrator, Scene, Show};
use crate::model::Fight;
use crate::narration::Narration;
use crate::store::{Batch, Store};

/// Tells a royale combat by combat.
pub struct RoyaleNarrator(Commentary);

impl RoyaleNarrator {
    pub fn after(
        store: &Store,
        battle: &Battle,
        _combats: u64,
        narration: &Rc<Narration>,
    ) -> Result<Box<dyn Narrator>> {
        let flavour = Flavour::new(Lineup::read(store, battle)?, battle, narration);
        Ok(Box::new(Self(Commentary { flavour })))
    }

    fn tell(
        &self,
        combats: &[Combat],
        fights: &BTreeMap<StepAndGame, Fight>,
        show: Show,
    ) -> Result<()> {
        combats.iter().try_for_each(|Combat { combat, duel }| {
            let mut lines = vec![Line::Heading(format!("Combat {combat}"))];
            lines.extend(self.0.duel(*combat, duel, fights.get(&(*combat, 1)), false));
            show(Scene::Lines(lines))
        })
    }
}

impl Narrator for RoyaleNarrator {
    fn follow(&mut self, batch: &Batch, _: &dyn Engine, show: Show) -> Result<()> {
        self.tell(batch.rows(), &fights::of_batch(batch), show)
    }

    fn replay(&mut self, store: &Store, battle: &Battle, from: u64, show: Show) -> Result<()> {
        for first in (from.max(1)..=battle.steps).step_by(PAGE as usize) {
            let (last, mut page) = (battle.steps.min(first + PAGE - 1), Vec::new());
            let fights = store.in_snapshot(|| {
                Combat::scan(store, battle.id, first..=last, |combat| page.push(combat))?;
                fights::read(store, battle.id, first..=last)
            })?;
            if page.len() as u64 != last + 1 - first {
                return Err(Store::damaged(battle.id));
            }
            self.tell(&page, &fights, show)?;
        }
        Ok(())
    }
}
