//! The dated matches that a roster has already, so that a file which has grown stores none twice.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::model::{BattleId, CareerId, Side};
use crate::store::Store;

/// A match by its day, its two careers with the lower first, and its winner.
type Key = (NaiveDate, [CareerId; 2], Option<CareerId>);

/// The scores of the matches under each key, in the order of its careers.
#[derive(Default)]
pub struct KnownMatches(FxHashMap<Key, Vec<Option<[u32; 2]>>>);

fn in_order(
    day: NaiveDate,
    [a, b]: [CareerId; 2],
    winner: Option<Side>,
    score: Option<[u32; 2]>,
) -> (Key, Option<[u32; 2]>) {
    let winner = winner.map(|side| if side == Side::A { a } else { b });
    match a.0 < b.0 {
        true => ((day, [a, b], winner), score),
        false => ((day, [b, a], winner), score.map(|[x, y]| [y, x])),
    }
}

impl KnownMatches {
    /// Those that were entered or imported, but for the ones of the battle that is being imported again.
    pub fn of_roster(store: &Store, roster: &str, except: Option<BattleId>) -> Result<Self> {
        let mut known = Self::default();
        let sql = "SELECT m.played_on, a.career_id, b.career_id, m.winner_seat = m.a_seat, m.a_score, m.b_score
                   FROM matches m
                   JOIN _seats a ON a.battle_id = m.battle_id AND a.seat = m.a_seat
                   JOIN _seats b ON b.battle_id = m.battle_id AND b.seat = m.b_seat
                   WHERE m.battle_id = ? AND m.status IN ('entered', 'forfeit') AND m.played_on NOTNULL";
        for battle in store
            .history(None, Some(roster))?
            .iter()
            .filter(|battle| Some(battle.id) != except)
        {
            for row in store.all(sql, [battle.id], |row| row.try_into())? {
                let (day, a, b, has_a_won, of_a, of_b): (
                    String,
                    _,
                    _,
                    Option<bool>,
                    Option<u32>,
                    Option<u32>,
                ) = row;
                let day = day.parse().map_err(|_| Store::damaged(battle.id))?;
                let winner = has_a_won.map(|has_won| if has_won { Side::A } else { Side::B });
                let (key, score) = in_order(day, [a, b], winner, of_a.zip(of_b).map(Into::into));
                known.0.entry(key).or_default().push(score);
            }
        }
        Ok(known)
    }

    /// Whether this is one of them. Each answers for one row only, since a pair may play twice in a day.
    pub fn claim(
        &mut self,
        day: NaiveDate,
        careers: [CareerId; 2],
        winner: Option<Side>,
        score: Option<[u32; 2]>,
    ) -> bool {
        let (key, score) = in_order(day, careers, winner, score);
        let Some(scores) = self.0.get_mut(&key) else {
            return false;
        };
        let found = scores.iter().position(|own| *own == score);
        let found = found.or_else(|| {
            scores
                .iter()
                .position(|own| own.is_none() || score.is_none())
        });
        found.map(|at| scores.swap_remove(at)).is_some()
    }
}
