//! What the words of a title say: whose column it is, and whether it holds a name, a score or a date.
//!
//! No sport has a list of its own. `HomeTeam`, `team1_score` and `FTHG` are all words from these few lists.

use heck::ToSnakeCase;
use itertools::{Itertools, chain, iproduct};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

/// The words that tell side a from side b. The first are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SideWords {
    Letters,
    Venue,
    Numbers,
    Colours,
    Corners,
    Hands,
    /// A fighter and its opponent, or for and against.
    Own,
    /// One title twice, perhaps with a number after the second.
    Twins,
    Outcome,
}

/// In each, `_` stands for no word.
const SIDES: [(SideWords, [&str; 2]); 9] = [
    (SideWords::Letters, ["a", "b"]),
    (
        SideWords::Venue,
        [
            "home h host hosts heim local casa mandante domicile thuis",
            "away a v visitor visitors visiting vis guest road gast visitante visiteur exterieur ospite uit",
        ],
    ),
    (SideWords::Numbers, ["1 one first", "2 two second"]),
    (
        SideWords::Colours,
        [
            "white w weiss blancs blancas",
            "black b schwarz noirs negras",
        ],
    ),
    (SideWords::Corners, ["red", "blue"]),
    (SideWords::Hands, ["left", "right"]),
    (
        SideWords::Own,
        [
            "for f scored own our _",
            "opponent opponents op opp oppo opposition vs versus against a foe conceded allowed their",
        ],
    ),
    (SideWords::Twins, ["_", "_ 2 1"]),
    (
        SideWords::Outcome,
        [
            "winner winners winning win won w victor champion champions",
            "loser losers losing lose lost loss l runnerup runnersup",
        ],
    ),
];

/// The best first, as are the next.
const ENTRANTS: &str = "name names player team fighter model engine bot club side school user username competitor participant opponent \
    country nation corner squad tm equipe equipo mannschaft squadra joueur spieler jugador";
/// These go with a side's title, but a column with one has a poorer name than one without.
const POORER_NAMES: &str =
    "full display long neutral tie draw short abbr abbreviation abbrev code tla key slug id";
const SCORES: &str = "score scores result results res ergebnis resultado resultat risultato uitslag placar marcador sets frames legs maps \
    points point pts goals goal g tore buts goles gols runs run games wins win total";
/// Words that add nothing.
const FILLERS: &str = "teams players match game of the no num time won";
const PERIODS: [(Period, &str); 5] = [
    (
        Period::Shootout,
        "p pen pens penalties penalty pso pk shootout so",
    ),
    (Period::ExtraTime, "et aet extra extratime ot overtime"),
    (
        Period::Part,
        "ht half halftime q quarter period inning agg aggregate",
    ),
    (Period::FullTime, "regular regulation ft full fulltime"),
    (Period::Whole, "final"),
];
/// In place of a last set.
const DECIDERS: &str = "tiebreak matchtiebreak supertiebreak tb mtb decider";
/// A number after one of these counts them, and is no side.
const COUNTED: &str = "set satz manche s game g q quarter period inning half leg round";

/// The part of a match that a score is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    /// The title names none, or says that the score is the final one.
    Whole,
    FullTime,
    ExtraTime,
    Shootout,
    /// With its number, and whether the title calls it a set or a game. A tie-break has the last number.
    Set(u32, bool),
    /// Half time, a quarter or the like, which decides nothing.
    Part,
}

/// What a title says of a column of scores.
#[derive(Clone, Copy)]
pub struct ScoreTitle {
    pub period: Period,
    /// Lower is better.
    pub rank: usize,
    /// Whether it says `score` or `result`, so that cells which disagree with it are faults and no reason to doubt it.
    pub is_plain: bool,
}

/// Two columns whose titles differ only in whose they are.
#[derive(Clone)]
pub struct TitlePair {
    pub columns: [usize; 2],
    pub side_words: SideWords,
    /// The other words of both.
    pub rest: Vec<String>,
    /// Lower for titles that mirror each other exactly.
    pub looseness: u8,
}

pub fn is_in(list: &str, word: &str) -> bool {
    position_in(list, word).is_some()
}

fn position_in(list: &str, word: &str) -> Option<usize> {
    list.split_whitespace().position(|own| own == word)
}

/// Whether a column has no title, or only the number that stands for one.
pub fn is_untitled(title: &str) -> bool {
    let number = title.strip_prefix("column ");
    title.is_empty() || number.is_some_and(|number| number.parse::<u32>().is_ok())
}

