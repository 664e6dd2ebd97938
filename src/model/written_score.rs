//! The one reader of scores as people write them, for a flag, a prompt, a form or a file.

use std::str::FromStr;

use itertools::Itertools;

use super::{FullScore, Score};

const DASHES: [char; 9] = ['-', '‐', '‑', '‒', '–', '—', '―', '−', ':'];
const MOST_SETS: usize = 999;
/// Room for that many sets.
const LONGEST: usize = 16 * MOST_SETS;
const HOW_TO_WRITE: &str =
    "write a score as 2-1 or 2.5-1.5, sets as 11-9,9-11,11-5, and a shoot-out as 2-2 (4-3)";

/// The words that go with a score, in lower case and without full stops or slashes.
const WORDS: [(&str, Option<Word>); 6] = [
    (
        "aet et ot fot overtime extra nv ap prol dts",
        Some(Word::ExtraTime),
    ),
    (
        "p pen pens penalties penalty pso pk pks so fso shootout shoot ie ne tab dcr",
        Some(Word::Remark(ScoreRemark::Shootout)),
    ),
    (
        "ret retd retired rtd def default defaulted dq",
        Some(Word::Remark(ScoreRemark::Retirement)),
    ),
    (
        "wo walkover forfeit forfeited ff awarded awd",
        Some(Word::Remark(ScoreRemark::Walkover)),
    ),
    ("ht half", Some(Word::HalfTime)),
    ("ft final after on in time out kicks", None),
];

/// A score as it is written, which may need a winner to be named.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenScore {
    /// `None` for a retirement, whose sets do not say who won, and for a walkover that has none.
    pub score: Option<FullScore>,
    pub remark: Option<ScoreRemark>,
}

/// What a score says of how its match ended, beyond its numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScoreRemark {
    /// One whose own score is not given.
    Shootout,
    Retirement,
    Walkover,
}

/// What the brackets of `1-1 (1-0)` hold. Only the other scores of its file can tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Bracketed {
    Shootout,
    HalfTime,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    ExtraTime,
    HalfTime,
    Remark(ScoreRemark),
}

/// The pairs of numbers in a score, and its words, each with its position.
#[derive(Default)]
struct ScoreParts {
    pairs: Vec<NumberPair>,
    words: Vec<(usize, Word)>,
    /// As the 5 of `7-6(5)`.
    has_lone_number: bool,
}

#[derive(Clone, Copy)]
struct NumberPair {
    at: usize,
    score: Score,
    is_bracketed: bool,
}

impl From<FullScore> for WrittenScore {
    fn from(score: FullScore) -> Self {
        Self {
            score: Some(score),
            remark: None,
        }
    }
}

impl FromStr for WrittenScore {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::read(text, Bracketed::Shootout)
    }
}

/// For where no winner can be named.
impl FromStr for FullScore {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse()? {
            WrittenScore {
                score: Some(score),
                remark: None,
            } => Ok(score),
            _ => Err("that does not say who won; name the winner too"),
        }
    }
}

