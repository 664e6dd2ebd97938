//! The user's own SQL, which can only read, and the description of the views.

use itertools::Itertools;
use rusqlite::config::DbConfig;
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::Value as SqlValue;
use rusqlite::{ErrorCode, Statement};

use super::{Store, values};
use crate::error::{Error, Result};
use crate::model::Cell;
use crate::model::definition::{Override, Source};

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
    /// Runs one statement, and hands `show` its column names and rows. `should_stop` is asked often.
    pub fn query<T>(
        mut self,
        sql: &str,
        params: &[Override],
        should_stop: impl FnMut() -> bool + Send + 'static,
        show: impl FnOnce(&[String], &mut dyn Iterator<Item = Result<Vec<Cell>>>) -> Result<T>,
    ) -> Result<T> {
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

        let mut statement = self.connection.prepare(sql).map_err(explain)?;
        if statement.expanded_sql().is_none() && statement.column_count() == 0 {
            return Err(
                Error::usage("the query is empty").hint("try: tourney sql 'SELECT * FROM battles'")
            );
        }
        if !statement.readonly() || statement.column_count() == 0 {
            return Err(only_reads());
        }
        bind(&mut statement, params)?;
        let columns = statement.column_names().map(str::to_owned).collect_vec();
        show(
            &columns,
            &mut statement
                .raw_query()
                .mapped(values::cells)
                .map(|row| row.map_err(explain)),
        )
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

fn bind(statement: &mut Statement, params: &[Override]) -> Result<()> {
    let bare = |name: &str| name.trim_start_matches([':', '@', '$', '?']).to_owned();
    let wanted = (1..=statement.parameter_count())
        .map(|index| {
            statement
                .parameter_name(index)
                .map_or(index.to_string(), bare)
        })
        .collect_vec();
    if let Some(unused) = params
        .iter()
        .find(|param| !wanted.contains(&bare(&param.key)))
    {
        return Err(
            Error::usage(format!("the query has no parameter :{}", bare(&unused.key)))
                .suggest(&unused.key, &wanted)
                .hint("use it in the query, or leave it out"),
        );
    }
    for (name, index) in wanted.iter().zip(1..) {
        let given = params.iter().rfind(|param| bare(&param.key) == *name);
        let text = &given
            .ok_or_else(|| {
                Error::usage(format!("the query needs :{name}"))
                    .hint(format!("give --param {name}=VALUE"))
            })?
            .value;
        // 007 is a name, not the number 7.
        let value = match (text.parse::<i64>(), text.parse::<f64>()) {
            (Ok(number), _) if number.to_string() == *text => SqlValue::Integer(number),
            (Err(_), Ok(number)) if text.contains('.') => SqlValue::Real(number),
            _ => SqlValue::Text(text.clone()),
        };
        statement.raw_bind_parameter(index, value)?;
    }
    Ok(())
}

fn only_reads() -> Error {
    Error::failed("`tourney sql` only reads: it cannot write, attach or change a setting")
        .hint("write a SELECT; `tourney delete` removes things, and -o FILE saves a result")
}

fn explain(cause: rusqlite::Error) -> Error {
    let message = match (&cause, cause.sqlite_error_code()) {
        (rusqlite::Error::MultipleStatement, _) => {
            return Error::usage("there is more than one statement").hint("run one at a time");
        }
        (_, Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly)) => {
            return only_reads();
        }
        (rusqlite::Error::SqlInputError { msg, .. }, _) => msg.clone(),
        (_, None | Some(ErrorCode::Unknown | ErrorCode::TooBig | ErrorCode::TypeMismatch)) => {
            cause.to_string()
        }
        _ => return cause.into(),
    };
    let views = views().unwrap_or_default();
    let error = Error::failed(format!("the query failed: {message}"));
    let error = match message.split_once(": ") {
        _ if message.ends_with("because it is a view") => return only_reads(),
        Some(("no such table", typed)) => error.suggest(typed, views.iter().map(|view| &view.name)),
        Some(("no such column", typed)) => {
            let columns = views
                .iter()
                .flat_map(|view| &view.columns)
                .map(|(name, _)| name);
            let typed = typed.rsplit('.').next().unwrap_or(typed);
            error.suggest(typed, columns.filter(|name| *name != typed))
        }
        _ => error,
    };
    error.hint("`tourney sql --schema` describes each view and column")
}
