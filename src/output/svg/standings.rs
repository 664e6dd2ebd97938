//! A table of standings, the best first.

use itertools::Itertools;
use maud::html;

use super::Drawing;
use super::lettering::{fitted, widest};
use crate::error::Result;
use crate::model::Cell;
use crate::model::words::thousands;
use crate::output::some_contents;
use crate::report::{PosterColumns, Section};

const TEXT: f64 = 14.0;
const HEADING: f64 = 11.5;
const WIDEST_TEXT: f64 = 260.0;
const ROW_HEIGHT: f64 = 30.0;
const GAP: f64 = 20.0;
/// Gold, silver and bronze.
const MEDALS: [&str; 3] = ["#f2c744", "#cfd2da", "#e0a87a"];

struct DrawnColumn {
    at: usize,
    title: String,
    /// Where its texts start, or its numbers end.
    x: f64,
    is_numeric: bool,
}

/// Only places that are final get medals.
pub fn standings(
    section: &Section,
    roles: PosterColumns,
    most: usize,
    is_final: bool,
) -> Result<Drawing> {
    let (titles, rows) = some_contents(section, true, section.best_first().take(most));
    let rows: Vec<Vec<Cell>> = rows.try_collect()?;
    let text = |cell: &Cell| match cell.real() {
        Some(f64::INFINITY) => "∞".to_owned(),
        _ => fitted(&cell.display(), TEXT, WIDEST_TEXT),
    };
    let (mut columns, mut width) = (Vec::new(), GAP / 2.0);
    for (at, title) in titles.iter().enumerate() {
        if title == roles.left_out || rows.iter().all(|row| row[at] == Cell::Null) {
            continue;
        }
        let title = title.replace('_', " ");
        let own =
            widest(rows.iter().map(|row| text(&row[at])), TEXT).max(widest([&title], HEADING));
        let is_numeric = rows.iter().any(|row| row[at].is_number());
        let x = if is_numeric { width + own } else { width };
        columns.push(DrawnColumn {
            at,
            title,
            x,
            is_numeric,
        });
        width += own + GAP;
    }
    let width = width - GAP / 2.0;
    let place = titles.iter().position(|title| title == roles.place);
    let medal = |row: &[Cell]| match row[place?] {
        Cell::Integer(place @ 1..=3) if is_final => Some(MEDALS[place as usize - 1]),
        _ => None,
    };
    let level = |row: usize| (row as f64 + 1.5) * ROW_HEIGHT;
    let left_out = section.row_count() - rows.len();
    let anchor = |column: &DrawnColumn| column.is_numeric.then_some("end");
    Ok(Drawing {
        width,
        height: level(rows.len() + usize::from(left_out > 0)) - ROW_HEIGHT / 2.0,
        label: "The standings",
        body: html! {
            g font-size=(TEXT) {
                @for column in &columns {
                    text.soft.strong x=(column.x) y=(ROW_HEIGHT / 2.0) font-size=(HEADING) text-anchor=[anchor(column)] { (column.title) }
                }
                @for (at, row) in rows.iter().enumerate() {
                    @let top = level(at) - ROW_HEIGHT / 2.0;
                    @if at % 2 == 0 { rect.stripe y=(top) width=(width) height=(ROW_HEIGHT) rx="4" {} }
                    @if let Some(medal) = medal(row) { circle cx=(GAP / 2.0 + 7.0) cy=(level(at)) r="7" fill=(medal) {} }
                    @for column in &columns {
                        text.strong[medal(row).is_some()] x=(column.x) y=(level(at)) text-anchor=[anchor(column)] { (text(&row[column.at])) }
                    }
                }
                @if left_out > 0 { text.soft x=(GAP / 2.0) y=(level(rows.len())) font-size=(HEADING) { "and " (thousands(left_out)) " more" } }
            }
        },
    })
}
