//! Turns the form for a new battle into one.

pub mod form;
mod rehearsal;
mod roster;

use std::str::FromStr;

use axum::response::Response;
use itertools::Itertools;

use self::rehearsal::Rehearsal;
use self::roster::NewRoster;
use crate::actions::FrontEnd;
use crate::actions::cast::Pool;
use crate::actions::find::BattleRef;
use crate::actions::start::{self as starting, StartRequest, battle_name};
use crate::error::{Error, Result};
use crate::input::roster::SAMPLES;
use crate::kinds::SeedBy;
use crate::kinds::{BattleOptions, Kind, Stations, Tiebreak, TournamentOptions, read_sides};
use crate::message::Setting;
use crate::model::definition::{MAX_BYTES, Source};
use crate::model::{BattleId, Named, Seed, read_points};
use crate::rules::{Rules, Selection};
use crate::scenario::{MAX_TICKS, Scenario};
use crate::store::Access;
use crate::web::form::{WebForm, field_of, misread};
use crate::web::layout::address;
use crate::web::reply;
use crate::web::visit::Visit;

/// How many go on from each group of an event, or from one battle.
fn usual_advance(is_of_event: bool) -> usize {
    if is_of_event { 2 } else { 4 }
}

pub fn start(visit: &Visit) -> Result<Response> {
    let kind = form::offered(false).find(|kind| Some(kind.name) == visit.form.text("kind"));
    let kind = kind.ok_or_else(|| Error::usage("no kind of battle is chosen"))?;
    let form = &only_for(kind, &visit.form);
    let (from_event, from_battle) = (
        form.given(Setting::FromEvent),
        form.number(Setting::FromBattle)?,
    );
    let from_battles = Vec::from_iter(from_battle.map(|id| BattleRef::Id(BattleId(id))));
    let has_earlier = from_event.is_some() || from_battle.is_some();
    let mut options = options(form, kind)?;
    if has_earlier {
        options
            .advance
            .get_or_insert(usual_advance(from_event.is_some()));
    } else {
        options.tournament.is_manual =
            kind.check_entries.is_some() && form.given(Setting::Manual) != Some("no");
    }
    let (name, challengers) = (
        form.read_with(Setting::Name, battle_name)?,
        form.number(Setting::Challengers)?,
    );
    let seed = form.read_with(Setting::Seed, |text| {
        text.parse()
            .ok()
            .filter(|seed| *seed >= 0)
            .ok_or("give a whole number from 0 up")
    })?;
    // Before the names are stored.
    visit.read(|store| starting::check_name_is_free(store, name.as_deref()))?;

    let start_on = |front: &dyn FrontEnd, roster: Option<&str>, mut options: BattleOptions| {
        if let Some(name) =
            roster.filter(|_| !options.tournament.is_manual && options.rules.is_none())
        {
            let is_only_names = Pool::called(&front.open(Access::Read)?, name)?
                .roster
                .attributes
                .is_empty();
            options.rules = is_only_names.then(|| Rules::built_in("luck")).transpose()?;
        }
        let is_own = roster.is_some_and(|name| SAMPLES.iter().all(|(sample, ..)| *sample != name));
        let request = StartRequest {
            kind: Some(kind),
            seed: seed.map(Seed),
            name: name.as_deref(),
            event: form.given(Setting::Event),
            options,
            roster,
            condition: form.given(Setting::Where),
            selection: challengers
                .map(Selection::Drawn)
                .or(is_own.then_some(Selection::Everyone)),
            from_battles: &from_battles,
            from_event,
            ..StartRequest::default()
        };
        starting::start(front, &request).map(|(_, started)| started)
    };
    let needs_roster = kind.has_fighters() && !has_earlier;
    let roster = match needs_roster
        .then(|| NewRoster::of(&visit.form))
        .transpose()?
        .flatten()
    {
        Some(new) => {
            let (rehearsal, mut without_history) = (Rehearsal::of(visit)?, options.clone());
            without_history
                .tournament
                .seed_by
                .take_if(|by| *by == SeedBy::History);
            // Its faults are for the real import to tell, which may remember options that mend them.
            if let Ok(roster) = new.store(&rehearsal) {
                start_on(&rehearsal, Some(&roster), without_history)?;
            }
            Some(new.store(visit)?)
        }
        None if !needs_roster => None,
        None => Some(stored_roster(form, kind, &options)?.to_owned()),
    };
    let started = start_on(visit, roster.as_deref(), options)?;
    let ids = started.iter().map(|one| one.battle.id).collect_vec();
    visit.app.set_shared(&ids, form.text("shared").is_some())?;
    Ok(reply::done(
        visit,
        &match &started[..] {
            [_, second, ..] => address(
                "/event",
                &[("event", second.battle.event.as_deref().unwrap_or_default())],
            ),
            _ => format!("/battles/{}", ids.iter().format("")),
        },
    ))
}

