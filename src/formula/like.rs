//! `LIKE`: `%` stands for any text, and `_` for any one character.

#[derive(Clone, Copy, PartialEq)]
enum PatternPiece {
    AnyText,
    AnyCharacter,
    Character(char),
}

pub fn matches(pattern: &str, text: &str, escape: Option<char>) -> bool {
    let Some(pieces) = pieces(pattern, escape) else {
        return false;
    };
    let text: Vec<char> = text.chars().collect();
    let fits = |part: &[PatternPiece], text: &[char]| {
        part.iter().zip(text).all(|(piece, c)| match piece {
            PatternPiece::Character(wanted) => wanted.eq_ignore_ascii_case(c),
            PatternPiece::AnyCharacter | PatternPiece::AnyText => true,
        })
    };
    let mut parts = pieces.split(|piece| *piece == PatternPiece::AnyText);
    let first = parts.next().unwrap_or_default();
    let Some(last) = parts.next_back() else {
        return text.len() == first.len() && fits(first, &text);
    };
    if text.len() < first.len() + last.len() {
        return false;
    }
    let (mut middle, end) = text[first.len()..].split_at(text.len() - first.len() - last.len());
    // Greedy matching suffices: the earliest place for each part leaves the most room for the next.
    let mut find = |part: &[PatternPiece]| {
        let found = middle.windows(part.len()).position(|here| fits(part, here));
        let skipped = found.map(|at| middle = &middle[at + part.len()..]);
        skipped.is_some()
    };
    fits(first, &text) && fits(last, end) && parts.all(|part| part.is_empty() || find(part))
}

/// `None` for a pattern that ends in the middle of an escape.
fn pieces(pattern: &str, escape: Option<char>) -> Option<Vec<PatternPiece>> {
    let mut characters = pattern.chars();
    let mut pieces = Vec::new();
    while let Some(c) = characters.next() {
        pieces.push(match c {
            _ if Some(c) == escape => PatternPiece::Character(characters.next()?),
            '%' => PatternPiece::AnyText,
            '_' => PatternPiece::AnyCharacter,
            _ => PatternPiece::Character(c),
        });
    }
    Some(pieces)
}
