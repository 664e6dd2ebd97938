//! Describes a stored Swiss as a TRF, with its seeds for start numbers.

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::kinds::tournament::engine::Tournament;
use crate::kinds::tournament::engine::log::Entry;
use crate::kinds::tournament::engine::scoreboard::{Match, Status};
use crate::kinds::tournament::engine::swiss_pairing::PairedBy;
use crate::kinds::{Battle, duels};
use crate::message::Setting;
use crate::model::{
    Fighter, Points, Roster, Seat, Side, TRF_FACTS, TrfEvent, TrfPlayer, TrfResult, TrfRound, Value,
};
use crate::store::Store;

/// Up to the end of `last_round`, or else as it stands.
///
/// A round that has its Dutch pairs and no result is left for the next program to pair, since not all can read one that is in play.
pub fn export(store: &Store, battle: &Battle, last_round: Option<u32>) -> Result<TrfEvent> {
    let whole = battle
        .kind
        .check_entries
        .map(|_| Tournament::read(store, battle))
        .transpose()?;
    let Some((rounds, whole)) = whole.and_then(|whole| Some((whole.swiss_rounds()?, whole))) else {
        let cause = format!(
            "a TRF holds a Swiss, and battle {battle} is a {}",
            battle.kind
        );
        return Err(Error::usage(cause).hint(message!(
            "{} writes its matches as a table",
            Setting::Section.with("matches")
        )));
    };
    let is_untouched = |(_, one): (_, &Match)| {
        one.status == Status::Absent || !one.has_result() && one.paired_by == Some(PairedBy::Dutch)
    };
    let begun = whole
        .rounds_paired()
        .saturating_sub(whole.last_round().all(is_untouched).into());
    let written = last_round.unwrap_or(begun);
    if written > whole.rounds_paired() {
        let hint = message!(
            "give {} a number up to {}",
            Setting::Round,
            whole.rounds_paired()
        );
        return Err(Error::usage(format!("round {written} has no matches")).hint(hint));
    }
    let tournament = whole.after_round(written);
    let index_of = |seat: Seat| tournament.entrant(seat).seed as usize - 1;
    let mut players = players(store, battle, &tournament, written)?;
    let (entries, mut days) = (Entry::all(store, battle.id)?, vec![None; written as usize]);
    for one in tournament.scoreboard.matches() {
        let index = (one.round.number as usize).wrapping_sub(1);
        for seat in one.seats() {
            let round = players[index_of(seat)]
                .rounds
                .get_mut(index)
                .ok_or_else(|| Store::damaged(battle.id))?;
            *round = round_of(&tournament, one, seat);
        }
        let entry = entries.binary_search_by_key(&one.step.filter(|_| one.has_result()), |entry| {
            Some(entry.step)
        });
        if let Some((day, entry)) = days.get_mut(index).zip(entry.ok()) {
            *day = day.or(entries[entry].day());
        }
    }
    let mut last_rounds = vec![0; whole.entrants.len()];
    for one in whole
        .scoreboard
        .matches()
        .iter()
        .filter(|one| one.round.number <= begun)
    {
        one.seats()
            .for_each(|seat| last_rounds[seat.index()] = one.round.number);
    }
    for round in written + 1..=rounds {
        let gone = whole
            .seats()
            .filter(|seat| !whole.is_playing(*seat) && last_rounds[seat.index()] < round);
        let known = whole
            .scoreboard
            .matches()
            .iter()
            .filter(|one| one.round.number == round && one.status == Status::Absent);
        let known = known.filter_map(|one| Some((one.sides[0]?, one.absence_points)));
        let planned = whole
            .absences(round)
            .into_iter()
            .filter(|_| round > whole.rounds_paired());
        for (seat, points) in gone.map(|seat| (seat, 0)).chain(known).chain(planned) {
            let own = &mut players[index_of(seat)].rounds;
            own.resize(round as usize, TrfRound::Blank);
            own[round as usize - 1] = absence(&tournament, points);
        }
    }
    let points = tournament.settings.points;
    // Totals that are not the usual sums could be taken for a sign of other points.
    let is_adjusted = tournament
        .seats()
        .any(|seat| tournament.entrant(seat).adjustment != 0);
    Ok(TrfEvent {
        title: battle
            .name
            .clone()
            .unwrap_or_else(|| format!("Battle {}", battle.id)),
        players,
        rounds: Some(rounds),
        days,
        first_side: Some(tournament.settings.first_side),
        points,
        states_points: is_adjusted || points != Points::CHESS,
        avoided: tournament
            .avoided()
            .map(|pair| pair.map(index_of))
            .collect(),
    })
}

