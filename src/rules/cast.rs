//! Who fights, and in which class.

use std::cmp::Reverse;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::file::TableFile;
use super::fit::in_where;
use super::{Rules, rounding};
use crate::error::{Error, Result};
use crate::formula::{FighterColumns, Formula, FormulaKind, FormulaValue};
use crate::message::{Action, Setting};
use crate::model::words::count;
use crate::model::{Attribute, ClassId, Fighter, FighterIndex, FighterRef, Seat, Seed};
use crate::rng::{self, Dice};
use crate::sorting::OrderInPlace;

/// How the cast is chosen from the eligible fighters.
#[derive(Clone, Debug)]
pub enum Selection {
    Everyone,
    Drawn(usize),
    Picked(Vec<FighterRef>),
}

/// Fighters with their classes under some rules, in seat order.
pub struct Cast {
    pub rules: Rules,
    pub fighters: Vec<Fighter>,
    pub classes: Vec<ClassId>,
    /// Fighters who lack an attribute that the rules need.
    pub sitting_out: Vec<Fighter>,
    /// Fighters who do not meet the user's condition.
    filtered_out: Vec<Fighter>,
    /// Likely mistakes that the lints found in the formulas.
    pub warnings: Vec<Error>,
    pub(super) columns: FighterColumns,
}

impl Cast {
    /// Everyone who has what the rules need and meets the condition, in the order given.
    pub fn new(
        rules: Rules,
        attributes: &[Attribute],
        fighters: Vec<Fighter>,
        condition: Option<&str>,
    ) -> Result<Self> {
        rules.fit(attributes)?;
        let condition = rules.condition(condition)?;
        let in_condition = condition.iter().flat_map(Formula::attributes);
        let names = rules.attributes().chain(in_condition.map(str::to_owned));
        // The rules fit, so an unknown attribute can only be the condition's.
        let blame = |error| match condition {
            Some(_) => in_where(error).hint("write text in 'single quotes'"),
            None => error,
        };
        let changed = rules.changed(attributes, &fighters)?;
        let columns =
            FighterColumns::read(names.unique().collect(), attributes, &changed).map_err(blame)?;

        let mut cast = Self {
            rules,
            fighters,
            classes: Vec::new(),
            sitting_out: Vec::new(),
            filtered_out: Vec::new(),
            warnings: Vec::new(),
            columns,
        };

        if let Some(condition) = condition {
            let holds = condition.test(&cast.rules.vocabulary, &cast.columns);
            let meeting = holds.map_err(in_where)?.into_iter().positions(|met| met);
            cast.filtered_out = cast.keep(&meeting.collect_vec());
        }
        let needs = cast.rules.needs().iter();
        let needed = needs.map(|need| cast.columns.attribute(need)).collect_vec();
        let is_complete = |&fighter: &usize| {
            let mut values = needed.iter().map(|column| column.value(fighter));
            values.all(|value| *value != FormulaValue::Null)
        };
        cast.sitting_out = cast.keep(&(0..cast.size()).filter(is_complete).collect_vec());
        cast.classes = cast.classify()?;
        let names = cast.rules.file.class.iter().map(|class| &*class.name);
        let classes = cast.classes.iter().map(|class| class.0.into());
        cast.columns.set_classes(names, classes.collect());
        Ok(cast)
    }

    /// Like [`Self::new`], plus the lints and the rounding check, which only a new battle has to pass.
    pub fn inspected(
        mut rules: Rules,
        attributes: &[Attribute],
        fighters: Vec<Fighter>,
        condition: Option<&str>,
    ) -> Result<Self> {
        let mut warnings = rules.check_changes(attributes, &fighters)?;
        warnings.extend(rules.inspect(
            attributes,
            &rules.changed(attributes, &fighters)?,
            condition,
        )?);
        let cast = Arc::new(Self {
            warnings,
            ..Self::new(rules, attributes, fighters, condition)?
        });
        rounding::check(&cast)?;
        Arc::into_inner(cast).ok_or_else(|| Error::failed("the cast is still in use"))
    }

    pub fn size(&self) -> usize {
        self.fighters.len()
    }

    pub fn pairs(&self) -> u64 {
        self.size() as u64 * self.size().saturating_sub(1) as u64 / 2
    }

    pub fn fighter(&self, seat: Seat) -> &Fighter {
        &self.fighters[seat.index()]
    }

