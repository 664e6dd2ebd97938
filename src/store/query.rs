//! A connection for the user's own SQL.

use rusqlite::Statement;
use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;

use super::{Store, mathematics};
use crate::error::Result;

/// The snapshot of the database that a series of statements sees.
#[derive(Clone, Copy)]
pub enum Isolation {
    /// One snapshot for all statements.
    One,
    /// The latest state for each statement, so that a person may take their time.
    Latest,
}

impl Store {
    /// Makes this a connection for the user's own SQL, which can change nothing but its temporary tables and views.
    /// `should_stop` is asked often.
    pub fn confine(
        &mut self,
        isolation: Isolation,
        should_stop: impl FnMut() -> bool + Send + 'static,
    ) -> Result<()> {
        let connection = &mut self.connection;
        mathematics::add_to(connection)?;
        // `query_only` would refuse temporary tables too, so the authorizer takes over.
        connection.pragma_update(None, "query_only", false)?;
        // VACUUM bypasses the authorizer, but has to attach its target.
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        // Otherwise a misspelt "column" in double quotes is silently a string.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DDL, false)?;
        if let Isolation::One = isolation {
            connection.execute_batch("BEGIN")?;
        }
        connection.authorizer(Some(authorize))?;
        Ok(connection.progress_handler(10_000, Some(should_stop))?)
    }

    /// Bounds the memory that the user's SQL takes for one row.
    pub fn limit_rows_to(&self, bytes: i32, columns: i32) -> Result<()> {
        self.connection
            .set_limit(Limit::SQLITE_LIMIT_LENGTH, bytes)?;
        self.connection
            .set_limit(Limit::SQLITE_LIMIT_COLUMN, columns)?;
        Ok(())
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
    match is_allowed {
        true => Authorization::Allow,
        false => Authorization::Deny,
    }
}
