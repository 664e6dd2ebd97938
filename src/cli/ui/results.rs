//! Entering results, and telling where a tournament then stands.

use std::rc::Rc;

use super::{stage, terminal};
use crate::actions::find;
use crate::cli::Context;
use crate::error::Result;
use crate::kinds::tournament;
use crate::kinds::{Battle, EntrySummary, Line};
use crate::model::BattleId;
use crate::narration::Narration;
use crate::store::Store;

/// The results of a longer file are counted, and not told one by one.
const MOST_TOLD: usize = 64;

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
