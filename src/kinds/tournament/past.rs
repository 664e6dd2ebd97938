//! Reads a stored tournament back, and refuses rows that cannot be one.

use itertools::Itertools;
use rusqlite::Row;

use super::amendment_rows::AmendmentRow;
use super::engine::entrants::EntrantStatus;
use super::engine::log::Entry;
use super::engine::scoreboard::Status;
use super::engine::{StoredInputs, Tournament};
use super::rows::{EntrantRow, MatchRow, Pairing};
use super::settings::{Tiebreak, TournamentFormat, TournamentOptions, TournamentSettings};
use super::{TournamentPlan, field};
use crate::error::Result;
use crate::kinds::duels::DuelResult;
use crate::kinds::duels::rows::Seats;
use crate::kinds::{Battle, BattleProgress, Stations};
use crate::model::{BattleId, BattleRow, MatchId, Named, Points, Seat, Side};
use crate::store::{EVERY, Record, Store};

/// Reads stored settings as options, so that they go through the same checks as new ones.
fn read_options(row: &Row) -> rusqlite::Result<Option<TournamentOptions>> {
    let win: Option<i64> = row.get("win_points")?;
    let points = match (win, row.get("tie_points")?, row.get("loss_points")?) {
        (Some(win), Some(tie), Some(loss)) => Some(Points::new([win, tie, loss])),
        _ => None,
    };
    let tiebreaks: Option<String> = row.get("tiebreaks")?;
    let tiebreaks = tiebreaks.iter().flat_map(|names| names.split(','));
    let Some(tiebreaks) = tiebreaks.map(Tiebreak::from_name).collect() else {
        return Ok(None);
    };
    let stations = Option::zip(row.get("first_station")?, row.get("stations")?);
    let seed_by: Option<String> = row.get("seed_by")?;
    let first_side: String = row.get("first_side")?;
    let options = TournamentOptions {
        first_side: Side::from_name(&first_side),
        sides: Option::zip(row.get("a_side")?, row.get("b_side")?).map(Into::into),
        bye_points: row.get("bye_points")?,
        is_held: row.get("is_held")?,
        stations: stations.map(|(first, count)| Stations { first, count }),
        seed_by: seed_by.and_then(|text| text.parse().ok()),
        best_of: row.get("best_of")?,
        finals_best_of: row.get("finals_best_of")?,
        is_manual: row.get("is_manual")?,
        has_third_place: row.get::<_, Option<bool>>("has_third_place")? == Some(true),
        has_no_reset: row.get::<_, Option<bool>>("has_reset")? == Some(false),
        rounds: row.get("rounds")?,
        legs: row.get("legs")?,
        points,
        tiebreaks,
    };
    Ok(points.is_none_or(Points::are_in_order).then_some(options))
}

impl TournamentSettings {
    pub fn read(store: &Store, battle: &Battle) -> Result<Self> {
        let size = field::opening_size(store, battle.id)?;
        let sql = "SELECT * FROM _tournaments WHERE battle_id = ?";
        let mut rows = store.all(sql, [battle.id], |row| Ok(read_options(row).ok().flatten()))?;
        let options = rows.pop().flatten().filter(|_| size >= 2);
        let stored = TournamentFormat::from_name(battle.kind.name).zip(options);
        let settings = stored.and_then(|(format, options)| Self::new(format, &options, size).ok());
        let settings = settings.ok_or_else(|| Store::damaged(battle.id))?;
        let sql = "SELECT has_ranked_seeds, given_rounds FROM _tournaments WHERE battle_id = ?";
        let derived = store.all(sql, [battle.id], |row| row.try_into())?.pop();
        let (has_ranked_seeds, given_rounds) = derived.unwrap_or_default();
        Ok(Self {
            engine_version: battle.setup.engine_version,
            has_ranked_seeds,
            given_rounds,
            ..settings
        })
    }
}

impl StoredInputs {
    /// Up to the battle's last step.
    pub fn read(store: &Store, battle: &Battle, mut entries: Vec<Entry>) -> Result<Self> {
        let seats = Seats::read(store, battle.id)?;
        let fits = |&Pairing { pair: (a, b), .. }: &Pairing| {
            seats.has(a) && b.is_none_or(|b| seats.has(b))
        };
        entries.retain(|entry| entry.step <= battle.steps);
        Ok(Self {
            battle: battle.id,
            entries: entries.into(),
            pairings: store.collect(battle.id, 0..=battle.steps, fits)?.into(),
            verifies_pairings: false,
        })
    }
}