/// The one that is chosen, or else a sample. An earlier evening's names would be a surprise.
fn stored_roster<'a>(form: &'a WebForm, kind: &Kind, options: &BattleOptions) -> Result<&'a str> {
    let [(participants, ..), (heroes, ..)] = SAMPLES;
    let is_of_heroes = match form.given(Setting::Rules) {
        Some(rules) => rules != "classic",
        None => !kind.eliminates && kind.check_entries.is_none(),
    };
    match form.given(Setting::Roster) {
        Some(name) => Ok(name),
        None if options.tournament.is_manual => {
            Err(Error::usage("there are no names yet")
                .hint("paste them, or choose a file or a roster"))
        }
        None => Ok(if is_of_heroes { heroes } else { participants }),
    }
}

/// Without the fields that the page hides for this kind, which a browser sends all the same.
fn only_for(kind: &Kind, form: &WebForm) -> WebForm {
    let others = crate::kinds::ALL.into_iter().flat_map(Kind::settings);
    let foreign = others
        .filter(|setting| !kind.settings().contains(setting))
        .map(field_of)
        .collect_vec();
    form.fields
        .iter()
        .filter(|(name, _)| !foreign.contains(name))
        .cloned()
        .collect()
}

fn options(form: &WebForm, kind: &Kind) -> Result<BattleOptions> {
    let own = form
        .text("definition")
        .map(|text| match text.len() as u64 > MAX_BYTES {
            true => Err(Error::usage(
                "your own rules or scenario are longer than 1 MiB",
            )),
            false => Ok(Source::new("your own text", text)),
        });
    let named = |setting, built_in: fn(&str) -> Result<Source>, is_taken: bool| {
        own.clone()
            .filter(|_| is_taken)
            .or(form.given(setting).map(built_in))
            .transpose()
    };
    let positive = |setting, most: u64| {
        let read = |text: &str| {
            text.parse()
                .ok()
                .filter(|number| (1..=most).contains(number))
        };
        form.read_with(setting, |text| {
            read(text).ok_or(format!("give a whole number from 1 to {most}"))
        })
    };
    let changes = form
        .given(Setting::Set)
        .unwrap_or_default()
        .lines()
        .filter(|line| !line.trim().is_empty());
    Ok(BattleOptions {
        rules: named(Setting::Rules, Rules::built_in, kind.has_fighters())?,
        scenario: named(Setting::Scenario, Scenario::built_in, !kind.has_fighters())?,
        overrides: changes
            .map(|line| {
                line.parse()
                    .map_err(|fault: String| misread(Setting::Set, line, &fault))
            })
            .try_collect()?,
        keeps_strikes: false,
        ticks: positive(Setting::Ticks, MAX_TICKS)?,
        frames_every: positive(Setting::FramesEvery, MAX_TICKS)?,
        tournament: tournament_options(form)?,
        advance: positive(Setting::Advance, 1 << 16)?.map(|many| many as usize),
        best: form.number(Setting::Best)?.filter(|many| *many > 0),
        groups: form.number(Setting::Groups)?,
    })
}

fn tournament_options(form: &WebForm) -> Result<TournamentOptions> {
    let tiebreak = |name: &str| {
        Tiebreak::from_name(&name.trim().to_lowercase())
            .ok_or_else(|| format!("choose from {}", Tiebreak::ALL.iter().join(", ")))
    };
    let tiebreaks = form.read_with(Setting::Tiebreak, |text| {
        text.split(',').map(tiebreak).try_collect()
    })?;
    Ok(TournamentOptions {
        best_of: form.number(Setting::BestOf)?,
        finals_best_of: form.number(Setting::FinalsBestOf)?,
        has_third_place: form.given(Setting::ThirdPlace).is_some(),
        has_no_reset: form.given(Setting::NoReset).is_some(),
        rounds: form.number(Setting::Rounds)?,
        legs: form.number(Setting::Legs)?,
        points: form.read_with(Setting::Points, FromStr::from_str)?,
        bye_points: form.read_with(Setting::ByePoints, read_points)?,
        sides: form.read_with(Setting::Sides, read_sides)?,
        is_held: form.given(Setting::Hold).is_some(),
        stations: form
            .number(Setting::Stations)?
            .map(|count| Stations { first: 1, count }),
        seed_by: form.read_with(Setting::SeedBy, FromStr::from_str)?,
        tiebreaks: tiebreaks.unwrap_or_default(),
        ..TournamentOptions::default()
    })
}
