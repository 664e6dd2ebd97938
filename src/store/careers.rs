//! Reading across battles. Forks and the battles of sweeps count in nobody's career.

use rusqlite::params;

use super::battles::IN_HISTORY;
use super::rosters::read_fighter;
use super::{Store, values};
use crate::error::Result;
use crate::model::{
    BattleId, Blows, CareerId, Fighter, FighterId, FighterRef, Score, Table, Tally,
};

/// The conditions that select battles from history.
#[derive(Clone, Debug, Default)]
pub struct HistoryFilter {
    /// RFC 3339, in UTC.
    pub since: Option<String>,
    pub kind: Option<&'static str>,
    pub roster: Option<String>,
}

const FILTERED: &str = "(?1 ISNULL OR b.started_at >= ?1) AND (?2 ISNULL OR b.kind = ?2)
                        AND (?3 ISNULL OR b.roster = ?3)";

/// A fighter through all versions of its roster, under its latest id and name.
#[derive(Clone, Debug)]
pub struct Career {
    pub id: CareerId,
    pub fighter: FighterId,
    pub name: String,
    pub roster: String,
}

/// A career's part in one battle in which it fought a duel, or won the title by forfeits.
pub struct Appearance {
    pub battle: BattleId,
    pub kind: String,
    /// The local day on which the battle was started.
    pub day: String,
    pub roster_version: u32,
    pub class: String,
    pub tally: Tally,
    pub place: Option<u32>,
    pub is_title: bool,
}

/// A career's record against one foe.
pub struct Rivalry {
    pub foe: CareerId,
    pub foe_id: FighterId,
    pub foe_name: String,
    pub tally: Tally,
}

/// One duel, from one fighter's side, which is `a` in the blows.
pub struct Meeting {
    pub battle: BattleId,
    pub kind: String,
    pub step: u64,
    pub tally: Tally,
    pub decided_by: Option<String>,
    pub blows: Option<Blows>,
    /// Only a match can have a date and a score.
    pub played_on: Option<String>,
    pub score: Option<Score>,
}

