//! Rules decide one duel. They are read from TOML, sort fighters into classes, and referee.

mod blows;
mod cast;
mod file;
mod recipe;
mod referee;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

use itertools::Itertools;

pub use self::cast::{Cast, Selection};
use self::file::{ClassFile, RulesFile};
use crate::formula::{self, Formula, Inspector, Purpose, Vocabulary};

pub use self::referee::{Referee, Ruling};
pub use self::verdict::Verdict;
use crate::error::{Error, Result};
use crate::model::definition::{Override, Source, to_toml};
use crate::model::words::{fold, same_name};
use crate::model::{Attribute, ClassEntry, ClassId, Fighter, find_attribute};

pub const BUILT_IN: [(&str, &str); 3] = [
    ("classic", include_str!("../../data/rules/classic.toml")),
    ("plain", include_str!("../../data/rules/plain.toml")),
    ("heroes", include_str!("../../data/rules/heroes.toml")),
];
const MAX_CLASSES: usize = 256;
const MAX_DEPTH: usize = 32;
const MAX_LUCK: i64 = 1_000_000;

/// A rules file that has passed every check that needs no roster.
#[derive(Clone, Debug)]
pub struct Rules {
    source: Source,
    file: RulesFile,
    vocabulary: Arc<Vocabulary>,
    classes: Vec<Class>,
}

#[derive(Clone, Debug)]
struct Class {
    parent: Option<ClassId>,
    beats: Vec<ClassId>,
    when: Option<Formula>,
    attack: Option<Formula>,
    defend: Option<Formula>,
}

impl Class {
    fn formula(&self, purpose: Purpose) -> Option<&Formula> {
        match purpose {
            Purpose::Condition => self.when.as_ref(),
            Purpose::Attack => self.attack.as_ref(),
            Purpose::Defend => self.defend.as_ref(),
        }
    }
}

impl Rules {
    pub fn built_in(name: &str) -> Result<Source> {
        Source::built_in("rules", name, &BUILT_IN)
    }

    /// For matches that people play: they take any fighter, and decide nothing.
    pub fn names_only() -> Source {
        Source::new("manual", "name = 'manual'\nclass = [{ name = 'Player' }]")
    }

    pub fn load(source: Source, settings: &[Override]) -> Result<Self> {
        let mut file: RulesFile = source.parse()?;
        settings.iter().try_for_each(|setting| file.set(setting))?;
        let mut rules = Self {
            source,
            vocabulary: Arc::default(),
            file,
            classes: Vec::new(),
        };
        rules.check_settings()?;
        rules.vocabulary = rules.vocabulary().into();
        rules.classes = rules
            .class_ids()
            .map(|class| rules.compile_class(class))
            .try_collect()?;
        rules
            .class_ids()
            .try_for_each(|class| rules.check_inheritance(class))?;
        Ok(rules)
    }

    pub fn name(&self) -> &str {
        &self.file.name
    }

    pub fn description(&self) -> &str {
        &self.file.description
    }

    pub fn verdict(&self) -> Verdict {
        self.file.verdict
    }

    /// The shortest of the ways to write a key for `--set`.
    pub fn plain_key(key: &str) -> String {
        let key = fold(key);
        match key.strip_prefix("params.") {
            Some(param) => param.to_owned(),
            None => key.trim_start_matches("table.").replace(".rows.", "."),
        }
    }

    /// Whether the same duel can come out differently.
    pub fn has_chance(&self) -> bool {
        self.luck() > 0
    }

    pub fn luck(&self) -> i64 {
        self.file.luck
    }

    pub fn needs(&self) -> &[String] {
        &self.file.needs
    }

    /// The text to store with a battle.
    pub fn definition(&self) -> Result<String> {
        to_toml(&self.file)
    }

    pub fn class_ids(&self) -> impl Iterator<Item = ClassId> + Clone + use<> {
        (0..self.file.class.len() as u16).map(ClassId)
    }

    pub fn class(&self, class: ClassId) -> &ClassFile {
        &self.file.class[class.index()]
    }

    pub fn parent(&self, class: ClassId) -> Option<ClassId> {
        self.classes[class.index()].parent
    }

