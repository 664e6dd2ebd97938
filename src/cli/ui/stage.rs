//! Shows a battle as it goes, line by line.

use std::io::{self, Write};
use std::rc::Rc;

use console::Style;
use itertools::Itertools;
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::screen::Screen;
use super::terminal::{self, say, say_styled};
use crate::error::Result;
use crate::kinds::duels::{Flavour, Lineup};
use crate::kinds::{Battle, Line, Scene};
use crate::model::words::printable;
use crate::narration::Narration;
use crate::store::Store;

pub fn announce(battle: &Battle) -> Result<()> {
    say_styled(&battle.title(), "", &Style::new().bold())
}

pub fn show(scene: Scene, screen: &mut Screen) -> Result<()> {
    match scene {
        Scene::Lines(lines) => narrate(lines),
        Scene::Frame(scenario, frame) => screen.show(scenario, &frame),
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
    narration: &Rc<Narration>,
) -> Result<Vec<String>> {
    let mut sentences = (battle.kind.outcome)(store, battle)?;
    if let Some(champion) = battle.winner.filter(|_| !narration.is_plain()) {
        let flavour = Flavour::new(Lineup::read(store, battle)?, battle, narration);
        sentences.extend(flavour.champion(battle.steps, champion));
    }
    Ok(sentences)
}

pub fn conclude(store: &Store, battle: &Battle, narration: &Rc<Narration>) -> Result<()> {
    show_conclusion(&conclusion(store, battle, narration)?)
}

pub fn show_conclusion(sentences: &[String]) -> Result<()> {
    sentences
        .iter()
        .try_for_each(|sentence| say_styled(sentence, "", &Style::new().bold()))
}
