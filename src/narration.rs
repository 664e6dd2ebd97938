//! Narration: templates of flavour text for a battle's commentary. They change no stored row.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::model::Seed;
use crate::model::definition::Source;
use crate::model::words::{excerpt, same_name, thousands};
use crate::rng::{Dice, Purpose};

pub const BUILT_IN: [(&str, &str); 2] = [
    ("plain", include_str!("../data/narrations/plain.toml")),
    (
        "fairground",
        include_str!("../data/narrations/fairground.toml"),
    ),
];

/// The most lines in one list.
const MOST_LINES: usize = 1000;
/// The most characters in one line, so that long names cannot swell it without bound.
const MOST_CHARACTERS: usize = 1000;

/// The kind of happening that a line of narration describes.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Feat {
    Win,
    Upset,
    Tie,
    Critical,
    Champion,
}

type Lines = BTreeMap<Feat, Vec<Template>>;

/// A checked narration file: lines for each feat, in general and by class.
#[derive(Default)]
pub struct Narration {
    pub description: String,
    general: Lines,
    by_class: BTreeMap<String, Lines>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NarrationFile {
    #[serde(default)]
    description: String,
    win: Option<Vec<String>>,
    upset: Option<Vec<String>>,
    tie: Option<Vec<String>>,
    critical: Option<Vec<String>>,
    champion: Option<Vec<String>>,
    #[serde(default)]
    class: BTreeMap<String, BTreeMap<Feat, Vec<String>>>,
}

/// A line with placeholders, parsed once so that braces in a fighter's name are never expanded.
pub struct Template(Vec<TemplatePiece>);

enum TemplatePiece {
    Text(char),
    /// A placeholder, by its position among its feat's placeholders.
    Placeholder(usize),
}

impl Feat {
    fn key(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The placeholders that a line may use: each fighter with its class, and then any number.
    fn placeholders(self) -> &'static [&'static str] {
        match self {
            Self::Win | Self::Upset => &["winner", "winner_class", "loser", "loser_class"],
            Self::Tie => &["a", "a_class", "b", "b_class"],
            Self::Critical => &["striker", "striker_class", "foe", "foe_class", "damage"],
            Self::Champion => &["champion", "champion_class"],
        }
    }
}

impl Narration {
    pub fn built_in(name: &str) -> Result<Source> {
        Source::built_in("narrations", name, &BUILT_IN)
    }

    pub fn load(source: &Source) -> Result<Self> {
        let file: NarrationFile = source.parse_like(&[("narration", "fairground")])?;
        let general = [
            (Feat::Win, file.win),
            (Feat::Upset, file.upset),
            (Feat::Tie, file.tie),
            (Feat::Critical, file.critical),
            (Feat::Champion, file.champion),
        ];
        let general = general
            .into_iter()
            .filter_map(|(feat, lines)| Some((feat, lines?)));
        let of_class = |(class, lists): (String, _)| {
            checked(source, &format!("class.{class}."), lists).map(|lines| (class, lines))
        };
        Ok(Self {
            description: file.description,
            general: checked(source, "", general.collect())?,
            by_class: file.class.into_iter().map(of_class).try_collect()?,
        })
    }

    pub fn is_plain(&self) -> bool {
        self.general.is_empty() && self.by_class.is_empty()
    }

    /// The classes that have lines of their own.
    pub fn classes(&self) -> impl Iterator<Item = &String> {
        self.by_class.keys()
    }

    /// The line for the `number`th event of a battle. `lineage` is a class, and then those that it extends.
    pub fn line<'a>(
        &self,
        feat: Feat,
        lineage: impl Iterator<Item = &'a str>,
        seed: Seed,
        number: u64,
    ) -> Option<&Template> {
        let of_class = |name: &str| self.by_class.iter().find(|(own, _)| same_name(own, name));
        let nearest_first = lineage.filter_map(of_class).map(|(_, lines)| lines);
        let lines = nearest_first
            .chain([&self.general])
            .find_map(|lines| lines.get(&feat))?;
        // Drawn without replacement, like cards, so that a line seldom comes twice in a row.
        let (deal, card) = (number / lines.len() as u64, number as usize % lines.len());
        let mut dice = Dice::for_subject(seed, Purpose::Narration, deal, feat as u64);
        lines.get(dice.sample(lines.len(), card + 1)[card])
    }
}

/// Parses lists of lines. `table` is their path in the file. An empty list counts as absent.
fn checked(source: &Source, table: &str, lists: BTreeMap<Feat, Vec<String>>) -> Result<Lines> {
    let check = |(feat, lines): (Feat, Vec<String>)| {
        let place = |at: usize| source.place(&format!("{table}{}.{at}", feat.key()));
        if lines.len() > MOST_LINES {
            let cause = format!("a list has at most {} lines", thousands(MOST_LINES));
            let error = Error::failed(cause).at(place(MOST_LINES));
            return Err(error.hint("leave some out"));
        }
        let parse = |(at, line): (usize, &String)| {
            Template::parse(line, feat).map_err(|error| error.at(place(at)))
        };
        Ok((feat, lines.iter().enumerate().map(parse).try_collect()?))
    };
    let filled = lists.into_iter().filter(|(_, lines)| !lines.is_empty());
    filled.map(check).collect()
}

