//! The world itself: ground, obstacles and agents.

use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use itertools::Itertools;

use super::canvas::Canvas;
use crate::scenario::{self, Agent, Color, Frame, Obstacle, Scenario, Shape, Species, Texture};

const GROUND: Color = Color::hex(0xe9_e7c4);
const TUFT: Color = Color::hex(0xd6_d8a8);
const USUAL_SPRITE_SIDE: u32 = 13;
/// The largest of the built-in sprites.
const TREE_SIDE: u32 = 19;

/// The part of a picture that shows the world.
pub struct Map<'a> {
    pub scenario: &'a Scenario,
    pub area: Rectangle,
    /// The map's pixels divided by the peak number of agents.
    pub area_per_agent: f64,
}

impl Map<'_> {
    pub fn draw_ground(&self, canvas: &mut Canvas) {
        canvas.fill(self.area, GROUND);
        for at in self
            .area
            .offset(-3)
            .points()
            .filter(|at| noise(*at).is_multiple_of(700))
        {
            // A stem, and a blade to either side.
            (0..4).for_each(|up| canvas.set(at - Point::new(0, up), TUFT));
            for x in [-2i32, -1, 1, 2] {
                canvas.set(at + Point::new(x, -x.abs()), TUFT);
            }
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        let obstacles = self.scenario.obstacles.iter().zip(&frame.obstacle_centres);
        // A fence is thinner than a sprite, so it is drawn over the species that it blocks.
        let (fences, ground): (Vec<_>, Vec<_>) = obstacles.partition(|(obstacle, _)| {
            matches!(obstacle.shape, Shape::Rect { .. }) && obstacle.texture != Texture::Water
        });
        let stops = |species: usize| fences.iter().any(|(fence, _)| fence.blocks[species]);
        let is_stopped = (0..self.scenario.species.len()).map(stops).collect_vec();
        // Plants first, then eaters in the scenario's order; within each, the nearer overlap the farther.
        let species = |agent: &Agent| &self.scenario.species[agent.species.index()];
        let layer = |agent: &Agent| (!species(agent).is_producer()).then_some(agent.species);
        let agents = frame
            .agents
            .iter()
            .sorted_by_key(|agent| (layer(agent), agent.at.y));
        let (below, above): (Vec<_>, Vec<_>) = agents
            .partition(|agent| species(agent).is_producer() || is_stopped[agent.species.index()]);
        for (obstacles, agents) in [(ground, below), (fences, above)] {
            for (obstacle, centre) in obstacles {
                let half = self.pixels(obstacle.shape.half_size());
                let centre = self.area.top_left + self.pixels(*centre);
                draw_obstacle(canvas, obstacle, centre, half, self.area);
            }
            for agent in agents {
                let (kind, centre) = (species(agent), self.area.top_left + self.pixels(agent.at));
                let fullness = agent.energy as f64 / kind.max_energy as f64;
                draw_agent(canvas, kind, centre, self.side(kind), fullness, self.area);
            }
        }
    }

    fn pixels(&self, point: scenario::Point) -> Point {
        let scale = |length: i64| {
            (length * i64::from(self.area.size.width) / self.scenario.width).min(1 << 24) as i32
        };
        Point::new(scale(point.x), scale(point.y))
    }

    /// Pixel art looks best at a whole multiple of its size, so it shrinks only in a crowd.
    fn side(&self, species: &Species) -> u32 {
        let own = species.sprite.side() as u32;
        let is_a_small_plant = species.is_producer() && own < TREE_SIDE;
        let wanted = (self.area_per_agent.sqrt() * if is_a_small_plant { 0.9 } else { 1.3 })
            .clamp(3.0, 40.0) as u32;
        // Sprites of about one size get one multiple, or a hawk could come out smaller than its prey.
        let nominal = if own <= TREE_SIDE {
            own.min(USUAL_SPRITE_SIDE)
        } else {
            own
        };
        if 4 * wanted >= 3 * nominal {
            own * (wanted / nominal).max(1)
        } else {
            wanted * own / nominal
        }
    }
}

