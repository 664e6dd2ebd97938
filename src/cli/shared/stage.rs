//! Shows a battle as it goes: narration line by line, and a landscape as an animation.

use std::io::{self, IsTerminal, Write};

use console::{Style, Term, measure_text_width, truncate_str};
use itertools::Itertools;

use super::terminal::{self, say, say_styled};
use crate::engine::ranking;
use crate::error::Result;
use crate::model::words::{count, printable};
use crate::model::{Battle, BattleKind, Frame};
use crate::narrate::Line;
use crate::picture;
use crate::report::landscape::{Lifeline, outcome};
use crate::scenario::{Color, Scenario};
use crate::store::Store;

pub fn announce(battle: &Battle) -> Result<()> {
    say_styled(&format!("Battle {battle}: {}", battle.ingredients()), "", &Style::new().bold())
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
                let link = format!(" {}{}", printable(name), if position + 1 < names.len() { " →" } else { "" });
                if measure_text_width(&line) + measure_text_width(&link) > width {
                    writeln!(
                        io::stdout(),
                        "{}",
                        Style::new().dim().apply_to(std::mem::replace(&mut line, "   ".into()))
                    )?;
                }
                line += &link;
            }
            Ok(writeln!(io::stdout(), "{}", Style::new().dim().apply_to(line))?)
        }
    })
}

/// How a finished battle came out.
pub fn conclude(store: &Store, battle: &Battle) -> Result<()> {
    let sentences = match (battle.kind(), battle.winner) {
        (BattleKind::Landscape, _) => outcome(battle, &Lifeline::all(store, battle)?),
        (BattleKind::Ring, Some(seat)) => {
            let (name, class) = store.name_and_class(battle.id, seat)?;
            vec![format!("Champion after {}: {name} ({class})", count(battle.steps, "round"))]
        }
        _ => {
            let (standings, labels) = (store.standings(battle.id)?, store.lineup(battle)?.labels());
            let first = ranking(&standings)
                .into_iter()
                .rev()
                .take_while(|(_, place)| *place == 1)
                .map(|(seat, _)| seat)
                .collect_vec();
            let names = first
                .iter()
                .take(5)
                .map(|seat| labels[seat.index()].as_str())
                .chain((first.len() > 5).then_some("…"))
                .join(", ");
            let result = match first[..] {
                [seat] => {
                    let tally = standings[seat.index()].tally;
                    format!(
                        "Champion: {names}, with {}, {} and {}.",
                        count(tally.wins, "win"),
                        count(tally.losses, "loss"),
                        count(tally.ties, "tie")
                    )
                }
                _ => format!("{} share first place: {names}", first.len()),
            };
            vec![format!("{} fought {}.", count(standings.len(), "fighter"), count(battle.steps, "combat")), result]
        }
    };
    sentences.iter().try_for_each(|sentence| say_styled(sentence, "", &Style::new().bold()))
}

/// Draws each frame over the one before at a terminal, and elsewhere below it.
pub struct Screen<'a> {
    scenario: &'a Scenario,
    lines_drawn: usize,
}

impl<'a> Screen<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, lines_drawn: 0 }
    }

    /// For when something else has been printed below the last frame.
    pub fn start_afresh(&mut self) {
        self.lines_drawn = 0;
    }

    pub fn show(&mut self, frame: &Frame) -> Result<()> {
        let (rows, columns) = Term::stdout().size_checked().unwrap_or((30, 80));
        let marks =
            picture::terminal::draw(self.scenario, frame, i64::from(columns.max(12) - 2), i64::from(rows.max(10) - 6));
        let rule = "─".repeat(marks[0].len());
        let populations = frame.agents.iter().counts_by(|agent| agent.species.index());
        let species = self.scenario.species.iter().enumerate().map(|(index, kind)| {
            format!(
                "{} {} {}",
                paint(kind.sprite.glyph, kind.color),
                printable(&kind.name),
                populations.get(&index).unwrap_or(&0)
            )
        });
        let obstacles = self.scenario.obstacles.iter().unique_by(|obstacle| picture::terminal::glyph(obstacle.texture));
        let obstacles = obstacles.map(|obstacle| {
            format!("{} {}", paint(picture::terminal::glyph(obstacle.texture), obstacle.color), obstacle.texture)
        });
        let legend = format!("Tick {}   {}", frame.tick, species.chain(obstacles).join("   "));

        let mut lines = vec![truncate_str(&legend, columns.into(), "…").into_owned(), format!("┌{rule}┐")];
        lines.extend(marks.iter().map(|row| {
            format!(
                "│{}│",
                row.iter().map(|mark| mark.map_or(" ".to_owned(), |(glyph, color)| paint(glyph, color))).join("")
            )
        }));
        lines.push(format!("└{rule}┘"));
        let mut text = lines.join("\n");
        if io::stdout().is_terminal() && self.lines_drawn > 0 {
            // Up to the first line of the last frame; then each line erases what is left of the old one.
            text = format!("\x1b[{}F{}", self.lines_drawn, lines.join("\x1b[K\n"));
        }
        self.lines_drawn = lines.len();
        Ok(writeln!(io::stdout(), "{text}")?)
    }
}

/// In the nearest of the 216 colours that nearly every terminal has.
fn paint(glyph: char, Color(rgb): Color) -> String {
    let [red, green, blue] = rgb.map(|level| level.saturating_sub(35) / 40);
    Style::new().color256(16 + 36 * red + 6 * green + blue).apply_to(glyph).to_string()
}
