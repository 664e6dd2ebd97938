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
    let keyed = report
        .sections
        .iter()
        .filter(|section| !section.key.is_empty());
    for (index, section) in keyed.enumerate() {
        let before = if index == 0 { '{' } else { ',' };
        write!(out, "{before}\n  {}: ", string(section.key))?;
        let (columns, mut rows) = contents(section, false);
        table(out, &columns, &mut rows, "  ")?;
    }
    Ok(writeln!(out, "\n}}")?)
}

pub fn table(out: &mut dyn Write, columns: &[String], rows: RowStream, indent: &str) -> Result<()> {
    // A join may give two columns one name, and an object keeps only one value for a key.
    let namesakes = |at: usize| {
        columns[..at]
            .iter()
            .filter(|one| **one == columns[at])
            .count()
    };
    let key = |(at, name): (usize, &String)| match namesakes(at) {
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
        let before = if is_empty { '[' } else { ',' };
        write!(out, "{before}\n{indent}  {{{members}}}")?;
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
    let escape = |c: char| match is_unprintable(c) {
        true => format!("\\u{:04x}", c as u32),
        false => c.to_string(),
    };
    quoted.chars().map(escape).collect()
}
