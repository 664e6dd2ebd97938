//! The checks of a rules file that need no roster.

use itertools::Itertools;

use super::file::ClassFile;
use super::{Class, MAX_DEPTH, Rules};
use crate::error::{Error, Result};
use crate::formula::{self, Formula, FormulaKind};
use crate::model::ClassId;
use crate::model::definition::Source;
use crate::model::words::{fold, same_name};

const MAX_CLASSES: usize = 256;
const MAX_LETS: usize = 256;
const MAX_TURNS: i64 = 10_000;
const MAX_LUCK: i64 = 1_000_000;

/// How many more nodes a file's formulas may have. Nested `let`s can expand a short formula to millions.
pub(super) struct NodeBudget(usize);

impl NodeBudget {
    /// Allowed on top of one node for each byte of the file, which formulas without `let`s never exceed.
    const FOR_LETS: usize = 100_000;

    pub fn of(source: &Source) -> Self {
        Self(if source.is_stored {
            usize::MAX
        } else {
            source.text.len() + Self::FOR_LETS
        })
    }

    fn spend(&mut self, formula: Formula) -> Result<Formula> {
        self.0 = self.0.checked_sub(formula.node_count()).ok_or_else(|| {
            Error::failed("with their `let`s written out, the formulas of this file are too long")
                .hint("use each `let` fewer times, or write a formula once, in a class that the others extend")
        })?;
        Ok(formula)
    }
}

impl Rules {
    pub(super) fn check_settings(&self) -> Result<()> {
        let file = &self.file;
        let refuse = |key: &str, cause: String, hint: &str| {
            Err(Error::failed(cause).at(self.source.place(key)).hint(hint))
        };
        if !(1..=MAX_CLASSES).contains(&file.class.len()) {
            let cause = format!("there are {} classes", file.class.len());
            return refuse("class", cause, "rules have 1 to 256 classes");
        }
        if !(0..=MAX_LUCK).contains(&file.luck) {
            let cause = format!("`luck` is {}", file.luck);
            return refuse("luck", cause, "give a whole number from 0 to 1,000,000");
        }
        if let Some(turns) = file.max_turns
            && !(1..=MAX_TURNS).contains(&turns)
        {
            let cause = format!("`max_turns` is {turns}");
            return refuse("max_turns", cause, "give a whole number from 1 to 10,000");
        }
        if file.lets.len() > MAX_LETS {
            let cause = format!("there are {} `let`s", file.lets.len());
            return refuse("let", cause, "rules have at most 256");
        }
        for (name, table) in &file.table {
            if table.values.is_some() && !table.rows.is_empty() {
                let cause = format!("`{name}` has both `rows` and `values`");
                let hint = "keep `values` for one key, or `rows` for two";
                return refuse(&format!("table.{name}"), cause, hint);
            }
        }
        let params = file.params.keys().map(|name| ("params", name));
        let tables = file.table.keys().map(|name| ("table", name));
        let lets = file.lets.keys().map(|name| ("let", name));
        let mut taken = ["luck", "verdict"].map(String::from).to_vec();
        for (section, name) in params.chain(tables).chain(lets) {
            if !formula::can_be_a_name(name) || taken.contains(&fold(name)) {
                let cause = format!("`{name}` cannot be a name here");
                let hint =
                    "use letters, digits and _, and a word that formulas do not have already";
                return refuse(&format!("{section}.{name}"), cause, hint);
            }
            taken.push(fold(name));
        }
        let cells = file.table.iter().flat_map(|(name, table)| {
            let rows = table.rows.values().chain(&table.values);
            let values = rows.flat_map(|row| row.values()).chain([&table.default]);
            values.map(move |value| ("table", (name, value)))
        });
        let params = file.params.iter().map(|param| ("params", param));
        for (section, (name, value)) in params.chain(cells) {
            if !value.is_finite() {
                let cause = format!("`{name}` holds {value}");
                return refuse(&format!("{section}.{name}"), cause, "give a finite number");
            }
        }
        Ok(())
    }

    pub(super) fn check_lets(&self, budget: &mut NodeBudget) -> Result<()> {
        for (position, name) in self.file.lets.keys().enumerate() {
            let blame = |error: Error| {
                let place = self.source.place(&format!("let.{name}"));
                error.at(format!("{place}: `{name}`"))
            };
            let formula = Formula::of_let(position, &self.vocabulary).map_err(blame)?;
            budget.spend(formula).map_err(blame)?;
        }
        Ok(())
    }

    pub(super) fn compile_class(&self, id: ClassId, budget: &mut NodeBudget) -> Result<Class> {
        let written = self.class(id);
        let find = |name: &String, key| {
            find_class(&self.file.class, name).map_err(|error| self.blame(error, id, key))
        };
        if written.name.trim().is_empty() || find(&written.name, "name")? != id {
            let error = Error::failed("the name is blank or taken").hint("give each class its own");
            return Err(self.blame(error, id, "name"));
        }
        let formula = |kind: FormulaKind| {
            let parse = |text| Formula::of_class(&written.name, text, kind, &self.vocabulary);
            let compile = |text| budget.spend(parse(text)?);
            let compiled = written.formula(kind).map(compile).transpose();
            compiled.map_err(|error| self.blame(error, id, kind.key()))
        };
        let parent = written.extends.as_ref().map(|name| find(name, "extends"));
        let beats = written.beats.iter().map(|name| find(name, "beats"));
        Ok(Class {
            parent: parent.transpose()?,
            beats: beats.try_collect()?,
            formulas: FormulaKind::ALL.into_iter().map(formula).try_collect()?,
        })
    }

    pub(super) fn check_inheritance(&self, class: ClassId) -> Result<()> {
        use FormulaKind::{Attack, Defend, Health};
        if self.lineage(class).nth(MAX_DEPTH).is_some() {
            let error = Error::failed("its ancestors form a circle, or are more than 32 deep")
                .hint("make the chain of parents end at a class with no `extends`");
            return Err(self.blame(error, class, "extends"));
        }
        // `initiative` is 0 unless it is written, so its `super` always has a value.
        let chains = [Attack, Defend, Health].map(|kind| (kind, self.chain(class, kind)));
        for (kind, chain) in &chains {
            if let Some((root, _)) = chain.first().filter(|(_, formula)| formula.uses_super()) {
                let error = Error::failed("there is no parent's formula for `super` to stand for")
                    .hint("write the formula out, or extend a class that has one");
                return Err(self.blame(error, *root, kind.key()));
            }
        }
        let missing = match chains.map(|(_, chain)| !chain.is_empty()) {
            [false, true, _] => Attack,
            [true, false, _] => Defend,
            [true, true, false] if self.has_fights() => Health,
            _ => return Ok(()),
        };
        let error = Error::failed("it is missing, and no ancestor has one").hint(match missing {
            Health => "in a fight, a class with `attack` needs one, such as health = \"me.hp\"",
            _ => "a class has both `attack` and `defend`, or neither",
        });
        Err(self.blame(error, class, missing.key()))
    }
}

fn find_class(classes: &[ClassFile], name: &str) -> Result<ClassId> {
    let names = || classes.iter().map(|class| &class.name);
    match names().position(|own| same_name(own, name)) {
        Some(index) => Ok(ClassId(index as u16)),
        None => Err(Error::failed(format!("there is no class `{name}`")).suggest(name, names())),
    }
}
