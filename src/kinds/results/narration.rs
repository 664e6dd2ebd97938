//! Imported results, match by match.

use std::rc::Rc;

use super::ImportedMatches;
use crate::error::Result;
use crate::kinds::duels::{DuelEnding, Flavour, Lineup, swapped_if};
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::{Battle, Engine, Line, Narrator, Scene, Show};
use crate::model::{Score, Seat};
use crate::narration::Narration;
use crate::store::{Batch, Store};

/// Tells imported results match by match.
pub struct ResultsNarrator {
    imported: ImportedMatches,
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
            imported: ImportedMatches::read(store, battle.id)?,
            flavour: Flavour::new(Lineup::read(store, battle)?, battle, narration),
        }))
    }

    /// `Match 3, 2026-03-01: Ann beats Bob 2-1.`
    fn tell(&self, one: &Decision) -> String {
        let result = sentence(one, &|seat| &self.flavour.labels[seat.index()], false);
        let day = one.played_on.map(|day| format!(", {day}"));
        let day = day.unwrap_or_default();
        format!("Match {}{day}: {result}.", one.id)
    }
}

/// `Ann beats Bob 2-1`, or in the past `Ann beat Bob 2-1`.
pub fn sentence<'a>(one: &Decision, name: &dyn Fn(Seat) -> &'a String, is_past: bool) -> String {
    let [first, second] = swapped_if(one.winner == Some(one.sides[1]), one.sides).map(name);
    let [beats, ties, forfeits, forfeit, is] = match is_past {
        true => ["beat", "tied", "forfeited", "forfeited", "was"],
        false => ["beats", "ties", "forfeits", "forfeit", "is"],
    };
    let total = one.outcome().score;
    let result = match (one.winner, one.is_forfeit) {
        (Some(_), false) if total.is_some_and(Score::is_level) => {
            format!("{first} {beats} {second} in a shoot-out, after")
        }
        (Some(_), false) => format!("{first} {beats} {second}"),
        (None, false) => format!("{first} {ties} with {second}"),
        (Some(_), true) if total.is_some() => {
            format!("{second} {forfeits} to {first}, who {is} awarded")
        }
        (Some(_), true) => format!("{second} {forfeits} to {first}"),
        (None, true) => format!("{first} and {second} both {forfeit}"),
    };
    result
        + &total
            .map(|total| format!(" {}{}", total.higher_first(), one.detail()))
            .unwrap_or_default()
}

impl Narrator for ResultsNarrator {
    /// Nobody watches an import.
    fn follow(&mut self, _: &Batch, _: &dyn Engine, _: Show) -> Result<()> {
        Ok(())
    }

    fn replay(&mut self, _: &Store, _: &Battle, from: u64, show: Show) -> Result<()> {
        let decisions = self.imported.decisions.iter();
        for one in decisions.filter(|one| u64::from(one.id.0) >= from) {
            let mut lines = vec![Line::Detail(self.tell(one))];
            let ending = DuelEnding::new(one.sides, one.winner, false);
            let flavour = self.flavour.ending(one.id.0.into(), ending);
            lines.extend(flavour.filter(|_| !one.is_forfeit).map(Line::Flavour));
            show(Scene::Lines(lines))?;
        }
        Ok(())
    }
}
