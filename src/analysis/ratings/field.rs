//! Reads the duels that count, and numbers their fighters by career.

use chrono::{DateTime, NaiveDate, Utc};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::pools::Pools;
use crate::error::{Error, Result};
use crate::kinds::duels::Bout;
use crate::kinds::{Battle, Kind, Recipe};
use crate::model::definition::Source;
use crate::model::time::local_day;
use crate::model::{BattleId, CareerId, Side, Tally};
use crate::rules::Rules;
use crate::store::Store;

/// Which duels count.
#[derive(Default)]
pub struct Scope {
    /// With none, all that are no part of a sweep.
    pub battles: Vec<Battle>,
    pub roster: Option<String>,
    pub kind: Option<&'static Kind>,
    pub since: Option<DateTime<Utc>>,
    pub is_only_entered: bool,
}

/// A duel between two fighters of a [`Field`], by their positions in it.
#[derive(Clone, Copy)]
pub struct Contest {
    pub sides: [u32; 2],
    pub winner: Option<Side>,
    /// Its own, or else that on which its battle was started.
    pub day: NaiveDate,
    pub battle: BattleId,
    pub step: u64,
}

/// Those who have fought a duel that counts.
#[derive(Default)]
pub struct Field {
    pub records: IndexMap<CareerId, Tally, FxBuildHasher>,
    /// In the same order: the number of the pool of each.
    pub pools: Vec<usize>,
    pub battles: usize,
    pub duels: u64,
    /// How many duels were simulated under each definition of rules.
    simulated: FxHashMap<String, u64>,
}

impl Scope {
    pub fn of_roster(name: &str) -> Self {
        Self {
            roster: Some(name.to_owned()),
            ..Self::default()
        }
    }

    /// The oldest first.
    fn battles(&self, store: &Store) -> Result<Vec<Battle>> {
        if self.battles.is_empty() {
            let rows = store.history(self.kind.map(|kind| kind.name), self.roster.as_deref())?;
            return rows
                .into_iter()
                .map(|row| Battle::read(store, row))
                .collect();
        }
        if let Some(battle) = self
            .battles
            .iter()
            .find(|battle| battle.kind.bouts.is_none())
        {
            let cause = format!("battle {battle} is a {}, which has no duels", battle.kind);
            return Err(Error::usage(cause).hint("give --battle a battle of fighters"));
        }
        let suits = |battle: &&Battle| {
            self.kind.is_none_or(|kind| kind == battle.kind)
                && (self.roster.is_none() || self.roster == battle.roster_name)
        };
        let named = self
            .battles
            .iter()
            .filter(suits)
            .unique_by(|battle| battle.id);
        Ok(named.sorted_by_key(|battle| battle.id).cloned().collect())
    }
}

impl Contest {
    /// What side a has from it.
    pub fn score(&self) -> f64 {
        match self.winner {
            Some(Side::A) => 1.0,
            Some(Side::B) => 0.0,
            None => 0.5,
        }
    }
}

impl Field {
    /// Shows `each` the duels, by battle and then by step.
    pub fn read(store: &Store, scope: &Scope, mut each: impl FnMut(Contest)) -> Result<Self> {
        let (mut field, mut pools) = (Self::default(), Pools::default());
        let mut each = |contest: Contest| {
            pools.join(contest.sides);
            each(contest)
        };
        for battle in scope.battles(store)? {
            field.add_battle(store, scope, &battle, &mut each)?;
        }
        Ok(Self {
            pools: pools.numbers(),
            ..field
        })
    }

    fn add_battle(
        &mut self,
        store: &Store,
        scope: &Scope,
        battle: &Battle,
        each: &mut impl FnMut(Contest),
    ) -> Result<()> {
        let started: DateTime<Utc> = battle
            .started_at
            .parse()
            .map_err(|_| Store::damaged(battle.id))?;
        let (is_recent, first_day) = (
            scope.since.is_none_or(|since| started >= since),
            scope.since.map(local_day),
        );
        let takes_simulated = is_recent && !scope.is_only_entered;
        let is_all_simulated = matches!(battle.kind.recipe, Recipe::Duels { .. });
        let Some(scan) = battle
            .kind
            .bouts
            .filter(|_| takes_simulated || !is_all_simulated)
        else {
            return Ok(());
        };
        let counts = |bout: &Bout| match (bout.is_entered, bout.played_on) {
            (false, _) => takes_simulated,
            (true, None) => is_recent,
            (true, day) => day >= first_day,
        };
        let careers = store.seated_careers(battle.id)?;
        // A seat joins the field with its first duel.
        let mut positions: Vec<Option<u32>> = vec![None; careers.len()];
        let (before, day, mut simulated, mut is_whole) = (self.duels, local_day(started), 0, true);
        scan(store, battle.id, &mut |bout| {
            is_whole &= bout.sides.iter().all(|seat| seat.index() < careers.len());
            if is_whole && counts(&bout) {
                let sides = bout.sides.map(|seat| {
                    *positions[seat.index()]
                        .get_or_insert_with(|| self.position_of(careers[seat.index()]))
                });
                self.book(sides, bout.winner);
                simulated += u64::from(!bout.is_entered);
                each(Contest {
                    sides,
                    winner: bout.winner,
                    day: bout.played_on.unwrap_or(day),
                    battle: battle.id,
                    step: bout.step,
                });
            }
        })?;
        self.battles += usize::from(self.duels > before);
        *self
            .simulated
            .entry(battle.setup.definition.clone())
            .or_default() += simulated;
        if is_whole {
            Ok(())
        } else {
            Err(Store::damaged(battle.id))
        }
    }

    fn position_of(&mut self, career: CareerId) -> u32 {
        let entry = self.records.entry(career);
        let position = entry.index();
        entry.or_default();
        position as u32
    }

    fn book(&mut self, [a, b]: [u32; 2], winner: Option<Side>) {
        let (a, b) = (a as usize, b as usize);
        self.duels += 1;
        let (winner, loser) = match winner {
            Some(Side::A) => (a, b),
            Some(Side::B) => (b, a),
            None => {
                return [a, b]
                    .into_iter()
                    .for_each(|side| self.records[side].ties += 1);
            }
        };
        self.records[winner].wins += 1;
        self.records[loser].losses += 1;
    }

    pub fn career(&self, position: usize) -> CareerId {
        self.records.keys()[position]
    }

    pub fn simulated(&self) -> u64 {
        self.simulated.values().sum()
    }

    /// How many duels were simulated under rules by which a pair always ends alike.
    pub fn luckless(&self) -> Result<u64> {
        let mut duels = 0;
        for (definition, simulated) in &self.simulated {
            let rules = Rules::load(Source::stored("a stored definition", definition), &[])?;
            duels += if rules.has_chance() { 0 } else { *simulated };
        }
        Ok(duels)
    }
}