impl WrittenScore {
    pub fn read(text: &str, bracketed: Bracketed) -> Result<Self, &'static str> {
        if let Some(total) = read_pair(text) {
            return Ok(FullScore::from(total).into());
        }
        if text.len() > LONGEST {
            return Err(HOW_TO_WRITE);
        }
        if Self::has_slashes(text) {
            return Self::read(&text.replace('/', "-"), bracketed);
        }
        if let Some(score) = read_list(text).or_else(|| read_with_a_shootout_on_each_side(text)) {
            return score.map(Into::into);
        }
        let parts = ScoreParts::of(text).ok_or(HOW_TO_WRITE)?;
        let remarked = |score, remark| {
            Ok(Self {
                score,
                remark: Some(remark),
            })
        };
        if parts.has(Word::Remark(ScoreRemark::Retirement)) {
            return remarked(None, ScoreRemark::Retirement);
        }
        if parts.has(Word::Remark(ScoreRemark::Walkover)) {
            let awarded = (!parts.pairs.is_empty()).then(|| parts.plain(text, bracketed));
            return remarked(awarded.transpose()?, ScoreRemark::Walkover);
        }
        if let Some(at) = parts.position(Word::Remark(ScoreRemark::Shootout)) {
            let score = parts.with_shootout(at)?;
            return match score.winner() {
                Some(_) => Ok(score.into()),
                None => remarked(Some(score), ScoreRemark::Shootout),
            };
        }
        if parts.has(Word::ExtraTime) {
            return parts.after_extra_time().map(Into::into);
        }
        parts
            .plain(
                text,
                if parts.has(Word::HalfTime) {
                    Bracketed::HalfTime
                } else {
                    bracketed
                },
            )
            .map(Into::into)
    }

    /// Whether this is like `3/1` or `6/4 6/3`. `1/2` is a half, and `150/7` is one side's runs in cricket.
    pub fn has_slashes(text: &str) -> bool {
        const LARGEST: u8 = 50;
        let is_a_pair = |word: &str| {
            let sides = word.trim_end_matches([',', ';']).split_once('/');
            sides.is_some_and(|(a, b)| {
                [a, b]
                    .iter()
                    .all(|side| side.parse().is_ok_and(|side: u8| side <= LARGEST))
            })
        };
        let mut words = text.split_whitespace();
        words.clone().all(is_a_pair) && words.any(|word| word != "1/2")
    }

    /// Whether this is like `3-1 (1-0)`, where the brackets can hold no shoot-out.
    pub fn shows_half_time(text: &str) -> bool {
        let parts = text.contains('(').then(|| ScoreParts::of(text)).flatten();
        parts.is_some_and(|parts| match parts.pairs[..] {
            [total, part] if parts.words.is_empty() && part.is_bracketed => {
                is_within(part.score, total.score)
                    && (!total.score.is_level() || part.score.is_level())
            }
            _ => false,
        })
    }
}

impl ScoreParts {
    fn of(text: &str) -> Option<Self> {
        let closed_up = text.to_lowercase().split(DASHES).map(str::trim).join("-");
        let (mut parts, mut depth, mut rest) = (Self::default(), 0u32, &*closed_up);
        for at in 0.. {
            rest = rest
                .trim_start_matches(|c: char| c.is_whitespace() || ",;*-".contains(c) && at > 0);
            let Some(first) = rest.chars().next() else {
                break;
            };
            let is_alike = |c: char| match first {
                _ if first.is_numeric() => c.is_numeric() || "-./".contains(c),
                _ => first.is_alphabetic() && (c.is_alphabetic() || "./".contains(c)),
            };
            let (token, after) = rest.split_at(
                rest.find(|c| !is_alike(c))
                    .unwrap_or(rest.len())
                    .max(first.len_utf8()),
            );
            rest = after;
            match first {
                '(' | '[' => depth += 1,
                ')' | ']' => depth = depth.checked_sub(1)?,
                _ if first.is_alphabetic() => {
                    let word = token.replace(['.', '/'], "");
                    let (_, meaning) = WORDS
                        .iter()
                        .find(|(words, _)| words.split(' ').contains(&*word))?;
                    parts.words.extend(meaning.map(|meaning| (at, meaning)));
                }
                _ => match read_pair(token) {
                    // A deciding tie-break, as in `[10-8]`, is a set.
                    Some(score) => parts.pairs.push(NumberPair {
                        at,
                        score,
                        is_bracketed: depth > 0
                            && !(rest.starts_with(']') && parts.pairs.len() > 1),
                    }),
                    // The 2 of `2OT` is no score.
                    None if token.parse::<u32>().is_ok() && rest.starts_with("ot") => {}
                    None if token.parse::<u32>().is_ok() && depth > 0 => {
                        parts.has_lone_number = true
                    }
                    None => return None,
                },
            }
        }
        (depth == 0).then_some(parts)
    }

    fn position(&self, word: Word) -> Option<usize> {
        self.words
            .iter()
            .find(|(_, own)| *own == word)
            .map(|(at, _)| *at)
    }

    fn has(&self, word: Word) -> bool {
        self.position(word).is_some()
    }

