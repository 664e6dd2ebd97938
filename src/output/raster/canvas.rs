//! Pixels as indexes into a palette, which is what GIF and a small PNG want.

use std::convert::Infallible;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Line, PrimitiveStyle, Rectangle};
use embedded_graphics::text::{Baseline, Text};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::scenario::{Color, Sprite};

/// The transparent index, which is never drawn. In a GIF it lets the previous frame show through.
pub const SEE_THROUGH: u8 = 0;

/// An image whose pixels are indexes into a palette.
pub struct Canvas {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<u8>,
    /// Only grows, so an index means the same in every frame.
    palette: Vec<Color>,
    indexes: FxHashMap<Color, u8>,
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            pixels: vec![0; (width * height) as usize],
            palette: vec![Color::hex(0)],
            indexes: FxHashMap::default(),
        }
    }

    /// For a picture of more colours than a palette has, which are then matched to these.
    pub fn with_palette(mut self, colors: impl Iterator<Item = Color>) -> Self {
        colors.for_each(|color| _ = self.index(color));
        self
    }

    /// Row by row.
    pub fn set_all(&mut self, colors: impl Iterator<Item = Color>) {
        let mut last = (Color::hex(0), self.index(Color::hex(0)));
        for (at, color) in colors.enumerate().take(self.pixels.len()) {
            if color != last.0 {
                last = (color, self.index(color));
            }
            self.pixels[at] = last.1;
        }
    }

    pub fn palette_bytes(&self) -> Vec<u8> {
        self.palette.iter().flat_map(|color| color.0).collect()
    }

    pub fn set(&mut self, at: Point, color: Color) {
        if self.bounding_box().contains(at) {
            self.pixels[at.y as usize * self.width as usize + at.x as usize] = self.index(color);
        }
    }

    pub fn fill(&mut self, area: Rectangle, color: Color) {
        area.points().for_each(|at| self.set(at, color));
    }

    pub fn line(&mut self, from: Point, to: Point, width: u32, color: Color) {
        let Ok(()) = Line::new(from, to)
            .into_styled(PrimitiveStyle::with_stroke(rgb(color), width))
            .draw(self);
    }

    /// Cut short at `room` pixels.
    pub fn text(&mut self, text: &str, top_left: Point, room: u32, font: &MonoFont, color: Color) {
        let fitting: String = text
            .chars()
            .filter(|c| !c.is_control())
            .take((room / font.character_size.width) as usize)
            .collect();
        let style = MonoTextStyle::new(font, rgb(color));
        let Ok(_) = Text::with_baseline(&fitting, top_left, style, Baseline::Top).draw(self);
    }

    /// Draws a sprite so that its longer side is `side` pixels, within `clip`.
    pub fn sprite(&mut self, sprite: &Sprite, centre: Point, side: u32, clip: Rectangle) {
        let scaled = |length: usize| (length as u32 * side).div_ceil(sprite.side() as u32);
        let size = Size::new(scaled(sprite.width()), scaled(sprite.pixels.len()));
        let area = Rectangle::with_center(centre, size);
        let source = |offset: i32| (2 * offset as usize + 1) * sprite.side() / (2 * side as usize);
        for at in area.intersection(&clip).points() {
            let offset = at - area.top_left;
            let row = sprite.pixels.get(source(offset.y));
            if let Some(Some(color)) = row.and_then(|row| row.get(source(offset.x))) {
                self.set(at, *color);
            }
        }
    }

    /// Once the palette is full, a new colour takes the nearest one.
    fn index(&mut self, color: Color) -> u8 {
        let palette = &mut self.palette;
        *self.indexes.entry(color).or_insert_with(|| {
            if palette.len() < 256 {
                palette.push(color);
            }
            let distance = |other: Color| {
                (0..3)
                    .map(|i| u32::from(color.0[i].abs_diff(other.0[i])).pow(2))
                    .sum::<u32>()
            };
            palette[1..]
                .iter()
                .copied()
                .position_min_by_key(distance)
                .map_or(1, |position| position as u8 + 1)
        })
    }
}

fn rgb(Color([red, green, blue]): Color) -> Rgb888 {
    Rgb888::new(red, green, blue)
}

impl OriginDimensions for Canvas {
    fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }
}

impl DrawTarget for Canvas {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        pixels
            .into_iter()
            .for_each(|Pixel(at, color)| self.set(at, Color([color.r(), color.g(), color.b()])));
        Ok(())
    }
}
