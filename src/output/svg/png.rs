//! A poster, or a line of text, as pixels.

use maud::html;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::fonts::Fonts;
use super::{Poster, lettering};
use crate::error::{Error, Result};
use crate::message::Setting;

/// Pixels to a unit of the drawing, which keeps it sharp on a phone.
const USUAL_SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 100e6;

/// A poster encoded as PNG.
pub struct Png {
    pub bytes: Vec<u8>,
    /// The letters that no font has.
    pub missing: Vec<char>,
}

/// A rasteriser of lines of text in vector fonts.
pub struct Typesetter {
    fonts: Fonts,
    /// The letters that no font has.
    pub missing: Vec<char>,
}

/// An alpha mask: how much of each pixel a line of text covers, from 0 to 255.
pub struct Coverage {
    pub width: u32,
    /// Row by row.
    pub pixels: Vec<u8>,
}

impl Typesetter {
    /// `text` has every letter that will be needed.
    pub fn for_text(text: &str) -> Self {
        let (fonts, missing) = Fonts::for_text(text);
        Self { fonts, missing }
    }

    /// Cut short to fit a box of this many pixels.
    pub fn line(&self, text: &str, [width, height]: [u32; 2], is_bold: bool) -> Option<Coverage> {
        let size = f64::from(height) * 0.8;
        let svg = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) {
                text y=(size.round()) font-size=(size) font-weight=(if is_bold { "bold" } else { "normal" }) {
                    (lettering::fitted(text, size, width.into()))
                }
            }
        };
        let tree = parse(&svg.0, &self.fonts).ok()?;
        let mut pixmap = Pixmap::new(width, height)?;
        resvg::render(&tree, Transform::default(), &mut pixmap.as_mut());
        let pixels = pixmap.pixels().iter().map(|pixel| pixel.alpha()).collect();
        Some(Coverage { width, pixels })
    }
}

pub(super) fn parse(svg: &str, fonts: &Fonts) -> Result<Tree> {
    let resolvers = Resolvers {
        font: fonts,
        ..Resolvers::default()
    };
    Tree::from_str(svg, &Options::default(), &resolvers).map_err(|cause| failed(&cause))
}

fn failed(cause: &dyn std::error::Error) -> Error {
    Error::failed(format!("cannot draw the picture: {cause}"))
}

impl Poster {
    /// `width` is in pixels.
    pub fn png(&self, width: Option<u32>) -> Result<Png> {
        let (fonts, missing) = Fonts::for_text(&self.svg);
        let tree = parse(&self.svg, &fonts)?;

        let size = tree.size();
        let scale = width.map_or(USUAL_SCALE, |width| width as f32 / size.width());
        let [width, height] = [size.width(), size.height()].map(|length| (length * scale).round());
        let pixmap =
            (width * height <= MOST_PIXELS).then(|| Pixmap::new(width as u32, height as u32));
        let mut pixmap = pixmap.flatten().ok_or_else(|| {
            let cause = format!("a picture of {width} by {height} pixels is too large");
            Error::usage(cause).hint(message!("give a smaller {}", Setting::Size))
        })?;
        let transform = Transform::from_scale(scale, scale);
        resvg::render(&tree, transform, &mut pixmap.as_mut());
        let bytes = pixmap.encode_png().map_err(|cause| failed(&cause))?;
        Ok(Png { bytes, missing })
    }
}
