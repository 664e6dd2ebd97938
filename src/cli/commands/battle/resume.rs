//! Picks a stored battle up again, and lengthens a landscape.

use itertools::Itertools;

use super::Args;
use super::play::Ready;
use crate::battle::recall;
use crate::cli::args::database::{Database, choose_battle};
use crate::cli::args::flags;
use crate::cli::ui::{prompt, signals, terminal};
use crate::error::{Error, Result};
use crate::kinds::landscape::report::Lifeline;
use crate::kinds::{self, Plan};
use crate::model::words::same_name;
use crate::model::{Battle, BattleKind};
use crate::scenario::Schedule;
use crate::store::{Access, BattleRef, Store};

/// `None` if the battle is finished and there is nothing to do.
pub fn resume(
    args: &Args,
    named: Option<&BattleRef>,
    database: &Database,
) -> Result<Option<Ready>> {
    let settled = [
        ("--seed", args.seed.is_some()),
        ("--name", args.name.is_some()),
        ("--set", !args.set.is_empty()),
        ("--scenario", args.scenario.is_some()),
        ("--frames-every", args.frames_every.is_some()),
    ];
    flags::refuse(
        &[&settled[..], &args.field.given(), &args.selection.given()].concat(),
        "a resumed battle, which keeps its set-up",
    )?;
    let store = database.open_existing(Access::Change)?;
    let battle = if named.is_some() {
        choose_battle(&store, named, args.kind)?
    } else {
        choose_unfinished(args, &store)?
    };
    args.refuse_flags_foreign_to(battle.kind())?;
    battle.check_stands_alone("sweep --resume")?;
    let mut plan = recall::plan(&store, &battle)?;
    signals::catch();
    if let (Plan::Landscape(_, schedule), Some(ticks)) = (
        &mut plan,
        args.ticks
            .filter(|ticks| *ticks != battle.setup.planned_steps),
    ) {
        *schedule = Schedule { ticks, ..*schedule };
        prompt::confirm_size(plan.estimated_bytes(battle.steps), args.yes)?;
        lengthen(&store, &battle, ticks)?;
    }

    let snapshot = store.snapshot()?;
    let battle = store.battle(&BattleRef::Id(battle.id))?;
    if battle.is_finished() {
        let longer = if battle.kind() == BattleKind::Landscape {
            "; --ticks N lengthens it"
        } else {
            ""
        };
        terminal::say(format!("Battle {battle} is finished already{longer}."))?;
        return Ok(None);
    }
    if let Plan::Landscape(_, schedule) = &mut plan {
        *schedule = Schedule::of(&battle.setup);
    }
    let engine = recall::engine(&store, &battle, &plan)?;
    drop(snapshot);
    Ok(Some(Ready {
        store,
        battle,
        plan,
        engine,
    }))
}

fn choose_unfinished(args: &Args, store: &Store) -> Result<Battle> {
    let kind = args.kind.or(args.ticks.map(|_| BattleKind::Landscape));
    let mut unfinished = store.unfinished_battles()?;
    unfinished.retain(|battle| kind.is_none_or(|kind| kind == battle.kind()));
    let listing = unfinished
        .iter()
        .map(|battle| format!("{battle}: {}; {}", battle.ingredients(), battle.progress()))
        .collect_vec();
    let unnamed = || {
        Error::usage("several battles are unfinished")
            .details(listing.clone())
            .hint("name one: tourney battle --resume BATTLE")
    };
    match &unfinished[..] {
        [] if args.ticks.is_some() => choose_battle(store, None, kind),
        [] => Err(Error::failed("no battle is unfinished").hint("start one with `tourney battle`")),
        [only] => Ok(only.clone()),
        _ if !args.may_ask() => Err(unnamed()),
        several => {
            terminal::note("These battles are unfinished:");
            listing.iter().for_each(|line| terminal::detail(line));
            let is_meant = |battle: &Battle, answer: &str| {
                battle.id.to_string() == answer
                    || battle
                        .name
                        .as_ref()
                        .is_some_and(|name| same_name(name, answer))
            };
            let understand = |answer: &str| {
                several
                    .iter()
                    .find(|battle| is_meant(battle, answer))
                    .cloned()
            };
            prompt::choose(
                "Resume which?",
                "Give one of the ids above; Ctrl-C gives up.",
                understand,
            )?
            .ok_or_else(unnamed)
        }
    }
}

fn lengthen(store: &Store, battle: &Battle, ticks: u64) -> Result<()> {
    store.write(|writer| {
        let battle = writer.battle(&BattleRef::Id(battle.id))?;
        if ticks <= battle.steps {
            return Err(Error::usage(format!(
                "battle {battle} has reached tick {} already",
                battle.steps
            ))
            .hint("--ticks is the new last tick, so give a larger number"));
        }
        if Lifeline::have_all_died(&Lifeline::all(writer, &battle)?) {
            return Err(Error::failed(format!(
                "battle {battle} ended at tick {}, when its last agent died",
                battle.steps
            ))
            .hint("start another with `tourney battle landscape`"));
        }
        kinds::landscape::lengthen(writer, &battle, ticks)
    })
}
