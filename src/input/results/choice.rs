//! Chooses the column of each field: by the words of the titles, and by what the cells hold.

use itertools::{Itertools, chain};

use super::Destination;
use super::columns::ResultField::{self, *};
use super::columns::{EXTRA_TIME, FULL_TIME, ResultColumns, SHOOTOUT, ScoreCells};
use super::dates::{is_a_count_of_days, is_part_of_a_date, looks_like_a_date, time_in};
use super::sample::{Sample, is_name, is_number, is_score, is_surely_a_score, most};
use super::titles::{
    self, Period, ScoreTitle, SideWords, TitlePair, is_in, rank_by, score_title, side_in,
};
use crate::input::table::grid::Row;
use crate::input::table::titles::normalise;
use crate::model::read_side;

/// Only so many columns are compared with each other by their cells.
const MOST_COMPARED: usize = 40;

/// What is said of a side, and is not the side itself.
const NO_FIGHTERS: &str = "rank seed rating class division conference coach manager";

/// Fills in the fields that the user has not named.
pub struct ColumnChooser<'a> {
    pub columns: ResultColumns,
    sample: &'a Sample<'a>,
    words: Vec<Vec<String>>,
    pairs: Vec<TitlePair>,
    /// The columns that could as well hold the sides, or the score, and why none was taken.
    pub doubt: Option<ColumnDoubt>,
}

/// Several columns that could have one meaning.
pub enum ColumnDoubt {
    Sides(Vec<usize>),
    Scores(Vec<usize>),
}

struct ScoreCandidate {
    cells: ScoreCells,
    title: ScoreTitle,
    is_of_winner: bool,
}

impl<'a> ColumnChooser<'a> {
    /// With `goes_by_cells`, titles that say nothing may still have the sides or a score below them.
    pub fn choose(
        columns: ResultColumns,
        sample: &'a Sample<'a>,
        destination: Destination,
        goes_by_cells: bool,
    ) -> Self {
        let words = columns
            .titles
            .iter()
            .map(|title| titles::words_of(title))
            .collect_vec();
        let pairs = titles::pairs(&words);
        let mut chooser = Self {
            columns,
            sample,
            words,
            pairs,
            doubt: None,
        };
        match destination {
            Destination::Tournament => chooser.take(
                Match,
                |words| rank_by(words, "match", "number"),
                |cell| !is_name(cell),
            ),
            Destination::History => chooser.columns.set(Match, None),
        }
        chooser.choose_sides(goes_by_cells);
        chooser.choose_days();
        chooser.choose_verdicts();
        chooser.choose_scores(goes_by_cells);
        chooser.drop_verdicts_that_say_nothing();
        chooser.take(
            Status,
            |words| {
                rank_by(
                    words,
                    "status state comment comments remark remarks note notes",
                    "name long",
                )
            },
            |_| true,
        );
        let is_a_flag = |cell: &str| is_in("true false yes no y n 1 0", &cell.to_lowercase());
        chooser.take(
            Played,
            |words| rank_by(words, "played finished completed complete", "is has"),
            is_a_flag,
        );
        chooser.take(
            Tie,
            |words| rank_by(words, "tie tied draw drawn", "is was"),
            is_a_flag,
        );
        chooser.columns.extra_fighters = chooser
            .columns
            .unused()
            .filter(|at| chooser.is_of_another_fighter(*at))
            .collect();
        chooser
    }

    /// The unused columns whose titles have a rank, the best first.
    fn ranked(&self, rank: impl Fn(&[String]) -> Option<usize>) -> Vec<usize> {
        let ranked = self
            .columns
            .unused()
            .filter_map(|at| Some((rank(&self.words[at])?, at)));
        ranked.sorted().map(|(_, at)| at).collect()
    }

    /// Gives a field the best column that has such a title, and such cells or none.
    fn take(
        &mut self,
        field: ResultField,
        rank: impl Fn(&[String]) -> Option<usize>,
        is_such: fn(&str) -> bool,
    ) {
        let found = self
            .ranked(rank)
            .into_iter()
            .find(|at| self.sample.holds(*at, is_such) != Some(false));
        self.columns
            .set(field, self.columns.position(field).or(found));
    }

    fn free_pairs(&self) -> impl Iterator<Item = &TitlePair> + Clone {
        self.pairs
            .iter()
            .filter(|pair| pair.columns.iter().all(|at| self.columns.is_unused(*at)))
    }

