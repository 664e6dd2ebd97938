//! How entries are stored: a row each, and more for an amendment or the sets of a score.

use std::collections::BTreeMap;

use itertools::{Itertools, chain};
use rusqlite::Row;

use super::amendment_rows::AmendmentRow;
use super::engine::amendment::Amendment;
use super::engine::log::{Decision, Entry, EntryAction};
use crate::error::Result;
use crate::kinds::duels::rows::Seats;
use crate::model::time::EntryTime;
use crate::model::{BattleId, FullScore};
use crate::store::{
    Batch, EVERY, Readable, Record, Store, StoredValue, TableLayout, TableRole, fields, read_day,
    read_score, score_fields,
};

impl Entry {
    /// The step of the first entry after this one, in a battle of any kind.
    pub fn first_step_after(store: &Store, battle: BattleId, step: u64) -> Result<Option<u64>> {
        let sql = "SELECT min(step) FROM _entries WHERE battle_id = ? AND step > ?";
        store.value(sql, (battle, step))
    }

    /// Adds the rows of these entries.
    pub fn add_to(batch: Batch, entries: Vec<Self>) -> Batch {
        let sets = entries.iter().flat_map(SetRow::all_of).collect();
        let amendment =
            |entry: &Self| Some(AmendmentRow::new(entry.step, entry.action.amendment()?));
        let amendments = entries.iter().filter_map(amendment).collect();
        batch.with::<SetRow>(sets).with(amendments).with(entries)
    }

    pub fn all(store: &Store, battle: BattleId) -> Result<Vec<Self>> {
        let seats = Seats::read(store, battle)?;
        let mut sets = BTreeMap::<u64, Vec<SetRow>>::new();
        let keep = |set: SetRow| sets.entry(set.step).or_default().push(set);
        store.scan(battle, EVERY, |_| true, keep)?;
        let amendments = store.collect(battle, EVERY, |_: &AmendmentRow| true)?;
        let mut amendments = amendments.into_iter().peekable();
        let mut read = |row: &Row| {
            let step: u64 = row.get(0).ok()?;
            let mut entry = Self::read(row, amendments.next_if(|one| one.step == step)).ok()?;
            if let EntryAction::Decide(decision) = &mut entry.action
                && let Some((score, rows)) = decision.score.as_mut().zip(sets.get(&step))
            {
                SetRow::fill(score, rows)?;
            }
            entry.names_only(seats).then_some(entry)
        };
        let entries = store.all(&Self::LAYOUT.select(""), [battle], |row| Ok(read(row)))?;
        entries
            .into_iter()
            .collect::<Option<_>>()
            .ok_or_else(|| Store::damaged(battle))
    }

    /// Whether all whom it names have one of these seats.
    fn names_only(&self, seats: Seats) -> bool {
        let winner = self.action.decision().and_then(|one| one.winner);
        let amended = self.action.amendment().map_or(&[][..], Amendment::seats);
        let named = chain(self.action.sides(), [winner]).flatten();
        chain(named, amended.iter().copied()).all(|seat| seats.has(seat))
    }
}

impl Record for Entry {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_entries",
        view: "entries",
        columns: &[
            "step",
            "entry",
            "action",
            "match",
            "a_seat",
            "b_seat",
            "a_score",
            "b_score",
            "halves",
            "winner_seat",
            "is_correction",
            "undoes",
            "entered_at",
            "played_on",
            "utc_offset",
            "pairs_anew",
        ],
        order: &["step"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let (decision, [a, b]) = (self.action.decision(), self.action.sides());
        let (id, outcome) = (
            self.action.match_id(),
            decision.map(Decision::outcome).unwrap_or_default(),
        );
        chain!(
            fields![self.step, self.number, self.action.name(), id, a, b],
            score_fields(outcome.score),
            fields![
                outcome.winner,
                self.is_correction,
                self.undoes,
                &self.entered_at.utc,
                self.given_day(),
                self.entered_at.utc_offset,
                self.pairs_anew
            ]
        )
    }
}

impl Entry {
    /// From the columns of its layout. An action that is not known is an error.
    fn read(row: &Row, amendment: Option<AmendmentRow>) -> rusqlite::Result<Self> {
        let action = match row.get_ref(2)?.as_str()? {
            "undo" => EntryAction::Undo,
            "withdraw" => EntryAction::Withdraw(row.get(4)?),
            "pair" => EntryAction::Pair,
            name @ ("result" | "forfeit") => EntryAction::Decide(Decision {
                id: row.get(3)?,
                sides: [row.get(4)?, row.get(5)?],
                score: read_score(row, [6, 7, 8])?.map(Into::into),
                winner: row.get(9)?,
                is_forfeit: name == "forfeit",
                played_on: read_day(row, 13)?,
            }),
            name => {
                let (sides, id, day) =
                    ([row.get(4)?, row.get(5)?], row.get(3)?, read_day(row, 13)?);
                let amendment = amendment.and_then(|rest| rest.amendment(name, sides, id, day));
                EntryAction::Amend(
                    amendment
                        .ok_or(rusqlite::Error::InvalidColumnIndex(2))?
                        .into(),
                )
            }
        };
        Ok(Self {
            step: row.get(0)?,
            number: row.get(1)?,
            action,
            is_correction: row.get(10)?,
            undoes: row.get(11)?,
            pairs_anew: row.get(15)?,
            entered_at: EntryTime {
                utc: row.get(12)?,
                utc_offset: row.get(14)?,
            },
        })
    }
}

/// A row of `_sets`: one set of an entry's score, or its shoot-out, in the order of the entry's sides.
#[derive(Clone)]
pub struct SetRow {
    step: u64,
    /// From 1, and 0 for a shoot-out.
    number: u32,
    points: [u32; 2],
}

impl SetRow {
    fn all_of(entry: &Entry) -> impl Iterator<Item = Self> {
        let score = entry.action.decision().and_then(|one| one.score.as_ref());
        let numbered = score.into_iter().flat_map(|score| {
            let shootout = score.shootout.iter().zip(0..);
            shootout.chain(score.sets.iter().zip(1..))
        });
        numbered.map(|(&points, number)| Self {
            step: entry.step,
            number,
            points,
        })
    }

    /// Gives a score its sets or its shoot-out. `None` if they do not go with its total.
    fn fill(score: &mut FullScore, rows: &[Self]) -> Option<()> {
        match rows {
            [only] if only.number == 0 && score.total.is_level() => {
                score.shootout = Some(only.points)
            }
            _ => {
                let in_sets = FullScore::of_sets(rows.iter().map(|row| row.points).collect_vec());
                *score = Some(in_sets).filter(|full| full.total == score.total)?;
            }
        }
        Some(())
    }
}

impl Record for SetRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_sets",
        view: "sets",
        columns: &["step", "set_number", "a_points", "b_points"],
        order: &["step", "set_number"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![self.step, self.number, self.points[0], self.points[1]]
    }
}

impl Readable for SetRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (step, number, a, b) = row.try_into()?;
        let points = [a, b];
        Ok(Self {
            step,
            number,
            points,
        })
    }
}
