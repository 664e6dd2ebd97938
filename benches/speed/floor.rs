//! The floor: a bare rusqlite loop that writes ready-made rows into the same tables, with the same pragmas.

use std::time::Instant;

use rusqlite::Connection;

use crate::measure::{Cost, Lab};

const ROWS_A_STATEMENT: usize = 128;
const STATEMENTS_A_COMMIT: usize = 50_000 / ROWS_A_STATEMENT;

/// Loads these tables of `run.db` into memory, and then times writing them to a new file.
pub fn rewrite(lab: &Lab, tables: &[&str]) -> Cost {
    let source = Connection::open(lab.path("run.db")).unwrap();
    let loaded: Vec<_> = tables
        .iter()
        .map(|table| (table, load(&source, table)))
        .collect();
    lab.remove("floor.db");
    let target = Connection::open(lab.path("floor.db")).unwrap();
    target
        .execute_batch(
            "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864",
        )
        .unwrap();
    target
        .execute_batch(concat!(
            include_str!("../../migrations/0001_record.sql"),
            include_str!("../../migrations/0002_lookups.sql")
        ))
        .unwrap();

    let started = Instant::now();
    for (table, (width, cells)) in loaded {
        for commit in cells.chunks(width * ROWS_A_STATEMENT * STATEMENTS_A_COMMIT) {
            target.execute_batch("BEGIN IMMEDIATE").unwrap();
            let mut statement = target
                .prepare_cached(&insert(table, width, ROWS_A_STATEMENT))
                .unwrap();
            for rows in commit.chunks(width * ROWS_A_STATEMENT) {
                if rows.len() < width * ROWS_A_STATEMENT {
                    statement = target
                        .prepare_cached(&insert(table, width, rows.len() / width))
                        .unwrap();
                }
                rows.iter().zip(1..).for_each(|(cell, parameter)| {
                    statement.raw_bind_parameter(parameter, cell).unwrap()
                });
                statement.raw_execute().unwrap();
            }
            target.execute_batch("COMMIT").unwrap();
        }
    }
    target.close().unwrap();
    Cost {
        seconds: started.elapsed().as_secs_f64(),
        ..Cost::default()
    }
}

fn insert(table: &str, width: usize, rows: usize) -> String {
    format!(
        "INSERT OR FAIL INTO {table} VALUES {}",
        vec![format!("(1{})", ", ?".repeat(width)); rows].join(", ")
    )
}

/// The number of columns after `battle_id`, and all their cells.
fn load(source: &Connection, table: &str) -> (usize, Vec<Option<i32>>) {
    let mut statement = source.prepare(&format!("SELECT * FROM {table}")).unwrap();
    let (width, mut cells) = (statement.column_count() - 1, Vec::new());
    let mut rows = statement.query([]).unwrap();
    while let Some(row) = rows.next().unwrap() {
        cells.extend((1..=width).map(|column| row.get_unwrap::<_, Option<i32>>(column)));
    }
    (width, cells)
}
