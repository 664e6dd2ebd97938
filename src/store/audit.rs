//! Compares a battle's stored rows with recomputed ones, cell by cell.

use std::collections::BTreeMap;

use itertools::Itertools;
use rusqlite::{Rows, Statement};

use super::Store;
use super::battles::{blocks_json, obstacle_size};
use super::records::{Layout, Record, Seating};
use crate::error::Result;
use crate::model::*;

/// The first place at which a record is not what its battle gives.
#[derive(Debug)]
pub struct Discrepancy {
    /// `None` for a tally, or a row that belongs to no step.
    pub step: Option<u64>,
    pub what: String,
}

const STEP_TABLES: [Layout; 7] = [
    Round::LAYOUT,
    Combat::LAYOUT,
    Census::LAYOUT,
    Birth::LAYOUT,
    Death::LAYOUT,
    Position::LAYOUT,
    Placement::LAYOUT,
];

type Cells = Vec<Option<i64>>;

/// Walks through all of a battle's tables side by side, as batches arrive.
pub struct Audit<'a> {
    store: &'a Store,
    battle: BattleId,
    /// In the order of `STEP_TABLES`.
    cursors: Vec<Cursor<'a>>,
    standings: BTreeMap<Seat, Standing>,
    matchups: BTreeMap<(ClassId, ClassId), Matchup>,
}

impl Store {
    /// Call this within a snapshot.
    pub fn audit<T>(
        &self,
        battle: BattleId,
        compare: impl FnOnce(&mut Audit) -> Result<T>,
    ) -> Result<T> {
        let mut statements: Vec<Statement> = STEP_TABLES
            .iter()
            .map(|layout| self.select_all(layout))
            .try_collect()?;
        let cursors = statements
            .iter_mut()
            .zip(&STEP_TABLES)
            .map(|(statement, layout)| Cursor::new(statement, layout, battle));
        compare(&mut Audit {
            store: self,
            battle,
            cursors: cursors.try_collect()?,
            standings: BTreeMap::new(),
            matchups: BTreeMap::new(),
        })
    }

    fn select_all(
        &self,
        Layout {
            table,
            columns,
            order,
            ..
        }: &Layout,
    ) -> Result<Statement<'_>> {
        Ok(self.connection.prepare(&format!(
            "SELECT {columns} FROM {table} WHERE battle_id = ? ORDER BY {order}"
        ))?)
    }
}

impl Audit<'_> {
    pub fn opening(&mut self, opening: &Opening) -> Result<Option<Discrepancy>> {
        let classes = opening
            .classes
            .iter()
            .enumerate()
            .map(|(id, class)| row![id, &class.name, class.parent.map(ClassId::index)]);
        let species = opening
            .species
            .iter()
            .enumerate()
            .map(|(id, name)| row![id, name]);
        let obstacles = opening
            .obstacles
            .iter()
            .enumerate()
            .map(|(index, obstacle)| {
                let [radius, width, height] = obstacle_size(obstacle);
                row![
                    index + 1,
                    &obstacle.name,
                    radius,
                    width,
                    height,
                    blocks_json(obstacle)
                ]
            });
        for (table, expected) in [
            ("classes", classes.collect_vec()),
            ("species", species.collect()),
            ("obstacles", obstacles.collect()),
        ] {
            let stored = self.store.table(
                &format!("SELECT * FROM _{table} WHERE battle_id = ? ORDER BY 2"),
                [self.battle],
            )?;
            if !stored.rows.iter().map(|row| &row[1..]).eq(&expected) {
                return Ok(Some(Discrepancy {
                    step: None,
                    what: format!("its {table} are not those of its definition"),
                }));
            }
        }
        match self.whole_table(&Seating::all(opening))? {
            None => self.batch(&opening.rows),
            found => Ok(found),
        }
    }

    pub fn batch(&mut self, batch: &Batch) -> Result<Option<Discrepancy>> {
        self.standings.extend(
            batch
                .standings
                .iter()
                .map(|standing| (standing.seat, *standing)),
        );
        self.matchups.extend(
            batch
                .matchups
                .iter()
                .map(|matchup| ((matchup.class, matchup.foe), *matchup)),
        );
        let last = batch.steps_after.try_into().unwrap_or(i64::MAX);
        let found = [
            self.cursors[0].compare(&batch.rounds, last)?,
            self.cursors[1].compare(&batch.combats, last)?,
            self.cursors[2].compare(&batch.censuses, last)?,
            self.cursors[3].compare(&batch.births, last)?,
            self.cursors[4].compare(&batch.deaths, last)?,
            self.cursors[5].compare(&batch.positions, last)?,
            self.cursors[6].compare(&batch.placements, last)?,
        ];
        Ok(found
            .into_iter()
            .flatten()
            .min_by_key(|discrepancy| discrepancy.step))
    }

    /// After the last batch: no row may be left over, and the tallies must agree.
    pub fn close(&mut self) -> Result<Option<Discrepancy>> {
        let left_over = self.batch(&Batch::after(u64::MAX))?;
        let standings = self.whole_table(&self.standings.values().copied().collect_vec())?;
        let matchups = self.whole_table(&self.matchups.values().copied().collect_vec())?;
        Ok(left_over.or(standings).or(matchups))
    }

    fn whole_table<R: Record>(&self, expected: &[R]) -> Result<Option<Discrepancy>> {
        let layout = R::LAYOUT;
        let mut statement = self.store.select_all(&layout)?;
        let found =
            Cursor::new(&mut statement, &layout, self.battle)?.compare(expected, i64::MAX)?;
        Ok(found.map(|discrepancy| Discrepancy {
            step: None,
            ..discrepancy
        }))
    }
}

