//! Gives the sides columns of their own, where they share a cell or each fighter has a column.

use itertools::{Itertools, chain};

use super::sample::{Sample, is_name, is_number, is_surely_a_score, match_rows, most};
use crate::error::Result;
use crate::input::table::cells::is_missing;
use crate::input::table::grid::{Grid, Row};
use crate::message::Message;
use crate::model::words::excerpt;

/// In `Ann at Bob` the visitor comes first.
const AT: [&str; 2] = [" @ ", " at "];
const AGAINST: [&str; 7] = [" v ", " v. ", " vs ", " vs. ", " versus ", " - ", " – "];
/// A cell longer than this is not read as a match.
const LONGEST: usize = 300;

/// The same matches in a table of the usual shape, and a note that says so. `None` if it has neither of these shapes.
pub fn reshaped(
    grid: &Grid,
    titles: &[String],
    first_row: usize,
) -> Result<Option<(Grid, Message)>> {
    let sample = Sample::below(grid, first_row, titles);
    let with = |old: &[usize], new: &[&str], cells: &dyn Fn(Row) -> Vec<String>| -> Result<Grid> {
        let kept = (0..titles.len())
            .filter(|at| !old.contains(at))
            .collect_vec();
        let mut table = Grid::default();
        for row in match_rows(grid, first_row, titles) {
            let own = cells(row)
                .into_iter()
                .pad_using(new.len(), |_| String::new());
            let others = chain(kept.iter().copied(), titles.len()..row.used_width());
            table.push(
                row.line() as usize,
                chain(own, others.map(|at| row.cell(at).to_owned())),
            )?;
        }
        let keys = chain(new.iter().copied(), kept.iter().map(|at| &*titles[*at]));
        (table.keys, table.faults) = (Some(keys.map(str::to_owned).collect()), grid.faults.clone());
        Ok(table)
    };
    let of_matches = (0..titles.len()).filter(|at| sample.holds(*at, is_a_match) == Some(true));
    // An event that is called after its main match has the same cell in many rows.
    if let [at] = of_matches.max_set_by_key(|at| sample.cells(*at).unique().count())[..] {
        let mut names = Vec::from(["side 1", "side 2", "score"]);
        if sample.holds(at, |cell| between(cell, &AT).is_some()) == Some(true) {
            names.splice(..2, ["away", "home"]);
        }
        if sample.holds(at, |cell| with_score(cell).is_some()) != Some(true) {
            names.pop();
        }
        let cells = |row: Row| {
            let cell = row.cell(at);
            let scored = with_score(cell).filter(|_| names.len() > 2).map(Vec::from);
            let separators = if names[0] == "away" {
                &AT[..]
            } else {
                &AGAINST
            };
            let sides = || between(cell, separators).map(|sides| sides.map(str::to_owned).into());
            // A cell that cannot be split makes its row faulty.
            let as_it_is = || {
                [cell, "", cell][..names.len()]
                    .iter()
                    .map(|cell| (*cell).to_owned())
                    .collect()
            };
            scored.or_else(sides).unwrap_or_else(as_it_is)
        };
        let note = message!("both sides are taken from {}", excerpt(&titles[at]));
        return Ok(Some((with(&[at], &names, &cells)?, note)));
    }
    let has_gaps = |at: usize| sample.cells(at).count() < sample.rows().count();
    let is_a_fighters = |at: &usize| {
        sample.holds(*at, is_number) != Some(false) && has_gaps(*at) && is_name(&titles[*at])
    };
    let fighters = (0..titles.len()).filter(is_a_fighters).collect_vec();
    let present = |row: Row| {
        fighters
            .iter()
            .copied()
            .filter(|at| !is_missing(row.cell(*at)))
            .collect_vec()
    };
    let pairs = sample
        .rows()
        .map(present)
        .filter(|columns| columns.len() == 2)
        .unique();
    // The columns of two who always meet could as well be any two figures.
    if most(sample.rows().map(|row| present(row).len() == 2)) != Some(true) || pairs.count() < 3 {
        return Ok(None);
    }
    // JSON's `result.Ann` is Ann.
    let mut paths = fighters
        .iter()
        .map(|at| titles[*at].find('.').map(|dot| &titles[*at][..=dot]));
    let path = paths.all_equal_value().ok().flatten().map_or(0, str::len);
    let cells = |row: Row| {
        let sides = present(row)
            .into_iter()
            .flat_map(|at| [&titles[at][path..], row.cell(at)]);
        sides.take(5).map(str::to_owned).collect()
    };
    let names = ["side 1", "score 1", "side 2", "score 2", "side 3"];
    let note = "each fighter has a column, so the two with a score in a row are its sides";
    Ok(Some((with(&fighters, &names, &cells)?, note.into())))
}

fn is_a_match(cell: &str) -> bool {
    with_score(cell).is_some() || between(cell, &AGAINST).or(between(cell, &AT)).is_some()
}

/// The names on both sides of a separator, if the cell has just one.
fn between<'a>(cell: &'a str, separators: &[&str]) -> Option<[&'a str; 2]> {
    let separator = separators
        .iter()
        .find(|separator| cell.contains(*separator))?;
    let sides: [&str; 2] = cell.split(separator).map(str::trim).collect_array()?;
    sides.iter().all(|side| is_name(side)).then_some(sides)
}

/// The two names and the score of `Ann 3-1 Bob`, or of `Ann (3) - Bob (1) OT`.
pub fn with_score(cell: &str) -> Option<[String; 3]> {
    if cell.len() > LONGEST {
        return None;
    }
    let bracketed = |side: &str| {
        let (name, rest) = side.split_once('(')?;
        let (number, remark) = rest.split_once(')')?;
        Some([name, number, remark].map(|part| part.trim().to_owned()))
    };
    if let Some([Some([a, of_a, none]), Some([b, of_b, remark])]) =
        between(cell, &[" - ", " – "]).map(|sides| sides.map(bracketed))
    {
        let score = format!("{of_a}-{of_b} {remark}");
        return (none.is_empty() && is_surely_a_score(&score)).then_some([a, b, score]);
    }
    let words = cell.split_whitespace().collect_vec();
    let spans = (1..words.len()).flat_map(|start| {
        (start + 1..words.len())
            .take(6)
            .map(move |end| (start, end))
    });
    let parts = spans.map(|(start, end)| {
        [&words[..start], &words[end..], &words[start..end]].map(|part| part.join(" "))
    });
    let sound = parts.filter(|[a, b, score]| {
        score.starts_with(char::is_numeric) && is_surely_a_score(score) && is_name(a) && is_name(b)
    });
    // The longest, so that a remark stays with its score.
    sound.max_by_key(|[.., score]| score.len())
}