    fn choose_sides(&mut self, goes_by_cells: bool) {
        let (sample, given) = (
            self.sample,
            self.columns
                .sides()
                .map(|field| self.columns.position(field)),
        );
        let hold = |pair: &TitlePair, is_such| pair.columns.map(|at| sample.holds(at, is_such));
        let agrees = |pair: &&TitlePair| match given {
            [Some(a), Some(b)] => pair.columns == [a, b] || pair.columns == [b, a],
            [Some(own), None] | [None, Some(own)] => pair.columns.contains(&own),
            [None, None] => pair.columns.iter().all(|at| self.columns.is_unused(*at)),
        };
        // Numbers stand for fighters only for want of names.
        let rank = |pair: &TitlePair| {
            let (poorer, entrant) = pair.rank_as_names()?;
            let lack_names = hold(pair, is_name).map(|holds| holds != Some(true));
            let are_ids = lack_names.iter().any(|lacks| *lacks);
            let is_sound = !are_ids
                || hold(pair, is_number)
                    .iter()
                    .all(|holds| *holds != Some(false))
                || hold(pair, is_name)
                    .iter()
                    .all(|holds| *holds != Some(false));
            // A bare 1 and 2 above numbers are a match's score, in a row that is no header.
            let is_bare = |at: &usize| is_number(&self.columns.titles[*at]);
            (is_sound && !(are_ids && pair.columns.iter().any(is_bare))).then_some((
                are_ids,
                self.is_where_they_are_from(pair),
                pair.side_words == SideWords::Outcome,
                poorer,
                pair.looseness,
                pair.side_words,
                entrant,
            ))
        };
        let titled = self
            .pairs
            .iter()
            .filter(agrees)
            .filter_map(|pair| Some((rank(pair)?, pair)));
        let mut best = titled
            .min_by_key(|(rank, _)| *rank)
            .map(|(_, pair)| (pair.columns, Some(pair.side_words)));
        if best.is_none() && given == [None, None] && goes_by_cells {
            let named = self
                .columns
                .unused()
                .filter(|at| !self.words[*at].iter().any(|word| is_in(NO_FIGHTERS, word)))
                .filter(|at| sample.holds(*at, is_name) == Some(true))
                .take(MOST_COMPARED)
                .collect_vec();
            let titled = self
                .free_pairs()
                .filter(|pair| pair.columns.iter().all(|at| named.contains(at)));
            let titled = titled.map(|pair| (pair.columns, Some(pair.side_words)));
            let by_cells = named
                .iter()
                .copied()
                .array_combinations()
                .filter(|pair| sample.are_opponents(*pair));
            let candidates = chain(titled, by_cells.map(|pair| (pair, None)))
                .unique_by(|([a, b], _)| (*a.min(b), *a.max(b)));
            match candidates.collect_vec()[..] {
                [] => {}
                [only] => best = Some(only),
                ref several => {
                    self.doubt = Some(ColumnDoubt::Sides(
                        several
                            .iter()
                            .flat_map(|(columns, _)| *columns)
                            .sorted()
                            .dedup()
                            .collect(),
                    ))
                }
            }
        }
        let Some((mut columns, side_words)) = best else {
            return;
        };
        let is_turned = given[0] == Some(columns[1]) || given[1] == Some(columns[0]);
        if is_turned {
            columns.reverse();
        }
        let is_by_winner = self.columns.is_by_winner()
            || side_words == Some(SideWords::Outcome) && given == [None, None];
        let fields = if is_by_winner {
            [Winner, Loser]
        } else {
            [A, B]
        };
        fields
            .into_iter()
            .zip(columns)
            .for_each(|(field, column)| self.columns.set(field, Some(column)));
        self.columns.side_words = side_words.map(|words| (words, is_turned));
        self.columns.conventions.is_level_a_tie = is_by_winner
            && self.words[columns[0]]
                .iter()
                .any(|word| is_in("tie draw", word));
    }

    /// Countries are the sides only if the winners are among them.
    fn is_where_they_are_from(&self, pair: &TitlePair) -> bool {
        let are_others = |outcome: &&TitlePair| {
            let is_among = |row: Row| {
                pair.columns
                    .iter()
                    .any(|at| row.cell(*at) == row.cell(outcome.columns[0]))
            };
            outcome.side_words == SideWords::Outcome
                && outcome.rest.is_empty()
                && most(self.sample.rows().map(is_among)) == Some(false)
        };
        pair.rest.iter().any(|word| is_in("country nation", word))
            && self.pairs.iter().any(|one| are_others(&one))
    }

