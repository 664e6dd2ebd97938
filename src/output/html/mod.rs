//! One self-contained page. `maud` escapes every value that goes into it.

mod balance;
mod charts;
mod plot;
mod ring;
mod tournament;

use std::io::Write;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Rows, contents, shown};
use crate::error::Result;
use crate::model::Cell;
use crate::model::words::printable;
use crate::report::{Audience, Report, Section};

/// The page can load nothing, whatever is in it.
const POLICY: &str =
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// A shorter table needs no search box.
const SEARCHABLE_FROM: usize = 4;
/// On a phone, longer text may wrap. A date does not.
const UNBROKEN_UP_TO: usize = 10;

pub fn report(out: &mut dyn Write, report: &Report) -> Result<()> {
    let sections: Vec<Markup> = shown(report, Audience::Pages).map(section).try_collect()?;
    let body = html! {
        header {
            h1 { (printable(&report.title)) }
            @if let Some(caveat) = &report.caveat { p.caveat { (printable(caveat)) } }
            @for sentence in &report.lead { p { (printable(sentence)) } }
        }
        @for section in sections { (section) }
    };
    page(out, &report.title, &body)
}

pub fn table_page(out: &mut dyn Write, columns: &[String], rows: Rows) -> Result<()> {
    page(
        out,
        "tourney",
        &html! { section { (table(columns, &rows.collect::<Result<Vec<_>>>()?)) } },
    )
}

fn page(out: &mut dyn Write, title: &str, body: &Markup) -> Result<()> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (printable(title)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                main { (body) footer { "Recorded with tourney" } }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    Ok(writeln!(out, "{}", page.into_string())?)
}

fn section(section: &Section) -> Result<Markup> {
    let (columns, rows) = contents(section, true);
    let rows: Vec<_> = rows.try_collect()?;
    Ok(html! {
        section id=(section.key) {
            h2 { (printable(&section.title)) }
            @for chart in &section.charts { (charts::draw(chart)) }
            @if !rows.is_empty() && !section.is_only_drawn { (table(&columns, &rows)) }
            @for note in &section.notes { p.note { (printable(note)) } }
        }
    })
}

fn table(columns: &[String], rows: &[Vec<Cell>]) -> Markup {
    let is_numeric = (0..columns.len())
        .map(|at| rows.iter().any(|row| row[at].is_number()))
        .collect_vec();
    let sort_key = |cell: &Cell| {
        cell.real()
            .map(|number| number.clamp(f64::MIN, f64::MAX))
            .map(|number| format!("{number:?}"))
    };
    html! {
        @if rows.len() >= SEARCHABLE_FROM { input type="search" placeholder="Search" aria-label="Search this table"; }
        div.scroll {
            table {
                thead { tr { @for (name, is_numeric) in columns.iter().zip(&is_numeric) {
                    th class=[is_numeric.then_some("n")] scope="col" { button type="button" { (printable(name).replace('_', " ")) } }
                } } }
                tbody { @for row in rows { tr { @for (cell, is_numeric) in row.iter().zip(&is_numeric) {
                    @let text = cell.display();
                    @let is_whole = *is_numeric || text.len() <= UNBROKEN_UP_TO;
                    td.n[*is_numeric].whole[is_whole] data-sort=[sort_key(cell)] { (text) }
                } } } }
            }
        }
    }
}
