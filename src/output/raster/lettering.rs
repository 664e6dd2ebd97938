//! Names in a picture. The pixel fonts have only Latin-1, so a scenario with other letters uses the posters' fonts.

use std::cell::RefCell;

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::prelude::*;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::PAPER;
use super::canvas::Canvas;
use crate::output::svg::{Coverage, Typesetter};
use crate::scenario::{Color, Scenario};

/// The levels of anti-aliasing. The palette has room for few.
const SHADES: u32 = 5;
/// Accents and other scripts need more room than a pixel font's line has.
const EXTRA_HEIGHT: u32 = 3;

/// A text, and the size of its box.
type SizedText = (String, [u32; 2]);

/// A writer of names onto a canvas, in a pixel font or a vector font.
pub struct Lettering {
    typesetter: Option<Typesetter>,
    /// Memoised, since every frame has the same names.
    lines: RefCell<FxHashMap<SizedText, Option<Coverage>>>,
}

impl Lettering {
    pub fn new(scenario: &Scenario) -> Self {
        let species = scenario.species.iter().map(|species| &species.name);
        let obstacles = scenario.obstacles.iter().map(|obstacle| &obstacle.name);
        let names = species.chain(obstacles).chain([&scenario.name]).join("");
        let is_western = names.chars().all(|letter| u8::try_from(letter).is_ok());
        Self {
            typesetter: (!is_western).then(|| Typesetter::for_text(&names)),
            lines: RefCell::default(),
        }
    }

    /// The letters that no font has.
    pub fn missing(&self) -> &[char] {
        self.typesetter
            .as_ref()
            .map_or(&[], |typesetter| &typesetter.missing)
    }

    /// Cut short at `room` pixels.
    pub fn write(
        &self,
        canvas: &mut Canvas,
        text: &str,
        top_left: Point,
        room: u32,
        font: &MonoFont,
        color: Color,
    ) {
        let Some(typesetter) = &self.typesetter else {
            return canvas.text(text, top_left, room, font, color);
        };
        let size = [room, font.character_size.height + EXTRA_HEIGHT];
        let is_heading = font.character_size.height > 13;
        let mut lines = self.lines.borrow_mut();
        let line = lines.entry((text.to_owned(), size));
        let Some(Coverage { width, pixels }) =
            line.or_insert_with(|| typesetter.line(text, size, is_heading))
        else {
            return;
        };
        for (covered, at) in pixels.iter().zip(0u32..) {
            let shade = (u32::from(*covered) * SHADES + 127) / 255;
            if shade > 0 {
                let place = Point::new((at % *width) as i32, (at / *width) as i32 - 2);
                canvas.set(top_left + place, PAPER.towards(color, shade * 100 / SHADES));
            }
        }
    }
}
