//! The dated matches that a roster has already, so that a file which has grown stores none twice.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::kinds::results::KIND;
use crate::model::{BattleId, CareerId, Score, Side, SideOrder};
use crate::store::Store;

/// A match on a known day.
#[derive(Clone, Copy)]
pub struct DatedMatch {
    pub day: NaiveDate,
    pub careers: [CareerId; 2],
    pub winner: Option<Side>,
    pub score: Option<Score>,
}

/// A day and two careers, the lower first.
type DayAndPair = (NaiveDate, [CareerId; 2]);

/// A roster's stored matches by day and pair, each with whether its sides are in the order of play.
#[derive(Default)]
pub struct KnownMatches(FxHashMap<DayAndPair, Vec<(DatedMatch, bool)>>);

impl DatedMatch {
    fn key(&self) -> DayAndPair {
        let [a, b] = self.careers;
        (self.day, if a.0 < b.0 { [a, b] } else { [b, a] })
    }

    fn winner(&self) -> Option<CareerId> {
        Some(self.careers[usize::from(self.winner? == Side::B)])
    }

    /// The higher number first.
    fn score(&self) -> Option<Score> {
        self.score.map(Score::higher_first)
    }
}

impl KnownMatches {
    /// The entered and imported matches of a roster, except those of the battle that is being imported again.
    pub fn of_roster(store: &Store, roster: &str, except: Option<BattleId>) -> Result<Self> {
        let mut known = Self::default();
        let sql = "SELECT m.played_on, a.career_id, b.career_id, m.winner_seat = m.a_seat, CAST(2 * m.a_score AS INTEGER), CAST(2 * m.b_score AS INTEGER)
                   FROM matches m
                   JOIN _seats a ON a.battle_id = m.battle_id AND a.seat = m.a_seat
                   JOIN _seats b ON b.battle_id = m.battle_id AND b.seat = m.b_seat
                   WHERE m.battle_id = ? AND m.status IN ('entered', 'forfeit') AND m.played_on NOTNULL";
        type Columns = (
            String,
            CareerId,
            CareerId,
            Option<bool>,
            Option<u64>,
            Option<u64>,
        );
        let battles = store.history(None, Some(roster))?;
        for battle in battles.iter().filter(|battle| Some(battle.id) != except) {
            let rows: Vec<Columns> = store.all(sql, [battle.id], |row| row.try_into())?;
            for (day, a, b, has_a_won, of_a, of_b) in rows {
                let day = day.parse().map_err(|_| Store::damaged(battle.id))?;
                let winner = has_a_won.map(|has_won| if has_won { Side::A } else { Side::B });
                let one = DatedMatch {
                    day,
                    careers: [a, b],
                    winner,
                    score: of_a
                        .zip(of_b)
                        .and_then(|halves| Score::from_halves(halves.into())),
                };
                // A tournament gives a match the sides of its fixture.
                let has_true_sides = battle.setup.kind == KIND.name;
                let of_the_day = known.0.entry(one.key()).or_default();
                of_the_day.push((one, has_true_sides));
            }
        }
        Ok(known)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Removes the stored match that this row repeats, if any. One row claims one match, as a pair may play twice a day.
    pub fn claim(&mut self, row: DatedMatch, side_order: SideOrder) -> bool {
        let Some(of_the_day) = self.0.get_mut(&row.key()) else {
            return false;
        };
        let may_be = |(own, has_true_sides): &(DatedMatch, bool)| {
            // With the sides swapped it is the return game, unless a distinctive score is the same.
            let is_distinctive = row.score().is_some_and(|score| score.wholes[0] > 1);
            let is_return = side_order == SideOrder::Fixed
                && *has_true_sides
                && own.careers != row.careers
                && !is_distinctive;
            own.winner() == row.winner() && !is_return
        };
        let same_score = |one: &(DatedMatch, bool)| may_be(one) && one.0.score() == row.score();
        let no_score =
            |one: &(DatedMatch, bool)| may_be(one) && one.0.score.and(row.score).is_none();
        let found = of_the_day.iter().position(same_score);
        let found = found.or_else(|| of_the_day.iter().position(no_score));
        found.map(|at| of_the_day.swap_remove(at)).is_some()
    }

    /// Whether the pair has a match on that day that no row has claimed.
    pub fn has_another(&self, row: DatedMatch) -> bool {
        self.0.get(&row.key()).is_some_and(|left| !left.is_empty())
    }
}
