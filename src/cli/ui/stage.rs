//! Shows a battle as it goes, line by line.

use std::io::{self, Write};
use std::rc::Rc;

use console::Style;
use itertools::Itertools;
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::pace::Pacer;
use super::screen::Screen;
use super::terminal::{self, say, say_styled};
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::{Flavour, Lineup};
use crate::kinds::{Battle, Engine, Line, Scene};
use crate::model::words::printable;
use crate::narration::Narration;
use crate::report::RingPhase;
use crate::store::Store;

pub fn announce(battle: &Battle) -> Result<()> {
    say_styled(&battle.title(), "", &Style::new().bold())
}

/// Shows a battle's scenes in turn, each for its time.
pub struct ScenePlayer {
    screen: Screen,
    pacer: Option<Pacer>,
    /// Whether a ring's rounds are drawn, and not only told.
    is_watched: bool,
    /// For how many beats the last scene is to stay.
    owed: u16,
    /// Whether a ring's round has been drawn in part, and not told yet.
    is_within_round: bool,
}

impl ScenePlayer {
    /// Without a pacer, nothing waits.
    pub fn new(pacer: Option<Pacer>, is_watched: bool) -> Self {
        Self {
            screen: Screen::default(),
            pacer,
            is_watched,
            owed: 0,
            is_within_round: false,
        }
    }

    /// For when the user has asked for the next step, and so has seen enough of the last.
    pub fn start_afresh(&mut self) {
        self.owed = 0;
        self.screen.start_afresh();
    }

    /// Lets the last scene have its time. Fails as interrupted if the watcher has had enough.
    pub fn wait(&mut self) -> Result<()> {
        let owed = std::mem::take(&mut self.owed);
        match &self.pacer {
            Some(pacer) if owed > 0 && pacer.wait(owed)?.is_break() => Err(Error::interrupted()),
            _ => Ok(()),
        }
    }

    pub fn show(&mut self, scene: Scene) -> Result<()> {
        if matches!(scene, Scene::Ring(..)) && !self.is_watched {
            return Ok(());
        }
        match self.wait() {
            // The round is on record, so its result is still told.
            Err(error) if error.reason == Reason::Interrupted && self.is_within_round => {
                self.is_watched = false
            }
            waited => waited?,
        }
        match scene {
            Scene::Lines(lines) => {
                let ends_round = std::mem::take(&mut self.is_within_round);
                self.owed = (!ends_round).into();
                self.screen.erase().and_then(|()| narrate(lines))?;
                if ends_round && !self.is_watched {
                    Err(Error::interrupted())
                } else {
                    Ok(())
                }
            }
            Scene::Frame(scenario, frame) => {
                self.owed = 1;
                self.screen.show(scenario, &frame)
            }
            Scene::Ring(..) if !self.is_watched => Ok(()),
            Scene::Ring(places, step) => {
                (self.owed, self.is_within_round) = (step.beats(), step.phase != RingPhase::Rest);
                self.screen.show_ring(places, &step)
            }
        }
    }
}

pub fn narrate(lines: Vec<Line>) -> Result<()> {
    lines.into_iter().try_for_each(|line| match line {
        Line::Heading(text) => say("").and_then(|()| say_styled(&text, "", &Style::new().bold())),
        Line::Detail(text) => say_styled(&text, "  ", &Style::new()),
        Line::Result(text) => say_styled(&text, "  ", &Style::new().green()),
        Line::Flavour(text) => say_styled(&text, "  ", &Style::new().italic()),
        Line::Ring(label, names) => show_ring(&label, &names),
    })
}

/// Lines break between names, and never within one.
fn show_ring(label: &str, names: &[String]) -> Result<()> {
    let mut pieces = vec![format!("{label} ")];
    pieces.extend(names.iter().enumerate().map(|(at, name)| {
        let arrow = if at + 1 < names.len() { " → " } else { "" };
        format!("{}{arrow}", printable(name))
    }));
    let words = pieces.iter().map(|piece| Word::from(piece)).collect_vec();
    let width = terminal::width().map_or(f64::MAX, |width| width as f64);
    for (at, words) in wrap_first_fit(&words, &[width - 2.0, width - 4.0])
        .iter()
        .enumerate()
    {
        let indent = if at == 0 { "  " } else { "    " };
        let line = format!("{indent}{}", words.iter().map(|word| word.word).join(" "));
        writeln!(io::stdout(), "{}", Style::new().dim().apply_to(line))?;
    }
    Ok(())
}

/// How a finished battle came out.
pub fn conclusion(
    store: &Store,
    battle: &Battle,
    engine: Option<&dyn Engine>,
    narration: &Rc<Narration>,
) -> Result<Vec<String>> {
    let mut sentences = (battle.kind.outcome)(store, battle, engine)?;
    if let Some(champion) = battle.winner.filter(|_| !narration.is_plain()) {
        let flavour = Flavour::new(Lineup::read(store, battle)?, battle, narration);
        sentences.extend(flavour.champion(battle.steps, champion));
    }
    Ok(sentences)
}

pub fn conclude(
    store: &Store,
    battle: &Battle,
    engine: Option<&dyn Engine>,
    narration: &Rc<Narration>,
) -> Result<()> {
    show_conclusion(&conclusion(store, battle, engine, narration)?)
}

pub fn show_conclusion(sentences: &[String]) -> Result<()> {
    sentences
        .iter()
        .try_for_each(|sentence| say_styled(sentence, "", &Style::new().bold()))
}