    fn choose_days(&mut self) {
        const DAYS: &str = "date datum fecha data datetime day played timestamp kickoff start started when time utc created";
        const BESIDE: &str =
            "on at local utc event tourney tournament gmt et est venue fixture schedule";
        let is_a_day = |cell: &str| looks_like_a_date(cell) || is_a_count_of_days(cell);
        self.take(
            ScheduledOn,
            |words| rank_by(words, "scheduled", "on"),
            is_a_day,
        );
        let sample = self.sample;
        let titled = self.ranked(|words| rank_by(words, DAYS, BESIDE));
        let is_of_the_match = |at: &usize| {
            !self.words[*at]
                .iter()
                .any(|word| is_in("birth birthday dob born updated modified joined", word))
        };
        let mut untitled = self.columns.unused().filter(is_of_the_match);
        let found = (titled
            .iter()
            .copied()
            .find(|at| sample.holds(*at, is_a_day) == Some(true)))
        .or_else(|| untitled.find(|at| sample.holds(*at, looks_like_a_date) == Some(true)))
        // Dates that cannot be read are faults, and are not left out unsaid.
        .or_else(|| {
            titled.iter().copied().find(|at| {
                self.is_called_a_date(*at) && sample.holds(*at, is_part_of_a_date) != Some(true)
            })
        });
        drop(untitled);
        self.columns
            .set(Date, self.columns.position(Date).or(found));
        self.take(
            Time,
            |words| rank_by(words, "time kickoff start uhrzeit heure hora", BESIDE),
            |cell| time_in(cell).is_some(),
        );
    }

    fn is_called_a_date(&self, column: usize) -> bool {
        self.words[column]
            .iter()
            .any(|word| is_in("date datum fecha", word))
    }

    /// Whether most cells of a field mean something, or `None` if it has none.
    fn is_understood(&self, columns: &ResultColumns, field: ResultField) -> Option<bool> {
        let answers = self
            .sample
            .readers(columns)
            .filter_map(|reader| reader.understands(field));
        // A half is enough, since the rest are then told as faults.
        most(answers.map(|is_understood| !is_understood)).map(|is_mostly_not| !is_mostly_not)
    }

    fn choose_verdicts(&mut self) {
        const NAMES: &str = "name team player side id code colour color by score";
        for (field, wanted, beside) in [
            (
                Winner,
                "winner winning victor sieger gewinner vainqueur ganador vencedor vincitore winnaar",
                NAMES,
            ),
            (Loser, "loser losing", NAMES),
            (Result, "result outcome res w", "l t d"),
        ] {
            let titled =
                self.ranked(|words| rank_by(words, wanted, beside).filter(|_| words != ["w"]));
            let is_understood = |at: &&usize| {
                let mut columns = self.columns.clone();
                columns.set(field, Some(**at));
                self.is_understood(&columns, field) != Some(false)
            };
            // `winner_score` has its turn with the scores.
            let may_be =
                |at: &&usize| field == Result || !self.words[**at].ends_with(&["score".to_owned()]);
            let found = titled
                .iter()
                .filter(may_be)
                .find(is_understood)
                .or(titled.iter().find(may_be));
            self.columns
                .set(field, self.columns.position(field).or(found.copied()));
        }
    }

    /// A `result` of `normal` and `no result` is a status, if something else says how the matches ended.
    fn drop_verdicts_that_say_nothing(&mut self) {
        for field in [Result, Loser, Winner] {
            let mut without = self.columns.clone();
            without.set(field, None);
            if without.says_who()
                && without.says_how()
                && self.is_understood(&self.columns, field) == Some(false)
            {
                without.set(
                    Status,
                    without
                        .position(Status)
                        .or(self.columns.position(Result).filter(|_| field == Result)),
                );
                self.columns = without;
            }
        }
    }

