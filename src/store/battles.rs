//! Finding battles, starting them, and committing their batches.

use rusqlite::{Params, Row, params};

use super::{Batch, InputFile, Store, TableRole, Writer};
use crate::error::Result;
use crate::model::definition::Override;
use crate::model::time::now;
use crate::model::words::same_name;
use crate::model::{BattleId, BattleRow, ExperimentId, Fork, Inputs, Setup, Table};

/// The SQL condition that battle `b` is part of history. Sweeps and forks are only hypothetical.
pub(super) const IN_HISTORY: &str = "b.experiment_id ISNULL AND b.forked_from ISNULL";

/// All that is stored when a battle starts.
pub struct NewBattle<'a> {
    pub name: Option<&'a str>,
    pub event: Option<&'a str>,
    pub setup: &'a Setup,
    pub opening: &'a Batch,
    /// The battle's experiment, and this battle's values of the settings that are varied.
    pub experiment: Option<(ExperimentId, &'a [Override])>,
    pub fork: Option<&'a Fork>,
    /// The files that the battle is made from, besides its roster's.
    pub files: &'a [InputFile],
}

fn read_battle(row: &Row) -> rusqlite::Result<BattleRow> {
    let parent: Option<BattleId> = row.get("forked_from")?;
    let fork = parent
        .zip(row.get("forked_at")?)
        .map(|(parent, step)| Fork {
            parent,
            step,
            earlier: Vec::new(),
        });
    Ok(BattleRow {
        id: row.get("battle_id")?,
        name: row.get("name")?,
        event: row.get("event")?,
        setup: Setup {
            kind: row.get("kind")?,
            engine_version: row.get("engine_version")?,
            seed: row.get("seed")?,
            title: row.get("title")?,
            definition: row.get("definition")?,
            roster: row.get("roster_id")?,
            cast_checksum: row.get("cast_checksum")?,
            planned_steps: row.get("planned_steps")?,
            frames_every: row.get("frames_every")?,
            keeps_strikes: row.get("keeps_strikes")?,
        },
        roster_name: row.get("roster")?,
        is_manual: row.get("is_manual")?,
        steps: row.get("steps")?,
        winner: row.get("winner_seat")?,
        winner_name: row.get("winner_name")?,
        experiment: row.get("experiment_id")?,
        fork,
        started_at: row.get("started_at")?,
        finished_at: row.get("finished_at")?,
    })
}

impl Store {
    pub fn battle(&self, id: BattleId) -> Result<Option<BattleRow>> {
        Ok(self.battles("b.battle_id = ?", [id])?.pop())
    }

    /// Two short texts, read without the battle's rows: one that no other battle has, even in another database, and one that changes with it.
    pub fn battle_stamp(&self, id: BattleId) -> Result<Option<[String; 2]>> {
        let sql = "SELECT battle_id || ' ' || started_at || ' ' || seed, steps || ' of ' || planned_steps FROM _battles WHERE battle_id = ?";
        Ok(self
            .all(sql, [id], |row| Ok([row.get(0)?, row.get(1)?]))?
            .pop())
    }

    /// A short text that changes with any battle.
    pub fn history_stamp(&self) -> Result<String> {
        self.value("SELECT json_array(count(*), max(battle_id), total(steps), total(planned_steps)) FROM _battles", [])
    }

    /// The latest first, but none of a sweep.
    pub fn latest_battles(&self, most: usize) -> Result<Vec<BattleRow>> {
        self.battles(
            "b.experiment_id ISNULL ORDER BY b.battle_id DESC LIMIT ?",
            [most],
        )
    }

    pub fn battle_names(&self) -> Result<Vec<(BattleId, String)>> {
        let sql = "SELECT battle_id, name FROM _battles WHERE name NOTNULL";
        self.all(sql, [], |row| row.try_into())
    }

    /// SQLite ignores case only for A to Z, so both `Été` and `été` may exist. Each then finds its own battle.
    pub fn battle_called(&self, name: &str) -> Result<Option<BattleId>> {
        let names = self.battle_names()?.into_iter();
        let namesakes = names.filter(|(_, own)| same_name(own, name));
        let nearest = namesakes.min_by_key(|(_, own)| !own.eq_ignore_ascii_case(name));
        Ok(nearest.map(|(id, _)| id))
    }

