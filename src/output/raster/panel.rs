//! Beside the map: the title, the tick, the legend and the population curves.

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::mono_font::iso_8859_1::{FONT_6X10, FONT_7X13, FONT_9X18_BOLD};
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use itertools::Itertools;

use super::canvas::Canvas;
use super::lettering::Lettering;
use super::map::{draw_agent, draw_obstacle};
use crate::scenario::{Color, Scenario, Shape};

const INK: Color = Color::hex(0x2a_2830);
const SOFT: Color = Color::hex(0x77_7480);
const RULE: Color = Color::hex(0xd9_d5c8);
const ROW: i32 = 22;

/// The part of a picture beside the map, with the legend and the population curves.
pub struct SidePanel<'a> {
    pub scenario: &'a Scenario,
    /// By species, then by tick.
    pub populations: Vec<Vec<u64>>,
    pub area: Rectangle,
    pub lettering: Lettering,
}

impl SidePanel<'_> {
    /// Room for the legend and the curves of a scenario of the usual size, however flat its world is.
    pub fn least_height(scenario: &Scenario) -> u32 {
        let legend =
            46 + ROW as u32 * (scenario.species.len() + scenario.obstacles.len()).min(10) as u32;
        (legend + 50 + 50 * scenario.species.len().min(5) as u32)
            .max(legend * 10 / 6 + 2)
            .max(320)
    }

    pub fn draw(&self, canvas: &mut Canvas, tick: u64) {
        let last_tick = self.populations.first().map_or(0, |ticks| ticks.len() - 1);
        self.write_name(canvas, &self.scenario.name, 0, &FONT_9X18_BOLD, INK);
        let progress = format!("tick {tick} of {last_tick}");
        self.write(canvas, &progress, (0, 21), &FONT_7X13, SOFT);
        let legend_end = self.legend(canvas, 46, tick as usize);
        let room = self.area.size.height as i32 - legend_end - 10;
        let curves = self.populations.len().min((room / 44).max(1) as usize);
        let height = (room / curves as i32).min(130);
        for species in 0..curves {
            let top = self.area.size.height as i32 - (curves - species) as i32 * height;
            self.curve(canvas, species, top, height, tick as usize);
        }
    }

    /// Returns the y at which the legend ends. It takes at most six tenths of the height.
    fn legend(&self, canvas: &mut Canvas, top: i32, tick: usize) -> i32 {
        let (species, obstacles) = (&self.scenario.species, &self.scenario.obstacles);
        let fitting = ((self.area.size.height as i32 * 6 / 10 - top) / ROW).max(2) as usize;
        let entries = species.len() + obstacles.len();
        let listed = if entries > fitting {
            fitting - 1
        } else {
            entries
        };
        let mut y = top;
        for entry in 0..listed {
            let centre = self.area.top_left + Point::new(9, y + 7);
            let (name, count) = match species.get(entry) {
                Some(kind) => {
                    let side = (kind.sprite.side() as u32).clamp(12, 18);
                    canvas.sprite(&kind.sprite, centre, side, self.area);
                    (&kind.name, self.populations[entry][tick].to_string())
                }
                None => {
                    let obstacle = &obstacles[entry - species.len()];
                    let half = if matches!(obstacle.shape, Shape::Circle { .. }) {
                        Point::new(8, 8)
                    } else {
                        Point::new(9, 3)
                    };
                    draw_obstacle(canvas, obstacle, centre, half, self.area);
                    (&obstacle.name, String::new())
                }
            };
            let count_at = self.area.size.width as i32 - 7 * count.len() as i32;
            let at = self.area.top_left + Point::new(27, y + 1);
            let room = (count_at - 29).max(0) as u32;
            self.lettering
                .write(canvas, name, at, room, &FONT_7X13, INK);
            self.write(canvas, &count, (count_at, y + 1), &FONT_7X13, INK);
            y += ROW;
        }
        if listed < entries {
            let rest = format!("and {} more", entries - listed);
            self.write(canvas, &rest, (27, y), &FONT_7X13, SOFT);
            y += ROW;
        }
        self.energy_key(canvas, y + 4)
    }

    fn energy_key(&self, canvas: &mut Canvas, top: i32) -> i32 {
        self.write(canvas, "energy, low to high", (0, top), &FONT_6X10, SOFT);
        let examples = self
            .scenario
            .species
            .iter()
            .unique_by(|species| species.is_producer());
        for (slot, (species, fullness)) in examples.cartesian_product([0.2, 0.55, 1.0]).enumerate()
        {
            let centre = self.area.top_left
                + Point::new(9 + 18 * slot as i32 + 8 * (slot as i32 / 3), top + 22);
            draw_agent(canvas, species, centre, 13, fullness, self.area);
        }
        top + 34
    }

    /// Each species has its own scale, or hawks would lie flat under oaks.
    fn curve(&self, canvas: &mut Canvas, species: usize, top: i32, height: i32, tick: usize) {
        let (kind, values) = (&self.scenario.species[species], &self.populations[species]);
        let peak = values.iter().copied().max().unwrap_or(0);
        let heading = format!("{}, peak {peak}", kind.name);
        self.write_name(canvas, &heading, top + 6, &FONT_6X10, SOFT);
        let (width, rise) = (self.area.size.width as usize - 1, height - 22);
        let last = (values.len() - 1).max(1);
        let origin = self.area.top_left + Point::new(0, top + height - 1);
        let point = |column: usize| {
            let at = column * last / width;
            let part = (column * last % width) as f64 / width as f64;
            let value = values[at] as f64 * (1.0 - part)
                + values.get(at + 1).map_or(0.0, |next| *next as f64 * part);
            let up = (value / peak.max(1) as f64 * f64::from(rise)).round() as i32;
            origin + Point::new(column as i32, -up)
        };
        let points = (0..=tick * width / last).map(point).collect_vec();
        let wash = kind.color.towards(super::PAPER, 78);
        points
            .iter()
            .for_each(|point| canvas.line(*point, Point::new(point.x, origin.y), 1, wash));
        canvas.line(origin, origin + Point::new(width as i32, 0), 1, RULE);
        points
            .iter()
            .tuple_windows()
            .for_each(|(from, to)| canvas.line(*from, *to, 2, kind.color));
    }

    /// Writes a whole line that may hold any script.
    fn write_name(&self, canvas: &mut Canvas, text: &str, y: i32, font: &MonoFont, ink: Color) {
        let (at, room) = (self.area.top_left + Point::new(0, y), self.area.size.width);
        self.lettering.write(canvas, text, at, room, font, ink);
    }

    fn write(&self, canvas: &mut Canvas, text: &str, at: (i32, i32), font: &MonoFont, ink: Color) {
        let room = self.area.size.width.saturating_sub(at.0.max(0) as u32);
        canvas.text(text, self.area.top_left + Point::from(at), room, font, ink);
    }
}
