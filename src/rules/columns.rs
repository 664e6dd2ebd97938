//! The attributes that formulas read, with each distinct value stored once.

use itertools::Itertools;
use rusqlite::types::Value as SqlValue;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::model::{Attribute, Fighter, Value, find_attribute};

/// One attribute of many fighters. Fighters with equal codes look the same to a formula.
#[derive(Default)]
pub struct Column {
    pub codes: Vec<u32>,
    /// By code. Text is in lower case.
    pub distinct: Vec<SqlValue>,
}

impl Column {
    pub fn value(&self, fighter: usize) -> &SqlValue {
        &self.distinct[self.codes[fighter] as usize]
    }

    /// The same attribute of only these fighters, in their order.
    pub fn select(&self, fighters: &[usize]) -> Self {
        Self {
            codes: fighters
                .iter()
                .map(|&fighter| self.codes[fighter])
                .collect(),
            distinct: self.distinct.clone(),
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Null,
    Number(u64),
    Text(String),
}

/// One column for each name, which is an attribute or `name` itself.
pub fn read(
    names: &[String],
    attributes: &[Attribute],
    fighters: &[Fighter],
) -> Result<Vec<Column>> {
    let position = |name: &String| {
        (name != "name")
            .then(|| find_attribute(attributes, name))
            .transpose()
    };
    let positions: Vec<Option<usize>> = names.iter().map(position).try_collect()?;
    let mut columns = names
        .iter()
        .map(|_| (Column::default(), FxHashMap::default()))
        .collect_vec();
    for fighter in fighters {
        let values = fighter.values.unpack()?;
        for (position, (column, codes)) in positions.iter().zip(&mut columns) {
            let identity = match position.map(|position| values.get(position)) {
                None => Identity::Text(fighter.name.to_lowercase()),
                Some(Some(Value::Text(text))) => Identity::Text(text.to_lowercase()),
                Some(Some(Value::Number(number))) => Identity::Number(number.to_bits()),
                Some(Some(Value::Null) | None) => Identity::Null,
            };
            let code = *codes.entry(identity).or_insert_with_key(|identity| {
                column.distinct.push(match identity {
                    Identity::Null => SqlValue::Null,
                    Identity::Number(bits) => SqlValue::Real(f64::from_bits(*bits)),
                    Identity::Text(text) => SqlValue::Text(text.clone()),
                });
                column.distinct.len() as u32 - 1
            });
            column.codes.push(code);
        }
    }
    Ok(columns.into_iter().map(|(column, _)| column).collect())
}
