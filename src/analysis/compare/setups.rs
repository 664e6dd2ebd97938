//! What differs in all that went into two battles.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::Result;
use crate::kinds::{Battle, SetupFacts, duels};
use crate::model::words::{first_few, fold};
use crate::model::{Attribute, CareerId, Cell, Fighter, Inputs, MatchId, Seat, Table, Value, row};
use crate::report::Section;
use crate::rules::Rules;
use crate::sorting::Ordered;
use crate::store::Store;

/// The setup's own keys. A parameter with such a name is listed with a prefix, as in `params.seed`.
const TAKEN: [&str; 11] = [
    "kind",
    "seed",
    "roster",
    "fighters",
    "seats",
    "name",
    "description",
    "needs",
    "verdict",
    "luck",
    "max_turns",
];

#[derive(Default)]
struct ComparedSetup {
    /// Under keys such as `fiend.speed`.
    values: BTreeMap<String, String>,
    /// The names of its classes, its species and its obstacles, whose order counts too.
    orders: BTreeMap<String, Vec<String>>,
    attributes: Vec<Attribute>,
    /// In seat order.
    fighters: Vec<Fighter>,
    /// An imported battle's fighters may be of any version of their roster, and their values played no part.
    is_imported: bool,
    entered: BTreeMap<MatchId, String>,
}

/// What makes a fighter of one battle the same as one of the other.
#[derive(PartialEq, Eq, Hash)]
enum FighterKey {
    Career(CareerId),
    /// For two rosters, which share no careers: the name, and the number of namesakes seated earlier.
    Name(String, usize),
}

pub fn differences(store: &Store, battles @ [a, b]: [&Battle; 2]) -> Result<Section> {
    let (of_a, of_b) = (a.inputs(), b.inputs());
    let mut rows = differing_under(store, battles, [&of_a.last, &of_b.last])?;
    let lasting = rows.len();
    // Forks may differ for a while and then no more, as two that make one change at different steps do.
    for steps in of_a.stretches(&of_b, 1) {
        let (first, last) = steps.into_inner();
        let inputs = [of_a.at(first), of_b.at(first)];
        if last == u64::MAX || inputs[0] == inputs[1] {
            continue;
        }
        for mut row in differing_under(store, battles, inputs)? {
            if !rows[..lasting].contains(&row)
                && let Cell::Text(key) = &mut row[0]
            {
                *key += &format!(", from {} {first} to {last}", a.kind.step_noun);
                rows.push(row);
            }
        }
    }
    let title = match rows.is_empty() {
        true => "Nothing differs in how they were set up",
        false => "What differs",
    };
    let mut section = Section::new("definitions", title, Table::new("key a b", rows));
    section.is_shown_empty = true;
    Ok(section.previewing(30))
}

/// A row for each key whose value differs while the battles have these inputs.
fn differing_under(
    store: &Store,
    [a, b]: [&Battle; 2],
    [of_a, of_b]: [&Inputs; 2],
) -> Result<Vec<Vec<Cell>>> {
    let is_one_roster = a.roster_name == b.roster_name;
    let (a, b) = (
        ComparedSetup::of(store, a, of_a)?,
        ComparedSetup::of(store, b, of_b)?,
    );
    let mut rows = differing(&a.values, &b.values, String::clone);
    for (key, in_a) in &a.orders {
        let in_b = b.orders.get(key).map_or(&[][..], Vec::as_slice);
        if !are_in_one_order(in_a, in_b) {
            rows.push(row![
                format!("order of [[{key}]]"),
                in_a.join(", "),
                in_b.join(", ")
            ]);
        }
    }
    rows.extend(fighters(&a, &b, is_one_roster)?);
    rows.extend(differing(&a.entered, &b.entered, |id| {
        format!("entered for match {id}")
    }));
    Ok(rows)
}

fn differing<K: Ord>(
    a: &BTreeMap<K, String>,
    b: &BTreeMap<K, String>,
    label: impl Fn(&K) -> String,
) -> Vec<Vec<Cell>> {
    let keys = a.keys().merge(b.keys()).dedup();
    keys.filter(|key| a.get(*key) != b.get(*key))
        .map(|key| row![label(key), a.get(key), b.get(key)])
        .collect()
}

/// Whether the items that are in both lists are in the same order.
fn are_in_one_order<T: Eq + std::hash::Hash>(a: &[T], b: &[T]) -> bool {
    let [in_a, in_b]: [FxHashSet<&T>; 2] = [a, b].map(|items| items.iter().collect());
    itertools::equal(
        a.iter().filter(|item| in_b.contains(item)),
        b.iter().filter(|item| in_a.contains(item)),
    )
}

