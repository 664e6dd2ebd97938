//! Rosters, their versions and their fighters.

use itertools::Itertools;
use rusqlite::{Row, params};

use super::records::ROWS_A_STATEMENT;
use super::{Store, Writer};
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::message::Setting;
use crate::model::time::now;
use crate::model::words::same_name;
use crate::model::{
    Attribute, BattleId, CareerId, DraftFighter, Fighter, FighterId, PackedValues, Roster,
    RosterDraft, RosterId, Table, Value,
};

pub(super) fn read_fighter(row: &Row) -> rusqlite::Result<Fighter> {
    Ok(Fighter {
        id: row.get(0)?,
        career: row.get(1)?,
        name: row.get(2)?,
        values: PackedValues(row.get(3)?),
    })
}

impl Store {
    /// The current version of each roster, the latest import first.
    pub fn rosters(&self) -> Result<Vec<Roster>> {
        let sql = "SELECT roster_id FROM _rosters WHERE is_current ORDER BY roster_id DESC";
        let ids = self.column(sql, [])?;
        ids.into_iter().map(|id| self.roster(id)).collect()
    }

    pub fn roster_called(&self, name: &str) -> Result<Option<Roster>> {
        let rosters = self.rosters()?.into_iter();
        let namesakes = rosters.filter(|roster| same_name(&roster.name, name));
        Ok(namesakes.min_by_key(|roster| roster.name != name))
    }

    pub fn has_roster(&self, id: RosterId) -> Result<bool> {
        self.value("SELECT ? IN (SELECT roster_id FROM _rosters)", [id])
    }

    pub fn roster(&self, id: RosterId) -> Result<Roster> {
        let sql = "SELECT name, type FROM _attributes WHERE roster_id = ? ORDER BY position";
        let attributes = self.all(sql, [id], |row| {
            let (name, holds) = row.try_into()?;
            Ok(Attribute { name, holds })
        })?;
        let sql = "SELECT name, kind, version, size, is_sample FROM _rosters WHERE roster_id = ?";
        let (name, kind, version, size, is_sample) =
            self.connection.query_row(sql, [id], |row| row.try_into())?;
        Ok(Roster {
            id,
            name,
            kind,
            version,
            size,
            is_sample,
            attributes,
        })
    }

    /// In file order.
    pub fn fighters(&self, roster: RosterId) -> Result<Vec<Fighter>> {
        let sql = "SELECT fighter_id, career_id, name, cells FROM _roster_fighters WHERE roster_id = ? ORDER BY fighter_id";
        self.all(sql, [roster], read_fighter)
    }

    /// In file order: all who lack some value, and perhaps a few others.
    pub fn fighters_with_gaps(&self, roster: RosterId) -> Result<Vec<Fighter>> {
        let sql = "SELECT fighter_id, career_id, name, cells FROM _roster_fighters
                   WHERE roster_id = ? AND instr(cells, 'null') ORDER BY fighter_id";
        self.all(sql, [roster], read_fighter)
    }

    /// In seat order.
    pub fn seated_fighters(&self, battle: BattleId) -> Result<Vec<Fighter>> {
        let sql = "SELECT fighter_id, f.career_id, name, cells FROM _seats CROSS JOIN _fighters f USING (fighter_id)
                   WHERE battle_id = ? ORDER BY seat";
        self.all(sql, [battle], read_fighter)
    }

    pub fn fighter(&self, id: FighterId) -> Result<Fighter> {
        let sql = "SELECT fighter_id, career_id, name, cells FROM _fighters WHERE fighter_id = ?";
        Ok(self.connection.query_row(sql, [id], read_fighter)?)
    }

    pub(super) fn next_fighter_id(&self) -> Result<FighterId> {
        self.value(
            "SELECT ifnull(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = '_fighters'",
            [],
        )
    }

