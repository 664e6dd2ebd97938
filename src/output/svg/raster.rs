//! A poster as a PNG.

use std::sync::Arc;

use itertools::Itertools;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use skrifa::{FontRef, MetadataProvider};

use super::Poster;
use super::lettering::is_built_in;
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
        let (fonts, missing) = fonts_for(&self.svg);
        let font = &FontdbResolver::new(|| fonts);
        let resolvers = Resolvers {
            font,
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

/// The built-in fonts, then those of the system that have the letters which these lack, and the letters that are left.
fn fonts_for(text: &str) -> (Database, Vec<char>) {
    let mut fonts = Database::new();
    for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(Source::Binary(Arc::new(font)));
    }
    let lacking = text
        .chars()
        .filter(|letter| !letter.is_ascii() && !is_built_in(*letter));
    let mut lacking = lacking.unique().collect_vec();
    let mut installed = Database::new();
    // Only then, so that most pictures are the same on every machine.
    if !lacking.is_empty() {
        installed.load_system_fonts();
    }
    let unlikeness = |face: &&FaceInfo| {
        let is_sans = face
            .families
            .iter()
            .any(|(name, _)| name.contains("Sans") && !name.contains("Mono"));
        (
            !is_sans,
            face.style != Style::Normal,
            face.weight.0.abs_diff(Weight::NORMAL.0),
        )
    };
    for face in installed.faces().sorted_by_key(unlikeness) {
        let before = lacking.len();
        installed.with_face_data(face.id, |data, index| {
            if let Ok(letters) = FontRef::from_index(data, index).map(|font| font.charmap()) {
                lacking.retain(|letter| letters.map(*letter).is_none());
            }
        });
        if lacking.len() < before {
            fonts.push_face_info(face.clone());
        }
    }
    (fonts, lacking)
}
