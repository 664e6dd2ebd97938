//! One self-contained page, or its parts for another. `maud` escapes every value that goes into it.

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
use crate::model::words::{printable, thousands};
use crate::report::{Audience, Order, Report, Section};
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

pub const STYLES: [&str; 2] = [include_str!("page.css"), svg::STYLE];
pub const SCRIPT: &str = include_str!("page.js");

/// How the sections of a page are drawn.
pub struct SectionStyle<'a> {
    pub renderer: &'a dyn MessageRenderer,
    /// A longer table is cut, and says so.
    pub most_rows: usize,
    pub link: Option<CellLink<'a>>,
}

/// Where a cell leads, given its section, its whole row and its column's name.
pub type CellLink<'a> = &'a dyn Fn(&Section, &[Cell], &str) -> Option<String>;

/// For each visible column of the row with this rank, where its cell leads. Empty if none does.
type RowLinks<'a> = &'a dyn Fn(usize) -> Vec<Option<String>>;

pub fn report(out: &mut dyn Write, report: &Report, renderer: &dyn MessageRenderer) -> Result<()> {
    let heading = report.name.as_ref().unwrap_or(&report.title);
    let style = SectionStyle {
        renderer,
        most_rows: usize::MAX,
        link: None,
    };
    page(out, heading, |out| {
        put(
            out,
            html! { header { h1 { (printable(heading)) } (sentences(report, renderer)) } },
        )?;
        sections(report)
            .into_iter()
            .try_for_each(|one| section(out, one, &style))
    })
}

/// What stands below a report's heading.
pub fn sentences(report: &Report, renderer: &dyn MessageRenderer) -> Markup {
    html! {
        @if let Some(caveat) = &report.caveat { p.caveat { (printable(&caveat.render(renderer))) } }
        @if let Some(champion) = &report.champion { p.champion { (printable(champion)) } }
        @for sentence in report.basis.iter().chain(&report.lead) { p { (printable(&sentence.render(renderer))) } }
        @if report.name.as_ref().is_some_and(|name| *name != report.title) { p.note { (printable(&report.title)) } }
    }
}

/// The sections that a page shows, in its order.
pub fn sections(report: &Report) -> Vec<&Section> {
    let mut sections = shown(report, Audience::Pages).collect_vec();
    if report.name.is_some() {
        sections.order_by_key(|section| {
            (
                !section.is_centrepiece(),
                section.by_hand.is_none(),
                section.key != report.main,
            )
        });
    }
    sections
}

/// A page of one table. `spare` is as for [`table`].
pub fn table_page(
    out: &mut dyn Write,
    columns: &[String],
    spare: &[Option<usize>],
    rows: RowStream,
) -> Result<()> {
    page(out, "tourney", |out| {
        table_section(out, columns, spare, rows)
    })
}

/// A section of one table, without a title.
pub fn table_section(
    out: &mut dyn Write,
    columns: &[String],
    spare: &[Option<usize>],
    rows: RowStream,
) -> Result<()> {
    write!(out, "<section>")?;
    table(out, columns, spare, None, rows, &|_| Vec::new())?;
    Ok(write!(out, "</section>")?)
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
            style { (PreEscaped(STYLES.concat())) }
        }
        (PreEscaped("<body><main>"))
    };
    put(out, opening)?;
    body(out)?;
    let closing = html! {
        footer { "Recorded with tourney" }
        (PreEscaped("</main>"))
        script { (PreEscaped(SCRIPT)) }
        (PreEscaped("</body></html>\n"))
    };
    put(out, closing)
}

pub fn section(out: &mut dyn Write, section: &Section, style: &SectionStyle) -> Result<()> {
    let mut notes = section
        .notes
        .iter()
        .map(|note| note.render(style.renderer))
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
        let all = section.row_count();
        let kept = all.min(style.most_rows);
        let (first, which) = match section.order {
            Order::LatestLast => (all - kept, "last"),
            Order::BestFirst | Order::Ascending(_) => (0, "first"),
        };
        if kept < all {
            let [kept, all] = [kept, all].map(thousands);
            notes.insert(0, format!("These are the {which} {kept} of {all}."));
        }
        let position = |rank: usize| section.position_of(first + rank);
        let visible = section.visible_columns();
        let links = |rank: usize| {
            let Some(link) = style.link else {
                return Vec::new();
            };
            let (row, names) = (section.row(position(rank)), &section.table.columns);
            visible
                .iter()
                .map(|at| link(section, &row, &names[*at]))
                .collect()
        };
        let (columns, mut rows) = some_contents(section, true, (0..kept).map(position));
        table(
            out,
            &columns,
            &section.spare_ranks(),
            section.by_hand_position(),
            &mut rows,
            &links,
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
    links: RowLinks,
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
    for (rank, row) in first.into_iter().map(Ok).chain(rows).enumerate() {
        put(out, table_row(&row?, &is_numeric, by_hand, &links(rank)))?;
    }
    write!(out, "</tbody></table></div>")?;
    let offer = html! { button.offer type="button" hidden { "Show all columns" } };
    put(out, offer)
}

fn table_row(
    cells: &[Cell],
    is_numeric: &[bool],
    by_hand: Option<usize>,
    links: &[Option<String>],
) -> Markup {
    let sort_key = |cell: &Cell| {
        let number = cell.real()?.clamp(f64::MIN, f64::MAX);
        Some(format!("{number:?}"))
    };
    html! {
        tr { @for (at, (cell, is_numeric)) in cells.iter().zip(is_numeric).enumerate() {
            @let text = cell.display();
            td.blank[by_hand == Some(at) && *cell == Cell::Null].n[*is_numeric].long[!cell.is_number() && text.len() > UNBROKEN_UP_TO].ranged[matches!(cell, Cell::Ranged(_))] data-sort=[sort_key(cell)] {
                @match links.get(at) { Some(Some(link)) if !text.is_empty() => a href=(link) { (text) }, _ => (text) }
            }
        } }
    }
}
