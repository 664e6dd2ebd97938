//! A poster as a PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::Poster;
use super::fonts::Fonts;
use crate::error::{Error, Result};

/// Pixels to a unit of the drawing, which keeps it sharp on a phone.
const USUAL_SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 100e6;

pub struct Png {
    pub bytes: Vec<u8>,
    /// The letters that no font has.
    pub missing: Vec<char>,
}

impl Poster {
    /// `width` is in pixels.
    pub fn png(&self, width: Option<u32>) -> Result<Png> {
        let (font, missing) = Fonts::for_text(&self.svg);
        let resolvers = Resolvers {
            font: &font,
            ..Resolvers::default()
        };
        let failed = |cause: &dyn std::error::Error| {
            Error::failed(format!("cannot draw the picture: {cause}"))
        };
        let tree = Tree::from_str(&self.svg, &Options::default(), &resolvers)
            .map_err(|cause| failed(&cause))?;

        let size = tree.size();
        let scale = width.map_or(USUAL_SCALE, |width| width as f32 / size.width());
        let [width, height] = [size.width(), size.height()].map(|length| (length * scale).round());
        let pixmap =
            (width * height <= MOST_PIXELS).then(|| Pixmap::new(width as u32, height as u32));
        let mut pixmap = pixmap.flatten().ok_or_else(|| {
            Error::usage(format!(
                "a picture of {width} by {height} pixels is too large"
            ))
            .hint("give a smaller --size")
        })?;
        resvg::render(
            &tree,
            Transform::from_scale(scale, scale),
            &mut pixmap.as_mut(),
        );
        Ok(Png {
            bytes: pixmap.encode_png().map_err(|cause| failed(&cause))?,
            missing,
        })
    }
}
