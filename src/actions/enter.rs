//! Enters results, withdrawals, amendments and undos in a tournament.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use super::find::{self, BattleRef};
use super::{FrontEnd, resume};
use crate::error::{Error, Result};
use crate::kinds::{Battle, EntryJob, EntryRequest, EntrySummary};
use crate::message::Action;
use crate::model::words::{count, shortlist};
use crate::model::{BattleId, Fighter};
use crate::ratings::{Origins, Seeding};
use crate::store::Store;

/// The battle named, if it takes entries.
pub fn find_tournament(store: &Store, named: &BattleRef) -> Result<Battle> {
    let battle = store.in_snapshot(|| find::battle(store, named))?;
    match battle.kind.check_entries {
        Some(_) => resume::check_version(&battle).map(|()| battle),
        None => Err(takes_no_entries(&battle)),
    }
}

fn takes_no_entries(battle: &Battle) -> Error {
    if battle.kind.is_imported() {
        let import = Action::ReplaceResults(battle.name.clone().unwrap_or_default());
        return Error::usage(format!("battle {battle} was imported from a file"))
            .hint(message!("change that, and use `{}`", import));
    }
    let kind = battle.kind;
    Error::usage(format!(
        "battle {battle} is a {kind}, and only a tournament takes results"
    ))
    .hint(message!("start one with `{}`", Action::StartManual))
}

/// What an undo would do. Nothing is written.
pub fn preview_undo(store: &Store, battle: &Battle) -> Result<EntrySummary> {
    let check = battle
        .kind
        .check_entries
        .ok_or_else(|| takes_no_entries(battle))?;
    let job = EntryJob {
        request: &EntryRequest::Undo,
        may_replace: false,
        rate: &|_| Ok(Vec::new()),
        progress: &|_, _| (),
    };
    Ok(check(store, battle, &job)?.summary)
}

/// Checks the request, and asks before other results are lost, with no lock held. The write lock is taken only to commit.
///
/// If somebody else has entered something meanwhile, the request is checked again, so that no entry is lost.
pub fn enter(
    front: &dyn FrontEnd,
    store: &Store,
    id: BattleId,
    request: &EntryRequest,
    may_replace: bool,
) -> Result<EntrySummary> {
    let mut agreed = Vec::new();
    loop {
        let (battle, checked) = store.in_snapshot(|| {
            let battle = find::by_id(store, id)?;
            let check = battle
                .kind
                .check_entries
                .ok_or_else(|| takes_no_entries(&battle))?;
            let rate = &|fighters: &[Fighter]| {
                let roster = battle.roster_name.as_deref().unwrap_or_default();
                Ok(
                    Seeding::of(store, roster, fighters, Origins::only_simulated_if(false))?
                        .ratings,
                )
            };
            // Only a pairing that is slow enough to tell of its progress gets a bar.
            let (bar, started) = (OnceCell::new(), Instant::now());
            let progress = &|paired: usize, all: usize| {
                if started.elapsed() > Duration::from_millis(200) {
                    bar.get_or_init(|| front.progress("Pairing", all as u64))(paired as u64);
                }
            };
            let checked = check(
                store,
                &battle,
                &EntryJob {
                    request,
                    may_replace,
                    rate,
                    progress,
                },
            )?;
            Ok((battle, checked))
        })?;
        if !checked.reopened.is_empty() && checked.reopened != agreed {
            agreed = checked.reopened;
            let lost = count(agreed.len(), "result");
            let question = Error::usage(format!("this takes back {lost} that rested on it"));
            front.confirm(question.details(shortlist(agreed.iter().cloned(), agreed.len())))?;
        }
        let is_stored = store.write(|writer| {
            if writer
                .battle(id)?
                .is_none_or(|now| now.steps != battle.steps)
            {
                return Ok(false);
            }
            if let Some(revision) = &checked.roster
                && !writer.add_revision(revision)?
            {
                return Ok(false);
            }
            if let EntryRequest::File(file) = request {
                writer.add_battle_files(id, file.input.as_slice())?;
            }
            let Some(batch) = &checked.batch else {
                return Ok(true);
            };
            // A correction or an undo opens a finished tournament again.
            writer.replan(id, battle.setup.planned_steps)?;
            writer
                .append(&battle, batch)?
                .then_some(true)
                .ok_or_else(|| Store::damaged(id))
        })?;
        if is_stored {
            return Ok(checked.summary);
        }
    }
}
