//! What a rules file has to pass before it meets a roster.

use itertools::Itertools;

use super::file::{ClassFile, RulesFile};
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

/// How many more terms the formulas of a file may have. With `let`s, a short one can come to millions.
pub(super) struct Allowance(usize);

impl Allowance {
    /// Beyond one for each byte of the file, which formulas without `let`s never reach.
    const FOR_LETS: usize = 100_000;

    pub fn of(source: &Source) -> Self {
        Self(if source.is_stored {
            usize::MAX
        } else {
            source.text.len() + Self::FOR_LETS
        })
    }

    fn spend(&mut self, formula: Formula) -> Result<Formula> {
        self.0 = self.0.checked_sub(formula.terms()).ok_or_else(|| {
            Error::failed("with their `let`s written out, the formulas of this file are too long")
                .hint("name each fewer times, or write a formula once, in a class that the others extend")
        })?;
        Ok(formula)
    }
}

impl Rules {
    pub(super) fn check_settings(&self) -> Result<()> {
        let RulesFile {
            luck,
            max_turns,
            params,
            table,
            lets,
            class,
            ..
        } = &self.file;
        let refuse = |key: &str, cause: String, hint: &str| {
            Err(Error::failed(cause).at(self.source.place(key)).hint(hint))
        };
        if !(1..=MAX_CLASSES).contains(&class.len()) {
            return refuse(
                "class",
                format!("there are {} classes", class.len()),
                "rules have 1 to 256 classes",
            );
        }
        if !(0..=MAX_LUCK).contains(luck) {
            return refuse(
                "luck",
                format!("`luck` is {luck}"),
                "give a whole number from 0 to 1,000,000",
            );
        }
        if let Some(turns) = max_turns.filter(|turns| !(1..=MAX_TURNS).contains(turns)) {
            return refuse(
                "max_turns",
                format!("`max_turns` is {turns}"),
                "give a whole number from 1 to 10,000",
            );
        }
        if lets.len() > MAX_LETS {
            return refuse(
                "let",
                format!("there are {} `let`s", lets.len()),
                "rules have at most 256",
            );
        }
        if let Some((name, _)) = table
            .iter()
            .find(|(_, table)| table.values.is_some() && !table.rows.is_empty())
        {
            return refuse(
                &format!("table.{name}"),
                format!("`{name}` has both `rows` and `values`"),
                "keep `values` for one key, or `rows` for two",
            );
        }
        let names = params
            .keys()
            .map(|name| ("params", name))
            .chain(table.keys().map(|name| ("table", name)))
            .chain(lets.keys().map(|name| ("let", name)));
        let mut taken = ["luck", "verdict"].map(String::from).to_vec();
        for (section, name) in names {
            if !formula::can_be_a_name(name) || taken.contains(&fold(name)) {
                let hint =
                    "use letters, digits and _, and a word that formulas do not have already";
                return refuse(
                    &format!("{section}.{name}"),
                    format!("`{name}` cannot be a name here"),
                    hint,
                );
            }
            taken.push(fold(name));
        }
        let cells = table.iter().flat_map(|(name, table)| {
            let values = table
                .rows
                .values()
                .chain(&table.values)
                .flat_map(|row| row.values())
                .chain([&table.default]);
            values.map(move |value| ("table", name, value))
        });
        match params
            .iter()
            .map(|(name, value)| ("params", name, value))
            .chain(cells)
            .find(|(.., value)| !value.is_finite())
        {
            Some((section, name, value)) => refuse(
                &format!("{section}.{name}"),
                format!("`{name}` holds {value}"),
                "give a finite number",
            ),
            None => Ok(()),
        }
    }

    pub(super) fn check_lets(&self, allowance: &mut Allowance) -> Result<()> {
        for (position, name) in self.file.lets.keys().enumerate() {
            let blame = |error: Error| {
                error.at(format!(
                    "{}: `{name}`",
                    self.source.place(&format!("let.{name}"))
                ))
            };
            let formula = Formula::of_let(position, &self.vocabulary);
            formula
                .and_then(|formula| allowance.spend(formula))
                .map_err(blame)?;
        }
        Ok(())
    }

    pub(super) fn compile_class(&self, id: ClassId, allowance: &mut Allowance) -> Result<Class> {
        let written = self.class(id);
        let find = |name: &String, key| {
            find_class(&self.file.class, name).map_err(|error| self.blame(error, id, key))
        };
        if written.name.trim().is_empty() || find(&written.name, "name")? != id {
            return Err(self.blame(
                Error::failed("the name is blank or taken").hint("give each class its own"),
                id,
                "name",
            ));
        }
        let formula = |purpose: FormulaKind| {
            let compiled = written.formula(purpose).map(|text| {
                allowance.spend(Formula::of_class(
                    &written.name,
                    text,
                    purpose,
                    &self.vocabulary,
                )?)
            });
            compiled
                .transpose()
                .map_err(|error| self.blame(error, id, purpose.key()))
        };
        Ok(Class {
            parent: written
                .extends
                .as_ref()
                .map(|name| find(name, "extends"))
                .transpose()?,
            beats: written
                .beats
                .iter()
                .map(|name| find(name, "beats"))
                .try_collect()?,
            formulas: FormulaKind::ALL.into_iter().map(formula).try_collect()?,
        })
    }

    pub(super) fn check_inheritance(&self, class: ClassId) -> Result<()> {
        if self.lineage(class).nth(MAX_DEPTH).is_some() {
            let error = Error::failed("its ancestors form a circle, or are more than 32 deep");
            return Err(self.blame(
                error.hint("end the line at a class with no `extends`"),
                class,
                "extends",
            ));
        }
        // `initiative` is 0 unless it is written, so its `super` always has a value.
        let chains = [
            FormulaKind::Attack,
            FormulaKind::Defend,
            FormulaKind::Health,
        ]
        .map(|purpose| (purpose, self.chain(class, purpose)));
        for (purpose, chain) in &chains {
            if let Some((root, _)) = chain.first().filter(|(_, formula)| formula.uses_super()) {
                let error = Error::failed("there is no parent's formula for `super` to stand for");
                return Err(self.blame(
                    error.hint("write the formula out, or extend a class that has one"),
                    *root,
                    purpose.key(),
                ));
            }
        }
        let (missing, hint) = match chains.map(|(_, chain)| !chain.is_empty()) {
            [false, true, _] => (
                FormulaKind::Attack,
                "a class has both `attack` and `defend`, or neither",
            ),
            [true, false, _] => (
                FormulaKind::Defend,
                "a class has both `attack` and `defend`, or neither",
            ),
            [true, true, false] if self.has_fights() => (
                FormulaKind::Health,
                "in a fight, a class with `attack` needs one, such as health = \"me.hp\"",
            ),
            _ => return Ok(()),
        };
        Err(self.blame(
            Error::failed("it is missing, and no ancestor has one").hint(hint),
            class,
            missing.key(),
        ))
    }
}

fn find_class(classes: &[ClassFile], name: &str) -> Result<ClassId> {
    match classes
        .iter()
        .position(|class| same_name(&class.name, name))
    {
        Some(index) => Ok(ClassId(index as u16)),
        None => Err(Error::failed(format!("there is no class `{name}`"))
            .suggest(name, classes.iter().map(|class| &class.name))),
    }
}
