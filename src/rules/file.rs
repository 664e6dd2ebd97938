//! A rules file as it is written.

use std::collections::BTreeMap;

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
        let key = setting.key.strip_prefix("params.").unwrap_or(&setting.key);
        let Some(param) = self.params.keys().find(|param| same_name(param, key)) else {
            return Err(Error::failed(format!("the rules `{}` have no parameter `{key}`", self.name))
                .suggest(key, self.params.keys().map(String::as_str).chain(SETTINGS)));
        };
        self.params = setting.apply(&self.params, param)?;
        Ok(())
    }
}
