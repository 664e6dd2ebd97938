//! The numbers of rules that can be tuned, and how new values are written back into their file.

use std::fmt::{self, Display};

use itertools::{Itertools, chain};
use rustc_hash::{FxHashMap, FxHashSet};
use toml_edit::{DocumentMut, InlineTable, Item, TableLike};

use super::{Cast, Rules};
use crate::error::{Error, Result};
use crate::model::words::fold;
use crate::sorting::Ordered;

/// The address of one tunable number: a parameter, or a table's default, one-key value or cell.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tunable {
    Param(String),
    Default(String),
    Value(String, String),
    Cell(String, String, String),
}

impl Tunable {
    /// The name of the parameter or table, as formulas use it.
    fn word(&self) -> &str {
        match self {
            Self::Param(name)
            | Self::Default(name)
            | Self::Value(name, _)
            | Self::Cell(name, ..) => name,
        }
    }

    /// The keys of this entry in its table.
    pub fn keys(&self) -> Vec<&str> {
        match self {
            Self::Param(_) | Self::Default(_) => Vec::new(),
            Self::Value(_, key) => vec![key],
            Self::Cell(_, row, column) => vec![row, column],
        }
    }
}

/// Writes the key of the override that sets this number.
impl Display for Tunable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default(table) => write!(f, "{table}.default"),
            _ => chain([self.word()], self.keys()).format(".").fmt(f),
        }
    }
}

impl Cast {
    /// Like [`Rules::tunables`], with an entry for each key that these fighters look up, spelt as in `names` if there.
    pub fn tunables(&self, key: &str, names: &[String]) -> Result<Vec<(Tunable, f64)>> {
        let places: FxHashMap<String, usize> =
            names.iter().map(|name| fold(name)).zip(0..).collect();
        self.rules.tunables(key, |table| {
            let vocabulary = &self.rules.vocabulary;
            let formulas = self.rules.formulas_in_use();
            let keys =
                formulas.flat_map(|formula| formula.keys_of(table, vocabulary, &self.columns));
            let place = |key: String| (places.get(&fold(&key)), key);
            let spell =
                |(place, key): (Option<&usize>, _)| place.map_or(key, |&at| names[at].clone());
            keys.unique().map(place).ordered().map(spell).collect()
        })
    }
}

impl Rules {
    /// The tunables that a key matches, with their values. `buff.*` is a whole table, and `chart.fire.*` a row.
    /// `looked_up` gives the keys that formulas look up in a one-key table, which need not be written in it yet.
    pub(super) fn tunables(
        &self,
        key: &str,
        looked_up: impl Fn(&str) -> Vec<String>,
    ) -> Result<Vec<(Tunable, f64)>> {
        let (all, wanted) = (self.all_tunables(looked_up), Self::plain_key(key));
        let is_meant = |(tunable, _): &&(Tunable, f64)| match wanted.strip_suffix('*') {
            Some(start) if start.ends_with('.') => {
                !tunable.keys().is_empty() && fold(&tunable.to_string()).starts_with(start)
            }
            _ => fold(&tunable.to_string()) == wanted,
        };
        let meant = all.iter().filter(is_meant).cloned().collect_vec();
        let Some((first, _)) = meant.first() else {
            let whole_tables = self.file.table.keys().map(|name| format!("{name}.*"));
            let known = whole_tables.chain(all.iter().map(|(tunable, _)| tunable.to_string()));
            let name = self.name();
            let cause = format!("the rules `{name}` have no parameter or cell `{key}`");
            return Err(Error::failed(cause)
                .suggest(key, known)
                .hint("a number to be tuned stands under [params], or in a table"));
        };
        let word = first.word();
        let mut formulas = self.formulas_in_use();
        if !formulas.any(|formula| formula.reads(word, &self.vocabulary)) {
            let cause = format!("no formula reads `{word}`, so it can change nothing");
            return Err(Error::failed(cause).hint("use it in a formula, or leave it out"));
        }
        Ok(meant)
    }

