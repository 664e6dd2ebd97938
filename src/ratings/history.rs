//! Reads the duels that count, and numbers their fighters by career.

use chrono::{DateTime, NaiveDate, Utc};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::imported::ImportedDuels;
use super::pools::Pools;
use super::scope::{Origins, RatingScope};
use super::simulations::{Overlap, Simulations};
use crate::error::Result;
use crate::kinds::duels::DuelResult;
use crate::kinds::{Battle, last_shared_step};
use crate::message::{Message, Setting};
use crate::model::time::local_day;
use crate::model::words::{count, first_few, thousands};
use crate::model::{BattleId, CareerId, Side, Tally};
use crate::store::Store;

/// A duel between two fighters of a [`DuelHistory`], by their positions in it.
#[derive(Clone, Copy)]
pub struct RatedDuel {
    pub sides: [u32; 2],
    pub winner: Option<Side>,
    /// The day on which the duel was played, or else the day on which its battle was started.
    pub day: NaiveDate,
    pub battle: BattleId,
    /// Of the round, the combat or the match.
    pub number: u64,
}

/// The records and the pools of all who have fought a duel that counts.
#[derive(Default)]
pub struct DuelHistory {
    pub records: IndexMap<CareerId, Tally, FxBuildHasher>,
    /// Each fighter's pool number, in the order of `records`.
    pub pools: Vec<usize>,
    pub battles: usize,
    pub duels: u64,
    pub simulations: Simulations,
    /// Whether simulated duels were left out by default, because there are real results.
    pub has_left_out: bool,
}

impl RatedDuel {
    /// Side a's points: 1 for a win, and a half for a tie.
    pub fn score(&self) -> f64 {
        match self.winner {
            Some(Side::A) => 1.0,
            Some(Side::B) => 0.0,
            None => 0.5,
        }
    }
}

impl DuelHistory {
    /// Calls `each` with the duels, by battle and then by number.
    pub fn read(
        store: &Store,
        scope: &RatingScope,
        mut each: impl FnMut(RatedDuel),
    ) -> Result<Self> {
        let (mut history, mut pools) = (Self::default(), Pools::default());
        let mut each = |contest: RatedDuel| {
            pools.join(contest.sides);
            each(contest)
        };
        let battles = scope.battles(store)?;
        let sharers = battles.iter().counts_by(|(it, _)| &it.setup.definition);
        let has_forks = battles.iter().any(|(battle, _)| battle.fork.is_some());
        let mut imported =
            ImportedDuels::read(store, &battles.iter().map(|(it, _)| it).collect_vec())?;
        for (at, (battle, origins)) in battles.iter().enumerate() {
            let mut overlap = Overlap {
                has_rules_alone: sharers[&battle.setup.definition] == 1 && !has_forks,
                shared_steps: 0,
            };
            for (earlier, _) in battles[..at].iter().take_while(|_| has_forks) {
                let shared = last_shared_step(store, [earlier, battle])?;
                overlap.shared_steps = overlap.shared_steps.max(shared.unwrap_or(0));
            }
            history.add_battle(
                store,
                scope,
                (battle, *origins),
                overlap,
                &mut imported,
                &mut each,
            )?;
        }
        Ok(Self {
            pools: pools.numbers(),
            ..history
        })
    }

    fn add_battle(
        &mut self,
        store: &Store,
        scope: &RatingScope,
        (battle, origins): (&Battle, Origins),
        overlap: Overlap,
        imported: &mut ImportedDuels,
        each: &mut impl FnMut(RatedDuel),
    ) -> Result<()> {
        let damaged = || Store::damaged(battle.id);
        let started: DateTime<Utc> = battle.started_at.parse().map_err(|_| damaged())?;
        let is_recent = scope.since.is_none_or(|since| started >= since);
        let first_day = scope.since.map(local_day);
        let takes_simulated = is_recent && origins.simulated;
        let leaves_out = is_recent && !origins.simulated && scope.origins.are_left_open();
        let Some(scan) = battle.kind.duels else {
            return Ok(());
        };
        if !takes_simulated && battle.kind.is_only_simulated() {
            self.has_left_out |= leaves_out && battle.steps > 0;
            return Ok(());
        }
        let may_simulate = takes_simulated && !battle.kind.is_imported();
        let simulation = may_simulate
            .then(|| self.simulations.begin(store, battle, overlap))
            .transpose()?;
        let is_recent_day = |day| Some(day) >= first_day;
        let counts = |history: &mut Self, duel: &DuelResult| match (duel.is_entered, &simulation) {
            (true, _) if duel.step <= overlap.shared_steps => false,
            (true, _) => origins.entered && duel.played_on.map_or(is_recent, is_recent_day),
            (false, Some(simulation)) => history.simulations.count(simulation, duel),
            (false, None) => {
                history.has_left_out |= leaves_out;
                false
            }
        };
        let careers = store.seated_careers(battle.id)?;
        // A seat gets its position in the history with its first duel.
        let mut positions: Vec<Option<u32>> = vec![None; careers.len()];
        let (before, day, mut is_whole) = (self.duels, local_day(started), true);
        scan(store, battle.id, &mut |duel| {
            is_whole &= duel.sides.iter().all(|seat| seat.index() < careers.len());
            if is_whole && counts(self, &duel) && !imported.claim(battle, &duel, &careers) {
                let sides = duel.sides.map(|seat| {
                    *positions[seat.index()]
                        .get_or_insert_with(|| self.position_of(careers[seat.index()]))
                });
                self.record(sides, duel.winner);
                each(RatedDuel {
                    sides,
                    winner: duel.winner,
                    day: duel.played_on.unwrap_or(day),
                    battle: battle.id,
                    number: duel.number,
                });
            }
        })?;
        self.battles += usize::from(self.duels > before);
        is_whole.then_some(()).ok_or_else(damaged)
    }

    fn position_of(&mut self, career: CareerId) -> u32 {
        let entry = self.records.entry(career);
        let position = entry.index();
        entry.or_default();
        position as u32
    }

    fn record(&mut self, sides: [u32; 2], winner: Option<Side>) {
        self.duels += 1;
        for (position, tally) in sides.into_iter().zip(Tally::of_both(winner)) {
            self.records[position as usize] += tally;
        }
    }

    pub fn career(&self, position: usize) -> CareerId {
        self.records.keys()[position]
    }

    /// What the ratings rest on, to end a line with: `8 duels in 1 battle, none of them simulated.`
    pub fn basis(&self) -> Message {
        let rules = first_few(self.simulations.rules(), 6);
        let simulated = match self.simulations.duels() {
            0 => "none of them simulated".to_owned(),
            all if all == self.duels => format!("all of them simulated under {rules}"),
            some => format!("{} of them simulated under {rules}", thousands(some)),
        };
        let mut basis = message!(
            "{} in {}, {simulated}.",
            count(self.duels, "duel"),
            count(self.battles, "battle")
        );
        if let repeats @ 1.. = self.simulations.repeats {
            basis += &format!(" Left out: {} of those.", count(repeats, "repeat"));
        }
        if self.has_left_out {
            basis += message!(
                " Beside real results, simulated ones count only with {}.",
                Setting::Simulated
            );
        }
        basis
    }
}