/// By seed, each as if it had missed every round.
fn players(
    store: &Store,
    battle: &Battle,
    tournament: &Tournament,
    rounds: u32,
) -> Result<Vec<TrfPlayer>> {
    let (roster, mut fighters) = (
        duels::roster(store, battle)?,
        store.seated_fighters(battle.id)?,
    );
    store.conform(&mut fighters, &roster)?;
    let mut places = vec![None; fighters.len()];
    tournament
        .table()
        .iter()
        .for_each(|line| places[line.seat.index()] = Some(line.place));
    // What was missing at the time, as a latecomer's rating is, may have been imported since.
    let today = store
        .roster_called(&roster.name)?
        .filter(|today| today.id != roster.id);
    let mut later = FxHashMap::default();
    if let Some(today) = &today {
        later.extend(
            store
                .fighters(today.id)?
                .into_iter()
                .map(|fighter| (fighter.career, (fighter, today))),
        );
    }
    let player = |seat: Seat| {
        let fighter = &fighters[seat.index()];
        let mut facts = facts_of(fighter, &roster)?;
        if let Some((fighter, today)) = later.get(&fighter.career) {
            let gaps = facts
                .iter_mut()
                .zip(facts_of(fighter, today)?)
                .filter(|(fact, _)| fact.is_empty());
            gaps.for_each(|(fact, known)| *fact = known);
        }
        Ok(TrfPlayer {
            line: 0,
            name: fighter.name.clone(),
            facts,
            points: Some(tournament.points(seat)),
            place: places[seat.index()],
            rounds: vec![TrfRound::Absent(TrfResult::Loss); rounds as usize],
        })
    };
    tournament.by_seed().into_iter().map(player).collect()
}

/// In the order of [`TRF_FACTS`], each from the attribute of its name or of a usual other one.
fn facts_of(fighter: &Fighter, roster: &Roster) -> Result<[String; 6]> {
    let values = fighter.values.unpack()?;
    let fact = |name: &str, width: usize| {
        let others = match name {
            "sex" => "gender",
            "rating" => "elo rtg",
            "federation" => "fed",
            "fide_id" => "fide fideid",
            "birth_date" => "born birthday date_of_birth dob",
            _ => "",
        };
        let mut names = std::iter::once(name).chain(others.split_whitespace());
        let column =
            names.find_map(|name| roster.attributes.iter().position(|own| own.name == name))?;
        let text = match (name, values.get(column)?) {
            (_, Value::Null) => return None,
            (_, Value::Number(number)) => format!("{number:.0}"),
            ("sex", Value::Text(text)) => text.get(..1)?.to_lowercase().replace('f', "w"),
            ("birth_date", Value::Text(text)) => text.replace('-', "/"),
            (_, Value::Text(text)) => text.clone(),
        };
        // A part of a value would be another value.
        Some(text).filter(|text| text.chars().count() <= width)
    };
    Ok(TRF_FACTS.map(|(name, [first, last])| fact(name, last + 1 - first).unwrap_or_default()))
}

fn round_of(tournament: &Tournament, one: &Match, seat: Seat) -> TrfRound {
    let Some(foe) = one.foe_of(seat) else {
        return if one.status == Status::Bye {
            TrfRound::Bye
        } else {
            absence(tournament, one.absence_points)
        };
    };
    let result = match (one.status, one.outcome.winner.map(|winner| winner == seat)) {
        (Status::Waiting | Status::Ready, _) => None,
        (Status::Forfeit, Some(true)) => Some(TrfResult::ForfeitWin),
        (Status::Forfeit, _) => Some(TrfResult::ForfeitLoss),
        (_, Some(true)) => Some(TrfResult::Win),
        (_, Some(false)) => Some(TrfResult::Loss),
        (_, None) => Some(TrfResult::Tie),
    };
    TrfRound::Game {
        foe: tournament.entrant(foe).seed as usize - 1,
        side: if one.sides[0] == Some(seat) {
            Side::A
        } else {
            Side::B
        },
        result,
    }
}

/// A TRF knows three worths of an absence. The player's total has any rest.
fn absence(tournament: &Tournament, points: i64) -> TrfRound {
    let worth = tournament.settings.points;
    TrfRound::Absent(match points {
        _ if points >= worth.win => TrfResult::Win,
        _ if points >= worth.tie && points > 0 => TrfResult::Tie,
        _ => TrfResult::Loss,
    })
}