impl Store {
    /// The newest first.
    pub fn past_battles(&self, filter: &HistoryFilter) -> Result<Table> {
        let sql = format!(
            "SELECT battle_id, name, date(started_at, 'localtime') AS date, kind, status, roster, rules, scenario, steps, seed,
                    winner_name AS champion, started_at, finished_at
             FROM battles b WHERE {IN_HISTORY} AND {FILTERED} ORDER BY battle_id DESC"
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
                 WHERE {IN_HISTORY} AND {FILTERED} AND (s.wins + s.losses + s.ties > 0 OR s.seat = b.winner_seat) GROUP BY s.career_id
             ), ranked AS (
                 SELECT rank() OVER (ORDER BY titles DESC, wins DESC) AS place, * FROM totals WHERE wins + titles > 0
             )
             SELECT place, name, fighter_id, career_id, roster, titles, battles, wins, losses, ties
             FROM ranked WHERE place <= ?4 ORDER BY place, career_id"
        );
        let last_place = last_place.min(i64::MAX as usize);
        let values = params![filter.since, filter.kind, filter.roster, last_place];
        self.table(&sql, values)
    }

    /// The one career that a name or an id means, within a roster if one is given.
    pub fn career(&self, wanted: &FighterRef, roster: Option<&str>) -> Result<Career> {
        let id = match wanted {
            FighterRef::Id(id) => Some(*id),
            FighterRef::Name(_) => None,
        };
        let sql = "SELECT max(fighter_id), career_id, name, cells FROM _roster_fighters
                   WHERE (?1 ISNULL OR fighter_id = ?1) AND (?2 ISNULL OR roster = ?2) GROUP BY career_id, name";
        let candidates = self.all(sql, params![id, roster], read_fighter)?;
        let describe = |fighter: &Fighter| {
            let sql = "SELECT roster FROM _roster_fighters WHERE fighter_id = ?";
            let roster: String = self.value(sql, [fighter.id]).unwrap_or_default();
            format!("in {roster}: {}", fighter.sketch())
        };
        self.career_with_id(candidates[wanted.find(&candidates, describe)?].career)
    }

    pub fn has_career(&self, id: CareerId) -> Result<bool> {
        self.value(
            "SELECT EXISTS (SELECT 1 FROM _fighters WHERE career_id = ?)",
            [id],
        )
    }

    pub fn career_with_id(&self, id: CareerId) -> Result<Career> {
        let sql =
            "SELECT fighter_id, f.name, r.name FROM _fighters f JOIN _rosters r USING (roster_id)
                   WHERE career_id = ? ORDER BY fighter_id DESC LIMIT 1";
        let mut statement = self.connection.prepare_cached(sql)?;
        let (fighter, name, roster) = statement.query_row([id], |row| row.try_into())?;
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
        let sql = format!(
            "SELECT s.wins, s.losses, s.ties, s.battle_id, b.kind, date(b.started_at, 'localtime'), r.version, s.class, s.place, s.seat IS b.winner_seat
             FROM standings s CROSS JOIN _battles b USING (battle_id) CROSS JOIN _rosters r USING (roster_id)
             WHERE s.career_id = ? AND {IN_HISTORY} AND (s.wins + s.losses + s.ties > 0 OR s.seat = b.winner_seat) ORDER BY s.battle_id"
        );
        self.all(&sql, [career], |row| {
            Ok(Appearance {
                tally: values::read_tally(row, 0)?,
                battle: row.get(3)?,
                kind: row.get(4)?,
                day: row.get(5)?,
                roster_version: row.get(6)?,
                class: row.get(7)?,
                place: row.get(8)?,
                is_title: row.get(9)?,
            })
        })
    }

    /// A career's record against each foe, who goes by the name and the id of their last duel.
    pub fn rivalries(&self, career: CareerId) -> Result<Vec<Rivalry>> {
        let sql = format!(
            "SELECT sum(result = 'win'), sum(result = 'loss'), sum(result = 'tie'), foe_career_id, max(foe_id), foe_name
             FROM duels JOIN _battles b USING (battle_id) WHERE career_id = ? AND {IN_HISTORY} GROUP BY foe_career_id"
        );
        self.all(&sql, [career], |row| {
            Ok(Rivalry {
                tally: values::read_tally(row, 0)?,
                foe: row.get(3)?,
                foe_id: row.get(4)?,
                foe_name: row.get(5)?,
            })
        })
    }

    /// In the order fought.
    pub fn meetings(&self, career: CareerId, foe: CareerId) -> Result<Vec<Meeting>> {
        let sql = format!(
            "SELECT result = 'win', result = 'loss', result = 'tie',
                 attack, guard, foe_attack, foe_guard, d.battle_id, d.kind, d.step, decided_by,
                 (SELECT played_on FROM matches WHERE battle_id = m.battle_id AND match = m.match),
                 m.a_seat IS NOT d.seat, m.a_score, m.b_score, m.halves
             FROM duels d JOIN _battles b USING (battle_id)
             LEFT JOIN _matches m ON m.battle_id = d.battle_id AND m.match = d.step
             WHERE career_id = ? AND foe_career_id = ? AND {IN_HISTORY}
             ORDER BY d.battle_id, d.step"
        );
        self.all(&sql, [career, foe], |row| {
            let is_side_b = row.get(12)?;
            Ok(Meeting {
                tally: values::read_tally(row, 0)?,
                blows: values::read_blows(row, 3)?,
                battle: row.get("battle_id")?,
                kind: row.get("kind")?,
                step: row.get("step")?,
                decided_by: row.get("decided_by")?,
                played_on: row.get(11)?,
                score: values::read_score(row, [13, 14, 15])?
                    .map(|score| score.swapped_if(is_side_b)),
            })
        })
    }

    /// The pairs who met in both battles with different results, from the side of the one seated first in `a`.
    pub fn flipped(&self, a: BattleId, b: BattleId) -> Result<Table> {
        let sql = "SELECT b.name, b.career_id, b.foe_name, b.foe_career_id, a.result AS a_result, b.result AS b_result, a.step AS a_step, b.step AS b_step
                   FROM duels a JOIN duels b USING (career_id, foe_career_id)
                   WHERE a.battle_id = ? AND b.battle_id = ? AND a.seat < a.foe_seat AND a.result != b.result ORDER BY a.step, b.step";
        self.table(sql, [a, b])
    }
}