impl Tournament {
    /// As it stands. Only one that was amended has to be replayed, since its matches do not say all.
    pub fn read(store: &Store, battle: &Battle) -> Result<Self> {
        if store.count_rows(battle.id, AmendmentRow::LAYOUT)? > 0 {
            return Ok(TournamentPlan::recall(store, battle)?
                .after(battle, battle.steps)?
                .tournament);
        }
        let seats = Seats::read(store, battle.id)?;
        let fits = |MatchRow(_, one): &MatchRow| {
            let is_open = matches!(one.status, Status::Waiting | Status::Ready);
            let winner = one.outcome.winner;
            one.seats().all(|seat| seats.has(seat))
                && winner.is_none_or(|winner| one.seats().contains(&winner))
                && is_open != one.is_decided()
        };
        let stored = store.collect(battle.id, EVERY, fits)?;
        let has_no_gap = stored.iter().zip(1..).all(|(row, id)| row.0 == MatchId(id));
        let matches = stored.into_iter().map(|MatchRow(_, one)| one).collect();
        let settings = TournamentSettings::read(store, battle)?;
        let mut tournament = Self::of(settings, seats.count(), matches);
        for seat in EntrantRow::withdrawn(store, battle.id)? {
            if !seats.has(seat) {
                return Err(Store::damaged(battle.id));
            }
            tournament.entrants[seat.index()].status = EntrantStatus::Withdrawn;
        }

        let rounds = tournament.scoreboard.matches().iter().map(|one| one.round);
        let follows_bracket = tournament.bracket.as_ref().is_none_or(|bracket| {
            let fixtures = bracket.fixtures.iter();
            let needed = fixtures
                .filter(|fixture| !fixture.is_reset() || rounds.len() == bracket.fixtures.len());
            needed.map(|fixture| fixture.round).eq(rounds.clone())
        });
        if !has_no_gap || !follows_bracket {
            return Err(Store::damaged(battle.id));
        }
        Ok(tournament)
    }
}

/// Counts progress in matches, since a correction or an undo is a step too.
pub fn progress(store: &Store, battle: &BattleRow) -> Result<BattleProgress> {
    let sql = "SELECT count(step), count(*) FROM _matches WHERE battle_id = ? AND status NOT IN ('bye', 'absent')";
    let counts = store.all(sql, [battle.id], |row| row.try_into())?;
    let (done, known): (u64, u64) = counts.into_iter().next().unwrap_or_default();
    let sql = "SELECT ifnull(max(
               max(ifnull(amended_rounds, rounds) - ifnull((SELECT round FROM _matches WHERE battle_id = ?1 ORDER BY match DESC), 0), 0)
               * (SELECT count(*) / 2 FROM _scores WHERE battle_id = ?1 AND NOT has_withdrawn)
           ), 0) FROM _tournaments WHERE battle_id = ?1";
    let to_be_paired: u64 = store.value(sql, [battle.id])?;
    let planned = known.saturating_add(to_be_paired);
    Ok(BattleProgress {
        done,
        planned,
        noun: "match",
    })
}

pub fn duels(store: &Store, battle: BattleId, each: &mut dyn FnMut(DuelResult)) -> Result<()> {
    let seats = Seats::read(store, battle)?;
    // `None` for a damaged row, and `Some(None)` for a match that is no duel.
    let result = |row: &Row| {
        let is_entered = match Status::from_name(row.get_ref(0).ok()?.as_str().ok()?)? {
            Status::Entered => true,
            Status::Played => false,
            Status::Waiting | Status::Ready | Status::Forfeit | Status::Bye | Status::Absent => {
                return Some(None);
            }
        };
        let (_, number, step, a, b, winner, day): (
            String,
            _,
            _,
            _,
            _,
            Option<Seat>,
            Option<String>,
        ) = row.try_into().ok()?;
        let result = DuelResult {
            number,
            step,
            sides: [a, b],
            winner: winner.map(|winner| if winner == a { Side::A } else { Side::B }),
            is_entered,
            played_on: day.map(|day| day.parse()).transpose().ok()?,
        };
        (seats.has(a) && seats.has(b)).then_some(Some(result))
    };
    let sql = "SELECT v.status, match, m.step, v.a_seat, v.b_seat, v.winner_seat, v.played_on
               FROM matches v JOIN _matches m USING (battle_id, match) WHERE battle_id = ? ORDER BY match";
    let are_sound = store.all(sql, [battle], |row| {
        Ok(result(row).map(|result| result.map(&mut *each)).is_some())
    })?;
    match are_sound.contains(&false) {
        true => Err(Store::damaged(battle)),
        false => Ok(()),
    }
}
