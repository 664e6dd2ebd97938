//! The words that a rules file adds to the language.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::model::words::{fold, same_name};

/// The parameters, tables, `let`s and classes that a formula may name.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Names in lower case, with their values.
    pub(super) params: Vec<(String, f64)>,
    pub(super) tables: Vec<LookupTable>,
    /// Names with their formulas, in order.
    pub(super) lets: Vec<(String, String)>,
    /// Whether duels are fights, which have a turn and healths.
    pub has_turns: bool,
    /// The names of the classes, as the file spells them.
    classes: Vec<String>,
    /// For each class, itself and its ancestors. All names are case-folded.
    lineages: FxHashMap<String, Vec<String>>,
}

impl Vocabulary {
    pub fn add_param(&mut self, name: &str, value: f64) {
        self.params.push((name.to_lowercase(), value));
    }

    pub fn add_table(&mut self, table: LookupTable) {
        self.tables.push(table);
    }

    pub fn add_let(&mut self, name: &str, formula: &str) {
        self.lets.push((name.to_owned(), formula.to_owned()));
    }

    pub fn add_class<'a>(&mut self, name: &str, lineage: impl Iterator<Item = &'a str>) {
        self.classes.push(name.to_owned());
        self.lineages
            .insert(fold(name), lineage.map(fold).collect());
    }

    pub(super) fn param(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|(own, _)| same_name(own, name))
    }

    pub(super) fn let_called(&self, name: &str) -> Option<usize> {
        self.lets.iter().position(|(own, _)| same_name(own, name))
    }

    pub(super) fn table(&self, name: &str) -> Option<usize> {
        let mut tables = self.tables.iter();
        tables.position(|table| same_name(&table.name, name))
    }

    pub(super) fn check_class(&self, name: &str) -> Result<()> {
        if self.lineages.contains_key(&fold(name)) {
            return Ok(());
        }
        Err(Error::failed(format!("there is no class `{name}`")).suggest(name, &self.classes))
    }

    pub(super) fn is_a(&self, class: &str, ancestor: &str) -> bool {
        let lineage = self.lineages.get(&fold(class));
        lineage.is_some_and(|lineage| lineage.contains(&fold(ancestor)))
    }
}

/// A chart that formulas call as `name(row, column)`, or `name(key)`.
#[derive(Clone, Debug)]
pub struct LookupTable {
    pub(super) name: String,
    pub(super) default: f64,
    /// 1 or 2. With one key, each row has a single column, whose name is empty.
    pub(super) keys: usize,
    rows: FxHashMap<String, FxHashMap<String, f64>>,
}

impl LookupTable {
    pub fn new(name: &str, default: f64) -> Self {
        Self {
            name: name.to_owned(),
            default,
            keys: 2,
            rows: FxHashMap::default(),
        }
    }

    pub fn of_one_key(name: &str, default: f64, values: &BTreeMap<String, f64>) -> Self {
        let mut table = Self::new(name, default);
        table.keys = 1;
        for (key, value) in values {
            table.set(key, "", *value);
        }
        table
    }

    pub fn set(&mut self, row: &str, column: &str, value: f64) {
        let cells = self.rows.entry(row.to_lowercase()).or_default();
        cells.insert(column.to_lowercase(), value);
    }

    pub(super) fn cell(&self, row: &str, column: &str) -> Option<f64> {
        self.rows.get(row)?.get(column).copied()
    }
}
