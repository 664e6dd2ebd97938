//! The SQL math functions of the `sqlite3` shell, with the same values, plus `median` and `stddev`.
//!
//! Bundled SQLite has them only with a build flag, which `cargo install` would not pass on.

use std::f64::consts::PI;

use rusqlite::functions::{Aggregate, Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result};

use crate::model::statistics::{five_numbers, variance};

type UnaryFunction = fn(f64) -> f64;
type BinaryFunction = fn(f64, f64) -> f64;

/// The rounding functions, which return an integer unchanged.
const ROUNDING: [(&str, UnaryFunction); 4] = [
    ("ceil", f64::ceil),
    ("ceiling", f64::ceil),
    ("floor", f64::floor),
    ("trunc", f64::trunc),
];

const UNARY: [(&str, UnaryFunction); 20] = [
    ("acos", f64::acos),
    ("acosh", libm::acosh),
    ("asin", f64::asin),
    ("asinh", libm::asinh),
    ("atan", f64::atan),
    ("atanh", libm::atanh),
    ("cos", f64::cos),
    ("cosh", f64::cosh),
    ("degrees", f64::to_degrees),
    ("exp", f64::exp),
    ("ln", |x| positive(x).ln()),
    ("log", |x| positive(x).log10()),
    ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
    ("radians", f64::to_radians),
    ("sin", f64::sin),
    ("sinh", f64::sinh),
    ("sqrt", f64::sqrt),
    ("tan", f64::tan),
    ("tanh", f64::tanh),
];

const BINARY: [(&str, BinaryFunction); 5] = [
    ("atan2", f64::atan2),
    ("log", |base, x| positive(x).ln() / positive(base.ln())),
    ("mod", |x, y| x % y),
    ("pow", f64::powf),
    ("power", f64::powf),
];

/// NaN for a number that is not positive, which SQLite turns into NULL.
fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { f64::NAN }
}

pub fn add_to(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    for (name, function) in ROUNDING {
        connection.create_scalar_function(name, 1, flags, move |call| {
            Ok(match numeric(call, 0) {
                Value::Real(number) => Value::Real(function(number)),
                integer_or_null => integer_or_null,
            })
        })?;
    }
    for (name, function) in UNARY {
        connection
            .create_scalar_function(name, 1, flags, move |call| Ok(real(call, 0).map(function)))?;
    }
    for (name, function) in BINARY {
        connection.create_scalar_function(name, 2, flags, move |call| {
            let arguments = real(call, 0).zip(real(call, 1));
            Ok(arguments.map(|(x, y)| function(x, y)))
        })?;
    }
    connection.create_scalar_function("pi", 0, flags, |_| Ok(PI))?;
    let median = SampleAggregate(|sample| five_numbers(sample).map(|[_, _, median, ..]| median));
    connection.create_aggregate_function("median", 1, flags, median)?;
    let stddev = SampleAggregate(|sample| variance(sample).map(f64::sqrt));
    connection.create_aggregate_function("stddev", 1, flags, stddev)
}

/// A number, or text that is wholly one. Anything else is NULL.
fn numeric(call: &Context, argument: usize) -> Value {
    match call.get_raw(argument) {
        ValueRef::Integer(number) => Value::Integer(number),
        ValueRef::Real(number) => Value::Real(number),
        ValueRef::Text(bytes) if bytes.iter().any(u8::is_ascii_digit) => {
            let text = String::from_utf8_lossy(bytes.trim_ascii());
            let real = |_| text.parse().map_or(Value::Null, Value::Real);
            text.parse().map_or_else(real, Value::Integer)
        }
        _ => Value::Null,
    }
}

fn real(call: &Context, argument: usize) -> Option<f64> {
    match numeric(call, argument) {
        Value::Integer(number) => Some(number as f64),
        Value::Real(number) => Some(number),
        _ => None,
    }
}

/// An aggregate of all the values that are not NULL.
struct SampleAggregate(fn(&mut [f64]) -> Option<f64>);

impl Aggregate<Vec<f64>, Option<f64>> for SampleAggregate {
    fn init(&self, _: &mut Context) -> Result<Vec<f64>> {
        Ok(Vec::new())
    }

    fn step(&self, call: &mut Context, sample: &mut Vec<f64>) -> Result<()> {
        if call.get_raw(0) != ValueRef::Null {
            let not_a_number =
                || Error::UserFunctionError("median and stddev take only numbers".into());
            sample.push(real(call, 0).ok_or_else(not_a_number)?);
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context, sample: Option<Vec<f64>>) -> Result<Option<f64>> {
        Ok(sample.and_then(|mut sample| (self.0)(&mut sample)))
    }
}
