//! Checks an `[[obstacle]]`, and writes its defaults into it.

use super::file::{ObstacleFile, ShapeName};
use super::keys::{KeyChecker, MAX_LENGTH, SIZE, SpeciesNames};
use super::{Obstacle, Point, Shape, Texture};
use crate::error::Result;

pub fn check_obstacle(
    keys: &KeyChecker,
    file: &mut ObstacleFile,
    (width, height): (f64, f64),
    names: &SpeciesNames,
) -> Result<Obstacle> {
    let size =
        |key, value: Option<f64>| keys.amount(key, value.ok_or_else(|| keys.missing(key))?, SIZE);
    let (shape, usual_texture) = match file.shape {
        ShapeName::Circle => {
            let sides = [("width", file.width), ("height", file.height)];
            keys.forbid(&sides.map(|(key, side)| (key, side.is_some())), "a circle")?;
            let radius = size("radius", file.radius)?;
            (Shape::Circle { radius }, Texture::Rock)
        }
        ShapeName::Rect => {
            keys.forbid(&[("radius", file.radius.is_some())], "a rect")?;
            let width = size("width", file.width)?;
            let height = size("height", file.height)?;
            (Shape::Rect { width, height }, Texture::Fence)
        }
    };
    let blocked = file.blocks.get_or_insert_with(|| names.listed.clone());
    let mut blocks = vec![false; names.listed.len()];
    for species in keys.species("blocks", blocked, names)? {
        blocks[species.index()] = true;
    }
    let speed = |along: f64| keys.amount("velocity", along, -MAX_LENGTH..=MAX_LENGTH);
    let velocity = Point {
        x: speed(file.velocity[0])?,
        y: speed(file.velocity[1])?,
    };
    // A still obstacle may lie outside the world, so that an override can shrink the world around it.
    let (width, height) = if velocity == Point::default() {
        (MAX_LENGTH, MAX_LENGTH)
    } else {
        (width, height)
    };
    let texture = *file.look.get_or_insert(usual_texture);
    let color = file.color.get_or_insert(texture.default_color().into());
    Ok(Obstacle {
        name: file.name.clone(),
        shape,
        start: Point {
            x: keys.amount("x", file.x, 0.0..=width)?,
            y: keys.amount("y", file.y, 0.0..=height)?,
        },
        velocity,
        blocks,
        color: keys.color(color)?,
        texture,
    })
}
