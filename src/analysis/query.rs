//! The user's own SQL: its parameters, and what its failures mean.

use itertools::Itertools;
use rusqlite::types::Value as SqlValue;
use rusqlite::{ErrorCode, Statement};

use crate::command::command;
use crate::error::{Error, Result};
use crate::model::Cell;
use crate::model::definition::Override;
use crate::store::{Store, read_cells, views};

/// Runs one statement, and hands `show` its column names and rows. `should_stop` is asked often.
pub fn run<T>(
    store: &mut Store,
    sql: &str,
    params: &[Override],
    should_stop: impl FnMut() -> bool + Send + 'static,
    show: impl FnOnce(&[String], &mut dyn Iterator<Item = Result<Vec<Cell>>>) -> Result<T>,
) -> Result<T> {
    store.confine_to_reading(should_stop)?;
    let mut statement = store.prepare(sql).map_err(explain)?;
    if statement.expanded_sql().is_none() && statement.column_count() == 0 {
        return Err(Error::usage("the query is empty")
            .hint(format!("try `{}`", command("sql 'SELECT * FROM battles'"))));
    }
    if !statement.readonly() || statement.column_count() == 0 {
        return Err(only_reads());
    }
    bind(&mut statement, params)?;
    let columns = statement.column_names().map(str::to_owned).collect_vec();
    let rows = statement.raw_query().mapped(read_cells).map(|row| {
        row.map_err(|cause| {
            store
                .check_is_unchanged()
                .err()
                .unwrap_or_else(|| explain(cause))
        })
    });
    // Whether the rows were of one moment is known only after the last.
    let last_word = std::iter::once_with(|| store.check_is_unchanged().err().map(Err));
    show(&columns, &mut rows.chain(last_word.flatten()))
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
    Error::failed("a query only reads: it cannot write, attach or change a setting").hint(format!(
        "write a SELECT; `{}` removes things, and -o FILE saves a result",
        command("delete WHAT WHICH")
    ))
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
    error.hint(format!(
        "`{}` describes each view and column",
        command("sql --schema")
    ))
}
