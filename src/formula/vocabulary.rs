//! The words that a rules file adds to the language.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::model::words::{fold, same_name};

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// Names in lower case, with their values.
    pub(super) params: Vec<(String, f64)>,
    pub(super) tables: Vec<Table>,
    /// As they are written in the file.
    classes: Vec<String>,
    /// For each class, itself and its ancestors. All are folded.
    lineages: FxHashMap<String, Vec<String>>,
}

impl Vocabulary {
    pub fn add_param(&mut self, name: &str, value: f64) {
        self.params.push((name.to_lowercase(), value));
    }

    pub fn add_table(&mut self, table: Table) {
        self.tables.push(table);
    }

    pub fn add_class<'a>(&mut self, name: &str, lineage: impl Iterator<Item = &'a str>) {
        self.classes.push(name.to_owned());
        self.lineages
            .insert(fold(name), lineage.map(fold).collect());
    }

    pub(super) fn param(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|(own, _)| same_name(own, name))
    }

    pub(super) fn table(&self, name: &str) -> Option<usize> {
        self.tables
            .iter()
            .position(|table| same_name(&table.name, name))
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

/// A chart that formulas call as `name(row, column)`.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) name: String,
    pub(super) default: f64,
    rows: FxHashMap<String, FxHashMap<String, f64>>,
}

impl Table {
    pub fn new(name: &str, default: f64) -> Self {
        Self {
            name: name.to_owned(),
            default,
            rows: FxHashMap::default(),
        }
    }

    pub fn set(&mut self, row: &str, column: &str, value: f64) {
        let cells = self.rows.entry(row.to_lowercase()).or_default();
        cells.insert(column.to_lowercase(), value);
    }

    pub(super) fn cell(&self, row: &str, column: &str) -> Option<f64> {
        self.rows.get(row)?.get(column).copied()
    }
}