/// In lower case and without accents. Words that are run together come apart, if all of them are known.
pub fn words_of(title: &str) -> Vec<String> {
    const LONGEST: usize = 80;
    if is_untitled(title) {
        return Vec::new();
    }
    let plain: String = title
        .nfd()
        .filter(|c| !unicode_normalization::char::is_combining_mark(*c))
        .take(LONGEST)
        .collect();
    let mut words: Vec<String> = Vec::new();
    for part in plain
        .to_snake_case()
        .replace("runners_up", "runnersup")
        .replace("runner_up", "runnerup")
        .split('_')
    {
        for (_, run) in &part.chars().chunk_by(char::is_ascii_digit) {
            let run: String = run.collect();
            // `p1` is a player, where any other `p` is points or penalties.
            if run.starts_with(['1', '2'])
                && let Some(last) = words.last_mut()
                && ["p", "t"].contains(&&**last)
            {
                *last = "player".to_owned();
            }
            words.extend(taken_apart(&run, 2).unwrap_or(vec![run]));
        }
    }
    words
}

/// `letters` is how many of the words may be single letters.
fn taken_apart(run: &str, letters: u8) -> Option<Vec<String>> {
    let sides = SIDES.iter().flat_map(|(_, words)| *words);
    let lists = chain!(
        sides,
        PERIODS.map(|(_, words)| words),
        [ENTRANTS, POORER_NAMES, SCORES, FILLERS, "set date r"]
    );
    let starts = lists
        .flat_map(str::split_whitespace)
        .filter(|word| run.starts_with(word))
        .map(str::len);
    starts.sorted().rev().dedup().find_map(|length| {
        let ((first, rest), letters) = (
            run.split_at(length),
            letters.checked_sub(u8::from(length == 1))?,
        );
        let rest = if rest.is_empty() {
            Vec::new()
        } else {
            taken_apart(rest, letters)?
        };
        Some(chain([first.to_owned()], rest).collect())
    })
}

/// Each way in which a title belongs to a side, with its other words.
fn readings(words: &[String]) -> impl Iterator<Item = (SideWords, usize, Option<usize>)> {
    iproduct!(SIDES, 0..2).flat_map(move |((side_words, lists), side)| {
        let is_counting = move |at: usize| {
            at > 0 && words[at].parse::<u32>().is_ok() && is_in(COUNTED, &words[at - 1])
        };
        let marked =
            (0..words.len()).filter(move |at| is_in(lists[side], &words[*at]) && !is_counting(*at));
        let unmarked = (is_in(lists[side], "_") && !words.is_empty()).then_some(None);
        chain(marked.map(Some), unmarked).map(move |at| (side_words, side, at))
    })
}

/// The side that a title or a cell names in these words, if just one.
pub fn side_in(words: &[String], wanted: SideWords) -> Option<usize> {
    let own = readings(words).filter(|(side_words, _, at)| *side_words == wanted && at.is_some());
    own.map(|(_, side, _)| side).all_equal_value().ok()
}

/// Whether a cell is only the word for a side, as `HOME_TEAM` and `model_a` are.
pub fn is_only_a_side(words: &[String]) -> bool {
    words
        .iter()
        .filter(|word| !is_in(ENTRANTS, word) && !is_in("win wins won", word))
        .count()
        == 1
}

/// `titles` are the words of each column.
pub fn pairs(titles: &[Vec<String>]) -> Vec<TitlePair> {
    /// Of so many alike, no two stand out.
    const MOST_ALIKE: usize = 6;
    let mut alike = FxHashMap::<_, [Vec<(usize, Vec<&String>, bool)>; 2]>::default();
    for (column, words) in titles.iter().enumerate() {
        for (side_words, side, at) in readings(words) {
            let rest = (0..words.len())
                .filter(|own| Some(*own) != at)
                .map(|own| &words[own])
                .collect_vec();
            let is_of_the_stem =
                |word: &&&String| side_words == SideWords::Twins || !is_in(ENTRANTS, word);
            let found = &mut alike
                .entry((
                    side_words,
                    rest.iter().filter(is_of_the_stem).copied().collect_vec(),
                ))
                .or_default()[side];
            found.extend((found.len() < MOST_ALIKE).then_some((column, rest, at.is_some())));
        }
    }
    let mut pairs = Vec::new();
    for ((side_words, _), [of_a, of_b]) in alike {
        for ((a, rest_of_a, is_marked), (b, rest_of_b, _)) in iproduct!(&of_a, &of_b) {
            if a != b && (side_words != SideWords::Twins || a < b) {
                let rest = chain(rest_of_a, rest_of_b)
                    .unique()
                    .map(|word| (*word).clone())
                    .collect();
                let looseness = u8::from(rest_of_a != rest_of_b && side_words != SideWords::Own)
                    + u8::from(!is_marked);
                pairs.push(TitlePair {
                    columns: [*a, *b],
                    side_words,
                    rest,
                    looseness,
                });
            }
        }
    }
    pairs.sort_by_key(|pair| (pair.side_words, pair.columns));
    pairs
}