/// Whether the seats are in another order, whose values differ, and who fought in only one.
fn fighters(a: &ComparedSetup, b: &ComparedSetup, is_one_roster: bool) -> Result<Vec<Vec<Cell>>> {
    let [in_a, in_b] = [a, b].map(|setup| setup.identities(is_one_roster));
    let names =
        |setup: &ComparedSetup| first_few(setup.fighters.iter().map(|fighter| &fighter.name), 12);
    let mut rows = Vec::new();
    if !are_in_one_order(&in_a, &in_b) {
        rows.push(row!["seats", names(a), names(b)]);
    }

    let mut seats_in_b: FxHashMap<&FighterKey, usize> = in_b.iter().zip(0..).collect();
    let mut in_only_one = Vec::new();
    let seat = |index| format!("seat {}", Seat::from_index(index));
    for (index, before) in a.fighters.iter().enumerate() {
        match seats_in_b
            .remove(&in_a[index])
            .map(|index| &b.fighters[index])
        {
            Some(after) if after == before || a.is_imported || b.is_imported => {}
            Some(after) => rows.extend(differing(
                &a.sheet_of(before, after)?,
                &b.sheet_of(after, after)?,
                String::clone,
            )),
            None => in_only_one.push(row![&before.name, seat(index), Cell::Null]),
        }
    }
    let only_in_b = seats_in_b.into_values().ordered();
    in_only_one
        .extend(only_in_b.map(|index| row![&b.fighters[index].name, Cell::Null, seat(index)]));
    rows.extend(in_only_one);
    Ok(rows)
}

impl ComparedSetup {
    fn of(store: &Store, battle: &Battle, inputs: &Inputs) -> Result<Self> {
        let definition = battle.source(&inputs.definition);
        let SetupFacts { values, entered } = (battle.kind.setup_facts)(store, battle)?;
        let mut setup = Self {
            is_imported: battle.kind.is_imported(),
            entered,
            ..Self::default()
        };
        setup.set("kind", battle.kind);
        setup.set("seed", inputs.seed);
        if battle.kind.has_fighters() {
            let roster = duels::roster(store, battle)?;
            setup.set(
                "roster",
                format!("{} version {}", roster.name, roster.version),
            );
            setup.fighters = store.seated_fighters(battle.id)?;
            store.conform(&mut setup.fighters, &roster)?;
            if !setup.is_imported {
                let rules = Rules::load(definition.clone(), &[])?;
                setup.fighters = rules
                    .changed(&roster.attributes, &setup.fighters)?
                    .into_owned();
            }
            setup.attributes = roster.attributes;
            setup.set("fighters", setup.fighters.len());
        }
        setup.add("", definition.parse()?);
        // The length that a landscape was run for counts, and not that of its scenario.
        setup.values.extend(values);
        Ok(setup)
    }

    /// In seat order.
    fn identities(&self, by_career: bool) -> Vec<FighterKey> {
        let mut namesakes = FxHashMap::default();
        let identity = |fighter: &Fighter| {
            if by_career {
                return FighterKey::Career(fighter.career);
            }
            let name = fold(&fighter.name);
            let earlier = namesakes
                .entry(name.clone())
                .and_modify(|seen| *seen += 1)
                .or_insert(0);
            FighterKey::Name(name, *earlier)
        };
        self.fighters.iter().map(identity).collect()
    }

    fn set(&mut self, key: &str, value: impl ToString) {
        self.values.insert(key.to_owned(), value.to_string());
    }

    fn add(&mut self, prefix: &str, table: toml::Table) {
        use toml::Value as Toml;
        for (key, value) in table {
            let full_key = format!("{prefix}{key}");
            match value {
                Toml::Table(params) if full_key == "params" => {
                    let (shadowing, plain) = params
                        .into_iter()
                        .partition(|(name, _)| TAKEN.contains(&name.as_str()));
                    self.add("params.", shadowing);
                    self.add("", plain);
                }
                // What-ifs are told as the fighters' values.
                Toml::Table(_) if full_key == "fighter" => {}
                Toml::Table(inner) => self.add(&format!("{full_key}."), inner),
                // Classes, species and obstacles go by their names.
                Toml::Array(entries) if entries.first().is_some_and(Toml::is_table) => {
                    for mut entry in entries.iter().filter_map(Toml::as_table).cloned() {
                        let name = entry.remove("name");
                        let name = match name.as_ref().and_then(Toml::as_str) {
                            Some(name) => name.to_owned(),
                            None => self.name_for_event(entry.remove("tick")),
                        };
                        self.orders
                            .entry(key.clone())
                            .or_default()
                            .push(name.clone());
                        self.add(&format!("{name}."), entry);
                    }
                }
                Toml::String(text) => self.set(&full_key, text),
                Toml::Float(number) => self.set(&full_key, number),
                other => self.set(&full_key, other),
            }
        }
    }

    /// Only an event may lack a name. It is then named after its tick.
    fn name_for_event(&self, tick: Option<toml::Value>) -> String {
        let tick = tick.and_then(|tick| tick.as_integer()).unwrap_or_default();
        let taken = self.orders.get("event").map_or(&[][..], Vec::as_slice);
        let mut name = format!("event at {tick}");
        while taken.contains(&name) {
            name.push('\'');
        }
        name
    }

    /// A fighter's values under keys such as `Thor.strength`, with the name taken from `known_as`.
    fn sheet_of(&self, fighter: &Fighter, known_as: &Fighter) -> Result<BTreeMap<String, String>> {
        let attributes = self
            .attributes
            .iter()
            .map(|attribute| attribute.name.as_str());
        let values = attributes
            .zip(fighter.values.unpack()?)
            .chain([("name", Value::Text(fighter.name.clone()))]);
        let present = values.filter(|(_, value)| *value != Value::Null);
        Ok(present
            .map(|(key, value)| (format!("{}.{key}", known_as.name), value.to_string()))
            .collect())
    }
}
