//! Shows a battle as it goes, line by line.

use std::io::{self, Write};

use console::Style;
use itertools::Itertools;
use textwrap::core::Word;
use textwrap::wrap_algorithms::wrap_first_fit;

use super::terminal::{self, say, say_styled};
use crate::error::Result;
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::landscape::report::{Lifeline, outcome};
use crate::kinds::narration::Line;
use crate::kinds::royale;
use crate::model::words::{count, printable};
use crate::model::{Battle, BattleKind};
use crate::store::Store;

pub fn announce(battle: &Battle) -> Result<()> {
    say_styled(
        &format!("Battle {battle}: {}", battle.ingredients()),
        "",
        &Style::new().bold(),
    )
}

pub fn narrate(lines: Vec<Line>) -> Result<()> {
    lines.into_iter().try_for_each(|line| match line {
        Line::Heading(text) => say("").and_then(|()| say_styled(&text, "", &Style::new().bold())),
        Line::Detail(text) => say_styled(&text, "  ", &Style::new()),
        Line::Result(text) => say_styled(&text, "  ", &Style::new().green()),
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
pub fn conclude(store: &Store, battle: &Battle) -> Result<()> {
    let sentences = match (battle.kind(), battle.winner) {
        (BattleKind::Landscape, _) => outcome(battle, &Lifeline::all(store, battle)?),
        (BattleKind::Ring, Some(seat)) => {
            let (name, class) = {
                let lineup = Lineup::read(store, battle)?;
                (
                    lineup.at(seat).name.clone(),
                    lineup.class_name(seat).to_owned(),
                )
            };
            vec![format!(
                "Champion after {}: {name} ({class})",
                count(battle.steps, "round")
            )]
        }
        _ => {
            let standings = Standing::all(store, battle.id)?;
            let fought = format!(
                "{} fought {}.",
                count(standings.len(), "fighter"),
                count(battle.steps, "combat")
            );
            vec![
                fought,
                royale::report::outcome(&Lineup::read(store, battle)?, &standings),
            ]
        }
    };
    sentences
        .iter()
        .try_for_each(|sentence| say_styled(sentence, "", &Style::new().bold()))
}
