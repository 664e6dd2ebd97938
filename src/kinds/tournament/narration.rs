//! A tournament, match by match.

use itertools::Itertools;

use super::engine::{Deed, Director, Games, Step};
use super::terms::Format;
use super::wording::Wording;
use super::{MOST_NARRATED_FIGHTERS, TournamentPlan};
use crate::error::Result;
use crate::kinds::duels::{Commentary, Lineup};
use crate::kinds::{Battle, Engine, Line, Narrator, Scene, Show};
use crate::model::{MatchId, Seat};
use crate::store::{Batch, Store};

pub struct TournamentNarrator {
    commentary: Commentary,
    /// Plays stored steps again, which tells what each match was at the time.
    director: Director,
}

impl TournamentNarrator {
    pub fn after(store: &Store, battle: &Battle, steps: u64) -> Result<Box<dyn Narrator>> {
        Ok(Box::new(Self {
            commentary: Commentary::new(Lineup::read(store, battle)?),
            director: TournamentPlan::recall(store, battle)?.after(battle, steps)?,
        }))
    }

    fn wording<'a>(&'a self, director: &'a Director) -> Wording<'a> {
        Wording {
            tournament: &director.tournament,
            labels: self.commentary.labels(),
        }
    }

    fn tell(&self, director: &Director, step: &Step) -> Scene<'static> {
        let wording = self.wording(director);
        let mut lines = match &step.deed {
            Deed::Played(id, games) => self.played(wording, *id, games),
            Deed::Entered(entry) => vec![
                Line::Heading(format!("Entry {}", entry.number)),
                Line::Result(wording.entry(entry)),
            ],
        };
        lines.extend(wording.consequences(step));
        Scene::Lines(lines)
    }

    fn played(&self, wording: Wording, id: MatchId, games: &Games) -> Vec<Line> {
        let one = &wording.tournament.board.matches()[id.index()];
        let mut lines = vec![Line::Heading(wording.fixture(id, one))];
        match &games[..] {
            [(only, fight)] => lines.extend(self.commentary.duel(only, fight.as_ref())),
            several => {
                for ((duel, fight), game) in several.iter().zip(1u32..) {
                    lines.extend(self.commentary.turns(duel, fight.as_ref()));
                    lines.push(Line::Detail(format!(
                        "Game {game}: {}",
                        self.commentary.outcome(duel, fight.as_ref())
                    )));
                }
                lines.push(Line::Result(format!("{}.", wording.result(one))));
            }
        }
        let upset = one
            .outcome
            .winner
            .zip(one.loser())
            .filter(|_| one.is_upset());
        let upset =
            upset.map(|(winner, loser)| format!("An upset: seed {winner} beats seed {loser}."));
        let remarks = upset.into_iter().chain(wording.fate(id)).join(" ");
        lines.extend((!remarks.is_empty()).then_some(Line::Detail(remarks)));
        lines
    }
}

impl Narrator for TournamentNarrator {
    fn opening(&self) -> Vec<Line> {
        let tournament = &self.director.tournament;
        let size = tournament.board.size();
        let mut lines = vec![Line::Detail(format!("{}.", tournament.terms.summary(size)))];
        if tournament.step == 0 && size <= MOST_NARRATED_FIGHTERS {
            let mut seeds =
                Seat::all(size).map(|seat| format!("{} ({seat})", self.commentary.label(seat)));
            lines.push(Line::Detail(format!("Seeds: {}", seeds.join(", "))));
        }
        if tournament.step == 0 && tournament.terms.format() == Format::Swiss {
            lines.extend(self.wording(&self.director).draw(false));
        }
        lines
    }

    fn follow(&mut self, batch: &Batch, engine: &dyn Engine, show: Show) -> Result<()> {
        let director = engine
            .as_a::<Director>()
            .filter(|_| batch.steps_played() > 0);
        match director.and_then(|director| Some((director, director.latest.as_ref()?))) {
            Some((director, step)) => show(self.tell(director, step)),
            None => Ok(()),
        }
    }

    fn replay(&mut self, _: &Store, battle: &Battle, _: u64, show: Show) -> Result<()> {
        while self.director.tournament.step < battle.steps {
            let step = self
                .director
                .take_step()?
                .ok_or_else(|| Store::damaged(battle.id))?;
            show(self.tell(&self.director, &step))?;
        }
        Ok(())
    }
}
