//! Checks an `[[obstacle]]`, and writes its defaults into it.

use super::file::{ObstacleFile, ShapeName};
use super::keys::{Keys, MAX_LENGTH, Names, SIZE};
use super::{Obstacle, Point, Shape, Texture};
use crate::error::Result;

pub fn check_obstacle(
    keys: &Keys,
    file: &mut ObstacleFile,
    (width, height): (f64, f64),
    names: &Names,
) -> Result<Obstacle> {
    let size =
        |key, value: Option<f64>| keys.amount(key, value.ok_or_else(|| keys.missing(key))?, SIZE);
    let (shape, usual_texture) = match file.shape {
        ShapeName::Circle => {
            keys.forbid(
                &[
                    ("width", file.width.is_some()),
                    ("height", file.height.is_some()),
                ],
                "a circle",
            )?;
            (
                Shape::Circle {
                    radius: size("radius", file.radius)?,
                },
                Texture::Rock,
            )
        }
        ShapeName::Rect => {
            keys.forbid(&[("radius", file.radius.is_some())], "a rect")?;
            (
                Shape::Rect {
                    width: size("width", file.width)?,
                    height: size("height", file.height)?,
                },
                Texture::Fence,
            )
        }
    };
    let blocked = keys.species(
        "blocks",
        file.blocks.get_or_insert_with(|| names.listed.clone()),
        names,
    )?;
    let mut blocks = vec![false; names.listed.len()];
    blocked
        .iter()
        .for_each(|species| blocks[species.index()] = true);
    let speed = |along: f64| keys.amount("velocity", along, -MAX_LENGTH..=MAX_LENGTH);
    let velocity = Point {
        x: speed(file.velocity[0])?,
        y: speed(file.velocity[1])?,
    };
    // A still obstacle may lie outside the world, so that --set can shrink the world around it.
    let (width, height) = if velocity == Point::default() {
        (MAX_LENGTH, MAX_LENGTH)
    } else {
        (width, height)
    };
    let texture = *file.look.get_or_insert(usual_texture);
    Ok(Obstacle {
        name: file.name.clone(),
        shape,
        start: Point {
            x: keys.amount("x", file.x, 0.0..=width)?,
            y: keys.amount("y", file.y, 0.0..=height)?,
        },
        velocity,
        blocks,
        color: keys.color(
            file.color
                .get_or_insert_with(|| texture.default_color().into()),
        )?,
        texture,
    })
}