impl Template {
    fn parse(line: &str, feat: Feat) -> Result<Self> {
        if line.chars().count() > MOST_CHARACTERS {
            let most = thousands(MOST_CHARACTERS);
            let cause = format!("a line has at most {most} characters");
            return Err(Error::failed(cause).hint("shorten it"));
        }
        let (mut pieces, mut rest) = (Vec::new(), line);
        while let Some(first) = rest.chars().next() {
            let (piece, length) = match (first, rest.split_once('}')) {
                _ if rest.starts_with("{{") || rest.starts_with("}}") => {
                    (TemplatePiece::Text(first), 2)
                }
                ('{', Some((opened, _))) => {
                    (Self::placeholder(&opened[1..], feat)?, opened.len() + 1)
                }
                ('{' | '}', _) => {
                    let cause = format!("the {first} in {} has no partner", excerpt(line));
                    let hint = format!("write {first}{first} for a brace");
                    return Err(Error::failed(cause).hint(hint));
                }
                _ => (TemplatePiece::Text(first), first.len_utf8()),
            };
            pieces.push(piece);
            rest = &rest[length..];
        }
        Ok(Self(pieces))
    }

    fn placeholder(name: &str, feat: Feat) -> Result<TemplatePiece> {
        let position = feat.placeholders().iter().position(|own| *own == name);
        position.map(TemplatePiece::Placeholder).ok_or_else(|| {
            let braced = |name: &str| format!("{{{name}}}");
            let known = feat.placeholders().iter().map(|own| braced(own)).join(", ");
            let unknown = excerpt(&braced(name));
            Error::failed(format!("a line of `{}` cannot have {unknown}", feat.key()))
                .hint(format!("choose from {known}"))
        })
    }

    /// Fills in the placeholders. `values` are in the order of [`Feat::placeholders`].
    pub fn fill(&self, values: &[&str]) -> String {
        let mut line = String::new();
        for piece in &self.0 {
            match piece {
                TemplatePiece::Text(letter) => line.push(*letter),
                TemplatePiece::Placeholder(at) => line.push_str(values[*at]),
            }
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(text: &str) -> Result<Narration> {
        Narration::load(&Source::new("my.toml", text))
    }

    fn win(narration: &Narration, lineage: &[&str], number: u64) -> String {
        let line = narration.line(Feat::Win, lineage.iter().copied(), Seed(1), number);
        line.unwrap().fill(&["{loser}", "Mage", "Bo", "Rogue"])
    }

    #[test]
    fn a_name_with_braces_stays_a_name() {
        let narration = load("win = ['{{{winner}}} the {winner_class} béats {loser}']").unwrap();
        assert_eq!(win(&narration, &[], 0), "{{loser}} the Mage béats Bo");
    }

    #[test]
    fn a_class_has_its_own_lines_or_those_of_its_nearest_ancestor() {
        let text = "win = ['any']\nclass.bruiser.win = ['big']\nclass.Titan.tie = ['level']";
        let narration = load(text).unwrap();
        assert_eq!(win(&narration, &["Titan", "Bruiser", "Hero"], 0), "big");
        assert_eq!(win(&narration, &["Villain", "Hero"], 0), "any");
    }

    #[test]
    fn every_line_comes_once_before_any_comes_again() {
        let narration = load("win = ['a', 'b', 'c', 'd', 'e']").unwrap();
        let deal = |first: u64| [0, 1, 2, 3, 4].map(|at| win(&narration, &[], first + at));
        assert!(deal(0).iter().all_unique() && deal(5).iter().all_unique());
        assert_ne!(deal(0), deal(5));
    }

    #[test]
    fn a_faulty_file_is_refused_at_its_line() {
        let too_many = format!("win = [{}]", "'',".repeat(1001));
        for (text, phrase) in [
            (
                "tie = [\n'fine',\n'{winner}']",
                "line 3: a line of `tie` cannot have `{winner}`",
            ),
            (
                "\nclass.Mage.win = ['a { b']",
                "line 2: the { in `a { b` has no partner",
            ),
            ("win = ['a } b']", "write }} for a brace"),
            ("wins = []", "did you mean `win`"),
            ("class.Mage.upsets = []", "did you mean `upset`"),
            (&too_many, "at most 1,000 lines"),
        ] {
            let error = load(text).err().unwrap().to_string();
            assert!(error.contains(phrase), "{error}");
        }
    }
}
