//! A frame as coloured characters.

use itertools::Itertools;

use crate::scenario::{Color, Frame, Point, Scenario, Texture};

/// One character of a map in the terminal, or `None` for bare ground.
pub type Glyph = Option<(char, Color)>;

/// A producer with less than half of its energy.
pub const SEEDLING: char = '.';

/// A character for each species: its sprite's, or if that is taken, a letter of its name.
pub fn species_glyphs(scenario: &Scenario) -> Vec<char> {
    let mut glyphs = Vec::new();
    for species in &scenario.species {
        let letters = species
            .name
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .chain('A'..='Z');
        let free = std::iter::once(species.sprite.glyph)
            .chain(letters)
            .find(|glyph| !glyphs.contains(glyph));
        glyphs.push(free.unwrap_or('?'));
    }
    glyphs
}

pub fn glyph(texture: Texture) -> char {
    match texture {
        Texture::Fence => '#',
        Texture::Water => '~',
        Texture::Rock => '▓',
        Texture::Hedge => '░',
    }
}

/// The world in rows of marks, within `columns` by `rows`. A character is twice as tall as it is wide.
pub fn draw(scenario: &Scenario, frame: &Frame, columns: i64, rows: i64) -> Vec<Vec<Glyph>> {
    let Scenario { width, height, .. } = *scenario;
    let (columns, rows) = (
        (2 * rows * width / height).clamp(1, columns),
        (columns * height / width / 2).clamp(1, rows),
    );
    let cell = |at: Point| {
        let row = (at.y * rows / height).clamp(0, rows - 1);
        let column = (at.x * columns / width).clamp(0, columns - 1);
        (row as usize, column as usize)
    };
    let mut marks = vec![vec![None; columns as usize]; rows as usize];
    for (obstacle, &centre) in scenario.obstacles.iter().zip(&frame.obstacle_centres) {
        let half = obstacle.shape.half_size();
        let ((top, left), (bottom, right)) = (cell(centre - half), cell(centre + half));
        for (row, column) in (top..=bottom).cartesian_product(left..=right) {
            // Testing a horizontal and a vertical line through the cell catches a fence thinner than the cell.
            let at = |x: usize, y: usize| {
                Point {
                    x: x as i64 * width / (2 * columns),
                    y: y as i64 * height / (2 * rows),
                } - centre
            };
            let (x, y) = (2 * column + 1, 2 * row + 1);
            if obstacle.shape.meets(at(x - 1, y), at(x + 1, y))
                || obstacle.shape.meets(at(x, y - 1), at(x, y + 1))
            {
                marks[row][column] = Some((glyph(obstacle.texture), obstacle.color));
            }
        }
    }
    let glyphs = species_glyphs(scenario);

    // Where several share a cell, a consumer is shown before a producer, and a later species before an earlier.
    let mut layers = vec![vec![None; columns as usize]; rows as usize];
    for agent in &frame.agents {
        let ((row, column), kind) = (cell(agent.at), &scenario.species[agent.species.index()]);
        let layer = Some((!kind.is_producer(), agent.species));
        if layer < layers[row][column] {
            continue;
        }
        layers[row][column] = layer;
        let is_seedling = kind.is_producer() && 2 * agent.energy < kind.max_energy;
        let own = glyphs[agent.species.index()];
        marks[row][column] = Some((if is_seedling { SEEDLING } else { own }, kind.color));
    }
    marks
}