    /// Gives the fighters of other versions the attributes of this one. What a version lacks is NULL.
    pub fn conform(&self, fighters: &mut [Fighter], roster: &Roster) -> Result<()> {
        let first: i64 = self.value(
            "SELECT first_fighter_id FROM _rosters WHERE roster_id = ?",
            [roster.id],
        )?;
        let own = first..first + roster.size as i64;
        for fighter in fighters
            .iter_mut()
            .filter(|fighter| !own.contains(&fighter.id.0))
        {
            let version = self.value(
                "SELECT roster_id FROM _fighters WHERE fighter_id = ?",
                [fighter.id],
            )?;
            let (theirs, values) = (self.roster(version)?.attributes, fighter.values.unpack()?);
            let value = |wanted| {
                values
                    .get(theirs.iter().position(|attribute| attribute == wanted)?)
                    .cloned()
            };
            let conformed = roster
                .attributes
                .iter()
                .map(|wanted| value(wanted).unwrap_or(Value::Null));
            fighter.values = PackedValues::pack(conformed);
        }
        Ok(())
    }

    /// Whether a career has a seat in any battle but this one.
    pub fn is_seated_elsewhere(
        &self,
        CareerId(career): CareerId,
        BattleId(battle): BattleId,
    ) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM _seats WHERE career_id = ? AND battle_id != ?)",
            [career, battle],
        )
    }

    /// In seat order.
    pub fn seated_careers(&self, battle: BattleId) -> Result<Vec<CareerId>> {
        let sql = "SELECT career_id FROM _seats WHERE battle_id = ? ORDER BY seat";
        self.column(sql, [battle])
    }

    /// The latest fighter of each career under each name that it has had, in the order of their ids.
    pub fn names_in(&self, roster: &str) -> Result<Vec<Fighter>> {
        let sql = "SELECT max(fighter_id), career_id, name, cells FROM _roster_fighters
                   WHERE roster = ? GROUP BY career_id, name ORDER BY 1";
        self.all(sql, [roster], read_fighter)
    }

    /// Those of [`Self::names_in`] whose careers this version of the roster lacks.
    pub fn former_fighters(&self, roster: &Roster) -> Result<Vec<Fighter>> {
        let sql = "SELECT max(fighter_id), career_id, name, cells FROM _roster_fighters
                   WHERE roster = ?1 AND roster_id != ?2 AND career_id NOT IN (SELECT career_id FROM _roster_fighters WHERE roster_id = ?2)
                   GROUP BY career_id, name ORDER BY 1";
        self.all(sql, params![roster.name, roster.id], read_fighter)
    }

    /// The user's rosters that have a fighter with this name now.
    pub fn rosters_with(&self, name: &str) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT r.name FROM _fighters f JOIN _rosters r USING (roster_id)
                   WHERE f.name = ? AND is_current AND NOT is_sample";
        self.column(sql, [name])
    }

    /// The path that it was imported from.
    pub fn source_of(&self, roster: RosterId) -> Result<String> {
        self.value("SELECT source FROM _rosters WHERE roster_id = ?", [roster])
    }

    /// The options that a roster was last imported with.
    pub fn import_options(&self, roster: RosterId) -> Result<ImportOptions> {
        let json: String =
            self.value("SELECT options FROM _rosters WHERE roster_id = ?", [roster])?;
        serde_json::from_str(&json).map_err(|cause| {
            let cause = format!("the roster remembers options that are not understood: {cause}");
            Error::failed(cause).hint(message!("give {}", Setting::ForgetFlags))
        })
    }

    /// About how much the fighters of all versions of a roster take.
    pub fn bytes_of_roster(&self, name: &str) -> Result<u64> {
        let sql = "SELECT ifnull(sum(octet_length(name) + octet_length(cells) + 20), 0) FROM _roster_fighters WHERE roster = ?";
        self.value(sql, [name])
    }

    pub fn list_rosters(&self) -> Result<Table> {
        self.table("SELECT * FROM rosters ORDER BY roster_id", [])
    }
}

/// Scattered inserts into an index larger than the cache write its pages again and again. Rebuilding the index
/// is quicker, unless far more names are stored already, since those are sorted too.
fn is_worth_indexing_afresh(added: usize, stored: usize) -> bool {
    added >= 50_000 && 4 * added >= stored
}