    /// The class itself, then its ancestors.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        std::iter::successors(Some(class), |&class| self.parent(class))
    }

    pub fn class_entries(&self) -> Vec<ClassEntry> {
        self.class_ids()
            .map(|id| ClassEntry {
                name: self.class(id).name.clone(),
                parent: self.parent(id),
            })
            .collect()
    }

    /// Fails with the first attribute that the rules use and a roster lacks.
    pub fn fit(&self, attributes: &[Attribute]) -> Result<()> {
        let find = |name: &str| {
            if name == "name" {
                Ok(0)
            } else {
                find_attribute(attributes, name)
            }
        };
        for need in self.needs() {
            find(need).map_err(|error| error.at(self.source.place("needs")))?;
        }
        for (class, purpose, formula) in self.formulas() {
            for name in formula.attributes() {
                find(name).map_err(|error| self.blame(error, class, purpose.key()))?;
            }
        }
        Ok(())
    }

    /// Checks every formula, and a `--where`, for what cannot be meant. Returns warnings.
    pub fn inspect(
        &self,
        attributes: &[Attribute],
        fighters: &[Fighter],
        condition: Option<&str>,
    ) -> Result<Vec<Error>> {
        let mut warnings = Vec::new();
        let mut inspect = |formula: &Formula, place: &dyn Fn(Error) -> Error| {
            let inspector = Inspector {
                formula,
                vocabulary: &self.vocabulary,
                attributes,
                fighters,
            };
            inspector
                .inspect()
                .map(|found| warnings.extend(found.into_iter().map(place)))
                .map_err(place)
        };
        for (class, purpose, formula) in self.formulas() {
            inspect(formula, &|error| self.blame(error, class, purpose.key()))?;
        }
        if let Some(condition) = self.condition(condition)? {
            inspect(&condition, &in_where)?;
        }
        Ok(warnings)
    }

    /// How many of the attributes that the rules use a roster lacks.
    pub fn lacking_in(&self, attributes: &[Attribute]) -> usize {
        self.attributes()
            .filter(|name| {
                !attributes
                    .iter()
                    .any(|attribute| same_name(&attribute.name, name))
            })
            .count()
    }

    /// Each attribute that the rules use, once, in lower case.
    fn attributes(&self) -> impl Iterator<Item = String> {
        let in_formulas = self
            .formulas()
            .flat_map(|(.., formula)| formula.attributes());
        in_formulas
            .chain(self.needs().iter().map(String::as_str))
            .map(str::to_lowercase)
            .unique()
    }

    /// The `--where`, if there is one.
    fn condition(&self, text: Option<&str>) -> Result<Option<Formula>> {
        let parse = |text| Formula::new(text, Purpose::Condition, &self.vocabulary);
        text.map(parse).transpose().map_err(in_where)
    }

    /// Is made before the classes are checked, so it passes over what is wrong with them.
    fn vocabulary(&self) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        for (name, value) in &self.file.params {
            vocabulary.add_param(name, *value);
        }
        for (name, written) in &self.file.table {
            let mut table = formula::Table::new(name, written.default);
            for (row, cells) in &written.rows {
                cells
                    .iter()
                    .for_each(|(column, value)| table.set(row, column, *value));
            }
            vocabulary.add_table(table);
        }
        let classes = &self.file.class;
        let parent = |class: &&ClassFile| {
            let name = class.extends.as_ref()?;
            classes.iter().find(|other| same_name(&other.name, name))
        };
        for class in classes {
            let lineage = std::iter::successors(Some(class), parent).take(MAX_DEPTH);
            vocabulary.add_class(&class.name, lineage.map(|class| class.name.as_str()));
        }
        vocabulary
    }

    fn formulas(&self) -> impl Iterator<Item = (ClassId, Purpose, &Formula)> {
        let places = self.class_ids().cartesian_product(Purpose::ALL);
        places.filter_map(|(class, purpose)| {
            Some((
                class,
                purpose,
                self.classes[class.index()].formula(purpose)?,
            ))
        })
    }

    /// The formulas that give a class's attack or guard, each the `super` of the next.
    fn chain(&self, class: ClassId, purpose: Purpose) -> Vec<(ClassId, &Formula)> {
        let written = self
            .lineage(class)
            .filter_map(|id| Some((id, self.classes[id.index()].formula(purpose)?)));
        let mut chain = written
            .take_while_inclusive(|(_, formula)| formula.uses_super())
            .collect_vec();
        chain.reverse();
        chain
    }

    fn beats(&self, class: ClassId, foe: ClassId) -> bool {
        let mut beaten = self
            .lineage(class)
            .flat_map(|ancestor| &self.classes[ancestor.index()].beats);
        beaten.any(|beaten| self.lineage(foe).contains(beaten))
    }

    fn blame(&self, error: Error, class: ClassId, key: &str) -> Error {
        let place = self.source.place(&format!("class.{class}.{key}"));
        error.at(format!(
            "{place}: `{key}` of class {}",
            self.class(class).name
        ))
    }

    fn check_settings(&self) -> Result<()> {
        let RulesFile {
            luck,
            params,
            table,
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
        let names = params
            .keys()
            .map(|name| ("params", name))
            .chain(table.keys().map(|name| ("table", name)));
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

    fn compile_class(&self, id: ClassId) -> Result<Class> {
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
        let formula = |text: &Option<String>, purpose: Purpose| {
            let compiled = text
                .as_ref()
                .map(|text| Formula::new(text, purpose, &self.vocabulary));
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
            when: formula(&written.when, Purpose::Condition)?,
            attack: formula(&written.attack, Purpose::Attack)?,
            defend: formula(&written.defend, Purpose::Defend)?,
        })
    }

    fn check_inheritance(&self, class: ClassId) -> Result<()> {
        if self.lineage(class).nth(MAX_DEPTH).is_some() {
            let error = Error::failed("its ancestors form a circle, or are more than 32 deep");
            return Err(self.blame(
                error.hint("end the line at a class with no `extends`"),
                class,
                "extends",
            ));
        }
        let chains =
            [Purpose::Attack, Purpose::Defend].map(|purpose| (purpose, self.chain(class, purpose)));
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
        match chains
            .iter()
            .filter(|(_, chain)| chain.is_empty())
            .exactly_one()
        {
            Ok((missing, _)) => {
                let error = Error::failed("it is missing, and no ancestor has one");
                Err(self.blame(
                    error.hint("a class has both `attack` and `defend`, or neither"),
                    class,
                    missing.key(),
                ))
            }
            Err(_) => Ok(()),
        }
    }
}

fn in_where(error: Error) -> Error {
    error.at("--where")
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
