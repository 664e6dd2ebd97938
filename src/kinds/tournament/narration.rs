//! A tournament, match by match.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::engine::log::{Decision, Entry};
use super::engine::scoreboard::Match;
use super::engine::{Games, Step, StepKind, Tournament, TournamentEngine};
use super::wording::Wording;
use super::{MOST_NARRATED_FIGHTERS, TournamentPlan};
use crate::error::Result;
use crate::kinds::duels::{Commentary, DuelEnding, Flavour, Lineup};
use crate::kinds::{Battle, Engine, Line, Narrator, Scene, Show, round_not_played};
use crate::model::{MatchId, Seat};
use crate::narration::Narration;
use crate::store::{Batch, Store};

/// Tells a tournament match by match.
pub struct TournamentNarrator {
    commentary: Commentary,
    /// Replays the stored steps, to show each match as it was at the time.
    engine: TournamentEngine,
}

impl TournamentNarrator {
    pub fn after(
        store: &Store,
        battle: &Battle,
        steps: u64,
        narration: &Rc<Narration>,
    ) -> Result<Box<dyn Narrator>> {
        let flavour = Flavour::new(Lineup::read(store, battle)?, battle, narration);
        Ok(Box::new(Self {
            commentary: Commentary { flavour },
            engine: TournamentPlan::recall(store, battle)?.after(battle, steps)?,
        }))
    }

    fn wording<'a>(&'a self, engine: &'a TournamentEngine) -> Wording<'a> {
        Wording {
            tournament: &engine.tournament,
            labels: self.commentary.labels(),
        }
    }

    fn tell(&self, engine: &TournamentEngine, step: &Step) -> Vec<Line> {
        let wording = self.wording(engine);
        match &step.kind {
            StepKind::Played(id, games) => self.played(wording, *id, games),
            StepKind::Entered(entry) => self.entered(wording, entry, step),
        }
    }

    fn entered(&self, wording: Wording, entry: &Entry, step: &Step) -> Vec<Line> {
        let Some(&Decision { id, .. }) = entry.action.decision() else {
            let heading = format!("Entry {}", entry.number);
            let told = wording
                .entry(step)
                .map(|text| [Line::Heading(heading), Line::Result(text)]);
            return told.into_iter().flatten().collect();
        };
        let one = &wording.tournament.scoreboard.matches()[id.index()];
        let result = Line::Result(entry.render(wording.result(one)));
        let heading = Line::Heading(wording.fixture(id, one));
        itertools::chain!([heading], self.flavour(wording, one), [result]).collect()
    }

    /// The flavour text for a whole match. A forfeit has none.
    fn flavour(&self, wording: Wording, one: &Match) -> Option<Line> {
        let ending = DuelEnding::new(
            one.duellists()?,
            one.outcome.winner,
            wording.tournament.is_notable_upset(one),
        );
        let line = self.commentary.flavour.ending(one.step?, ending)?;
        Some(Line::Flavour(line))
    }

    /// Replays the remaining stored steps. `lines` words each step, and sees the tournament just after it.
    fn retell(
        &mut self,
        battle: &Battle,
        lines: &dyn Fn(&Self, &Step) -> Option<Vec<Line>>,
        show: Show,
    ) -> Result<()> {
        while self.engine.tournament.step < battle.steps {
            let step = self.engine.take_step()?;
            let step = step.ok_or_else(|| Store::damaged(battle.id))?;
            if let Some(lines) = lines(self, &step) {
                show(Scene::Lines(lines))?;
            }
        }
        Ok(())
    }

    fn tell_with_consequences(&self, engine: &TournamentEngine, step: &Step) -> Vec<Line> {
        let mut lines = self.tell(engine, step);
        lines.extend(self.wording(engine).consequences(step));
        lines
    }

