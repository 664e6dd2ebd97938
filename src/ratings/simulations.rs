//! The simulated duels that count. One that only repeats another is no new evidence.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::kinds::Battle;
use crate::kinds::duels::DuelResult;
use crate::model::{CareerId, Inputs, PackedValues, Seed, Segments};
use crate::rules::Rules;
use crate::store::Store;

/// A count of simulated duels by their rules, which leaves out repeats.
#[derive(Default)]
pub struct Simulations {
    /// Keyed by the text of the rules.
    rules: IndexMap<String, RulesUsed>,
    /// A number for each fighter with each set of values that it has had.
    versions: FxHashMap<(CareerId, PackedValues), u32>,
    /// The last step counted of each ring or royale, keyed by all that fixes its duels: kind, rules, seed and cast.
    steps: FxHashMap<(&'static str, usize, Seed, Option<u32>), u64>,
    pub repeats: u64,
}

/// One version of some rules.
struct RulesUsed {
    name: String,
    has_chance: bool,
    duels: u64,
    /// For rules without chance: the versions of fighters that have met, as bit sets of 64 neighbouring foes.
    met: FxHashMap<[u32; 2], u64>,
}

/// The state needed to recognise the repeats among one battle's duels.
pub struct Simulation {
    /// By step, the position of the battle's rules in `Simulations::rules`.
    rules: Segments<usize>,
    /// Each seat's version number. Empty if no pair can be a repeat.
    versions: Vec<u32>,
    /// How many steps repeat those of an earlier battle, dice and all.
    repeated_steps: u64,
}

/// What a battle has in common with the others that are rated.
#[derive(Clone, Copy)]
pub struct Overlap {
    /// Whether no other has its rules.
    pub has_rules_alone: bool,
    /// How many of its first steps are those of an earlier one, as a fork's are its parent's.
    pub shared_steps: u64,
}

impl Simulations {
    pub fn begin(
        &mut self,
        store: &Store,
        battle: &Battle,
        overlap: Overlap,
    ) -> Result<Simulation> {
        let inputs = battle.inputs();
        let earlier = inputs.earlier.iter();
        let earlier =
            earlier.map(|(step, inputs)| self.position_of(battle, inputs).map(|at| (*step, at)));
        let rules = Segments {
            earlier: earlier.try_collect()?,
            last: self.position_of(battle, &inputs.last)?,
        };
        // In a ring or a royale no pair meets twice, and nothing is entered.
        let is_plain = battle.kind.is_only_simulated() && battle.fork.is_none();
        let mut repeated_steps = overlap.shared_steps;
        if is_plain {
            let (kind, setup) = (battle.kind.name, &battle.setup);
            let key = (kind, rules.last, setup.seed, setup.cast_checksum);
            let counted = self.steps.entry(key).or_default();
            repeated_steps =
                repeated_steps.max(std::mem::replace(counted, battle.steps.max(*counted)));
        }
        let mut versions = Vec::new();
        if !(is_plain && (overlap.has_rules_alone || self.rules[rules.last].has_chance)) {
            for fighter in store.seated_fighters(battle.id)? {
                let next = self.versions.len() as u32;
                let version = self.versions.entry((fighter.career, fighter.values));
                versions.push(*version.or_insert(next));
            }
        }
        Ok(Simulation {
            rules,
            versions,
            repeated_steps,
        })
    }

    fn position_of(&mut self, battle: &Battle, inputs: &Inputs) -> Result<usize> {
        let definition = &inputs.definition;
        if let Some(position) = self.rules.get_index_of(definition) {
            return Ok(position);
        }
        let rules = Rules::load(battle.source(definition), &[])?;
        let used = RulesUsed {
            name: rules.name().to_owned(),
            has_chance: rules.has_chance(),
            duels: 0,
            met: FxHashMap::default(),
        };
        Ok(self.rules.insert_full(definition.clone(), used).0)
    }

    /// Counts a duel, unless it is a repeat. Returns whether it did.
    pub fn count(&mut self, simulation: &Simulation, duel: &DuelResult) -> bool {
        let rules = &mut self.rules[*simulation.rules.at(duel.step)];
        let mut is_new = duel.step > simulation.repeated_steps;
        if !rules.has_chance
            && let [Some(&a), Some(&b)] =
                duel.sides.map(|seat| simulation.versions.get(seat.index()))
        {
            let foes = rules.met.entry([a.min(b), a.max(b) / 64]).or_default();
            let foe = 1 << (a.max(b) % 64);
            is_new &= *foes & foe == 0;
            *foes |= foe;
        }
        rules.duels += u64::from(is_new);
        self.repeats += u64::from(!is_new);
        is_new
    }

    pub fn duels(&self) -> u64 {
        self.rules.values().map(|rules| rules.duels).sum()
    }

    /// The number of duels under rules without chance, by which a pair always ends alike.
    pub fn luckless_duels(&self) -> u64 {
        let luckless = self.rules.values().filter(|rules| !rules.has_chance);
        luckless.map(|rules| rules.duels).sum()
    }

    /// The names of the rules that were used, each as `heroes` or `heroes (2 versions)`.
    pub fn rules(&self) -> Vec<String> {
        let used = self.rules.values().filter(|rules| rules.duels > 0);
        let names = used.map(|rules| &rules.name);
        let versions = names.clone().counts();
        let told = |name: &String| match versions[name] {
            1 => name.clone(),
            several => format!("{name} ({several} versions)"),
        };
        names.unique().map(told).collect()
    }
}
