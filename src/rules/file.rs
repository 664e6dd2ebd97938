//! A rules file as it is written.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::words::same_name;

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
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, f64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub table: BTreeMap<String, Table>,
    pub class: Vec<ClassFile>,
}

fn margin() -> Verdict {
    Verdict::Margin
}

/// A chart that formulas call as `name(row, column)`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub default: f64,
    #[serde(default)]
    pub rows: BTreeMap<String, BTreeMap<String, f64>>,
}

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
}

impl RulesFile {
    pub fn set(&mut self, setting: &Override) -> Result<()> {
        const SETTINGS: [&str; 2] = ["luck", "verdict"];
        if let Some(key) = SETTINGS.iter().find(|key| same_name(key, &setting.key)) {
            *self = setting.apply(self, key)?;
            return Ok(());
        }
        let path = setting
            .key
            .trim_start_matches("table.")
            .split('.')
            .filter(|part| *part != "rows")
            .collect_vec();
        if let Some((_, table)) = self
            .table
            .iter_mut()
            .find(|(name, _)| path.first().is_some_and(|first| same_name(name, first)))
        {
            return table.set(&path[1..], setting);
        }
        let key = setting.key.strip_prefix("params.").unwrap_or(&setting.key);
        let Some(param) = self.params.keys().find(|param| same_name(param, key)) else {
            return Err(Error::failed(format!(
                "the rules `{}` have no parameter `{key}`",
                self.name
            ))
            .suggest(key, self.params.keys().map(String::as_str).chain(SETTINGS)));
        };
        self.params = setting.apply(&self.params, param)?;
        Ok(())
    }
}

impl Table {
    /// The names of its rows and columns.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        self.rows
            .iter()
            .flat_map(|(row, cells)| std::iter::once(row).chain(cells.keys()))
            .unique()
    }

    /// A new cell must be in a known row and column, so that a misspelt one is noticed.
    fn set(&mut self, path: &[&str], setting: &Override) -> Result<()> {
        let known = |typed: &str| {
            let unknown = || {
                Error::failed(format!("the table has no `{typed}`"))
                    .at(setting)
                    .suggest(typed, self.keys())
            };
            self.keys()
                .find(|key| same_name(key, typed))
                .cloned()
                .ok_or_else(unknown)
        };
        match path {
            ["default"] => *self = setting.apply(self, "default")?,
            [row, column] => {
                let (row, column) = (known(row)?, known(column)?);
                let row = self
                    .rows
                    .keys()
                    .find(|own| same_name(own, &row))
                    .cloned()
                    .unwrap_or(row);
                let cells = self.rows.entry(row).or_default();
                cells.retain(|own, _| !same_name(own, &column));
                *cells = setting.apply(cells, &column)?;
            }
            _ => {
                return Err(Error::failed("that is a whole table")
                    .at(setting)
                    .hint("name a cell: TABLE.ROW.COLUMN"));
            }
        }
        Ok(())
    }
}
