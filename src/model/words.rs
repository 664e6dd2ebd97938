//! Numbers and users' text as they appear in sentences.

use std::borrow::Cow;
use std::fmt::Display;

use indicatif::HumanCount;
use itertools::Itertools;

/// `220780` as `220,780`.
#[inline(never)]
pub fn thousands(number: impl TryInto<u64>) -> String {
    HumanCount(number.try_into().unwrap_or(0)).to_string()
}

/// A number with its noun: `1 round`, `665 heroes`.
#[inline(never)]
pub fn count(number: impl TryInto<u64>, noun: &str) -> String {
    let number = number.try_into().unwrap_or(0);
    let ending = match noun {
        _ if number == 1 => "",
        "species" => "",
        "hero" | "class" | "loss" | "match" | "rematch" => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", thousands(number))
}

/// At most `most` of these with commas between them, and `…` if there are more.
pub fn first_few(items: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut items = items.into_iter();
    let listed = items.by_ref().take(most).join(", ");
    if items.next().is_some() {
        listed + ", …"
    } else {
        listed
    }
}

/// Ends a sentence, unless it ends in the dots of a list that goes on.
pub fn full_stop(sentence: String) -> String {
    if sentence.ends_with('…') {
        sentence
    } else {
        sentence + "."
    }
}

/// At most a screenful of these, and how many more there are.
pub fn shortlist<T: From<String>>(lines: impl Iterator<Item = T>, all: usize) -> Vec<T> {
    const MOST_LISTED: usize = 16;
    let more = (all > MOST_LISTED).then(|| format!("… and {} more", thousands(all - MOST_LISTED)));
    lines.take(MOST_LISTED).chain(more.map(T::from)).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

pub fn percent(share: f64) -> String {
    // A tiny chance must not show as 0%, nor a near certainty as 100%.
    if share > 0.0 && share < 0.0005 {
        "<0.1%".to_owned()
    } else if (0.9995..1.0 - 1e-9).contains(&share) {
        ">99.9%".to_owned()
    } else {
        format!("{:.1}%", share * 100.0)
    }
}

/// Text that cannot move a terminal's cursor, recolour it or reverse the line that it is in.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if is_unprintable(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The start of a user's text, short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

/// A case-folded name, which is how names are compared everywhere.
#[inline(never)]
pub fn fold(name: &str) -> String {
    folded(name).collect()
}

/// Whether two names are the same but for case.
pub fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// Zero-width characters that come along when text is pasted: direction marks, joiners and soft hyphens.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Without spaces and invisible marks at its ends.
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// A fighter's name as anyone can type it: without case, invisible marks or unusual spaces.
pub fn typed(name: &str) -> String {
    as_typed(name).collect()
}

pub fn is_typed_alike(a: &str, b: &str) -> bool {
    as_typed(a).eq(as_typed(b))
}

fn as_typed(name: &str) -> impl Iterator<Item = char> {
    // These variation selectors only choose between an emoji's two looks.
    let is_seen = |c: &char| !is_invisible(*c) && !matches!(c, '\u{fe0e}' | '\u{fe0f}');
    let seen = folded(trimmed(name)).filter(is_seen);
    seen.map(|c| if c.is_whitespace() { ' ' } else { c })
}

/// Σ has two small forms, of which `ς` ends a word.
fn folded(name: &str) -> impl Iterator<Item = char> {
    let lower_case = name.chars().flat_map(char::to_lowercase);
    lower_case.map(|c| if c == 'ς' { 'σ' } else { c })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped_in_threes() {
        let grouped = [0, 999, 1000, 220_780, 4_498_500].map(thousands);
        assert_eq!(grouped, ["0", "999", "1,000", "220,780", "4,498,500"]);
    }
}
