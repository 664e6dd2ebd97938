//! The font of the drawings, and text widths in it. The font is wide, so that a browser's substitute fits too.

use std::sync::LazyLock;

use console::measure_text_width;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use crate::model::words::printable;

pub const FAMILIES: &str = "'DejaVu Sans', Verdana, sans-serif";

static BOLD: LazyLock<Option<FontRef>> = LazyLock::new(|| FontRef::new(dejavu::sans::bold()).ok());

/// A letter's advance width in bold, in ems. `None` if the font lacks the letter.
fn advance(letter: char) -> Option<f64> {
    let font = BOLD.as_ref()?;
    let metrics = font.glyph_metrics(Size::new(1000.0), LocationRef::default());
    Some(f64::from(metrics.advance_width(font.charmap().map(letter)?)?) / 1000.0)
}

pub fn is_built_in(letter: char) -> bool {
    advance(letter).is_some()
}

fn width_of(letter: char) -> f64 {
    advance(letter)
        .unwrap_or_else(|| 0.6 * measure_text_width(letter.encode_utf8(&mut [0; 4])) as f64)
}

pub fn width(text: &str, size: f64) -> f64 {
    size * text.chars().map(width_of).sum::<f64>()
}

pub fn widest<S: AsRef<str>>(texts: impl IntoIterator<Item = S>, size: f64) -> f64 {
    let widths = texts.into_iter().map(|text| width(text.as_ref(), size));
    widths.fold(0.0, f64::max).ceil()
}

/// A user's text as XML can hold it, cut short to fit.
pub fn fitted(text: &str, size: f64, room: f64) -> String {
    /// Also bounds a run of zero-width letters.
    const MOST_LETTERS: usize = 400;
    let (text, room) = (printable(text), room / size);
    let (mut line, mut used, mut before_dots) = (String::new(), 0.0, 0);
    for (at, letter) in text.chars().enumerate() {
        used += width_of(letter);
        if used > room || at == MOST_LETTERS {
            return format!("{}…", line[..before_dots].trim_end());
        }
        line.push(if matches!(letter, '\u{fffe}' | '\u{ffff}') {
            char::REPLACEMENT_CHARACTER
        } else {
            letter
        });
        if used + width_of('…') <= room {
            before_dots = line.len();
        }
    }
    line
}

/// At most `most` lines, broken at spaces. The last is cut short if need be.
pub fn wrapped(text: &str, size: f64, room: f64, most: usize) -> Vec<String> {
    let (mut lines, mut rest) = (Vec::new(), text.trim());
    while lines.len() + 1 < most && width(rest, size) > room {
        let ends = rest.char_indices().map(|(at, _)| at).take(400);
        let ends: Vec<usize> = ends
            .take_while(|&end| width(&rest[..end], size) <= room)
            .collect();
        let space = ends.iter().rfind(|&&end| rest[end..].starts_with(' '));
        let (line, after) = rest.split_at(space.or(ends.last()).copied().unwrap_or(0));
        lines.push(fitted(line, size, room));
        rest = after.trim_start();
    }
    lines.push(fitted(rest, size, room));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_cut_by_its_width_and_not_by_its_letters() {
        assert_eq!(fitted("illillill", 10.0, 40.0), "illillill");
        assert_eq!(fitted("WWWWWWWWW", 10.0, 40.0), "WW…");
        assert_eq!(fitted("孫悟空孫悟空", 10.0, 40.0), "孫悟…");
        assert_eq!(
            wrapped("one two three four", 10.0, 50.0, 2),
            ["one two", "three f…"]
        );
    }
}
