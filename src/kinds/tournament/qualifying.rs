//! What a stage takes over from earlier battles: their best fighters, their rules, and who plays.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::best_of_the_rest;
use super::rows::EntrantRow;
use super::settings::TournamentSettings;
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::duels::{Lineup, Standing};
use crate::message::{Action, Message, Setting};
use crate::model::FighterId;
use crate::model::definition::Source;
use crate::model::words::{count, first_few};
use crate::store::Store;

/// A fighter who comes from an earlier battle.
#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    /// In the present version of its roster.
    pub fighter: FighterId,
    /// The index of the battle that it comes from.
    pub group: usize,
    /// How many of its group come before it.
    pub tier: usize,
}

/// The best `advance` of each battle, or all, with every first before any second, and then the `best` of the next.
/// A fighter in several keeps its best tier.
pub fn qualifiers(
    store: &Store,
    battles: &[Battle],
    advance: Option<usize>,
    best: Option<usize>,
) -> Result<Vec<Qualifier>> {
    let mut all = Vec::new();
    for (group, battle) in battles.iter().enumerate() {
        let first = &battles[0];
        if battle.roster_name != first.roster_name {
            let cause = format!("battles {first} and {battle} are of different rosters");
            let hint = message!("give {} battles of one roster", Setting::FromBattle);
            return Err(Error::failed(cause).hint(hint));
        }
        let order = finishing_order(store, battle, advance)?;
        for (tier, fighter) in order.into_iter().enumerate() {
            all.push(Qualifier {
                fighter: store.latest_in_career(fighter)?,
                group,
                tier,
            });
        }
    }
    if let Some((tier, best)) = advance.zip(best) {
        for (group, fighter) in best_of_the_rest::choose(store, battles, tier, best)? {
            let fighter = store.latest_in_career(fighter)?;
            all.push(Qualifier {
                fighter,
                group,
                tier,
            });
        }
    }
    all.sort_by_key(|qualifier| qualifier.tier);
    let mut seen = FxHashSet::default();
    all.retain(|qualifier| seen.insert(qualifier.fighter));
    if let Some(roster) = battles
        .first()
        .and_then(|first| first.roster_name.as_deref())
    {
        find_in_roster(store, roster, &mut all)?;
    }
    Ok(all)
}

/// For a change to a finished battle. Which battles a stage came from is not stored, so this names the first that may have.
pub fn note_on_later_stage(store: &Store, battle: &Battle) -> Result<Option<Message>> {
    let sql = "SELECT min(battle_id) FROM _tournaments JOIN battles USING (battle_id)
               WHERE battle_id > ? AND roster = ? AND has_ranked_seeds AND seed_by ISNULL AND forked_from ISNULL";
    let later = store.value::<Option<_>>(sql, (battle.id, &battle.roster_name))?;
    let later = later.map(|id| store.battle(id)).transpose()?.flatten();
    Ok(later.map(|stage| {
        message!(
            "Battle {stage} keeps its fighters and its seeds, even if they qualified from the battle that you have just changed."
        )
    }))
}

/// An import may have taken out one who joined late, and another have brought its name back.
fn find_in_roster(store: &Store, roster: &str, qualifiers: &mut [Qualifier]) -> Result<()> {
    let Some(current) = store.roster_called(roster)? else {
        return Ok(());
    };
    let fighters = store.fighters(current.id)?;
    let is_gone = |one: &&mut Qualifier| {
        fighters
            .binary_search_by_key(&one.fighter, |fighter| fighter.id)
            .is_err()
    };
    for qualifier in qualifiers.iter_mut().filter(is_gone) {
        let name: String = store.value(
            "SELECT name FROM _fighters WHERE fighter_id = ?",
            [qualifier.fighter],
        )?;
        let Ok(namesake) = fighters
            .iter()
            .filter(|fighter| fighter.name == name)
            .exactly_one()
        else {
            let cause = format!("the roster `{roster}` no longer has {name}, who would go on");
            return Err(
                Error::failed(cause).hint("put that name in its file, and import the file again")
            );
        };
        qualifier.fighter = namesake.id;
    }
    Ok(())
}