    /// The shoot-out is the pair with a winner that stands nearest to its word.
    fn with_shootout(&self, word: usize) -> Result<FullScore, &'static str> {
        let won = self.pairs.iter().filter(|pair| !pair.score.is_level());
        let shootout = won
            .min_by_key(|pair| (pair.at.abs_diff(word), word.saturating_sub(pair.at) > 2))
            .filter(|_| self.pairs.len() > 1);
        let others = self
            .pairs
            .iter()
            .filter(|pair| shootout.is_none_or(|own| own.at != pair.at));
        let total = others
            .max_by_key(|pair| size(pair.score))
            .ok_or(HOW_TO_WRITE)?
            .score;
        // After a second leg that somebody won, the shoot-out settles only the two together.
        let shootout = shootout
            .filter(|_| total.is_level())
            .map(|pair| pair.score.wholes);
        Ok(FullScore {
            shootout,
            ..total.into()
        })
    }

    /// Goals only add up, so the last score is the largest. A larger one in brackets after a level one is a shoot-out.
    fn after_extra_time(&self) -> Result<FullScore, &'static str> {
        match (&self.pairs[..], self.position(Word::ExtraTime)) {
            ([total, after], Some(word))
                if word < after.at - 1
                    && after.is_bracketed
                    && total.score.is_level()
                    && !is_within(after.score, total.score) =>
            {
                with_shootout(total.score, after.score)
            }
            (pairs, _) => Ok(pairs
                .iter()
                .map(|pair| pair.score)
                .max_by_key(|score| size(*score))
                .ok_or(HOW_TO_WRITE)?
                .into()),
        }
    }

    fn plain(&self, text: &str, bracketed: Bracketed) -> Result<FullScore, &'static str> {
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.pairs.iter().partition(|pair| pair.is_bracketed);
        let [inside, outside] = [inside, outside]
            .map(|pairs: Vec<&NumberPair>| pairs.iter().map(|pair| pair.score).collect_vec());
        match (&outside[..], &inside[..]) {
            ([], _) => Err(HOW_TO_WRITE),
            ([total], [])
                if self.has_lone_number && total.wholes[0].abs_diff(total.wholes[1]) != 1 =>
            {
                Err(HOW_TO_WRITE)
            }
            ([total], []) => Ok((*total).into()),
            ([total], [part])
                if is_within(*part, *total)
                    && (bracketed == Bracketed::HalfTime
                        || !total.is_level()
                        || part.is_level()) =>
            {
                Ok((*total).into())
            }
            ([total], [other]) => with_shootout(*total, *other),
            // Its sets, or else its halves or periods.
            ([total], parts) => match of_sets(parts) {
                Ok(sets) if sets.total == *total => Ok(sets),
                _ if parts.iter().all(|part| is_within(*part, *total)) => Ok((*total).into()),
                _ => Err("what is in the brackets does not go with the score before them"),
            },
            ([total, _], _)
                if self.has(Word::HalfTime)
                    && outside.iter().all(|part| is_within(*part, *total)) =>
            {
                Ok((*total).into())
            }
            _ if self.has(Word::HalfTime) => Err(HOW_TO_WRITE),
            // Brackets after a set hold its tie-break. `3-1 0-1` is more likely a score with that at half time.
            (sets, _) => match of_sets(sets)? {
                score if score.total.is_level() && !text.contains([',', ';']) => {
                    Err("give one score; or for a tie in sets, put commas between them")
                }
                score => Ok(score),
            },
        }
    }
}

fn size(score: Score) -> u64 {
    score.in_halves().iter().sum()
}

/// Whether a match could have stood at `part` on its way to `total`.
fn is_within(part: Score, total: Score) -> bool {
    part.in_halves()
        .iter()
        .zip(total.in_halves())
        .all(|(part, total)| *part <= total)
}

fn with_shootout(total: Score, shootout: Score) -> Result<FullScore, &'static str> {
    if !total.is_level() || shootout.is_level() || shootout.has_halves != [false; 2] {
        return Err("a shoot-out follows a level score and has a winner, as in 2-2 (4-3)");
    }
    Ok(FullScore {
        shootout: Some(shootout.wholes),
        ..total.into()
    })
}

