//! How the groups of a recorded royale did against each other.

use std::cmp::Reverse;

use super::rows::{Combat, Matchup};
use crate::error::{Error, Reason, Result};
use crate::kinds::Battle;
use crate::kinds::duels::groups::{By, Groups, WinRecord, heat_map, one_group_note};
use crate::kinds::duels::{self, Lineup, Standing};
use crate::message::Action;
use crate::model::{Table, Tally, WinRateBand, row};
use crate::report::{Chart, Section, tally_cells};
use crate::rules::Rules;
use crate::sorting::Ordered;
use crate::store::{EVERY, Store};

/// The fighters of a battle, grouped by these attributes or else by class.
pub fn groups(store: &Store, battle: &Battle, by: &[String]) -> Result<Groups> {
    let roster = duels::roster(store, battle)?;
    if By::attributes(by, &roster) != By::Class {
        let (rules, seated) = (
            Rules::load(battle.definition(), &[])?,
            store.seated_fighters(battle.id)?,
        );
        return Groups::by_attributes(&rules.changed(&roster.attributes, &seated)?, &roster, by);
    }
    let lineup = Lineup::read(store, battle)?;
    let names = lineup.classes.into_iter().map(|class| class.name).collect();
    let classes = lineup.contenders.iter().map(|one| one.class.index());
    Ok(Groups::disjoint(By::Class, names, classes))
}

/// Each fighter as a group of its own, with its record.
pub fn of_fighters(store: &Store, battle: &Battle) -> Result<(Groups, Vec<WinRecord>)> {
    let names = Lineup::read(store, battle)?.labels();
    let standings = Standing::all(store, battle.id)?;
    let record = |standing: &Standing| WinRecord {
        tally: standing.tally,
        variance: 0.0,
    };
    let groups = Groups::disjoint(By::Each, names, 0..standings.len());
    Ok((groups, standings.iter().map(record).collect()))
}

/// Each group's record against everyone outside it, and against each other group.
/// Classes have stored tallies, and other groups need a scan of the combats.
pub fn records(
    store: &Store,
    battle: &Battle,
    groups: &Groups,
) -> Result<(Vec<WinRecord>, Vec<Vec<WinRecord>>)> {
    let mut records = vec![WinRecord::default(); groups.count()];
    let mut matchups = vec![records.clone(); groups.count()];
    let mut add = |own: &[usize], foes: &[usize], tally: Tally| {
        for &group in own {
            if !foes.contains(&group) {
                records[group].tally += tally;
            }
            for &foe in foes.iter().filter(|&&foe| foe != group) {
                matchups[group][foe].tally += tally;
            }
        }
    };
    if groups.by == By::Class {
        for one in Matchup::all(store, battle.id)? {
            add(&[one.class.index()], &[one.foe.index()], one.tally);
        }
    } else {
        Combat::scan(store, battle.id, EVERY, |combat| {
            let (of_a, of_b) = combat.duel.tallies();
            let a = &groups.memberships[combat.duel.a.index()];
            let b = &groups.memberships[combat.duel.b.index()];
            add(a, b, of_a);
            add(b, a, of_b);
        })?;
    }
    Ok((records, matchups))
}

/// The groups that are large enough, the strongest first, and last those without a duel.
fn ranked(groups: &Groups, records: &[WinRecord]) -> Vec<usize> {
    let rate = |&group: &usize| Reverse(records[group].tally.win_rate().map(f64::to_bits));
    groups.large().ordered_by_key(rate).collect()
}

/// `groups` and `matchups`.
pub fn sections(groups: &Groups, records: &[WinRecord], pairs: &[Vec<WinRecord>]) -> [Section; 2] {
    let (ranked, names, basis) = (ranked(groups, records), &groups.names, groups.basis());
    let figures = |one: WinRecord| [tally_cells(one.tally), row![one.rate_cell()]].concat();
    let table = Table::new("group members wins losses ties win_rate", []);
    let mut overall = Section::new("groups", format!("Win rates by {basis}"), table);
    let table = Table::new("group foe wins losses ties win_rate", []);
    let mut matchups = Section::new("matchups", format!("Matchups by {basis}"), table);
    for &own in &ranked {
        let who = row![&names[own], groups.members[own].len()];
        overall.push_row([who, figures(records[own])]);
        for &foe in ranked.iter().filter(|&&foe| foe != own) {
            matchups.push_row([row![&names[own], &names[foe]], figures(pairs[own][foe])]);
        }
    }
    if let Some(heat) = heat_map(names, &ranked, &|own, foe| pairs[own][foe].tally.win_rate()) {
        let fought = ranked.iter().filter(|&&own| records[own].tally.duels() > 0);
        let bars = fought.map(|&own| (names[own].clone(), records[own].bar(false)));
        overall.charts.push(Chart::Rates(bars.collect()));
        matchups.charts.push(heat);
    }
    let note = match ranked.len() == 1 && records.iter().all(|one| one.tally.duels() == 0) {
        true => one_group_note(),
        false => "A tie is half a win. Combats within a group are left out.".into(),
    };
    [overall, matchups].map(|section| section.sparing("members ties losses wins").noting(&note))
}

/// Fails unless the battle is finished and every group that is large enough is within the band.
pub fn judge(
    battle: &Battle,
    groups: &Groups,
    records: &[WinRecord],
    band: WinRateBand,
) -> Result<String> {
    if !battle.is_finished() {
        let cause = format!("battle {battle} is unfinished, so it cannot pass");
        let hint = message!("finish it with `{}`", Action::Resume(battle.id.0));
        return Err(Error::new(Reason::CheckFailed, cause).hint(hint));
    }
    groups.judge_in_order(records, ranked(groups, records), band)
}
