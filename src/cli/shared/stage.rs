//! Shows a battle as it goes, line by line.

use std::io::{self, Write};

use console::{Style, measure_text_width};

use super::terminal::{self, say, say_styled};
use crate::error::Result;
use crate::model::words::{count, printable};
use crate::model::{Battle, BattleKind};
use crate::narrate::Line;
use crate::report::landscape::{Lifeline, outcome};
use crate::report::royale;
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
        Line::Ring(label, names) => {
            let width = terminal::width().unwrap_or(usize::MAX);
            let mut line = format!("  {label}");
            for (position, name) in names.iter().enumerate() {
                let link = format!(
                    " {}{}",
                    printable(name),
                    if position + 1 < names.len() {
                        " →"
                    } else {
                        ""
                    }
                );
                if measure_text_width(&line) + measure_text_width(&link) > width {
                    writeln!(
                        io::stdout(),
                        "{}",
                        Style::new()
                            .dim()
                            .apply_to(std::mem::replace(&mut line, "   ".into()))
                    )?;
                }
                line += &link;
            }
            Ok(writeln!(
                io::stdout(),
                "{}",
                Style::new().dim().apply_to(line)
            )?)
        }
    })
}

/// How a finished battle came out.
pub fn conclude(store: &Store, battle: &Battle) -> Result<()> {
    let sentences = match (battle.kind(), battle.winner) {
        (BattleKind::Landscape, _) => outcome(battle, &Lifeline::all(store, battle)?),
        (BattleKind::Ring, Some(seat)) => {
            let (name, class) = store.name_and_class(battle.id, seat)?;
            vec![format!(
                "Champion after {}: {name} ({class})",
                count(battle.steps, "round")
            )]
        }
        _ => {
            let standings = store.standings(battle.id)?;
            let fought = format!(
                "{} fought {}.",
                count(standings.len(), "fighter"),
                count(battle.steps, "combat")
            );
            vec![fought, royale::outcome(&store.lineup(battle)?, &standings)]
        }
    };
    sentences
        .iter()
        .try_for_each(|sentence| say_styled(sentence, "", &Style::new().bold()))
}
