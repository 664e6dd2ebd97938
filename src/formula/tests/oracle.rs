//! The reference for the values of formulas: SQLite itself, with a few functions added.

use itertools::Itertools;
use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value as SqlValue, ValueRef};

use crate::formula::FormulaValue;

/// An in-memory SQLite database that evaluates formulas.
pub struct Oracle(Connection);

impl Oracle {
    /// Defines the table `chart`, and the classes `any` and its child `mage`.
    pub fn new(chart: &'static [(&str, &str, f64)], default: f64) -> Self {
        let oracle = Self(Connection::open_in_memory().unwrap());
        for (name, function) in [
            ("sqrt", f64::sqrt as fn(f64) -> f64),
            ("ceil", f64::ceil),
            ("floor", f64::floor),
        ] {
            oracle.add(name, 1, move |call| {
                call.get::<Option<f64>>(0).ok().flatten().map(function)
            });
        }
        oracle.add("length", 1, |call| {
            key(call, 0).map(|text| text.chars().count() as f64)
        });
        oracle.add("instr", 2, |call| {
            let (text, part) = key(call, 0).zip(key(call, 1))?;
            let at = text.find(&part);
            Some(at.map_or(0, |at| text[..at].chars().count() + 1) as f64)
        });
        oracle.add("is_a", 2, |call| {
            let [class, ancestor] = [0, 1].map(|at| key(call, at).unwrap_or_default());
            [("any", "any"), ("mage", "mage"), ("mage", "any")].contains(&(&class, &ancestor))
        });
        oracle.add("chart", 2, move |call| {
            let keys = key(call, 0).zip(key(call, 1));
            let mut cells = chart.iter();
            let cell =
                keys.and_then(|(row, column)| cells.find(|own| row == own.0 && column == own.1));
            cell.map_or(default, |(.., value)| *value)
        });
        oracle
    }

    fn add<T: rusqlite::ToSql>(
        &self,
        name: &str,
        arguments: i32,
        function: impl Fn(&Context) -> T + Send + 'static,
    ) {
        let pure = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
        self.0
            .create_scalar_function(name, arguments, pure, move |call| Ok(function(call)))
            .unwrap();
    }

    /// The statement for a formula, in which a word that is one of `names` is a variable.
    pub fn translate(tokens: &[&str], names: &str) -> String {
        let translate = |&token: &&str| match names.split(' ').position(|name| name == token) {
            Some(at) => format!("?{}", at + 1),
            None if token == "/" => "* 1.0 /".to_owned(),
            None if token.bytes().all(|byte| byte.is_ascii_digit()) => format!("{token}.0"),
            None => token.to_owned(),
        };
        format!("SELECT ({})", tokens.iter().map(translate).join(" "))
    }

    pub fn accepts(&self, sql: &str) -> bool {
        self.0.prepare_cached(sql).is_ok()
    }

    pub fn evaluate(&self, sql: &str, inputs: &[FormulaValue]) -> rusqlite::Result<FormulaValue> {
        let mut statement = self.0.prepare_cached(sql)?;
        let inputs = inputs[..statement.parameter_count()]
            .iter()
            .map(|input| match input {
                FormulaValue::Null => SqlValue::Null,
                FormulaValue::Integer(number) => SqlValue::Integer(*number),
                FormulaValue::Real(number) => SqlValue::Real(*number),
                FormulaValue::Text(text) => SqlValue::Text(text.to_string()),
            });
        let result = statement.query_row(rusqlite::params_from_iter(inputs), |row| row.get(0))?;
        Ok(match result {
            SqlValue::Integer(number) => FormulaValue::Integer(number),
            SqlValue::Real(number) => FormulaValue::Real(number),
            SqlValue::Text(text) => FormulaValue::Text(text.into()),
            SqlValue::Null | SqlValue::Blob(_) => FormulaValue::Null,
        })
    }
}

/// An argument as text, with 3.0 spelt `3` as it is in a table.
fn key(call: &Context, index: usize) -> Option<String> {
    match call.get_raw(index) {
        ValueRef::Text(bytes) => Some(String::from_utf8_lossy(bytes).into()),
        ValueRef::Integer(number) => Some(number.to_string()),
        ValueRef::Real(number) => Some(number.to_string()),
        ValueRef::Null | ValueRef::Blob(_) => None,
    }
}