    /// The latest battle, of this kind if one is given, that is no part of a sweep.
    pub fn latest_battle(&self, kind: Option<&str>) -> Result<Option<BattleRow>> {
        let latest = "b.experiment_id ISNULL AND (?1 ISNULL OR b.kind = ?1) ORDER BY b.battle_id DESC LIMIT 1";
        Ok(self.battles(latest, [kind])?.pop())
    }

    pub fn unfinished_battles(&self) -> Result<Vec<BattleRow>> {
        let unfinished = "b.finished_at ISNULL AND b.experiment_id ISNULL ORDER BY b.battle_id";
        self.battles(unfinished, [])
    }

    /// All but forks and the battles of sweeps, of this kind and this roster if they are given. The oldest first.
    pub fn history(&self, kind: Option<&str>, roster: Option<&str>) -> Result<Vec<BattleRow>> {
        let chosen = format!(
            "{IN_HISTORY} AND (?1 ISNULL OR b.kind = ?1) AND (?2 ISNULL OR v.roster = ?2)
             ORDER BY b.battle_id"
        );
        self.battles(&chosen, [kind, roster])
    }

    /// The battles of any version of a roster.
    pub fn battles_of_roster(&self, name: &str) -> Result<Vec<BattleId>> {
        self.column("SELECT battle_id FROM battles WHERE roster = ?", [name])
    }

    /// The names of all events, the oldest first.
    pub fn events(&self) -> Result<Vec<String>> {
        self.column(
            "SELECT event FROM _battles WHERE event NOTNULL GROUP BY 1 ORDER BY min(battle_id)",
            [],
        )
    }

    /// The name of an event as it was first written, if there is such an event.
    pub fn event_called(&self, name: &str) -> Result<Option<String>> {
        Ok(self.events()?.into_iter().find(|own| same_name(own, name)))
    }

    pub fn battles_of_event(&self, event: &str) -> Result<Vec<BattleRow>> {
        self.battles("b.event = ? ORDER BY b.battle_id", [event])
    }

    pub fn battle_ids(&self) -> Result<Vec<BattleId>> {
        self.column("SELECT battle_id FROM _battles ORDER BY 1", [])
    }

    /// The names of the rosters whose history has a duel that was entered or imported, and still stands.
    pub fn rosters_with_real_results(&self) -> Result<Vec<String>> {
        let sql = format!(
            "SELECT DISTINCT r.name FROM _battles b JOIN _rosters r USING (roster_id)
             WHERE {IN_HISTORY} AND EXISTS (
                 SELECT 1 FROM _entries e CROSS JOIN _matches m USING (battle_id, match)
                 WHERE e.battle_id = b.battle_id AND m.status = 'entered'
             )"
        );
        self.column(&sql, [])
    }

    pub fn tournament_ids(&self) -> Result<Vec<BattleId>> {
        self.column("SELECT battle_id FROM _tournaments ORDER BY 1", [])
    }

    pub fn list_battles(&self) -> Result<Table> {
        let sql =
            "SELECT battle_id, name, kind, status, seed, roster, rules, scenario, steps, winner_name, experiment_id,
                          started_at, finished_at, forked_from, forked_at, event
                   FROM battles ORDER BY battle_id";
        self.table(sql, [])
    }

    pub(super) fn battles(&self, condition: &str, params: impl Params) -> Result<Vec<BattleRow>> {
        let sql = format!(
            "SELECT b.*, ifnull(v.definition, '') AS definition, v.roster, v.winner_name,
                    EXISTS (SELECT 1 FROM _tournaments t WHERE t.battle_id = b.battle_id AND is_manual) AS is_manual
             FROM _battles b CROSS JOIN battles v USING (battle_id) WHERE {condition}"
        );
        let mut battles = self.all(&sql, params, read_battle)?;
        for battle in &mut battles {
            if let Some(fork) = &mut battle.fork {
                fork.earlier = self.earlier_inputs(battle.id)?;
            }
        }
        Ok(battles)
    }

