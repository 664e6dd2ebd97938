//! A bracket and a cross-table in characters. What is too wide comes in several pieces.

use std::ops::Range;

use console::{Alignment, measure_text_width, pad_str, truncate_str};
use itertools::Itertools;

use crate::model::words::printable;
use crate::report::{BracketTree, CrossTable, Slot};

const LONGEST_NAME: usize = 20;

/// Short enough to leave room for the rest of a line.
fn name(label: &str, width: usize) -> String {
    truncate_str(&printable(label), LONGEST_NAME.min(width / 3), "…").into_owned()
}

fn widest<S: AsRef<str>>(texts: impl Iterator<Item = S>) -> usize {
    texts
        .map(|text| measure_text_width(text.as_ref()))
        .max()
        .unwrap_or(0)
}

fn padded(text: &str, width: usize, alignment: Alignment) -> String {
    pad_str(text, width, alignment, None).into_owned()
}

/// Splits columns into runs that fit `room`, each of at least one column.
fn bands(widths: &[usize], room: usize) -> Vec<Range<usize>> {
    let mut bands: Vec<Range<usize>> = Vec::new();
    for column in 0..widths.len() {
        match bands
            .last_mut()
            .filter(|band| widths[band.start..=column].iter().sum::<usize>() <= room)
        {
            Some(band) => band.end += 1,
            None => bands.push(column..column + 1),
        }
    }
    bands
}

pub fn tree(tree: &BracketTree, width: usize) -> Vec<String> {
    let entrant = |slot: &Slot| match slot.seed {
        Some(seed) => format!("{seed} {}", name(&slot.label, width)),
        None => slot.label.clone(),
    };
    let score = |slot: &Slot| match slot.score.as_str() {
        "" => String::new(),
        score => format!(" {score} "),
    };
    let width_of = |(column, heading): (usize, &String)| {
        let slots = tree
            .branches
            .iter()
            .filter(|branch| branch.column == column)
            .flat_map(|branch| &branch.slots);
        widest(slots.map(|slot| format!(" {} ─{}┐", entrant(slot), score(slot))))
            .max(heading.len() + 2)
            .max(11)
    };
    let mut widths = tree.rounds.iter().enumerate().map(width_of).collect_vec();
    let winner = tree
        .branches
        .last()
        .and_then(|last| last.slots.iter().find(|slot| slot.is_winner));
    let winner = winner
        .map(|slot| format!(" {}", entrant(slot)))
        .unwrap_or_default();
    let mut with_winner = widths.clone();
    with_winner
        .last_mut()
        .into_iter()
        .for_each(|last| *last += measure_text_width(&winner));
    widths.push(0);

    let draw = |band: Range<usize>| {
        let placed = tree.lay_out(band.clone());
        let height = placed.iter().map(|one| one.rows[1] + 1).max().unwrap_or(0);
        let mut cells = vec![vec![String::new(); tree.rounds.len() + 1]; height];
        for one in &placed {
            let (column, [top, bottom]) = (one.branch.column, one.rows);
            (top..bottom).for_each(|row| cells[row][column] = "│".to_owned());
            for (slot, (row, corner)) in one.branch.slots.iter().zip([(top, '┐'), (bottom, '┘')])
            {
                let left = format!(" {} ", entrant(slot));
                let right = format!("{}{corner}", score(slot));
                let used = measure_text_width(&left) + measure_text_width(&right);
                let line = "─".repeat(widths[column] - used);
                cells[row][column] = format!("{left}{line}{right}");
            }
            let upset = if one.branch.is_upset { "! " } else { "" };
            cells[one.middle()][column] = format!("{upset}#{} ├", one.branch.number);
            if column + 1 == tree.rounds.len() {
                cells[one.middle()][column + 1] = winner.clone();
            }
        }
        let heading = |column: usize| {
            let text = format!(" {}", tree.rounds[column]);
            padded(&text, widths[column], Alignment::Left)
        };
        let headings = band.clone().map(heading).join("");
        let line = |row: &Vec<String>| {
            (band.start..band.end)
                .chain([tree.rounds.len()])
                .map(|column| padded(&row[column], widths[column], Alignment::Right))
                .join("")
        };
        [headings, String::new()]
            .into_iter()
            .chain(cells.iter().map(line))
            .map(|line| line.trim_end().to_owned())
            .collect_vec()
    };
    let title = (!tree.title.is_empty()).then(|| vec![tree.title.clone()]);
    title
        .into_iter()
        .chain(bands(&with_winner, width).into_iter().map(draw))
        .collect_vec()
        .join(&String::new())
}

pub fn cross_table(table: &CrossTable, width: usize, rows: usize) -> Vec<String> {
    let digits = table.labels.len().to_string().len();
    let names = table
        .labels
        .iter()
        .take(rows)
        .zip(1..)
        .map(|(label, row): (_, usize)| format!("{row:>digits$} {}", name(label, width)))
        .collect_vec();
    let margin = widest(names.iter());
    let text = |row: usize, column: usize| match table.has_diagonal && row == column {
        true => "·",
        false => &table.marks[row][column].text,
    };
    let width_of = |column: usize| {
        2 + widest(
            (0..names.len())
                .map(|row| text(row, column))
                .chain([&*table.headings[column]]),
        )
    };
    let widths = (0..table.headings.len()).map(width_of).collect_vec();

    let draw = |band: Range<usize>| {
        let line = |label: &str, cells: Vec<&str>| {
            let cells = cells
                .into_iter()
                .zip(&widths[band.clone()])
                .map(|(cell, width)| padded(cell, *width, Alignment::Right))
                .join("");
            (padded(label, margin, Alignment::Left) + &cells)
                .trim_end()
                .to_owned()
        };
        let headings = table.headings[band.clone()].iter();
        let heading = line("", headings.map(String::as_str).collect());
        let rule = "─".repeat(measure_text_width(&heading));
        let rows = names
            .iter()
            .enumerate()
            .map(|(row, name)| line(name, band.clone().map(|column| text(row, column)).collect()));
        [heading, rule].into_iter().chain(rows).collect_vec()
    };
    bands(&widths, width.saturating_sub(margin))
        .into_iter()
        .map(draw)
        .collect_vec()
        .join(&String::new())
}