fn of_sets(sets: &[Score]) -> Result<FullScore, &'static str> {
    if sets.len() > MOST_SETS || sets.iter().any(|set| set.has_halves != [false; 2]) {
        return Err(HOW_TO_WRITE);
    }
    if sets.iter().any(|set| set.is_level()) {
        return Err("a set cannot be level; give only the sets that were finished");
    }
    Ok(FullScore::of_sets(
        sets.iter().map(|set| set.wholes).collect(),
    ))
}

fn read_pair(text: &str) -> Option<Score> {
    let [a, b] = text
        .split(|c| DASHES.contains(&c) || "x×".contains(c))
        .collect_array()?;
    Score::from_halves([read_halves(a)?, read_halves(b)?])
}

/// `[3, 1]`, or sets as `[[6, 4], [6, 3]]`. A table has JSON's lists without their brackets, but with the spaces, which `0,5` lacks.
fn read_list(text: &str) -> Option<Result<FullScore, &'static str>> {
    let numbers = text
        .split(',')
        .map(|number| read_halves(number.trim_matches(['[', ']', ' '])));
    let numbers: Vec<u64> = numbers.collect::<Option<_>>()?;
    let pairs: Vec<Score> = numbers
        .chunks(2)
        .map(|pair| Score::from_halves(pair.try_into().ok()?))
        .collect::<Option<_>>()?;
    (text.contains('[') || text.contains(", ")).then(|| match pairs[..] {
        [total] => Ok(total.into()),
        _ => of_sets(&pairs),
    })
}

/// `(4) 1-1 (3)`, or `1 (4) - 1 (3)`.
fn read_with_a_shootout_on_each_side(text: &str) -> Option<Result<FullScore, &'static str>> {
    let [a, b] = text.split(DASHES).collect_array()?;
    let ((a, of_a), (b, of_b)) = (read_side(a)?, read_side(b)?);
    Some(with_shootout(
        Score::from_halves([a, b])?,
        [of_a?, of_b?].into(),
    ))
}

/// One side's number in halves, and what it scored in a shoot-out, if that stands in brackets beside it.
pub fn read_side(text: &str) -> Option<(u64, Option<u32>)> {
    if let Some(halves) = read_halves(text) {
        return Some((halves, None));
    }
    let (before, rest) = text.split_once('(')?;
    let (shootout, after) = rest.split_once(')')?;
    let own = [before, after]
        .into_iter()
        .filter(|part| !part.trim().is_empty())
        .exactly_one()
        .ok()?;
    Some((read_halves(own)?, Some(shootout.trim().parse().ok()?)))
}