    pub fn class(&self, seat: Seat) -> ClassId {
        self.classes[seat.index()]
    }

    /// How many fighters each class has, not counting those of its subclasses.
    pub fn census(&self) -> Vec<usize> {
        let mut members = vec![0; self.rules.classes.len()];
        self.classes
            .iter()
            .for_each(|class| members[class.index()] += 1);
        members
    }

    /// The row and column keys of tables that match no fighter's value and no class.
    pub fn unused_table_keys(&self) -> Vec<&str> {
        let used: FxHashSet<&str> = self.columns.texts().collect();
        let tables = self.rules.file.table.values();
        let keys = tables.flat_map(TableFile::keys).map(String::as_str);
        keys.filter(|key| key.parse::<f64>().is_err() && !used.contains(&*key.to_lowercase()))
            .unique()
            .collect()
    }

    /// Fails unless a cast of `size` can be drawn from this one and fight.
    pub fn check_size(&self, size: usize) -> Result<()> {
        let available = count(self.size(), "fighter");
        if self.size() < 2 {
            let unmet = message!("not meeting {}", Setting::Where);
            let reasons = [
                (self.filtered_out.len(), unmet),
                (self.sitting_out.len(), "lacking what the rules need".into()),
            ];
            let reasons = reasons.into_iter().filter(|(left_out, _)| *left_out > 0);
            let details = reasons.map(|(left_out, reason)| {
                message!("{} left out for {}", count(left_out, "fighter"), reason)
            });
            let cause = format!("a battle needs two fighters, and this one has {available}");
            let list = Action::List("fighters");
            let hint = message!("widen the cast; `{}` shows the roster", list);
            return Err(Error::failed(cause).details(details).hint(hint));
        }
        if !(2..=self.size()).contains(&size) {
            let cause = format!("cannot draw {} from {available}", count(size, "challenger"));
            return Err(Error::usage(cause).hint(message!(
                "give {} a number from 2 to {}, or another {}",
                Setting::Challengers,
                self.size(),
                Setting::Roster
            )));
        }
        Ok(())
    }

    pub fn select(mut self, selection: &Selection, seed: Seed) -> Result<Self> {
        match selection {
            Selection::Everyone => {}
            Selection::Drawn(size) => {
                self.check_size(*size)?;
                self.keep(&Dice::new(seed, rng::Purpose::Cast, 0).sample(self.size(), *size));
            }
            Selection::Picked(picks) => {
                let order = self.find_all(picks)?;
                if let Some(&twice) = order.iter().duplicates().next() {
                    let cause = format!("{} is picked twice", self.fighters[twice].name);
                    return Err(Error::usage(cause).hint("pick each fighter once"));
                }
                self.keep(&order);
                // Nobody else was to fight anyway.
                self.sitting_out.clear();
            }
        }
        self.check_size(self.size())?;
        self.try_dice()?;
        Ok(self)
    }

    /// For a new battle: fails if a fighter's values make invalid any dice that it, or its foe, may throw.
    pub fn try_dice(&self) -> Result<()> {
        let rules = &self.rules;
        let formulas = rules.formulas().filter(|_| rules.has_dice);
        for (owner, kind, formula) in formulas.filter(|(.., formula)| formula.has_dice()) {
            let is_in_chain = |class| {
                let chain = rules.chain(class, kind);
                chain.iter().any(|(own, _)| *own == owner)
            };
            let uses_it = rules.class_ids().map(is_in_chain).collect_vec();
            let classes = self.classes.iter();
            let users = Vec::from_iter(classes.positions(|class| uses_it[class.index()]));
            if !users.is_empty()
                && let Err((at, error)) = formula.try_dice(&rules.vocabulary, &self.columns, &users)
            {
                let Fighter { name, id, .. } = &self.fighters[at];
                let error = error.at(format!("for {name} (id:{id})"));
                return Err(rules.blame(error, owner, kind.key()));
            }
        }
        Ok(())
    }

    /// Seats the same fighters in another order.
    pub fn reseat(&mut self, order: &[usize]) {
        self.keep(order);
    }

    /// What a formula over one fighter gives for each. `attributes` are the roster's.
    pub fn numbers(&self, text: &str, attributes: &[Attribute]) -> Result<Vec<Option<f64>>> {
        let vocabulary = &self.rules.vocabulary;
        let formula = &Formula::new(text, FormulaKind::Condition, vocabulary)?;
        let names = formula.attributes().map(str::to_owned).collect();
        let columns = FighterColumns::read(
            names,
            attributes,
            &self.rules.changed(attributes, &self.fighters)?,
        )?;
        formula.numbers(vocabulary, &columns)
    }

