//! Drawings in SVG. A page holds them as they are, and a poster frames them.

mod bracket;
mod fonts;
mod lettering;
mod png;
mod poster;
mod ring;
mod standings;

use maud::{Markup, html};

pub use self::bracket::bracket;
pub use self::png::{Coverage, Typesetter};
pub use self::poster::{Poster, PosterKind};
pub use self::ring::ring;

/// The drawings' CSS. Its colours are variables, which a page sets and a poster substitutes.
pub const STYLE: &str = include_str!("drawing.css");

/// An SVG fragment with its size.
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    /// The description for screen readers.
    label: &'static str,
    body: Markup,
}

impl Drawing {
    /// The `<svg>` for a page. It shrinks to fit, down to this share of its size.
    pub fn shrinking_to(&self, share: f64) -> Markup {
        let (width, height) = (self.width, self.height);
        let style = format!("max-width:{width:.0}px;min-width:{:.0}px", width * share);
        html! {
            svg.drawing style=(style) viewBox=(format!("0 0 {width:.0} {height:.0}")) role="img" aria-label=(self.label) { (self.body) }
        }
    }
}
