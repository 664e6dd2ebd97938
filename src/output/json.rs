//! JSON: a table is an array of objects, and a report an object of tables.

use std::io::Write;

use itertools::Itertools;
use serde_json::Value;

use super::{RowStream, contents};
use crate::error::Result;
use crate::model::Cell;
use crate::model::words::is_unprintable;
use crate::report::Report;

pub fn report(out: &mut dyn Write, report: &Report) -> Result<()> {
    for (index, section) in report.sections.iter().enumerate() {
        write!(
            out,
            "{}\n  {}: ",
            if index == 0 { '{' } else { ',' },
            string(section.key)
        )?;
        let (columns, mut rows) = contents(section, false);
        table(out, &columns, &mut rows, "  ")?;
    }
    Ok(writeln!(out, "\n}}")?)
}

pub fn table(out: &mut dyn Write, columns: &[String], rows: RowStream, indent: &str) -> Result<()> {
    // A join may give two columns one name, and an object keeps only one value for a key.
    let key = |(at, name): (usize, &String)| match columns[..at]
        .iter()
        .filter(|earlier| *earlier == name)
        .count()
    {
        0 => string(name),
        earlier => string(&format!("{name}:{earlier}")),
    };
    let keys = columns.iter().enumerate().map(key).collect_vec();
    let mut is_empty = true;
    for row in rows {
        let row = row?;
        let members = keys
            .iter()
            .zip(&row)
            .format_with(", ", |(key, cell), write| {
                write(&format_args!("{key}: {}", value(cell)))
            });
        write!(
            out,
            "{}\n{indent}  {{{members}}}",
            if is_empty { '[' } else { ',' }
        )?;
        is_empty = false;
    }
    Ok(if is_empty {
        write!(out, "[]")
    } else {
        write!(out, "\n{indent}]")
    }?)
}

fn value(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => string(text),
        Cell::Integer(number) => number.to_string(),
        Cell::Flag(flag) => flag.to_string(),
        // An infinite ratio becomes null.
        _ => Value::from(cell.real()).to_string(),
    }
}

/// Also escapes the control characters that JSON allows and terminals obey.
fn string(text: &str) -> String {
    let quoted = Value::from(text).to_string();
    if !quoted.contains(is_unprintable) {
        return quoted;
    }
    quoted
        .chars()
        .map(|c| {
            if is_unprintable(c) {
                format!("\\u{:04x}", c as u32)
            } else {
                c.to_string()
            }
        })
        .collect()
}
