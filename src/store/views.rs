//! What the public views and their columns mean.

use super::Store;
use crate::error::Result;
use crate::model::definition::Source;

/// A public SQL view, with its documentation.
pub struct View {
    pub name: String,
    pub description: String,
    /// Each column's name and meaning.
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
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'";
    let names: Vec<String> = store.column(sql, [])?;
    let describe = |name: String| {
        let columns = store.column("SELECT name FROM pragma_table_info(?)", [&name])?;
        let with_meaning = |column: String| (column.clone(), meaning(&name, &column));
        let columns = columns.into_iter().map(with_meaning).collect();
        Ok(View {
            description: meaning(&name, "view"),
            name,
            columns,
        })
    };
    names.into_iter().map(describe).collect()
}