impl Writer<'_> {
    /// Stores a draft as the next version of the roster with this name.
    /// `careers` are those that its entrants carry on; `progress` is told how many are stored.
    pub fn add_roster(
        &self,
        name: &str,
        source: &str,
        draft: &RosterDraft,
        careers: &[Option<CareerId>],
        progress: &dyn Fn(usize),
    ) -> Result<RosterId> {
        let connection = &self.connection;
        let (name, version) = match self.roster_called(name)? {
            Some(current) => (current.name, current.version + 1),
            None => (name.to_owned(), 1),
        };
        let FighterId(first_id) = self.next_fighter_id()?;
        connection.execute("UPDATE _rosters SET is_current = 0 WHERE name = ?", [&name])?;
        connection.execute(
            "INSERT INTO _rosters (name, version, kind, is_current, is_sample, first_fighter_id, size, source, imported_at)
             VALUES (?, ?, ?, 1, 0, ?, ?, ?, ?)",
            params![name, version, draft.kind, first_id, draft.entrants.len(), source, now()],
        )?;
        let roster = RosterId(connection.last_insert_rowid());
        for (position, attribute) in draft.attributes.iter().enumerate() {
            let sql = "INSERT INTO _attributes VALUES (?, ?, ?, ?)";
            let values = params![roster, position, attribute.name, attribute.holds];
            connection.prepare_cached(sql)?.execute(values)?;
        }
        let insert = || self.insert_fighters(roster, first_id, &draft.entrants, careers, progress);
        if is_worth_indexing_afresh(draft.entrants.len(), first_id as usize - 1) {
            self.indexing_afterwards(insert)?;
        } else {
            insert()?;
        }
        Ok(roster)
    }

    /// Drops the fighters' indexes, inserts, and rebuilds them. In one transaction, so readers never miss them.
    fn indexing_afterwards(&self, insert: impl FnOnce() -> Result<()>) -> Result<()> {
        let sql = "SELECT name, sql, stat FROM sqlite_schema JOIN sqlite_stat1 ON idx = name
                   WHERE name IN ('_fighters_by_career', '_fighters_by_name')";
        let indexes: Vec<(String, String, String)> = self.all(sql, [], |row| row.try_into())?;
        for (name, ..) in &indexes {
            self.connection.execute(&format!("DROP INDEX {name}"), [])?;
        }
        insert()?;
        for (name, definition, statistics) in &indexes {
            self.connection.execute(definition, [])?;
            // The planner's statistics of an index are dropped with it.
            let sql = "INSERT INTO sqlite_stat1 VALUES ('_fighters', ?, ?)";
            self.connection.execute(sql, [name, statistics])?;
        }
        Ok(self.connection.execute_batch("ANALYZE sqlite_schema")?)
    }

    fn insert_fighters(
        &self,
        roster: RosterId,
        first_id: i64,
        entrants: &[DraftFighter],
        careers: &[Option<CareerId>],
        progress: &dyn Fn(usize),
    ) -> Result<()> {
        let insert = |rows: usize| {
            let values = std::iter::repeat_n("(?, ?, ?, ?, ?)", rows).join(", ");
            format!("INSERT OR FAIL INTO _fighters VALUES {values}")
        };
        let mut statement = self.connection.prepare(&insert(ROWS_A_STATEMENT))?;
        let mut stored = 0;
        for chunk in entrants.chunks(ROWS_A_STATEMENT) {
            if chunk.len() < ROWS_A_STATEMENT {
                statement = self.connection.prepare(&insert(chunk.len()))?;
            }
            for (row, entrant) in chunk.iter().enumerate() {
                let id = first_id + stored as i64;
                let career = careers[stored].unwrap_or(CareerId(id));
                let values = params![id, roster, career, entrant.name, entrant.values.0];
                for (column, value) in values.iter().enumerate() {
                    statement.raw_bind_parameter(5 * row + column + 1, value)?;
                }
                stored += 1;
            }
            statement.raw_execute()?;
            progress(stored);
        }
        Ok(())
    }

    pub fn remember_options(&self, roster: RosterId, options: &ImportOptions) -> Result<()> {
        let json = serde_json::to_string(options).map_err(Error::failed)?;
        let sql = "UPDATE _rosters SET options = ?1 WHERE roster_id = ?2 AND options != ?1";
        self.connection.execute(sql, params![json, roster])?;
        Ok(())
    }

    /// A sample is never preferred to a roster that the user imported.
    pub fn mark_as_sample(&self, roster: RosterId) -> Result<()> {
        let sql = "UPDATE _rosters SET is_sample = 1 WHERE roster_id = ?";
        self.connection.execute(sql, [roster])?;
        Ok(())
    }
}
