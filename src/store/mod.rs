//! The user's database. It knows no kind of battle: each describes its own tables with a [`TableLayout`].

mod audit;
mod batch;
mod battles;
mod careers;
mod experiments;
mod faults;
mod files;
mod formats;
mod layout;
mod maintenance;
mod mathematics;
mod open;
mod query;
mod records;
mod restore;
mod revisions;
mod rosters;
mod stored_flags;
mod values;
mod views;
mod writer;

use std::path::{Path, PathBuf};

use rusqlite::types::FromSql;
use rusqlite::{Connection, Params, Row};

pub use self::audit::Discrepancy;
pub use self::batch::{Batch, BattleState};
pub use self::battles::NewBattle;
pub use self::careers::{Career, HistoryFilter, Meeting, Rivalry};
pub use self::files::{InputFile, StoredFile};
pub(crate) use self::layout::fields;
pub use self::layout::{Record, StoredValue, TableLayout, TableRole};
pub use self::open::{Access, SUFFIXES, beside};
pub use self::query::Isolation;
pub use self::records::{EVERY, Readable};
pub use self::revisions::RosterRevision;
pub use self::values::{read_blows, read_cells, read_day, read_score, read_tally, score_fields};
pub use self::views::{View, views};
pub use self::writer::{Listener, Notice, Writer};
use crate::error::Result;
use crate::model::Table;

#[cfg(test)]
pub use self::maintenance::COMMON_TABLES;

/// An open connection to the user's database.
pub struct Store {
    connection: Connection,
    /// `None` for the empty stand-in of a database that does not exist.
    path: Option<PathBuf>,
    listener: Listener,
    /// The file's stamp when it was opened, if SQLite opened it as immutable.
    frozen_as: Option<open::FileStamp>,
}

impl Store {
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Runs `read` on one snapshot of the database, whatever other processes commit, or else fails.
    ///
    /// Never sleep or wait for the user inside: the write-ahead log cannot shrink meanwhile.
    pub fn in_snapshot<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let is_outermost = self.connection.is_autocommit();
        let begin = || self.connection.unchecked_transaction();
        let _transaction = is_outermost.then(begin).transpose()?;
        let result = read();
        // Checked first, since the result may be nonsense if the file changed.
        self.check_is_unchanged().and(result)
    }

    /// The rows of a query.
    pub fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.connection.prepare_cached(sql)?;
        let rows = statement.query_map(params, read)?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// The first column of a query's rows.
    fn column<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        self.all(sql, params, |row| row.get(0))
    }

    /// The one value that a query gives.
    pub fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<T> {
        let mut statement = self.connection.prepare_cached(sql)?;
        Ok(statement.query_row(params, |row| row.get(0))?)
    }

    /// A query's result, with its column names.
    fn table(&self, sql: &str, params: impl Params) -> Result<Table> {
        let statement = self.connection.prepare_cached(sql)?;
        let columns = statement.column_names().map(str::to_owned).collect();
        // Back into the cache, where `all` finds it.
        drop(statement);
        let rows = self.all(sql, params, values::read_cells)?;
        Ok(Table { columns, rows })
    }
}

#[cfg(test)]
impl Store {
    /// All that is stored, but for the times.
    pub fn rows_of_every_table(&self) -> Vec<String> {
        let columns =
            "SELECT t.name, group_concat('\"' || c.name || '\"') FROM sqlite_schema t, pragma_table_info(t.name) c
                       WHERE t.type = 'table' AND c.name NOT GLOB '*_at' GROUP BY t.name";
        let tables: Vec<(String, String)> = self.all(columns, [], |row| row.try_into()).unwrap();
        let query =
            |(table, columns)| format!("SELECT '{table}' || json_array({columns}) FROM {table}");
        let rows = |table| self.column(&query(table), []).unwrap();
        tables.into_iter().flat_map(rows).collect()
    }
}
