//! How species and obstacles are drawn.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use super::file::LookFile;
use crate::error::{Error, Result};
use crate::model::definition::Source;
use crate::model::named_enum;

const MAX_SIDE: usize = 32;
const NAMED_COLORS: [(&str, u32); 12] = [
    ("red", 0xd6403a),
    ("orange", 0xe8862e),
    ("yellow", 0xe6c229),
    ("green", 0x3f9b45),
    ("teal", 0x2a9d8f),
    ("blue", 0x4a8fd4),
    ("purple", 0x8e55c4),
    ("pink", 0xe87aa8),
    ("brown", 0x8a5a33),
    ("grey", 0x8a8f98),
    ("black", 0x2b2b30),
    ("white", 0xf5f5f0),
];

/// An RGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue])
    }

    pub fn parse(text: &str) -> Result<Self> {
        let spelt = text.replace("gray", "grey").to_ascii_lowercase();
        let named = NAMED_COLORS.iter().find(|(name, _)| *name == spelt);
        let digits = text.strip_prefix('#').filter(|digits| {
            digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        let rgb = named
            .map(|(_, rgb)| *rgb)
            .or_else(|| u32::from_str_radix(digits?, 16).ok());
        rgb.map(Self::hex).ok_or_else(|| {
            Error::failed(format!("`{text}` is not a colour"))
                .suggest(text, NAMED_COLORS.map(|(name, _)| name))
                .hint("or write one as #3f9b45")
        })
    }

    /// This colour moved `percent` of the way to another.
    pub fn towards(self, other: Self, percent: u32) -> Self {
        Self([0, 1, 2].map(|i| {
            ((u32::from(self.0[i]) * (100 - percent) + u32::from(other.0[i]) * percent) / 100) as u8
        }))
    }

    pub fn darker(self) -> Self {
        self.towards(Self::hex(0x10_1018), 42)
    }

    pub fn lighter(self) -> Self {
        self.towards(Self::hex(0xff_fff0), 42)
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

named_enum! {
    /// The pattern with which an obstacle is drawn.
    Texture { Fence = "fence", Water = "water", Rock = "rock", Hedge = "hedge" }
}

impl Texture {
    pub fn default_color(self) -> &'static str {
        match self {
            Self::Fence => "brown",
            Self::Water => "blue",
            Self::Rock => "grey",
            Self::Hedge => "teal",
        }
    }
}

/// The picture of a species: pixel art, and a character for terminals.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Stands for the species in a terminal.
    pub glyph: char,
    /// Rows of pixels. `None` is see-through.
    pub pixels: Vec<Vec<Option<Color>>>,
}

#[derive(Deserialize)]
struct BuiltIn {
    glyph: char,
    art: String,
}

impl Sprite {
    pub(super) fn new(look: &LookFile, color: Color, species: &str) -> Result<Self> {
        let initial = species.chars().find(char::is_ascii_alphanumeric);
        let initial = initial.unwrap_or('?');
        let name = match look {
            LookFile::Rows(rows) => return Self::paint(initial, &rows.join("\n"), color),
            LookFile::Text(art) if art.contains('\n') => return Self::paint(initial, art, color),
            LookFile::Text(name) => name,
        };
        let built_in: BTreeMap<String, BuiltIn> =
            Source::new("sprites", include_str!("../../data/sprites.toml")).parse()?;
        match built_in.get(&name.to_lowercase()) {
            Some(sprite) => Self::paint(sprite.glyph, &sprite.art, color),
            None => Err(Error::failed(format!("there is no sprite `{name}`"))
                .suggest(name, built_in.keys())
                .hint(r#"or draw one, as in look = [".#.", "o#o"]"#)),
        }
    }

    fn paint(glyph: char, art: &str, color: Color) -> Result<Self> {
        let paint_row = |row: &str| row.chars().map(|mark| pixel(mark, color)).try_collect();
        let pixels: Vec<Vec<_>> = art.lines().map(paint_row).try_collect()?;
        let sprite = Self { glyph, pixels };
        if sprite.side() > MAX_SIDE || sprite.pixels.iter().flatten().all(Option::is_none) {
            return Err(Error::failed("the pixel art is blank or too large")
                .hint("draw it within 32 by 32 pixels"));
        }
        Ok(sprite)
    }

    pub fn width(&self) -> usize {
        self.pixels.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The longer of its width and its height.
    pub fn side(&self) -> usize {
        self.width().max(self.pixels.len())
    }
}

/// What a mark of pixel art stands for, in a sprite of this colour.
fn pixel(mark: char, color: Color) -> Result<Option<Color>> {
    match mark {
        '.' | ' ' => Ok(None),
        '#' | 'x' | 'X' | '*' => Ok(Some(color)),
        '+' => Ok(Some(color.lighter())),
        '-' => Ok(Some(color.darker())),
        'o' => Ok(Some(Color::hex(0xff_fdf5))),
        '@' => Ok(Some(Color::hex(0x24_2028))),
        '|' => Ok(Some(Color::hex(0x7a_5230))),
        'y' => Ok(Some(Color::hex(0xf2_c230))),
        _ => {
            let hint = "use . for nothing, # for the colour, + lighter, - darker, o white, \
                        @ black, | brown, y yellow";
            Err(Error::failed(format!("pixel art cannot hold `{mark}`")).hint(hint))
        }
    }
}
