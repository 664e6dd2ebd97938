//! The user's own SQL: its parameters, and what its failures mean.

mod script;

use itertools::Itertools;
use rusqlite::types::Value as SqlValue;
use rusqlite::{ErrorCode, Statement};

pub use self::script::SqlScript;
use crate::error::{Error, Result};
use crate::message::{Action, Setting};
use crate::model::Cell;
use crate::model::definition::Override;
use crate::store::{Store, read_cells, views};

/// A callback that prints the column names and the rows of one result.
pub type ShowRows<'a> =
    &'a mut dyn FnMut(&[String], &mut dyn Iterator<Item = Result<Vec<Cell>>>) -> Result<()>;

/// Runs the statements in turn on a [confined](Store::confine) store, up to the first that fails.
pub fn run(store: &Store, script: &SqlScript, params: &[Override], show: ShowRows) -> Result<()> {
    let total = script.statements.len();
    for (sql, number) in script.statements.iter().zip(1..) {
        let place = |error: Error| match total {
            1 => error,
            _ => error.at(format!("statement {number}")),
        };
        run_one(store, sql, params, show).map_err(place)?;
    }
    Ok(())
}

/// Refuses a script that has nothing to run, or no place for one of these values.
pub fn check(script: &SqlScript, params: &[Override]) -> Result<()> {
    if script.statements.is_empty() {
        return Err(Error::usage("the query is empty").hint(message!("try `{}`", Action::TryQuery)));
    }
    // A parameter without a name goes by its number within its statement, where a repeated name counts once.
    let last_unnamed = script.parameters.iter().rposition(|name| *name == "?");
    let numbers = (1..=last_unnamed.map_or(0, |at| at + 1)).map(|number| number.to_string());
    let names = script
        .parameters
        .iter()
        .filter(|name| **name != "?")
        .map(|name| bare(name));
    let wanted = names.chain(numbers).collect_vec();
    match params
        .iter()
        .find(|param| !wanted.contains(&bare(&param.key)))
    {
        Some(unused) => Err(Error::usage(format!(
            "the query has no parameter :{}",
            bare(&unused.key)
        ))
        .suggest(&unused.key, &wanted)
        .hint("use it in the query, or leave it out")),
        None => Ok(()),
    }
}

fn run_one(store: &Store, sql: &str, params: &[Override], show: ShowRows) -> Result<()> {
    let explain = |cause| {
        store
            .check_is_unchanged()
            .err()
            .unwrap_or_else(|| explain(cause))
    };
    let mut statement = store.prepare(sql).map_err(explain)?;
    bind(&mut statement, params)?;
    if statement.column_count() == 0 {
        return statement.raw_execute().map(drop).map_err(explain);
    }
    let columns = statement.column_names().map(str::to_owned).collect_vec();
    let rows = statement
        .raw_query()
        .mapped(read_cells)
        .map(|row| row.map_err(explain));
    // Whether the rows came from one snapshot is known only after the last row.
    let last_word = std::iter::once_with(|| store.check_is_unchanged().err().map(Err));
    show(&columns, &mut rows.chain(last_word.flatten()))
}

fn bare(name: &str) -> String {
    name.trim_start_matches([':', '@', '$', '?']).to_owned()
}

fn bind(statement: &mut Statement, params: &[Override]) -> Result<()> {
    let name_of = |index: usize| {
        statement
            .parameter_name(index)
            .map_or(index.to_string(), bare)
    };
    let wanted = (1..=statement.parameter_count()).map(name_of).collect_vec();
    for (name, index) in wanted.iter().zip(1..) {
        let given = params.iter().rfind(|param| bare(&param.key) == *name);
        let text = &given
            .ok_or_else(|| {
                Error::usage(format!("the query needs :{name}"))
                    .hint(message!("give {} {name}=VALUE", Setting::Param))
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
    Error::failed("a query only reads: it cannot write, attach or change a setting").hint(message!(
        "write a SELECT, or CREATE TEMP VIEW; `{}` removes things, and {} FILE saves a result",
        Action::Delete,
        Setting::Output
    ))
}

fn explain(cause: rusqlite::Error) -> Error {
    /// SQLite's messages for writes that it refuses before it asks the authorizer.
    const REFUSALS: [&str; 4] = [
        "because it is a view",
        "cannot VACUUM",
        "too many attached",
        "may not be modified",
    ];
    let message = match (&cause, cause.sqlite_error_code()) {
        (_, Some(ErrorCode::AuthorizationForStatementDenied | ErrorCode::ReadOnly)) => {
            return only_reads();
        }
        (rusqlite::Error::SqlInputError { msg, .. }, _) => msg.clone(),
        (
            _,
            None
            | Some(
                ErrorCode::Unknown
                | ErrorCode::TooBig
                | ErrorCode::TypeMismatch
                | ErrorCode::ConstraintViolation,
            ),
        ) => cause.to_string(),
        _ => return cause.into(),
    };
    let views = views().unwrap_or_default();
    let error = Error::failed(format!("the query failed: {message}"));
    let error = match message.split_once(": ") {
        _ if REFUSALS.iter().any(|refusal| message.contains(refusal)) => return only_reads(),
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
    error.hint(message!(
        "`{}` describes each view and column",
        Action::DescribeViews
    ))
}
