//! A connection for the user's own SQL, and the description of the views.

use rusqlite::Statement;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use super::{Store, mathematics};
use crate::error::Result;
use crate::model::definition::Source;

/// What a series of statements sees.
#[derive(Clone, Copy)]
pub enum Moment {
    /// The same for all.
    One,
    /// The latest for each, so that a person may take their time.
    Latest,
}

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
    /// Makes this a connection for the user's own SQL, which can change nothing but its temporary tables and views.
    /// `should_stop` is asked often.
    pub fn confine(
        &mut self,
        moment: Moment,
        should_stop: impl FnMut() -> bool + Send + 'static,
    ) -> Result<()> {
        mathematics::add_to(&self.connection)?;
        // It would refuse the temporary ones too. The authorizer takes over.
        self.connection.pragma_update(None, "query_only", false)?;
        // VACUUM is not put to the authorizer, but it has to attach its target.
        self.connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        // Otherwise a misspelt "column" is silently a text.
        self.connection
            .set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        self.connection
            .set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DDL, false)?;
        if let Moment::One = moment {
            self.connection.execute_batch("BEGIN")?;
        }
        self.connection.authorizer(Some(authorize))?;
        Ok(self
            .connection
            .progress_handler(10_000, Some(should_stop))?)
    }

    pub fn prepare(&self, sql: &str) -> rusqlite::Result<Statement<'_>> {
        self.connection.prepare(sql)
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
    const TELLING: [&str; 4] = [
        "user_version",
        "page_count",
        "page_size",
        "checkpoint_fullfsync",
    ];
    let is_temporary = request.database_name == Some("temp");
    let is_allowed = match request.action {
        AuthAction::Select
        | AuthAction::Read { .. }
        | AuthAction::Recursive
        | AuthAction::Function { .. } => true,
        AuthAction::Pragma {
            pragma_name,
            pragma_value,
        } => {
            let name = &*pragma_name.to_lowercase();
            DESCRIBING.contains(&name) || pragma_value.is_none() && TELLING.contains(&name)
        }
        AuthAction::CreateTempView { .. }
        | AuthAction::CreateTempTable { .. }
        | AuthAction::CreateTempIndex { .. }
        | AuthAction::DropTempView { .. }
        | AuthAction::DropTempTable { .. }
        | AuthAction::DropTempIndex { .. }
        | AuthAction::CreateView { .. }
        | AuthAction::CreateTable { .. }
        | AuthAction::Reindex { .. }
        | AuthAction::Insert { .. }
        | AuthAction::Delete { .. } => is_temporary,
        // Asked when `json_each` and its like declare their columns. Nothing is written.
        AuthAction::Update { table_name, .. } => is_temporary || table_name == "sqlite_master",
        _ => false,
    };
    if is_allowed {
        Authorization::Allow
    } else {
        Authorization::Deny
    }
}
