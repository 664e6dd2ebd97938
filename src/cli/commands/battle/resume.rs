//! Picks a stored battle up again, and lengthens a landscape.

use itertools::Itertools;

use super::{BattleArgs, Started};
use crate::actions::find::{self, BattleRef};
use crate::actions::resume;
use crate::cli::args::cast::{FIELD_FLAGS, SELECTION_FLAGS};
use crate::cli::context::{Context, choose_battle};
use crate::cli::ui::{prompt, signals, terminal};
use crate::error::{Error, Result};
use crate::kinds::{self, Battle};
use crate::message::Setting;
use crate::model::words::same_name;
use crate::store::{Access, Store};

pub fn resume(args: &BattleArgs, named: Option<&BattleRef>, context: &Context) -> Result<Started> {
    let settled = [
        "--seed --strikes --name --event --groups --from-event --best --set --scenario --frames-every",
        FIELD_FLAGS,
        SELECTION_FLAGS,
        "--simulated --manual --seed-by --from-battle --advance --best-of --finals-best-of",
        "--third-place --no-reset --rounds --legs --points --bye-points --tiebreak --hold --stations --first-side --sides",
    ];
    context.refuse(&settled, "a resumed battle, which keeps its set-up")?;
    let store = context.open_existing(Access::Change)?;
    let battle = if named.is_some() {
        choose_battle(&store, named, args.kind)?
    } else {
        choose_unfinished(args, &store, context)?
    };
    context.refuse_foreign(battle.kind)?;
    signals::catch_to_pause(context.command("battle --resume").operand(battle.id));
    let Some(ready) = resume::resume(context, &store, &battle, args.ticks, args.quiet)? else {
        let longer = battle
            .kind
            .lengthen
            .map_or("", |_| "; --ticks N lengthens it");
        terminal::say(format!("Battle {battle} is finished already{longer}."))?;
        return Ok(Started::Finished(battle.id));
    };
    Ok(Started::Play((store, vec![ready]).into()))
}

fn choose_unfinished(args: &BattleArgs, store: &Store, context: &Context) -> Result<Battle> {
    let kind = args.kind.or(args.ticks.and(kinds::taking(Setting::Ticks)));
    let unfinished = find::unfinished(store, kind)?;
    let listing = unfinished
        .iter()
        .map(|battle| format!("{battle}: {}; {}", battle.ingredients(), battle.progress()))
        .collect_vec();
    let unnamed = || {
        Error::usage("several battles are unfinished")
            .details(listing.clone())
            .hint(format!(
                "name one: `{}`",
                context.command("battle --resume BATTLE")
            ))
    };
    match &unfinished[..] {
        [] if args.ticks.is_some() => choose_battle(store, None, kind),
        [] => Err(Error::failed("no battle is unfinished")
            .hint(format!("start one with `{}`", context.command("battle")))),
        [only] => Ok(only.clone()),
        _ if !args.play_options().may_ask() => Err(unnamed()),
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
