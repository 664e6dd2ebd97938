//! The steps of a ring as pixels, each above its caption.

use itertools::Itertools;
use maud::{Markup, html};
use resvg::tiny_skia::{self, Pixmap, Transform};
use resvg::usvg::Tree;
use rustc_hash::FxHashMap;

use super::fonts::Fonts;
use super::lettering::wrapped;
use super::linked_list::ListLayout;
use super::{PALETTE, document, png};
use crate::error::{Error, Result};
use crate::output::raster::Canvas;
use crate::report::{RingStep, RingSteps};
use crate::scenario::Color;

const NARROWEST: f64 = 620.0;
const MARGIN: f64 = 20.0;
const CAPTION: f64 = 17.0;
const CAPTION_LINES: usize = 3;
const LINE_HEIGHT: f64 = 23.0;
/// As many of each colour as fill a GIF's palette.
const TINTS: u32 = 32;

/// A renderer of a ring's steps.
pub struct ListPainter<'a> {
    layout: ListLayout<'a>,
    /// In units of the drawing.
    size: [f64; 2],
    fonts: Fonts,
    /// The letters that no font has.
    pub missing: Vec<char>,
    /// Setting type is the slow part, and a ring has few different parts.
    parsed: FxHashMap<String, Tree>,
    pixmap: Pixmap,
    canvas: Canvas,
}

impl<'a> ListPainter<'a> {
    /// `width` is in pixels.
    pub fn new(ring: &'a RingSteps, width: u32) -> Result<Self> {
        let layout = ListLayout::new(&ring.places);
        let below = CAPTION_LINES as f64 * LINE_HEIGHT + MARGIN / 2.0;
        let size = [
            layout.width.max(NARROWEST),
            layout.height + MARGIN / 2.0 + below,
        ];
        let height = (f64::from(width) * size[1] / size[0]).round() as u32;
        let names = ring.places.iter().map(|place| &place.name);
        let text = names
            .chain(ring.steps.iter().map(|step| &step.caption))
            .join("");
        let (fonts, missing) = Fonts::for_text(&text);
        let inks = PALETTE.iter().filter(|(name, _)| *name != "card");
        let tints = inks.cartesian_product(1..=TINTS).map(|((_, ink), tint)| {
            let on_white = |level: u8| 255 - (u32::from(255 - level) * tint / TINTS) as u8;
            Color(Color::hex(*ink).0.map(on_white))
        });
        // The last colours find no room, so the palest go there.
        let tints = tints.collect_vec().into_iter().rev();
        Ok(Self {
            pixmap: Pixmap::new(width, height)
                .ok_or_else(|| Error::failed("the picture has no size"))?,
            canvas: Canvas::new(width, height)
                .with_palette(std::iter::once(Color([255; 3])).chain(tints)),
            parsed: FxHashMap::default(),
            layout,
            size,
            fonts,
            missing,
        })
    }

    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    pub fn paint(&mut self, step: &RingStep) -> Result<&Canvas> {
        let ([width, _], radius) = (self.size, self.layout.height / 2.0);
        self.pixmap.fill(tiny_skia::Color::WHITE);
        let lines = wrapped(&step.caption, CAPTION, width - 2.0 * MARGIN, CAPTION_LINES);
        let heading = html! { text.strong x=(MARGIN - width / 2.0) y=(12.0 - radius) font-size="18" { (step.heading()) } };
        let caption = html! { @for (at, line) in lines.iter().enumerate() {
            text y=(radius + (at as f64 + 0.5) * LINE_HEIGHT) font-size=(CAPTION) text-anchor="middle" { (line) }
        } };
        let parts = self.layout.parts(step).into_iter().map(|(_, part)| part);
        parts
            .chain([heading, caption])
            .try_for_each(|part| self.draw(part))?;
        let pixels = self.pixmap.data().chunks_exact(4);
        self.canvas
            .set_all(pixels.map(|pixel| Color([pixel[0], pixel[1], pixel[2]])));
        Ok(&self.canvas)
    }

    fn draw(&mut self, part: Markup) -> Result<()> {
        if !self.parsed.contains_key(&part.0) {
            let (x, y) = (self.size[0] / 2.0, (self.layout.height + MARGIN) / 2.0);
            let svg = document(
                self.size,
                html! { g transform=(format!("translate({x} {y})")) { (part) } },
            );
            self.parsed
                .insert(part.0.clone(), png::parse(&svg, &self.fonts)?);
        }
        let scale = self.pixmap.width() as f32 / self.size[0] as f32;
        let transform = Transform::from_scale(scale, scale);
        resvg::render(&self.parsed[&part.0], transform, &mut self.pixmap.as_mut());
        Ok(())
    }
}