/// One side's number, in halves: `2`, `2.5`, `2,5`, `2½`, `½` or `1/2`.
pub fn read_halves(text: &str) -> Option<u64> {
    let text = text.trim();
    let without = |ends: &[&str]| ends.iter().find_map(|end| text.strip_suffix(end));
    let (whole, half) = match without(&["½", ".5", ",5"]) {
        _ if text == "1/2" => ("0", 1),
        Some("") => ("0", 1),
        Some(whole) => (whole, 1),
        None => (without(&[".0", ",0"]).unwrap_or(text), 0),
    };
    Some(2 * u64::from(whole.trim_end().parse::<u32>().ok()?) + half)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn shown(text: &str, bracketed: Bracketed) -> String {
        let WrittenScore { score, remark } = WrittenScore::read(text, bracketed).expect(text);
        let parts = [
            score.as_ref().map(|score| score.total.to_string()),
            score.and_then(|score| score.detail()),
            remark.map(|it| format!("{it:?}")),
        ];
        parts.into_iter().flatten().join("; ")
    }

    #[test]
    fn scores_are_read_as_people_write_them() {
        #[rustfmt::skip]
        let cases: [(&str, &[&str]); 17] = [
            ("2-1", &["2-1", " 2 : 1", "2–1", "2 − 1", "2x1", "[2,1]", "2, 1", "2-1*", "2-1 FT"]),
            ("2-1", &["2-1 aet", "2-1 (a.e.t.)", "2-1 OT", "2-1 (2OT)", "2-1 F/OT", "2:1 n.V.", "2-1 SO", "2-1 after extra time"]),
            ("2-1", &["1-1 (2-1 aet)", "2-1 a.e.t. (1-1, 0-1)", "1-1, 2-1 aet", "2-1 (3-4 pens)"]),
            ("2-1", &["2-1 (1-0)", "2:1 (0:1)", "2-1 (HT 0-1)", "2-1 HT 0-1", "2-1 (1-0, 1-1, 0-0)"]),
            ("½-½", &["½-½", "1/2–1/2", "0.5-0.5"]),
            ("1½-2½", &["1,5 - 2½", "1.5-2.5", "[1.5, 2.5]"]),
            ("2-1; 11-9, 9-11, 11-5", &["11-9,9-11,11-5", "11 - 9; 9:11; 11-5", "2-1 (11-9, 9-11, 11-5)", "[[11,9],[9,11],[11,5]]", "11, 9, 9, 11, 11, 5"]),
            ("2-1; 7-6, 3-6, 10-8", &["7-6(5) 3-6 10-8", "7-6 (7-5), 3-6, [10-8]"]),
            ("7-6", &["7-6(5)"]),
            ("2-2; 3-4", &["2-2 (3-4)", "2-2 (3-4 pens)", "2-2 (pens 3-4)", "2-2 (3-4p)", "2-2 aet, 3-4 on penalties", "2-2 pens 3-4", "2-2 aet (3-4)"]),
            ("2-2; 3-4", &["3-4 pen. 2-2 a.e.t. (1-1, 0-1)", "2-2 (1-0), 3-4 pens", "(3) 2–2 (4)", "2 (3) - 2 (4)", "2(3)-(4)2", "2-2 (3-4 shoot-out)"]),
            ("2-2", &["2-2 (1-1)", "2-2 aet", "2-2 (HT 1-0)"]),
            ("1-1; 1-0", &["1-1 (1-0)"]),
            ("1-1; Shootout", &["1-1 pens", "1-1 (p)"]),
            ("Retirement", &["6-4 2-2 RET", "3-6 1-0 ret.", "6-4 (retired)", "RET"]),
            ("Walkover", &["W/O", "w.o.", "walkover"]),
            ("3-0; Walkover", &["3-0 (w/o)", "3-0 awarded"]),
        ];
        for (expected, texts) in cases {
            texts
                .iter()
                .for_each(|text| assert_eq!(shown(text, Bracketed::Shootout), expected, "{text}"));
        }
        assert_eq!(
            ["1-1 (1-0)", "1-1 (4-3)"].map(|text| shown(text, Bracketed::HalfTime)),
            ["1-1", "1-1; 4-3"]
        );
        assert_eq!(
            ["3-1 (1-0)", "0-0 (0-0)", "1-1 (1-0)", "2-2 (3-4)"].map(WrittenScore::shows_half_time),
            [true, true, false, false]
        );
    }

    #[test]
    fn what_is_no_score_or_is_in_doubt_is_refused() {
        #[rustfmt::skip]
        let texts = [
            "", "2", "0,5", "-1-2", "2-1-0", "3-1 0-1", "2.25-1", "3-1 (4-0)", "3-1 (2)", "2-2 (4-4)", "11-9,5-5", "11-9,x", "4294967296-0",
            "aet", "pens", "(2-1)", "2-1 (1-0", "2-1 abandoned", "[3]", "[1,2,3]", "2026-03-04", "(4) 2-1 (3)", "2-1 (9-11, 9-11, 11-5)",
        ];
        for text in texts {
            assert!(text.parse::<WrittenScore>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn whatever_is_read_is_sound_and_reads_the_same_when_written(text in r"([0-9½]{1,2}[-:–][0-9]{1,2}|[0-9.,;½ ()\[\]/é-]|aet|pens|ret|HT|w/o| ){1,9}") {
            if let Ok(WrittenScore { score: Some(score), .. }) = text.parse() {
                let again: FullScore = score.total.to_string().parse().unwrap();
                prop_assert_eq!(again.total, score.total);
                prop_assert!(score.shootout.is_none_or(|[a, b]| a != b && score.total.is_level()));
                prop_assert!(score.sets.is_empty() || FullScore::of_sets(score.sets.to_vec()) == score);
            }
        }
    }
}