/// A plant grows with its energy, and an eater carries a health bar.
pub fn draw_agent(
    canvas: &mut Canvas,
    species: &Species,
    centre: Point,
    side: u32,
    fullness: f64,
    clip: Rectangle,
) {
    if species.is_producer() {
        let tenths = [7, 8, 10][((fullness * 3.0) as usize).min(2)];
        return canvas.sprite(&species.sprite, centre, (side * tenths).div_ceil(10), clip);
    }
    canvas.sprite(&species.sprite, centre, side, clip);
    if side >= 8 {
        let below = centre + Point::new(0, side as i32 / 2 + 3);
        let bar = Rectangle::with_center(below, Size::new(side, 4));
        let mut health = bar.offset(-1);
        health.size.width = (f64::from(health.size.width) * fullness.min(1.0)).ceil() as u32;
        let color = [0xff_6b57, 0xff_d23f, 0x7b_e070][((fullness * 3.0) as usize).min(2)];
        canvas.fill(bar.intersection(&clip), Color::hex(0x3a_3640));
        canvas.fill(health.intersection(&clip), Color::hex(color));
    }
}

pub fn draw_obstacle(
    canvas: &mut Canvas,
    obstacle: &Obstacle,
    centre: Point,
    half: Point,
    clip: Rectangle,
) {
    let half = half.component_max(Point::new(2, 2));
    let (color, is_upright) = (obstacle.color, half.y > half.x);
    for at in Rectangle::with_corners(centre - half, centre + half)
        .intersection(&clip)
        .points()
    {
        let offset = at - centre;
        let depth = match obstacle.shape {
            Shape::Circle { .. } => {
                half.x - f64::from(offset.x).hypot(offset.y.into()).round() as i32
            }
            Shape::Rect { .. } => (half.x - offset.x.abs()).min(half.y - offset.y.abs()),
        };
        let (x, y) = (offset.x + half.x, offset.y + half.y);
        let (along, across) = if is_upright {
            (y, offset.x)
        } else {
            (x, offset.y)
        };
        let pixel = match obstacle.texture {
            _ if depth < 0 => continue,
            Texture::Fence if along % 14 < 5 => {
                if depth == 0 || along % 14 % 4 == 0 {
                    color.darker()
                } else {
                    color.lighter()
                }
            }
            Texture::Fence if across.rem_euclid(4) == 0 || depth == 0 => continue,
            Texture::Fence => color,
            _ if depth == 0 => color.darker(),
            Texture::Water
                if depth < 4
                    || (y + [0, 1, 1, 0][x as usize / 2 % 4]) % 11 == 0
                        && (x + 13 * ((y + 1) / 11)) % 26 < 10 =>
            {
                color.lighter()
            }
            Texture::Rock if noise(Point::new(x / 3, y / 2)).is_multiple_of(17) => color.darker(),
            Texture::Rock if depth < 4 => {
                if i64::from(offset.x) * i64::from(half.y)
                    < -i64::from(offset.y) * i64::from(half.x)
                {
                    color.lighter()
                } else {
                    color.darker()
                }
            }
            Texture::Hedge => [color, color, color.darker(), color.lighter()]
                [noise(Point::new(x / 2, y / 2)) as usize % 4],
            _ => color,
        };
        canvas.set(at, pixel);
    }
}

/// A hash of a pixel's position, for textures that look irregular and stay still.
fn noise(at: Point) -> u32 {
    crc32fast::hash(&(at.x.wrapping_mul(7919) ^ at.y.wrapping_mul(104_729)).to_le_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_oak_is_larger_than_a_squirrel_in_any_crowd() {
        let scenario = crate::testing::scenario("hawks", &[]).unwrap();
        for area_per_agent in 1..2000 {
            let map = Map {
                scenario: &scenario,
                area: Rectangle::zero(),
                area_per_agent: f64::from(area_per_agent),
            };
            let [oak, squirrel] = [0, 1].map(|at| map.side(&scenario.species[at]));
            assert!(oak > squirrel, "{oak} and {squirrel} at {area_per_agent}");
        }
    }
}