    fn find_all(&self, picks: &[FighterRef]) -> Result<Vec<usize>> {
        // Building an index costs about as much as this many linear searches.
        const WORTH_AN_INDEX: usize = 32;
        let index = (picks.len() > WORTH_AN_INDEX).then(|| FighterIndex::new(&self.fighters));
        let indexed = |pick| index.as_ref()?.find(pick).ok();
        let find = |pick| indexed(pick).map_or_else(|| self.find(pick), Ok);
        picks.iter().map(find).collect()
    }

    fn find(&self, pick: &FighterRef) -> Result<usize> {
        pick.find(&self.fighters, Fighter::sketch).map_err(|error| {
            let among = |others: &[Fighter]| {
                let at = pick.find(others, Fighter::sketch).ok()?;
                Some(others[at].name.clone())
            };
            match (among(&self.sitting_out), among(&self.filtered_out)) {
                _ if !error.details.is_empty() => error,
                (Some(name), _) => {
                    let needs = self.rules.needs().join(", ");
                    Error::failed(format!("{name} lacks a value that the rules need"))
                        .hint(format!("fill in {needs} and import the roster again"))
                }
                (_, Some(name)) => {
                    Error::failed(message!("{name} does not meet {}", Setting::Where))
                        .hint("drop one of the two")
                }
                _ if matches!(pick, FighterRef::Id(_)) => error,
                _ => error.hint(message!(
                    "{} takes names with spaces between them, as in {} Thor 'Wonder Woman'",
                    Setting::Pick,
                    Setting::Pick
                )),
            }
        })
    }

    /// Keeps these fighters, in this order, and returns the rest.
    fn keep(&mut self, kept: &[usize]) -> Vec<Fighter> {
        if kept.iter().copied().eq(0..self.size()) {
            return Vec::new();
        }
        let mut all = self.fighters.drain(..).map(Some).collect_vec();
        self.fighters = kept.iter().filter_map(|&at| all[at].take()).collect();
        let classes = kept.iter().filter_map(|&at| self.classes.get(at));
        self.classes = classes.copied().collect();
        self.columns = self.columns.select(kept);
        all.into_iter().flatten().collect()
    }

    fn classify(&self) -> Result<Vec<ClassId>> {
        let rules = &self.rules;
        let test = |id: ClassId| {
            let when = rules.formula(id, FormulaKind::Condition);
            let holds = when.map(|when| when.test(&rules.vocabulary, &self.columns));
            let blame = |error| rules.blame(error, id, "when");
            holds.transpose().map_err(blame)
        };
        let holds: Vec<Option<Vec<bool>>> = rules.class_ids().map(test).try_collect()?;
        let mut deepest_first = rules.class_ids().collect_vec();
        deepest_first.order_by_key(|&class| Reverse(rules.lineage(class).count()));
        let class_of = |fighter: usize| {
            let admits = |id: ClassId| holds[id.index()].as_ref().is_none_or(|met| met[fighter]);
            let mut classes = deepest_first.iter().copied();
            let class = classes.find(|&class| rules.lineage(class).all(admits));
            class.ok_or(&self.fighters[fighter])
        };
        let (classes, classless): (Vec<_>, Vec<_>) =
            (0..self.size()).map(class_of).partition_result();
        if classless.is_empty() {
            return Ok(classes);
        }
        Err(no_class_for(&classless, rules))
    }
}

fn no_class_for(fighters: &[&Fighter], rules: &Rules) -> Error {
    const LISTED: usize = 10;
    let classless = count(fighters.len(), "fighter");
    let cause = format!("the rules `{}` have no class for {classless}", rules.name());
    let sketch = |fighter: &&Fighter| format!("{} ({})", fighter.name, fighter.sketch());
    let classes = rules.file.class.iter().map(|class| &class.name).join(", ");
    Error::failed(cause)
        .details(fighters.iter().take(LISTED).map(sketch))
        .details((fighters.len() > LISTED).then(|| "…".to_owned()))
        .hint(format!("the classes are {classes}"))
        .hint(message!(
            "correct the roster, leave them out with {}, or give {} with a class that \
             takes them",
            Setting::Where,
            Setting::Rules
        ))
}
