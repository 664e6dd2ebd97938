//! Rules decide one duel. They are read from TOML, sort fighters into classes, and referee.

mod blows;
mod cast;
mod check;
mod fights;
mod file;
mod fit;
mod formulas;
mod inheritance;
mod referee;
mod rounding;
mod starter;
#[cfg(test)]
mod tests;
mod trial;
mod tunable;
mod verdict;
mod what_if;

use std::sync::Arc;

use itertools::Itertools;

pub use self::cast::{Cast, Selection};
use self::file::{ClassFile, RulesFile};
pub use self::referee::{Referee, Ruling};
pub use self::starter::StarterRules;
pub use self::trial::DryRun;
pub use self::tunable::Tunable;
pub use self::verdict::Verdict;
use crate::error::{Error, Result};
use crate::formula::{Formula, FormulaKind, LookupTable, Vocabulary};
use crate::model::definition::{Override, Source, to_toml};
use crate::model::words::{fold, same_name};
use crate::model::{ClassEntry, ClassId};

pub const BUILT_IN: [(&str, &str); 5] = [
    ("classic", include_str!("../../data/rules/classic.toml")),
    ("plain", include_str!("../../data/rules/plain.toml")),
    ("heroes", include_str!("../../data/rules/heroes.toml")),
    ("arena", include_str!("../../data/rules/arena.toml")),
    ("luck", include_str!("../../data/rules/luck.toml")),
];

const MAX_DEPTH: usize = 32;

const USUAL_TURNS: i64 = 100;

/// A rules file that has passed every check that needs no roster.
#[derive(Clone, Debug)]
pub struct Rules {
    source: Source,
    file: RulesFile,
    vocabulary: Arc<Vocabulary>,
    classes: Vec<Class>,
    has_dice: bool,
    /// The fighters whose changes no battle has checked yet.
    new_changes: Vec<String>,
}

#[derive(Clone, Debug)]
struct Class {
    parent: Option<ClassId>,
    beats: Vec<ClassId>,
    /// Indexed by formula kind.
    formulas: Vec<Option<Formula>>,
}

impl Rules {
    pub fn built_in(name: &str) -> Result<Source> {
        Source::built_in("rules", name, &BUILT_IN)
    }

    /// Rules for matches that people play: they accept any fighter, and decide nothing.
    pub fn names_only() -> Source {
        Source::new("manual", "name = 'manual'\nclass = [{ name = 'Player' }]")
    }

    pub fn load(source: Source, settings: &[Override]) -> Result<Self> {
        let mut file: RulesFile = source.parse()?;
        let checked = if source.is_stored {
            file.fighter.clone()
        } else {
            Default::default()
        };
        settings.iter().try_for_each(|setting| file.set(setting))?;
        let changed = file
            .fighter
            .iter()
            .filter(|(key, own)| checked.get(*key) != Some(own));
        Ok(Self {
            new_changes: changed.map(|(key, _)| key.clone()).collect(),
            ..Self::compile(source, file)?
        })
    }

