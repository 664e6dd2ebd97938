//! Experiments, and the values that they give their battles.

use super::{Store, Writer};
use crate::error::Result;
use crate::model::definition::Override;
use crate::model::time::now;
use crate::model::{BattleId, BattleRow, ExperimentId, Table};

impl Store {
    pub fn list_experiments(&self) -> Result<Table> {
        self.table("SELECT * FROM experiments ORDER BY experiment_id", [])
    }

    pub fn unfinished_experiments(&self) -> Result<Vec<ExperimentId>> {
        let sql = "SELECT experiment_id FROM experiments WHERE finished < battles ORDER BY 1";
        self.column(sql, [])
    }

    /// The values that a sweep gave this battle.
    pub fn varied(&self, battle: BattleId) -> Result<Vec<Override>> {
        let sql = "SELECT key, value FROM _settings WHERE battle_id = ? ORDER BY position";
        self.all(sql, [battle], |row| {
            let (key, value) = row.try_into()?;
            Ok(Override { key, value })
        })
    }

    /// The names that an experiment's results are grouped by, as given when it was started.
    pub fn grouping(&self, id: ExperimentId) -> Result<Vec<String>> {
        let sql = "SELECT grouped_by FROM _experiments WHERE experiment_id = ?";
        let names: String = self.value(sql, [id])?;
        Ok(names.split_terminator(',').map(str::to_owned).collect())
    }

    /// The battles of an experiment in order, or none if there is no such experiment.
    pub fn experiment(&self, id: ExperimentId) -> Result<Vec<BattleRow>> {
        self.battles("b.experiment_id = ? ORDER BY b.battle_id", [id])
    }
}

impl Writer<'_> {
    pub fn add_experiment(&self, grouping: &[String]) -> Result<ExperimentId> {
        let sql = "INSERT INTO _experiments (grouped_by, started_at) VALUES (?, ?)";
        self.connection.execute(sql, [grouping.join(","), now()])?;
        Ok(ExperimentId(self.connection.last_insert_rowid()))
    }
}
