//! The versions of the database format, and the migrations between them.

use rusqlite::Connection;
use rusqlite::backup::{Backup, StepResult};

use super::faults::locked;
use super::{Store, stored_flags};
use crate::error::{DatabaseFault, Error, Result};

/// "TRNY".
const APPLICATION_ID: i32 = 0x5452_4e59;

/// A database's format is the number of these migrations that it has had. Never edit a released one; add the next.
const MIGRATIONS: [&str; 3] = [
    include_str!("../../migrations/0001_record.sql"),
    include_str!("../../migrations/0002_lookups.sql"),
    include_str!("../../migrations/0003_events.sql"),
];

/// What the migrations make of an empty database. Each column that they add has SQLite read the whole schema again, which this saves.
const SCHEMA: &str = include_str!("../../migrations/schema.sql");

/// The format that this release writes.
pub const FORMAT: usize = MIGRATIONS.len();

impl Store {
    /// The database's format, or 0 if it is empty.
    pub(super) fn format(&self) -> Result<usize> {
        let sql = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                   FROM pragma_application_id, pragma_user_version";
        let marks: (i32, i64, i64) = self.connection.query_row(sql, [], |row| row.try_into())?;
        match marks {
            (0, 0, 0) => Ok(0),
            (APPLICATION_ID, format, _) if (1..=FORMAT as i64).contains(&format) => {
                Ok(format as usize)
            }
            (APPLICATION_ID, format, _) => {
                let cause = format!(
                    "a newer tourney wrote this database: it has format {format}, and this one reads {FORMAT}"
                );
                Err(Error::database(DatabaseFault::Newer, cause))
            }
            _ => Err(Error::database(
                DatabaseFault::Foreign,
                "this database belongs to another program",
            )),
        }
    }

    /// Migrates in one transaction. Returns the format found there, which another process may have raised meanwhile.
    pub(super) fn migrate(&self) -> Result<usize> {
        // Auto-vacuum cannot be turned on later, so it is first. Switching to WAL ignores the busy timeout, so it queues.
        let sql = "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL";
        let connection = &self.connection;
        self.retry_in_queue(|| connection.execute_batch(sql))?;
        stored_flags::register(connection)?;
        self.write(|_| {
            let format = self.format()?;
            for migration in if format == 0 {
                &[SCHEMA]
            } else {
                &MIGRATIONS[format..]
            } {
                connection.execute_batch(migration)?;
            }
            connection.pragma_update(None, "user_version", FORMAT)?;
            connection.pragma_update(None, "application_id", APPLICATION_ID)?;
            Ok(format)
        })
    }

    /// A copy in the present format, in a temporary file that is deleted when the copy is dropped.
    pub(super) fn upgraded_copy(self) -> Result<Self> {
        let mut copy = Connection::open("")?;
        let copied = Backup::new(&self.connection, &mut copy)?.step(-1);
        self.check_is_unchanged()?;
        if copied? != StepResult::Done {
            return Err(locked());
        }
        let copy = Self::unnamed(copy)?;
        Ok(Self {
            path: self.path,
            ..copy
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The statements that make a database like the one that these make.
    fn dump(scripts: &[&str]) -> String {
        let connection = Connection::open_in_memory().unwrap();
        stored_flags::register(&connection).unwrap();
        scripts
            .iter()
            .for_each(|script| connection.execute_batch(script).unwrap());
        let lines = |sql: &str| -> String {
            let mut statement = connection.prepare(sql).unwrap();
            statement
                .query_map([], |row| row.get::<_, String>(0))
                .unwrap()
                .map(|line| line.unwrap() + ";\n")
                .collect()
        };
        let objects = lines(
            "SELECT char(10) || sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY type = 'view', type = 'index', name",
        );
        let statistics = lines(
            "SELECT format('INSERT INTO sqlite_stat1 VALUES (%Q, %Q, %Q)', tbl, idx, stat) FROM sqlite_stat1",
        );
        let heading = "-- What the migrations lead to, for a new database. `SNAPSHOTS=overwrite cargo test` writes it.";
        format!(
            "{heading}\n{objects}\nANALYZE sqlite_schema;\n{statistics}ANALYZE sqlite_schema;\n"
        )
    }

    #[test]
    fn a_new_database_is_what_the_migrations_make() {
        let file = std::path::Path::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/migrations/schema.sql"
        ));
        snapbox::assert_data_eq!(
            dump(&MIGRATIONS),
            snapbox::Data::read_from(file, None).raw()
        );
        assert_eq!(dump(&[SCHEMA]), dump(&MIGRATIONS));
    }
}
