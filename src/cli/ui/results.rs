//! Entering results, and telling where a tournament then stands.

use std::rc::Rc;

use super::{stage, terminal};
use crate::actions::FrontEnd;
use crate::actions::find::{self, BattleRef};
use crate::actions::recall;
use crate::cli::Context;
use crate::error::{Error, Result};
use crate::kinds::tournament;
use crate::kinds::tournament::entry::{self, Answer, EntryRequest, EntrySummary, Permissions};
use crate::kinds::{Battle, Line, Recipe};
use crate::model::BattleId;
use crate::model::words::{count, shortlist};
use crate::narration::Narration;
use crate::store::Store;

/// The results of a longer file are counted, and not told one by one.
const MOST_TOLD: usize = 64;

/// The battle named, if it takes entries.
pub fn find_tournament(store: &Store, named: &BattleRef, context: &Context) -> Result<Battle> {
    let battle = store.in_snapshot(|| find::battle(store, named))?;
    match battle.kind.recipe {
        Recipe::Tournament(_) => recall::check_version(&battle).map(|()| battle),
        Recipe::Imported => {
            let import = context
                .command("import FILE --as results --replace")
                .flag("--name", battle.name.as_deref().unwrap_or_default());
            Err(
                Error::usage(format!("battle {battle} was imported from a file"))
                    .hint(format!("change that, and use `{import}`")),
            )
        }
        Recipe::Duels { .. } | Recipe::World { .. } => Err(Error::usage(format!(
            "battle {battle} is a {}, and only a tournament takes results",
            battle.kind
        ))
        .hint(format!(
            "start one with `{}`",
            context.command("battle knockout --manual")
        ))),
    }
}

/// What some entries did, and how to go on.
pub fn tell(
    store: &Store,
    battle: &Battle,
    summary: EntrySummary,
    context: &Context,
) -> Result<()> {
    let is_heading = |line: &Line| matches!(line, Line::Heading(_));
    let is_paired = summary.lines.iter().any(is_heading);
    if summary.entered <= MOST_TOLD {
        stage::narrate(summary.lines)?;
    }
    if let Some(round) = summary.outdated_round {
        terminal::say("")?;
        terminal::say_command(
            &format!("Round {round} keeps its pairs. To pair it anew:"),
            context
                .command("amend")
                .operand(name_or_id(battle))
                .switch("--pair"),
        )?;
    }
    show_state(store, battle.id, is_paired, &Rc::default(), context)
}

/// A name comes first, since two numbers side by side are hard to tell apart.
fn name_or_id(battle: &Battle) -> String {
    battle.name.clone().unwrap_or(battle.id.to_string())
}

/// Asks before other results are lost, with no lock held meanwhile.
pub fn enter(
    store: &Store,
    battle: BattleId,
    request: &EntryRequest,
    may_replace: bool,
    has_yes: bool,
    context: &Context,
) -> Result<EntrySummary> {
    let mut agreed = Vec::new();
    loop {
        let may_reopen = &|lost: &[String]| has_yes || lost == agreed;
        agreed = match entry::attend(
            store,
            battle,
            request,
            &Permissions {
                may_replace,
                may_reopen,
            },
        )? {
            Answer::Done(summary) => return Ok(summary),
            Answer::WouldReopen(lost) => lost,
        };
        let what = format!(
            "this takes back {} that rested on it",
            count(agreed.len(), "result")
        );
        context
            .with_yes(false)
            .confirm(Error::usage(what).details(shortlist(agreed.iter().cloned(), agreed.len())))?;
    }
}

pub fn show_fixtures(store: &Store, battle: &Battle) -> Result<()> {
    let due = store
        .in_snapshot(|| tournament::fixtures(store, battle))?
        .due;
    let lines = due.into_iter().map(|fixture| Line::Detail(fixture.title));
    stage::narrate(
        std::iter::once(Line::Heading("To be played".to_owned()))
            .chain(lines)
            .collect(),
    )
}

/// Its champion, or how to go on.
pub fn show_state(
    store: &Store,
    id: BattleId,
    with_fixtures: bool,
    narration: &Rc<Narration>,
    context: &Context,
) -> Result<()> {
    let battle = find::by_id(store, id)?;
    if with_fixtures && !battle.is_finished() {
        show_fixtures(store, &battle)?;
    }
    terminal::say("")?;
    if battle.is_finished() {
        store.in_snapshot(|| stage::conclude(store, &battle, narration))?;
        return terminal::say_command("See more with:", context.command("report").operand(id));
    }
    let decided = format!("{} decided.", battle.progress());
    let fixtures = store.in_snapshot(|| tournament::fixtures(store, &battle))?;
    match fixtures.due.first().filter(|_| fixtures.is_manual) {
        Some(next) => {
            let example = context
                .command("result")
                .operand(name_or_id(&battle))
                .operand(next.id)
                .flag("--score", "A-B");
            terminal::say_command(&format!("{decided} Go on with:"), example)
        }
        None => terminal::say_command(
            &format!("{decided} Resume with:"),
            context.command("battle --resume").operand(id),
        ),
    }
}