/// A stage goes on under the rules of those before it, which have to be the same.
pub fn shared_rules(battles: &[Battle]) -> Result<Option<Source>> {
    let differs = |battle: &&Battle| battle.setup.definition != battles[0].setup.definition;
    if let Some(other) = battles.iter().find(differs) {
        let cause = format!("battles {} and {other} have different rules", battles[0]);
        return Err(Error::usage(cause).hint(message!(
            "choose those of this one with {}, or give {}",
            Setting::Rules,
            Setting::Manual
        )));
    }
    Ok(battles.first().map(Battle::definition))
}

/// The settings of the earlier battles, or none unless all are tournaments.
pub fn settings_of(store: &Store, battles: &[Battle]) -> Result<Vec<TournamentSettings>> {
    let are_tournaments = battles
        .iter()
        .all(|battle| battle.kind.check_entries.is_some());
    let tournaments = battles.iter().filter(|_| are_tournaments);
    tournaments
        .map(|battle| TournamentSettings::read(store, battle))
        .collect()
}

/// The fighters who advance from one battle, the best first, without those who have withdrawn.
fn finishing_order(
    store: &Store,
    battle: &Battle,
    advance: Option<usize>,
) -> Result<Vec<FighterId>> {
    if !battle.kind.has_fighters() {
        let kind = battle.kind;
        let cause = format!("battle {battle} is a {kind}, which has no fighters");
        let hint = message!("give {} a battle with standings", Setting::FromBattle);
        return Err(Error::usage(cause).hint(hint));
    }
    if battle.kind.is_imported() {
        let cause = format!("battle {battle} is imported results, which have no places");
        return Err(Error::usage(cause).hint(message!(
            "take their roster with {}, and give {}",
            Setting::Roster,
            Setting::SeedBy.with("history")
        )));
    }
    if !battle.is_finished() {
        let cause = format!("battle {battle} is unfinished, after {}", battle.progress());
        let hint = message!("finish it first: `{}`", Action::Resume(battle.id.0));
        return Err(Error::failed(cause).hint(hint));
    }
    let lineup = Lineup::read(store, battle)?;
    let mut standings = Standing::of_entrants(store, battle.id)?;
    let withdrawn = EntrantRow::withdrawn(store, battle.id)?;
    standings.retain(|standing| !withdrawn.contains(&standing.seat));
    standings.sort_by_key(|standing| standing.place);
    let cut = advance.unwrap_or(standings.len());
    if cut > standings.len() {
        let fighters = count(standings.len(), "fighter");
        let cause = format!("{cut} cannot advance from battle {battle}, which has {fighters}");
        return Err(
            Error::usage(cause).hint(message!("give {} a smaller number", Setting::Advance))
        );
    }
    if let Some(place) = standings.get(cut).and_then(|first_out| first_out.place)
        && standings[cut - 1].place == Some(place)
    {
        let sharing = standings.iter().filter(|one| one.place == Some(place));
        let names = sharing.map(|standing| &lineup.at(standing.seat).name);
        let all = standings.partition_point(|standing| standing.place <= Some(place));
        let cause = format!(
            "place {place} of battle {battle} is shared by {}, and not all of them can advance",
            first_few(names, 12)
        );
        let settle = message!(
            "settle it with `{} {} NAME...`, the best first",
            Action::Amend(battle.id.0),
            Setting::Order
        );
        let widen = message!(
            "give {} {all} to take them all, or name the fighters with {}",
            Setting::Advance,
            Setting::Pick
        );
        let hints = battle
            .kind
            .check_entries
            .map(|_| settle)
            .into_iter()
            .chain([widen]);
        return Err(hints.fold(Error::failed(cause), Error::hint));
    }
    let fighter = |standing: &Standing| lineup.at(standing.seat).fighter;
    Ok(standings[..cut].iter().map(fighter).collect())
}
