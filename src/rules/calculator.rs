//! The private in-memory SQLite connection on which formulas run.

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value as SqlValue, ValueRef};
use rusqlite::{Connection, ToSql};
use rustc_hash::FxHashMap;

use super::Rules;
use super::file::Table;
use super::formula::table_function;
use crate::error::{Error, Result};

pub struct Calculator(Connection);

impl Calculator {
    pub fn new(rules: &Rules) -> Result<Self> {
        let connect = || {
            let connection = Connection::open_in_memory()?;
            connection.set_prepared_statement_cache_capacity(3 * rules.classes.len() + 1);
            add_arithmetic(&connection)?;
            add_is_a(&connection, rules)?;
            rules
                .file
                .table
                .iter()
                .try_for_each(|(name, table)| add_table(&connection, name, table))?;
            Ok(Self(connection))
        };
        connect().map_err(explain)
    }

    /// Has SQLite check the grammar and the number of arguments in each call.
    pub fn check(&self, sql: &str) -> Result<()> {
        self.0.prepare(sql).map(drop).map_err(explain)
    }

    pub fn evaluate<P: ToSql>(
        &self,
        sql: &str,
        inputs: impl Iterator<Item = P>,
    ) -> Result<SqlValue> {
        let mut statement = self.0.prepare_cached(sql).map_err(explain)?;
        statement
            .query_row(rusqlite::params_from_iter(inputs), |row| row.get(0))
            .map_err(explain)
    }
}

fn explain(cause: rusqlite::Error) -> Error {
    let message = match cause {
        rusqlite::Error::SqlInputError { msg, .. } => msg,
        other => other.to_string(),
    };
    // SQLite quotes the translated formula, whose parameters and closing bracket the user never wrote.
    let message = match message.strip_suffix(": syntax error") {
        Some(near) if near.contains('?') => "a name stands where an operator should".to_owned(),
        Some(near) if near.contains(')') => "a value is missing after an operator".to_owned(),
        _ => message.replace("table_", ""),
    };
    Error::failed(message)
        .hint("a formula is one SQLite expression, such as max(0, me.combat - foe.combat)")
}

fn pure() -> FunctionFlags {
    FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC
}

/// Bundled SQLite leaves out its mathematical functions.
fn add_arithmetic(connection: &Connection) -> rusqlite::Result<()> {
    for (name, function) in [
        ("sqrt", f64::sqrt as fn(f64) -> f64),
        ("ceil", f64::ceil),
        ("floor", f64::floor),
    ] {
        connection.create_scalar_function(name, 1, pure(), move |call| {
            Ok(call.get::<Option<f64>>(0).ok().flatten().map(function))
        })?;
    }
    // SQLite's own `length` and `instr` give integers, and dividing those would truncate.
    connection.create_scalar_function("length", 1, pure(), |call| {
        Ok(key(call, 0).map(|text| text.chars().count() as f64))
    })?;
    connection.create_scalar_function("instr", 2, pure(), |call| {
        let position = |(text, part): (Key, Key)| {
            text.find(&*part)
                .map_or(0, |at| text[..at].chars().count() + 1) as f64
        };
        Ok(key(call, 0).zip(key(call, 1)).map(position))
    })
}

fn add_is_a(connection: &Connection, rules: &Rules) -> rusqlite::Result<()> {
    let name = |class| rules.class(class).name.to_lowercase();
    let lineages: FxHashMap<String, Vec<String>> = rules
        .class_ids()
        .map(|class| (name(class), rules.lineage(class).map(name).collect()))
        .collect();
    connection.create_scalar_function("is_a", 2, pure(), move |call| {
        let lineage = key(call, 0).and_then(|class| lineages.get(&*class));
        Ok(lineage
            .zip(key(call, 1))
            .is_some_and(|(lineage, ancestor)| lineage.iter().any(|name| *name == ancestor)))
    })
}

fn add_table(connection: &Connection, name: &str, table: &Table) -> rusqlite::Result<()> {
    let mut rows: FxHashMap<String, FxHashMap<String, f64>> = FxHashMap::default();
    for (row, cells) in &table.rows {
        let cells = cells
            .iter()
            .map(|(column, value)| (column.to_lowercase(), *value));
        rows.entry(row.to_lowercase()).or_default().extend(cells);
    }
    let default = table.default;
    connection.create_scalar_function(table_function(name).as_str(), 2, pure(), move |call| {
        let cell = || rows.get(&*key(call, 0)?)?.get(&*key(call, 1)?).copied();
        Ok(cell().unwrap_or(default))
    })
}

type Key<'a> = std::borrow::Cow<'a, str>;

/// An argument as text, with 3.0 spelt `3` as it is in a table.
fn key<'a>(call: &'a Context, index: usize) -> Option<Key<'a>> {
    match call.get_raw(index) {
        ValueRef::Text(bytes) => Some(String::from_utf8_lossy(bytes)),
        ValueRef::Integer(number) => Some(number.to_string().into()),
        ValueRef::Real(number) => Some(number.to_string().into()),
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}