    /// A pair of scores in the order of the sides, unless its words cannot be matched with theirs.
    fn in_order_of_sides(&self, pair: &TitlePair) -> Option<[usize; 2]> {
        let [of_a, of_b] = pair.columns;
        let [Some(a), Some(b)] = self
            .columns
            .sides()
            .map(|field| self.columns.position(field))
        else {
            return Some(pair.columns);
        };
        let has_letters = matches!(self.columns.side_words, Some((SideWords::Letters, _)));
        let is_turned = match (
            pair.side_words,
            side_in(&self.words[a], pair.side_words),
            side_in(&self.words[b], pair.side_words),
        ) {
            (SideWords::Outcome, ..) => false,
            (SideWords::Twins, ..) | (SideWords::Numbers, None, None) => (a < b) != (of_a < of_b),
            // The `A` of `Team A` is not that of away.
            (SideWords::Venue, ..) if has_letters => self
                .columns
                .side_words
                .is_some_and(|(_, is_turned)| is_turned),
            (_, Some(side), _) => side == 1,
            (_, None, Some(side)) => side == 0,
            // A fighter may be at home or away, and so may a winner.
            (SideWords::Venue, ..) if self.columns.has_opponents() => return None,
            _ => self
                .columns
                .side_words
                .is_some_and(|(_, is_turned)| is_turned),
        };
        Some(if is_turned {
            [of_b, of_a]
        } else {
            [of_a, of_b]
        })
    }

    /// The best first.
    fn score_candidates(&self) -> Vec<ScoreCandidate> {
        let sample = self.sample;
        let is_half_a_score = |cell: &str| read_side(cell).is_some();
        let pairs = self
            .free_pairs()
            .sorted_by_key(|pair| pair.looseness)
            .filter_map(|pair| {
                let title = pair.as_scores()?;
                let holds = pair.columns.map(|at| {
                    sample.holds(
                        at,
                        if title.is_plain {
                            is_number
                        } else {
                            is_half_a_score
                        },
                    )
                });
                // Columns without cells are those of fixtures, if the titles leave no doubt.
                let is_sound =
                    holds == [Some(true); 2] || title.rank < 99 && !holds.contains(&Some(false));
                let cells = ScoreCells::Two(self.in_order_of_sides(pair).filter(|_| is_sound)?);
                Some(ScoreCandidate {
                    cells,
                    title,
                    is_of_winner: pair.side_words == SideWords::Outcome,
                })
            });
        let singles = self.columns.unused().filter_map(|at| {
            let title = score_title(&self.words[at])?;
            let is_sound = sample.holds(at, is_score).unwrap_or(title.is_plain);
            is_sound.then_some(ScoreCandidate {
                cells: ScoreCells::One(at),
                title,
                is_of_winner: false,
            })
        });
        let is_empty = |one: &ScoreCandidate| {
            one.cells
                .columns()
                .iter()
                .all(|at| sample.cells(*at).next().is_none())
        };
        let all = chain(pairs, singles);
        all.sorted_by_cached_key(|one| {
            (
                is_empty(one),
                self.is_of_a_table(one),
                one.title.rank,
                one.title.period,
            )
        })
        .collect()
    }

    /// Whether they are like the 3-0 and 1-1 that a league gives for a match.
    fn is_of_a_table(&self, candidate: &ScoreCandidate) -> bool {
        let is_points = |at: &usize| {
            self.words[*at]
                .iter()
                .any(|word| is_in("points point pts p", word))
        };
        let are_few = |at: &usize| {
            self.sample
                .cells(*at)
                .all(|cell| read_side(cell).is_some_and(|(halves, _)| halves <= 10))
        };
        candidate
            .cells
            .columns()
            .iter()
            .all(|at| is_points(at) && are_few(at))
    }

    /// Whether these columns would put many rows at odds with themselves that are not so far.
    fn is_contradicted(&self, columns: &ResultColumns) -> bool {
        let at_odds = |columns| {
            self.sample
                .readers(columns)
                .filter(|reader| reader.is_at_odds())
                .count()
        };
        10 * at_odds(columns).saturating_sub(at_odds(&self.columns)) > self.sample.rows().count()
    }

