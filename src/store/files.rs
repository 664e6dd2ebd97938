//! The files that rosters and battles were made from, so that none is written over and a change is noticed.

use std::path::{Path, PathBuf};

use rusqlite::params;

use super::{Store, Writer};
use crate::error::Result;
use crate::model::{BattleId, RosterId};

/// The path and the checksum of a file, as it was read.
#[derive(Clone, Debug)]
pub struct InputFile {
    /// Canonical: absolute, and with no symbolic link.
    pub path: PathBuf,
    pub checksum: u32,
}

/// A file that something in the database was made from.
pub struct StoredFile {
    /// The version and the name of the roster that was made from the file, if any.
    pub roster: Option<(RosterId, String)>,
    pub battle: Option<BattleId>,
    pub path: PathBuf,
    /// Release 2 kept none.
    pub checksum: Option<u32>,
}

impl Store {
    /// In the order in which they were read.
    pub fn stored_files(&self) -> Result<Vec<StoredFile>> {
        self.files("TRUE")
    }

    /// The file that this version of a roster was last imported from.
    pub fn file_of_roster(&self, RosterId(id): RosterId) -> Result<Option<StoredFile>> {
        let condition = format!("battle_id ISNULL AND roster_id = {id}");
        Ok(self.files(&condition)?.pop())
    }

    fn files(&self, condition: &str) -> Result<Vec<StoredFile>> {
        let sql = format!(
            "SELECT roster_id, name, battle_id, path, checksum
             FROM _files f LEFT JOIN _rosters USING (roster_id) WHERE {condition} ORDER BY f.rowid"
        );
        self.all(&sql, [], |row| {
            let (roster, name, battle, path, checksum): (Option<_>, Option<_>, _, String, _) =
                row.try_into()?;
            Ok(StoredFile {
                roster: roster.zip(name),
                battle,
                path: self.folder().join(path),
                checksum,
            })
        })
    }

    fn folder(&self) -> &Path {
        self.path().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

impl Writer<'_> {
    pub fn add_roster_file(&self, roster: RosterId, file: &InputFile) -> Result<()> {
        self.add_file(Some(roster), None, file)
    }

    pub fn add_battle_files(&self, battle: BattleId, files: &[InputFile]) -> Result<()> {
        let add = |file| self.add_file(None, Some(battle), file);
        files.iter().try_for_each(add)
    }

    fn add_file(
        &self,
        roster: Option<RosterId>,
        battle: Option<BattleId>,
        file: &InputFile,
    ) -> Result<()> {
        // Relative to the database, so that their folder can be moved or copied whole.
        let path = file.path.strip_prefix(self.folder()).unwrap_or(&file.path);
        let (path, connection) = (path.to_string_lossy(), &self.connection);
        let sql = "DELETE FROM _files WHERE roster_id IS ? AND battle_id IS ? AND path = ?";
        connection.execute(sql, params![roster, battle, path])?;
        let sql = "INSERT INTO _files VALUES (?, ?, ?, ?)";
        connection.execute(sql, params![roster, battle, path, file.checksum])?;
        Ok(())
    }
}