    fn played(&self, wording: Wording, id: MatchId, games: &Games) -> Vec<Line> {
        let one = &wording.tournament.scoreboard.matches()[id.index()];
        let mut lines = vec![Line::Heading(wording.fixture(id, one))];
        let step = wording.tournament.step;
        match &games[..] {
            [(only, fight)] => {
                let is_upset = wording.tournament.is_notable_upset(one);
                lines.extend(self.commentary.duel(step, only, fight.as_ref(), is_upset));
            }
            several => {
                for ((duel, fight), game) in several.iter().zip(1u32..) {
                    lines.extend(self.commentary.turns((step, game), duel, fight.as_ref()));
                    let outcome = self.commentary.outcome(duel, fight.as_ref());
                    lines.push(Line::Detail(format!("Game {game}: {outcome}")));
                }
                lines.extend(self.flavour(wording, one));
                lines.push(Line::Result(format!("{}.", wording.result(one))));
            }
        }
        let winner_and_loser = one.outcome.winner.zip(one.loser());
        let upset = winner_and_loser.filter(|_| wording.tournament.is_notable_upset(one));
        let upset = upset.map(|(winner, loser)| {
            let [winner, loser] = [winner, loser].map(|seat| wording.tournament.entrant(seat).seed);
            format!("An upset: seed {winner} beats seed {loser}.")
        });
        let remarks = upset
            .into_iter()
            .chain(wording.loser_destination(id))
            .join(" ");
        lines.extend((!remarks.is_empty()).then_some(Line::Detail(remarks)));
        lines
    }
}

impl Narrator for TournamentNarrator {
    fn opening(&self) -> Vec<Line> {
        let tournament = &self.engine.tournament;
        let size = tournament.seats().count();
        let mut lines = vec![Line::Detail(tournament.summary() + ".")];
        if tournament.step == 0 && size <= MOST_NARRATED_FIGHTERS {
            let mut seeds =
                Seat::all(size).map(|seat| format!("{} ({seat})", self.commentary.label(seat)));
            lines.push(Line::Detail(format!("Seeds: {}", seeds.join(", "))));
        }
        if tournament.step == 0 && tournament.last_round().next().is_some() {
            lines.extend(self.wording(&self.engine).announce_pairing(false));
        }
        lines
    }

    fn follow(&mut self, batch: &Batch, engine: &dyn Engine, show: Show) -> Result<()> {
        let engine = engine
            .downcast::<TournamentEngine>()
            .filter(|_| batch.steps_played() > 0);
        match engine.and_then(|engine| Some((engine, engine.latest.as_ref()?))) {
            Some((engine, step)) => show(Scene::Lines(self.tell_with_consequences(engine, step))),
            None => Ok(()),
        }
    }

    /// A result that was taken back later is told without flavour.
    fn replay(&mut self, store: &Store, battle: &Battle, _: u64, show: Show) -> Result<()> {
        let now = store.in_snapshot(|| Tournament::read(store, battle))?;
        let matches = now.scoreboard.matches().iter();
        let standing: BTreeSet<u64> = matches.filter_map(|one| one.step).collect();
        let lines = |narrator: &Self, step: &Step| {
            let stands = standing.contains(&narrator.engine.tournament.step);
            let mut lines = narrator.tell_with_consequences(&narrator.engine, step);
            lines.retain(|line| stands || !matches!(line, Line::Flavour(_)));
            Some(lines)
        };
        self.retell(battle, &lines, show)
    }

    /// Only results that still stand are told, and not what they did to other rounds.
    fn replay_round(
        &mut self,
        store: &Store,
        battle: &Battle,
        round: u64,
        show: Show,
    ) -> Result<()> {
        let now = store.in_snapshot(|| Tournament::read(store, battle))?;
        let matches = now.scoreboard.matches().iter();
        let decided = matches.filter(|one| one.has_result());
        let rounds =
            decided.filter_map(|one| Some((u64::from(now.main_round_of(one.round)), one.step?)));
        let of_round = rounds.clone().filter(|(own, _)| *own == round);
        let steps: BTreeSet<u64> = of_round.map(|(_, step)| step).collect();
        if steps.is_empty() {
            let last = rounds.map(|(own, _)| own).max();
            return Err(round_not_played(battle, round, last.unwrap_or(0)));
        }
        let lines = |narrator: &Self, step: &Step| {
            let is_wanted = steps.contains(&narrator.engine.tournament.step);
            is_wanted.then(|| narrator.tell(&narrator.engine, step))
        };
        self.retell(battle, &lines, show)
    }
}
