//! Chooses the column of each field: by the words of the titles, and by what the cells hold.

mod scores;

use itertools::{Itertools, chain};

use super::Destination;
use super::columns::ResultColumns;
use super::columns::ResultField::{self, *};
use super::dates::{is_a_count_of_days, is_part_of_a_date, looks_like_a_date, time_in};
use super::sample::{Sample, is_name, is_number, most};
use super::titles::{self, SideWords, TitlePair, is_in, rank_by};
use crate::input::table::grid::Row;
use crate::input::table::titles::normalise;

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