    fn all_tunables(&self, looked_up: impl Fn(&str) -> Vec<String>) -> Vec<(Tunable, f64)> {
        let params = self.file.params.iter();
        let mut all =
            Vec::from_iter(params.map(|(name, value)| (Tunable::Param(name.clone()), *value)));
        for (name, table) in &self.file.table {
            all.push((Tunable::Default(name.clone()), table.default));
            let of_key = |key: &String, value| (Tunable::Value(name.clone(), key.clone()), value);
            if let Some(values) = &table.values {
                let written: FxHashSet<String> = values.keys().map(|key| fold(key)).collect();
                let unwritten = looked_up(name)
                    .into_iter()
                    .filter(|key| !written.contains(&fold(key)));
                all.extend(values.iter().map(|(key, value)| of_key(key, *value)));
                all.extend(unwritten.map(|key| of_key(&key, table.default)));
            }
            for (row, cells) in &table.rows {
                let cell =
                    |column: &String| Tunable::Cell(name.clone(), row.clone(), column.clone());
                all.extend(cells.iter().map(|(column, value)| (cell(column), *value)));
            }
        }
        all
    }

    pub fn turned<'a>(&self, settings: impl Iterator<Item = (&'a Tunable, f64)>) -> Result<Self> {
        let mut file = self.file.clone();
        for (tunable, value) in settings {
            match (tunable.clone(), file.table.get_mut(tunable.word())) {
                (Tunable::Param(name), _) => _ = file.params.insert(name, value),
                (Tunable::Default(_), Some(table)) => table.default = value,
                (Tunable::Value(_, key), Some(table)) => {
                    _ = table.values.get_or_insert_default().insert(key, value)
                }
                (Tunable::Cell(_, row, column), Some(table)) => {
                    _ = table.rows.entry(row).or_default().insert(column, value)
                }
                (_, None) => {
                    return Err(Error::failed(format!("there is no table for `{tunable}`")));
                }
            }
        }
        Self::compile(self.source.clone(), file)
    }

    /// The rules file with its comments and layout intact, and every value changed since it was read written in.
    pub fn text(&self) -> Result<String> {
        let written = Self::load(self.source.clone(), &[])?;
        let before = toml::Table::try_from(&written.file).map_err(Error::failed)?;
        let after = toml::Table::try_from(&self.file).map_err(Error::failed)?;
        if before == after {
            return Ok(written.source.text);
        }
        let mut document: DocumentMut = self.source.text.parse().map_err(Error::failed)?;
        patch(document.as_table_mut(), &before, &after)?;
        let text = document.to_string();
        // `toml_edit` writes LF line endings, so CRLF has to be restored.
        Ok(match self.source.text.contains("\r\n") {
            true => text.lines().flat_map(|line| [line, "\r\n"]).collect(),
            false => text,
        })
    }
}

fn patch(target: &mut dyn TableLike, before: &toml::Table, after: &toml::Table) -> Result<()> {
    for gone in before.keys().filter(|key| !after.contains_key(*key)) {
        target.remove(gone);
    }
    let is_changed = |(key, new): &(&String, &toml::Value)| before.get(*key) != Some(new);
    for (key, new) in after.iter().filter(is_changed) {
        let empty = Item::Value(InlineTable::new().into());
        let item = target.entry(key).or_insert(empty);
        if let (Some(inner), Some(new)) = (item.as_table_like_mut(), new.as_table()) {
            let old = before.get(key).and_then(toml::Value::as_table);
            patch(inner, old.unwrap_or(&toml::Table::new()), new)?;
            continue;
        }
        let written = match new {
            toml::Value::Float(number) if number.abs() < 1e15 => number.to_string(),
            other => other.to_string(),
        };
        let mut value: toml_edit::Value = written.parse().map_err(Error::failed)?;
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = Item::Value(value);
    }
    Ok(())
}
