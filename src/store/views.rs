//! What the public views and their columns mean.

use super::Store;
use crate::error::Result;
use crate::model::definition::Source;

pub struct View {
    pub name: String,
    pub description: String,
    /// Each name and meaning.
    pub columns: Vec<(String, String)>,
}

/// The public views, as `data/views.toml` describes them.
pub fn views() -> Result<Vec<View>> {
    let described: toml::Table =
        Source::new("views", include_str!("../../data/views.toml")).parse()?;
    let store = Store::in_memory()?;
    let meaning = |view: &str, key: &str| {
        let found = [view, "any"]
            .into_iter()
            .find_map(|table| described.get(table)?.get(key)?.as_str());
        found.unwrap_or_default().to_owned()
    };
    let names: Vec<String> = store.all(
        "SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'",
        [],
        |row| row.get(0),
    )?;
    let describe = |name: String| {
        let columns: Vec<String> =
            store.all("SELECT name FROM pragma_table_info(?)", [&name], |row| {
                row.get(0)
            })?;
        let columns = columns
            .into_iter()
            .map(|column| (column.clone(), meaning(&name, &column)))
            .collect();
        Ok(View {
            description: meaning(&name, "view"),
            name,
            columns,
        })
    };
    names.into_iter().map(describe).collect()
}
