//! Chooses the columns of the scores: the final one, its sets, extra time and a shoot-out.

use itertools::{Itertools, chain};

use super::{ColumnChooser, ColumnDoubt, MOST_COMPARED};
use crate::input::results::columns::ResultField::*;
use crate::input::results::columns::{EXTRA_TIME, FULL_TIME, ResultColumns, SHOOTOUT, ScoreCells};
use crate::input::results::sample::{is_number, is_score, is_surely_a_score, most};
use crate::input::results::titles::{
    Period, ScoreTitle, SideWords, TitlePair, is_in, rank_by, score_title, side_in,
};
use crate::model::read_side;

struct ScoreCandidate {
    cells: ScoreCells,
    title: ScoreTitle,
    is_of_winner: bool,
}

impl ColumnChooser<'_> {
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

    pub(super) fn choose_scores(&mut self, goes_by_cells: bool) {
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
}
