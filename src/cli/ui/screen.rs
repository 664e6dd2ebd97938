//! A landscape or a ring as an animation in the terminal.

use console::{Style, Term, truncate_str};
use itertools::Itertools;

use crate::error::Result;
use crate::model::words::printable;
use crate::output::raster::terminal::{SEEDLING, draw, glyph, species_glyphs};
use crate::output::text_ring;
use crate::report::{RingPlace, RingStep};
use crate::scenario::{Color, Frame, Scenario};

/// Draws each frame over the one before at a terminal, and elsewhere below it.
#[derive(Default)]
pub struct Screen {
    lines_drawn: usize,
}

impl Screen {
    /// For when something else has been printed below the last frame.
    pub fn start_afresh(&mut self) {
        self.lines_drawn = 0;
    }

    /// Makes room for lines that are to stay, above the next frame.
    pub fn erase(&mut self) -> Result<()> {
        let (screen, lines) = (Term::stdout(), std::mem::take(&mut self.lines_drawn));
        if screen.is_term() && lines > 0 {
            screen.clear_last_lines(lines)?;
        }
        Ok(())
    }

    pub fn show_ring(&mut self, places: &[RingPlace], step: &RingStep) -> Result<()> {
        let (rows, columns) = size();
        self.put(&text_ring::draw(
            places,
            step,
            [columns.into(), rows.into()],
        ))
    }

    pub fn show(&mut self, scenario: &Scenario, frame: &Frame) -> Result<()> {
        let (rows, columns) = size();
        let marks = draw(
            scenario,
            frame,
            i64::from(columns.max(12) - 2),
            i64::from(rows.max(10) - 7),
        );
        let rule = "─".repeat(marks[0].len());
        let [census, key] = legend(scenario, frame)
            .map(|line| truncate_str(&line, columns.into(), "…").into_owned());
        let mut lines = vec![census, format!("┌{rule}┐")];
        lines.extend(marks.iter().map(|row| {
            format!(
                "│{}│",
                row.iter()
                    .map(|mark| mark.map_or(" ".to_owned(), |(glyph, color)| paint(glyph, color)))
                    .join("")
            )
        }));
        lines.extend([format!("└{rule}┘"), key]);
        self.put(&lines)
    }

    fn put(&mut self, lines: &[String]) -> Result<()> {
        // Buffered, so that the terminal gets a frame in one piece and does not flicker.
        let screen = Term::buffered_stdout();
        let is_redrawn = screen.is_term() && self.lines_drawn > 0;
        if is_redrawn {
            screen.move_cursor_up(self.lines_drawn)?;
        }
        for line in lines {
            if is_redrawn {
                screen.clear_line()?;
            }
            screen.write_line(line)?;
        }
        self.lines_drawn = lines.len();
        Ok(screen.flush()?)
    }
}

/// Rows and columns.
fn size() -> (u16, u16) {
    Term::stdout().size_checked().unwrap_or((30, 80))
}

/// The line above the map, and the one below it.
fn legend(scenario: &Scenario, frame: &Frame) -> [String; 2] {
    let Scenario {
        species, obstacles, ..
    } = scenario;
    let entry = |glyph, color, label: &str| format!("{} {}", paint(glyph, color), printable(label));
    let mut populations = vec![0; species.len()];
    for agent in &frame.agents {
        populations[agent.species.index()] += 1;
    }
    let mut counted = species
        .iter()
        .zip(species_glyphs(scenario))
        .enumerate()
        .map(|(at, (kind, glyph))| {
            entry(
                glyph,
                kind.color,
                &format!("{} {}", kind.name, populations[at]),
            )
        });
    let seedling = species
        .iter()
        .find(|kind| kind.is_producer())
        .map(|kind| entry(SEEDLING, kind.color, "small plant"));
    let obstacles = obstacles
        .iter()
        .map(|obstacle| entry(glyph(obstacle.texture), obstacle.color, &obstacle.name));
    [
        format!("Tick {}   {}", frame.tick, counted.join("   ")),
        seedling.into_iter().chain(obstacles).join("   "),
    ]
}

/// In the nearest of the 216 colours that nearly every terminal has.
fn paint(glyph: char, Color(rgb): Color) -> String {
    let [red, green, blue] = rgb.map(|level| level.saturating_sub(35) / 40);
    Style::new()
        .color256(16 + 36 * red + 6 * green + blue)
        .apply_to(glyph)
        .to_string()
}
