//! The fonts of a PNG. The renderer's own choice for another script would take no account of bold.

use std::sync::Arc;

use itertools::Itertools;
use resvg::usvg::fontdb::{Database, FaceInfo, Style, Weight};
use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use skrifa::{FontRef, MetadataProvider};

use super::lettering::is_built_in;
use crate::sorting::Ordered;

/// The fonts of a picture, each with the weight that it is used for, the built-in ones first.
pub struct Fonts(Vec<(Weight, FontData)>);

impl Fonts {
    /// The built-in fonts, plus system fonts for the letters that those lack. Also returns the letters that no font has.
    pub fn for_text(text: &str) -> (Self, Vec<char>) {
        let lacking = text
            .chars()
            .filter(|letter| !letter.is_ascii() && !is_built_in(*letter));
        let lacking = lacking.unique().collect_vec();
        let mut installed = Database::new();
        // System fonts are loaded only if needed, so that most pictures are the same on every machine.
        if !lacking.is_empty() {
            installed.load_system_fonts();
        }
        let (mut fonts, mut missing) = (Vec::new(), Vec::new());
        for (weight, built_in) in [
            (Weight::NORMAL, dejavu::sans::regular()),
            (Weight::BOLD, dejavu::sans::bold()),
        ] {
            let data = Arc::new(built_in);
            fonts.push((weight, FontData { data, index: 0 }));
            missing.clone_from(&lacking);
            for face in installed
                .faces()
                .ordered_by_key(|face| mismatch(face, weight))
            {
                installed.with_face_data(face.id, |data, index| {
                    let before = missing.len();
                    missing.retain(|letter| !has_letter(data, index, *letter));
                    if missing.len() < before {
                        let data = Arc::new(data.to_vec());
                        fonts.push((weight, FontData { data, index }));
                    }
                });
            }
        }
        (Self(fonts), missing)
    }

    fn as_heavy_as(&self, font: &Font) -> impl Iterator<Item = (FontKey, &FontData)> {
        let weight = Weight(font.weight());
        let numbered = self.0.iter().zip(0..);
        numbered
            .filter(move |((own, _), _)| *own == weight)
            .map(|((_, face), at)| (FontKey(at), face))
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        self.as_heavy_as(font).next().map(|(key, _)| key)
    }

    fn select_fallback(&self, letter: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let mut unused = self
            .as_heavy_as(font)
            .filter(|(key, _)| !used.contains(key));
        let (key, _) =
            unused.find(|(_, face)| has_letter((*face.data).as_ref(), face.index, letter))?;
        Some(key)
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.0.get(key.0 as usize).map(|(_, face)| face.clone())
    }
}

fn has_letter(data: &[u8], index: u32, letter: char) -> bool {
    FontRef::from_index(data, index).is_ok_and(|font| font.charmap().map(letter).is_some())
}

/// How far a face is from an upright sans-serif of this weight, as a sort key.
fn mismatch(face: &FaceInfo, weight: Weight) -> (bool, bool, u16) {
    let is_sans = face
        .families
        .iter()
        .any(|(name, _)| name.contains("Sans") && !name.contains("Mono"));
    let is_slanted = face.style != Style::Normal;
    (!is_sans, is_slanted, face.weight.0.abs_diff(weight.0))
}
