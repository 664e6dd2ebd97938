//! What the title of a column may mean.

use heck::ToSnakeCase;
use itertools::Itertools;

use crate::message::{Message, Setting};
use crate::model::words::fold;

pub const NAME: &str = "name";

pub const CLASS: &str = "class";

pub const NAME_PARTS: [&str; 2] = ["first_name", "last_name"];

/// The first titles of a list of fighters that tourney wrote itself.
pub const EXPORT_TITLES: [&str; 3] = ["fighter_id", "career_id", NAME];

/// Other titles for a field, best first.
const SYNONYMS: [(&str, &str); 8] = [
    (
        NAME,
        "heroname superheroname charactername fightername playername participantname pokemonname monstername \
            names hero superhero character fighter player participant challenger pokemon monster creature \
            nom nombre nome naam fullname",
    ),
    (CLASS, "characterclass classname klasse classe clase"),
    ("full_name", "realname"),
    (NAME_PARTS[0], "givenname forename first vorname prénom"),
    (NAME_PARTS[1], "surname familyname last nachname"),
    ("gender", "sex"),
    ("height_cm", "height"),
    ("weight_kg", "weight"),
];

/// Words that SQL or a formula would not take for a column.
const RESERVED: &str = "add all alter and as autoincrement between case cast check collate commit constraint create \
    default deferrable delete distinct drop else end escape except exists false foreign from group having in index \
    incoming insert intersect into is isnull join like limit not nothing notnull null on or order primary references \
    returning select set super table then to transaction true union unique update using values when where with";

/// A title's letters and digits in lower case, which is how titles are compared.
pub fn normalise(title: &str) -> String {
    let letters: String = title.chars().filter(|c| c.is_alphanumeric()).collect();
    fold(&letters).replace("colour", "color")
}

pub fn is_called(title: &str, wanted: &str) -> bool {
    title == wanted || !normalise(wanted).is_empty() && normalise(title) == normalise(wanted)
}

/// A column by its title or its number.
pub fn locate(header: &[String], wanted: &str) -> Option<usize> {
    let numbered = || {
        let number = wanted.trim_start_matches("column_").parse::<usize>().ok()?;
        number.checked_sub(1).filter(|at| *at < header.len())
    };
    let exact = header.iter().position(|title| title == wanted);
    exact
        .or_else(|| header.iter().position(|title| is_called(title, wanted)))
        .or_else(numbered)
}

/// The hint for a field that several columns could be.
pub fn choose_by_number(field: &str, number: usize) -> Message {
    message!(
        "choose one by its number, as in {} {field}={}",
        Setting::Map,
        number
    )
}

/// How well a column's title names a field. Lower is better.
pub fn match_rank(title: &str, field: &str) -> Option<usize> {
    let synonyms = SYNONYMS.iter().filter(|(of, _)| *of == field);
    let synonyms = synonyms.flat_map(|(_, words)| words.split_whitespace());
    let own = normalise(field);
    let words = std::iter::once(own.as_str()).chain(synonyms).collect_vec();
    let rank = |title: &str| words.iter().position(|word| *word == normalise(title));
    let nested = || {
        let lower = title.to_lowercase();
        let after_group = lower
            .strip_prefix("powerstats")
            .or(lower.strip_prefix("stats"));
        rank(after_group.or_else(|| lower.rsplit(['.', '/']).next())?)
    };
    rank(title).or_else(|| Some(words.len() + nested()?))
}

/// Whether a title is like `Unit Name`. That counts only where no title is a better match.
pub fn ends_in_name(title: &str) -> bool {
    normalise(title).ends_with(NAME)
}

/// Whether a title is like `Team`, which heads the names only for want of a better: beside `Player` it is an attribute.
pub fn is_entrant_title(title: &str) -> bool {
    const TITLES: &str = "team tag gamertag nickname handle user username entrant member club squad \
        side pair competitor contestant person student athlete driver captain bot engine country";
    TITLES
        .split_whitespace()
        .contains(normalise(title).as_str())
}

/// Whether a title is like `Players` or `Teams:`, above a list of names.
pub fn is_list_title(title: &str) -> bool {
    let is_entrant = |word: &str| match_rank(word, NAME).is_some() || is_entrant_title(word);
    normalise(title).strip_suffix('s').is_some_and(is_entrant)
}

/// A name in snake_case that is safe in SQL and in formulas.
pub fn attribute_name(title: &str, column: usize) -> String {
    match title.to_snake_case() {
        name if name.is_empty() => format!("column_{}", column + 1),
        name if name.starts_with(char::is_numeric) => format!("_{name}"),
        name if RESERVED.split_whitespace().contains(name.as_str()) => format!("{name}_"),
        name => name,
    }
}