impl TitlePair {
    /// How surely it names the two sides, if its words say so at all. Lower is better.
    pub fn rank_as_names(&self) -> Option<(usize, usize)> {
        let mut telling = self
            .rest
            .iter()
            .filter(|word| !is_in("teams players", word));
        telling.try_fold((0, 0), |(poorer, entrant), word| {
            match position_in(ENTRANTS, word) {
                Some(at) => Some((poorer, entrant.max(at))),
                None => Some((
                    poorer.max(position_in(POORER_NAMES, word)?.saturating_sub(5)),
                    entrant,
                )),
            }
        })
    }

    pub fn as_scores(&self) -> Option<ScoreTitle> {
        // As in `PF` and `RA`. Beside other sides, those letters are odds and red cards.
        let spelt_out = self.rest.iter().map(|word| match &**word {
            "p" if self.side_words == SideWords::Own => "points",
            "r" if self.side_words == SideWords::Own => "runs",
            word => word,
        });
        let is_bare =
            self.rest.iter().all(|word| word == "tm") && self.side_words != SideWords::Outcome;
        let bare = is_bare.then_some(ScoreTitle {
            period: Period::Whole,
            rank: 99,
            is_plain: false,
        });
        score_title(&spelt_out.collect_vec())
            .filter(|_| self.rest != ["p"] || self.side_words == SideWords::Own)
            .or(bare)
    }
}

/// `None` unless all its words are those of a score.
pub fn score_title<S: AsRef<str>>(words: &[S]) -> Option<ScoreTitle> {
    let words = words.iter().map(AsRef::as_ref).collect_vec();
    if is_in(DECIDERS, &words.concat()) {
        let period = Period::Set(u32::MAX, true);
        return Some(ScoreTitle {
            period,
            rank: 1,
            is_plain: true,
        });
    }
    let rank = words
        .iter()
        .filter_map(|word| position_in(SCORES, word))
        .min();
    let periods = PERIODS
        .iter()
        .filter(|(_, own)| words.iter().any(|word| is_in(own, word)));
    let period = periods.map(|(period, _)| *period).next();
    let number = words.iter().find_map(|word| word.parse().ok());
    let is_set = words
        .iter()
        .any(|word| is_in("set satz manche s game g", word));
    let is_known = |word: &&str| {
        let lists = chain([SCORES, ENTRANTS, FILLERS], PERIODS.map(|(_, own)| own));
        lists.into_iter().any(|list| is_in(list, word))
            || number.is_some() && (word.parse::<u32>().is_ok() || is_in(COUNTED, word))
    };
    let period = match (period, number) {
        _ if !words.iter().all(is_known) => return None,
        (None, Some(number)) if is_set || words.len() == 1 => Period::Set(number, is_set),
        (_, Some(_)) => Period::Part,
        (Some(period), None) => period,
        (None, None) => rank.map(|_| Period::Whole)?,
    };
    let is_plain = rank.is_none_or(|rank| Some(rank) < position_in(SCORES, "sets"));
    // Where there are both, a full time may take in what followed the regular time.
    let is_regular = words.iter().any(|word| word.starts_with("regula"));
    Some(ScoreTitle {
        period,
        rank: if is_plain {
            usize::from(!is_regular)
        } else {
            rank?
        },
        is_plain,
    })
}

/// The position in `wanted` of a title's word, if all its others are among `beside` or add nothing.
pub fn rank_by(words: &[String], wanted: &str, beside: &str) -> Option<usize> {
    let is_known = |word: &String| {
        [wanted, beside, FILLERS]
            .iter()
            .any(|list| is_in(list, word))
    };
    let rank = words
        .iter()
        .filter_map(|word| position_in(wanted, word))
        .min();
    rank.filter(|_| words.iter().all(is_known))
        .map(|rank| 10 * rank + words.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_comes_apart_into_known_words() {
        for (title, words) in [
            ("HomeTeam", "home team"),
            ("FTHG", "ft h g"),
            ("team1score", "team 1 score"),
            ("P2_Score", "player 2 score"),
            ("Wsets", "w sets"),
            ("score.fullTime.away", "score full time away"),
            ("Extérieur", "exterieur"),
            ("Referee", "referee"),
            ("HST", "hst"),
        ] {
            assert_eq!(words_of(title).join(" "), words);
        }
    }
}
