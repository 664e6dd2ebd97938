//! JSON arrays and JSON Lines. Nested objects become columns such as `stats.combat`.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::grid::{Grid, MAX_COLUMNS, too_wide};
use crate::error::{Error, Result};

/// A name may start with a bracket too, so the second mark has to fit as well.
pub fn is_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('['), Some('{' | '[' | ']' | '"')) | (Some('{'), Some('"' | '}')))
}

pub fn read(text: &str) -> Result<(Grid, String)> {
    let values: Vec<&RawValue> = Deserializer::from_str(text).into_iter().try_collect().map_err(invalid)?;
    let (records, format) = match values[..] {
        [only] if only.get().starts_with('[') => {
            (serde_json::from_str(only.get()).map_err(invalid)?, "JSON".to_owned())
        }
        [only] => match wrapped_list(only) {
            Some((key, records)) => (records, format!("JSON, the list under `{key}`")),
            None => (values, "JSON".to_owned()),
        },
        _ => (values, "JSON Lines".to_owned()),
    };
    let mut grid = Grid::default();
    let mut columns = FxHashMap::default();
    let (mut line, mut counted) = (1, 0);
    for record in records {
        let offset = record.get().as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        let object = serde_json::from_str(record.get()).map_err(|_| {
            Error::failed(format!("line {line}: this is not an object that describes a fighter"))
                .hint(r#"write each fighter as in {"name": "Merlin", "class": "Mage"}"#)
        })?;
        let mut cells = Vec::new();
        flatten("", object, &mut columns, &mut cells);
        if columns.len() > MAX_COLUMNS {
            return Err(too_wide(line));
        }
        grid.push(line, cells)?;
    }
    grid.keys = Some(columns.into_iter().sorted_by_key(|(_, column)| *column).map(|(key, _)| key).collect());
    Ok((grid, format))
}

fn invalid(cause: serde_json::Error) -> Error {
    Error::failed(format!("the JSON is not valid: {cause}"))
        .hint("mend it there; if this is not JSON, give --delimiter")
}

/// The one list of objects in an answer such as `{"count": 2, "results": [...]}`.
fn wrapped_list(object: &RawValue) -> Option<(String, Vec<&RawValue>)> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(object.get()).ok()?;
    let lists = members
        .into_iter()
        .filter_map(|(key, value)| Some((key, serde_json::from_str::<Vec<&RawValue>>(value.get()).ok()?)));
    lists.filter(|(_, items)| items.first().is_some_and(|item| item.get().starts_with('{'))).exactly_one().ok()
}

fn flatten(prefix: &str, object: Map<String, Value>, columns: &mut FxHashMap<String, usize>, cells: &mut Vec<String>) {
    for (key, value) in object {
        let key = format!("{prefix}{key}");
        if let Value::Object(inner) = value {
            flatten(&format!("{key}."), inner, columns, cells);
            continue;
        }
        let next = columns.len();
        let column = *columns.entry(key).or_insert(next);
        cells.resize(cells.len().max(column + 1), String::new());
        cells[column] = cell(value);
    }
}

fn cell(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(cell).join(", "),
        other => other.to_string(),
    }
}
