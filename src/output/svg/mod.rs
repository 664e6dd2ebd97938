//! Drawings in SVG. A page holds them as they are, and a poster frames them.

mod bracket;
mod fonts;
mod lettering;
mod linked_list;
mod list_painter;
mod png;
mod poster;
mod ring;
mod standings;

use maud::{Markup, PreEscaped, html};

pub use self::bracket::bracket;
pub use self::linked_list::all_steps;
pub use self::list_painter::ListPainter;
pub use self::png::{Coverage, Typesetter};
pub use self::poster::{Poster, PosterKind};
pub use self::ring::ring;

/// The drawings' CSS. Its colours are variables, which a page sets and a poster substitutes.
pub const STYLE: &str = include_str!("drawing.css");

/// The light colours of a page.
const PALETTE: [(&str, u32); 9] = [
    ("page", 0xf6f4ef),
    ("card", 0xffffff),
    ("ink", 0x23222a),
    ("soft", 0x686672),
    ("line", 0xe2dfd6),
    ("accent", 0x2767bd),
    ("warm", 0xad4d05),
    ("good", 0x1d7a48),
    ("bad", 0xb3261e),
];

/// A document that stands alone, in light colours.
fn document([width, height]: [f64; 2], body: Markup) -> String {
    let style = PALETTE
        .iter()
        .fold(STYLE.to_owned(), |style, (name, color)| {
            style.replace(&format!("var(--{name})"), &format!("#{color:06x}"))
        });
    let svg = html! {
        svg.drawing xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) } font-family=(lettering::FAMILIES) {
            style { (PreEscaped(style)) }
            (body)
        }
    };
    svg.into_string() + "\n"
}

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
