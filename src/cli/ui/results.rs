//! Entering results, and telling where a tournament then stands.

use std::rc::Rc;

use super::{stage, terminal};
use crate::actions::find;
use crate::cli::Context;
use crate::cli::command_line::Command;
use crate::error::Result;
use crate::kinds::tournament::{self, Fixture, Fixtures};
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
    if summary.entered <= MOST_TOLD {
        stage::narrate(summary.lines)?;
    }
    let notes = summary
        .notes
        .iter()
        .map(|note| Line::Detail(note.render(context)));
    stage::narrate(notes.collect())?;
    if let Some(round) = summary.outdated_round {
        terminal::say("")?;
        terminal::say_command(
            &format!("Round {round} keeps its pairs. To pair it anew:"),
            pairing(battle, context),
        )?;
    }
    let battle = store.in_snapshot(|| find::by_id(store, battle.id))?;
    match summary.fixtures.filter(|_| !battle.is_finished()) {
        Some(fixtures) => show_way_on(&battle, &fixtures, summary.has_new_fixtures, context),
        None => show_state(
            store,
            battle.id,
            summary.has_new_fixtures,
            &Rc::default(),
            context,
        ),
    }
}

/// A name comes first, since two numbers side by side are hard to tell apart.
pub fn name_or_id(battle: &Battle) -> String {
    battle.name.clone().unwrap_or(battle.id.to_string())
}

fn pairing(battle: &Battle, context: &Context) -> Command {
    context
        .command("amend")
        .operand(name_or_id(battle))
        .switch("--pair")
}

pub fn show_fixtures(due: &[Fixture]) -> Result<()> {
    if due.is_empty() {
        return Ok(());
    }
    let lines = due
        .iter()
        .map(|fixture| Line::Detail(fixture.title.clone()));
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
    let (battle, fixtures) = store.in_snapshot(|| {
        let battle = find::by_id(store, id)?;
        let fixtures = (!battle.is_finished()).then(|| tournament::fixtures(store, &battle));
        Ok((battle, fixtures.transpose()?))
    })?;
    let Some(fixtures) = fixtures else {
        terminal::say("")?;
        store.in_snapshot(|| stage::conclude(store, &battle, None, narration))?;
        return terminal::say_command("See more with:", context.command("report").operand(id));
    };
    show_way_on(&battle, &fixtures, with_fixtures, context)
}

fn show_way_on(
    battle: &Battle,
    fixtures: &Fixtures,
    with_fixtures: bool,
    context: &Context,
) -> Result<()> {
    if with_fixtures {
        show_fixtures(&fixtures.due)?;
    }
    let (advice, command) = match (
        fixtures.waiting_round,
        fixtures.due.first().filter(|_| battle.is_manual),
    ) {
        (Some(round), _) => (
            format!("Pair round {round} with:"),
            pairing(battle, context),
        ),
        (None, Some(next)) => {
            let result = context.command("result").operand(name_or_id(battle));
            (
                "Go on with:".to_owned(),
                result.operand(next.id).flag("--score", "A-B"),
            )
        }
        (None, None) => (
            "Resume with:".to_owned(),
            context.command("battle --resume").operand(battle.id),
        ),
    };
    terminal::say("")?;
    terminal::say_command(&format!("{} decided. {advice}", battle.progress()), command)
}
