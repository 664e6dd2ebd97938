//! Reading across battles. The battles of sweeps are experiments, and count in nobody's career.

use itertools::Itertools;
use rusqlite::{Row, params};

use super::rosters::read_fighter;
use super::{Store, values};
use crate::error::Result;
use crate::model::{
    BattleId, Blows, CareerId, DecidedBy, Fighter, FighterId, FighterRef, Seat, Table, Tally,
};

#[derive(Clone, Debug, Default)]
pub struct HistoryFilter {
    /// RFC 3339, in UTC.
    pub since: Option<String>,
    pub kind: Option<&'static str>,
    pub roster: Option<String>,
}

const FILTERED: &str =
    "b.experiment_id ISNULL AND (?1 ISNULL OR b.started_at >= ?1) AND (?2 ISNULL OR b.kind = ?2)
                        AND (?3 ISNULL OR b.roster = ?3)";

/// A fighter through all versions of its roster, under its latest id and name.
#[derive(Clone, Debug)]
pub struct Career {
    pub id: CareerId,
    pub fighter: FighterId,
    pub name: String,
    pub roster: String,
}

/// A career's part in one battle, which counts from its first duel.
pub struct Appearance {
    pub battle: BattleId,
    pub kind: String,
    pub started_at: String,
    pub roster_version: u32,
    pub seat: Seat,
    pub class: String,
    pub tally: Tally,
    pub place: Option<u32>,
    pub is_title: bool,
}

/// One duel, from one fighter's side, which is `a` in the blows.
pub struct Meeting {
    pub battle: BattleId,
    pub kind: String,
    pub step: u64,
    pub foe: CareerId,
    pub foe_id: FighterId,
    pub foe_name: String,
    pub tally: Tally,
    pub decided_by: Option<DecidedBy>,
    pub blows: Option<Blows>,
}

impl Store {
    /// The newest first.
    pub fn past_battles(&self, filter: &HistoryFilter) -> Result<Table> {
        let sql = format!(
            "SELECT battle_id, name, substr(started_at, 1, 10) AS date, kind, status, roster, rules, scenario, steps, seed,
                    winner_name AS champion, started_at, finished_at
             FROM battles b WHERE {FILTERED} ORDER BY battle_id DESC"
        );
        self.table(&sql, params![filter.since, filter.kind, filter.roster])
    }

    /// Careers by titles and then wins, down to this place.
    pub fn hall_of_fame(&self, filter: &HistoryFilter, last_place: usize) -> Result<Table> {
        let sql = format!(
            "WITH totals AS (
                 SELECT s.career_id, max(s.fighter_id) AS fighter_id, s.name, b.roster,
                        sum(s.seat IS b.winner_seat) AS titles, count(*) AS battles,
                        sum(s.wins) AS wins, sum(s.losses) AS losses, sum(s.ties) AS ties
                 FROM standings s CROSS JOIN battles b USING (battle_id)
                 WHERE {FILTERED} AND s.wins + s.losses + s.ties > 0 GROUP BY s.career_id
             ), ranked AS (
                 SELECT rank() OVER (ORDER BY titles DESC, wins DESC) AS place, * FROM totals WHERE wins + titles > 0
             )
             SELECT place, name, fighter_id, career_id, roster, titles, battles, wins, losses, ties
             FROM ranked WHERE place <= ?4 ORDER BY place, career_id"
        );
        self.table(
            &sql,
            params![
                filter.since,
                filter.kind,
                filter.roster,
                last_place.min(i64::MAX as usize)
            ],
        )
    }

    /// The one career that a name or an id means, within a roster if one is given.
    pub fn career(&self, wanted: &FighterRef, roster: Option<&str>) -> Result<Career> {
        let id = if let FighterRef::Id(id) = wanted {
            Some(*id)
        } else {
            None
        };
        let sql = "SELECT max(fighter_id), career_id, name, cells FROM _roster_fighters
                   WHERE (?1 ISNULL OR fighter_id = ?1) AND (?2 ISNULL OR roster = ?2) GROUP BY career_id, name";
        let candidates = self.all(sql, params![id, roster], read_fighter)?;
        let describe = |fighter: &Fighter| {
            let roster: String = self
                .value(
                    "SELECT roster FROM _roster_fighters WHERE fighter_id = ?",
                    [fighter.id],
                )
                .unwrap_or_default();
            format!("in {roster}: {}", fighter.sketch())
        };
        let id = candidates[wanted.find(&candidates, describe)?].career;
        let sql = "SELECT max(fighter_id), name, roster FROM _roster_fighters WHERE career_id = ?";
        let (fighter, name, roster) = self.connection.query_row(sql, [id], |row| row.try_into())?;
        Ok(Career {
            id,
            fighter,
            name,
            roster,
        })
    }

    /// The same fighter in the latest version that has it. An unknown id stays as it is.
    pub fn latest_in_career(&self, fighter: FighterId) -> Result<FighterId> {
        let sql = "SELECT ifnull(max(fighter_id), ?1) FROM _fighters
                   WHERE fighter_id >= ?1 AND career_id = (SELECT career_id FROM _fighters WHERE fighter_id = ?1)";
        self.value(sql, [fighter])
    }

    pub fn appearances(&self, career: CareerId) -> Result<Vec<Appearance>> {
        let sql = "SELECT s.battle_id, s.seat FROM _seats s CROSS JOIN _battles b USING (battle_id)
                   WHERE s.fighter_id IN (SELECT fighter_id FROM _fighters WHERE career_id = ?) AND b.experiment_id ISNULL ORDER BY 1";
        let seats: Vec<(BattleId, Seat)> = self.all(sql, [career], |row| row.try_into())?;
        let sql = "SELECT s.wins, s.losses, s.ties, b.kind, b.started_at, r.version, s.class, s.place, s.seat IS b.winner_seat
                   FROM standings s CROSS JOIN _battles b USING (battle_id) CROSS JOIN _rosters r USING (roster_id)
                   WHERE s.battle_id = ? AND s.seat = ? AND s.wins + s.losses + s.ties > 0";
        let appearance = |(battle, seat)| {
            self.all(sql, params![battle, seat], |row| {
                Ok(Appearance {
                    battle,
                    seat,
                    tally: values::read_tally(row, 0)?,
                    kind: row.get(3)?,
                    started_at: row.get(4)?,
                    roster_version: row.get(5)?,
                    class: row.get(6)?,
                    place: row.get(7)?,
                    is_title: row.get(8)?,
                })
            })
        };
        seats.into_iter().map(appearance).flatten_ok().collect()
    }

    /// In the order fought.
    pub fn meetings(&self, appearances: &[Appearance]) -> Result<Vec<Meeting>> {
        let sql = "SELECT result = 'win', result = 'loss', result = 'tie', attack, guard, foe_attack, foe_guard,
                          battle_id, kind, step, foe_career_id, foe_id, foe_name, decided_by
                   FROM duels WHERE battle_id = ? AND seat = ? ORDER BY step";
        let read = |row: &Row| {
            Ok(Meeting {
                tally: values::read_tally(row, 0)?,
                blows: values::read_blows(row, 3)?,
                battle: row.get("battle_id")?,
                kind: row.get("kind")?,
                step: row.get("step")?,
                foe: row.get("foe_career_id")?,
                foe_id: row.get("foe_id")?,
                foe_name: row.get("foe_name")?,
                decided_by: row.get("decided_by")?,
            })
        };
        appearances
            .iter()
            .map(|part| self.all(sql, params![part.battle, part.seat], read))
            .flatten_ok()
            .collect()
    }
}
