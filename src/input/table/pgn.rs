//! Games of chess in PGN. Each game is a row and each tag a column, and the moves are passed over.

use indexmap::IndexSet;

use super::grid::{Grid, MAX_COLUMNS, too_wide};
use crate::error::Result;
use crate::input::RowFault;

pub(super) fn is_pgn(text: &str) -> bool {
    let mut lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['%', ';']));
    lines.next().and_then(tag).is_some()
}

/// The name and the value of `[White "Otter, O."]`, and what follows it on its line.
fn tag(line: &str) -> Option<(&str, String, &str)> {
    let (name, rest) = line.strip_prefix('[')?.split_once('"')?;
    let name = Some(name.trim()).filter(|name| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })?;
    // Many programs leave a quote within a value as it is, so the value ends only at `"]`.
    let is_end = |(at, _): &(usize, &str)| rest[at + 1..].trim_start().starts_with(']');
    let (end, _) = rest.match_indices('"').find(is_end)?;
    let value = rest[..end].replace("\\\"", "\"").replace("\\\\", "\\");
    Some((name, value, rest[end + 1..].trim_start()[1..].trim_start()))
}

/// `first_line` is the number of the text's first line in its file.
pub(super) fn read(text: &str, first_line: usize) -> Result<(Grid, String)> {
    let (mut grid, mut names) = (Grid::default(), IndexSet::new());
    let (mut cells, mut start, mut has_moves, mut open_comment) =
        (Vec::<String>::new(), first_line, false, None);
    for (mut line, number) in text.lines().map(str::trim).zip(first_line..) {
        // A comment may have a line that starts with a bracket, as `[%clk 0:03:00]` does.
        while open_comment.is_none()
            && let Some((name, value, rest)) = tag(line)
        {
            let (column, _) = names.insert_full(name);
            if names.len() > MAX_COLUMNS {
                return Err(too_wide(number));
            }
            if has_moves || cells.get(column).is_some_and(|cell| !cell.is_empty()) {
                grid.push(start, std::mem::take(&mut cells))?;
            }
            if cells.is_empty() {
                (start, has_moves) = (number, false);
            }
            cells.resize(cells.len().max(column + 1), String::new());
            (cells[column], line) = (value, rest);
        }
        if open_comment.is_none() && line.starts_with('[') {
            grid.faults.push(RowFault {
                line: number as u32,
                problem: r#"this is no whole tag; write it as in [White "Ann"]"#.into(),
            });
        } else if !line.starts_with('%') {
            has_moves |= !line.is_empty();
            for mark in line.chars().filter(|c| "{};".contains(*c)) {
                match mark {
                    '{' => _ = open_comment.get_or_insert(number),
                    '}' => open_comment = None,
                    _ if open_comment.is_none() => break,
                    _ => {}
                }
            }
        }
        // Or one brace that is never closed would swallow the games after it.
        if let Some(opened) = open_comment.take_if(|_| line.starts_with("[Event \"")) {
            grid.faults.push(RowFault {
                line: opened as u32,
                problem: "a comment opens here and is never closed".into(),
            });
        }
    }
    grid.push(start, cells)?;
    grid.keys = Some(names.into_iter().map(str::to_owned).collect());
    Ok((grid, "PGN".to_owned()))
}
