//! A connection for the user's own SQL, and the description of the views.

use rusqlite::Statement;
use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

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

impl Store {
    /// Makes this a connection for the user's own SQL, which can only read. `should_stop` is asked often.
    pub fn confine_to_reading(
        &mut self,
        should_stop: impl FnMut() -> bool + Send + 'static,
    ) -> Result<()> {
        self.add_mathematics()?;
        self.connection.pragma_update(None, "query_only", true)?;
        // VACUUM INTO writes even from a read-only connection, but it has to attach its target.
        self.connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        // Otherwise a misspelt "column" is silently a text.
        self.connection
            .set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        self.connection.authorizer(Some(authorize))?;
        self.connection
            .progress_handler(10_000, Some(should_stop))?;

        Ok(())
    }

    pub fn prepare(&self, sql: &str) -> rusqlite::Result<Statement<'_>> {
        self.connection.prepare(sql)
    }

    /// The `sqlite3` shell has these, and bundled SQLite does not.
    fn add_mathematics(&self) -> rusqlite::Result<()> {
        let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        let unary = [
            ("sqrt", f64::sqrt as fn(f64) -> f64),
            ("ceil", f64::ceil),
            ("floor", f64::floor),
            ("ln", f64::ln),
            ("exp", f64::exp),
        ];
        for (name, function) in unary {
            self.connection
                .create_scalar_function(name, 1, flags, move |call| {
                    Ok(call.get(0).ok().map(function))
                })?;
        }
        self.connection
            .create_scalar_function("pow", 2, flags, |call| {
                Ok(call
                    .get(0)
                    .ok()
                    .zip(call.get(1).ok())
                    .map(|(base, power)| f64::powf(base, power)))
            })
    }
}

fn authorize(request: AuthContext) -> Authorization {
    const DESCRIBING: [&str; 6] = [
        "table_info",
        "table_xinfo",
        "table_list",
        "index_list",
        "index_info",
        "function_list",
    ];
    let is_allowed = match request.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => true,
        AuthAction::Pragma {
            pragma_name,
            pragma_value,
        } => {
            DESCRIBING.contains(&pragma_name)
                || pragma_value.is_none()
                    && ["user_version", "page_count", "page_size"].contains(&pragma_name)
        }
        // Asked when `json_each` and its like declare their columns. Nothing is written.
        AuthAction::Update { table_name, .. } => table_name == "sqlite_master",
        _ => false,
    };
    if is_allowed {
        Authorization::Allow
    } else {
        Authorization::Deny
    }
}