    fn compile(source: Source, mut file: RulesFile) -> Result<Self> {
        if file.verdict == Verdict::Attrition {
            file.max_turns.get_or_insert(USUAL_TURNS);
        }
        let mut rules = Self {
            has_dice: false,
            new_changes: Vec::new(),
            source,
            vocabulary: Arc::default(),
            file,
            classes: Vec::new(),
        };
        rules.check_settings()?;
        rules.vocabulary = rules.vocabulary().into();
        let budget = &mut check::NodeBudget::of(&rules.source);
        rules.check_lets(budget)?;
        let compile = |class| rules.compile_class(class, budget);
        rules.classes = rules.class_ids().map(compile).try_collect()?;
        for class in rules.class_ids() {
            rules.check_inheritance(class)?;
        }
        let has_dice = rules.formulas_in_use().any(Formula::has_dice);
        Ok(Self { has_dice, ..rules })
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

    /// The canonical, shortest spelling of an override's key.
    pub fn plain_key(key: &str) -> String {
        let key = fold(key);
        match key.strip_prefix("params.") {
            Some(param) => param.to_owned(),
            None => key
                .trim_start_matches("table.")
                .replace(".rows.", ".")
                .replace(".values.", "."),
        }
    }

    /// Whether the same duel can come out differently.
    pub fn has_chance(&self) -> bool {
        self.luck() > 0 || self.has_dice
    }

    /// Whether the chance of each outcome of a duel can be computed exactly, and need not be simulated.
    pub fn has_exact_chances(&self) -> bool {
        !(self.has_dice || self.has_fights() && self.luck() > 0)
    }

    /// A rough upper bound on the formula nodes and dice that one duel evaluates.
    pub fn max_duel_work(&self) -> u64 {
        let of_class = |class| {
            let kinds = FormulaKind::ALL[1..].iter();
            let formulas = kinds.flat_map(|kind| self.chain(class, *kind));
            formulas.map(|(_, formula)| formula.work()).sum::<u64>()
        };
        2 * self.max_duel_turns() * self.class_ids().map(of_class).max().unwrap_or(0).max(1)
    }

    fn max_duel_turns(&self) -> u64 {
        match self.has_fights() {
            true => self.max_turns().into(),
            false => 1,
        }
    }

    /// Whether duels go on for turns.
    pub fn has_fights(&self) -> bool {
        self.verdict() == Verdict::Attrition
    }

    pub fn max_turns(&self) -> u32 {
        self.file.max_turns.unwrap_or(USUAL_TURNS) as u32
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
        let entry = |id| ClassEntry {
            name: self.class(id).name.clone(),
            parent: self.parent(id),
        };
        self.class_ids().map(entry).collect()
    }

    fn formulas_in_use(&self) -> impl Iterator<Item = &Formula> {
        self.formulas()
            .filter(|(_, kind, _)| self.has_fights() || !kind.is_only_for_fights())
            .map(|(.., formula)| formula)
    }

    /// Built before the classes are checked, so it tolerates unknown parents and cycles.
    fn vocabulary(&self) -> Vocabulary {
        let mut vocabulary = Vocabulary::default();
        vocabulary.has_turns = self.has_fights();
        for (name, formula) in &self.file.lets {
            vocabulary.add_let(name, formula);
        }
        for (name, value) in &self.file.params {
            vocabulary.add_param(name, *value);
        }
        for (name, written) in &self.file.table {
            let mut table = match &written.values {
                Some(values) => LookupTable::of_one_key(name, written.default, values),
                None => LookupTable::new(name, written.default),
            };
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

    /// The class's own formula, not an inherited one.
    fn formula(&self, class: ClassId, kind: FormulaKind) -> Option<&Formula> {
        self.classes[class.index()].formulas[kind as usize].as_ref()
    }

    fn formulas(&self) -> impl Iterator<Item = (ClassId, FormulaKind, &Formula)> {
        let places = self.class_ids().cartesian_product(FormulaKind::ALL);
        places.filter_map(|(class, kind)| Some((class, kind, self.formula(class, kind)?)))
    }

    /// The formulas that give a class one of its values, each the `super` of the next.
    fn chain(&self, class: ClassId, kind: FormulaKind) -> Vec<(ClassId, &Formula)> {
        let own = |id| Some((id, self.formula(id, kind)?));
        let written = self.lineage(class).filter_map(own);
        let used = written.take_while_inclusive(|(_, formula)| formula.uses_super());
        let mut chain = used.collect_vec();
        chain.reverse();
        chain
    }

    fn beats(&self, class: ClassId, foe: ClassId) -> bool {
        let ancestors = self.lineage(class);
        let mut beaten = ancestors.flat_map(|ancestor| &self.classes[ancestor.index()].beats);
        beaten.any(|beaten| self.lineage(foe).contains(beaten))
    }

    fn blame(&self, error: Error, class: ClassId, key: &str) -> Error {
        let place = self.source.place(&format!("class.{class}.{key}"));
        let name = &self.class(class).name;
        error.at(format!("{place}: `{key}` of class {name}"))
    }
}
