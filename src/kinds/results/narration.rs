//! Imported results, match by match.

use std::rc::Rc;

use super::Transcript;
use crate::error::Result;
use crate::kinds::duels::{DuelEnding, Flavour, Lineup};
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::{Battle, Engine, Line, Narrator, Scene, Show};
use crate::narration::Narration;
use crate::store::{Batch, Store};

pub struct ResultsNarrator {
    transcript: Transcript,
    flavour: Flavour,
}

impl ResultsNarrator {
    pub fn after(
        store: &Store,
        battle: &Battle,
        _matches: u64,
        narration: &Rc<Narration>,
    ) -> Result<Box<dyn Narrator>> {
        Ok(Box::new(Self {
            transcript: Transcript::read(store, battle.id)?,
            flavour: Flavour::new(Lineup::read(store, battle)?, battle, narration),
        }))
    }

    /// `Match 3, 2026-03-01: Ann beats Bob 2-1.`
    fn tell(&self, one: &Decision) -> String {
        let [a, b] = one.sides;
        let is_turned = one.outcome.winner == Some(b);
        let [first, second] =
            if is_turned { [b, a] } else { [a, b] }.map(|seat| &self.flavour.labels[seat.index()]);
        let is_level = one.outcome.score.is_some_and(|[a, b]| a == b);
        let result = match (one.outcome.winner, one.is_forfeit) {
            (Some(_), false) if is_level => format!("{first} beats {second} in a shoot-out, after"),
            (Some(_), false) => format!("{first} beats {second}"),
            (None, false) => format!("{first} ties with {second}"),
            (Some(_), true) if one.outcome.score.is_some() => {
                format!("{second} forfeits to {first}, who is awarded")
            }
            (Some(_), true) => format!("{second} forfeits to {first}"),
            (None, true) => format!("{first} and {second} both forfeit"),
        };
        let score = one
            .outcome
            .score
            .map(|[a, b]| format!(" {}-{}", a.max(b), a.min(b)));
        let day = one.played_on.map(|day| format!(", {day}"));
        format!(
            "Match {}{}: {result}{}.",
            one.id,
            day.unwrap_or_default(),
            score.unwrap_or_default()
        )
    }
}

impl Narrator for ResultsNarrator {
    /// Nobody watches an import.
    fn follow(&mut self, _: &Batch, _: &dyn Engine, _: Show) -> Result<()> {
        Ok(())
    }

    fn replay(&mut self, _: &Store, _: &Battle, from: u64, show: Show) -> Result<()> {
        let decisions = self.transcript.decisions.iter();
        decisions
            .filter(|one| u64::from(one.id.0) >= from)
            .try_for_each(|one| {
                let ending = DuelEnding::new(one.sides, one.outcome.winner, false);
                let flavour = self
                    .flavour
                    .ending(one.id.0.into(), ending)
                    .filter(|_| !one.is_forfeit);
                let lines =
                    std::iter::once(Line::Detail(self.tell(one))).chain(flavour.map(Line::Flavour));
                show(Scene::Lines(lines.collect()))
            })
    }
}
