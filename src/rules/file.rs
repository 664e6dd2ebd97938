//! A rules file as it is written.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::error::{Error, Result};
use crate::formula::FormulaKind;
use crate::model::definition::Override;
use crate::model::words::{fold, is_typed_alike, same_name};

/// The TOML of a rules file, deserialised but not yet checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RulesFile {
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub needs: Vec<String>,
    #[serde(default = "margin")]
    pub verdict: Verdict,
    #[serde(default)]
    pub luck: i64,
    /// Filled in only for fights, so that other rules keep the text under which they are stored.
    pub max_turns: Option<i64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub table: BTreeMap<String, TableFile>,
    #[serde(rename = "let", default, skip_serializing_if = "IndexMap::is_empty")]
    pub lets: IndexMap<String, String>,
    /// By a fighter's name or `id:123`, the values that stand in for its own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub fighter: BTreeMap<String, BTreeMap<String, toml::Value>>,
    pub class: Vec<ClassFile>,
}

fn margin() -> Verdict {
    Verdict::Margin
}

/// A chart that formulas call as `name(row, column)`, or with `values` as `name(key)`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableFile {
    pub default: f64,
    #[serde(default)]
    pub rows: BTreeMap<String, BTreeMap<String, f64>>,
    pub values: Option<BTreeMap<String, f64>>,
}

/// One `[[class]]` of a rules file, with its formulas still as text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClassFile {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub extends: Option<String>,
    pub when: Option<String>,
    #[serde(default)]
    pub beats: Vec<String>,
    pub attack: Option<String>,
    pub defend: Option<String>,
    pub health: Option<String>,
    pub initiative: Option<String>,
}

impl ClassFile {
    pub fn formula(&self, kind: FormulaKind) -> Option<&str> {
        match kind {
            FormulaKind::Condition => &self.when,
            FormulaKind::Attack => &self.attack,
            FormulaKind::Defend => &self.defend,
            FormulaKind::Health => &self.health,
            FormulaKind::Initiative => &self.initiative,
        }
        .as_deref()
    }
}

impl RulesFile {
    pub fn set(&mut self, setting: &Override) -> Result<()> {
        const SETTINGS: [&str; 3] = ["luck", "verdict", "max_turns"];
        let is_meant = |name: &str| same_name(name, &setting.key);
        let is_a_param = self.params.keys().any(|param| is_meant(param));
        if let Some(key) = SETTINGS.iter().find(|key| is_meant(key) && !is_a_param) {
            *self = setting.apply(self, key)?;
            return Ok(());
        }
        let path = setting.key.trim_start_matches("table.");
        let (name, cell) = path.split_once('.').unwrap_or((path, ""));
        if let Some((_, table)) = self.table.iter_mut().find(|(own, _)| same_name(own, name)) {
            return table.set(&table.split(cell), setting);
        }
        let key = setting.key.strip_prefix("params.").unwrap_or(&setting.key);
        if let Some((fighter, attribute)) =
            setting.key.rsplit_once('.').filter(|_| key == setting.key)
        {
            let known = self.fighter.keys().find(|own| is_typed_alike(own, fighter));
            let changes = self
                .fighter
                .entry(known.map_or(fighter, |own| own).to_owned());
            changes.or_default().insert(fold(attribute), setting.toml());
            return Ok(());
        }
        let Some(param) = self.params.keys().find(|param| same_name(param, key)) else {
            let cause = format!("the rules `{}` have no parameter `{key}`", self.name);
            let known = self.params.keys().map(String::as_str).chain(SETTINGS);
            return Err(Error::failed(cause).suggest(key, known));
        };
        self.params = setting.apply(&self.params, param)?;
        Ok(())
    }
}

impl TableFile {
    /// The names of the table's rows and columns.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.rows
            .iter()
            .flat_map(|(row, cells)| std::iter::once(row).chain(cells.keys()))
            .chain(self.values.iter().flat_map(BTreeMap::keys))
            .unique()
    }

    /// The parts of a dotted path. A key may hold dots itself, as `Mr. Mime` does.
    fn split<'a>(&self, path: &'a str) -> Vec<&'a str> {
        let is_key = |typed: &str| self.keys().any(|key| same_name(key, typed));
        let key = path.strip_prefix("values.").unwrap_or(path);
        if self.values.is_some() && is_key(key) && path != "default" {
            return vec!["values", key];
        }
        let cell = path.strip_prefix("rows.").unwrap_or(path);
        let dots = cell.match_indices('.');
        let mut halves = dots.map(|(at, _)| [&cell[..at], &cell[at + 1..]]);
        match halves.find(|halves| self.values.is_none() && halves.iter().all(|half| is_key(half)))
        {
            Some(halves) => halves.to_vec(),
            None => path.split('.').filter(|part| *part != "rows").collect(),
        }
    }

    /// A new cell must be in a known row and column, so that a misspelt one is noticed.
    fn set(&mut self, path: &[&str], setting: &Override) -> Result<()> {
        let known = |typed: &str| {
            let unknown = || {
                Error::failed(format!("the table has no `{typed}`"))
                    .at(setting)
                    .suggest(typed, self.keys())
                    .hint("a new key has to be written in the file first")
            };
            let key = self.keys().find(|key| same_name(key, typed));
            key.cloned().ok_or_else(unknown)
        };
        let refuse = |cause: &str, hint: &str| Err(Error::failed(cause).at(setting).hint(hint));
        match path {
            ["default"] => *self = setting.apply(self, "default")?,
            [key] | ["values", key] if self.values.is_some() => {
                self.values = setting.apply(&self.values, &known(key)?)?
            }
            _ if self.values.is_some() => {
                return refuse("the table has one key", "name a value: TABLE.KEY");
            }
            [row, column] => {
                let (row, column) = (known(row)?, known(column)?);
                let spelt = self.rows.keys().find(|own| same_name(own, &row)).cloned();
                let cells = self.rows.entry(spelt.unwrap_or(row)).or_default();
                cells.retain(|own, _| !same_name(own, &column));
                *cells = setting.apply(cells, &column)?;
            }
            _ => return refuse("that is a whole table", "name a cell: TABLE.ROW.COLUMN"),
        }
        Ok(())
    }
}
