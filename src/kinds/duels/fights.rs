//! The rows of fights (duels of several turns) and their strikes, which every kind with fighters stores.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::chain;
use rusqlite::Row;

use crate::error::Result;
use crate::model::{BattleId, Fight, Side, Strike};
use crate::store::{Batch, Readable, Record, Store, StoredValue, TableLayout, TableRole, fields};

/// How many steps a replay reads at a time, so that its memory is bounded.
pub const PAGE: u64 = 200;

/// The key of a fight: a step, and a game within it. Only a tournament has games after the first.
pub type StepAndGame = (u64, u32);

/// A row of `_fights`: one fight, without its strikes.
#[derive(Clone)]
pub struct FightRow(StepAndGame, Fight);

/// A row of `_strikes`: one strike, with its number in its fight, from 1.
#[derive(Clone)]
pub struct StrikeRow(StepAndGame, u32, Strike);

/// The rows of some fights, in the order of their steps.
#[derive(Default)]
pub struct FightRows {
    fights: Vec<FightRow>,
    strikes: Vec<StrikeRow>,
}

impl FightRows {
    pub fn add(&mut self, step_and_game: StepAndGame, fight: Option<Fight>) {
        if let Some(mut fight) = fight {
            let strikes = std::mem::take(&mut fight.strikes).into_iter().zip(1..);
            self.strikes
                .extend(strikes.map(|(strike, number)| StrikeRow(step_and_game, number, strike)));
            self.fights.push(FightRow(step_and_game, fight));
        }
    }

    pub fn count(&self) -> usize {
        self.fights.len() + self.strikes.len()
    }

    pub fn add_to(self, batch: Batch) -> Batch {
        batch.with(self.fights).with(self.strikes)
    }
}

pub fn of_batch(batch: &Batch) -> BTreeMap<StepAndGame, Fight> {
    join_strikes(batch.rows().to_vec(), batch.rows())
}

/// The stored fights of these steps, without their strikes.
pub fn outcomes(
    store: &Store,
    battle: BattleId,
    steps: RangeInclusive<u64>,
) -> Result<BTreeMap<StepAndGame, Fight>> {
    let fights = store.collect(battle, steps, FightRow::is_sound)?;
    Ok(join_strikes(fights, &[]))
}

pub fn read(
    store: &Store,
    battle: BattleId,
    steps: RangeInclusive<u64>,
) -> Result<BTreeMap<StepAndGame, Fight>> {
    let strikes = store.collect(battle, steps.clone(), |_| true)?;
    let fights = store.collect(battle, steps, FightRow::is_sound)?;
    Ok(join_strikes(fights, &strikes))
}

/// Joins each fight with its strikes.
fn join_strikes(fights: Vec<FightRow>, strikes: &[StrikeRow]) -> BTreeMap<StepAndGame, Fight> {
    let mut fights: BTreeMap<_, _> = fights.into_iter().map(|row| (row.0, row.1)).collect();
    for StrikeRow(step_and_game, _, strike) in strikes {
        if let Some(fight) = fights.get_mut(step_and_game) {
            fight.strikes.push(*strike);
        }
    }
    fights
}

impl FightRow {
    fn is_sound(&self) -> bool {
        !self.1.full_healths.contains(&0)
    }
}

impl Record for FightRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_fights",
        view: "strikes",
        columns: &[
            "step",
            "game",
            "turns",
            "a_full_health",
            "b_full_health",
            "a_health",
            "b_health",
        ],
        order: &["step", "game"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let Self((step, game), fight) = self;
        chain(
            fields![*step, *game, fight.turns],
            chain(fight.full_healths, fight.healths).map(StoredValue::from),
        )
    }
}

impl Readable for FightRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (step, game, turns, a_full, b_full, a, b) = row.try_into()?;
        let fight = Fight {
            turns,
            full_healths: [a_full, b_full],
            healths: [a, b],
            strikes: Vec::new(),
        };
        Ok(Self((step, game), fight))
    }
}

impl Record for StrikeRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_strikes",
        view: "strikes",
        columns: &[
            "step",
            "game",
            "strike",
            "turn",
            "is_by_b",
            "attack",
            "guard",
            "foe_health",
        ],
        order: &["step", "game", "strike"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let Self((step, game), number, strike) = *self;
        chain(
            fields![step, game, number, strike.turn, strike.side == Side::B],
            fields![strike.attack, strike.guard, strike.foe_health],
        )
    }
}

impl Readable for StrikeRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (step, game, number, turn, is_by_b, attack, guard, foe_health) = row.try_into()?;
        let side = if is_by_b { Side::B } else { Side::A };
        let strike = Strike {
            turn,
            side,
            attack,
            guard,
            foe_health,
        };
        Ok(Self((step, game), number, strike))
    }
}
