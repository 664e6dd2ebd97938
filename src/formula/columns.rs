//! The fighters' values that formulas read, stored as dictionary-encoded columns.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::FormulaValue;
use super::tree::FighterProperty;
use crate::error::Result;
use crate::model::{self, Attribute, Fighter, find_attribute};

/// One attribute of many fighters. Fighters with equal codes look the same to a formula.
#[derive(Default)]
pub struct AttributeColumn {
    pub(super) codes: Arc<[u32]>,
    /// The distinct values, indexed by code. Text is in lower case.
    pub(super) distinct: Arc<[FormulaValue]>,
    /// The same values as numbers, with NaN for NULL. `None` if any value is text.
    pub(super) numbers: Option<Arc<[f64]>>,
}

impl AttributeColumn {
    fn new(codes: Vec<u32>, distinct: Vec<FormulaValue>) -> Self {
        let number = |value: &FormulaValue| match value {
            FormulaValue::Null => Some(f64::NAN),
            _ => value.number(),
        };
        Self {
            codes: codes.into(),
            numbers: distinct.iter().map(number).collect(),
            distinct: distinct.into(),
        }
    }

    pub fn value(&self, fighter: usize) -> &FormulaValue {
        &self.distinct[self.codes[fighter] as usize]
    }

    fn select(&self, fighters: &[usize]) -> Self {
        Self {
            codes: fighters.iter().map(|&at| self.codes[at]).collect(),
            distinct: self.distinct.clone(),
            numbers: self.numbers.clone(),
        }
    }
}

/// The attributes and classes of a list of fighters, stored by column.
#[derive(Clone)]
pub struct FighterColumns {
    size: usize,
    /// Keyed by the attribute's name in lower case.
    attributes: FxHashMap<String, Arc<AttributeColumn>>,
    classes: Option<Arc<AttributeColumn>>,
}

/// A hashable form of a cell's value. A number is held as bytes: as one word, small whole numbers would all hash alike.
#[derive(PartialEq, Eq, Hash)]
enum ValueKey {
    Null,
    Number([u8; 8]),
    Text(String),
}

impl FighterColumns {
    /// Reads a column for each of `names`: an attribute, or `name` for the fighter's own name.
    pub fn read(
        names: Vec<String>,
        attributes: &[Attribute],
        fighters: &[Fighter],
    ) -> Result<Self> {
        let position = |name: &String| match name.as_str() {
            "name" => Ok(None),
            _ => find_attribute(attributes, name).map(Some),
        };
        let positions: Vec<Option<usize>> = names.iter().map(position).try_collect()?;
        let mut encoders = names.iter().map(|_| ColumnEncoder::default()).collect_vec();
        for fighter in fighters {
            let values = fighter.values.unpack()?;
            for (position, encoder) in positions.iter().zip(&mut encoders) {
                encoder.push(match position.map(|position| values.get(position)) {
                    None => ValueKey::Text(fighter.name.to_lowercase()),
                    Some(Some(model::Value::Text(text))) => ValueKey::Text(text.to_lowercase()),
                    Some(Some(model::Value::Number(number))) => {
                        ValueKey::Number(number.to_be_bytes())
                    }
                    Some(Some(model::Value::Null) | None) => ValueKey::Null,
                });
            }
        }
        let column = |encoder: ColumnEncoder| {
            Arc::new(AttributeColumn::new(encoder.codes, encoder.distinct))
        };
        let columns = encoders.into_iter().map(column);
        Ok(Self {
            size: fighters.len(),
            attributes: names.into_iter().zip(columns).collect(),
            classes: None,
        })
    }

    /// Gives `me.class` and `foe.class` their values: for each fighter, a position among `names`.
    pub fn set_classes<'a>(&mut self, names: impl Iterator<Item = &'a str>, classes: Vec<u32>) {
        let names = names.map(|name| FormulaValue::Text(name.to_lowercase().into()));
        self.classes = Some(Arc::new(AttributeColumn::new(classes, names.collect())));
    }

    /// The columns of only these fighters, in the order given.
    pub fn select(&self, fighters: &[usize]) -> Self {
        let select = |column: &Arc<AttributeColumn>| Arc::new(column.select(fighters));
        let attributes = self.attributes.iter();
        let attributes = attributes.map(|(name, column)| (name.clone(), select(column)));
        Self {
            size: fighters.len(),
            attributes: attributes.collect(),
            classes: self.classes.as_ref().map(select),
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// The column of an attribute. Panics unless [`Self::read`] was given its name.
    pub fn attribute(&self, name: &str) -> &Arc<AttributeColumn> {
        &self.attributes[&name.to_lowercase()]
    }

    /// Every text in every column, in no order.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let columns = self.attributes.values().chain(&self.classes);
        let values = columns.flat_map(|column| column.distinct.iter());
        values.filter_map(|value| match value {
            FormulaValue::Text(text) => Some(&**text),
            _ => None,
        })
    }

    pub(super) fn column(&self, field: &FighterProperty) -> Arc<AttributeColumn> {
        match field {
            FighterProperty::Attribute(name) => self.attribute(name).clone(),
            FighterProperty::Class => self.classes.clone().unwrap_or_default(),
        }
    }
}

/// Dictionary-encodes a column, numbering its distinct values in order of first appearance.
#[derive(Default)]
struct ColumnEncoder {
    known: FxHashMap<ValueKey, u32>,
    codes: Vec<u32>,
    distinct: Vec<FormulaValue>,
}

impl ColumnEncoder {
    fn push(&mut self, key: ValueKey) {
        let code = self.known.entry(key).or_insert_with_key(|key| {
            self.distinct.push(match key {
                ValueKey::Null => FormulaValue::Null,
                ValueKey::Number(bytes) => FormulaValue::Real(f64::from_be_bytes(*bytes)),
                ValueKey::Text(text) => FormulaValue::Text(text.as_str().into()),
            });
            self.distinct.len() as u32 - 1
        });
        self.codes.push(*code);
    }
}
