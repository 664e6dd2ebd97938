//! Guards against CSV injection: text in our CSV that a spreadsheet would run as a formula.

use std::borrow::Cow;

/// A spreadsheet that is set to other separators starts a cell or a row after these, whatever our quotes say.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

fn is_formula(piece: &str) -> bool {
    let bare = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    piece.starts_with('\t') || bare.starts_with(['=', '+', '-', '@'])
}

/// With a `'` before each piece that could start a formula.
pub fn guarded(text: &str) -> Cow<'_, str> {
    let pieces = text.split_inclusive(BREAKS);
    if !pieces.clone().any(is_formula) {
        return text.into();
    }
    pieces
        .flat_map(|piece| [if is_formula(piece) { "'" } else { "" }, piece])
        .collect()
}

/// The text that [`guarded`] was given.
pub fn unguarded(text: &str) -> Cow<'_, str> {
    if !text.contains('\'') {
        return text.into();
    }
    text.split_inclusive(BREAKS)
        .map(|piece| match piece.strip_prefix('\'') {
            Some(rest) if is_formula(rest) => rest,
            _ => piece,
        })
        .collect()
}
