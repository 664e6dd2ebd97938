//! One self-contained page. `maud` escapes every value that goes into it.

mod balance;
mod charts;
mod lines;
mod tournament;

use std::io::Write;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{RowStream, shown, some_contents, svg};
use crate::error::Result;
use crate::message::MessageRenderer;
use crate::model::Cell;
use crate::model::words::printable;
use crate::report::{Audience, Chart, Report, Section};
use crate::sorting::OrderInPlace;

/// The content security policy: the page can load nothing, whatever is in it.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// A shorter table needs no search box.
const SEARCHABLE_FROM: usize = 4;
/// Longer text may wrap. A date does not.
const UNBROKEN_UP_TO: usize = 10;
/// A column counts as numeric if it has a number in this many first rows.
const ROWS_SAMPLED: usize = 1000;

pub fn report(out: &mut dyn Write, report: &Report, renderer: &dyn MessageRenderer) -> Result<()> {
    let heading = report.name.as_ref().unwrap_or(&report.title);
    let mut sections = shown(report, Audience::Pages).collect_vec();
    if report.name.is_some() {
        let has_bracket =
            |section: &Section| matches!(section.charts.first(), Some(Chart::Tree(_)));
        sections.order_by_key(|section| {
            (
                !has_bracket(section),
                section.by_hand.is_none(),
                section.key != report.main,
            )
        });
    }
    page(out, heading, |out| {
        let header = html! {
            header {
                h1 { (printable(heading)) }
                @if let Some(caveat) = &report.caveat { p.caveat { (printable(&caveat.render(renderer))) } }
                @if let Some(champion) = &report.champion { p.champion { (printable(champion)) } }
                @for sentence in report.basis.iter().chain(&report.lead) { p { (printable(&sentence.render(renderer))) } }
                @if report.name.is_some() { p.note { (printable(&report.title)) } }
            }
        };
        put(out, header)?;
        sections
            .into_iter()
            .try_for_each(|one| section(out, one, renderer))
    })
}

/// A page of one table. `spare` is as for [`table`].
pub fn table_page(
    out: &mut dyn Write,
    columns: &[String],
    spare: &[Option<usize>],
    rows: RowStream,
) -> Result<()> {
    page(out, "tourney", |out| {
        write!(out, "<section>")?;
        table(out, columns, spare, None, rows)?;
        Ok(write!(out, "</section>")?)
    })
}

/// A page is written piece by piece, since its tables may have millions of rows.
fn put(out: &mut dyn Write, piece: Markup) -> Result<()> {
    Ok(out.write_all(piece.into_string().as_bytes())?)
}

fn page(
    out: &mut dyn Write,
    title: &str,
    body: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let opening = html! {
        (DOCTYPE)
        (PreEscaped(r#"<html lang="en">"#))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            link rel="icon" href="data:,";
            title { (printable(title)) }
            style { (PreEscaped(include_str!("page.css"))) (PreEscaped(svg::STYLE)) }
        }
        (PreEscaped("<body><main>"))
    };
    put(out, opening)?;
    body(out)?;
    let closing = html! {
        footer { "Recorded with tourney" }
        (PreEscaped("</main>"))
        script { (PreEscaped(include_str!("page.js"))) }
        (PreEscaped("</body></html>\n"))
    };
    put(out, closing)
}

fn section(out: &mut dyn Write, section: &Section, renderer: &dyn MessageRenderer) -> Result<()> {
    let notes = section
        .notes
        .iter()
        .map(|note| note.render(renderer))
        .collect_vec();
    let charts = html! { @for chart in &section.charts { (charts::draw(chart)) } };
    let has_table = section.row_count() > 0 && !section.is_only_drawn;
    if !has_table && charts.0.is_empty() {
        // An empty section gets no card, only its notes or else its title.
        let sentences = notes
            .iter()
            .chain(notes.is_empty().then_some(&section.title));
        let asides = html! { @for sentence in sentences { p.aside { (printable(sentence)) } } };
        return put(out, asides);
    }
    match section.key {
        "" => write!(out, "<section>")?,
        key => write!(out, r#"<section id="{key}">"#)?,
    }
    put(out, html! { h2 { (printable(&section.title)) } (charts) })?;
    if has_table {
        let (columns, mut rows) = some_contents(section, true, section.best_first());
        table(
            out,
            &columns,
            &section.spare_ranks(),
            section.by_hand_position(),
            &mut rows,
        )?;
    }
    let notes = html! { @for note in &notes { p.note { (printable(note)) } } };
    put(out, notes)?;
    Ok(write!(out, "</section>")?)
}

/// While the table is wider than the screen, columns of zeros give way, and then those with a rank in `spare`.
/// The empty cells of the column `by_hand` are boxes to write in.
fn table(
    out: &mut dyn Write,
    columns: &[String],
    spare: &[Option<usize>],
    by_hand: Option<usize>,
    rows: RowStream,
) -> Result<()> {
    let first: Vec<Vec<Cell>> = rows.take(ROWS_SAMPLED).try_collect()?;
    let is_numeric = (0..columns.len())
        .map(|at| first.iter().any(|row| row[at].is_number()))
        .collect_vec();
    let spare = |at: usize| match first.iter().all(|row| row[at] == Cell::Integer(0)) {
        true => Some(0),
        false => spare.get(at)?.map(|rank| rank + 1),
    };
    let head = html! {
        @if first.len() >= SEARCHABLE_FROM { input type="search" placeholder="Search" aria-label="Search this table"; }
        (PreEscaped(r#"<div class="scroll"><table>"#))
        thead { tr { @for (at, (name, is_numeric)) in columns.iter().zip(&is_numeric).enumerate() {
            th class=[is_numeric.then_some("n")] scope="col" data-spare=[spare(at)] { button type="button" { (printable(name).replace('_', " ")) } }
        } } }
        (PreEscaped("<tbody>"))
    };
    put(out, head)?;
    for row in first.into_iter().map(Ok).chain(rows) {
        put(out, table_row(&row?, &is_numeric, by_hand))?;
    }
    write!(out, "</tbody></table></div>")?;
    let offer = html! { button.offer type="button" hidden { "Show all columns" } };
    put(out, offer)
}

fn table_row(cells: &[Cell], is_numeric: &[bool], by_hand: Option<usize>) -> Markup {
    let sort_key = |cell: &Cell| {
        let number = cell.real()?.clamp(f64::MIN, f64::MAX);
        Some(format!("{number:?}"))
    };
    html! {
        tr { @for (at, (cell, is_numeric)) in cells.iter().zip(is_numeric).enumerate() {
            @let text = cell.display();
            td.blank[by_hand == Some(at) && *cell == Cell::Null].n[*is_numeric].long[!cell.is_number() && text.len() > UNBROKEN_UP_TO].ranged[matches!(cell, Cell::Ranged(_))] data-sort=[sort_key(cell)] { (text) }
        } }
    }
}
