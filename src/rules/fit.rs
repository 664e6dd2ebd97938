//! Checks rules, and the user's condition on fighters, against the attributes of a roster.

use itertools::Itertools;

use super::Rules;
use crate::error::{Error, Result};
use crate::formula::{Formula, FormulaKind, Linter};
use crate::message::Setting;
use crate::model::words::same_name;
use crate::model::{Attribute, AttributeType, Fighter, Value, find_attribute};
use crate::sorting::Ordered;

impl Rules {
    /// Fails with the first attribute that the rules use and a roster lacks.
    pub fn fit(&self, attributes: &[Attribute]) -> Result<()> {
        let find = |name: &str| match name {
            "name" => Ok(0),
            _ => find_attribute(attributes, name),
        };
        for need in self.needs() {
            find(need).map_err(|error| error.at(self.source.place("needs")))?;
        }
        for (class, kind, formula) in self.formulas() {
            for name in formula.attributes() {
                find(name).map_err(|error| self.blame(error, class, kind.key()))?;
            }
        }
        Ok(())
    }

    /// Lints every formula and the condition. Fails on a certain mistake, and returns warnings for likely ones.
    pub fn inspect(
        &self,
        attributes: &[Attribute],
        fighters: &[Fighter],
        condition: Option<&str>,
    ) -> Result<Vec<Error>> {
        let mut warnings = Vec::new();
        let mut inspect = |formula: &Formula, place: &dyn Fn(Error) -> Error| {
            let linter = Linter {
                formula,
                vocabulary: &self.vocabulary,
                attributes,
                fighters,
            };
            let found = linter.inspect().map_err(place);
            found.map(|found| warnings.extend(found.into_iter().map(place)))
        };
        for (class, kind, formula) in self.formulas() {
            inspect(formula, &|error| self.blame(error, class, kind.key()))?;
        }
        if let Some(condition) = self.condition(condition)? {
            inspect(&condition, &in_where)?;
        }
        let mut words = self.file.params.keys().chain(self.file.lets.keys());
        if self.has_fights() && words.any(|word| same_name(word, "max_turns")) {
            let cause = "`max_turns` under [params] or [let] is an ordinary parameter or formula, and does not set the turn limit";
            let hint = "write the limit above the first table, or rename the word";
            warnings.push(Error::failed(cause).hint(hint));
        }
        let mut kinds = self.formulas().map(|(_, kind, _)| kind);
        let has_fight_keys =
            self.file.max_turns.is_some() || kinds.any(FormulaKind::is_only_for_fights);
        if has_fight_keys && !self.has_fights() {
            let cause = format!(
                "the verdict is {}, so `health`, `initiative` and `max_turns` play no part",
                self.verdict()
            );
            let hint = "for fights, add the line verdict = \"attrition\"";
            warnings.push(Error::failed(cause).hint(hint));
        }
        Ok(warnings)
    }

    /// How many of the attributes that the rules use a roster lacks.
    pub fn lacking_in(&self, attributes: &[Attribute]) -> usize {
        let is_present = |name: &str| attributes.iter().any(|own| same_name(&own.name, name));
        self.attributes().filter(|name| !is_present(name)).count()
    }

    /// Whether a roster lacks some but under half of the attributes used, as after a typo in its header.
    pub fn nearly_fit(&self, attributes: &[Attribute]) -> bool {
        self.fit(attributes).is_err() && 2 * self.lacking_in(attributes) < self.lacking_in(&[])
    }

    /// The positions of the roster's attributes that some formula reads.
    pub fn reads(&self, attributes: &[Attribute]) -> Vec<usize> {
        let names = self.formulas_in_use().flat_map(Formula::attributes);
        let positions = names.filter_map(|name| find_attribute(attributes, name).ok());
        positions.ordered().dedup().collect()
    }

    /// The attributes with numbers that no formula reads.
    pub fn unused_numbers(
        &self,
        attributes: &[Attribute],
        fighters: &[Fighter],
    ) -> Result<Vec<String>> {
        let read = self.reads(attributes);
        let is_a_number = |at: &usize| attributes[*at].holds == AttributeType::Number;
        let mut empty = Vec::from_iter(
            (0..attributes.len()).filter(|at| is_a_number(at) && !read.contains(at)),
        );
        let unread = empty.clone();
        for fighter in fighters {
            if empty.is_empty() {
                break;
            }
            let values = fighter.values.unpack()?;
            empty.retain(|at| values.get(*at).and_then(Value::number).is_none());
        }
        let filled = unread.into_iter().filter(|at| !empty.contains(at));
        Ok(filled.map(|at| attributes[at].name.clone()).collect())
    }

    /// Each attribute that the rules use, once, in lower case.
    pub(super) fn attributes(&self) -> impl Iterator<Item = String> {
        let formulas = self.formulas().map(|(.., formula)| formula);
        let needs = self.needs().iter().map(String::as_str);
        let names = formulas.flat_map(Formula::attributes).chain(needs);
        names.map(str::to_lowercase).unique()
    }

    /// Parses the user's condition on fighters, if there is one.
    pub(super) fn condition(&self, text: Option<&str>) -> Result<Option<Formula>> {
        let parse = |text| Formula::new(text, FormulaKind::Condition, &self.vocabulary);
        text.map(parse).transpose().map_err(in_where)
    }
}

pub fn in_where(error: Error) -> Error {
    error.at(Setting::Where)
}
