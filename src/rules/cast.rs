//! Who fights, and in which class.

use std::cmp::Reverse;

use itertools::Itertools;
use rusqlite::types::Value as SqlValue;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use super::calculator::Calculator;
use super::columns::{self, Column};
use super::file::Table;
use super::formula::{Formula, Input, Purpose};
use crate::error::{Error, Result};
use crate::model::words::count;
use crate::model::{Attribute, ClassId, Fighter, FighterRef, Seat, Seed};
use crate::rng::{self, Dice};

/// How the cast is chosen from those who may fight.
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
    /// Those who lack something that the rules need.
    pub sitting_out: Vec<Fighter>,
    /// Those whom the condition left out.
    filtered_out: Vec<Fighter>,
    column_names: Vec<String>,
    pub(super) columns: Vec<Column>,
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
        let calculator = Calculator::new(&rules)?;
        let in_where = |error: Error| error.at("--where");
        let condition = condition
            .map(|text| Formula::new(text, Purpose::Condition, &rules.file))
            .transpose()
            .map_err(in_where)?;
        let in_condition = condition
            .iter()
            .flat_map(Formula::attributes)
            .map(str::to_owned);
        let column_names = rules
            .attributes()
            .chain(in_condition)
            .unique()
            .collect_vec();
        // The rules fit, so an unknown attribute can only be the condition's.
        let columns = columns::read(&column_names, attributes, &fighters).map_err(|error| {
            if condition.is_some() {
                in_where(error).hint("write text in 'single quotes'")
            } else {
                error
            }
        })?;
        let (classes, sitting_out, filtered_out) = Default::default();
        let mut cast = Self {
            rules,
            fighters,
            classes,
            sitting_out,
            filtered_out,
            column_names,
            columns,
        };

        if let Some(condition) = condition {
            let holds = cast.test(&condition, &calculator).map_err(in_where)?;
            cast.filtered_out =
                cast.keep(&holds.into_iter().positions(|holds| holds).collect_vec());
        }
        let needed = cast
            .rules
            .needs()
            .iter()
            .map(|need| &cast.columns[cast.column(need)])
            .collect_vec();
        let is_complete = |&fighter: &usize| {
            needed
                .iter()
                .all(|column| *column.value(fighter) != SqlValue::Null)
        };
        cast.sitting_out = cast.keep(&(0..cast.size()).filter(is_complete).collect_vec());
        cast.classes = cast.classify(&calculator)?;
        Ok(cast)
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

    /// How many fighters each class has as its own.
    pub fn census(&self) -> Vec<usize> {
        let mut members = vec![0; self.rules.classes.len()];
        self.classes
            .iter()
            .for_each(|class| members[class.index()] += 1);
        members
    }

    /// The rows and columns of tables that no fighter and no class goes by.
    pub fn unused_table_keys(&self) -> Vec<&str> {
        let texts = self
            .columns
            .iter()
            .flat_map(|column| &column.distinct)
            .filter_map(|value| match value {
                SqlValue::Text(text) => Some(text.clone()),
                _ => None,
            });
        let classes = self
            .rules
            .file
            .class
            .iter()
            .map(|class| class.name.to_lowercase());
        let used: FxHashSet<String> = texts.chain(classes).collect();
        let keys = self
            .rules
            .file
            .table
            .values()
            .flat_map(Table::keys)
            .map(String::as_str);
        keys.filter(|key| key.parse::<f64>().is_err() && !used.contains(&key.to_lowercase()))
            .unique()
            .collect()
    }

    /// Fails unless a cast of `size` can be drawn from this one and fight.
    pub fn check_size(&self, size: usize) -> Result<()> {
        let available = count(self.size(), "fighter");
        if self.size() < 2 {
            let reasons = [
                (self.filtered_out.len(), "not meeting --where"),
                (self.sitting_out.len(), "lacking what the rules need"),
            ];
            let reasons = reasons.into_iter().filter(|(left_out, _)| *left_out > 0);
            return Err(Error::failed(format!(
                "a battle needs two fighters, and this one has {available}"
            ))
            .details(reasons.map(|(left_out, reason)| {
                format!("{} left out for {reason}", count(left_out, "fighter"))
            }))
            .hint("widen the cast; `tourney list fighters` shows the roster"));
        }
        if !(2..=self.size()).contains(&size) {
            return Err(Error::usage(format!(
                "cannot draw {} from {available}",
                count(size, "challenger")
            ))
            .hint(format!(
                "give --challengers a number from 2 to {}",
                self.size()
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
                let order: Vec<usize> = picks.iter().map(|pick| self.find(pick)).try_collect()?;
                if let Some(&twice) = order.iter().duplicates().next() {
                    return Err(Error::usage(format!(
                        "{} is picked twice",
                        self.fighters[twice].name
                    ))
                    .hint("pick each fighter once"));
                }
                self.keep(&order);
            }
        }
        self.check_size(self.size())?;
        Ok(self)
    }

    /// Changes if any seat holds another fighter, or a fighter another name or value.
    pub fn checksum(&self) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        for fighter in &self.fighters {
            checksum.update(&fighter.id.0.to_le_bytes());
            checksum.update(fighter.name.as_bytes());
            checksum.update(fighter.values.0.as_bytes());
        }
        checksum.finalize()
    }

    /// The position in `columns` of an attribute that the rules use.
    pub(super) fn column(&self, name: &str) -> usize {
        let name = name.to_lowercase();
        self.column_names
            .iter()
            .position(|known| *known == name)
            .expect("every attribute in use has a column")
    }

    fn find(&self, pick: &FighterRef) -> Result<usize> {
        pick.find(&self.fighters, Fighter::sketch).map_err(|error| {
            let among = |others: &[Fighter]| {
                pick.find(others, Fighter::sketch)
                    .ok()
                    .map(|at| others[at].name.clone())
            };
            match (among(&self.sitting_out), among(&self.filtered_out)) {
                _ if !error.details.is_empty() => error,
                (Some(name), _) => Error::failed(format!(
                    "{name} lacks a value that the rules need"
                ))
                .hint(format!(
                    "fill in {} and import the roster again",
                    self.rules.needs().join(", ")
                )),
                (_, Some(name)) => Error::failed(format!("{name} does not meet --where"))
                    .hint("drop one of the two"),
                _ if matches!(pick, FighterRef::Id(_)) => error,
                _ => error.hint(
                    "--pick takes names with spaces between them, as in --pick Thor 'Wonder Woman'",
                ),
            }
        })
    }

    /// Keeps these fighters, in this order, and returns the rest.
    fn keep(&mut self, kept: &[usize]) -> Vec<Fighter> {
        if kept.iter().copied().eq(0..self.size()) {
            return Vec::new();
        }
        let mut all = self.fighters.drain(..).map(Some).collect_vec();
        self.fighters = kept
            .iter()
            .filter_map(|&fighter| all[fighter].take())
            .collect();
        self.classes = kept
            .iter()
            .filter_map(|&fighter| self.classes.get(fighter).copied())
            .collect();
        self.columns = self
            .columns
            .iter()
            .map(|column| column.select(kept))
            .collect();
        all.into_iter().flatten().collect()
    }

    /// Whether a condition holds for each fighter. Fighters that look alike to it share one evaluation.
    fn test(&self, condition: &Formula, calculator: &Calculator) -> Result<Vec<bool>> {
        calculator.check(&condition.sql)?;
        let columns = condition
            .attributes()
            .map(|name| &self.columns[self.column(name)])
            .collect_vec();
        let mut known: FxHashMap<Vec<u32>, bool> = FxHashMap::default();
        let mut codes = Vec::new();
        let test = |fighter: usize| {
            codes.clear();
            codes.extend(columns.iter().map(|column| column.codes[fighter]));
            if let Some(holds) = known.get(&codes) {
                return Ok(*holds);
            }
            let inputs = condition.inputs.iter().map(|input| match input {
                Input::Attribute(_, name) => self.columns[self.column(name)].value(fighter).clone(),
                Input::Param(value) => SqlValue::Real(*value),
                Input::Class(_) | Input::Super | Input::Incoming => SqlValue::Null,
            });
            let holds = match calculator.evaluate(&condition.sql, inputs)? {
                SqlValue::Null => false,
                SqlValue::Integer(number) => number != 0,
                SqlValue::Real(number) => number != 0.0,
                SqlValue::Text(_) | SqlValue::Blob(_) => {
                    return Err(Error::failed("the condition gives text, not true or false")
                        .hint("compare it with something, as in alignment = 'good'"));
                }
            };
            known.insert(codes.clone(), holds);
            Ok(holds)
        };
        (0..self.size()).map(test).collect()
    }

    fn classify(&self, calculator: &Calculator) -> Result<Vec<ClassId>> {
        let rules = &self.rules;
        let test = |id: ClassId| {
            let holds = rules.classes[id.index()]
                .when
                .as_ref()
                .map(|when| self.test(when, calculator));
            holds
                .transpose()
                .map_err(|error| rules.blame(error, id, "when"))
        };
        let holds: Vec<Option<Vec<bool>>> = rules.class_ids().map(test).try_collect()?;
        let deepest_first = rules
            .class_ids()
            .sorted_by_key(|&class| Reverse(rules.lineage(class).count()))
            .collect_vec();
        let class_of = |fighter: usize| {
            let admits = |class: ClassId| {
                holds[class.index()]
                    .as_ref()
                    .is_none_or(|holds| holds[fighter])
            };
            deepest_first
                .iter()
                .copied()
                .find(|&class| rules.lineage(class).all(admits))
                .ok_or(&self.fighters[fighter])
        };
        let (classes, classless): (Vec<_>, Vec<_>) =
            (0..self.size()).map(class_of).partition_result();
        if classless.is_empty() {
            return Ok(classes);
        }
        Err(Error::failed(format!(
            "the rules `{}` have no class for {}",
            rules.name(),
            count(classless.len(), "fighter")
        ))
        .details(classless.iter().take(10).map(|fighter| format!("{} ({})", fighter.name, fighter.sketch())))
        .details((classless.len() > 10).then(|| "…".to_owned()))
        .hint(format!("the classes are {}", rules.file.class.iter().map(|class| &class.name).join(", ")))
        .hint("correct the roster, leave them out with --where, or give --rules with a class that takes them"))
    }
}