    fn choose_scores(&mut self, goes_by_cells: bool) {
        self.complete_named_pairs();
        let is_named = self.columns.has_scores();
        let mut sets = Vec::new();
        for ScoreCandidate {
            cells,
            title,
            is_of_winner,
        } in self.score_candidates()
        {
            let mut with = self.columns.clone();
            let has_pair = with.has(&FULL_TIME.0) || with.has(&[WinnerScore, LoserScore]);
            let is_in_order = !is_of_winner || with.is_by_winner();
            match (title.period, cells) {
                _ if !cells.columns().iter().all(|at| with.is_unused(*at)) => continue,
                (Period::Whole | Period::FullTime, _)
                    if is_named || with.has_scores() && !title.is_plain =>
                {
                    continue;
                }
                (Period::Whole | Period::FullTime, ScoreCells::Two(_)) if has_pair => continue,
                (Period::Whole | Period::FullTime, ScoreCells::Two(_)) if is_of_winner => {
                    with.set_score_cells(([WinnerScore, LoserScore], Score), cells)
                }
                (Period::Whole | Period::FullTime, ScoreCells::One(at)) if with.has(&[Score]) => {
                    with.set(Result, with.position(Result).or(Some(at)))
                }
                (Period::Whole | Period::FullTime, _) => with.set_score_cells(FULL_TIME, cells),
                (Period::ExtraTime, _) if is_in_order && with.score_cells(EXTRA_TIME).is_none() => {
                    with.set_score_cells(EXTRA_TIME, cells)
                }
                (Period::Shootout, _) if is_in_order && with.score_cells(SHOOTOUT).is_none() => {
                    with.set_score_cells(SHOOTOUT, cells)
                }
                (Period::Set(number, is_called_so), _) if is_in_order => {
                    sets.push((number, is_called_so, cells))
                }
                _ => continue,
            }
            if title.is_plain && !self.columns.has_scores() || !self.is_contradicted(&with) {
                self.columns = with;
            }
        }
        self.choose_sets(sets);
        if !self.columns.has_scores() && goes_by_cells {
            self.choose_score_by_cells();
        }
        if !self.columns.says_how() && goes_by_cells {
            self.choose_scores_by_elimination();
        }
        if !self.columns.says_how() {
            // So that the rows can say what is wrong with them.
            let titled = self.free_pairs().find(|pair| {
                pair.as_scores()
                    .is_some_and(|title| title.is_plain && title.period <= Period::FullTime)
            });
            let two = titled
                .and_then(|pair| self.in_order_of_sides(pair))
                .map(ScoreCells::Two);
            let one = self
                .ranked(|words| rank_by(words, "score", ""))
                .first()
                .copied()
                .map(ScoreCells::One);
            two.or(one)
                .into_iter()
                .for_each(|cells| self.columns.set_score_cells(FULL_TIME, cells));
        }
        self.put_away_first();
    }

    /// If all that is left is a small number for each side, the result can be nowhere else.
    fn choose_scores_by_elimination(&mut self) {
        let sample = self.sample;
        let left = self
            .columns
            .unused()
            .filter(|at| sample.cells(*at).next().is_some());
        let (Some([first, second]), Some(a), Some(b)) = (
            left.collect_array(),
            self.columns.position(A),
            self.columns.position(B),
        ) else {
            return;
        };
        let is_small = |cell: &str| cell.parse::<u8>().is_ok();
        let is_untitled = self.words[first].is_empty() && self.words[second].is_empty();
        let cells = match self
            .free_pairs()
            .find(|pair| pair.columns == [first, second] || pair.columns == [second, first])
        {
            // A whole word, such as `seed`, may say that they are something else.
            Some(pair) if pair.rest.iter().all(|word| word.len() == 1) => {
                self.in_order_of_sides(pair)
            }
            None if is_untitled && first > a.min(b) => Some(if a < b {
                [first, second]
            } else {
                [second, first]
            }),
            _ => None,
        };
        if let Some(cells) =
            cells.filter(|cells| cells.iter().all(|at| sample.cells(*at).all(is_small)))
        {
            self.columns
                .set_score_cells(FULL_TIME, ScoreCells::Two(cells));
        }
    }

    /// Where the user has named one side's score, the other's has the title that goes with it.
    fn complete_named_pairs(&mut self) {
        for [own, other] in [
            [AScore, BScore],
            [BScore, AScore],
            [WinnerScore, LoserScore],
            [LoserScore, WinnerScore],
        ] {
            let partner = self.columns.position(own).and_then(|at| {
                let others = self
                    .pairs
                    .iter()
                    .filter(|pair| pair.columns.contains(&at))
                    .flat_map(|pair| pair.columns);
                others
                    .into_iter()
                    .find(|other| self.columns.is_unused(*other))
            });
            self.columns
                .set(other, self.columns.position(other).or(partner));
        }
    }

