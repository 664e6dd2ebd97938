//! Entering results, and telling where a tournament then stands.

use std::rc::Rc;

use super::{prompt, stage, terminal};
use crate::battle::find;
use crate::command::command;
use crate::error::{Error, Result};
use crate::kinds::tournament;
use crate::kinds::tournament::desk::{self, Answer, Errand, Leave, Receipt};
use crate::kinds::{Battle, Line};
use crate::model::BattleId;
use crate::model::words::{count, shortlist};
use crate::narration::Narration;
use crate::store::Store;

/// Asks before other results are lost, with no lock held meanwhile.
pub fn enter(
    store: &Store,
    battle: BattleId,
    errand: &Errand,
    may_replace: bool,
    has_yes: bool,
) -> Result<Receipt> {
    let mut agreed = Vec::new();
    loop {
        let may_reopen = &|lost: &[String]| has_yes || lost == agreed;
        agreed = match desk::attend(
            store,
            battle,
            errand,
            &Leave {
                may_replace,
                may_reopen,
            },
        )? {
            Answer::Done(receipt) => return Ok(receipt),
            Answer::WouldReopen(lost) => lost,
        };
        let what = format!(
            "this takes back {} that rested on it",
            count(agreed.len(), "result")
        );
        prompt::confirm_that(
            Error::usage(what).details(shortlist(agreed.iter().cloned(), agreed.len())),
        )?;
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
) -> Result<()> {
    let battle = find::by_id(store, id)?;
    if with_fixtures && !battle.is_finished() {
        show_fixtures(store, &battle)?;
    }
    terminal::say("")?;
    if battle.is_finished() {
        store.in_snapshot(|| stage::conclude(store, &battle, narration))?;
        return terminal::say_command("See more with:", command("report").operand(id));
    }
    let decided = format!("{} decided.", battle.progress());
    let fixtures = store.in_snapshot(|| tournament::fixtures(store, &battle))?;
    match fixtures.due.first().filter(|_| fixtures.is_manual) {
        Some(next) => {
            // Two numbers side by side are hard to tell apart.
            let called = battle.name.clone().unwrap_or(id.to_string());
            let example = command("result")
                .operand(called)
                .operand(next.id)
                .flag("--score", "A-B");
            terminal::say_command(&format!("{decided} Go on with:"), example)
        }
        None => terminal::say_command(
            &format!("{decided} Resume with:"),
            command("battle --resume").operand(id),
        ),
    }
}
