//! How an amendment is stored: the row of its entry, and one more with what only an amendment has.

use chrono::NaiveDate;
use itertools::Itertools;
use rusqlite::Row;

use super::engine::amendment::{Amendment, LateEntry, Renaming};
use super::engine::entrants::Identity;
use crate::model::{CareerId, FighterId, MatchId, Seat};
use crate::store::{Readable, Record, StoredValue, TableLayout, TableRole, fields};

/// A row of `_amendments`, with NULL for what its amendment does not have.
#[derive(Clone, Default)]
pub struct AmendmentRow {
    pub step: u64,
    fighter: Option<FighterId>,
    career: Option<CareerId>,
    former_fighter: Option<FighterId>,
    revises_roster: bool,
    seed: Option<u32>,
    pub round: Option<u32>,
    pub points: Option<i64>,
    name: Option<String>,
    /// The reason for an adjustment, the former name, or the seats of an order with commas between them.
    pub note: Option<String>,
}

impl AmendmentRow {
    pub fn new(step: u64, amendment: &Amendment) -> Self {
        let mut row = Self {
            step,
            ..Self::default()
        };
        let mut set_fighter = |identity: Identity, revises_roster| {
            (row.fighter, row.career) = (Some(identity.fighter), Some(identity.career));
            row.revises_roster = revises_roster;
        };
        match amendment.clone() {
            Amendment::Add(late) => {
                set_fighter(late.identity, late.revises_roster);
                (row.seed, row.points) = (Some(late.seed), Some(late.points));
            }
            Amendment::Rename(renaming) => {
                set_fighter(renaming.identity, renaming.revises_roster);
                row.former_fighter = Some(renaming.former_fighter);
                (row.name, row.note) = (Some(renaming.name), Some(renaming.former_name));
            }
            Amendment::Absent { round, points, .. } => {
                (row.round, row.points) = (Some(round), Some(points))
            }
            Amendment::Adjust { points, why, .. } => (row.points, row.note) = (Some(points), why),
            Amendment::Order(seats) => row.note = Some(seats.iter().join(",")),
            Amendment::Rounds(rounds) => row.round = Some(rounds),
            Amendment::Rejoin(_)
            | Amendment::Avoid(_)
            | Amendment::Swap(_)
            | Amendment::Void(_)
            | Amendment::Schedule(..) => {}
        }
        row
    }

    /// From this row and the columns of its entry. `None` if they are no amendment.
    pub fn amendment(
        self,
        action: &str,
        [a, b]: [Option<Seat>; 2],
        id: Option<MatchId>,
        day: Option<NaiveDate>,
    ) -> Option<Amendment> {
        let identity = self
            .fighter
            .zip(self.career)
            .map(|(fighter, career)| Identity { fighter, career });
        let revises_roster = self.revises_roster;
        Some(match action {
            "add" => Amendment::Add(LateEntry {
                seat: a?,
                identity: identity?,
                seed: self.seed?,
                points: self.points?,
                revises_roster,
            }),
            "rename" => Amendment::Rename(Renaming {
                seat: a?,
                identity: identity?,
                name: self.name?,
                former_fighter: self.former_fighter?,
                former_name: self.note?,
                revises_roster,
            }),
            "absent" => Amendment::Absent {
                seat: a?,
                round: self.round?,
                points: self.points?,
            },
            "rejoin" => Amendment::Rejoin(a?),
            "avoid" => Amendment::Avoid([a?, b?]),
            "swap" => Amendment::Swap([a?, b?]),
            "adjust" => Amendment::Adjust {
                seat: a?,
                points: self.points?,
                why: self.note,
            },
            "order" => Amendment::Order(
                self.note?
                    .split(',')
                    .map(|seat| seat.parse().map(Seat))
                    .try_collect()
                    .ok()?,
            ),
            "void" => Amendment::Void(a?),
            "rounds" => Amendment::Rounds(self.round?),
            "schedule" => Amendment::Schedule(id?, day?),
            _ => return None,
        })
    }
}

impl Record for AmendmentRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_amendments",
        view: "entries",
        columns: &[
            "step",
            "fighter_id",
            "career_id",
            "former_fighter_id",
            "revises_roster",
            "seed",
            "round",
            "points",
            "name",
            "note",
        ],
        order: &["step"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![
            self.step,
            self.fighter,
            self.career,
            self.former_fighter,
            self.revises_roster,
            self.seed,
            self.round,
            self.points,
            self.name.as_ref(),
            self.note.as_ref()
        ]
    }
}

impl Readable for AmendmentRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            step: row.get(0)?,
            fighter: row.get(1)?,
            career: row.get(2)?,
            former_fighter: row.get(3)?,
            revises_roster: row.get(4)?,
            seed: row.get(5)?,
            round: row.get(6)?,
            points: row.get(7)?,
            name: row.get(8)?,
            note: row.get(9)?,
        })
    }
}
