//! Works out from all rows together how a file writes its names and scores.

use itertools::Itertools;

use super::columns::{EXTRA_TIME, FULL_TIME, ResultColumns, ResultField, SHOOTOUT};
use super::row::{RowReader, without_rank};
use super::titles::{Period, score_title, words_of};
use crate::input::table::grid::Row;
use crate::message::Message;
use crate::model::{Bracketed, Score, Side, WrittenScore};

pub fn settle<'a>(
    columns: &mut ResultColumns,
    rows: impl Iterator<Item = Row<'a>> + Clone,
    notes: &mut Vec<Message>,
) {
    if has_ranks(columns, rows.clone()) {
        columns.conventions.has_ranks = true;
        notes.push("a number in brackets beside a name changes from match to match, so it is left out of the name".into());
    }
    for column in [ResultField::Score, ResultField::Result]
        .map(|field| columns.position(field))
        .into_iter()
        .flatten()
    {
        if rows
            .clone()
            .any(|row| WrittenScore::shows_half_time(row.cell(column)))
        {
            columns.conventions.bracketed = Bracketed::HalfTime;
        }
        let mut cells = rows.clone().map(|row| row.cell(column));
        columns.conventions.has_slashes |=
            cells.any(|cell| cell.contains('/') && WrittenScore::has_slashes(cell));
    }
    if columns.score_cells(EXTRA_TIME).is_some() {
        settle_extra_time(columns, rows.clone());
    }
    if columns.score_cells(SHOOTOUT).is_some() {
        settle_shootouts(columns, rows.clone());
    }
    if columns.has(&[ResultField::Winner])
        && columns.has_scores()
        && !columns.is_by_winner()
        && !columns.has(&FULL_TIME.0)
    {
        let (mut b_has_won, mut b_leads) = (0, false);
        for reader in rows.map(|row| RowReader::new(columns, row)) {
            let leader = reader.score_of(FULL_TIME).and_then(Score::leader);
            b_leads |= leader == Some(Side::B);
            b_has_won +=
                usize::from(leader == Some(Side::A) && reader.stated_winner() == Some(Side::B));
        }
        // One such row may be a slip.
        if b_has_won > 1 && !b_leads {
            columns.conventions.is_winner_first = true;
            notes.push(
                "every score has the higher number first, so that is taken for the winner's".into(),
            );
        }
    }
}

/// A few names with several numbers may be namesakes, and are if they meet.
fn has_ranks<'a>(columns: &ResultColumns, rows: impl Iterator<Item = Row<'a>> + Clone) -> bool {
    const FEWEST: usize = 4;
    let Some(sides) = columns
        .sides()
        .iter()
        .filter_map(|field| columns.position(*field))
        .collect_array::<2>()
    else {
        return false;
    };
    let pairs = rows.map(|row| sides.map(|at| row.cell(at)));
    if pairs
        .clone()
        .flatten()
        .all(|name| without_rank(name) == name)
    {
        return false;
    }
    let spellings = pairs.clone().flatten().unique().counts_by(without_rank);
    spellings.values().filter(|count| **count > 1).count() >= FEWEST
        && pairs
            .into_iter()
            .all(|[a, b]| a == b || without_rank(a) != without_rank(b))
}

/// Extra time is the score at its end, unless some row has less there than at full time.
fn settle_extra_time<'a>(columns: &mut ResultColumns, rows: impl Iterator<Item = Row<'a>>) {
    let has_less = |reader: RowReader| {
        let [full, extra] =
            [FULL_TIME, EXTRA_TIME].map(|fields| reader.score_of(fields).map(Score::in_halves));
        full.zip(extra)
            .is_some_and(|(full, extra)| extra[0] < full[0] || extra[1] < full[1])
    };
    if rows.map(|row| RowReader::new(columns, row)).any(has_less) {
        // A score that is not called that of full time has taken them in already.
        let title = columns
            .score_cells(FULL_TIME)
            .map(|cells| words_of(&columns.titles[cells.columns()[0]]));
        let is_of_full_time = |word: &String| {
            score_title(&[word]).is_some_and(|title| title.period == Period::FullTime)
        };
        columns.conventions.adds_extra_time =
            title.is_some_and(|words| words.iter().any(is_of_full_time));
        if !columns.conventions.adds_extra_time {
            leave_out(columns, EXTRA_TIME);
        }
    }
}

/// `penalties` that most matches have are kicks or minutes, and no shoot-out.
fn settle_shootouts<'a>(columns: &mut ResultColumns, rows: impl Iterator<Item = Row<'a>>) {
    let (mut after_a_win, mut after_a_tie) = (0, 0);
    for reader in rows.map(|row| RowReader::new(columns, row)) {
        if reader
            .score_of(SHOOTOUT)
            .is_some_and(|score| !score.is_level())
        {
            match reader.score_of(FULL_TIME).is_some_and(Score::is_level) {
                true => after_a_tie += 1,
                false => after_a_win += 1,
            }
        }
    }
    if after_a_win > 2 * after_a_tie && after_a_win > 1 {
        leave_out(columns, SHOOTOUT);
    }
}

fn leave_out(columns: &mut ResultColumns, ([a, b], both): super::columns::ScoreFields) {
    [a, b, both]
        .into_iter()
        .for_each(|field| columns.set(field, None));
}
