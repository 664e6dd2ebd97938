//! Deleting, copying and checking the file as a whole.

use std::path::Path;
use std::time::Duration;

use super::open::READER_TIMEOUT;
use super::{Store, TableLayout, Writer};
use crate::error::{DatabaseFault, Error, Reason, Result};
use crate::message::Message;
use crate::model::{BattleId, ExperimentId};

/// How long to wait for readers. The write-ahead log cannot be emptied under one, and writers wait meanwhile.
const PATIENCE_WITH_READERS: Duration = Duration::from_secs(5);

/// The tables that have rows of every battle, whatever its kind.
pub const COMMON_TABLES: [&str; 5] = [
    "_files",
    "_definitions",
    "_segments",
    "_settings",
    "_battles",
];

fn with_common_tables(tables: &[&TableLayout]) -> impl Iterator<Item = &'static str> {
    tables.iter().map(|it| it.table).chain(COMMON_TABLES)
}

impl Store {
    /// What SQLite finds wrong with the file, and rows that belong to no battle.
    pub fn integrity_problems(&self, tables: &[&TableLayout]) -> Result<Vec<Message>> {
        let lines: Vec<String> = match self.column("PRAGMA integrity_check(20)", []) {
            Err(error) if error.reason == Reason::Database(DatabaseFault::Damaged(None)) => {
                return Ok(vec![error.cause.clone()]);
            }
            lines => lines?,
        };
        let mut problems =
            Vec::from_iter(lines.iter().filter(|line| *line != "ok").map(Message::from));
        if !problems.is_empty() {
            return Ok(problems);
        }
        // A file of an older format has fewer tables.
        let present: Vec<String> = self.column("SELECT name FROM sqlite_schema", [])?;
        let is_present = |table: &&str| present.iter().any(|name| name == table);
        for table in with_common_tables(tables).filter(is_present) {
            // A skip scan along the key, from one battle to the next, so that it does not read every row.
            let sql = format!(
                "WITH RECURSIVE used(id) AS (
                     SELECT min(battle_id) FROM {table}
                     UNION ALL SELECT (SELECT min(battle_id) FROM {table} WHERE battle_id > id) FROM used WHERE id NOTNULL
                 ) SELECT id FROM used WHERE id NOTNULL AND id NOT IN (SELECT battle_id FROM _battles)"
            );
            for id in self.column::<BattleId>(&sql, [])? {
                problems.push(message!(
                    "{table} has rows of battle {id}, which does not exist"
                ));
            }
        }
        Ok(problems)
    }

    /// Writes a snapshot of the database to an empty file, while others go on writing.
    pub fn copy_to(
        &mut self,
        target: &Path,
        should_stop: impl FnMut() -> bool + Send + 'static,
    ) -> Result<()> {
        let target = target.to_str().ok_or_else(|| {
            Error::usage("the path is not valid Unicode").hint("choose a plainer name")
        })?;
        // SQLite counts the copy as a write, though this database is only read.
        self.connection.pragma_update(None, "query_only", false)?;
        self.connection
            .progress_handler(10_000, Some(should_stop))?;
        self.connection.execute("VACUUM INTO ?", [target])?;
        // The copy would otherwise have a rollback journal, under which readers and writers block each other.
        Ok(rusqlite::Connection::open(target)?.execute_batch("PRAGMA journal_mode = WAL")?)
    }

    /// An incremental vacuum: returns a little free space to the file system, and needs only as much room again.
    pub fn shrink_a_little(&self) -> Result<()> {
        // First, so that the log starts again from its beginning and does not grow.
        self.checkpoint()?;
        self.write_unflushed(|_| self.all("PRAGMA incremental_vacuum(512)", [], |_| Ok(())))?;
        self.checkpoint()
    }

    /// Whether a roster was deleted that may still be read in the file or its log.
    pub fn is_erasure_due(&self) -> Result<bool> {
        self.value("SELECT count(*) > 0 FROM _erasures", [])
    }

    /// Vacuums the file and empties its write-ahead log.
    ///
    /// Zeroing a row as it is deleted would miss the copies that SQLite left behind whenever it moved that row.
    pub fn erase_deleted_rows(&self) -> Result<()> {
        self.retry_in_queue(|| self.connection.execute_batch("VACUUM"))?;
        self.connection.busy_timeout(PATIENCE_WITH_READERS)?;
        let is_held_up = self.value("PRAGMA wal_checkpoint(TRUNCATE)", []);
        self.connection.busy_timeout(READER_TIMEOUT)?;
        if is_held_up? {
            let cause = "another program is still reading the file as it was";
            return Err(Error::database(DatabaseFault::Locked, cause));
        }
        self.write(|_| Ok(self.connection.execute_batch("DELETE FROM _erasures")?))
    }

    fn checkpoint(&self) -> Result<()> {
        self.all("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(()))
            .map(drop)
    }

    /// The space that deleted rows have left in the file.
    pub fn free_bytes(&self) -> Result<u64> {
        let sql = "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size";
        self.value(sql, [])
    }
}

impl Writer<'_> {
    pub fn delete_battle(&self, battle: BattleId, tables: &[&TableLayout]) -> Result<()> {
        for table in with_common_tables(tables) {
            let sql = format!("DELETE FROM {table} WHERE battle_id = ?");
            self.connection.prepare_cached(&sql)?.execute([battle])?;
        }
        Ok(())
    }

    pub fn delete_experiment(&self, id: ExperimentId, tables: &[&TableLayout]) -> Result<()> {
        for battle in self.experiment(id)? {
            self.delete_battle(battle.id, tables)?;
        }
        let sql = "DELETE FROM _experiments WHERE experiment_id = ?";
        self.connection.execute(sql, [id])?;
        Ok(())
    }

    /// Records that [`Store::erase_deleted_rows`] is due, so that it is not forgotten if it is cut short.
    pub fn schedule_erasure(&self) -> Result<()> {
        let sql = "REPLACE INTO _erasures VALUES (1)";
        Ok(self.connection.execute_batch(sql)?)
    }

    /// Deletes every version.
    pub fn delete_roster(&self, name: &str) -> Result<()> {
        for table in ["_files", "_fighters", "_attributes", "_rosters"] {
            let sql = format!(
                "DELETE FROM {table} WHERE roster_id IN (SELECT roster_id FROM _rosters WHERE name = ?)"
            );
            self.connection.execute(&sql, [name])?;
        }
        Ok(())
    }
}
