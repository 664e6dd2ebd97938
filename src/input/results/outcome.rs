//! Reads the cells of one row that say how its match ended.

use std::fmt::Display;

use itertools::Itertools;

use super::columns::{EXTRA_TIME, FULL_TIME, ResultField, SHOOTOUT, ScoreCells, ScoreFields};
use super::facts::{RowFacts, StatedResult, stated_by};
use super::row::{RowReader, says_unplayed, whole_number};
use super::titles::{SideWords, is_in, is_only_a_side, side_in, words_of};
use crate::input::table::cells::{self, DecimalMark};
use crate::message::Message;
use crate::model::spreadsheet::unguarded;
use crate::model::words::{excerpt, fold, is_typed_alike};
use crate::model::{
    FighterRef, FullScore, Score, ScoreRemark, Side, Winner, WrittenScore, read_halves, read_side,
};

const A_WON: StatedResult = StatedResult::Won(Winner::Side(Side::A));
const B_WON: StatedResult = StatedResult::Won(Winner::Side(Side::B));

impl RowReader<'_> {
    pub(super) fn facts(&self) -> Result<RowFacts, Message> {
        use ResultField::*;
        let (mut facts, conventions) = (RowFacts::default(), self.columns.conventions);
        let is_retired = self.has_status(&["retired ret disqualified"]);
        let pair =
            |[a, b]: [ResultField; 2]| match self.columns.position(a).zip(self.columns.position(b))
            {
                Some(columns) if !is_retired => {
                    self.score_in(ScoreCells::Two(columns.into()), [&a, &b])
                }
                _ => Ok(None),
            };
        let in_place_of_a_score = FULL_TIME.0.iter().filter_map(|field| self.present(*field));
        if in_place_of_a_score.into_iter().any(says_unplayed) {
            return Ok(RowFacts {
                is_called_off: true,
                ..facts
            });
        }
        facts.scores.extend(pair(FULL_TIME.0)?);
        for field in [Winner, Loser, Score, Result] {
            if let Some(cell) = self.present(field) {
                self.read_outcome(field, cell, &mut facts)?;
            }
        }
        let b_has_won = facts.verdicts.contains(&B_WON);
        facts
            .scores
            .extend(pair([WinnerScore, LoserScore])?.map(|score| score.swapped_if(b_has_won)));
        if is_retired {
            (facts.scores, facts.needs_winner) = (Vec::new(), true);
        } else {
            self.add_what_followed(&mut facts)?;
        }
        let is_level = || {
            !facts.scores.is_empty() && facts.scores.iter().all(|score| score.winner().is_none())
        };
        if self.columns.is_by_winner()
            && (self.flag(Tie) == Some(true) || conventions.is_level_a_tie && is_level())
        {
            facts.verdicts = vec![StatedResult::Tie];
        } else if self.flag(Tie) == Some(true) && facts.verdicts.is_empty() {
            facts.verdicts.push(StatedResult::Tie);
        }
        Ok(facts)
    }

    /// Brings the score up to the end of the match: its sets, extra time and a shoot-out.
    fn add_what_followed(&self, facts: &mut RowFacts) -> Result<(), Message> {
        match self.sets() {
            Ok(Some(sets)) if facts.scores.iter().all(|score| score.total == sets.total) => {
                facts.scores.push(sets)
            }
            Err(problem) if facts.scores.is_empty() => return Err(problem),
            _ => {}
        }
        let later = |fields: ScoreFields| match self.columns.score_cells(fields) {
            Some(cells) => self
                .score_in(cells, [&fields.1; 2])
                .map(|score| score.map(|score| score.total)),
            None => Ok(None),
        };
        if let Some(extra) = later(EXTRA_TIME)? {
            let full = facts.scores.first().map(|score| score.total);
            let total = match full {
                Some(full) if self.columns.conventions.adds_extra_time => {
                    let sum = [0, 1].map(|side| full.in_halves()[side] + extra.in_halves()[side]);
                    Score::from_halves(sum)
                        .filter(|_| full.is_level())
                        .unwrap_or(full)
                }
                _ => extra,
            };
            facts.scores = vec![total.into()];
        }
        if let Some(shootout) = later(SHOOTOUT)?.filter(|shootout| !shootout.is_level()) {
            let level = facts
                .scores
                .iter_mut()
                .filter(|score| score.total.is_level() && score.sets.is_empty());
            level.for_each(|score| score.shootout = Some(shootout.wholes));
        }
        Ok(())
    }

    /// Those of 0-0 were not played.
    fn sets(&self) -> Result<Option<FullScore>, Message> {
        let mut sets = Vec::new();
        for (cells, number) in self.columns.sets.iter().zip(1..) {
            let is_decider =
                self.columns.conventions.has_decider && number == self.columns.sets.len();
            if is_decider
                && 2 * sets.iter().filter(|[a, b]: &&[u32; 2]| a > b).count() != sets.len()
            {
                break;
            }
            let set = self
                .score_in(*cells, [&"a set"; 2])?
                .map(|set| set.total.wholes);
            sets.extend(set.filter(|set| *set != [0; 2]));
        }
        match sets.iter().any(|[a, b]| a == b) {
            true => Err("one of its sets is level".into()),
            false => Ok((!sets.is_empty()).then(|| FullScore::of_sets(sets))),
        }
    }

    /// `what` names each side's cell in a message.
    fn score_in(
        &self,
        cells: ScoreCells,
        what: [&dyn Display; 2],
    ) -> Result<Option<FullScore>, Message> {
        let present = |column| {
            Some(self.row.cell(column)).filter(|cell| !cells::is_missing(cell) && *cell != "*")
        };
        let columns = match cells {
            ScoreCells::Two(columns) => columns,
            ScoreCells::One(column) => {
                let read = |cell: &str| {
                    cell.parse().map_err(|_| {
                        message!(
                            "{} is {}, which is no score",
                            what[0].to_string(),
                            excerpt(cell)
                        )
                    })
                };
                return present(column).map(read).transpose();
            }
        };
        let side = |side: usize| {
            let read = |cell| {
                read_side(cell).map_or_else(
                    || whole_number(what[side], cell).map(|whole| (2 * u64::from(whole), None)),
                    Ok,
                )
            };
            present(columns[side]).map(read).transpose()
        };
        match [side(0)?, side(1)?] {
            [Some((a, of_a)), Some((b, of_b))] => {
                Ok(Score::from_halves([a, b]).map(|total| FullScore {
                    shootout: of_a
                        .zip(of_b)
                        .filter(|(a, b)| a != b && total.is_level())
                        .map(Into::into),
                    ..total.into()
                }))
            }
            [None, None] => Ok(None),
            _ => Err("it has only one of its two scores".into()),
        }
    }

    /// One of the row's scores as it stands in its cells, if it can be read.
    pub fn score_of(&self, fields: ScoreFields) -> Option<Score> {
        Some(
            self.score_in(self.columns.score_cells(fields)?, [&fields.1; 2])
                .ok()??
                .total,
        )
    }

    pub fn stated_winner(&self) -> Option<Side> {
        match self.side_called(self.present(ResultField::Winner)?)? {
            StatedResult::Won(Winner::Side(side)) => Some(side),
            _ => None,
        }
    }

    /// Whether a field's cell says how the match ended. `None` if it is empty.
    pub fn understands(&self, field: ResultField) -> Option<bool> {
        let mut facts = RowFacts::default();
        let is_read = self
            .read_outcome(field, self.present(field)?, &mut facts)
            .is_ok();
        Some(is_read && !facts.is_called_off)
    }

    /// Whether its cells can be read, and say different things.
    pub fn is_at_odds(&self) -> bool {
        self.facts().is_ok_and(|facts| {
            let ahead = facts
                .scores
                .iter()
                .filter(|score| score.winner().is_some())
                .map(stated_by)
                .collect_vec();
            facts.disagree() || !ahead.iter().chain(&facts.verdicts).all_equal()
        })
    }

    /// Whether its sets are those of its score. `None` if it has no score.
    pub fn has_sets(&self) -> Option<bool> {
        let scores = self.facts().ok()?.scores;
        (!scores.is_empty()).then(|| scores.iter().any(|score| !score.sets.is_empty()))
    }

    /// A score in two columns under one merged title, so that the second column is untitled.
    fn merged_score(&self, field: ResultField) -> Option<[u32; 2]> {
        let first = self.columns.position(field)?;
        let later = self.columns.titles[first + 1..].iter();
        let untitled = later.take_while(|title| title.is_empty()).count();
        let cells = (first..=first + untitled).map(|column| self.row.cell(column));
        cells.filter_map(|cell| cell.parse().ok()).collect_array()
    }

    fn read_outcome(
        &self,
        field: ResultField,
        cell: &str,
        facts: &mut RowFacts,
    ) -> Result<(), Message> {
        use ResultField::{Loser, Score, Winner};
        let (is_by_winner, is_nameless) =
            (self.columns.is_by_winner(), self.names() == [None, None]);
        let is_of_a_name = matches!(field, Winner | Loser);
        if is_of_a_name && is_by_winner {
            facts.verdicts.push(A_WON);
            return Ok(());
        }
        if let Some(score) = self.merged_score(field).filter(|_| !is_of_a_name) {
            facts.scores.push(score.into());
            return Ok(());
        }
        if let Some(side) = self.side_named(cell) {
            facts.verdicts.push(if (field == Loser) == (side == A_WON) {
                B_WON
            } else {
                A_WON
            });
            return Ok(());
        }
        let cell = match &*unguarded(cell) {
            "1/2" if self.columns.conventions.has_slashes => "1-2".to_owned(),
            cell => cell.to_owned(),
        };
        let cell = &*cell;
        if let Ok(written) = WrittenScore::read(cell, self.columns.conventions.bracketed)
            && (!is_of_a_name || written.score == Some(crate::model::Score::HALF_EACH.into()))
        {
            self.add_score(written, facts);
            return Ok(());
        }
        let word = fold(cell).replace('–', "-").replace(' ', "");
        let first_word = cell
            .split(|c: char| !c.is_alphabetic())
            .next()
            .unwrap_or_default();
        let verdict = match (field, self.side_called(cell), &*fold(first_word), &*word) {
            (Loser, Some(side), ..) => {
                if side == A_WON {
                    B_WON
                } else {
                    A_WON
                }
            }
            (_, Some(side), ..) => side,
            (.., "tie" | "tied" | "draw" | "drawn", _) | (.., "matchtied" | "matchdrawn") => {
                StatedResult::Tie
            }
            // A letter for each side. `W/O` has been read as a walkover.
            (.., "w/l" | "w-l") => A_WON,
            (.., "l/w" | "l-w") => B_WON,
            _ if says_unplayed(cell) => {
                facts.is_called_off = true;
                return Ok(());
            }
            (Winner, ..) if is_nameless => {
                StatedResult::Won(crate::model::Winner::Named(fighter(cell)?))
            }
            (Winner | Loser, ..) => {
                return Err(message!(
                    "{field} is {}, who is not one of its fighters",
                    excerpt(cell)
                ));
            }
            (.., "+/-" | "-/+" | "-/-") => {
                facts.is_forfeit = true;
                match &*word {
                    "+/-" => A_WON,
                    "-/+" => B_WON,
                    _ => StatedResult::Tie,
                }
            }
            (.., letter, _) if is_in("w win won l loss lost d t x", letter) => {
                return self
                    .add_lettered(letter, &cell[first_word.len()..], facts)
                    .ok_or_else(|| senseless(field, cell));
            }
            // A winner and a loser are a result by themselves.
            (Score, ..) if is_by_winner => return Ok(()),
            _ => match cells::any_number(cell, DecimalMark::Point) {
                _ if read_halves(cell) == Some(1) => StatedResult::Tie,
                Some(0.5) => StatedResult::Tie,
                Some(1.0) => A_WON,
                Some(0.0) => B_WON,
                None if is_nameless => {
                    StatedResult::Won(crate::model::Winner::Named(fighter(cell)?))
                }
                _ => return Err(senseless(field, cell)),
            },
        };
        facts.verdicts.push(verdict);
        Ok(())
    }

    /// `W`, or with a score in either order after it, as in `L 3-1`.
    fn add_lettered(&self, letter: &str, rest: &str, facts: &mut RowFacts) -> Option<()> {
        let winner = match &letter[..1] {
            "w" => Some(Side::A),
            "l" => Some(Side::B),
            _ => None,
        };
        facts
            .verdicts
            .push(winner.map_or(StatedResult::Tie, |side| {
                StatedResult::Won(Winner::Side(side))
            }));
        let rest = rest.trim_matches([' ', ',']);
        if rest.contains(|c: char| c.is_ascii_digit()) {
            let score: FullScore = rest
                .parse()
                .or_else(|_| rest.trim_matches(['(', ')']).parse())
                .ok()?;
            facts.scores.push(score.won_by(winner.unwrap_or(Side::A)));
        }
        Some(())
    }

    fn add_score(&self, WrittenScore { score, remark }: WrittenScore, facts: &mut RowFacts) {
        facts.needs_winner |= matches!(
            remark,
            Some(ScoreRemark::Retirement | ScoreRemark::Shootout)
        );
        facts.is_walkover |= remark == Some(ScoreRemark::Walkover);
        facts.is_forfeit |= facts.is_walkover;
        let Some(score) = score else { return };
        let is_by_winner = self.columns.is_by_winner();
        match score {
            // That is a tie, and no level score for a shoot-out to follow.
            _ if score == Score::HALF_EACH.into() && facts.scores.is_empty() => {
                facts.verdicts.push(StatedResult::Tie);
                facts.scores.push(score);
            }
            // Beside a score, 1-0 and ½-½ say only who won.
            _ if score.total.is_of_one_game()
                && score.sets.is_empty()
                && facts.scores.iter().any(|own| own.total != score.total) =>
            {
                facts.verdicts.push(stated_by(&score))
            }
            // Sets that the winner has not won are those of a match that was given up.
            _ if is_by_winner && !score.sets.is_empty() && score.winner() != Some(Side::A) => {}
            _ if is_by_winner => facts.scores.push(score.won_by(Side::A)),
            _ => facts.scores.push(score.swapped_if(
                self.columns.conventions.is_winner_first && facts.verdicts.contains(&B_WON),
            )),
        }
    }

    fn side_named(&self, cell: &str) -> Option<StatedResult> {
        only_one(
            self.names()
                .map(|name| name.is_some_and(|name| is_typed_alike(name, self.name_in(cell)))),
        )
    }

    /// A win for the side that the cell names: by its fighter, as in `Otters won by 5 runs`, by its title, or by that title's word, such as `H`.
    pub(super) fn side_called(&self, cell: &str) -> Option<StatedResult> {
        let by_sentence = || {
            let (subject, _) = [" won ", " wins ", " beat "]
                .iter()
                .find_map(|verb| cell.split_once(verb))
                .or(cell.strip_suffix(" won").zip(Some("")))?;
            self.side_named(subject)
        };
        let titles = [ResultField::A, ResultField::B].map(|side| self.columns.title(side));
        let by_title =
            || only_one(titles.map(|title| title.is_some_and(|title| is_typed_alike(title, cell))));
        let by_word = || {
            let (side_words, is_turned) = self.columns.side_words?;
            // `W` is a win and `A` may be side a, `V` is a victory in French, and 2 may follow 0 and 1 for a loss and a tie.
            let is_letter_clear = match side_words {
                SideWords::Venue => ["h", "a"].contains(&&*fold(cell)),
                SideWords::Letters => true,
                SideWords::Numbers => self.present(ResultField::Winner) == Some(cell),
                _ => false,
            };
            let words = (cell.len() > 1 || is_letter_clear).then(|| words_of(cell))?;
            let side = side_in(&words, side_words)
                .filter(|_| is_only_a_side(&words) && side_words < SideWords::Own)?;
            Some(if (side == 1) == is_turned {
                A_WON
            } else {
                B_WON
            })
        };
        self.side_named(cell)
            .or_else(by_title)
            .or_else(by_sentence)
            .or_else(by_word)
    }
}

fn only_one(is_meant: [bool; 2]) -> Option<StatedResult> {
    match is_meant {
        [true, false] => Some(A_WON),
        [false, true] => Some(B_WON),
        _ => None,
    }
}

fn senseless(field: ResultField, cell: &str) -> Message {
    message!(
        "{field} is {}, which is no score, no tie and not one of its fighters",
        excerpt(cell)
    )
}

/// Parses a name, less the `'` that tourney's own CSV puts before text that looks like a formula.
pub fn fighter(cell: &str) -> Result<FighterRef, Message> {
    Ok(unguarded(cell).parse()?)
}
