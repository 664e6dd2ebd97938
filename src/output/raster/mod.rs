//! A landscape's frames as pictures: for files, and for the terminal.

mod canvas;
pub mod encode;
mod lettering;
mod map;
mod panel;
pub mod terminal;

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;

pub use self::canvas::Canvas;
use self::lettering::Lettering;
use self::map::Map;
use self::panel::SidePanel;
use crate::scenario::{Color, Frame, Scenario};

const PAPER: Color = Color::hex(0xfb_faf5);
const MARGIN: u32 = 14;

/// A renderer of a landscape's frames, each as a map with a side panel.
pub struct Painter<'a> {
    map: Map<'a>,
    panel: SidePanel<'a>,
    canvas: Canvas,
    /// The pixels that every frame starts from.
    backdrop: Vec<u8>,
}

impl<'a> Painter<'a> {
    /// `populations` are by species, then by tick. `width` is the whole picture's, from 200 on.
    pub fn new(scenario: &'a Scenario, populations: Vec<Vec<u64>>, width: u32) -> Self {
        let panel_width = (width / 4).max(130).min(width / 3);
        let room = i64::from(width - panel_width - 3 * MARGIN);
        let fit = |length: i64| (length * room / scenario.width.max(scenario.height)).max(1) as u32;
        let map_size = Size::new(fit(scenario.width), fit(scenario.height));
        let height = map_size.height.max(SidePanel::least_height(scenario));
        let corner = Point::new(MARGIN as i32, MARGIN as i32);
        let crowd: u64 = populations
            .iter()
            .filter_map(|ticks| ticks.iter().max())
            .sum();
        let map = Map {
            scenario,
            area: Rectangle::new(
                corner + (Size::new(room as u32, height) - map_size) / 2,
                map_size,
            ),
            area_per_agent: f64::from(map_size.width * map_size.height) / crowd.max(1) as f64,
        };
        let area = Rectangle::new(
            corner + Size::new(room as u32 + MARGIN, 0),
            Size::new(panel_width, height),
        );

        let mut canvas = Canvas::new(width, height + 2 * MARGIN);
        canvas.fill(canvas.bounding_box(), PAPER);
        canvas.fill(map.area.offset(1), Color::hex(0xb9_b690));
        map.draw_ground(&mut canvas);
        Self {
            map,
            panel: SidePanel {
                scenario,
                populations,
                area,
                lettering: Lettering::new(scenario),
            },
            backdrop: canvas.pixels.clone(),
            canvas,
        }
    }

    /// The letters of the scenario's names that no font has.
    pub fn missing_letters(&self) -> &[char] {
        self.panel.lettering.missing()
    }

    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    pub fn paint(&mut self, frame: &Frame) -> &Canvas {
        self.canvas.pixels.copy_from_slice(&self.backdrop);
        self.map.draw(&mut self.canvas, frame);
        self.panel.draw(&mut self.canvas, frame.tick);
        &self.canvas
    }
}
