//! Markdown, in which users' text stays text.

use std::io::Write;

use itertools::Itertools;

use super::excerpt::{Excerpt, Extent};
use super::{RowStream, shown, some_contents, text_charts};
use crate::error::Result;
use crate::message::MessageRenderer;
use crate::model::words::printable;
use crate::report::{Audience, Report};

pub fn report(
    out: &mut dyn Write,
    report: &Report,
    extent: Extent,
    renderer: &dyn MessageRenderer,
) -> Result<()> {
    writeln!(out, "# {}", escape(&report.title))?;
    report
        .sentences()
        .try_for_each(|text| writeln!(out, "\n{}", paragraph(&text.render(renderer))))?;
    for section in shown(report, Audience::Everyone) {
        writeln!(out, "\n## {}", escape(&section.title_with_order()))?;
        let Excerpt { rows: kept, notes } = extent.of(section, renderer);
        if !section.is_only_drawn {
            writeln!(out)?;
            let (columns, mut rows) = some_contents(section, true, kept.clone());
            table(out, &columns, &mut rows)?;
        }
        for chart in &section.charts {
            let lines = text_charts::draw(chart, Some(80), kept.len());
            if !lines.is_empty() {
                let mut lines = lines.iter().map(|line| printable(line).replace('`', "'"));
                writeln!(out, "\n```text\n{}\n```", lines.join("\n"))?;
            }
        }
        notes
            .iter()
            .try_for_each(|note| writeln!(out, "\n{}", paragraph(note)))?;
    }
    Ok(())
}

pub fn table(out: &mut dyn Write, columns: &[String], rows: RowStream) -> Result<()> {
    let mut rows = rows.peekable();
    let first = rows.peek().and_then(|row| row.as_ref().ok());
    let rule = |at: usize| match first.is_some_and(|row| row[at].is_number()) {
        true => "--:",
        false => "---",
    };
    let titles = columns.iter().map(|name| escape(name)).join(" | ");
    writeln!(out, "| {titles} |")?;
    writeln!(out, "|{}|", (0..columns.len()).map(rule).join("|"))?;
    rows.try_for_each(|row| {
        let cells = row?.iter().map(|cell| escape(&cell.display())).join(" | ");
        Ok(writeln!(out, "| {cells} |")?)
    })
}

/// A sentence may start with a name such as `1. FC Köln`, which would start a list.
pub fn paragraph(text: &str) -> String {
    let mut escaped = escape(text.trim());
    let marker = escaped.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    let marks = if marker == 0 { ['-', '+'] } else { ['.', ')'] };
    if escaped[marker..].starts_with(marks) {
        escaped.insert(marker, '\\');
    }
    escaped
}

pub fn escape(text: &str) -> String {
    let chars = printable(text).chars().collect_vec();
    let mut escaped = String::with_capacity(text.len());
    for (at, &c) in chars.iter().enumerate() {
        let is_inside_word = at > 0
            && chars[at - 1].is_alphanumeric()
            && chars.get(at + 1).is_some_and(|next| next.is_alphanumeric());
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '#' | '$' => escaped.extend(['\\', c]),
            '_' if !is_inside_word => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