    fn earlier_inputs(&self, battle: BattleId) -> Result<Vec<(u64, Inputs)>> {
        let sql =
            "SELECT last_step, seed, definition FROM _segments WHERE battle_id = ? ORDER BY 1";
        self.all(sql, [battle], |row| {
            let (last_step, seed, definition) = row.try_into()?;
            Ok((last_step, Inputs { seed, definition }))
        })
    }
}

impl Writer<'_> {
    pub fn add_battle(&self, new: NewBattle) -> Result<BattleId> {
        let execute = |sql: &str, values: &[&dyn rusqlite::ToSql]| {
            self.connection.prepare_cached(sql)?.execute(values)
        };
        let (setup, (experiment, varied)) = (new.setup, new.experiment.unzip());
        execute(
            "INSERT INTO _battles (
                 name, kind, engine_version, seed, title, roster_id, cast_checksum, planned_steps,
                 frames_every, keeps_strikes, experiment_id, forked_from, forked_at, started_at, event, steps
             ) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            params![
                new.name,
                setup.kind,
                setup.engine_version,
                setup.seed,
                setup.title,
                setup.roster,
                setup.cast_checksum,
                setup.planned_steps,
                setup.frames_every,
                setup.keeps_strikes,
                experiment,
                new.fork.map(|fork| fork.parent),
                new.fork.map(|fork| fork.step),
                now(), new.event ], )?;
        let id = BattleId(self.connection.last_insert_rowid());
        let sql = "INSERT INTO _definitions VALUES (?, ?)";
        execute(sql, params![id, setup.definition])?;
        for (last_step, inputs) in new.fork.iter().flat_map(|fork| &fork.earlier) {
            let sql = "INSERT INTO _segments VALUES (?, ?, ?, ?)";
            execute(sql, params![id, last_step, inputs.seed, inputs.definition])?;
        }
        for (position, setting) in varied.unwrap_or_default().iter().enumerate() {
            let sql = "INSERT INTO _settings VALUES (?, ?, ?, ?)";
            execute(sql, params![id, position, setting.key, setting.value])?;
        }
        self.add_battle_files(id, new.files)?;
        self.insert_rows(id, new.opening)?;
        Ok(id)
    }

    /// Adds a batch to a battle, unless the battle has changed since the batch began. Returns whether it was added.
    pub fn append(&self, battle: &BattleRow, batch: &Batch) -> Result<bool> {
        let sql = "UPDATE _battles SET steps = ?, winner_seat = ?, finished_at = ?
                   WHERE battle_id = ? AND steps = ? AND planned_steps = ? AND finished_at ISNULL";
        let finished_at = batch.is_last().then(now);
        let values = params![
            batch.steps.end,
            batch.progress.champion(),
            finished_at,
            battle.id,
            batch.steps.start,
            battle.setup.planned_steps
        ];
        if self.connection.prepare_cached(sql)?.execute(values)? == 0 {
            return Ok(false);
        }
        self.insert_rows(battle.id, batch).map(|()| true)
    }

    /// Reopens a battle, with `steps` as its new planned total.
    pub fn replan(&self, battle: BattleId, steps: u64) -> Result<()> {
        let sql = "UPDATE _battles SET planned_steps = ?, finished_at = NULL WHERE battle_id = ?";
        self.connection.execute(sql, params![steps, battle])?;
        Ok(())
    }

    pub fn insert_rows(&self, battle: BattleId, batch: &Batch) -> Result<()> {
        // So many scattered rows would spill from the usual page cache, and be written twice.
        let tables = || batch.tables.iter();
        let mut lookups = tables().filter(|rows| rows.layout().role == TableRole::Lookup);
        if lookups.any(|rows| rows.count() > 4 * Batch::FULL_AT_ROWS) {
            self.connection.pragma_update(None, "cache_size", -80_000)?;
        }
        for rows in &batch.removed {
            self.remove(battle, &**rows)?;
        }
        tables().try_for_each(|rows| self.insert(battle, &**rows))
    }
}