struct Cursor<'a> {
    layout: &'a Layout,
    rows: Rows<'a>,
    /// The next stored row, or nothing after the last.
    stored: Cells,
}

impl<'a> Cursor<'a> {
    fn new(statement: &'a mut Statement, layout: &'a Layout, battle: BattleId) -> Result<Self> {
        let mut cursor = Self {
            layout,
            rows: statement.query([battle])?,
            stored: Vec::new(),
        };
        cursor.step()?;
        Ok(cursor)
    }

    fn step(&mut self) -> Result<()> {
        self.stored.clear();
        if let Some(row) = self.rows.next()? {
            for column in 0..row.as_ref().column_count() {
                self.stored.push(row.get(column)?);
            }
        }
        Ok(())
    }

    /// Expects exactly these rows up to the end of `last_step`.
    fn compare<R: Record>(
        &mut self,
        expected: &[R],
        last_step: i64,
    ) -> Result<Option<Discrepancy>> {
        for record in expected {
            let cells = record.cells();
            if self.stored != cells.as_ref() {
                return Ok(Some(self.describe(cells.as_ref())));
            }
            self.step()?;
        }
        Ok(self
            .stored
            .first()
            .is_some_and(|step| *step <= Some(last_step))
            .then(|| self.describe(&[])))
    }

    fn describe(&self, expected: &[Option<i64>]) -> Discrepancy {
        let Layout {
            view,
            columns,
            order,
            ..
        } = self.layout;
        let names = columns.split(", ").collect_vec();
        let is_key = |column: &usize| *column == 0 || order.split(", ").contains(&names[*column]);
        let key = |cells: &[Option<i64>]| {
            (0..cells.len())
                .filter(is_key)
                .map(|column| cells[column])
                .collect_vec()
        };
        let show = |cell: Option<i64>| cell.map_or("NULL".to_owned(), |number| number.to_string());
        let locate = |cells: &[Option<i64>]| {
            (0..cells.len())
                .filter(is_key)
                .map(|column| format!("{} {}", names[column], show(cells[column])))
                .join(", ")
        };
        let stored = &self.stored[..];
        let (row, what) = if key(stored) == key(expected) {
            let changed = (0..names.len()).filter(|&column| stored[column] != expected[column]);
            let mut changes = changed.map(|column| {
                format!(
                    "{} is {}, not {}",
                    names[column],
                    show(stored[column]),
                    show(expected[column])
                )
            });
            (
                stored,
                format!(
                    "a row of `{view}` is altered ({}): {}",
                    locate(stored),
                    changes.join("; ")
                ),
            )
        } else if expected.is_empty() || !stored.is_empty() && key(stored) < key(expected) {
            (
                stored,
                format!("`{view}` has a row too many ({})", locate(stored)),
            )
        } else {
            (
                expected,
                format!("a row of `{view}` is missing ({})", locate(expected)),
            )
        };
        Discrepancy {
            step: row[0].and_then(|step| step.try_into().ok()),
            what,
        }
    }
}