    /// Columns that are only numbered may be innings, so they count only if they add up to the score in sets.
    fn choose_sets(&mut self, sets: Vec<(u32, bool, ScoreCells)>) {
        let sets = sets
            .into_iter()
            .sorted_by_key(|(number, is_called_so, _)| (*number, !is_called_so))
            .dedup_by(|a, b| a.0 == b.0)
            .collect_vec();
        let mut with = self.columns.clone();
        with.conventions.has_decider = sets.last().is_some_and(|(number, ..)| *number == u32::MAX);
        with.sets = sets.iter().map(|(.., cells)| *cells).collect();
        let are_called_so = sets.len() > 1 && sets.iter().all(|(_, is_called_so, _)| *is_called_so);
        // The points of all sets together decide nothing.
        let is_a_sum = |at: usize| self.words[at].iter().any(|word| is_in("points pts", word));
        if are_called_so
            && FULL_TIME
                .0
                .iter()
                .all(|field| with.position(*field).is_some_and(is_a_sum))
        {
            FULL_TIME
                .0
                .into_iter()
                .for_each(|field| with.set(field, None));
            if !self.is_contradicted(&with) {
                self.columns = with;
            }
            return;
        }
        let is_sound = match self.columns.has_scores() {
            true => {
                most(
                    self.sample
                        .readers(&with)
                        .filter_map(|reader| reader.has_sets()),
                ) == Some(true)
            }
            false => are_called_so,
        };
        if is_sound {
            self.columns = with;
        }
    }

    /// A column of `2-1` is a score whatever it is called, if it is the only one and no part of a match.
    fn choose_score_by_cells(&mut self) {
        let is_no_result = |at: &usize| {
            let says_otherwise = |word: &String| {
                is_in(
                    "season year day round stage phase record ht half halftime agg aggregate odds prediction predicted",
                    word,
                )
            };
            score_title(&self.words[*at]).is_some()
                || self.is_called_a_date(*at)
                || self.words[*at].iter().any(says_otherwise)
        };
        let with = |at: usize| {
            let mut columns = self.columns.clone();
            columns.set(Score, Some(at));
            columns
        };
        let with_both = |one: usize, other: usize| {
            let mut columns = with(one);
            columns.set(Result, columns.position(Result).or(Some(other)));
            columns
        };
        let of_scores = self.columns.unused().filter(|at| {
            !is_no_result(at) && self.sample.holds(*at, is_surely_a_score) == Some(true)
        });
        match of_scores
            .take(MOST_COMPARED)
            .filter(|at| !self.is_contradicted(&with(*at)))
            .collect_vec()[..]
        {
            [] => {}
            [only] => self.columns = with(only),
            // A score and its sets.
            [one, other]
                if !self.columns.says_how() && !self.is_contradicted(&with_both(one, other)) =>
            {
                self.columns = with_both(one, other)
            }
            ref several => {
                _ = self
                    .doubt
                    .get_or_insert(ColumnDoubt::Scores(several.to_vec()))
            }
        }
    }

    /// A score such as `107-119` follows the order of the name columns, though in chess White's comes first.
    fn put_away_first(&mut self) {
        let columns = &mut self.columns;
        let has_pair = columns.has(&FULL_TIME.0)
            || columns
                .sets
                .iter()
                .any(|cells| matches!(cells, ScoreCells::Two(_)));
        if let (Some((SideWords::Venue, false)), Some(a), Some(b)) =
            (columns.side_words, columns.position(A), columns.position(B))
            && b < a
            && !has_pair
            && !columns.are_sides_named
        {
            columns.set(A, Some(b));
            columns.set(B, Some(a));
            (columns.side_words, columns.conventions.is_away_first) =
                (Some((SideWords::Venue, true)), true);
            for ([of_a, of_b], _) in [EXTRA_TIME, SHOOTOUT] {
                let [first, second] = [of_a, of_b].map(|field| columns.position(field));
                columns.set(of_a, second);
                columns.set(of_b, first);
            }
        }
    }

    /// Whether a column names an extra fighter: `player3` beside `player2`, `team_c` beside `team_b`, or `loser2`.
    fn is_of_another_fighter(&self, column: usize) -> bool {
        let title = &normalise(&self.columns.titles[column]);
        let mut sides = [A, B, Winner, Loser]
            .into_iter()
            .filter_map(|field| self.columns.title(field))
            .map(normalise);
        let follows = |side: String| {
            let next = [
                side.contains('2').then(|| side.replace('2', "3")),
                side.strip_suffix('b').map(|stem| format!("{stem}c")),
                Some(format!("{side}2")),
            ];
            next.iter().flatten().contains(title)
        };
        let is_a_third_twin = matches!(self.columns.side_words, Some((SideWords::Twins, _)))
            && self.columns.title(A).map(normalise).as_ref() == Some(title);
        (title.ends_with("partner")
            || title.ends_with("teammate")
            || is_a_third_twin
            || sides.any(follows))
            && !self.words[column].is_empty()
            && self.sample.holds(column, is_number) != Some(true)
    }
}
